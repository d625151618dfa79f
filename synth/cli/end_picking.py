"""`synth end-picking`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError
from synth.words import as_integer, number_range, spell

if TYPE_CHECKING:
    from synth.commands.end_picking import EndPicking, EndPickingScan


@click.command("end-picking")
@click.option("--row", default="9", metavar="N|A..B", help="Cards in the row.  [default: 9]")
@click.option(
    "--picks", default="3", metavar="K|A..B", help="Cards taken from the ends.  [default: 3]"
)
@click.option(
    "--divisor", type=int, metavar="D", help="What the sum is divided by.  [default: N-K]"
)
@click.option("--order", metavar="CARDS", help="The row, if it is not in counting order.")
@click.option(
    "--force", type=int, metavar="CARD", help="Find an order and a divisor that force it."
)
@options.time_limit
@options.as_json
def end_picking(row: str, picks: str, order: str | None, as_json: bool, **settings: Any) -> int:
    """Prove or refute the end-picking force. Ranges list the sizes that work.

    \b
    Example:
      synth end-picking --row 9 --picks 3
      synth end-picking --row 3..40 --picks 1..10
    """
    rows, counts = number_range(row, "--row"), number_range(picks, "--picks")
    if ".." in row + picks:
        if order or settings["force"] is not None:
            raise SynthError("--order and --force take one --row and one --picks, not a range")
        scan = synth.scan_end_picking(rows, counts, divisor=settings["divisor"])
        return console.show(scan, as_json, describe_scan)
    cards = (
        None
        if order is None
        else [as_integer(card, "a card") for card in order.replace(",", " ").split()]
    )
    return console.run(
        lambda progress: synth.end_picking(
            rows[0], counts[0], order=cards, progress=progress, **settings
        ),
        as_json,
        describe,
    )


def describe(result: "EndPicking") -> Iterator[str]:
    game = f"row {result.row}, picks {result.picks}" + (
        f", divisor {result.divisor}" if result.divisor else ""
    )
    yield console.headline(
        result.verdict, f"{game}: the {result.forced} is forced" if result.forced else game
    )
    if result.order:
        yield f"  Row: {' '.join(map(str, result.order))}"
        rows = [
            [
                o["from_right"],
                spell(o["sequences"]),
                o["total"],
                o["place"] or "-",
                o["card"] or "-",
            ]
            for o in result.outcomes
        ]
        table = console.columns(
            [["from the right", "sequences", "sum", "place", "card"], *rows], left=0
        )
        yield from (f"  {line}" for line in table)
    if result.counterexample:
        yield f"  Counterexample, {result.counterexample['message']}."
    yield from console.details(result)


def describe_scan(scan: "EndPickingScan") -> Iterator[str]:
    if not scan.works:
        yield "No size in this range forces a card."
        return
    yield from console.columns(
        [list(scan.works[0]), *(list(game.values()) for game in scan.works)], left=0
    )
