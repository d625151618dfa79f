"""`synth limit`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError
from synth.words import digits

if TYPE_CHECKING:
    from synth.results import Limit


@click.command()
@options.ranged_rules
@options.seed
@options.time_limit
@options.output("Save the certificate for both sides.")
@options.as_json
def limit(rules: dict[str, Any], as_json: bool, **settings: Any) -> int:
    """Find the largest deck that has a strategy.

    \b
    Example:
      synth limit --hand 5 --copies 2
    """
    if "hand" not in rules:
        raise SynthError("the trick needs --hand")
    with console.progress() as progress:
        result = synth.limit(progress=progress, **rules, **settings)
    return console.show(result, as_json, describe)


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
