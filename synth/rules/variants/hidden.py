"""`--hidden H`: the assistant hides H cards, and the magician names them as a set."""

from __future__ import annotations

from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.rules.variants import Option

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [
    Option("hidden", 1, "Cards that are hidden. The magician names them in any order.", least=1)
]
SHRINKS = True


def settle(trick: Trick) -> None:
    if trick.hidden >= trick.hand:
        raise SynthError(f"hiding {trick.hidden} of a hand of {trick.hand} leaves none to show")
