"""`verify` for a sweep: what the checker returns, and whether the report is what the records give."""

from pathlib import Path
from typing import cast

from synth.check.core.sweeps.folders import PAGES, REPORT_FILES, FolderFaultError, sweep_folder_of
from synth.check.entry import check
from synth.check.forms import Helpers
from synth.commands.report_pages import can_plot, report_files
from synth.commands.results import Counterexample, Verification
from synth.errors import SynthError
from synth.files.sweep_folder import read_index, read_records
from synth.reading import Json, bytes_in
from synth.runtime.watch import Watch
from synth.words import plural


def verify_sweep(path: Path, watch: Watch, helpers: Helpers, request: Json) -> Verification:
    """Recheck a sweep, given its folder or its index, or one cell, given its record."""
    is_one_cell = path.is_file() and path.name != "sweep.json"
    fault = None
    try:
        claim = check(path, watch, None, helpers, **request)
    except FolderFaultError as error:
        fault = cast(Counterexample, error.counterexample)
        claim = error.claim
    gaps = list(claim.unchecked)
    if not (fault or is_one_cell):
        folder = sweep_folder_of(path if path.is_dir() else path.parent)
        gaps += _pages_that_differ(folder, watch)
    open_cells = [cell.about["cell"] for cell in claim.parts if cell.unchecked]
    rechecked = len(claim.parts) - len(open_cells)
    said = [f"Rechecked {rechecked:,} of {plural(len(claim.parts), 'cell')} from the rules."]
    valid = None if gaps else True
    return Verification(
        command="verify",
        subject="cell" if is_one_cell else "sweep",
        valid=False if fault else valid,
        check="unchecked" if gaps and not fault else "certificate",
        counterexample=fault,
        seconds=watch.elapsed,
        explanation=[] if fault else [*said, *claim.remarks],
        trusted=[] if fault else [f"{gap}." for gap in gaps],
        without_evidence=open_cells,
    )


def _pages_that_differ(folder: Path, watch: Watch) -> list[str]:
    """Make the report again. Another Matplotlib may honestly have made other pictures."""
    index = read_index(folder)
    present = [name for name in REPORT_FILES if name in index.files]
    if not present:
        return []
    watch.tick("making the report again")
    with_plots = can_plot() and not set(present) <= set(PAGES)
    try:
        rebuilt = report_files(index, read_records(folder), "", with_plots)
    except SynthError:  # Then the layout, or a record with a gap, is not as it was written.
        rebuilt = {}
    gaps = []
    for name in present:
        if name not in rebuilt:
            gaps.append(f"{name}: it cannot be made again here: delete it, or install `plot`")
        elif bytes_in(folder / name) != rebuilt[name]:
            gaps.append(f"{name}: it is not what the records give: run `synth report` again")
    return gaps
