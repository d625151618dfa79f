"""`synth alternatives`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.trick import Trick

if TYPE_CHECKING:
    from synth.restricted.alternatives import Alternatives


@click.command()
@options.trick
@click.option("--count", type=int, required=True, metavar="K", help="How many strategies.")
@click.option(
    "--up-to-relabelling", is_flag=True, help="Count relabelled strategies as one (small decks)."
)
@click.option("--uniform", is_flag=True, help="Draw them uniformly, wherever `count` can count.")
@options.restrictions
@options.conventions
@options.seed
@options.time_limit
@options.output("The folder to write them in.", required=True)
@options.as_json
def alternatives(variant: options.Settings, as_json: bool, **settings: Any) -> int:
    """Write several distinct, checked strategies.

    \b
    Example:
      synth alternatives --deck 8 --hand 3 --count 5 -o tables
    """
    return console.run(
        lambda progress: synth.alternatives(
            Trick.from_dict(variant), progress=progress, **settings
        ),
        as_json,
        describe,
    )


def describe(result: "Alternatives") -> Iterator[str]:
    yield console.headline(
        result.verdict + " under these restrictions" * (result.scope != "all"), result.trick
    )
    if result.files:
        yield f"  Saved {result.count:,} in {result.files[0].parent}, each checked on every hand."
    if result.complete and result.files:
        yield f"  Only {result.count:,} exist: that is all of them."
    elif result.files:
        how = (
            "uniform."
            if result.uniform
            else "not uniform: that takes --uniform, and a trick that `count` can count."
        )
        yield f"  The sample is {how}"
    if apart := result.distance:
        among = (
            "" if apart["strategies"] == result.count else f" of the first {apart['strategies']}"
        )
        yield (
            f"  Any two{among} differ in {apart['min']:,} to {apart['max']:,} of the "
            f"{result.hands:,} rows ({apart['mean']:,.1f} on average)."
        )
    yield from console.details(result)
