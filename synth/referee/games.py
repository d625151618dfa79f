"""Any game, given as a program: its values, its moves, and how to load it with nothing installed.

A *value* is None, an integer, a string, or a tuple or frozenset of values. A game is an object with
the methods `situations`, `moves`, `sights` and `answers`, and the number `guesses`.
"""

import inspect
import runpy
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from synth.referee.reading import Json, number, require

Value = Any
UsableMove = dict[Value, set[Value]]
"""Each sight of a move, with its right answers. No sight is without one."""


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


def right_answers_of(game: Any) -> Callable[[Value, Value, Value], Iterable[Value]]:
    """Return the game's `answers` as a function of a situation, a sight and a move.

    A game is given the move if its `answers` needs a third argument, or has one called `move`.
    """
    parameters = inspect.signature(game.answers).parameters.values()
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    for third in positional[2:3]:
        if third.name == "move" or third.default is third.empty:
            return game.answers  # type: ignore[no-any-return]
    return lambda situation, sight, move: game.answers(situation, sight)


def usable_moves(game: Any) -> list[list[UsableMove]]:
    """For each situation, list the moves that some magician could answer rightly."""
    right_answers = right_answers_of(game)
    table = []
    for situation in dict.fromkeys(game.situations()):
        usable = []
        for move in game.moves(situation):
            sights = game.sights(situation, move)
            right = {sight: set(right_answers(situation, sight, move)) for sight in sights}
            if all(right.values()):
                usable.append(right)
        table.append(usable)
    return table


class StandInGame:
    """What a game's file gets for `synth.Game`. It has the same defaults."""

    guesses = 1

    def sights(self, situation: Value, move: Value) -> list[Value]:
        """Unless a game says otherwise, the magician sees the move itself."""
        return [move]


def load_named_game(source: str, stated: Json) -> Any:
    """Run `FILE.py:Class`, which the referee has named, with the settings that a certificate states."""
    file, _, name = source.rpartition(":")
    same_name = stated["name"].rpartition(":")[2].lower() == name.lower()
    require(same_name, "claim", f"the certificate is about {stated['name']}, and not {name}")
    if "synth" not in sys.modules:
        sys.modules["synth"] = ModuleType("synth")
        vars(sys.modules["synth"])["Game"] = StandInGame
    sys.path.append(str(Path(file).resolve().parent))
    settings = {setting: value_of(value) for setting, value in stated["set"].items()}
    return runpy.run_path(file)[name](**settings)
