"""`synth encode` and `synth decode`."""

import json
import re
import sys
from itertools import chain, islice
from typing import Any

import click

import synth
from synth.cli import console, options
from synth.cli.stream import answer_each, typed_lines
from synth.errors import SynthError
from synth.strategies.cards import SYMBOLS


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
@click.option("--all", "every", is_flag=True, help="List every display that would be read rightly.")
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


def _perform(
    command: str,
    source: str,
    cards: tuple[str, ...],
    variant: options.Settings,
    chosen: options.ChosenGame | None,
    conventions: Any,
    as_json: bool,
    explain: bool,
    every: bool = False,
) -> None:
    from synth.commands.perform import perform, sized_by
    from synth.files.sources import is_file

    lines = iter([("", " ".join(cards))]) if cards else typed_lines()
    options_given = options.game_expected_in_file(chosen, variant)
    first = [] if is_file(source) or "hand" in variant else list(islice(lines, 1))
    for _, line in first:
        options_given = sized_by(command, line, source, options_given)
    with console.progress() as progress:
        strategy = synth.load(source, options_given, conventions=conventions, progress=progress)

    def answer(where: str, line: str, named: bool) -> None:
        try:
            result = perform(command, strategy, line, conventions, explain, named, every)
        except SynthError as error:
            raise SynthError(f"{where}{error}") from None
        if as_json:
            click.echo(json.dumps(result.to_json()))
        else:
            text = "\n".join([*result.explanation, result.text])
            click.echo(_with_suits(text) if sys.stdout.isatty() and strategy.trick else text)

    trick = strategy.trick
    may_have_names = (
        trick and trick.face_down and conventions.or_naming(strategy.naming).names(trick.deck)
    )
    answer_each(chain(first, lines), answer, None if may_have_names else False)


def _with_suits(text: str) -> str:
    def paint(card: re.Match[str]) -> str:
        return click.style(
            card[1] + SYMBOLS[card[2]], fg="red" if card[2] in "DH" else None, bold=True
        )

    return re.sub(r"\b(10|[2-9AJQK])([CDHS])\b", paint, text)
