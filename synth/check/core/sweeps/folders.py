"""A sweep's folder: recheck each cell, and hold the two tables against the records.

A *sweep* runs commands over a grid of options. What is false in its folder is a *fault*. What might
be true, but was not checked, is a *gap*. The check goes on past both, so that every cell gets its line.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.documents import of_known_version, text_in
from synth.check.core.sweeps.cells import CellCheck, GapError, require_digest
from synth.check.core.sweeps.tables import TABLES, flat_rows, why_table_differs
from synth.errors import FaultError, SynthError
from synth.reading import Json, as_list, file_in, only, parse_json, plain_errors, require

WAY_TO_SWEEP = "sweep-folder.txt"
"""In a report that was written elsewhere, this file holds the path of the sweep's folder."""
PAGES = ("report.html", "report.md", "report.tex")
PICTURES = ("limits", "served", "engines", "matching", "violator")
REPORT_FILES = (*PAGES, *(f"{name}.{kind}" for name in PICTURES for kind in ("svg", "png")))
"""Every file that a report may have."""


class FolderFaultError(FaultError):
    """The first fault of a folder. `claim` has all that was found, in that cell and the others."""

    claim: Claim


def sweep_folder_of(folder: Path) -> Path:
    """Return the folder of a sweep, given that or the folder of its report."""
    if not (folder / "sweep.json").is_file() and (folder / WAY_TO_SWEEP).is_file():
        folder /= (folder / WAY_TO_SWEEP).read_text("utf-8").removesuffix("\n")
    if not (folder / "sweep.json").is_file():
        raise SynthError(f"{folder} holds no sweep: it has no sweep.json")
    return folder


def check_sweep(context: Context) -> Claim:
    """Check a sweep, given its folder or its index, or one cell, given its record.

    The claim has a part for each cell, whose `how` is its command and whose `about` is its name.
    """
    path = context.path
    with plain_errors(path):
        if path.is_dir() or path.name == "sweep.json":
            sweep = SweepCheck(sweep_folder_of(path if path.is_dir() else path.parent), context)
            sweep.check_folder()
        else:
            sweep = SweepCheck(path.resolve().parent.parent, context)
            sweep.check_cells([path.stem])
    claim = Claim({}, "sweep", parts=sweep.cells, unchecked=sweep.gaps, remarks=sweep.remarks)
    if sweep.faults:
        first = FolderFaultError(**sweep.faults[0])
        first.claim = claim._replace(
            remarks=[f"Fault: {each['message']}" for each in sweep.faults[1:]]
        )
        raise first
    return claim


def claims_nothing(cell: Claim) -> bool:
    """Say whether nothing is proved of a cell, nor of any of its cases."""
    return (
        all(map(claims_nothing, cell.parts))
        if cell.verdict == "cases"
        else cell.verdict == "unknown"
    )


