"""From what a user names, a game of the gallery or `file.py:Class`, to a Game.

This runs the user's code as it is. `guard/loading.py` has the same under guard.
"""

import contextlib
import functools
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeGuard, cast

from synth.errors import NoRulesError, SynthError
from synth.rules.about import (
    About,
    GameName,
    PythonObject,
    about_game,
    as_setting,
    class_name,
    describe_game,
    read_settings,
    settings_of,
)
from synth.rules.card_game import CardGame, rules_of
from synth.rules.cards.definition import require_sizes
from synth.rules.game import Game, defines, takes_move
from synth.rules.games import GALLERY, gallery_class
from synth.rules.mistakes import about_class
from synth.rules.user_code import UserCode, path_of_module
from synth.words import unknown

GameMaker = Callable[..., Game]
"""A subclass of Game, perhaps with some of its arguments bound by `functools.partial`."""


def class_in(source: str | type[Game]) -> type[Game]:
    """Return the class of a game of the gallery, or of `file.py:Class`. A class stands for itself."""
    found: object = source
    if source in GALLERY:
        found = gallery_class(str(source))
    elif isinstance(source, str):
        found = _defined_in_file(source)
    if not _is_game(found):
        raise SynthError(f"{source} is not a subclass of synth.Game")
    return found


def _defined_in_file(source: str) -> object:
    """Run the file of `file.py:Class`, and return whatever has that name in it."""
    file, colon, name = source.rpartition(":")
    if not (colon and file.endswith(".py")):
        raise unknown("game", source, [*GALLERY, "file.py:Class"])
    if not Path(file).is_file():
        raise SynthError(f"cannot read {file}: there is no such file")
    code = UserCode(Path(file))
    defined = vars(code.run())
    if name not in defined:
        ours = (Game, CardGame)
        games = [key for key, value in defined.items() if _is_game(value) and value not in ours]
        raise unknown(f"class in {file}:", name, games)
    if _is_game(found := defined[name]):
        found.__user_code__ = code  # type: ignore[attr-defined]
    return found


def files_of_game(kind: type) -> list[Path]:
    """List the files that hold a game's rules, as far as they have been loaded."""
    code: UserCode | None = getattr(kind, "__user_code__", None)
    if code is not None:
        return [path_of_module(code.path, name) for name in code.files]
    with contextlib.suppress(TypeError, OSError):  # A class of a notebook has no file.
        return [Path(inspect.getfile(kind))]
    return []


def _is_game(value: object) -> TypeGuard[type[Game]]:
    return isinstance(value, type) and issubclass(value, Game)


def parameters_of(kind: type[Game]) -> dict[str, inspect.Parameter]:
    """Return the settings that a game takes: the parameters of its `__init__`, without `self`.

    A card game also takes a `deck`, which its class never sees.
    """
    parameters = list(inspect.signature(kind.__init__).parameters.values())[1:]
    if issubclass(kind, CardGame):
        refuse_deck_setting(kind)
        parameters.insert(
            0, inspect.Parameter("deck", inspect.Parameter.KEYWORD_ONLY, default=None)
        )
    return {parameter.name: parameter for parameter in parameters}


def require_settings(kind: type[Game], names: Mapping[str, Any]) -> None:
    """Refuse settings that the class does not take, or that leave out one which it needs."""
    named = {}
    takes_any = False
    for name, parameter in parameters_of(kind).items():
        if parameter.kind == parameter.VAR_KEYWORD:
            takes_any = True
        elif parameter.kind != parameter.VAR_POSITIONAL:
            named[name] = parameter
    others = [name for name in names if name not in named]
    if others and not takes_any:
        if not named:
            raise SynthError(f"unknown --set {others[0]!r}: {kind.__name__} takes no settings")
        raise unknown("--set", others[0], named)
    needed = [name for name, parameter in named.items() if parameter.default is parameter.empty]
    missing = [f"--set {name}=..." for name in needed if name not in names]
    if missing:
        raise SynthError(f"{kind.__name__} needs {' '.join(missing)}")


def require_rules(game: Game) -> None:
    """Refuse a game that lacks a rule, or has one that cannot take its arguments."""
    game = rules_of(game)
    argument_counts = {"situations": 0, "moves": 1, "sights": 2, "answers": 2}
    if callable(game.answers) and takes_move(game):
        argument_counts["answers"] = 3
    for rule, count in argument_counts.items():
        parameters = inspect.signature(getattr(Game, rule)).parameters
        usage = f"{rule}({', '.join(parameters)})"
        try:
            inspect.signature(getattr(game, rule)).bind(*range(count))
        except TypeError:
            raise SynthError(
                f"{about_class(type(game))}: {rule} must be a method {usage}"
            ) from None
        if rule != "sights" and not defines(game, rule):
            raise SynthError(f"{about_class(type(game))} lacks the method {usage}")
    if type(game.guesses) is not int or game.guesses < 1:
        raise SynthError(
            f"{about_class(type(game))}: guesses must be 1 or more, not {game.guesses!r:.40}"
        )
    if isinstance(game, CardGame):
        _require_no_deck(game)


