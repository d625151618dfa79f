"""`synth count`."""

from collections.abc import Iterator
from typing import Any

import click

import synth
from synth.cli import console, options
from synth.errors import TooLargeError
from synth.runtime.watch import Progress
from synth.words import digits


@click.command()
@options.trick
@options.game
@options.restrictions
@options.conventions
@options.time_limit
@options.as_json
def count(
    variant: options.Settings, chosen: options.ChosenGame | None, as_json: bool, **settings: Any
) -> int:
    """Count exactly how many strategies a small trick or game has.

    \b
    Example:
      synth count --deck 5 --hand 3
      synth count --deck 8 --hand 3 --symmetry cyclic
      synth count --game coins --set n=4
    """

    def work(progress: Progress) -> "synth.Count":
        result = synth.count(options.game_to_play(chosen, variant), progress=progress, **settings)
        if result.refused:  # Too large to count. The bounds are still worth printing.
            if as_json:
                console.show(result, as_json, describe)
            raise TooLargeError("\n".join([str(result.reason), *_bounds(result)]))
        return result

    return console.run(work, as_json, describe)


def _bounds(result: "synth.Count") -> Iterator[str]:
    return (f"  {bound['side']} bound ({bound['by']}): {bound['value']}" for bound in result.bounds)


def describe(result: "synth.Count") -> Iterator[str]:
    if result.count is None:
        yield console.headline("unknown", result.title)
        yield from _bounds(result)
    else:
        yield f"{digits(result.count)} strategies for {result.title}{console.scope(result)}"
        if result.check == "exhaustive":
            yield "  Two separate methods agree."
        else:
            yield "  A certificate shows that there is none."
    yield from console.details(result)
