"""What the checker reports."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from synth.errors import SynthError

Method = Literal["exhaustive", "certificate", "sampled", "unchecked"]


class FaultError(SynthError):
    """The first thing found wrong. `details` holds the hands and displays that show it."""

    def __init__(self, fault: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.counterexample = {"fault": fault, "message": message, **details}


@dataclass
class Checked:
    """What a check that found no fault did."""

    method: Method
    served: int = 0
    hands: int = 0
    trusted: list[str] = field(default_factory=list)
    """Steps that rest on a solver's word."""


def listing(cards: Iterable[int | None]) -> str:
    return "[" + " ".join("_" if card is None else str(card) for card in cards) + "]"
