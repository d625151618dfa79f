"""What the commands return. `to_json` gives the object that `--json` prints."""

import enum
import sys
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from synth.files.documents import RESULT, stamped
from synth.model.certificate import Certificate
from synth.model.strategy import Strategy
from synth.trick import Trick
from synth.version import __version__

NOT_IN_JSON = {"json": False}


class Verdict(enum.StrEnum):
    """Three-valued, so it has no truth value: compare it with a member, or with its name."""

    POSSIBLE = "possible"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"

    def __bool__(self) -> bool:
        raise TypeError("a verdict may be unknown, so compare it: verdict == 'possible'")

    @property
    def exit_status(self) -> int:
        return {"possible": 0, "impossible": 1, "unknown": 3}[self.value]


@dataclass(kw_only=True)
class Result:
    """The part that every result has."""

    command: str
    trick: Trick | None = None
    engine: str | None = field(default=None, metadata=NOT_IN_JSON)
    seed: int | None = field(default=None, metadata=NOT_IN_JSON)
    has_deck: ClassVar[bool] = True

    def __bool__(self) -> bool:
        raise TypeError("a result has no truth value: look at its verdict, or at valid")

    @property
    def exit_status(self) -> int:
        return 0

    def to_json(self) -> dict[str, Any]:
        body = {f.name: getattr(self, f.name) for f in fields(self) if f.metadata != NOT_IN_JSON}
        if self.trick is None:
            del body["trick"]
        else:
            body["trick"] = self.trick.to_dict(self.has_deck)
        provenance = {"versions": _versions(), "engine": self.engine, "seed": self.seed}
        return stamped(RESULT, {**body, "provenance": provenance})


@cache
def _versions() -> dict[str, str]:
    from importlib.metadata import version

    libraries = {
        name: version(name) for name in ("numpy", "numba", "networkx", "ortools", "python-sat")
    }
    return {"cardtrick-synth": __version__, "python": sys.version.split()[0], **libraries}


@dataclass(kw_only=True)
class Decision(Result):
    """The result of `solve` and `prove`. `hands` counts situations: see docs/variants.md."""

    trick: Trick
    verdict: Verdict = Verdict.UNKNOWN
    scope: str = "all"
    hands: int
    displays: int | None = None
    served: int | None = None
    check: str | None = None
    seconds: dict[str, float] = field(default_factory=lambda: {"search": 0.0, "check": 0.0})
    violator: dict[str, Any] | None = None
    success_rate: float | None = None
    unrestricted: Verdict | None = None
    """Where the scope is `restricted`, the verdict on the trick itself."""
    rows: int | None = None
    changed: int | None = None
    hidden_places: list[int] | None = None
    attachments: dict[str, str] = field(default_factory=dict, metadata=NOT_IN_JSON, repr=False)
    """Files that the certificate needs beside it, by their extension."""
    conflict: list[dict[str, str]] | None = None
    reason: str | None = None
    explanation: list[str] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)
    output: Path | None = None
    strategy: Strategy | None = field(default=None, metadata=NOT_IN_JSON, repr=False)
    certificate: Certificate | None = field(default=None, metadata=NOT_IN_JSON, repr=False)

    @property
    def exit_status(self) -> int:
        return self.verdict.exit_status


@dataclass(kw_only=True)
class Limit(Result):
    """Decks up to `lower` work and decks above `upper` do not. 0 means no deck at all."""

    trick: Trick
    lower: int = 0
    upper: int | None = None
    max_deck: int | None = None
    tight: bool = False
    """Whether the largest deck has exactly as many hands as displays."""
    check: str | None = None
    seconds: float = 0.0
    reason: str | None = None
    explanation: list[str] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)
    output: Path | None = None
    certificate: Certificate | None = field(default=None, metadata=NOT_IN_JSON, repr=False)
    has_deck: ClassVar[bool] = False

    @property
    def exit_status(self) -> int:
        return 3 if self.max_deck is None else 0 if self.max_deck else 1


@dataclass(kw_only=True)
class Verification(Result):
    """The result of `verify`."""

    subject: str
    valid: bool | None
    """None if the evidence could not be checked."""
    check: str
    counterexample: dict[str, Any] | None = None
    hands: int | None = None
    served: int | None = None
    sampled: int | None = None
    partial: bool = False
    seconds: float = 0.0
    explanation: list[str] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        return {True: 0, False: 1, None: 3}[self.valid]


@dataclass(kw_only=True)
class Conversion(Result):
    """The result of `convert`."""

    output: Path


@dataclass(kw_only=True)
class Performance(Result):
    """One line of `encode` or `decode`. Cards are numbered from 0; `text` is as the user writes."""

    hand: list[int]
    show: list[int | None]
    hide: list[int]
    turns: list[int]
    secret: int
    text: str
    explanation: list[str] = field(default_factory=list)
