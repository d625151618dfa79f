"""Play a Game's rules out in full, and number its values."""

import contextlib
import gc
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from synth.engines import SMALL, choose
from synth.errors import SynthError, TooLargeError
from synth.game import Game, Value, defines, takes_move
from synth.guard import (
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
from synth.methods.general.cover import Cover
from synth.model.about import about
from synth.model.ranking import Array
from synth.model.strategy import GameStrategy
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.values import are_values
from synth.words import spell

BLOCK = 1 << 13
"""Values are numbered in blocks of about this many, while they are still in the cache."""
BYTES_EACH = 80
ASKED_AGAIN = 100
_AS_GIVEN = (list, tuple)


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

    def strategy(self, given: Array) -> GameStrategy:
        """The magician gives these guesses, and the assistant makes the first move that works."""
        cover = self.cover
        works = np.flatnonzero(cover.working(given))
        first = works[np.diff(cover.move_situation[works], prepend=-1) != 0]
        situations = _pick(self.situations, cover.move_situation[first])
        moves = dict(zip(situations, _pick(self.moves, self.move_value[first]), strict=True))
        sights, named = (
            _pick(self.sights, cover.guess_sight[given]),
            _pick(self.answers, self.guess_answer[given]),
        )
        answers: dict[Value, tuple[Value, ...]] = {}
        for sight, answer in zip(sights, named, strict=True):
            answers[sight] = (*answers.get(sight, ()), answer)
        return GameStrategy(
            moves, answers, about(self.game), self.game, len(moves) < cover.situations
        )


def _pick(values: list[Value], numbers: Array) -> Iterator[Value]:
    return map(values.__getitem__, numbers.tolist())


class _Column:
    """Values in runs. Each distinct value gets a number."""

    def __init__(self) -> None:
        self.waiting: list[Value] = []
        self.lengths: list[int] = []
        self.number_of: dict[Value, int] = defaultdict(count().__next__)
        self._numbers = array("i")

    def flush(self) -> int:
        self._numbers.extend(map(self.number_of.__getitem__, self.waiting))
        self.waiting.clear()
        return len(self._numbers)

    def read(self) -> tuple[Array, Array, list[Value]]:
        """The run and the number of each entry, and the distinct values."""
        runs = np.repeat(
            np.arange(len(self.lengths), dtype=np.int32), np.fromiter(self.lengths, int)
        )
        return runs, np.frombuffer(self._numbers, np.int32), list(self.number_of)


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
    if isinstance(game, GuardedGame):  # It has been listed once, so it is known to fit.
        situations = game.listed_situations()
    else:
        require_room(game, watch)  # A trick is refused before even its situations are listed.
        situations = situations_of(game, watch)
        require_room(game, watch, situations)
    moves, sights, answers = columns = _Column(), _Column(), _Column()
    with playing_rules(watch):
        _ask_again(game, situations[:: -(-len(situations) // ASKED_AGAIN)], watch, sample=True)
        _play_out(game, situations, columns, watch)
        if not all(are_values(column.number_of) for column in columns):
            _ask_again(game, situations, watch)
    move_situation, move_value, move_values = moves.read()
    view_move, view_sight, sight_values = np.arange(len(move_value)), move_value, move_values
    if defines(game, "sights"):
        view_move, view_sight, sight_values = sights.read()
    right_view, right_answer, answer_values = answers.read()
    span = max(len(answer_values), 1)
    keys, right_guess = np.unique(
        view_sight[right_view].astype(np.int64) * span + right_answer, return_inverse=True
    )
    cover = Cover(
        len(situations),
        len(sight_values),
        min(game.guesses, span),
        *(move_situation, view_move, view_sight, right_view, right_guess, keys // span),
        guess_cost=np.ones(len(keys), np.int8),
    )
    values = (situations, move_values, sight_values, answer_values)
    return Listing(
        game.game if isinstance(game, GuardedGame) else game,
        cover,
        *values,
        move_value,
        keys % span,
    )


def _play_out(
    game: Game, situations: list[Value], columns: Sequence[_Column], watch: Watch
) -> None:
    """This loop is most of the time for a large matching, so it makes no call that it can spare."""
    moves_of = game.moves
    sights_of = game.sights
    answers_of: Callable[..., Iterable[Value]] = game.answers
    heckled = defines(game, "sights")
    by_move = takes_move(game)
    moves, sights, answers = (column.waiting for column in columns)
    count_moves, count_sights, count_answers = (column.lengths.append for column in columns)
    flushed = 0
    large = False
    for done, situation in enumerate(situations, 1):
        offered = listed(game, "moves", (situation,), moves_of(situation))
        moves += offered
        count_moves(len(offered))
        # The sights of this situation, and beside each the move that gives it.
        seen = offered
        made = offered
        if heckled:
            seen = []
            made = []
            for move in offered:
                some = listed(game, "sights", (situation, move), sights_of(situation, move))
                seen += some
                count_sights(len(some))
                if by_move:
                    made += [move] * len(some)
            sights += seen
        if by_move:
            for sight, move in zip(seen, made, strict=True):
                right = answers_of(situation, sight, move)
                right = listed(game, "answers", (situation, sight, move), right)
                answers += right
                count_answers(len(right))
        else:
            for sight in seen:
                right = answers_of(situation, sight)
                if type(right) not in _AS_GIVEN:
                    right = listed(game, "answers", (situation, sight), right)
                answers += right
                count_answers(len(right))  # type: ignore[arg-type]
        if len(moves) + len(answers) > BLOCK or done == len(situations):
            renew_allowance()
            try:
                entries = sum(column.flush() for column in columns)
            except TypeError:  # Something cannot be hashed.
                _ask_again(game, situations[flushed:done], watch)
                raise
            flushed = done
            watch.tick("listing the moves", done, len(situations))
            _require_room(entries, done, len(situations))
            if not (heckled or large) and (large := entries * len(situations) > 2 * SMALL * done):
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
    """Slowly, so that a rule that gives no values, or changes its mind, is caught in the act."""
    guarded, few, asked = GuardedGame(game, watch, situations), 3 if sample else None, 0
    for situation in guarded.situations():
        for move in (moves := guarded.moves(situation))[:few]:
            for sight in guarded.sights(situation, move)[:few]:
                asked += len(guarded.answers(situation, sight, move))
        if sample and (asked := asked + len(moves)) > BLOCK:
            return


def require_steady(game: Game, watch: Watch) -> None:
    """The checker disagrees with the search. See whether the game itself is to blame."""
    with users_code(watch):
        first = listed(game, "situations", (), game.situations())
        if not first or set(first) != set(listed(game, "situations", (), game.situations())):
            raise mistake(game, "situations", (), "changes from one call to the next")
        _ask_again(game, first, watch)
    raise SynthError(
        "the checker met other rules than the search did: the game's rules change between calls"
    )
