"""`synth end-picking`."""

from collections.abc import Iterator
from typing import Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError
from synth.words import as_integer, number_range, spell


@click.command("end-picking")
@click.option("--row", default="9", metavar="N|A..B", help="Cards in the row.  [default: 9]")
@click.option(
    "--picks", default="3", metavar="K|A..B", help="Cards taken from the ends.  [default: 3]"
)
@click.option(
    "--divisor", type=int, metavar="D", help="What their sum is divided by.  [default: N-K]"
)
@click.option(
    "--order",
    metavar="CARDS",
    help='The cards from left to right, such as "3 1 2".  [default: 1 to N]',
)
@click.option(
    "--force", type=int, metavar="CARD", help="Search for an order and a divisor that force CARD."
)
@options.time_limit
@options.as_json
def end_picking(row: str, picks: str, order: str | None, as_json: bool, **settings: Any) -> int:
    """Decide whether picking from a row's ends forces a card.

    Cards 1 to N lie in a row. The audience takes a card from either end K times, divides their
    sum by D, and counts that far into the remaining cards from the left. A card is forced if they
    reach it whatever they pick. With ranges for N or K, list the sizes that force a card.

    \b
    Example:
      synth end-picking --row 9 --picks 3
      synth end-picking --row 3..40 --picks 1..10
    """
    row_lengths = number_range(row, "--row")
    pick_counts = number_range(picks, "--picks")
    if ".." in row or ".." in picks:
        if order or settings["force"] is not None:
            raise SynthError("--order and --force take one --row and one --picks, not a range")
        scan = synth.scan_end_picking(row_lengths, pick_counts, divisor=settings["divisor"])
        return console.show(scan, as_json, describe_scan)
    cards = None
    if order is not None:
        cards = [as_integer(card, "a card") for card in order.replace(",", " ").split()]
    return console.run(
        lambda progress: synth.end_picking(
            row_lengths[0], pick_counts[0], order=cards, progress=progress, **settings
        ),
        as_json,
        describe,
    )


def describe(result: "synth.EndPicking") -> Iterator[str]:
    about = f"row {result.row}, picks {result.picks}"
    if result.divisor:
        about += f", divisor {result.divisor}"
    if result.forced:
        about += f": the {result.forced} is forced"
    yield console.headline(result.verdict, about)
    if result.order:
        yield f"  Row: {' '.join(map(str, result.order))}"
        headings = ["from the right", "sequences", "sum", "place", "card"]
        rows = [
            [
                outcome["from_right"],
                spell(outcome["sequences"]),
                outcome["total"],
                outcome["place"] or "-",
                outcome["card"] or "-",
            ]
            for outcome in result.outcomes
        ]
        for line in console.columns([headings, *rows], left=0):
            yield f"  {line}"
    if result.counterexample:
        yield f"  Counterexample, {result.counterexample['message']}."
    yield from console.details(result)


def describe_scan(scan: "synth.EndPickingScan") -> Iterator[str]:
    if not scan.works:
        yield "No size in this range forces a card."
        return
    headings = list(scan.works[0])
    rows = [list(size.values()) for size in scan.works]
    yield from console.columns([headings, *rows], left=0)
