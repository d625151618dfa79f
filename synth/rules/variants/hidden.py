"""`--hidden H`: the assistant hides H cards, and the magician names them as a set."""

from __future__ import annotations

from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.rules.variants import Option

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [
    Option(
        "hidden",
        1,
        "Cards that are hidden. The magician names them in any order. With 0, the order of the "
        "whole hand passes on only a --secret.",
        least=0,
    )
]
SHRINKS = True


def settle(trick: Trick) -> None:
    if not trick.hidden and (trick.hide or trick.chooser == "audience" or trick.face_down):
        raise SynthError(
            "--hidden 0 hides nothing, so it does not go with --hide, --chooser or --face-down"
        )
    if trick.hidden >= trick.hand:
        raise SynthError(f"hiding {trick.hidden} of a hand of {trick.hand} leaves none to show")
