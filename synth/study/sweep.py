"""`sweep`: run a command over a grid, so that it can be stopped at any moment and resumed."""

import contextlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from synth.errors import SynthError
from synth.files.disk import PathLike, make_folder
from synth.files.documents import write_document
from synth.results import Result
from synth.runtime.machine import cores
from synth.runtime.watch import Progress, Watch
from synth.study.cells import Record
from synth.study.records import STATUSES, cell_path, read_record, write_index, write_tables
from synth.study.runners import run_here, run_on_dask
from synth.study.spec import Cell, read_spec


@dataclass(frozen=True, kw_only=True)
class Sweep(Result):
    """`ran` cells were run this time, and the others were found finished."""

    cells: int
    ran: int
    statuses: dict[str, int]
    output: Path


def sweep(
    spec: PathLike,
    output: PathLike,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Run the cells of a sweep file that the folder `output` does not hold yet."""
    if jobs is not None and jobs < 1:
        raise SynthError(f"--jobs must be at least 1, not {jobs}")
    title, cells = read_spec(Path(spec))
    folder, home, watch = Path(output), Path(spec).resolve().parent, Watch(None, progress)
    make_folder(folder / "cells")
    records = {cell.name: read_record(folder, cell.name) for cell in cells}
    write_index(folder, title, list(records))
    pending = [cell for cell in cells if not _finished(cell, records[cell.name])]
    done = len(cells) - len(pending)

    def waiting() -> None:
        watch.tick(f"cell {done:,} of {len(cells):,}", done, len(cells))

    if scheduler and pending:
        runner = run_on_dask(pending, home, scheduler, waiting)
    else:
        runner = run_here(pending, home, jobs or cores(), waiting)
    try:
        with contextlib.closing(runner):
            for record in runner:
                write_document(cell_path(folder, record["cell"]["name"]), record)
                records[record["cell"]["name"]] = record
                done += 1
    finally:
        written = [record for record in records.values() if record]
        write_tables(folder, written)
    counts = Counter(record["cell"]["status"] for record in written)
    statuses = {status: counts[status] for status in STATUSES}
    return Sweep(
        command="sweep", cells=len(cells), ran=len(pending), statuses=statuses, output=folder
    )


def _finished(cell: Cell, record: Record | None) -> bool:
    if record is None or record["cell"]["status"] == "crashed":
        return False
    if record["cell"]["status"] != "unknown":
        return True
    had = record["cell"]["time_limit"]
    if had is None:  # Open problems end by themselves, and a time limit lets them go on.
        return cell.time_limit is None or cell.time_limit <= record["cell"].get("wall_seconds", 0)
    return cell.time_limit is not None and cell.time_limit <= had
