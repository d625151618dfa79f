"""`synth encode` and `synth decode`."""

import json
import re
import sys
from collections.abc import Iterator
from typing import Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError


def _performer(command: options.Command) -> click.Command:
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
def encode(**arguments: Any) -> None:
    """Lay out a hand. With no cards, answer each line of standard input.

    Add pick=CARD for each card that the audience picks, and secret=N for its secret.
    For a game, give a situation as Python writes it.

    \b
    Example:
      synth encode pigeonhole KS 7S QH 8C 3D --explain
    """
    _perform("encode", **arguments)


@_performer
def decode(**arguments: Any) -> None:
    """Name what a display hides. With no cards, answer each line of standard input.

    A face-down card is _, and 7/1 is card 7 with one turn.

    \b
    Example:
      synth decode pigeonhole 7S QH 8C 3D
    """
    _perform("decode", **arguments)


def _lines() -> Iterator[tuple[str, str]]:
    from synth.files.disk import as_text
    from synth.files.notation import LONGEST_LINE

    stream = as_text(sys.stdin.buffer) if hasattr(sys.stdin.buffer, "peek") else sys.stdin  # type: ignore[arg-type]
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), ""), 1):
        if line.strip("\ufeff \t\r\n"):
            yield f"line {number}: ", line


def _perform(
    command: str,
    source: str,
    cards: tuple[str, ...],
    variant: options.Settings,
    chosen: options.Chosen | None,
    conventions: Any,
    as_json: bool,
    explain: bool,
) -> None:
    from synth.commands.perform import perform

    with console.progress() as progress:
        strategy = synth.load(
            source,
            options.the_files_game(chosen, variant),
            conventions=conventions,
            progress=progress,
        )
    for where, line in [("", " ".join(cards))] if cards else _lines():
        try:
            result = perform(command, strategy, line, conventions, explain)
        except SynthError as error:
            raise SynthError(f"{where}{error}") from None
        if as_json:
            click.echo(json.dumps(result.to_json()))
        else:
            text = "\n".join([*result.explanation, result.text])
            click.echo(_with_suits(text) if sys.stdout.isatty() else text)


def _with_suits(text: str) -> str:
    from synth.strategies.cards import SYMBOLS

    def paint(card: re.Match[str]) -> str:
        return click.style(
            card[1] + SYMBOLS[card[2]], fg="red" if card[2] in "DH" else None, bold=True
        )

    return re.sub(r"\b(10|[2-9AJQK])([CDHS])\b", paint, text)
