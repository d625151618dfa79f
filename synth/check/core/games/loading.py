"""Running the file that holds a game's rules, with nothing installed.

Evidence says which game it is about, but never makes any code run. The code is either a game of the
gallery, which is part of this checker, or lies in a file or a folder that the referee has named.
"""

import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from synth.check.core.claims import Request
from synth.check.core.games.moves import Value, value_of
from synth.reading import Json, require
from synth.rules.user_code import UserCode

GALLERY_RULES: dict[str, str] = {}
"""The source of each game of the gallery, by its name. `synth checker` fills this in."""
NAMED_PARAMETERS = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


class StandInGame:
    """What a game's file gets for `synth.Game`. It has the same defaults."""

    guesses = 1

    def sights(self, situation: Value, move: Value) -> list[Value]:
        """Unless a game says otherwise, the magician sees the move itself."""
        return [move]


class StandInCardGame(StandInGame):
    """What a game's file gets for `synth.CardGame`."""

    extra = 0
    suits = 1
    cards: Any

    def situations(self) -> list[Value]:
        """Unless a game says otherwise, the audience only draws a hand."""
        return [frozenset(self.cards)]


class MissingSettingsError(ValueError):
    """A game needs the settings that the arguments name, and nothing gives them."""

    def __str__(self) -> str:
        """Name them."""
        return f"the file does not state the game's {' or '.join(self.args)}"


class LoadedGame(NamedTuple):
    """A game, with where its rules were read and the settings that its class supplies."""

    rules: Any
    is_card_game: bool
    file: str
    defaults: Json

    @property
    def hand(self) -> int | None:
        """The most cards that the audience draws, in a card game."""
        return self.rules.hand if self.is_card_game else None


def sources_for(request: Request, name: str) -> list[str]:
    """List, best first, each FILE.py:Class that the referee allows for the game `module:Class`."""
    module, _, kind = name.rpartition(":")
    named = [
        source for source in request.games if source.rpartition(":")[2].lower() == kind.lower()
    ]
    in_folder = []
    if request.games_folder is not None:
        # A sweep keeps earlier versions of a game further down, so the nearest file comes first.
        files = sorted(request.games_folder.rglob("*.py"), key=lambda file: (len(file.parts), file))
        in_folder = [f"{file}:{kind}" for file in files if file.stem == module]
    same_file = [source for source in named if Path(source.rpartition(":")[0]).stem == module]
    return [*same_file, *in_folder, *named]


def source_for(request: Request, name: str) -> str | None:
    """Choose the rules for the game that a file states, if there are any that may be run."""
    sources = sources_for(request, name)
    if sources:
        return sources[0]
    complaint = f"the file is about {name}, and not {' or '.join(request.games)}"
    require(not request.games, "claim", complaint)
    return name if name in GALLERY_RULES else None


def how_to_name_rules(name: str) -> str:
    """Tell the referee how to supply the rules of a game."""
    module, colon, kind = name.rpartition(":")
    if not colon:
        return (
            f"This checker lacks the gallery's game {name}. "
            "`synth checker -o check.py` writes one that has the whole gallery."
        )
    return (
        f"Evidence never runs code, so read the rules and then give --game {module}.py:{kind} "
        "with the path of that file, or --games with its folder."
    )


def class_in(source: str) -> Any:
    """Run a game of the gallery, or `FILE.py:Class`, and return the class."""
    if "synth" not in sys.modules:
        sys.modules["synth"] = ModuleType("synth")
        vars(sys.modules["synth"]).update(Game=StandInGame, CardGame=StandInCardGame)
    file, colon, name = source.rpartition(":")
    if colon:
        module = UserCode(Path(file)).run()
    elif source in GALLERY_RULES:
        name = source.capitalize()
        module = sys.modules["rules_of_game"] = ModuleType("rules_of_game")
        exec(compile(GALLERY_RULES[source], source, "exec", dont_inherit=True), vars(module))
    else:
        raise ValueError(f"--game takes FILE.py:Class, and {source} is no game that is built in")
    if name not in vars(module):
        raise ValueError(f"{file} has no class {name}")
    return vars(module)[name]


def load_named_game(source: str, stated: Json, asked: Json) -> LoadedGame:
    """Make a game with the settings that a file states, which must be any that the referee asked for.

    The deck of a card game is one of the settings, but its class is never told it.
    """
    kind = class_in(source)
    parameters = list(inspect.signature(kind.__init__).parameters.values())[1:]
    defaults = {each.name: each.default for each in parameters if each.default is not each.empty}
    is_card_game = issubclass(kind, sys.modules["synth"].CardGame)
    settings = {name: value_of(value) for name, value in stated.items()}
    for name, value in asked.items():
        agrees = (defaults | settings).get(name) == value
        require(agrees, "claim", f"the file is not about the game with {name} {value}")

    by_name = [each for each in parameters if each.kind in NAMED_PARAMETERS]
    missing = [each.name for each in by_name if each.name not in defaults | settings]
    if missing:
        raise MissingSettingsError(*missing)
    if is_card_game:
        settings.pop("deck", None)
    file = source.rpartition(":")[0] or "the gallery"
    return LoadedGame(kind(**settings), is_card_game, file, defaults)
