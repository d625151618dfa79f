"""Load a user's game under guard."""

from pathlib import Path
from typing import Any

from synth.errors import SynthError
from synth.rules.about import GameName
from synth.rules.game import Game
from synth.rules.guard.calls import MOST_BYTES, users_code
from synth.rules.loading import class_in, game_in, make_game
from synth.runtime.watch import Watch


def game_class(source: str | type[Game]) -> type[Game]:
    """Return the class of a game of the gallery, or of `file.py:Class`. A class stands for itself."""
    with users_code(Watch(), MOST_BYTES):
        return class_in(source)


def load_game(game: str | type[Game], /, **settings: Any) -> Game:
    """Make a game of the gallery, or the class `file.py:Class`, with these settings.

    A card game also takes the setting `deck`. Without it, it is the game at every deck size.

    >>> load_game("coins", n=4).n
    4
    """
    with users_code(Watch(), MOST_BYTES):
        return make_game(class_in(game), settings)


def game_of_file(path: Path, stated: GameName, given: object) -> Game:
    """Return the game that a file states, which must agree with any that the user has given."""
    with users_code(Watch(), MOST_BYTES):
        return game_in(path, stated, given)


def is_about(path: Path, stated: GameName, game: Game) -> bool:
    """Whether a file states exactly this game."""
    try:
        return game_of_file(path, stated, game) is game
    except SynthError:
        return False
