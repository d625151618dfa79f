"""`synth practice`."""

from typing import Any

import click

import synth
from synth.cli import console, options


@click.command()
@click.argument("source", metavar="STRATEGY")
@options.trick
@options.conventions
@click.option(
    "--hands", type=int, default=200, metavar="K", help="How many to deal.  [default: 200]"
)
@options.seed
@options.output("The page to write.", required=True)
@options.as_json
def practice(source: str, variant: options.Settings, as_json: bool, **settings: Any) -> int:
    """Write a page with a crib and a drill for either role. It works offline.

    \b
    Example:
      synth practice pigeonhole -o cheney.html
    """
    return console.run(
        lambda progress: synth.practice(source, trick=variant, progress=progress, **settings),
        as_json,
        lambda done: [f"Saved {done.output} ({done.title}). Open it in a browser."],
    )
