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
@options.game
@options.conventions
@options.partial_csv
@options.orbits
@options.as_json
def convert(
    source: str,
    output: Path,
    variant: options.Settings,
    chosen: options.ChosenGame | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Write a strategy as a .json, .csv or .npz file.

    STRATEGY is a file, the name of a construction, or FILE.py:OBJECT. The ending of OUT sets the
    format. Nothing is checked: use `synth verify` for that.

    \b
    Example:
      synth convert strategy.json strategy.csv
    """
    game = options.game_expected_in_file(chosen, variant)
    with console.progress() as progress:
        result = synth.convert(source, output, game, progress=progress, **settings)
    return console.show(result, as_json, lambda done: [f"Saved {done.output} ({done.title})"])
