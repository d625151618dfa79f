"""Run one cell of a sweep in a process of its own, and record whatever becomes of it."""

import contextlib
import os
import sys
import tempfile
from concurrent.futures import CancelledError
from pathlib import Path

import synth
from synth.commands.limit_game import limit_game
from synth.errors import CrashError, OutOfTimeError, SynthError
from synth.files.documents import plain
from synth.files.sweeps import Record
from synth.methods.matching.sizing import estimate
from synth.results import Result
from synth.runtime.child import end_idle_children, in_children
from synth.runtime.watch import Progress, Watch
from synth.sweeps.evidence import evidence_files
from synth.sweeps.spec import Cell
from synth.trick import OPTIONS, Trick

GRACE_SECONDS = 60
"""A time limit holds for the search. A cell is ended once it runs this long past thrice that."""


def run_cell(cell: Cell, folder: Path, progress: Progress | None = None) -> Record:
    """Its `cell` has the contents of the `evidence`, for the sweep to save."""
    watch = Watch(cell.time_limit and 3 * cell.time_limit + GRACE_SECONDS, progress)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            job = (cell, folder, Path(scratch, f"{cell.name}.json"))
            ((result, status, peak, evidence),) = in_children(_work, [job], watch)
    except (SynthError, OutOfTimeError, CrashError) as error:
        status = (
            "refused"
            if isinstance(error, SynthError)
            else "crashed"
            if isinstance(error, CrashError)
            else "unknown"
        )
        return failure(cell, status, str(error), watch.elapsed)
    record = result | _stamp(cell, status, watch.elapsed, peak)
    record["cell"]["evidence"] = evidence
    return record


def run_cell_afar(cell: Cell, files: dict[str, bytes]) -> Record:
    """On a Dask worker, which shares no disk with the sweep."""
    from distributed import get_worker

    worker = get_worker()
    key = worker.get_current_task()

    def stop_if_cancelled(*_: object) -> None:
        """Dask cannot stop a thread: it only marks the task, once nobody waits for it."""
        if getattr(worker.state.tasks.get(key), "state", "cancelled") == "cancelled":
            raise CancelledError

    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        return run_cell(cell, Path(folder), stop_if_cancelled)


def failure(cell: Cell, status: str, reason: str, seconds: float = 0.0) -> Record:
    bare = Result(command=cell.command, seed=cell.options.get("seed")).to_json()
    return bare | {"reason": reason} | _stamp(cell, status, seconds, None)


def _stamp(cell: Cell, status: str, seconds: float, peak: float | None) -> Record:
    facts = {
        "status": status,
        "time_limit": cell.time_limit,
        "wall_seconds": round(seconds, 3),
        "peak_mib": peak,
    }
    return {"cell": {"name": cell.name, "options": plain(cell.options), **facts}}


def _trick(cell: Cell) -> Trick:
    rules = {name: value for name, value in cell.options.items() if name in OPTIONS}
    return Trick.from_dict(rules, deck=cell.command != "limit")


def _work(
    cell: Cell, folder: Path, path: Path, watch: Watch
) -> tuple[Record, str, float | None, dict[str, bytes]]:
    os.chdir(folder)
    command = getattr(synth, cell.command)
    settings = {k: v for k, v in cell.options.items() if k not in OPTIONS}
    game, chosen = settings.pop("game", None), settings.pop("set", {})
    if cell.command == "limit" and game:
        result = limit_game(game, chosen, time_limit=cell.time_limit, output=path, **settings)
    elif cell.command == "limit":
        rules = _trick(cell).to_dict(deck=False)
        result = command(time_limit=cell.time_limit, output=path, **settings, **rules)
    else:
        played = synth.load_game(game, **chosen) if game else _trick(cell)
        result = command(trick=played, time_limit=cell.time_limit, **settings)
    status = {2: "refused", 3: "unknown"}.get(result.exit_status, "done")
    peak, evidence = _peak_mebibytes(), evidence_files(result, path, cell.largest_table * 2**20)
    return result.to_json() | {"output": None}, status, peak, evidence


def _peak_mebibytes() -> float | None:
    """This process at its largest, and its largest worker."""
    if sys.platform != "linux":
        return None
    import resource

    end_idle_children()  # Only then do they count.

    # getrusage would count what the parent held when this process was forked.
    own = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return round((own + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024, 1)


def memory_for(cell: Cell) -> int:
    """What to set aside while a cell runs."""
    size = 1 << 30 if "game" in cell.options else 0
    with contextlib.suppress(SynthError):
        trick = _trick(cell)
        if cell.command == "count" or trick.face_down or (cell.command == "limit" and trick.hide):
            size = 2 << 30
        elif cell.command in ("solve", "compare") or trick.hide:
            size = estimate(
                trick, cell.options.get("engine", "auto"), 50 * cell.options.get("balanced", False)
            )[1]
    return size + (200 << 20)
