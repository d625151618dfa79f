"""`synth solve` and `synth prove`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.words import spell

if TYPE_CHECKING:
    from synth.results import Decision

ENGINES = ("auto", "native", "ortools", "networkx", "sat", "cpsat")


@click.command()
@options.trick
@options.game
@click.option("--engine", type=click.Choice(ENGINES), default="auto", help="What searches.")
@click.option("--partial", is_flag=True, help="If it is impossible, save the best partial table.")
@options.restrictions
@click.option("--near", metavar="STRATEGY", help="Change the fewest rows of this strategy.")
@click.option("--balanced", is_flag=True, help="Hide each place equally often, to within one.")
@click.option("--dimacs", type=options.PATH, help="Also write the problem as CNF.")
@options.conventions
@options.seed
@options.time_limit
@options.output("Save the table (.json, .csv or .npz), or else the certificate.")
@options.as_json
def solve(
    variant: options.Settings, chosen: options.Chosen | None, as_json: bool, **settings: Any
) -> int:
    """Find a strategy and check it on every hand, or refute the trick.

    \b
    Example:
      synth solve --deck 27 --hand 4 -o strategy.json
      synth solve --deck 8 --hand 3 --pin "0 1 2: 1 0" --balanced
      synth solve --game coins --set n=4
    """
    return console.run(
        lambda progress: synth.solve(
            options.the_game(chosen, variant), progress=progress, **settings
        ),
        as_json,
        describe,
    )


@click.command()
@options.trick
@options.game
@options.seed
@options.time_limit
@options.output("Save the certificate.")
@options.as_json
def prove(
    variant: options.Settings, chosen: options.Chosen | None, as_json: bool, **settings: Any
) -> int:
    """Decide whether a strategy exists, without building a table.

    \b
    Example:
      synth prove --deck 725 --hand 6 -o certificate.json
    """
    return console.run(
        lambda progress: synth.prove(
            options.the_game(chosen, variant), progress=progress, **settings
        ),
        as_json,
        describe,
    )


def describe(decision: "Decision") -> Iterator[str]:
    scope = " under these restrictions" if decision.scope == "restricted" else ""
    yield console.headline(f"{decision.verdict}{scope}", decision.title)
    if decision.served is not None and decision.hands and decision.served < decision.hands:
        rate = f"{decision.served / decision.hands:.2%}".replace("100.00%", "over 99.99%")
        yield f"  At most {spell(decision.served)} of {spell(decision.hands)} can be served ({rate})."
    yield from console.details(decision)
    if decision.strategy and decision.strategy.partial and decision.output:
        yield "  That table is marked as partial."
    if decision.check:
        search, check = decision.seconds["search"], decision.seconds["check"]
        yield f"  Search {search:.2f} s ({decision.engine}), check {check:.2f} s ({decision.check})."
