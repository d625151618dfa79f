"""Any game, given as a program: its values and its moves.

A *value* is None, an integer, a string, or a tuple or frozenset of values. A game is an object with
the methods `situations`, `moves`, `sights` and `answers`, and the number `guesses`.

A *guess* is a sight with an answer. A move is *usable* in a situation if each of its sights has a
right answer. A guess *helps* a situation if it is right for a sight of one of its usable moves.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Number
from typing import Any

from synth.reading import Json, Tick, number, stop_past

Value = Any
UsableMoves = dict[Value, dict[Value, tuple[Value, ...]]]
"""The usable moves of one situation. Each has its sights, and each sight its right answers."""

MOST_VALUES_PLAYED = 3 * 10**7
VALUES_PER_TICK = 100_000
MOST_LEVELS = 400
"""The deepest that a value may be nested. Python recurses to hash one, and would crash."""
NO_WEIGHTS = (
    "gives a dict of weights, but a game has no chance in it: the audience may pick anything "
    "that is listed. Give a list"
)


def value_of(data: Json) -> Value:
    """Read a value from JSON. A list is a tuple, and an object is a set or a large integer."""
    if data is None or type(data) in (int, str):
        return data
    if isinstance(data, list):
        return tuple(value_of(item) for item in data)
    if isinstance(data, dict) and list(data) == ["set"] and isinstance(data["set"], list):
        return frozenset(value_of(item) for item in data["set"])
    if isinstance(data, dict) and list(data) == ["integer"] and isinstance(data["integer"], str):
        size = number(data["integer"].removeprefix("-"))
        return -size if data["integer"].startswith("-") else size
    raise ValueError(f"{data!r:.60} is no value")


def asks_for_the_move(game: Any) -> bool:
    """Whether the game's `answers` needs a third argument, or has one that is called `move`."""
    parameters = inspect.signature(game.answers).parameters.values()
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    if len(positional) < 3:
        return False
    third = positional[2]
    return third.name == "move" or third.default is third.empty


def right_answers_of(game: Any) -> Callable[[Value, Value, Value], Iterable[Value]]:
    """Return the game's `answers` as a function of a situation, a sight and a move."""
    if asks_for_the_move(game):
        return game.answers  # type: ignore[no-any-return]
    return lambda situation, sight, move: game.answers(situation, sight)


def has_weights(given: object) -> bool:
    """Whether a rule gave a dict with numbers beside its values. A game has no chance in it."""
    return isinstance(given, Mapping) and any(isinstance(each, Number) for each in given.values())


def depth_of(value: Value) -> int:
    """Count the levels of tuples and sets in a value, up to one past the most that are allowed."""
    level = [value]
    for depth in range(MOST_LEVELS + 1):
        containers = {id(each): each for each in level if isinstance(each, tuple | frozenset)}
        if not containers:
            return depth
        level = [part for container in containers.values() for part in container]
    return MOST_LEVELS + 1


def usable_moves(game: Any, situations: Iterable[Value]) -> Iterator[tuple[Value, UsableMoves]]:
    """Give each of these situations once, with the moves that some magician could answer rightly."""
    right_answers = right_answers_of(game)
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


class CountedGame:
    """A game that is refused once its rules have given too many values.

    The certificate chooses the settings, so it could ask for a game that would fill the memory.
    """

    def __init__(self, game: Any, tick: Tick | None = None, most: int | None = None) -> None:
        """`most` is the number of values allowed, if it is not the usual one."""
        self.game = game
        self.tick = tick
        self.most = most or MOST_VALUES_PLAYED
        self.guesses = number(game.guesses, least=1)
        self.right_answers = right_answers_of(game)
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
            raise ValueError(f"a rule {NO_WEIGHTS}")
        for value in values:
            self.count += 1
            if self.count < VALUES_PER_TICK // 10:  # To look at every value would take too long.
                stop_past(depth_of(value), MOST_LEVELS, "levels of nesting in a value")
            stop_past(self.count, self.most, "situations, moves, sights and answers")
            if self.tick and self.count % VALUES_PER_TICK == 0:
                self.tick("asking the rules", self.count, 0)
            yield value
