"""`synth limit`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError
from synth.runtime.lazy import deferred
from synth.runtime.watch import Progress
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
@click.option(
    "--explain",
    is_flag=True,
    help="Print the theorem and its proof, in words and with the numbers.",
)
@options.as_json
def limit(
    variant: options.Settings,
    chosen: options.ChosenGame | None,
    start: tuple[Path, ...],
    printing: options.Settings,
    explain: bool,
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
      synth limit --hand 6 --hide 1..-2 --explain
      synth limit --hand 2..7 --hidden 1..3
      synth limit --hand 3..6 --layout row,circle --format latex
      synth limit --game added --set k=2 --deck 5..9
      synth limit --game coins --set n=1..6
    """
    settings["start"] = list(start) or None
    kind = game_class(chosen.source) if chosen else None
    given = options.settings_of_game(chosen, variant) if chosen else variant
    if not chosen and "deck" in variant:
        raise SynthError("limit finds the deck: leave out --deck")
    if not chosen and "hand" not in variant:
        raise SynthError("the trick needs --hand")
    is_limit = kind is None or finds_the_deck(kind, given)
    has_lists = any(isinstance(value, list) for value in given.values())
    # With --explain, --format alone asks for the proof in that format, and not for a table of one cell.
    asks_for_a_table = printing.keys() - {"format"} if explain and not has_lists else printing
    if asks_for_a_table or (is_limit and has_lists):
        return int(run_grid(kind, given, printing, as_json, explain, **settings))
    format = printing.get("format")
    console.require_format_of_proofs(format)

    def work(progress: Progress) -> Any:
        if kind:
            result = limit_game(kind, given, progress=progress, **settings)
        else:
            result = synth.limit(progress=progress, **given, **settings)
        if explain and is_limit and result.theorems():
            return replace(result, explanation=result.proof().splitlines())
        return result

    def describe_cases(result: "synth.GameLimit") -> Iterator[str]:
        yield from describe_game(result)
        yield from result.proof().splitlines() if explain else ()

    in_words: Any = describe if is_limit else describe_cases
    return console.run(work, as_json, console.as_proof(format, in_words) if format else in_words)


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
