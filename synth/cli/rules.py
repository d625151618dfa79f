"""`synth rules`."""

from collections.abc import Iterator
from typing import Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError

CHECKS = {
    "exhaustive": "played on every hand",
    "certificate": "proved for every shown set, and played on a sample",
    "sampled": "only sampled, not proved",
}


@click.command()
@options.some_of_trick(
    "hand", "hidden", "hide", "secret", "layout", "rotations", "chooser", "guesses"
)
@options.game
@options.seed
@options.time_limit
@options.output("Save the best hiding rule, as a .json strategy.")
@options.as_json
def rules(
    variant: options.Settings, chosen: options.ChosenGame | None, as_json: bool, **settings: Any
) -> int:
    """Search for strategies that are short enough to remember.

    Each is a hiding rule: it computes which card to hide, and so needs no table. Each is listed
    with the largest deck that it can play.

    \b
    Example:
      synth rules --hand 3 -o rule.json
      synth rules --hand 5 --hidden 2
    """
    if chosen:
        variant = {
            "hand": synth.load_game(chosen.source, **options.settings_of_game(chosen, variant))
        }
    if "hand" not in variant:
        raise SynthError("the trick needs --hand")
    return console.run(
        lambda progress: synth.rules(progress=progress, **variant, **settings), as_json, describe
    )


def describe(result: "synth.FoundRules") -> Iterator[str]:
    if result.limit:
        bound = f"no strategy of any kind can play more than {result.limit} cards"
    else:
        bound = "no deck works" if result.limit == 0 else "no upper bound is known"
    yield f"{result.title}: {bound}"
    for rule in result.rules:
        how = "proved for every shown set" if result.game else CHECKS[rule["check"]]
        yield f"{rule['max_deck']:>6} cards ({how})\n       {rule['rule']}"
    if result.rules and result.game:
        yield "Cards count from 0 and places from 1. The k-th of the game's orders means the k-th card"
        yield "that the rule could have hidden. To learn one, save it with -o, and give it to `practice`."
    elif result.rules:
        yield "Cards count from 0 and places from 1. List the cards that the rule could have hidden,"
        yield "and the orders of the shown cards lexicographically: the k-th order means the k-th card."
        yield "For the steps, save a rule with -o, and give it to `encode --explain` or `practice`."
    yield from console.details(result)
