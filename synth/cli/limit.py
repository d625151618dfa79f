"""`synth limit`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError
from synth.words import digits

if TYPE_CHECKING:
    from synth.commands.limit_game import GameLimit
    from synth.commands.limit_grid import LimitGrid
    from synth.printing.pivot import Pivot
    from synth.results import Limit


@click.command()
@options.ranged_trick
@options.game
@options.seed
@options.time_limit
@click.option(
    "--from",
    "start",
    type=options.PATH,
    metavar="FILE",
    help="Recheck this strategy, and improve on it.",
)
@options.output("Save the certificate for both sides, and each improvement.")
@options.printing
@options.as_json
def limit(
    variant: options.Settings,
    chosen: options.ChosenGame | None,
    printing: options.Settings,
    as_json: bool,
    **settings: Any,
) -> int:
    """Find the largest deck that has a strategy. Ranges and lists give a grid.

    For a game, try every value of a range.

    \b
    Example:
      synth limit --hand 5 --copies 2
      synth limit --hand 2..7 --hidden 1..3
      synth limit --hand 3..6 --layout row,circle --format latex
      synth limit --game coins --set n=1..6
    """
    start, is_grid = (
        settings.pop("start"),
        printing or any(isinstance(v, list) for v in variant.values()),
    )
    if start and (chosen or is_grid):
        raise SynthError("--from is for one trick: leave out --game, the lists and --format")
    if chosen and printing:
        raise SynthError("--format, --rows and --columns are for Cheney's trick, and no other game")
    if chosen:
        from synth.commands.limit_game import limit_game

        options.refuse_trick_options(variant)
        return console.run(
            lambda progress: limit_game(*chosen, progress=progress, **settings),
            as_json,
            describe_game,
        )
    if "hand" not in variant:
        raise SynthError("the trick needs --hand")
    if is_grid:
        return _grid(variant, printing, as_json, settings)
    return console.run(
        lambda progress: synth.limit(progress=progress, start=start, **variant, **settings),
        as_json,
        describe,
    )


def describe(result: "Limit") -> Iterator[str]:
    about = result.trick.describe(deck=False)
    if result.max_deck is None:
        upper = "" if result.upper is None else f" and at most {digits(result.upper)}"
        yield console.headline(
            "unknown", f"{about}: the largest deck is at least {digits(result.lower)}{upper}"
        )
    elif result.max_deck:
        tight = " (every display is used)" if result.tight else ""
        yield f"largest deck: {digits(result.max_deck)} for {about}{tight}"
    else:
        yield console.headline("impossible", f"no deck at all works for {about}")
    yield from console.details(result)


def describe_game(result: "GameLimit") -> Iterator[str]:
    def spelled(case: Any) -> str:
        return f"({', '.join(map(str, case.values()))})" if isinstance(case, dict) else str(case)

    yield result.title
    names = result.varies[0] if len(result.varies) == 1 else f"({', '.join(result.varies)})"
    for verdict in ("possible", "impossible", "unknown"):
        if cases := getattr(result, verdict):
            yield "  " + console.headline(verdict, f"{names} = {', '.join(map(spelled, cases))}")
    for case in result.results:
        how = case.reason or f"{case.engine}, checked ({case.check})"
        yield f"    {case.title}: {case.verdict}; {how}"
    yield from (f"    {spelled(case['options'])}: {case['reason']}" for case in result.skipped)
    yield from console.details(result)


def _in_text(pivot: "Pivot", grid: "LimitGrid") -> Iterator[str]:
    for number, section in enumerate(pivot.sections()):
        yield "\n" * bool(number) + section.title
        rows = [
            [text.replace("\N{EN DASH}", "..") + " " * (text[-1:] != "*") for text in row]
            for row in (section.heads, *section.rows)
        ]
        yield from console.columns(rows, left=section.numeric.start)
        yield from section.notes
    yield from sorted({f"Unchecked: {step}" for result in grid.results for step in result.trusted})
    yield from sorted({cell["reason"] for cell in grid.skipped if "too large" in cell["reason"]})


def _grid(
    variant: options.Settings, printing: options.Settings, as_json: bool, settings: options.Settings
) -> int:
    from synth.printing.pivot import Entry, Pivot

    if settings.pop("output"):
        raise SynthError(
            "-o saves the certificate of one trick: leave out the lists and --format, or use a sweep"
        )
    format = printing.pop("format", None)
    Pivot([Entry({"hand": 2})], **printing)  # A misspelt option is refused before the work.

    def describe_grid(grid: "LimitGrid") -> Iterator[str]:
        pivot = Pivot(grid.entries, **printing)
        yield from [pivot.written(format).rstrip("\n")] if format else _in_text(pivot, grid)

    return console.run(
        lambda progress: synth.limit_grid(progress=progress, **variant, **settings),
        as_json,
        describe_grid,
    )
