"""`sweep`: run a command over a grid, so that it can be stopped at any moment and resumed."""

import contextlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synth.errors import SynthError
from synth.files.disk import PathLike, make_folder, write_atomically
from synth.files.sweeps import (
    STATUSES,
    Record,
    digest_of,
    flat_rows,
    read_index,
    read_record,
    read_sweep,
    write_index,
    write_record,
    write_tables,
)
from synth.printing.markup import Section
from synth.results import Result
from synth.runtime.extras import data_frame
from synth.runtime.machine import cores
from synth.runtime.watch import Progress, Watch
from synth.sweeps.findings import sections
from synth.sweeps.runners import run_here, run_on_dask
from synth.sweeps.spec import Cell, read_spec


@dataclass(frozen=True, kw_only=True)
class Sweep(Result):
    """`ran` cells were run this time, and the others were found finished."""

    cells: int
    ran: int
    statuses: dict[str, int]
    output: Path

    def to_pandas(self) -> Any:
        """A row for each cell, as in results.csv."""
        return data_frame(flat_rows(read_sweep(self.output).records))

    def _sections(self) -> list[Section]:
        return sections(read_sweep(self.output).records)[:3]


def sweep(
    spec: PathLike | Mapping[str, Any],
    output: PathLike,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Run the cells of a sweep file, or of the same as a dict, that the folder `output` does not hold yet."""
    if jobs is not None and jobs < 1:
        raise SynthError(f"--jobs must be at least 1, not {jobs}")
    title, cells = read_spec(spec if isinstance(spec, Mapping) else Path(spec))
    home = Path.cwd() if isinstance(spec, Mapping) else Path(spec).resolve().parent
    folder, watch = Path(output), Watch(None, progress)
    make_folder(folder / "cells")
    records = {cell.name: read_record(folder, cell.name) for cell in cells}
    pending = [cell for cell in cells if not _finished(cell, records[cell.name])]
    done, digests = len(cells) - len(pending), {}
    with contextlib.suppress(SynthError):  # A report stays current only if nothing changes.
        _, names, before = read_index(folder)
        digests = before if not pending and names == list(records) else {}
    write_index(folder, title, list(records), digests)

    def waiting() -> None:
        watch.tick(f"cell {done:,} of {len(cells):,}", done, len(cells))

    if scheduler and pending:
        runner = run_on_dask(pending, home, scheduler, waiting)
    else:
        runner = run_here(pending, home, jobs or cores(), waiting)
    try:
        with contextlib.closing(runner):
            for record in runner:
                _save(folder, record)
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


def _save(folder: Path, record: Record) -> None:
    """The record comes last, so that it never names a file that is not there."""
    cell, earlier = record["cell"], set(folder.glob(f"evidence/{record['cell']['name']}.*"))
    files = {f"evidence/{name}": content for name, content in cell.get("evidence", {}).items()}
    for name, content in files.items():
        make_folder(folder / "evidence")
        with write_atomically(folder / name) as file:
            file.write(content)
    cell["evidence"] = {name: digest_of(folder / name) for name in files}
    write_record(folder, record)
    for path in earlier - {folder / name for name in files}:
        path.unlink()


def _finished(cell: Cell, record: Record | None) -> bool:
    if record is None or record["cell"]["status"] == "crashed":
        return False
    if record["cell"]["status"] != "unknown":
        return True
    had = record["cell"]["time_limit"]
    if had is None:  # Open problems end by themselves, and a time limit lets them go on.
        return cell.time_limit is None or cell.time_limit <= record["cell"].get("wall_seconds", 0)
    return cell.time_limit is not None and cell.time_limit <= had
