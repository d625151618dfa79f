"""Play a Game's rules out in full, and number its values."""

import contextlib
import gc
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from synth.errors import TooLargeError
from synth.model.ranking import Array
from synth.model.strategy import GameStrategy
from synth.rules.about import about
from synth.rules.game import Game, Value, defines, takes_move
from synth.rules.guard import (
    MOST_ENTRIES,
    SAMPLE_MARGIN,
    GuardedGame,
    listed,
    mistake,
    playing_rules,
    renew_allowance,
    require_room,
    situations_of,
    users_code,
)
from synth.rules.notation import in_order
from synth.rules.values import are_values
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.search.engines import SMALL, choose
from synth.search.general.cover import Cover, numbered_pairs
from synth.words import spell

BLOCK = 1 << 13
"""Values are numbered in blocks of about this many, while they are still in the cache."""
BYTES_EACH = 80
ASKED_AGAIN = 100
"""So many situations are asked twice, to catch rules that change from one call to the next."""


class Level(NamedTuple):
    """All the moves of a game, or all their sights, or all the right answers to those."""

    owner: Array
    """For each entry, the entry of the level above to which it belongs."""
    value: Array
    """For each entry, its place in `values`."""
    values: list[Value]


@dataclass(frozen=True)
class Listing:
    """A Cover, and the values behind its numbers."""

    game: Game
    cover: Cover
    situations: list[Value]
    moves: list[Value]
    sights: list[Value]
    answers: list[Value]
    move_value: Array
    guess_answer: Array

    def strategy(self, given: Array, made: Array | None = None) -> GameStrategy:
        """The magician gives these guesses. Unless told, the assistant makes the first move that works."""
        cover = self.cover
        if made is None:
            working = np.flatnonzero(cover.working(given))
            made = working[np.diff(cover.move_situation[working], prepend=-1) != 0]
        moves = dict(self.pairs(made))
        is_partial = len(moves) < cover.situations
        return GameStrategy(moves, self._answers_in(given), about(self.game), self.game, is_partial)

    def pairs(self, moves: Array) -> list[tuple[Value, Value]]:
        """Write out some moves, each after its situation."""
        situations = _pick(self.situations, self.cover.move_situation[moves])
        return list(zip(situations, _pick(self.moves, self.move_value[moves]), strict=True))

    def lines(self) -> set[Value]:
        """Write out all that the rules say: each situation, and then each move, sight and answer."""
        level: list[Value] = [(each,) for each in self.situations]
        lines = set(level)
        for owners, numbers, values in self._levels():
            pairs = zip(_pick(level, owners), _pick(values, numbers), strict=True)
            level = [(*line, value) for line, value in pairs]
            lines.update(level)
        return lines

    def guesses_of(self, strategy: GameStrategy) -> Array:
        """Return a mask of the guesses that a strategy makes."""
        sights = _pick(self.sights, self.cover.guess_sight)
        guesses = zip(sights, _pick(self.answers, self.guess_answer), strict=True)
        return np.array([each in strategy.answers.get(sight, ()) for sight, each in guesses], bool)

    @cached_property
    def number_of_situation(self) -> dict[Value, int]:
        return {situation: number for number, situation in enumerate(self.situations)}

    def moves_in(self, situations: Array) -> Array:
        return _entries_of(self.cover.move_situation, situations)[0]

    def part(self, situations: Array, allowed: Array | None = None) -> tuple["Listing", Array]:
        """Keep some situations, and of their moves those that a mask allows.

        The second result gives each guess of the part its number in this listing.
        """
        kept = situations
        levels: list[Level] = []
        for owners, numbers, values in self._levels():
            kept, new_owners = _entries_of(owners, kept)
            if allowed is not None and not levels:
                kept, new_owners = kept[allowed[kept]], new_owners[allowed[kept]]
            levels.append(_as_met(new_owners, numbers[kept], values))
        part = listing_of(self.game, list(_pick(self.situations, situations)), *levels)
        guess_in_whole = np.empty(len(part.guess_answer), np.int64)
        guess_in_whole[part.cover.right_guess] = self.cover.right_guess[kept]
        return part, guess_in_whole

    def _levels(self) -> tuple[Level, Level, Level]:
        cover = self.cover
        return (
            Level(cover.move_situation, self.move_value, self.moves),
            Level(cover.view_move, cover.view_sight, self.sights),
            Level(cover.right_view, self._right_answer, self.answers),
        )

    @cached_property
    def _right_answer(self) -> Array:
        return np.asarray(self.guess_answer[self.cover.right_guess])

    def _answers_in(self, given: Array) -> dict[Value, tuple[Value, ...]]:
        """Gather these guesses by their sights."""
        sight_numbers = self.cover.guess_sight[given]
        sights = _pick(self.sights, sight_numbers)
        if np.diff(sight_numbers).all():  # No sight has two, so sights can share their tuples.
            alone: list[Value] = [(answer,) for answer in self.answers]
            return dict(zip(sights, _pick(alone, self.guess_answer[given]), strict=True))
        named = _pick(self.answers, self.guess_answer[given])
        answers: dict[Value, tuple[Value, ...]] = {}
        for sight, answer in zip(sights, named, strict=True):
            answers[sight] = (*answers.get(sight, ()), answer)
        return answers

    @cached_property
    def in_order(self) -> "Listing":
        """The listing that the rules would give if they gave each value once, and in sorted order.

        That order is the same in every process, and it is the one for which a DRAT proof holds.
        """
        situations = in_order(self.situations)
        position = _positions(self.situations, situations)
        levels = []
        for level in self._levels():
            level, position = _sorted_level(level, position)
            levels.append(level)
        return listing_of(self.game, situations, *levels)


