"""From a game to evidence. A fast method is chosen only for the variants that it knows."""

from synth.errors import SynthError
from synth.trick import as_trick

MATCHING = "hidden chooser layout rotations secret copies hide swaps swap_kind guesses jokers"
FACE_DOWN = "face_down rotations layout guesses"


def is_fast(game: object) -> bool:
    """If not, the game has only its rules, and goes to the general methods."""
    trick = as_trick(game)
    return trick is not None and trick.is_within(FACE_DOWN if trick.face_down else MATCHING)


def require_trick(game: object, known: str, who: str) -> None:
    if (trick := as_trick(game)) is None:
        raise SynthError(f"{who} takes a Trick, and no other game")
    trick.require_within(known, who)
