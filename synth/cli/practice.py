"""`synth practice`."""

from typing import Any

import click

import synth
from synth.cli import console, options


@click.command()
@click.argument("source", metavar="STRATEGY")
@options.trick
@options.game
@options.conventions
@click.option(
    "--hands",
    type=int,
    default=200,
    metavar="K",
    help="How many hands the drill holds.  [default: 200]",
)
@options.seed
@options.output("The HTML file to write.", required=True)
@options.as_json
def practice(
    source: str,
    variant: options.Settings,
    chosen: options.ChosenGame | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Write a web page on which to learn and practise a strategy.

    The page has a crib of the strategy, and drills the assistant's part or the magician's. It
    works offline. STRATEGY is a file, the name of a construction, or FILE.py:OBJECT.

    \b
    Example:
      synth practice pigeonhole -o cheney.html
    """
    game = options.game_expected_in_file(chosen, variant)
    return console.run(
        lambda progress: synth.practice(source, trick=game, progress=progress, **settings),
        as_json,
        lambda done: [
            f"Saved {done.output} ({done.title}). Open it in a browser.",
            *done.explanation,
        ],
    )
