"""`synth encode` and `synth decode`."""

from typing import Any

import click

from synth.cli import options
from synth.runtime.lazy import deferred

play = deferred("synth.cli.playing:play")


def _performer(command: options.Command) -> click.Command:
    """Make a command with the arguments that encode and decode share, listed here last first."""
    for decorate in (
        options.as_json,
        click.option("--explain", is_flag=True, help="Show the working, step by step."),
        options.conventions,
        options.game,
        options.trick,
        click.argument("cards", nargs=-1, metavar="[CARD]..."),
        click.argument("source", metavar="STRATEGY"),
    ):
        command = decorate(command)
    return click.command()(command)


@_performer
@click.option(
    "--all",
    "every",
    is_flag=True,
    help="List every display from which the magician would answer correctly.",
)
def encode(**arguments: Any) -> None:
    """Play the assistant: hide a card, and lay out the rest.

    STRATEGY is a file, the name of a construction, or FILE.py:OBJECT. With no cards, answer each
    line of standard input.

    Add pick=CARD for each card that the audience picks, and secret=N for its secret.
    For another game, give a situation as Python writes it.

    \b
    Example:
      synth encode pigeonhole KS 7S QH 8C 3D --explain
    """
    play("encode", **arguments)


@_performer
def decode(**arguments: Any) -> None:
    """Play the magician: name the card that a display hides.

    STRATEGY is a file, the name of a construction, or FILE.py:OBJECT. With no cards, answer each
    line of standard input.

    Write _ for a face-down card, and 7/1 for card 7 turned once.

    \b
    Example:
      synth decode pigeonhole 7S QH 8C 3D
    """
    play("decode", **arguments)
