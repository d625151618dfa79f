"""`synth limit` over ranges and lists, which prints a table of largest decks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from synth.cli import console, options
from synth.commands.limit_grid import LimitGrid, limit_grid
from synth.errors import SynthError
from synth.printing.pivot import LimitEntry, Pivot


def run_grid(
    variant: options.Settings,
    printing: options.Settings,
    as_json: bool,
    output: Path | None,
    **settings: Any,
) -> int:
    """Find and print the limit of every trick in the grid, and return the exit status."""
    if output:
        raise SynthError(
            "-o saves the certificate of one trick: leave out the lists and --format, or use a sweep"
        )
    format = printing.pop("format", None)
    # Lay out a table of one entry now, so that a misspelt --rows is refused before the work.
    Pivot([LimitEntry({"hand": 2})], **printing)

    def describe(grid: LimitGrid) -> Iterator[str]:
        pivot = Pivot(grid.entries, **printing)
        if format:
            yield pivot.written(format).rstrip("\n")
        else:
            yield from _as_plain_text(pivot, grid)

    return console.run(
        lambda progress: limit_grid(progress=progress, **variant, **settings), as_json, describe
    )


def _as_plain_text(pivot: Pivot, grid: LimitGrid) -> Iterator[str]:
    for number, section in enumerate(pivot.sections()):
        if number > 0:
            yield ""
        yield section.title
        rows = [[_plain_cell(cell) for cell in row] for row in (section.heads, *section.rows)]
        yield from console.columns(rows, left=section.numeric.start)
        yield from section.notes
    yield from sorted({f"Unchecked: {step}" for result in grid.results for step in result.trusted})
    yield from sorted({cell["reason"] for cell in grid.skipped if "too large" in cell["reason"]})


def _plain_cell(text: str) -> str:
    """Write a range as A..B, and leave room for a footnote's star so that the digits line up."""
    text = text.replace("\N{EN DASH}", "..")
    return text if text.endswith("*") else f"{text} "
