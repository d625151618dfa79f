"""`synth limit`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError
from synth.trick import OPTIONS
from synth.words import digits, number_range

if TYPE_CHECKING:
    from synth.commands.limit_game import GameLimit
    from synth.commands.limit_grid import LimitGrid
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
@options.as_json
def limit(
    variant: options.Settings, chosen: options.Chosen | None, as_json: bool, **settings: Any
) -> int:
    """Find the largest deck that has a strategy. Ranges give a grid.

    For a game, try every value of a range.

    \b
    Example:
      synth limit --hand 5 --copies 2
      synth limit --hand 2..7 --hidden 1..3
      synth limit --game coins --set n=1..6
    """
    start = settings.pop("start")
    if start and (chosen or any(".." in str(value) for value in variant.values())):
        raise SynthError("--from is for one trick: leave out --game and the ranges")
    if chosen:
        from synth.commands.limit_game import limit_game

        options.require_alone(chosen, variant)
        return console.run(
            lambda progress: limit_game(*chosen, progress=progress, **settings),
            as_json,
            describe_game,
        )
    if "hand" not in variant:
        raise SynthError("the trick needs --hand")
    ranges: options.Settings = {
        k: number_range(v, f"--{k}") for k, v in variant.items() if ".." in str(v) and k != "hide"
    }
    if ranges:
        if settings.pop("output"):
            raise SynthError("-o saves the certificate of one trick: leave out the ranges")
        return console.run(
            lambda progress: synth.limit_grid(progress=progress, **(variant | ranges), **settings),
            as_json,
            describe_grid,
        )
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
        tight = " (tight: as many hands as displays)" if result.tight else ""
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


def _cell(result: "Limit") -> str:
    if result.max_deck is None:
        return f"{digits(result.lower)}..{'' if result.upper is None else digits(result.upper)} "
    return (
        f"{digits(result.max_deck)}{'*' if result.tight else ' '}" if result.max_deck else "none "
    )


def describe_grid(grid: "LimitGrid") -> Iterator[str]:
    """The last range runs across, unless it is the only one."""
    down = sorted(grid.axes, key=list(OPTIONS).index)
    across = down.pop() if len(down) > 1 else None
    heads = [f"{across} {value} " for value in grid.axes[across]] if across else ["largest deck "]
    rows: dict[tuple[Any, ...], list[str]] = {}
    for result in grid.results:
        row = rows.setdefault(
            tuple(getattr(result.trick, name) for name in down), ["- "] * len(heads)
        )
        row[grid.axes[across].index(getattr(result.trick, across)) if across else 0] = _cell(result)
    yield from console.columns(
        [[*down, *heads], *([*key, *rows[key]] for key in sorted(rows))], left=0
    )
    yield "* tight: as many hands as displays.  none: no deck works.  -: no such trick."
    yield from sorted({f"Unchecked: {step}" for result in grid.results for step in result.trusted})
    yield from sorted({cell["reason"] for cell in grid.skipped if "too large" in cell["reason"]})
