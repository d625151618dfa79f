"""What a cell of a sweep asks, and the record of what became of it.

On disk a record is the JSON result of the cell's command, with one more key, `cell`.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec
from msgspec import UNSET, Struct, UnsetType

from synth.check.core.sweeps.records import name_of_cell, seal_of
from synth.errors import SynthError
from synth.files.documents import Json, parse_document, plain
from synth.reading import digest_of_json
from synth.rules.about import GameName
from synth.rules.trick import OPTIONS, Trick
from synth.words import StoredInteger

Status = Literal["done", "unknown", "refused", "crashed"]
STATUSES: tuple[Status, ...] = get_args(Status)
LARGEST_TABLE = 8
Code = dict[str, dict[str, str]]
"""For each file that a sweep names, the digests of that file and of the modules that it loaded."""
_OPTION_TYPES: dict[str, Any] = {
    "game": str,
    "set": dict[str, bool | int | str | list[int]],
    "strategies": list[str],
}
"""Any other option has one plain value."""


@dataclass(frozen=True)
class Cell:
    """One command with one choice of options."""

    command: str
    options: dict[str, Any]
    """For a game these have the key `game`, and its settings are under `set`."""
    time_limit: float | None
    files: dict[str, str] = field(default_factory=dict)
    """The digest of each of the user's files that the cell reads."""
    largest_table: float = LARGEST_TABLE
    """In MiB. A larger table is not kept as evidence."""
    given: dict[str, str] = field(default_factory=dict)
    """The digest of each file under `from` that is about this cell. These are no part of its name."""
    code: Code = field(default_factory=dict)
    """The Python files among `files`, each with the modules that it loads when it is run."""
    earlier: dict[str, bytes] = field(default_factory=dict)
    """The evidence of an earlier run of `limit` in this cell, from which the next one starts."""

    @property
    def given_digest(self) -> str | UnsetType:
        """One digest for all of `given`, by which a resumed sweep sees that it has changed."""
        return digest_of_json(self.given) if self.given else UNSET

    @property
    def name(self) -> str:
        """A name that stays the same whatever the time limit, and whatever else the sweep holds."""
        return name_of_cell(self.command, self.options, self.files, self.code)

    @property
    def is_of_a_game(self) -> bool:
        return "game" in self.options

    @property
    def trick_options(self) -> Json:
        """Those of the options that state a trick."""
        return {name: value for name, value in self.options.items() if name in OPTIONS}

    def trick(self) -> Trick:
        """Make the trick that the options state. Under `limit` it has the smallest deck."""
        return Trick.from_dict(self.trick_options, deck=self.command != "limit")

    @property
    def states_no_trick(self) -> bool:
        """Whether the options clash, as happens at the corners of a grid."""
        try:
            self.trick()
        except SynthError:
            return not self.is_of_a_game
        return False


class Run(Struct, kw_only=True):
    """The key `cell` of a record: what was asked, and how it went."""

    name: str
    options: dict[str, Any]
    status: Status
    time_limit: int | float | None
    wall_seconds: int | float = 0
    peak_mib: int | float | None = None
    evidence: dict[str, str] = {}
    """The digest of each file, by its path within the folder. The certificate comes first."""
    given_digest: str | UnsetType = msgspec.field(default=UNSET, name="from")
    code: Code | UnsetType = UNSET
    """All the user's Python files that the cell loaded. Version 1 did not record them."""
    digest: str | None = None


class Provenance(Struct):
    engine: str | None = None
    seed: StoredInteger | None = None


class Compared(Struct):
    """One strategy in the result of `compare`."""

    name: str
    valid: bool | None
    served: StoredInteger | None
    max_deck: StoredInteger | None


class RecordedSkip(Struct):
    """A case of a game that `limit` passed over."""

    options: dict[str, Any]


class RecordedResult(Struct, kw_only=True):
    """Those keys of a result that reports read. Each command has only some of them."""

    command: str
    provenance: Provenance = msgspec.field(default_factory=Provenance)
    trick: dict[str, Any] | None = None
    game: GameName | None = None
    reason: str | None = None
    check: str | None = None
    trusted: list[str] = []
    seconds: float | dict[str, float] | None = None
    argument: dict[str, Any] | None = None
    # From `solve` and `prove`.
    verdict: str | None = None
    scope: str = "all"
    hands: StoredInteger | None = None
    displays: StoredInteger | None = None
    served: StoredInteger | None = None
    # From `limit`. Where it decides the cases of a game, `results` has a decision for each.
    lower: StoredInteger | None = None
    upper: StoredInteger | None = None
    tight: bool = False
    unbounded: bool = False
    given: dict[Literal["lower", "upper"], str] = {}
    results: "list[RecordedResult] | None" = None
    skipped: list[RecordedSkip] = []
    # From `count` and `compare`.
    count: StoredInteger | None = None
    strategies: list[Compared] = []

    @property
    def is_a_limit(self) -> bool:
        """Whether it bounds the largest deck of a trick or a card game."""
        return self.command == "limit" and self.lower is not None

    @property
    def search_seconds(self) -> float:
        return self.seconds.get("search", 0.0) if isinstance(self.seconds, dict) else 0.0


class Record:
    """A record as it is stored, which is its `document`, and its two parts with their types checked."""

    def __init__(self, document: Json) -> None:
        try:
            self.run = msgspec.convert(document.get("cell"), Run)
            self.answer = msgspec.convert(document, RecordedResult)
            for name, value in self.run.options.items():
                msgspec.convert(value, _OPTION_TYPES.get(name, bool | int | str | None))
        except (msgspec.ValidationError, RecursionError) as error:
            raise SynthError(f"this is not the record of a cell: {error}") from None
        self.document = document
        self.cell = Cell(self.answer.command, self.run.options, self.run.time_limit)

    @classmethod
    def sealed(cls, result: Json, run: Run) -> "Record":
        """Join a result and its run, and give them their digest."""
        document: Json = result | {"version": 2, "cell": plain(run)}
        # The digest is of the record as it will be read, when 1.0 comes back as 1.
        as_read = parse_document(Path(run.name), json.dumps(document))
        document["cell"]["digest"] = seal_of(as_read)
        return cls(document)

    @property
    def certificate(self) -> str | None:
        """The path of the certificate within the folder, if the cell kept one."""
        return next(iter(self.run.evidence), None)

    def trick(self) -> Trick:
        """Make the trick that the answer is about."""
        stated = self.answer.trick or {}
        return Trick.from_dict(stated, deck="deck" in stated)
