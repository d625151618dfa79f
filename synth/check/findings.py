"""What the checker reports."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Required, TypedDict, cast

from synth.errors import SynthError, TooLargeError
from synth.referee.reading import InvalidError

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
    trusted: tuple[str, ...] = ()
    """Steps that were not recomputed."""
    cited: tuple[str, ...] = ()
    """The published theorems whose statements were used."""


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
    return "[" + " ".join("_" if card is None else str(card) for card in cards) + "]"
