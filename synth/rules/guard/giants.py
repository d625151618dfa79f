"""Refuse at once a game that is too large to be played from its rules."""

from collections.abc import Collection, Sequence
from random import Random

from synth.errors import TooLargeError
from synth.rules.game import Game, Size, Value
from synth.rules.guard.calls import listed, playing_rules, renew_allowance, require_few_situations
from synth.rules.guard.guarded import GuardedGame, known_size
from synth.runtime.watch import Watch
from synth.words import roughly

MOST_ENTRIES = 2 * 10**8
"""The most moves, sights and answers that are listed or played in all."""
SAMPLE_MARGIN = 4
"""A sample may be heavier than the game, so it must exceed a limit so many times over."""
SAMPLED_SITUATIONS = 30
FEWEST_SAMPLED = 3
SAMPLED_MOVES = 3
SAMPLED_VALUES = 10**5
"""A sample stops early once the rules have given so many values."""


def require_room(
    game: Game,
    watch: Watch,
    situations: Sequence[Value] = (),
    *,
    only: Collection[Value] | None = None,
    one_move: bool = False,
) -> None:
    """Refuse a game that is too large to be played from its rules, and say how large it is.

    The work is to go through every move of every situation, or of `only` some, with their sights
    and answers. Under `one_move` the moves are listed, but only one of each situation is followed.

    A trick knows its size. That of any other game is estimated from a sample of its `situations`,
    which a GuardedGame brings along.
    """
    size = known_size(game)
    limit = MOST_ENTRIES
    if size is None:
        if isinstance(game, GuardedGame):
            situations = game.listed_situations()
        if only is not None:
            # Evidence may name a situation that the game lacks, and the rules must not get that.
            situations = [situation for situation in situations if situation in only]
        if not situations:
            return
        size = _sampled_size(game, situations, watch, one_move)
        limit *= SAMPLE_MARGIN
    played = size.situations if only is None else min(len(only), size.situations)
    followed = 1 if one_move else size.moves
    # Each sight is counted twice, since it has an answer.
    entries = played * (size.moves + 2 * followed * size.sights)
    if entries > limit:
        raise TooLargeError(
            f"too large: the game has {roughly(entries)} moves, sights and answers to go through, "
            f"and the most is {MOST_ENTRIES:,}"
        )
    require_few_situations(size)


def _sampled_size(game: Game, situations: Sequence[Value], watch: Watch, one_move: bool) -> Size:
    """Count the moves of a few situations and, unless `one_move`, the sights of a few moves.

    It takes medians, so that one heavy situation does not make a small game look like a giant.
    """
    # The first situation goes first, so that a mistake in the rules is shown on the simplest case.
    others = range(1, len(situations))
    sampled = [0, *Random(0).sample(others, min(len(others), SAMPLED_SITUATIONS - 1))]
    move_counts: list[int] = []
    sight_counts: list[int] = []
    with playing_rules(watch):
        for index in sampled:
            situation = situations[index]
            moves = listed(game, "moves", (situation,), game.moves(situation))
            renew_allowance()
            move_counts.append(len(moves))
            if not one_move:
                for move in moves[:SAMPLED_MOVES]:
                    sights = listed(game, "sights", (situation, move), game.sights(situation, move))
                    sight_counts.append(len(sights))
            costly = sum(move_counts) + sum(sight_counts) > SAMPLED_VALUES
            if costly and len(move_counts) >= FEWEST_SAMPLED:
                break
    return Size(len(situations), _median(move_counts), _median(sight_counts or [1]))


def _median(counts: list[int]) -> int:
    """The lower median. Importing `statistics` for it would slow the start of every command."""
    return sorted(counts)[(len(counts) - 1) // 2]
