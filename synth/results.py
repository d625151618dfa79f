"""What the commands return. `to_json` gives the object that `--json` prints."""

import contextlib
import sys
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from synth.check.findings import Counterexample
from synth.files.documents import RESULT, Json, stamped
from synth.game import Verdict
from synth.model.about import GameName, describe_game
from synth.model.certificate import Certificate
from synth.model.strategy import Strategy
from synth.trick import Trick
from synth.version import __version__
from synth.words import StoredInteger

if TYPE_CHECKING:
    from synth.printing.markup import Section

NOT_IN_JSON = {"json": False}
_NOT_SHOWN = ("format", "version", "command", "trick", "game", "provenance", "seconds", "results")


@dataclass(frozen=True, kw_only=True)
class Result:
    """The part that every result has. It is about a `trick`, or another `game`, or neither."""

    command: str
    trick: Trick | None = None
    game: GameName | None = None
    engine: str | None = field(default=None, metadata=NOT_IN_JSON)
    seed: int | None = field(default=None, metadata=NOT_IN_JSON)
    has_deck: bool = field(default=True, metadata=NOT_IN_JSON, repr=False)

    def __bool__(self) -> bool:
        raise TypeError("a result has no truth value: look at its verdict, or at valid")

    @property
    def exit_status(self) -> int:
        return 0

    @property
    def title(self) -> str:
        if self.trick:
            return self.trick.describe(self.has_deck)
        return describe_game(self.game) if self.game else ""

    def _sections(self) -> "list[Section]":
        from synth.printing.markup import Section

        shown = {
            k: v
            for k, v in self.to_json().items()
            if k not in _NOT_SHOWN and v not in (None, [], {})
        }
        notes = tuple(shown.pop("explanation", ()))
        rows = [[key, shorten(str(value), 300)] for key, value in shown.items()]
        return [
            Section(f"{self.command}: {self.title}".strip(": "), ["", ""], rows, range(0), notes)
        ]

    def _repr_html_(self) -> str:
        from synth.printing.markup import for_notebook

        return for_notebook(self._sections())

    def to_json(self) -> Json:
        body = {f.name: getattr(self, f.name) for f in fields(self) if f.metadata != NOT_IN_JSON}
        body["trick"] = self.trick and self.trick.to_dict(self.has_deck)
        body = {key: value for key, value in body.items() if key not in ("trick", "game") or value}
        provenance = {"versions": _versions(), "engine": self.engine, "seed": self.seed}
        return stamped(RESULT, {**body, "provenance": provenance})


@cache
def _versions() -> dict[str, str]:
    from importlib.metadata import PackageNotFoundError, version

    versions = {"cardtrick-synth": __version__, "python": sys.version.split()[0]}
    for name in ("numpy", "numba", "networkx", "ortools", "python-sat", "clarabel"):
        with contextlib.suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


class Seconds(TypedDict):
    search: float
    check: float


class ViolatorSize(TypedDict):
    hands: StoredInteger
    displays: StoredInteger
    orbits: NotRequired[list[list[int]]]
    needs: NotRequired[int]


class ConflictingRow(TypedDict):
    kind: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Decision(Result):
    """The result of `solve` and `prove`. `hands` counts situations, and `displays` sights."""

    verdict: Verdict
    scope: str = "all"
    hands: int | None = None
    displays: int | None = None
    served: int | None = None
    check: str | None = None
    seconds: Seconds = field(default_factory=lambda: Seconds(search=0.0, check=0.0))
    violator: ViolatorSize | None = None
    success_rate: float | None = None
    unrestricted: Verdict | None = None
    """Where the scope is `restricted`, the verdict on the game itself."""
    rows: int | None = None
    changed: int | None = None
    hidden_places: list[int] | None = None
    attachments: dict[str, str] = field(default_factory=dict, metadata=NOT_IN_JSON, repr=False)
    """Files that the certificate needs beside it, by their extension."""
    conflict: list[ConflictingRow] | None = None
    reason: str | None = None
    explanation: list[str] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)
    output: Path | None = None
    strategy: Strategy | None = field(default=None, metadata=NOT_IN_JSON, repr=False)
    certificate: Certificate | None = field(default=None, metadata=NOT_IN_JSON, repr=False)

    @property
    def exit_status(self) -> int:
        return self.verdict.exit_status


@dataclass(frozen=True, kw_only=True)
class Limit(Result):
    """Decks up to `lower` work and decks above `upper` do not. 0 means no deck at all."""

    trick: Trick
    lower: int
    upper: int | None
    max_deck: int | None
    tight: bool
    """Whether the largest deck has exactly as many hands as displays."""
    check: str | None
    seconds: float
    reason: str | None
    explanation: list[str]
    trusted: list[str]
    output: Path | None
    certificate: Certificate | None = field(metadata=NOT_IN_JSON, repr=False)
    has_deck: bool = field(default=False, metadata=NOT_IN_JSON, repr=False)

    @property
    def exit_status(self) -> int:
        return 3 if self.max_deck is None else 0 if self.max_deck else 1


@dataclass(frozen=True, kw_only=True)
class Verification(Result):
    """The result of `verify`."""

    subject: str
    valid: bool | None
    """None if some step could not be checked."""
    check: str
    counterexample: Counterexample | None = None
    hands: int | None = None
    served: int | None = None
    sampled: int | None = None
    partial: bool = False
    seconds: float
    explanation: list[str] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)
    without_evidence: list[str] | None = None
    """For a sweep, the cells whose numbers could not all be rechecked."""

    @property
    def exit_status(self) -> int:
        return {True: 0, False: 1, None: 3}[self.valid]


@dataclass(frozen=True, kw_only=True)
class Conversion(Result):
    """The result of `convert` and `checker`."""

    output: Path


class Guess(TypedDict):
    hide: list[int]
    secret: int


@dataclass(frozen=True, kw_only=True)
class Performance(Result):
    """One line of `encode` or `decode`. Cards are numbered from 0; `text` is as the user writes."""

    hand: list[int]
    show: list[int | None]
    hide: list[int]
    turns: list[int]
    secret: int
    guesses: list[Guess]
    """All that `decode` names. `hide` and `secret` are the first."""
    displays: list[Json] | None
    """Under `encode --all`, the `show` and `turns` of each that would be read rightly."""
    text: str
    explanation: list[str]


@dataclass(frozen=True, kw_only=True)
class GamePerformance(Result):
    """The same for a game: `situation` and `move`, or `sight` and `answers`, as in its file."""

    situation: Any = None
    move: Any = None
    sight: Any = None
    answers: list[Any] | None = None
    text: str
    explanation: list[str] = field(default_factory=list)
