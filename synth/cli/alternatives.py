"""`synth alternatives`."""

from collections.abc import Iterator
from typing import Any

import click

import synth
from synth.cli import console, options


@click.command()
@options.trick
@options.game
@click.option("--count", type=int, required=True, metavar="K", help="How many strategies to write.")
@click.option(
    "--up-to-relabelling",
    is_flag=True,
    help="Count strategies as one if they differ only by a relabelling. For small decks only.",
)
@click.option(
    "--uniform",
    is_flag=True,
    help="Make all strategies equally likely. This works wherever `synth count` can count them.",
)
@options.restrictions
@options.conventions
@options.seed
@options.time_limit
@options.output("The folder to write them in.", required=True)
@options.as_json
def alternatives(
    variant: options.Settings, chosen: options.ChosenGame | None, as_json: bool, **settings: Any
) -> int:
    """Write several different strategies, and check each.

    \b
    Example:
      synth alternatives --deck 8 --hand 3 --count 5 -o tables
      synth alternatives --game coins --set n=2 --count 5 -o coins
    """
    return console.run(
        lambda progress: synth.alternatives(
            options.game_to_play(chosen, variant), progress=progress, **settings
        ),
        as_json,
        describe,
    )


def describe(result: "synth.Alternatives") -> Iterator[str]:
    yield console.headline(f"{result.verdict}{console.scope(result)}", result.title)
    if result.files:
        yield f"  Saved {result.count:,} in {result.files[0].parent}, each checked in full."
        if result.complete:
            yield f"  Only {result.count:,} exist: that is all of them, and there are no others."
        elif result.uniform:
            yield "  The sample is uniform."
        else:
            yield (
                "  The sample is not uniform. A uniform one needs --uniform, "
                "and a matching that `synth count` can count."
            )
    if distance := result.distance:
        compared = distance["strategies"]
        among = "" if compared == result.count else f" of the first {compared}"
        yield (
            f"  Any two{among} differ in {distance['min']:,} to {distance['max']:,} of the "
            f"{result.hands:,} rows ({distance['mean']:,.1f} on average)."
        )
    yield from console.details(result)