def _pick(values: list[Value], numbers: Array) -> Iterator[Value]:
    return map(values.__getitem__, numbers.tolist())


def _positions(values: list[Value], ordered: list[Value]) -> Array:
    position = {value: number for number, value in enumerate(ordered)}
    return np.array([position[value] for value in values], np.int64)


def _sorted_level(level: Level, owner_position: Array) -> tuple[Level, Array]:
    """Sort a level by its owners' new positions and then by value, and drop repeats.

    The second result is the new position of each old entry.
    """
    ordered = in_order(level.values)
    rank = _positions(level.values, ordered)
    once, position = without_repeats(Level(level.owner, rank[level.value], ordered), owner_position)
    return _as_met(*once), position


def without_repeats(level: Level, owner_position: Array) -> tuple[Level, Array]:
    """Give a level's entries their owners' new positions, and keep each value once for each owner.

    They come sorted by owner, and then by the number of the value. The second result is the new
    position of each old entry.
    """
    count = max(len(level.values), 1)
    keys, position = np.unique(
        owner_position[level.owner] * count + level.value, return_inverse=True
    )
    owners, numbers = np.divmod(keys, count)
    return Level(owners, numbers, level.values), position


def _as_met(owners: Array, numbers: Array, values: list[Value]) -> Level:
    """Make a level of just the values that occur, numbered as they are first met."""
    met, first_met, which = np.unique(numbers, return_index=True, return_inverse=True)
    as_met = np.argsort(first_met)
    return Level(owners, np.argsort(as_met)[which], list(_pick(values, met[as_met])))


def _entries_of(owners: Array, chosen: Array) -> tuple[Array, Array]:
    """Given each entry's owner, in order, return the entries of some owners, each with its owner's place."""
    chosen = chosen.astype(owners.dtype)  # Otherwise NumPy would convert all the owners.
    starts = owners.searchsorted(chosen)
    counts = owners.searchsorted(chosen, "right") - starts
    places = np.repeat(np.arange(len(chosen)), counts)
    return np.arange(len(places)) + (starts - np.cumsum(counts) + counts)[places], places


def listing_of(
    game: Game, situations: list[Value], moves: Level, sights: Level, answers: Level
) -> Listing:
    """Number the guesses, sight by sight, and put the levels together."""
    sight_answered = sights.value[answers.owner]
    guess_sight, guess_answer, right_guess = numbered_pairs(sight_answered, answers.value)
    cover = Cover(
        situations=len(situations),
        sights=len(sights.values),
        guesses=min(game.guesses, max(len(answers.values), 1)),
        move_situation=moves.owner,
        view_move=sights.owner,
        view_sight=sights.value,
        right_view=answers.owner,
        right_guess=right_guess,
        guess_sight=guess_sight,
    )
    values = (situations, moves.values, sights.values, answers.values)
    return Listing(game, cover, *values, move_value=moves.value, guess_answer=guess_answer)


class _LevelInTheMaking:
    """Collects the values that the rules give, and numbers them a block at a time."""

    def __init__(self) -> None:
        self.waiting: list[Value] = []
        self.lengths: list[int] = []
        """How many values each call of the rule gave."""
        self.has_only_values = True
        self._number_of: dict[Value, int] = defaultdict(count().__next__)
        self._numbers = array("I")  # An unsigned array is filled much faster than a signed one.
        self._lengths = array("I")

    def flush(self) -> int:
        """Number the values that are waiting, and return how many entries there are so far."""
        known = len(self._number_of)
        self._numbers.fromlist(list(map(self._number_of.__getitem__, self.waiting)))
        newly_met = islice(reversed(self._number_of), len(self._number_of) - known)
        self.has_only_values &= are_values(newly_met)
        self._lengths.fromlist(self.lengths)
        self.waiting.clear()
        self.lengths.clear()
        return len(self._numbers)

    def finish(self) -> Level:
        calls = np.arange(len(self._lengths), dtype=np.int32)
        owner = np.repeat(calls, np.frombuffer(self._lengths, np.int32))
        return Level(owner, np.frombuffer(self._numbers, np.int32), list(self._number_of))


