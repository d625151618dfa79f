"""`synth limit` over ranges and lists, which prints a table of largest decks or of verdicts."""

from collections.abc import Iterator
from typing import Any, cast

from synth.cli import console, options
from synth.commands.cases import finds_the_deck
from synth.commands.grids import GameLimit, GridResult, LimitGrid, as_label
from synth.commands.limit import limit_game, limit_grid
from synth.errors import SynthError
from synth.printing.entries import LimitEntry
from synth.printing.pivot import Pivot
from synth.rules.game import Game
from synth.rules.grids import choices_of
from synth.runtime.watch import Progress


def run_grid(
    kind: type[Game] | None,
    given: options.Settings,
    printing: options.Settings,
    as_json: bool,
    explain: bool,
    **settings: Any,
) -> int:
    """Work out and print every cell of the grid, and return the exit status.

    `given` has the settings of the game `kind`, or else the options of a trick.
    """
    if (kind is None or finds_the_deck(kind, given)) and settings.pop("output"):
        raise SynthError(
            "-o saves the certificate of one limit: leave out the lists and --format, or use a sweep"
        )
    format = printing.pop("format", None)
    console.require_format_of_proofs(format if explain else None)
    _try_the_layout(kind, given, format, printing)

    def work(progress: Progress) -> GridResult:
        if kind:
            return cast(
                GridResult, limit_game(kind, given, progress=progress, as_grid=True, **settings)
            )
        return limit_grid(progress=progress, **given, **settings)

    def describe(grid: GridResult) -> Iterator[str]:
        yield from _printed(grid.pivot(**printing), format)
        if explain:
            yield ""
            yield from grid.proof(format or "text").splitlines()
        if not format:
            yield from _origins(grid) if isinstance(grid, LimitGrid) else ()
            yield from _caveats(grid)
            yield from console.details(grid) if isinstance(grid, GameLimit) else ()

    return console.run(work, as_json, describe)


def _try_the_layout(
    kind: type[Game] | None, given: options.Settings, format: str | None, printing: options.Settings
) -> None:
    """Lay out an empty corner of the grid, so that what cannot be printed is refused at once."""
    corner = {name: each[:2] if isinstance(each, list) else [each] for name, each in given.items()}
    labels = {name: list(map(as_label, values)) for name, values in corner.items()}
    entries = list(map(LimitEntry, choices_of(labels)))
    pivot = Pivot(entries, game=kind.__name__ if kind else None, **printing)
    if format == "bfile":
        pivot.written(format)


def _printed(pivot: Pivot, format: str | None) -> Iterator[str]:
    if format:
        yield pivot.written(format, console.warn).rstrip("\n")
        return
    for number, section in enumerate(pivot.sections()):
        if number > 0:
            yield ""
        yield section.title
        labels = section.numeric.start
        rows = [[f"{head} " for head in section.heads]]
        for row in section.rows:
            rows.append([*(f"{label} " for label in row[:labels]), *map(_plain_cell, row[labels:])])
        yield from console.columns(rows, left=labels)
        yield from section.notes
        yield from (formula.text() for notes in section.formulas.values() for formula in notes)


def _origins(grid: LimitGrid) -> Iterator[str]:
    for result in grid.results:
        for bound, file in result.given.items():
            yield f"The {bound} bound for {result.title} is from {file}."


def _caveats(grid: GridResult) -> Iterator[str]:
    yield from sorted({f"Unchecked: {step}" for result in grid.results for step in result.trusted})
    yield from sorted({cell["reason"] for cell in grid.skipped if "too large" in cell["reason"]})


def _plain_cell(text: str) -> str:
    """Write a range as A..B, and leave room for a footnote's star so that the digits line up."""
    text = text.replace("\N{EN DASH}", "..")
    return text if text.endswith("*") else f"{text} "
