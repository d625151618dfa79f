"""The work of `synth encode` and `synth decode`: load a strategy, and answer each line."""

import json
import re
import sys
from itertools import chain

import click

from synth.cli import console, options
from synth.cli.stream import answer_each, typed_lines
from synth.commands.perform import perform, sized_by
from synth.errors import SynthError
from synth.files.sources import is_file, load
from synth.strategies.cards import SYMBOLS, Conventions


def play(
    command: str,
    source: str,
    cards: tuple[str, ...],
    variant: options.Settings,
    chosen: options.ChosenGame | None,
    conventions: Conventions,
    as_json: bool,
    explain: bool,
    every: bool = False,
) -> None:
    """Answer the cards on the command line or, if there are none, each line of standard input."""
    lines = iter([("", " ".join(cards))]) if cards else typed_lines()
    game = options.game_expected_in_file(chosen, variant)
    if not is_file(source) and "hand" not in variant:
        # A construction plays any size of hand, so the first line must show which is meant.
        first = next(lines, None)
        if first is not None:
            _, first_text = first
            game = sized_by(command, first_text, source, game)
            lines = chain([first], lines)
    with console.progress() as progress:
        strategy = load(source, game, conventions=conventions, progress=progress)
    trick = strategy.trick

    def answer(where: str, line: str, named: bool) -> None:
        try:
            result = perform(command, strategy, line, conventions, explain, named, every)
        except SynthError as error:
            raise SynthError(f"{where}{error}") from None
        if as_json:
            click.echo(json.dumps(result.to_json()))
        else:
            text = "\n".join([*result.explanation, result.text])
            click.echo(_with_suit_symbols(text) if trick and sys.stdout.isatty() else text)

    # A line shows whether it uses names or numbers, unless all of its cards are face down.
    if trick and trick.face_down and conventions.or_naming(strategy.naming).names(trick.deck):
        answer_each(lines, answer)
    else:
        for where, line in lines:
            answer(where, line, named=False)


def _with_suit_symbols(text: str) -> str:
    """Replace the suit's letter in each card's name by its symbol, and colour the red cards."""

    def paint(card: re.Match[str]) -> str:
        rank, suit = card.groups()
        return click.style(rank + SYMBOLS[suit], fg="red" if suit in "DH" else None, bold=True)

    return re.sub(r"\b(10|[2-9AJQK])([CDHS])\b", paint, text)
