"""`report`: a sweep's results as one HTML page, and as Markdown and LaTeX tables."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from synth.check.core.sweeps.folders import PAGES, sweep_folder_of
from synth.check.core.sweeps.tables import TABLES
from synth.commands.report_pages import can_plot, report_files
from synth.commands.results import Result
from synth.errors import SynthError
from synth.files.disk import PathLike, write_text
from synth.files.outputs import require_output
from synth.files.sweep_folder import Index, digests_of, read_index, read_records, write_index
from synth.files.sweep_records import Record
from synth.printing import markup
from synth.printing.findings import grids_in, verdict_grids_in
from synth.printing.pivot import IntegerSequence, Pivot
from synth.sweeps.code import keep_copies
from synth.sweeps.for_referees import games_for_referees, pages_for_referees
from synth.sweeps.ownership import folder_of_outputs
from synth.words import unknown

MOST_NAMED = 20
"""The most rows that a refusal lists."""


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    """The files that were written or, given a format, the `text` of the grid of limits.

    The `explanation` says what was left out.
    """

    files: list[Path]
    explanation: list[str]
    text: str | None = None


def report(
    folder: PathLike,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    rows: str | None = None,
    columns: str | None = None,
    sequence: str | None = None,
) -> Report:
    """Write report.html, report.md and report.tex, and plots if Matplotlib is installed.

    Beside them go a checker for referees, the source of the user's games, and CHECKING.md.
    With a `format`, only give the grid of limits as text, and save that as `output`, if any.
    A b-file holds one row: if there are several, `sequence` names it.
    """
    if sequence is not None and format != "bfile":
        raise SynthError("--sequence chooses the row of a b-file: give --format bfile")
    folder = Path(folder)
    records = read_records(folder)
    index = read_index(folder)
    index.rows = rows
    index.columns = columns
    if format:
        if output is not None:
            own = [folder / name for name in ("sweep.json", *TABLES)]
            require_output(Path(output), own, [*folder.glob("cells/*"), *folder.glob("evidence/*")])
        return _grid(records, index, format, sequence, output)

    target = folder if output is None else Path(output)
    _require_no_other_report(target, folder)
    require_room_for_report(target)
    way_back = Path(os.path.relpath(folder, target)).as_posix()
    contents = report_files(index, records, "" if way_back == "." else f"{way_back}/", can_plot())
    copies, on_games = games_for_referees(records, folder)
    for_referees = pages_for_referees(folder, target, has_games=bool(copies))
    outputs = folder_of_outputs(target)
    outputs.require_free([*contents, *for_referees])
    keep_copies(outputs, copies)
    outputs.write(contents | for_referees)
    if target.resolve() == folder.resolve():
        index.files |= digests_of(target / name for name in contents)
        write_index(folder, index)
    files = [target / name for name in (*contents, *for_referees, *copies)]
    notes = [] if can_plot() else ["No plots: install the extra `plot` to get them."]
    return Report(command="report", files=files, explanation=notes + on_games)


def require_room_for_report(target: Path) -> None:
    """Refuse a folder in which the pages of a report would replace files of the user's."""
    folder_of_outputs(target).require_free([*PAGES, "check.py", "CHECKING.md"])


def _require_no_other_report(target: Path, folder: Path) -> None:
    """Refuse the folder of another sweep, or of its report."""
    try:
        other = sweep_folder_of(target)
    except ValueError:
        return
    if other.resolve() != folder.resolve():
        raise SynthError(f"{target} holds another sweep, or its report: write to another folder")


def _grid(
    records: list[Record], index: Index, format: str, sequence: str | None, output: PathLike | None
) -> Report:
    pivots = grids_in(records, index.rows, index.columns)
    if not pivots:
        pivots = verdict_grids_in(records, index.rows, index.columns)
    elif sequence is not None:
        pivots += verdict_grids_in(records, None, None)
    if not pivots:
        raise SynthError(
            "--format prints a grid of limits, and this sweep has none: see its results.csv"
        )
    warnings: list[str] = []
    if format == "bfile":
        text = _chosen_sequence(pivots, sequence).as_bfile(warnings.append)
    else:
        texts = []
        for pivot in pivots:
            needs_title = len(pivots) > 1 and format == "csv"  # The others have their own.
            title = f"# {markup.one_line(pivot.family.title)}\n" if needs_title else ""
            texts.append(title + pivot.written(format))
        text = "\n".join(texts)
    if output is None:
        return Report(command="report", files=[], explanation=warnings, text=text)
    write_text(Path(output), text)
    return Report(command="report", files=[Path(output)], explanation=warnings, text=text)


def _chosen_sequence(pivots: list[Pivot], name: str | None) -> IntegerSequence:
    """Find the row with this name, or else the only row, among the grids with numbers across."""
    numbered = [pivot for pivot in pivots if pivot.across in pivot.family.numbers]
    # If there is no such grid, the first says why it has no sequence.
    rows = {row.name: row for pivot in numbered or pivots for row in pivot.sequences()}
    if name is not None:
        if name not in rows:
            raise unknown("sequence", name, rows)
        return rows[name]
    if len(rows) > 1:
        names = [shlex.quote(name) for name in list(rows)[:MOST_NAMED]]
        if len(rows) > MOST_NAMED:
            names.append("...")
        raise SynthError(
            f"a b-file holds one sequence, and this sweep has {len(rows):,} rows: "
            f"choose one with --sequence, from {', '.join(names)}"
        )
    return next(iter(rows.values()))
