"""From a game's class and its settings, some of which vary, to the game of each case.

A setting that is a range or a list is an *axis*, and each choice of a value on every axis is a *case*.
"""

from collections.abc import Mapping
from itertools import product
from math import prod
from typing import Any, cast

from synth.errors import NoGameError, SynthError
from synth.files.game_source import load_game
from synth.rules.about import GameName, class_name
from synth.rules.card_game import CardGame, DealtGame
from synth.rules.game import Game
from synth.rules.values import are_values, to_json
from synth.words import LONGEST_RANGE, spell


def finds_the_deck(kind: type[Game], settings: Mapping[str, Any]) -> bool:
    """Whether `limit` looks for a largest deck. If not, it decides the cases that it is given."""
    return issubclass(kind, CardGame) and settings.get("deck") is None


def family_name(kind: type[Game], settings: Mapping[str, Any]) -> GameName:
    """Name a game with those of its settings that do not vary, as far as JSON can hold them."""
    stated = {name: to_json(value) for name, value in settings.items() if _is_one_value(value)}
    return {"name": class_name(kind), "set": stated}


def _is_one_value(setting: object) -> bool:
    return not isinstance(setting, range | list) and are_values([setting])


def axes_in(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Pick out the settings that vary, and refuse them if they give no case or too many."""
    axes = {name: values for name, values in settings.items() if isinstance(values, range | list)}
    count = prod(map(len, axes.values()))
    if not 0 < count <= LONGEST_RANGE:
        raise SynthError(f"the ranges have {spell(count)} cases: give from 1 to {LONGEST_RANGE:,}")
    return axes


class CaseMaker:
    """Makes the game of each case. Those that differ only in the deck share their templates."""

    def __init__(self, kind: type[Game], settings: Mapping[str, Any]) -> None:
        self.kind = kind
        self.settings = dict(settings)
        axes = axes_in(settings)
        self.cases = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
        self._dealt: dict[tuple[int, ...], DealtGame] = {}

    def game(self, case: dict[str, Any]) -> Game:
        """Make the game for one of `self.cases`."""
        settings = self.settings | case
        if not issubclass(self.kind, CardGame):
            return load_game(self.kind, **settings)
        deck = settings.pop("deck")
        if deck == 0:
            raise NoGameError("a deck with no cards has no situation")
        # A setting need not be hashable, but the cases that share a value hold the same object.
        key = tuple(id(value) for name, value in case.items() if name != "deck")
        if key not in self._dealt:
            self._dealt[key] = cast(CardGame, load_game(self.kind, **settings)).with_deck(deck)
        return self._dealt[key].with_deck(deck)
