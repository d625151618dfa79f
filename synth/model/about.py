"""How results and files say which game they are about."""

import inspect
from typing import Any, TypedDict

from synth.game import Game
from synth.trick import as_trick
from synth.values import are_values, from_json, text_of, to_json


class GameName(TypedDict):
    name: str
    """A game of the gallery, or `module:Class`."""
    set: dict[str, Any]


class About(TypedDict, total=False):
    """It has one of the two."""

    trick: dict[str, Any]
    game: GameName


def class_name(kind: type) -> str:
    package, _, module = kind.__module__.rpartition(".")
    return module if package == "synth.games" else f"{module}:{kind.__name__}"


def settings_of(game: Game) -> dict[str, Any]:
    """The arguments that it was made with, as far as they are values."""
    arguments, named = getattr(game, "_arguments", ((), {}))
    try:
        bound = inspect.signature(game.__init__).bind(*arguments, **named)  # type: ignore[misc]
    except TypeError:
        return {}
    bound.apply_defaults()
    given = bound.arguments | named
    return {name: value for name, value in given.items() if are_values([value])}


def about(game: Game) -> About:
    if trick := as_trick(game):
        return {"trick": trick.to_dict()}
    settings = {name: to_json(value) for name, value in settings_of(game).items()}
    return {"game": {"name": class_name(type(game)), "set": settings}}


def describe_game(game: GameName) -> str:
    settings = (f"{name} {text_of(from_json(value))}" for name, value in game["set"].items())
    return ", ".join([game["name"].rpartition(":")[2], *settings])


def situation_noun(game: Game) -> str:
    """What messages call a situation: a hand, if the audience decides nothing else."""
    trick = as_trick(game)
    if trick and trick.slots == 1 and trick.chooser == "assistant":
        return "hand"
    return "situation"
