"""What the checker reports."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Required, TypedDict, cast

from synth.errors import SynthError, TooLargeError
from synth.reading import InvalidError

Method = Literal["exhaustive", "certificate", "sampled", "unchecked"]


class Counterexample(TypedDict, total=False):
    """The kind of fault, and whichever of the other keys show it."""

    fault: Required[str]
    message: Required[str]
    hand: list[int]
    hands: list[list[int]] | int
    display: list[int | None]
    displays: int
    turns: list[int]
    hide: list[int]
    named: int
    cards: list[int]
    groups: list[int]
    load: int
    capacity: int
    row: int
    line: int
    situation: str


class FaultError(SynthError):
    """The first thing found wrong."""

    def __init__(self, fault: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.counterexample = cast(Counterexample, {"fault": fault, "message": message, **details})

    def __reduce__(self) -> Any:
        return FaultError, ("", str(self)), vars(self)


@dataclass(frozen=True)
class Checked:
    """What a check that found no fault did."""

    method: Method
    served: int = 0
    hands: int = 0
    """All the situations, or those of the sample. It is 0 if the proof did not count them."""
    trusted: tuple[str, ...] = ()
    """Steps that were not recomputed."""
    cited: tuple[str, ...] = ()
    """The published theorems whose statements were used."""


def of_every_case(checks: Sequence[Checked]) -> Checked:
    """Sum up the checks of several certificates. A step that one left unchecked stays so."""
    trusted = tuple(dict.fromkeys(step for checked in checks for step in checked.trusted))
    return Checked("unchecked" if trusted else "certificate", trusted=trusted)


@contextlib.contextmanager
def translated() -> Iterator[None]:
    """Turn the errors of the referee's checker, which stands alone, into those of the package."""
    try:
        yield
    except InvalidError as error:
        fault, message, details = error.args
        raise FaultError(fault, message, **details) from None
    except OverflowError as error:
        raise TooLargeError(str(error)) from None
    except SynthError:
        raise
    except ValueError as error:
        raise SynthError(str(error)) from None


def listing(cards: Iterable[int | None]) -> str:
    """Write cards for a message, as in [3 _ 7]. None is a card that lies face down."""
    return "[" + " ".join("_" if card is None else str(card) for card in cards) + "]"


def on_the_word_of(engine: str, claim: str) -> str:
    """Word a step that only a solver vouches for, as a result lists it under `trusted`."""
    return f"That {claim} rests on {engine}'s word."
