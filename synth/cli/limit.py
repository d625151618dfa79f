"""`synth limit`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError
from synth.runtime.lazy import deferred
from synth.words import digits

limit_game = deferred("synth.commands.limit:limit_game")
finds_the_deck = deferred("synth.commands.cases:finds_the_deck")
game_class = deferred("synth.rules.guard.loading:game_class")
run_grid = deferred("synth.cli.limit_grid:run_grid")


@click.command()
@options.ranged_trick
@options.game
@options.seed
@options.time_limit
@click.option(
    "--from",
    "start",
    type=options.PATH,
    multiple=True,
    metavar="PATH",
    help="Recheck this strategy or certificate, or the best in this folder, and search on from "
    "there. It may be repeated.",
)
@options.output(
    "Save a certificate that the largest deck works and the next does not. "
    "A long search saves each improvement."
)
@options.printing
@options.as_json
def limit(
    variant: options.Settings,
    chosen: options.ChosenGame | None,
    start: tuple[Path, ...],
    printing: options.Settings,
    as_json: bool,
    **settings: Any,
) -> int:
    """Find the largest deck that has a strategy.

    Give an option a range (2..7) or a list (row,circle) to get a table of largest decks.
    A card game of your own works in the same way, with --game and --set. Give it --deck A..B,
    or give any other game a range with --set, to have every case decided.

    \b
    Example:
      synth limit --hand 5 --copies 2
      synth limit --hand 2..7 --hidden 1..3
      synth limit --hand 3..6 --layout row,circle --format latex
      synth limit --game added --set k=2 --deck 5..9
      synth limit --game coins --set n=1..6
    """
    settings["start"] = list(start) or None
    if chosen:
        given = options.settings_of_game(chosen, variant)
        return _run_game(game_class(chosen.source), given, printing, as_json, settings)
    if "deck" in variant:
        raise SynthError("limit finds the deck: leave out --deck")
    if "hand" not in variant:
        raise SynthError("the trick needs --hand")
    if _is_a_grid(variant, printing):
        return int(run_grid(None, variant, printing, as_json, **settings))
    return console.run(
        lambda progress: synth.limit(progress=progress, **variant, **settings),
        as_json,
        describe,
    )


def _is_a_grid(given: options.Settings, printing: options.Settings) -> bool:
    return bool(printing) or any(isinstance(value, list) for value in given.values())


def _run_game(
    kind: "type[synth.Game]",
    given: options.Settings,
    printing: options.Settings,
    as_json: bool,
    settings: options.Settings,
) -> int:
    """Print a card game's largest deck, or a grid of them, or else the verdict on each case."""
    is_limit = finds_the_deck(kind, given)
    if printing or (is_limit and _is_a_grid(given, printing)):
        return int(run_grid(kind, given, printing, as_json, **settings))
    in_words: Any = describe if is_limit else describe_game
    return console.run(
        lambda progress: limit_game(kind, given, progress=progress, **settings), as_json, in_words
    )


def describe(result: "synth.Limit") -> Iterator[str]:
    about = result.title
    if result.unbounded:
        yield console.headline("possible", f"every deck works for {about}")
    elif result.max_deck is None:
        upper = "" if result.upper is None else f" and at most {digits(result.upper)}"
        yield console.headline(
            "unknown", f"{about}: the largest deck is at least {digits(result.lower)}{upper}"
        )
    elif result.max_deck:
        tight = " (every display is used)" if result.tight else ""
        yield f"largest deck: {digits(result.max_deck)} for {about}{tight}"
    else:
        yield console.headline("impossible", f"no deck at all works for {about}")
    for bound, file in result.given.items():
        yield f"  The {bound} bound, {digits(getattr(result, bound))}, is from {file}."
    yield from console.details(result)


def describe_game(result: "synth.GameLimit") -> Iterator[str]:
    yield result.title
    names = result.varies[0] if len(result.varies) == 1 else f"({', '.join(result.varies)})"
    for verdict in ("possible", "impossible", "unknown"):
        if cases := getattr(result, verdict):
            values = ", ".join(map(_spell_case, cases))
            yield "  " + console.headline(verdict, f"{names} = {values}")
    for decision in result.results:
        how = decision.reason or f"{decision.engine}, checked ({decision.check})"
        yield f"    {decision.title}: {decision.verdict}; {how}"
    for skipped in result.skipped:
        yield f"    {_spell_case(skipped['options'])}: {skipped['reason']}"
    yield from console.details(result)


def _spell_case(case: object) -> str:
    """Write the value of one setting as it is, and a dictionary of settings as a tuple."""
    if isinstance(case, dict):
        return f"({', '.join(map(str, case.values()))})"
    return str(case)