def _require_no_deck(game: CardGame) -> None:
    """Refuse a card game that brings a deck of its own, or does not state its sizes."""
    if hasattr(game, "cards"):
        raise SynthError(f"{about_class(type(game))} must not set `cards`: the tool does that")
    refuse_deck_setting(type(game))
    require_sizes(game)


def refuse_deck_setting(kind: type[CardGame]) -> None:
    """Refuse a card game whose class asks for the deck size."""
    if "deck" in inspect.signature(kind.__init__).parameters:
        raise SynthError(
            f"{about_class(kind)} takes a deck, but a CardGame is never told its deck size. "
            "Leave that argument out, and give --deck"
        )


def make_game(kind: type[Game], settings: Mapping[str, Any]) -> Game:
    """Make a game with these settings. A card game also takes the setting `deck`."""
    require_settings(kind, settings)
    settings = dict(settings)
    deck = settings.pop("deck", None) if issubclass(kind, CardGame) else None
    made = kind(**settings)
    require_rules(made)
    if isinstance(made, CardGame) and deck is not None:
        return made.with_deck(deck)
    return made


def defaults_of(kind: type[Game]) -> dict[str, Any]:
    """Return the settings that a class supplies, as a file would state them."""
    return {
        name: as_setting(parameter.default)
        for name, parameter in parameters_of(kind).items()
        if parameter.default is not parameter.empty and name != "deck"
    }


def about_given(path: Path, given: Any, options: Mapping[str, Any]) -> About:
    """Name the game that the user gives for a .csv file, with any further settings."""
    game = given
    if not isinstance(given, Game):
        kind, settings = kind_and_settings(given)
        game = make_game(kind, {**settings, **options})
    if isinstance(game, CardGame):
        raise SynthError(f"a .csv file does not state its deck: give --deck for {path}")
    return about_game(game)


def is_game_source(given: object) -> bool:
    """Whether this is a game, its class, or its class with some of the settings bound."""
    return isinstance(given, Game | functools.partial) or _is_game(given)


def game_in(path: Path, stated: GameName, given: object) -> Game:
    """Return the game that a file states, which must agree with any that the user has given.

    Only the user, never the file, names code to run.
    """
    settings = read_settings(stated)
    stated_class = _without_module(stated["name"])
    if not is_game_source(given):
        if given:
            raise SynthError(f"{path} is for the game {describe_game(stated)}, and not for a trick")
        if stated["name"] not in GALLERY:
            flags = "".join(f" --set {name}={value}" for name, value in settings.items())
            module = stated["name"].rpartition(":")[0]
            file = "FILE" if module in ("", "__main__") else module
            raise NoRulesError(
                f"{path} is for a game of your own, and a file never runs code: "
                f"give --game {file}.py:{stated_class}{flags}"
            )
        return make_game(class_in(stated["name"]), _only_values(path, settings))

    kind, asked = kind_and_settings(given)
    if _plainly(_without_module(class_name(kind))) != _plainly(stated_class):
        raise SynthError(f"{path} is for {describe_game(stated)}, which is not the game asked for")
    # A setting that is left out has its default. That holds for the file, and for a game that
    # has been made. A class takes from the file whatever the user has not bound.
    defaults = defaults_of(kind)
    meant = defaults | settings
    for name, value in (defaults | asked if isinstance(given, Game) else asked).items():
        # Version 1 left out every setting that is no value, so it may be any.
        may_be_any = name not in settings and isinstance(value, PythonObject)
        if not may_be_any and meant.get(name, value) != value:
            raise SynthError(
                f"{path} is for {describe_game(stated)}, which is not the game asked for: "
                f"they differ in {name}"
            )
    if isinstance(given, Game) and settings.keys() <= (defaults | asked).keys():
        return given
    return make_game(kind, _only_values(path, settings | asked))


def _only_values(path: Path, settings: dict[str, Any]) -> dict[str, Any]:
    for name, value in settings.items():
        if isinstance(value, PythonObject):
            raise SynthError(
                f"{path} is for a game whose {name} is the Python object {value.text}: "
                "make that game in Python, and give it to synth.verify"
            )
    return settings


def _plainly(name: str) -> str:
    """The gallery spells the class SomeName as some_name."""
    return name.lower().replace("_", "")


def _without_module(name: str) -> str:
    return name.rpartition(":")[2]


def kind_and_settings(given: Any) -> tuple[type[Game], dict[str, Any]]:
    """Return the class of a game that the user gave, and as many settings as came with it."""
    if isinstance(given, Game):
        return type(rules_of(given)), settings_of(given)
    if isinstance(given, functools.partial):
        return cast(type[Game], given.func), given.keywords
    return class_in(given), {}
