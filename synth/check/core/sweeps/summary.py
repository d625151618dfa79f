"""What `check.py` prints of a sweep: a line for each cell, with the value that its evidence proves."""

from collections import Counter

from synth.check.core.claims import Claim, most_served
from synth.check.core.context import Context
from synth.check.core.sweeps.folders import PAGES, FolderFaultError, check_sweep, claims_nothing
from synth.check.core.wording import bounds_in_words, share_in_words
from synth.words import grouped

WIDEST_COLUMN = 60
"""A longer entry runs over, so that one huge number does not widen every line."""
PAGES_NOT_READ = (
    "The report's pages were not read: hold them against the values above. "
    "`synth verify` makes them again, and compares them."
)


def outcome_of_sweep(context: Context) -> tuple[int, list[str]]:
    """Check a sweep. Return the exit status and the lines to print."""
    try:
        claim = check_sweep(context)
    except FolderFaultError as fault:
        return 1, [f"invalid: {fault}", *lines_for_sweep(fault.claim)]
    lines = lines_for_sweep(claim)
    if any((context.path / page).exists() for page in PAGES):
        lines.append(PAGES_NOT_READ)
    return (3, ["unknown", *lines]) if claim.unchecked else (0, ["valid", *lines])


def status_of(cell: Claim) -> str:
    """Say how far a cell, or one of its cases, was checked."""
    if cell.verdict == "invalid":
        return "INVALID"
    if claims_nothing(cell):
        return "NOT CHECKED" if cell.unchecked else "no claim"
    return "checked in part" if cell.unchecked else "checked"


def lines_for_sweep(claim: Claim) -> list[str]:
    """Sum a sweep up, and lay out a line for each cell, or for each case of a cell that has several."""
    statuses = Counter(map(status_of, claim.parts))
    summary = (
        f"Cells rechecked from their evidence: {statuses['checked']:,} of {len(claim.parts):,}."
    )
    if statuses["no claim"]:
        summary += f" Cells that claim nothing: {statuses['no claim']:,}."
    rows = [("command", "asked", "value, from the evidence", "status")]
    for cell in claim.parts:
        for line in cell.parts if cell.verdict == "cases" else [cell]:
            gaps = cell.unchecked if line is cell or line.verdict != "unknown" else ()
            rows.append(
                (
                    cell.how,
                    line.title,
                    value_in_words(line),
                    status_of(line._replace(unchecked=gaps)),
                )
            )
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return [
        summary,
        "",
        *table,
        "",
        *(f"Not checked: {gap}" for gap in claim.unchecked),
        *claim.remarks,
    ]


def value_in_words(claim: Claim) -> str:
    """Give what a cell proves, in a few words."""
    if claim.verdict == "limit":
        return bounds_in_words(claim)
    if claim.verdict == "count":
        return f"{grouped(claim.strategies or 0)} strategies"
    if claim.verdict == "impossible" and most_served(claim) is not None:
        return f"impossible: at best {share_in_words(claim)}"
    return claim.verdict if claim.verdict in ("possible", "impossible") else ""
