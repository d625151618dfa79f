"""`games`: the gallery."""

import sys
from dataclasses import dataclass
from typing import TypedDict

from synth.commands.results import Result
from synth.rules.games import GALLERY
from synth.rules.guard.loading import game_class
from synth.rules.loading import parameters_of


class Exhibit(TypedDict):
    name: str
    settings: list[str]
    story: str
    source: str


@dataclass(frozen=True, kw_only=True)
class Gallery(Result):
    """The result of `games`."""

    games: list[Exhibit]


def gallery() -> Gallery:
    """List the games that `load_game` knows by name."""
    return Gallery(command="games", games=[_exhibit(name) for name in GALLERY])


def _exhibit(name: str) -> Exhibit:
    """Describe a game by its module's docstring, which tells the story and then gives a source."""
    kind = game_class(name)
    docstring = str(sys.modules[kind.__module__].__doc__)
    story, _, source = " ".join(docstring.split()).partition(" Source: ")
    settings = list(parameters_of(kind))
    return Exhibit(name=name, settings=settings, story=story, source=source)
