"""`games`: the gallery."""

import sys
from dataclasses import dataclass
from typing import TypedDict

from synth.files.game_source import game_class, parameters_of
from synth.games import GALLERY
from synth.results import Result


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
    """The games that `load_game` knows by name."""
    games: list[Exhibit] = []
    for name in GALLERY:
        kind = game_class(name)
        text = " ".join(str(sys.modules[kind.__module__].__doc__).split())
        story, _, source = text.partition(" Source: ")
        settings = list(parameters_of(kind).parameters)
        games.append({"name": name, "settings": settings, "story": story, "source": source})
    return Gallery(command="games", games=games)
