"""`synth compare`."""

from typing import Any

import click

import synth
from synth.cli import console, options
from synth.runtime.lazy import deferred

describe = deferred("synth.cli.compare_text:describe")


@click.command()
@click.argument("strategies", nargs=-1, metavar="[STRATEGY]...")
@options.trick
@options.game
@options.conventions
@options.seed
@options.time_limit
@options.output("Save how often each pair agrees, as .csv or as a .png, .svg or .pdf heat map.")
@options.as_json
def compare(
    strategies: tuple[str, ...],
    variant: options.Settings,
    chosen: options.ChosenGame | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Put found tables and constructions side by side.

    \b
    A STRATEGY is a file, the name of a construction, FILE.py[:OBJECT], or one of:
      found        a table that is searched for now
      ends         the same, but hiding only the lowest or the highest card
      end-picking  the force of `synth end-picking`, which is another game

    With none given, compare those three and every construction. With --game, all play by its rules.

    \b
    Example:
      synth compare --deck 27 --hand 4
      synth compare --game higher_or_lower --set hand=3 --deck 8
    """
    game = options.game_expected_in_file(chosen, variant)
    return console.run(
        lambda progress: synth.compare(strategies, game, progress=progress, **settings),
        as_json,
        describe,
    )
