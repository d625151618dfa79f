"""`synth convert`."""

from pathlib import Path
from typing import Any

import click

import synth
from synth.cli import console, options


@click.command()
@click.argument("source", metavar="STRATEGY")
@click.argument("output", metavar="OUT", type=options.PATH)
@options.trick
@options.conventions
@options.partial_csv
@click.option("--orbits", is_flag=True, help="Write a cyclic table as one row for each orbit.")
@options.as_json
def convert(
    source: str, output: Path, variant: options.Settings, as_json: bool, **settings: Any
) -> int:
    """Write a strategy as .json, .csv or .npz.

    \b
    Example:
      synth convert strategy.json strategy.csv
    """
    with console.progress() as progress:
        result = synth.convert(source, output, variant, progress=progress, **settings)
    return console.show(
        result, as_json, lambda done: [f"Saved {done.output} ({done.title or 'a game'})"]
    )