class SweepCheck:
    """One check of a folder."""

    def __init__(self, folder: Path, context: Context) -> None:
        """Nothing is read yet."""
        self.folder = folder
        self.context = context
        self.cells: list[Claim] = []
        self.records: dict[str, Json] = {}
        self.faults: list[Json] = []
        self.gaps: list[str] = []
        self.remarks: list[str] = []

    @contextlib.contextmanager
    def noting_faults(self, name: str) -> Iterator[None]:
        """Note a fault of the named cell or file, and go on."""
        try:
            yield
        except FaultError as fault:
            self.faults.append(fault.counterexample | {"message": f"{name}: {fault}"})

    def read(self, path: Path) -> Json:
        """Read one of the folder's documents."""
        return of_known_version(parse_json(text_in(path)), path)

    def check_folder(self) -> None:
        """Check the cells, and then the other files."""
        index = only(
            self.read(self.folder / "sweep.json"), "format version title cells files rows columns"
        )
        if index["format"] != "synth-sweep":
            raise SynthError(f"{self.folder / 'sweep.json'} is not the index of a sweep")
        names = as_list(index["cells"])
        digests = index.get("files", {})
        with self.noting_faults("sweep.json"):
            require(names, "claim", "it lists no cell")
            require(len(set(names)) == len(names), "claim", "it lists a cell twice")
        # A sweep that is run again with a narrower grid leaves records that the index does not list.
        # Those of a user's game may be about an earlier version of its rules.
        left_over = sorted(
            {path.stem for path in self.folder.glob("cells/[!.]*")}.difference(names)
        )
        not_read = [name for name in left_over if self.is_of_users_game(name)]
        if not_read:
            self.remarks.append(f"Not in the sweep, so not read: {', '.join(not_read)}.")
        self.check_cells([*names, *sorted(set(left_over).difference(not_read))])
        self.check_tables([self.records[name] for name in names if name in self.records], digests)

        for name, digest in digests.items():
            with self.noting_faults("sweep.json"):
                require(
                    name in (*TABLES, *REPORT_FILES), "claim", f"{name!r:.60} is no file of a sweep"
                )
                require_digest(self.folder / name, digest)
        for name in REPORT_FILES:
            if (self.folder / name).exists() and (index["version"] == 1 or name not in digests):
                self.gaps.append(
                    f"{name}: it is from an earlier release or run: run `synth report` again"
                )
        named = {
            name for record in self.records.values() for name in record["cell"].get("evidence", ())
        }
        for path in sorted(self.folder.glob("evidence/[!.]*")):
            if f"evidence/{path.name}" not in named and path.name.partition(".")[0] not in not_read:
                self.gaps.append(f"evidence/{path.name}: no cell names it")
        if not self.gaps and all(map(claims_nothing, self.cells)):
            self.gaps.append("no cell claims anything, so nothing is called valid")

    def is_of_users_game(self, name: str) -> bool:
        """Say whether a record is about a game in a file of the user's."""
        with contextlib.suppress(SynthError), plain_errors(self.folder):
            return ".py:" in self.read(self.folder / "cells" / f"{name}.json")["cell"][
                "options"
            ].get("game", "")
        return False

    def check_cells(self, names: list[str]) -> None:
        """Give each cell its part of the claim."""
        for done, name in enumerate(names):
            self.context.tick("rechecking the cells", done, len(names))
            path = file_in(self.folder / "cells", f"{name}.json")
            line = Claim({"cell": name}, "invalid", title=name)
            with self.noting_faults(name):
                if path.exists():
                    cell = self.open_cell(path, name)
                    line = line._replace(title=cell.in_words(), how=cell.command)
                    line = self.claim_of_cell(cell)._replace(
                        about=line.about, title=line.title, how=line.how
                    )
                else:
                    line = line._replace(verdict="unknown", unchecked=["it has not run"])
            self.cells.append(line)
            self.gaps += [f"{name}: {gap}" for gap in line.unchecked]
            # The cells of one game share most remarks.
            self.remarks += [each for each in line.remarks if each not in self.remarks]

    def open_cell(self, path: Path, name: str) -> CellCheck:
        """Read a record, and what it asked."""
        try:
            with plain_errors(path):
                record = self.read(path)
                cell = CellCheck(self.folder, name, record, self.context)
                cell.in_words()
                flat_rows([record], {})
        except SynthError as error:
            raise FaultError("claim", f"its record is damaged: {error}") from None
        self.records[name] = record
        return cell

    def claim_of_cell(self, cell: CellCheck) -> Claim:
        """Check a cell. Evidence that cannot be read, or is too large, leaves a gap."""
        try:
            claim = cell.check()
        except FaultError:
            raise
        except (GapError, SynthError) as error:
            return Claim({}, "unknown", unchecked=[str(error)])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise FaultError("claim", f"its record is damaged: {error!r:.100}") from None
        if claim.unchecked:  # Then not even its verdict is proved.
            claim = Claim({}, "unknown")
        return claim._replace(unchecked=list(dict.fromkeys(cell.gaps)), remarks=cell.remarks)

    def check_tables(self, records: list[Json], digests: Json) -> None:
        """Hold results.json and results.csv against the records."""
        rows = flat_rows(records, self.context.trick_defaults)
        is_complete = all(cell.about["cell"] in self.records for cell in self.cells)
        for name in TABLES:
            complaint = why_table_differs(self.folder / name, rows)
            # A sweep that was killed leaves old tables. So a wrong one is a fault only if the index
            # lists it, which it does once the table is up to date.
            if complaint and name in digests and is_complete:
                self.faults.append({"fault": "claim", "message": f"{name}: {complaint}"})
            elif complaint:
                self.gaps.append(f"{name}: it is missing or out of date: run the sweep again")
