"""From what a user names, a game of the gallery or `file.py:Class`, to a Game."""

import functools
import importlib.util
import inspect
import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from synth.errors import SynthError
from synth.game import Game
from synth.games import GALLERY
from synth.guard import MOST_BYTES, require_rules, users_code
from synth.model.about import GameName, class_name, describe_game, settings_of
from synth.runtime.watch import Watch
from synth.values import from_json
from synth.words import unknown

GameMaker = Callable[..., Game]
"""A subclass of Game, perhaps with some of its arguments bound by `functools.partial`."""


def run_file(path: Path, name: str) -> ModuleType:
    """Run a user's file as a module of this name. It can import the files beside it."""
    if not path.is_file():
        raise SynthError(f"cannot read {path}: there is no such file")
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    # Compiled afresh: Python's cache misses an edit made within the same second.
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    return module


def game_class(source: str | type[Game]) -> type[Game]:
    found: Any = source
    if source in GALLERY:
        found = getattr(import_module(f"synth.games.{source}"), str(source).capitalize())
    elif isinstance(source, str):
        file, colon, name = source.rpartition(":")
        if not (colon and file.endswith(".py")):
            raise unknown("game", source, [*GALLERY, "file.py:Class"])
        with users_code(Watch(), MOST_BYTES):
            module = vars(run_file(Path(file), f"synth_game.{Path(file).stem}"))
        if name not in module:
            games = (k for k, v in module.items() if _is_game(v) and v is not Game)
            raise unknown(f"class in {file}:", name, games)
        found = module[name]
    if not _is_game(found):
        raise SynthError(f"{source} is not a subclass of synth.Game")
    return found  # type: ignore[no-any-return]


def _is_game(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Game)


def parameters_of(kind: type[Game]) -> inspect.Signature:
    signature = inspect.signature(kind.__init__)
    return signature.replace(parameters=list(signature.parameters.values())[1:])


def require_settings(kind: type[Game], names: Mapping[str, Any]) -> None:
    parameters = parameters_of(kind).parameters
    named = {k: p for k, p in parameters.items() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters.values())
    for name in () if takes_any else names.keys() - named.keys():
        if not named:
            raise SynthError(f"unknown --set {name!r}: {kind.__name__} takes no settings")
        raise unknown("--set", name, named)
    if missing := [k for k, p in named.items() if p.default is p.empty and k not in names]:
        raise SynthError(f"{kind.__name__} needs {' '.join(f'--set {k}=...' for k in missing)}")


def load_game(game: str | type[Game], /, **settings: Any) -> Game:
    """Make a game of the gallery, or the class `file.py:Class`, with these settings.

    >>> load_game("coins", n=4).n
    4
    """
    kind = game_class(game)
    require_settings(kind, settings)
    with users_code(Watch(), MOST_BYTES):
        made = kind(**settings)
    require_rules(made)
    return made


def is_game_source(given: object) -> bool:
    return isinstance(given, Game | functools.partial) or _is_game(given)


def game_in(path: Path, stated: GameName, given: object) -> Game:
    """The game that a file is about. Only the user, never the file, names code to run."""
    settings = {name: from_json(value) for name, value in stated["set"].items()}
    if not is_game_source(given):
        if given:
            raise SynthError(f"{path} is for the game {describe_game(stated)}, and not for a trick")
        if stated["name"] not in GALLERY:
            again = "".join(f" --set {name}={value}" for name, value in settings.items())
            raise SynthError(
                f"{path} is for a game of your own, and a file never runs code: "
                f"give --game FILE.py:{stated['name'].rpartition(':')[2]}{again}"
            )
        return load_game(stated["name"], **settings)
    kind, asked = kind_and_settings(given)
    names = {name.rpartition(":")[2].lower() for name in (class_name(kind), stated["name"])}
    if len(names) > 1 or any(settings.get(name, value) != value for name, value in asked.items()):
        raise SynthError(f"{path} is for {describe_game(stated)}, which is not the game asked for")
    if isinstance(given, Game) and settings.keys() <= asked.keys():
        return given
    return load_game(kind, **(settings | asked))


def kind_and_settings(given: Any) -> tuple[type[Game], dict[str, Any]]:
    if isinstance(given, Game):
        return type(given), settings_of(given)
    partial = isinstance(given, functools.partial)
    return (given.func, given.keywords) if partial else (game_class(given), {})
