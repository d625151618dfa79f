"""`sweep`: run a command over a grid, so that it can be stopped at any moment and resumed."""

import contextlib
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from msgspec import UNSET, structs

from synth.check.core.sweeps.tables import TABLES
from synth.commands.results import Result
from synth.errors import SynthError
from synth.files.disk import PathLike, digest_of, make_folder, write_atomically
from synth.files.sweep_folder import (
    Index,
    read_index,
    read_record,
    read_records,
    write_index,
    write_record,
)
from synth.files.sweep_records import STATUSES, Cell, Code, Record, Run
from synth.printing.findings import sections
from synth.printing.markup import Section
from synth.runtime.extras import data_frame
from synth.runtime.machine import cores
from synth.runtime.watch import Progress, Watch
from synth.sweeps.cells import CellOutcome
from synth.sweeps.code import copies_of, is_unchanged, keep_copies, modules_in
from synth.sweeps.given import require_apart
from synth.sweeps.ownership import folder_of_outputs, require_index_or_none
from synth.sweeps.runners import run_here, run_on_dask
from synth.sweeps.spec import read_spec
from synth.sweeps.tables import rows_of, write_tables


@dataclass(frozen=True, kw_only=True)
class Sweep(Result):
    """The result of `sweep`. `ran` cells were run this time, and the others were found finished."""

    cells: int
    ran: int
    statuses: dict[str, int]
    output: Path
    explanation: list[str] = field(default_factory=list)
    """It names the cells that ran again, and kept their earlier records."""

    @property
    def exit_status(self) -> int:
        return 3 if self.statuses["crashed"] else 0

    def to_pandas(self) -> Any:
        """Give a row for each cell, as in results.csv."""
        return data_frame(rows_of(read_records(self.output)))

    def _sections(self) -> list[Section]:
        return sections(read_records(self.output))[:3]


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
    folder = Path(output)
    require_apart(cells, home, folder)
    require_index_or_none(folder)
    outputs = folder_of_outputs(folder)
    outputs.require_free(TABLES)
    records = {cell.name: read_record(folder, cell.name) for cell in cells}
    pending = []
    copies: dict[str, bytes] = {}
    for cell in cells:
        record = records[cell.name]
        if record is not None and not is_unchanged(record.run.code or {}, home):
            record = records[cell.name] = None  # It answers a question about other rules.
        if _must_run(cell, record):
            pending.append(_with_earlier_evidence(cell, record, folder))
        if cell.is_of_a_game:
            copies |= copies_of(cell.code | _code_now(cell, folder, home), home)
    keep_copies(outputs, copies)
    make_folder(folder / "cells")
    _start_index(folder, Index(title=title, cells=list(records)), changes=bool(pending))
    done = len(cells) - len(pending)
    watch = Watch(None, progress)

    def waiting(why: str) -> None:
        if why:
            watch.tick(why)
        else:
            watch.tick(f"cell {done:,} of {len(cells):,}", done, len(cells))

    if scheduler and pending:
        outcomes = run_on_dask(pending, home, scheduler, waiting)
    else:
        outcomes = run_here(pending, home, jobs or cores(), waiting)
    set_aside: list[CellOutcome] = []
    try:
        with contextlib.closing(outcomes):
            for outcome in outcomes:
                cell = outcome.cell
                if cell.is_of_a_game and outcome.code != cell.code:
                    keep_copies(outputs, copies_of(outcome.code, home))
                if _is_less(outcome, records[cell.name]):
                    set_aside.append(outcome)
                else:
                    records[cell.name] = _save(folder, outcome)
                done += 1
    finally:
        written = [record for record in records.values() if record is not None]
        write_tables(folder, written)

    statuses = {record.run.name: record.run.status for record in written}
    statuses |= {each.cell.name: each.status for each in set_aside if each.status == "crashed"}
    counts = Counter(statuses.values())
    return Sweep(
        command="sweep",
        cells=len(cells),
        ran=len(pending),
        statuses={status: counts[status] for status in STATUSES},
        output=folder,
        explanation=list(map(_why_set_aside, set_aside)),
    )


