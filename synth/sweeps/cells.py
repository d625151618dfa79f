"""Run one cell of a sweep in a worker process, and note whatever becomes of it.

A worker runs one cell after another, so that it loads its libraries only once. It never runs a user's
code itself: such a cell runs in a copy of the worker, which ends with the cell.
"""

import contextlib
import sys
import tempfile
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

import synth
from synth.commands.limit import limit_game
from synth.commands.results import Limit, Result
from synth.commands.sources.resolve import is_file
from synth.errors import (
    CrashError,
    DiskError,
    GivenEvidenceError,
    NoGameError,
    OutOfTimeError,
    SynthError,
    TooLargeError,
)
from synth.files.documents import Json
from synth.files.sweep_records import Cell, Code, Status
from synth.rules.trick import OPTIONS
from synth.rules.user_code import noting_runs
from synth.runtime.child import in_child, in_children
from synth.runtime.fork import CAN_FORK, in_a_copy
from synth.runtime.watch import Progress, Watch
from synth.sweeps.code import with_runs
from synth.sweeps.evidence import with_evidence_kept
from synth.sweeps.memory import MIB, PeakMemory

GRACE_SECONDS = 60
"""A time limit holds for the search. A cell is ended once it runs this long past thrice that."""
RECHECK_SECONDS = 3600
"""A cell gets so much more if it must first recheck the files under `from`."""
STATUS_BY_EXIT: dict[int, Status] = {0: "done", 1: "done", 2: "refused", 3: "unknown"}


@dataclass(frozen=True)
class CellOutcome:
    """What running a cell gave. It holds no path, since the cell may have run on another machine."""

    cell: Cell
    status: Status
    result: Json
    wall_seconds: float = 0.0
    peak_mib: float | None = None
    evidence: dict[str, bytes] = field(default_factory=dict)
    """The content of each file, by its name."""
    code: Code = field(default_factory=dict)
    """The user's Python files that it loaded."""
    missing: dict[str, set[str]] = field(default_factory=dict)
    """For each of those that the sweep names, the modules that were not found beside it."""


def run_cell(cell: Cell, home: Path, progress: Progress | None = None) -> CellOutcome:
    """Run a cell in a child process. `home` is the folder that holds the user's own files."""
    spare_seconds = GRACE_SECONDS + (RECHECK_SECONDS if cell.given else 0)
    most_seconds = None if cell.time_limit is None else 3 * cell.time_limit + spare_seconds
    watch = Watch(most_seconds, progress)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            certificate = Path(scratch, f"{cell.name}.json")
            arguments = (cell, home, certificate)
            if not cell.code:
                outcome = in_child(_work, arguments, watch)
            elif CAN_FORK:
                outcome = in_child(_work_in_a_copy, arguments, watch)
            else:
                [outcome] = in_children(_work, [arguments], watch)
    except (SynthError, OutOfTimeError, CrashError) as error:
        outcome = failure(cell, _status_after(error, cell), str(error))
    return replace(outcome, wall_seconds=round(watch.elapsed, 3))


def failure(cell: Cell, status: Status, reason: str) -> CellOutcome:
    """Make the outcome of a cell that ended with no result."""
    bare = Result(command=cell.command, seed=cell.options.get("seed"))
    return CellOutcome(cell, status, bare.to_json() | {"reason": reason}, code=cell.code)


def _status_after(error: Exception, cell: Cell) -> Status:
    if isinstance(error, OutOfTimeError):
        return "unknown"
    if isinstance(error, GivenEvidenceError | DiskError):
        return "crashed"
    if isinstance(error, TooLargeError | NoGameError):
        return "refused"
    # A grid of tricks has corners where the options clash. A game that fails has a mistake in it.
    if isinstance(error, SynthError) and not cell.is_of_a_game:
        return "refused"
    return "crashed"


def _work_in_a_copy(cell: Cell, home: Path, certificate: Path, watch: Watch) -> CellOutcome:
    def work(watch: Watch) -> tuple[CellOutcome, list[str]]:
        outcome = _work(cell, home, certificate, watch)
        return outcome, [name for name in sys.modules if name.startswith("synth.")]

    outcome, modules = in_a_copy(work, watch)
    for name in modules:  # The next copy then has them too.
        with contextlib.suppress(ImportError):
            import_module(name)
    return outcome


def _work(cell: Cell, home: Path, certificate: Path, watch: Watch) -> CellOutcome:
    with contextlib.chdir(home), noting_runs() as runs:
        try:
            outcome = _outcome_of(cell, certificate)
        except SynthError as error:
            outcome = failure(cell, _status_after(error, cell), str(error))
    missing = {
        file: {name for run in runs if run.path == Path(file) for name in run.missing}
        for file in cell.code
    }
    return replace(outcome, code=with_runs(cell.code, runs), missing=missing)


def _outcome_of(cell: Cell, certificate: Path) -> CellOutcome:
    for name, content in cell.earlier.items():  # `limit` starts from what its output file holds.
        certificate.with_name(name).write_bytes(content)
    memory = PeakMemory()
    result = _call_command(cell, certificate)
    peak_mib = memory.mebibytes()
    if isinstance(result, Limit):
        given = {bound: file for bound, file in result.given.items() if file != str(certificate)}
        result = replace(result, given=given)
    result, evidence = with_evidence_kept(result, certificate, cell.largest_table * MIB)
    return CellOutcome(
        cell,
        STATUS_BY_EXIT[result.exit_status],
        result.to_json() | {"output": None},
        peak_mib=peak_mib,
        evidence=evidence,
    )


def _call_command(cell: Cell, certificate: Path) -> Result:
    arguments = {name: value for name, value in cell.options.items() if name not in OPTIONS}
    arguments["time_limit"] = cell.time_limit
    if cell.given:
        arguments["start"] = [name for name in cell.given if is_file(name)]
    game = arguments.pop("game", None)
    settings = arguments.pop("set", {})
    if cell.command == "limit" and game:
        return limit_game(game, settings, output=certificate, with_partial_tables=True, **arguments)
    if cell.command == "limit":
        arguments |= cell.trick().to_dict(deck=False) | {"output": certificate}
    else:
        arguments["trick"] = synth.load_game(game, **settings) if game else cell.trick()
    result: Result = getattr(synth, cell.command)(**arguments)
    return result
