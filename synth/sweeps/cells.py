"""Run one cell of a sweep in a process of its own, and note whatever becomes of it."""

import os
import sys
import tempfile
from dataclasses import dataclass, field, replace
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
from synth.runtime.child import end_idle_children, in_children
from synth.runtime.watch import Progress, Watch
from synth.search.matching.sizing import estimate
from synth.sweeps.code import with_runs
from synth.sweeps.evidence import with_evidence_kept

if sys.platform == "linux":
    import resource

MIB = 2**20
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
            (outcome,) = in_children(_work, [(cell, home, certificate)], watch)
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


def _work(cell: Cell, home: Path, certificate: Path, watch: Watch) -> CellOutcome:
    """Do the work of the child process."""
    os.chdir(home)
    with noting_runs() as runs:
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
    result = _call_command(cell, certificate)
    peak_mib = _peak_mebibytes()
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


def _peak_mebibytes() -> float | None:
    """Add the memory of this process at its largest to that of its largest worker."""
    if sys.platform != "linux":
        return None
    end_idle_children()  # Only then do they count.
    workers = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    # For this process, getrusage would count what the parent held when it was forked.
    status = Path("/proc/self/status").read_text()
    own = int(status.split("VmHWM:")[1].split()[0])
    return round((own + workers) / 1024, 1)


def memory_for(cell: Cell) -> int:
    """Estimate the bytes to set aside while a cell runs."""
    interpreter = 200 * MIB
    if cell.is_of_a_game:
        return interpreter + 1024 * MIB
    try:
        return interpreter + _memory_for_search(cell)
    except SynthError:  # The cell will be refused.
        return interpreter


def _memory_for_search(cell: Cell) -> int:
    trick = cell.trick()
    if cell.command == "count" or trick.face_down or (cell.command == "limit" and trick.hide):
        return 2048 * MIB
    if cell.command in ("solve", "compare") or trick.hide:
        listed_bytes = 50 if cell.options.get("balanced") else 0
        return estimate(trick, cell.options.get("engine", "auto"), listed_bytes)[1]
    return 0