def _must_run(cell: Cell, record: Record | None) -> bool:
    """Tell whether running a cell could give more than its record has."""
    if record is None or record.run.status == "crashed":
        return True
    if cell.given and record.run.given_digest != cell.given_digest:
        return True
    if record.run.status != "unknown":
        return False
    run = record.run
    if run.time_limit is None:  # Open problems end by themselves, and a time limit lets them go on.
        return cell.time_limit is not None and cell.time_limit > run.wall_seconds
    return cell.time_limit is None or cell.time_limit > run.time_limit


def _code_now(cell: Cell, folder: Path, home: Path) -> Code:
    """Give the present digests of all the files that a cell loaded when it last ran."""
    record = read_record(folder, cell.name) if cell.code else None
    code: Code = {}
    for file, name, path in modules_in(record.run.code or {} if record else {}, home):
        if path.is_file():
            code.setdefault(file, {})[name] = digest_of(path)
    return code


def _with_earlier_evidence(cell: Cell, record: Record | None, folder: Path) -> Cell:
    if record is None or cell.command != "limit":
        return cell
    paths = [folder / "evidence" / Path(name).name for name in record.run.evidence]
    return replace(cell, earlier={path.name: path.read_bytes() for path in paths if path.is_file()})


def _is_less(outcome: CellOutcome, record: Record | None) -> bool:
    """Whether an outcome lacks some of what the cell's record has, and so may not replace it."""
    if record is None or not record.run.evidence:
        return False
    if not outcome.evidence:
        return True
    before, after = record.document, outcome.result
    if int(after.get("lower") or 0) < int(before.get("lower") or 0):
        return True
    # A new lower bound may have a table that is too large to keep, where the earlier one was kept.
    certificate = f"{outcome.cell.name}.json"
    had_one = _has_lower_side(outcome.cell.earlier.get(certificate, b"{}"))
    return had_one and not _has_lower_side(outcome.evidence[certificate])


def _has_lower_side(certificate: bytes) -> bool:
    with contextlib.suppress(ValueError, TypeError):
        return "possible" in json.loads(certificate)
    return False


def _why_set_aside(outcome: CellOutcome) -> str:
    why = outcome.result.get("reason") or "its new evidence is too large to keep"
    return f"{outcome.cell.name} ran again, and keeps its earlier record: {why}"


def _start_index(folder: Path, index: Index, changes: bool) -> None:
    """Write the index. The reports that the earlier one lists stay in it only if nothing changes."""
    with contextlib.suppress(SynthError):
        earlier = read_index(folder)
        if not changes and earlier.cells == index.cells:
            index = structs.replace(earlier, title=index.title)
    write_index(folder, index)


def _save(folder: Path, outcome: CellOutcome) -> Record:
    """Write a cell's evidence and then its record, which so never names a file that is not there."""
    cell = outcome.cell
    before = read_record(folder, cell.name)
    names = before.run.evidence if before else ()
    earlier = {folder / "evidence" / Path(name).name for name in names}
    digests = {}
    for name, content in outcome.evidence.items():
        path = folder / "evidence" / name
        make_folder(path.parent)
        with write_atomically(path) as file:
            file.write(content)
        digests[f"evidence/{name}"] = digest_of(path)
        earlier.discard(path)
    run = Run(
        name=cell.name,
        options=cell.options,
        status=outcome.status,
        time_limit=cell.time_limit,
        wall_seconds=outcome.wall_seconds,
        peak_mib=outcome.peak_mib,
        evidence=digests,
        given_digest=cell.given_digest,
        code=outcome.code or UNSET,
    )
    record = Record.sealed(outcome.result, run)
    write_record(folder, record)
    for path in earlier:
        path.unlink(missing_ok=True)
    return record
