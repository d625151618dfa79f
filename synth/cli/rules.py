"""`synth rules`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError

if TYPE_CHECKING:
    from synth.learning.rules import FoundRules

CHECKS = {
    "exhaustive": "played on every hand",
    "certificate": "proved for every shown set, and played on a sample",
    "sampled": "only sampled, not proved",
}


@click.command()
@options.some_of_trick(
    "hand", "hidden", "hide", "secret", "layout", "rotations", "chooser", "guesses"
)
@options.seed
@options.time_limit
@options.output("Save the best rule, as a .json strategy.")
@options.as_json
def rules(variant: options.Settings, as_json: bool, **settings: Any) -> int:
    """Synthesise strategies that are short enough to remember.

    \b
    Example:
      synth rules --hand 3 -o rule.json
      synth rules --hand 5 --hidden 2
    """
    if "hand" not in variant:
        raise SynthError("the trick needs --hand")
    return console.run(
        lambda progress: synth.rules(progress=progress, **variant, **settings), as_json, describe
    )


def describe(result: "FoundRules") -> Iterator[str]:
    bound = (
        f"no strategy of any kind passes {result.limit} cards" if result.limit else "no deck works"
    )
    yield f"{result.trick.describe(deck=False)}: {bound}"
    for rule in result.rules:
        yield f"{rule['max_deck']:>6} cards ({CHECKS[rule['check']]})\n       {rule['rule']}"
    if result.rules:
        yield "Cards count from 0 and places from 1. Of the cards that the rule could have hidden,"
        yield "the lowest is shown by the first order (lexicographically), and so on."
        yield "For the steps, save a rule with -o, and give it to `encode --explain` or `practice`."
    yield from console.details(result)
