"""`synth count`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.errors import TooLargeError
from synth.runtime.watch import Progress
from synth.trick import Trick
from synth.words import digits

if TYPE_CHECKING:
    from synth.restricted.count import Count


@click.command()
@options.trick
@options.restrictions
@options.conventions
@options.time_limit
@options.as_json
def count(variant: options.Settings, as_json: bool, **settings: Any) -> int:
    """Count the strategies exactly.

    \b
    Example:
      synth count --deck 5 --hand 3
      synth count --deck 8 --hand 3 --symmetry cyclic
    """

    def work(progress: Progress) -> "Count":
        result = synth.count(Trick.from_dict(variant), progress=progress, **settings)
        if result.refused:
            if as_json:
                console.show(result, as_json, describe)
            raise TooLargeError("\n".join([str(result.reason), *_bounds(result)]))
        return result

    return console.run(work, as_json, describe)


def _bounds(result: "Count") -> Iterator[str]:
    return (f"  {bound['side']} bound ({bound['by']}): {bound['value']}" for bound in result.bounds)


def describe(result: "Count") -> Iterator[str]:
    if result.count is None:
        yield console.headline("unknown", result.trick)
        yield from _bounds(result)
    else:
        yield (
            f"{digits(result.count)} strategies for {result.trick}"
            + " under these restrictions" * (result.scope != "all")
        )
        yield (
            "  Two separate methods agree."
            if result.check == "exhaustive"
            else "  It has a Hall violator."
        )
    yield from console.details(result)
