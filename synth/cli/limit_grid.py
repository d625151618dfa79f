"""`synth limit` over ranges and lists, which prints a table of largest decks or of verdicts."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, cast

from synth.cli import console, options
from synth.commands.limit_game import GameLimit, as_label, limit_game, pivot_of_verdicts
from synth.commands.limit_grid import LimitGrid, card_game_grid, limit_grid, pivot_of
from synth.errors import SynthError
from synth.printing.entries import LimitEntry
from synth.printing.pivot import Pivot
from synth.rules.card_game import CardGame
from synth.rules.game import Game
from synth.runtime.watch import Progress


def run_grid(
    kind: type[CardGame] | None,
    given: options.Settings,
    printing: options.Settings,
    as_json: bool,
    output: Path | None,
    **settings: Any,
) -> int:
    """Find and print every limit of the grid, and return the exit status.

    `given` has the settings of the card game `kind`, or else the options of a trick.
    """
    if output:
        raise SynthError(
            "-o saves the certificate of one limit: leave out the lists and --format, or use a sweep"
        )
    format = printing.pop("format", None)
    _try_the_layout(kind, given, format, printing)

    def work(progress: Progress) -> LimitGrid:
        if kind:
            return card_game_grid(kind, given, progress=progress, **settings)
        return limit_grid(progress=progress, **given, **settings)

    def describe(grid: LimitGrid) -> Iterator[str]:
        yield from _printed(pivot_of(grid, **printing), format)
        if not format:
            yield from _origins(grid)
            yield from _caveats(grid)

    return console.run(work, as_json, describe)


def run_verdicts(
    kind: type[Game],
    given: options.Settings,
    printing: options.Settings,
    as_json: bool,
    **settings: Any,
) -> int:
    """Decide every case of a game, print the verdicts as a table, and return the exit status."""
    format = printing.pop("format", None)
    _try_the_layout(kind, given, format, printing)

    def work(progress: Progress) -> GameLimit:
        return cast(GameLimit, limit_game(kind, given, progress=progress, **settings))

    def describe(result: GameLimit) -> Iterator[str]:
        yield from _printed(pivot_of_verdicts(result, **printing), format)
        if not format:
            yield from _caveats(result)
            yield from console.details(result)

    return console.run(work, as_json, describe)


def _try_the_layout(
    kind: type[Game] | None, given: options.Settings, format: str | None, printing: options.Settings
) -> None:
    """Lay out an empty corner of the grid, so that what cannot be printed is refused at once."""
    corner = [values[:2] if isinstance(values, list) else [values] for values in given.values()]
    cells = (map(as_label, values) for values in product(*corner))
    entries = [LimitEntry(dict(zip(given, cell, strict=True))) for cell in cells]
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
        yield from (formula.text() for formula in section.formulas.values())


def _origins(grid: LimitGrid) -> Iterator[str]:
    for result in grid.results:
        for bound, file in result.given.items():
            yield f"The {bound} bound for {result.title} is from {file}."


def _caveats(grid: LimitGrid | GameLimit) -> Iterator[str]:
    yield from sorted({f"Unchecked: {step}" for result in grid.results for step in result.trusted})
    yield from sorted({cell["reason"] for cell in grid.skipped if "too large" in cell["reason"]})


def _plain_cell(text: str) -> str:
    """Write a range as A..B, and leave room for a footnote's star so that the digits line up."""
    text = text.replace("\N{EN DASH}", "..")
    return text if text.endswith("*") else f"{text} "
