"""What the commands return. `to_json` gives the object that `--json` prints."""

import contextlib
import sys
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any, NotRequired, Required, TypedDict

from synth.check.core.claims import Claim
from synth.files.documents import RESULT, Json, stamped
from synth.model.certificate import Certificate
from synth.model.strategy import Strategy
from synth.rules.about import GameName, about, describe_game, hand_of
from synth.rules.game import Game, Verdict
from synth.rules.trick import Trick, as_trick
from synth.runtime.lazy import deferred
from synth.search.evidence import ConflictingRow
from synth.version import __version__
from synth.words import StoredInteger

if TYPE_CHECKING:
    from synth.printing.markup import Section
    from synth.printing.proofs import Proved
    from synth.printing.prose import Theorem

# Only a notebook needs these, and loading them would slow the start of `prove`.
_new_section = deferred("synth.printing.markup:Section")
_new_proved = deferred("synth.printing.proofs:Proved")
_lines_of = deferred("synth.printing.prose:lines_of")
_for_notebook = deferred("synth.printing.markup:for_notebook")

NOT_IN_JSON = {"json": False}
"""The metadata of a field that `to_json` does not write as a key of its own."""
_NOT_SHOWN = (
    "format",
    "version",
    "command",
    "trick",
    "game",
    "provenance",
    "seconds",
    "results",
    "argument",
)
"""The JSON keys that a notebook leaves out."""
_LIBRARIES = ("numpy", "numba", "networkx", "ortools", "python-sat", "clarabel", "igraph")


@dataclass(frozen=True, kw_only=True)
class Result:
    """The part that every result has. It is about a `trick`, or another `game`, or neither."""

    command: str
    trick: Trick | None = None
    game: GameName | None = None
    engine: str | None = field(default=None, metadata=NOT_IN_JSON)
    seed: int | None = field(default=None, metadata=NOT_IN_JSON)
    has_deck: bool = field(default=True, metadata=NOT_IN_JSON, repr=False)
    cards_drawn: int | None = field(default=None, metadata=NOT_IN_JSON, repr=False)
    """The `hand` of a card game, which its title states."""

    def __bool__(self) -> bool:
        raise TypeError("a result has no truth value: look at its verdict, or at valid")

    @property
    def exit_status(self) -> int:
        return 0

    @property
    def title(self) -> str:
        if self.trick:
            return self.trick.describe(self.has_deck)
        return describe_game(self.game, self.cards_drawn) if self.game else ""

    def theorems(self) -> "list[Theorem]":
        """Give what the result proves, if it is of a kind that has a printed proof."""
        return []

    def proof(self, format: str = "text") -> str:
        """Write each theorem with its proof, as `text`, `markdown` or `latex`."""
        return "".join(f"{line}\n" for line in _lines_of(self.theorems(), format))

    def _proved(self, file: Path | None, trusted: list[str]) -> "Proved":
        proved: Proved = _new_proved(
            self.trick, self.game, self.cards_drawn, file and str(file), tuple(trusted)
        )
        return proved

    def _sections(self) -> "list[Section]":
        """Lay the result out for a notebook: a row for each key, and the explanation below."""
        shown = {
            key: value
            for key, value in self.to_json().items()
            if key not in _NOT_SHOWN and value not in (None, [], {})
        }
        notes = tuple(shown.pop("explanation", ()))
        rows = [[key, shorten(str(value), 300)] for key, value in shown.items()]
        heading = f"{self.command}: {self.title}".strip(": ")
        return [_new_section(heading, ["", ""], rows, range(0), notes)]

    def _repr_html_(self) -> str:
        return str(_for_notebook(self._sections()))

    def to_json(self) -> Json:
        names = [each.name for each in fields(self) if each.metadata != NOT_IN_JSON]
        body = {name: getattr(self, name) for name in names}
        if self.trick:
            body["trick"] = self.trick.to_dict(self.has_deck)
        else:
            body.pop("trick", None)
        if not self.game:
            body.pop("game", None)
        body["provenance"] = {"versions": _versions(), "engine": self.engine, "seed": self.seed}
        return stamped(RESULT, body)


def naming(game: Game) -> Json:
    """Return the fields by which a result names its game."""
    return {"trick": as_trick(game), "game": about(game).get("game"), "cards_drawn": hand_of(game)}


@cache
def _versions() -> dict[str, str]:
    """The versions of the tool, of Python, and of those solvers' libraries that are installed."""
    # This is slow to load, and only JSON needs it.
    from importlib.metadata import PackageNotFoundError, version

    versions = {"cardtrick-synth": __version__, "python": sys.version.split()[0]}
    for name in _LIBRARIES:
        with contextlib.suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


class Seconds(TypedDict):
    search: float
    check: float


class ViolatorSize(TypedDict):
    """A Hall violator: so many situations can use only so many displays between them."""

    hands: StoredInteger
    displays: StoredInteger
    orbits: NotRequired[list[list[int]]]
    needs: NotRequired[int]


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
    partial_table: Strategy | None = field(default=None, metadata=NOT_IN_JSON, repr=False)
    """Beside a refutation, the strategy that serves the share which is stated."""
    claim: Claim | None = field(default=None, metadata=NOT_IN_JSON, repr=False)
    """What the checker returned. Every figure above comes from it."""
    argument: Json | None = field(default=None, repr=False)
    grounds: str = field(default="", metadata=NOT_IN_JSON, repr=False)
    """The one sentence of the explanation that gives the reason for the verdict."""

    def theorems(self) -> "list[Theorem]":
        if self.argument is None or self.scope != "all":
            return []
        return [self._proved(self.output, self.trusted).of_decision(self.argument, self.verdict)]

    @property
    def exit_status(self) -> int:
        return self.verdict.exit_status


@dataclass(frozen=True, kw_only=True)
class Limit(Result):
    """Decks up to `lower` work and decks above `upper` do not. 0 means no deck at all.

    It is about a `trick`, or a `game` that is a CardGame.
    """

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
    unbounded: bool = field(default=False, metadata=NOT_IN_JSON)
    """Whether every deck is proved to work. The JSON has this key only then."""
    given: dict[str, str] = field(default_factory=dict, metadata=NOT_IN_JSON)
    """The file that gave `lower` or `upper`, by that key. The JSON has this only if some file did."""

    argument: Json | None = field(default=None, repr=False)

    def theorems(self) -> "list[Theorem]":
        if self.argument is None:
            return []
        proved = self._proved(self.output, self.trusted)
        return [proved.of_limit(self.argument, self.lower, self.upper, self.unbounded)]

    def to_json(self) -> Json:
        optional = {"unbounded": self.unbounded, "given": self.given}
        return super().to_json() | {key: value for key, value in optional.items() if value}

    @property
    def exit_status(self) -> int:
        if self.max_deck is None and not self.unbounded:
            return Verdict.UNKNOWN.exit_status
        if self.max_deck == 0:
            return Verdict.IMPOSSIBLE.exit_status
        return Verdict.POSSIBLE.exit_status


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
    """The result of `convert`, `checker` and `practice`."""

    output: Path
    explanation: list[str] = field(default_factory=list)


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
    """One line of `encode` or `decode` for a game that is no trick. Values are as in its file."""

    situation: Any = None
    move: Any = None
    sight: Any = None
    answers: list[Any] | None = None
    text: str
    explanation: list[str] = field(default_factory=list)
