"""`verify` for a sweep: rebuild every file of its folder, and require that they are the same.

Records are rebuilt from their evidence, and then the tables and the reports from the records. What
is false is a *fault*, and ends the check. What could not be rebuilt is a *gap*, and is named.
"""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from synth.check.claims import differences
from synth.check.core.claims import Request
from synth.check.findings import Counterexample, FaultError
from synth.commands.results import Verification
from synth.commands.sources.resolve import TrickOptions
from synth.errors import SynthError
from synth.files.disk import read_bytes, read_whole
from synth.files.sweep_folder import Index, read_index, read_record, record_path
from synth.files.sweep_records import Record
from synth.runtime.watch import Watch
from synth.sweeps.rebuild import Verify, check_digest, check_record, require
from synth.sweeps.report import PAGES, REPORT_FILES, can_plot, report_files
from synth.sweeps.tables import TABLES, read_table, table_texts
from synth.words import plural


def verify_sweep(
    path: Path, game: TrickOptions | Request, verify: Verify, watch: Watch
) -> Verification:
    """Recheck a sweep, given its folder or its index, or one cell, given its record.

    `game` is the user's own, if the sweep has one, and `verify` checks a certificate.
    """
    is_one_cell = path.is_file() and path.name != "sweep.json"
    if is_one_cell:
        folder = path.resolve().parent.parent
        if read_record(folder, path.stem) is None:
            raise SynthError(
                f"{path} is a result, and no evidence: -o saves a table or a certificate"
            )
    else:
        folder = path.parent if path.is_file() else path

    audit = _Audit(folder, game, verify, watch)
    fault: Counterexample | None = None
    try:
        if is_one_cell:
            audit.check_cells([path.stem])
        else:
            audit.check_folder(read_index(folder))
    except FaultError as error:
        fault = error.counterexample | {"message": f"{audit.subject}: {error}"}
    return _verification(audit, "cell" if is_one_cell else "sweep", fault)


def _verification(audit: "_Audit", subject: str, fault: Counterexample | None) -> Verification:
    open_cells = [name for name in audit.cells if name in audit.gaps]
    rechecked = len(audit.cells) - len(open_cells)
    said = [f"Rechecked {rechecked:,} of {plural(len(audit.cells), 'cell')} from the rules."]
    if audit.left_over:
        said.append(f"Not in the sweep, so not read: {', '.join(audit.left_over)}.")
    if audit.has_earlier_report:
        said.append(
            "The report is from release 0.1.0, some of whose citations were wrong: "
            "run `synth report` again before citing from it."
        )
    gaps = [f"{name}: {gap}." for name, found in audit.gaps.items() for gap in found]
    valid = None if gaps else True
    return Verification(
        command="verify",
        subject=subject,
        valid=False if fault else valid,
        check="unchecked" if gaps and not fault else "certificate",
        counterexample=fault,
        seconds=audit.watch.elapsed,
        explanation=[] if fault else said,
        trusted=[] if fault else gaps,
        without_evidence=open_cells,
    )


