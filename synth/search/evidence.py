"""What a method hands to the judge. None of it counts until the checker has gone over it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypedDict

from synth.check.forms import NoRestrictedStrategy, ObeyingMoves, Restricted
from synth.model.certificate import Certificate
from synth.model.strategy import Strategy


class ConflictingRow(TypedDict):
    """One of some constraints, such as pins, that no strategy meets together."""

    kind: str
    text: str


@dataclass(frozen=True)
class PartialStrategy:
    """A strategy that leaves some situations unserved."""

    strategy: Strategy
    best_by: Literal["violator", "CP-SAT"] | None
    """What says that no strategy serves more, if anything does."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """The part that every kind of evidence has."""

    engine: str | None
    notes: Sequence[str] = ()
    """Sentences about the search, for the result's explanation."""
    seconds: float | None = None
    """The time of the search, if that was less than all the time that the method took."""


@dataclass(frozen=True, kw_only=True)
class Found(Evidence):
    """A strategy that serves every situation."""

    strategy: Strategy
    meets: Restricted | ObeyingMoves | None = None
    """Under pins and the like, the claim that the strategy obeys them."""


@dataclass(frozen=True, kw_only=True)
class Certified(Evidence):
    """A certificate that the game is possible, or that it is impossible."""

    certificate: Certificate
    attachments: dict[str, str] = field(default_factory=dict)
    """The text of each file that the certificate names."""
    partial: PartialStrategy | None = None


@dataclass(frozen=True, kw_only=True)
class NoneRestricted(Evidence):
    """No strategy meets the restrictions. This says nothing about the game itself."""

    argument: NoRestrictedStrategy
    conflict: list[ConflictingRow] | None = None
    """Pins and forbidden rows that cannot all hold, though any fewer can."""


@dataclass(frozen=True, kw_only=True)
class Undecided(Evidence):
    """The method has no answer, and no later method would find one."""

    reason: str
    partial: PartialStrategy | None = None


@dataclass(frozen=True)
class Passed:
    """A method leaves the game to those below it, and the user should hear why."""

    reason: str


def refutation_in(evidence: Evidence | None) -> Certified | None:
    """Keep the evidence only if it claims that the game itself is impossible."""
    if isinstance(evidence, Certified) and evidence.certificate.claim == "impossible":
        return evidence
    return None