@contextlib.contextmanager
def no_collection() -> Iterator[None]:
    """Millions of new tuples would set off Python's collector again and again, to no end."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def list_game(game: Game, watch: Watch) -> Listing:
    """Ask the rules for every move, sight and right answer. A game that is too large is refused."""
    require_room(game, watch)  # A trick is refused before even its situations are listed.
    situations = situations_of(game, watch)
    require_room(game, watch, situations)
    levels = [_LevelInTheMaking() for _ in range(3)]
    with playing_rules(watch):
        stride = -(-len(situations) // ASKED_AGAIN)
        _ask_again(game, situations[::stride], watch, sample=True)
        _play_out(game, situations, levels, watch)
        if not all(level.has_only_values for level in levels):
            _ask_again(game, situations, watch)
    moves, sights, answers = (level.finish() for level in levels)
    if not defines(game, "sights"):
        sights = moves._replace(owner=np.arange(len(moves.owner)))
    return listing_of(game, situations, moves, sights, answers)


def _play_out(
    game: Game, situations: list[Value], levels: Sequence[_LevelInTheMaking], watch: Watch
) -> None:
    """This loop is most of the time for a large matching, so it makes no call that it can spare."""
    moves_of = game.moves
    sights_of = game.sights
    answers_of: Callable[..., Iterable[Value]] = game.answers
    heckled = defines(game, "sights")
    by_move = takes_move(game)
    moves, sights, answers = (level.waiting for level in levels)
    move_counts, sight_counts, answer_counts = (level.lengths for level in levels)
    flushed = 0
    large = False
    for done, situation in enumerate(situations, 1):
        offered = listed(game, "moves", (situation,), moves_of(situation))
        moves += offered
        move_counts.append(len(offered))
        # The sights of this situation, and beside each the move that gives it.
        seen = offered
        made = offered
        if heckled:
            seen = []
            made = []
            for move in offered:
                some = listed(game, "sights", (situation, move), sights_of(situation, move))
                seen += some
                sight_counts.append(len(some))
                if by_move:
                    made += [move] * len(some)
            sights += seen
        if by_move:
            for sight, move in zip(seen, made, strict=True):
                right = answers_of(situation, sight, move)
                right = listed(game, "answers", (situation, sight, move), right)
                answers += right
                answer_counts.append(len(right))
        else:
            for sight in seen:
                right = answers_of(situation, sight)
                if type(right) is not list and type(right) is not tuple:
                    right = listed(game, "answers", (situation, sight), right)
                answers += right
                answer_counts.append(len(right))
        if len(moves) + len(answers) > BLOCK or done == len(situations):
            renew_allowance()
            try:
                entries = sum(level.flush() for level in levels)
            except TypeError:  # Something cannot be hashed.
                _ask_again(game, situations[flushed:done], watch)
                raise
            flushed = done
            if done < len(situations):
                gc.collect(
                    0
                )  # Each new value is visited once, and that is quick while in the cache.
            watch.tick("listing the moves", done, len(situations))
            _require_room(entries, done, len(situations))
            if not (heckled or large) and entries * len(situations) > 2 * SMALL * done:
                large = True  # It may be a large matching, so the native engine starts to load.
                choose("auto", SMALL + 1).get_ready("listed")


def _require_room(entries: int, done: int, situations: int) -> None:
    """The estimate may have missed the heavy situations, so keep count while listing."""
    if entries > 10**5:
        expected = entries * situations // done
        # The first situations may be the heaviest, so only a clear excess is refused early.
        if entries > MOST_ENTRIES or expected > SAMPLE_MARGIN * MOST_ENTRIES:
            raise TooLargeError(
                f"too large: the game has about {spell(expected)} moves, sights and answers, "
                f"and the most is {MOST_ENTRIES:,}"
            )
        if expected > 10**7:
            require_memory(
                BYTES_EACH * (expected - entries) // 2,
                f"listing about {spell(expected)} moves, sights and answers",
            )


def _ask_again(game: Game, situations: list[Value], watch: Watch, sample: bool = False) -> None:
    """Ask each rule twice, so that one that gives no values, or changes its mind, is caught.

    With `sample`, only the first few moves and sights are followed, and not for long.
    """
    guarded = GuardedGame(game, watch, situations)
    followed = 3 if sample else None
    values_seen = 0
    for situation in guarded.situations():
        moves = guarded.moves(situation)
        values_seen += len(moves)
        for move in moves[:followed]:
            for sight in guarded.sights(situation, move)[:followed]:
                values_seen += len(guarded.answers(situation, sight, move))
        if sample and values_seen > BLOCK:
            return


def require_steady(game: Game, watch: Watch) -> None:
    """The checker disagrees with the search. See whether the game itself is to blame."""
    with users_code(watch):
        first = listed(game, "situations", (), game.situations())
        if not first or set(first) != set(listed(game, "situations", (), game.situations())):
            raise mistake(game, "situations", (), "changes from one call to the next")
        _ask_again(game, first, watch)
