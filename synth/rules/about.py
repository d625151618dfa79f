"""How results and files say which game they are about."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypedDict

from synth.errors import SynthError
from synth.rules.card_game import CardGame, DealtGame, rules_of
from synth.rules.game import Game, Value, names_set_from_outside
from synth.rules.notation import text_of
from synth.rules.trick import as_trick
from synth.rules.values import are_values, from_json, to_json

LONGEST_TEXT = 200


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
    return module if package == "synth.rules.games" else f"{module}:{kind.__name__}"


@dataclass(frozen=True)
class PythonObject:
    """A setting that is no value, such as a float or a function. A file holds only its text."""

    text: str


def as_setting(argument: Any) -> Value | PythonObject:
    """Return an argument of a game as a file can state it."""
    if are_values([argument]):
        return argument
    # An address would differ from run to run.
    text = getattr(argument, "__name__", None) or re.sub(" at 0x[0-9a-f]+", "", repr(argument))
    return PythonObject(str(text)[:LONGEST_TEXT])


def settings_of(game: Game) -> dict[str, Any]:
    """Return the arguments that the game was made with. The deck of a card game counts as one.

    An argument that is no value is left out if it is the default.
    """
    if isinstance(game, DealtGame):
        if changed := min(names_set_from_outside(game), default=None):
            raise _changed_since_made(game.rules, changed)
        return {"deck": game.deck, **settings_of(game.rules)}
    arguments, named = getattr(game, "_arguments", ((), {}))
    signature = inspect.signature(game.__init__)  # type: ignore[misc]
    try:
        bound = signature.bind(*arguments, **named)
    except TypeError:
        return {}
    bound.apply_defaults()
    settings = {}
    for name, argument in (bound.arguments | named).items():
        parameter = signature.parameters.get(name)
        if parameter and parameter.kind == parameter.VAR_KEYWORD:
            continue
        setting = as_setting(argument)
        is_default = parameter is not None and setting == as_setting(parameter.default)
        if not (is_default and isinstance(setting, PythonObject)):
            settings[name] = setting
    _require_as_made(game, settings, lambda: type(game)(*arguments, **named))
    return settings


def _require_as_made(game: Game, settings: dict[str, Any], make: Callable[[], Game]) -> None:
    """Refuse a game that its arguments no longer describe, since its verdict would carry them."""
    assigned = names_set_from_outside(game)
    suspects = {name for name in assigned if not callable(getattr(game, name, None))}
    for name, setting in settings.items():
        if name in vars(game) and as_setting(vars(game)[name]) != setting:
            suspects.add(name)  # Its __init__ may have done that, and a new game will show it.
    if not suspects:
        return
    new = make()
    for name in sorted(suspects):
        if hasattr(new, name) and as_setting(getattr(new, name)) != as_setting(getattr(game, name)):
            raise _changed_since_made(game, name)


def _changed_since_made(game: Game, name: str) -> SynthError:
    return SynthError(
        f"{name} was changed after this {type(game).__name__} was made, so a verdict would name "
        "the wrong game. Make a new game, with that as an argument or in a subclass"
    )


def setting_to_json(setting: Value | PythonObject) -> Any:
    return {"python": setting.text} if isinstance(setting, PythonObject) else to_json(setting)


def read_settings(game: GameName) -> dict[str, Any]:
    """Read the settings that a file states."""
    settings: dict[str, Any] = {}
    for name, stated in game["set"].items():
        is_object = isinstance(stated, dict) and list(stated) == ["python"]
        settings[name] = PythonObject(str(stated["python"])) if is_object else from_json(stated)
    return settings


def about(game: Game) -> About:
    if trick := as_trick(game):
        return {"trick": trick.to_dict()}
    return about_game(game)


def about_game(game: Game) -> About:
    settings = {name: setting_to_json(value) for name, value in settings_of(game).items()}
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


def with_hand(settings: dict[str, Any], hand: int | None) -> dict[str, Any]:
    """Add a card game's `hand` to its settings, for a printed claim, unless they state it."""
    if hand is None or settings.get("hand") == hand:
        return settings
    return {**settings, "cards drawn" if "hand" in settings else "hand": hand}


def describe_game(game: GameName, hand: int | None = None) -> str:
    """Name a game and its settings for a message, and the `hand` of a card game.

    >>> describe_game({"name": "mine:Coins", "set": {"n": 3}})
    'Coins, n 3'
    """
    _, _, title = game["name"].rpartition(":")
    settings = [
        f"{name} {value.text if isinstance(value, PythonObject) else text_of(value)}"
        for name, value in with_hand(read_settings(game), hand).items()
    ]
    return ", ".join([title, *settings])


def situation_noun(game: Game) -> str:
    """Return what messages call a situation: a hand, if the audience decides nothing else."""
    trick = as_trick(game)
    if trick and trick.slots == 1 and trick.chooser == "assistant":
        return "hand"
    return "situation"