class _Audit:
    """One check of a folder. It raises FaultError at the first fault, and gathers the gaps."""

    def __init__(
        self, folder: Path, game: TrickOptions | Request, verify: Verify, watch: Watch
    ) -> None:
        self.folder = folder
        self.game = game
        self.verify = verify
        self.watch = watch
        self.subject = "sweep.json"
        """The cell or the file that is being checked."""
        self.cells: list[str] = []
        self.records: dict[str, Record] = {}
        self.gaps: dict[str, list[str]] = {}
        self.left_over: list[str] = []
        self.has_earlier_report = False

    def check_folder(self, index: Index) -> None:
        require(index.cells, "it lists no cell")
        require(max(Counter(index.cells).values()) == 1, "it lists a cell twice")
        for name, digest in index.files.items():
            require(name in (*TABLES, *REPORT_FILES), f"{name!r:.60} is no file of a sweep")
            check_digest(self.folder, name, digest)
        # A sweep that is run again with a narrower grid, or with edited rules, leaves
        # records that the index does not list.
        left_over = {path.stem for path in self._files_in("cells")}.difference(index.cells)
        self.left_over = [name for name in sorted(left_over) if self._is_of_users_game(name)]
        self.check_cells([*index.cells, *sorted(left_over.difference(self.left_over))])
        records = [self.records[name] for name in index.cells if name in self.records]
        self._check_tables(index, records)
        self._check_reports(index, records)
        self._name_stray_evidence()

    def _is_of_users_game(self, name: str) -> bool:
        """Such a record may be about an earlier version of the rules."""
        record = read_record(self.folder, name)
        return record is not None and ".py:" in record.cell.options.get("game", "")

    def check_cells(self, names: list[str]) -> None:
        self.cells = names
        for done, name in enumerate(names):
            self.watch.tick("rechecking the cells", done, len(names))
            self.subject = name
            record = read_record(self.folder, name)
            if record is None:
                require(not record_path(self.folder, name).exists(), "its record is damaged")
                self.gaps[name] = ["it has not run"]
                continue
            self.records[name] = record
            if gaps := check_record(record, self.folder, self.game, self.verify, self.watch):
                self.gaps[name] = gaps

    def _check_tables(self, index: Index, records: list[Record]) -> None:
        for name, text in table_texts(records).items():
            self.subject = name
            if complaint := self._complaint_about_table(name, text):
                # The index lists a table once it is up to date, so a killed sweep is no fault.
                require(name not in index.files, complaint)
                self.gaps[name] = ["it is missing or out of date: run the sweep again"]

    def _complaint_about_table(self, name: str, rebuilt: str) -> str | None:
        try:
            text = read_whole(self.folder / name, 4 * len(rebuilt) + 2**20)
            if text == rebuilt:
                return None
            rows = differences(read_table(name, text), read_table(name, rebuilt), "rows")
            return next((difference.message for difference in rows), None)
        except (ValueError, TypeError, RecursionError, csv.Error) as error:
            return f"it is no table: {error}"

    def _check_reports(self, index: Index, records: list[Record]) -> None:
        """Name the reports that differ. Another release or Matplotlib may have made them honestly."""
        present = [name for name in REPORT_FILES if (self.folder / name).exists()]
        if not present:
            return
        self.watch.tick("making the report again")
        with_plots = can_plot() and not set(present) <= set(PAGES)
        try:
            rebuilt = report_files(index, records, "", with_plots)
            pages = [name for name in PAGES if name in present]
            if differing := [name for name in pages if not self._holds(name, rebuilt[name])]:
                earlier = report_files(index, records, "", with_plots, in_earlier_form=True)
                rebuilt |= {name: earlier[name] for name in differing}
                self.has_earlier_report = any(
                    self._holds(name, earlier[name]) for name in differing
                )
        except SynthError:  # Then the layout, or a record with a gap, is not as it was written.
            rebuilt = {}
        for name in present:
            if name not in rebuilt:
                self.gaps[name] = ["it cannot be made again here: delete it, or install `plot`"]
            elif not self._holds(name, rebuilt[name]):
                self.gaps[name] = ["it is not what the records give: run `synth report` again"]

    def _name_stray_evidence(self) -> None:
        named = {name for record in self.records.values() for name in record.run.evidence}
        for path in self._files_in("evidence"):
            name = f"evidence/{path.name}"
            if name not in named and path.name.partition(".")[0] not in self.left_over:
                self.gaps[name] = ["no cell names it"]

    def _files_in(self, part: str) -> Iterator[Path]:
        """List the files of a subfolder, but for the hidden drafts that a killed sweep leaves."""
        paths = sorted(self.folder.glob(f"{part}/*"))
        return (path for path in paths if not path.name.startswith("."))

    def _holds(self, name: str, content: bytes) -> bool:
        with read_bytes(self.folder / name) as file:
            return file.read(len(content) + 1) == content
