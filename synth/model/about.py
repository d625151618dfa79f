"""How results and files say which game they are about."""

import inspect
from typing import Any, TypedDict

from synth.card_game import CardGame, DealtGame, rules_of
from synth.game import Game
from synth.referee.claims import with_hand
from synth.trick import as_trick
from synth.values import are_values, from_json, text_of, to_json


class GameName(TypedDict):
    """A game that is no trick, as `--game NAME --set ...` would give it."""

    name: str
    """A game of the gallery, or `module:Class`."""
    set: dict[str, Any]


class About(TypedDict, total=False):
    """The key that names the game: `trick` for a trick, and `game` for any other."""

    trick: dict[str, Any]
    game: GameName


def class_name(kind: type) -> str:
    """Return the name by which `--game` knows this class."""
    package, _, module = kind.__module__.rpartition(".")
    return module if package == "synth.games" else f"{module}:{kind.__name__}"


def settings_of(game: Game) -> dict[str, Any]:
    """Return the arguments that the game was made with, leaving out any that JSON cannot hold.

    The deck of a card game counts as one of them.
    """
    if isinstance(game, DealtGame):
        return {"deck": game.deck, **settings_of(game.rules)}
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
    return {"game": {"name": class_name(type(rules_of(game))), "set": settings}}


def about_every_deck(game: Game) -> About:
    """Say which trick or card game this is, but leave out the deck, as a limit does."""
    if trick := as_trick(game):
        return {"trick": trick.to_dict(deck=False)}
    return about(rules_of(game))


def hand_of(game: object) -> int | None:
    """Return the most cards that the audience draws, if this is a card game."""
    rules = rules_of(game) if isinstance(game, Game) else None
    return rules.hand if isinstance(rules, CardGame) else None


def describe_game(game: GameName, hand: int | None = None) -> str:
    """Name a game and its settings for a message, and the `hand` of a card game.

    >>> describe_game({"name": "mine:Coins", "set": {"n": 3}})
    'Coins, n 3'
    """
    _, _, title = game["name"].rpartition(":")
    stated = with_hand(game["set"], hand)
    settings = [f"{name} {text_of(from_json(value))}" for name, value in stated.items()]
    return ", ".join([title, *settings])


def situation_noun(game: Game) -> str:
    """Return what messages call a situation: a hand, if the audience decides nothing else."""
    trick = as_trick(game)
    if trick and trick.slots == 1 and trick.chooser == "assistant":
        return "hand"
    return "situation"
