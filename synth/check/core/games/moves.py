"""Any game, given as a program: its usable moves.

A *value* is None, an integer, a string, or a tuple or frozenset of values. A game is an object with
the methods `situations`, `moves`, `sights` and `answers`, and the number `guesses`.

A *guess* is a sight with an answer. A move is *usable* in a situation if each of its sights has a
right answer. A guess *helps* a situation if it is right for a sight of one of its usable moves.
"""

import contextlib
import sys
import traceback
from collections.abc import Iterable, Iterator
from typing import Any

from synth.errors import SynthError
from synth.reading import Tick, number, stop_past
from synth.rules.game import Value, answers_by_move
from synth.rules.mistakes import NO_WEIGHTS, has_weights
from synth.rules.values import MOST_LEVELS, depth_of

UsableMoves = dict[Value, dict[Value, tuple[Value, ...]]]
"""The usable moves of one situation. Each has its sights, and each sight its right answers."""

MOST_VALUES_PLAYED = 3 * 10**7
VALUES_FOR_A_ROW = 1000
VALUES_PER_TICK = 100_000


def usable_moves(game: Any, situations: Iterable[Value]) -> Iterator[tuple[Value, UsableMoves]]:
    """Give each of these situations once, with the moves that some magician could answer rightly."""
    right_answers = answers_by_move(game)
    for situation in dict.fromkeys(situations):
        usable = {}
        for move in game.moves(situation):
            sights = game.sights(situation, move)
            right = {sight: tuple(right_answers(situation, sight, move)) for sight in sights}
            if all(right.values()):
                usable[move] = right
        yield situation, usable


def helping_guesses(moves: UsableMoves) -> set[tuple[Value, Value]]:
    """Gather the guesses that help a situation with these usable moves."""
    return {
        (sight, answer)
        for sights in moves.values()
        for sight, answers in sights.items()
        for answer in answers
    }


@contextlib.contextmanager
def errors_of_rules() -> Iterator[None]:
    """Report an error in a game's own code, with the last line of that code that ran."""
    try:
        yield
    except SynthError:
        raise
    except (Exception, SystemExit) as error:
        ours = (__file__, sys.base_prefix, "<")
        frames = traceback.extract_tb(error.__traceback__)
        places = [
            f"{at.filename}, line {at.lineno}: "
            for at in frames
            if not at.filename.startswith(ours)
        ]
        said = f"{places[-1] if places else ''}{type(error).__name__}: {error}"
        if isinstance(error, ModuleNotFoundError):
            said += ". Put it beside the game's file or, if it is installed, leave out -I -S"
        raise SynthError(said) from error


class CountedGame:
    """A game that is refused once its rules have given too many values.

    The certificate chooses the settings, so it could ask for a game that would fill the memory.
    """

    def __init__(self, game: Any, tick: Tick, rows: int = 0) -> None:
        """Evidence that lists many `rows` may ask more of the rules than a short certificate may."""
        self.game = game
        self.tick = tick
        self.most = MOST_VALUES_PLAYED + VALUES_FOR_A_ROW * rows
        self.guesses = number(game.guesses, least=1)
        self.right_answers = answers_by_move(game)
        self.count = 0

    def situations(self) -> Iterator[Value]:
        """Give all that the audience may decide."""
        return self.counted(self.game.situations())

    def moves(self, situation: Value) -> Iterator[Value]:
        """Give all that the assistant may do."""
        return self.counted(self.game.moves(situation))

    def sights(self, situation: Value, move: Value) -> Iterator[Value]:
        """Give all that the magician may then see."""
        return self.counted(self.game.sights(situation, move))

    def answers(self, situation: Value, sight: Value, move: Value) -> Iterator[Value]:
        """Give the right answers, whichever form the game's own method has."""
        return self.counted(self.right_answers(situation, sight, move))

    def counted(self, values: Iterable[Value]) -> Iterator[Value]:
        """Pass some values on, and count them."""
        if has_weights(values):
            raise SynthError(f"a rule {NO_WEIGHTS}")
        for value in values:
            self.count += 1
            if self.count < VALUES_PER_TICK // 10:  # To look at every value would take too long.
                stop_past(depth_of(value), MOST_LEVELS, "levels of nesting in a value")
            stop_past(self.count, self.most, "situations, moves, sights and answers")
            if self.count % VALUES_PER_TICK == 0:
                self.tick("asking the rules", self.count, 0)
            yield value
