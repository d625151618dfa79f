"""`synth solve` and `synth prove`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError
from synth.words import spell

if TYPE_CHECKING:
    from synth.results import Decision

ENGINES = ("auto", "native", "ortools", "networkx", "sat", "cpsat")


@click.command()
@options.trick
@options.game
@click.option("--engine", type=click.Choice(ENGINES), default="auto", help="What searches.")
@click.option("--partial", is_flag=True, help="If it is impossible, save the best partial table.")
@click.option(
    "--symmetry",
    type=click.Choice(["cyclic"]),
    help="Only strategies that commute with adding 1, or with the game's symmetry.",
)
@click.option(
    "--pin", multiple=True, metavar="ROW|FILE", help='Require a row, such as "0 1 2: 1 0".'
)
@click.option("--forbid", multiple=True, metavar="ROW|FILE", help="Rule a row out.")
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
    for name in ("pin", "forbid"):
        settings[name] = [row for value in settings[name] for row in _rows(value)]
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


def _rows(value: str) -> list[str]:
    """A row as it is, or the rows in a file: one a line, with comments after #."""
    from synth.files.disk import read_whole

    if not value.startswith("@") and not os.path.isfile(value):  # noqa: PTH113 (Path's raises on long names)
        return [value]
    lines = read_whole(Path(value.removeprefix("@")), 64 << 20).splitlines()
    if not (rows := [row for line in lines if (row := line.partition("#")[0].strip())]):
        raise SynthError(
            f'{value.removeprefix("@")} is empty: it should hold rows such as "0 1 2: 1 0"'
        )
    return rows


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
