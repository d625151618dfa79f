"""`synth solve` and `synth prove`."""

from collections.abc import Iterator
from typing import Any

import click

import synth
from synth.cli import console, options
from synth.runtime.lazy import deferred
from synth.words import spell

ENGINES = ("auto", "native", "ortools", "networkx", "sat", "cpsat")
RESTRICTIONS = ("symmetry", "pin", "forbid", "near", "balanced")

_start_engine_early = deferred("synth.search.matching.sizing:start_engine_early")

_engine = click.option(
    "--engine",
    type=click.Choice(ENGINES),
    default="auto",
    help="The solver that searches. auto chooses one to suit the problem.",
)
_explain = click.option(
    "--explain",
    is_flag=True,
    help="Also print a game's strategy, with a row for each orbit, or the cases of a proof.",
)


@click.command()
@options.trick
@options.game
@_engine
@click.option(
    "--partial",
    is_flag=True,
    help="If no strategy serves every hand, find one that serves as many as possible.",
)
@options.restrictions
@click.option(
    "--near", metavar="STRATEGY", help="Differ from this strategy in as few rows as possible."
)
@click.option(
    "--balanced",
    is_flag=True,
    help="Hide each place of the sorted hand equally often, to within one.",
)
@click.option("--dimacs", type=options.PATH, help="Also write the problem as CNF, for SAT solvers.")
@options.conventions
@options.seed
@options.time_limit
@options.output("Save the strategy (.json, .csv or .npz), or the certificate that there is none.")
@options.orbits
@_explain
@options.as_json
def solve(
    variant: options.Settings, chosen: options.ChosenGame | None, as_json: bool, **settings: Any
) -> int:
    """Find a strategy, or prove that there is none.

    A strategy is played on every hand, and a proof is rechecked, before either is reported.

    \b
    Example:
      synth solve --deck 27 --hand 4 -o strategy.json
      synth solve --deck 8 --hand 3 --pin "0 1 2: 1 0" --balanced
      synth solve --game coins --set n=4
    """
    game = options.game_to_play(chosen, variant)
    if not any(settings[name] for name in RESTRICTIONS):
        # The engine loads in another process, while this one imports the rest of the library.
        _start_engine_early(game, settings["engine"])
    return console.run(
        lambda progress: synth.solve(game, progress=progress, **settings), as_json, describe
    )


@click.command()
@options.trick
@options.game
@_engine
@options.seed
@options.time_limit
@options.output("Save the certificate, which `synth verify` can recheck.")
@click.option(
    "--explain",
    is_flag=True,
    help="Print the theorem and its proof, and a game's strategy or the cases of a refutation.",
)
@click.option(
    "--format",
    type=click.Choice(["markdown", "latex"]),
    help="Print only the theorem and its proof, in this format.",
)
@options.as_json
def prove(
    variant: options.Settings,
    chosen: options.ChosenGame | None,
    format: str | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Decide whether a strategy exists, and give a certificate.

    Most tricks are decided by counting, with no table, so the deck may be far larger than
    `synth solve` can handle.

    \b
    Example:
      synth prove --deck 725 --hand 6 -o certificate.json
    """
    game = options.game_to_play(chosen, variant)
    return console.run(
        lambda progress: synth.prove(game, progress=progress, **settings),
        as_json,
        console.as_proof(format, describe) if format else describe,
    )


def describe(decision: "synth.Decision") -> Iterator[str]:
    yield console.headline(f"{decision.verdict}{console.scope(decision)}", decision.title)
    served = decision.served
    hands = decision.hands
    if served is not None and hands and served < hands:
        # Rounding must not suggest that every hand is served.
        share = f"{served / hands:.2%}".replace("100.00%", "over 99.99%")
        yield f"  At most {spell(served)} of {spell(hands)} can be served ({share})."
    yield from console.details(decision)
    if decision.strategy and decision.strategy.partial and decision.output:
        yield "  That table is marked as partial."
    if decision.check:
        search = f"{decision.seconds['search']:.2f} s ({decision.engine})"
        check = f"{decision.seconds['check']:.2f} s ({decision.check})"
        yield f"  Search {search}, check {check}."
