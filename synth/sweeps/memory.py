"""The memory of a cell: how much to set aside for it, and the most that it held."""

import contextlib
import sys
from pathlib import Path

from synth.errors import SynthError
from synth.files.sweep_records import Cell
from synth.runtime.child import idle_process_ids
from synth.runtime.lazy import deferred

if sys.platform == "linux":
    import resource

MIB = 2**20
_estimate = deferred("synth.search.matching.sizing:estimate")


class PeakMemory:
    """Measures this process and its largest worker, from now on. Only Linux keeps such figures."""

    def __init__(self) -> None:
        for process in ("self", *idle_process_ids()):
            with contextlib.suppress(OSError):
                Path(f"/proc/{process}/clear_refs").write_text("5")  # This resets its peak.
        self.of_ended_workers = _peak_of_ended_workers()

    def mebibytes(self) -> float | None:
        if sys.platform != "linux":
            return None
        workers = [_peak_of(str(process)) for process in idle_process_ids()]
        if _peak_of_ended_workers() > self.of_ended_workers:
            workers.append(_peak_of_ended_workers())
        return round((_peak_of("self") + max(workers, default=0)) / 1024, 1)


def _peak_of(process: str) -> int:
    _, found, rest = Path(f"/proc/{process}/status").read_text().partition("VmHWM:")
    return int(rest.split()[0]) if found else 0


def _peak_of_ended_workers() -> int:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss if sys.platform == "linux" else 0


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
        return int(_estimate(trick, cell.options.get("engine", "auto"), listed_bytes)[1])
    return 0
