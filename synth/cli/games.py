"""`synth games`."""

import textwrap
from collections.abc import Iterator

import click

import synth
from synth.cli import console, options


@click.command()
@options.as_json
def games(as_json: bool) -> int:
    """List the games that --game knows by name.

    \b
    Example:
      synth games
    """
    return console.show(synth.gallery(), as_json, describe)


def describe(gallery: "synth.Gallery") -> Iterator[str]:
    for game in gallery.games:
        yield f"{game['name']} ({', '.join(game['settings'])})"
        for text in (game["story"], f"Source: {game['source']}"):
            yield textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="  ")
