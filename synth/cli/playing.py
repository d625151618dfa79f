"""The work of `synth encode` and `synth decode`: load a strategy, and answer each line."""

import json
import re
import sys
from collections.abc import Iterator
from itertools import chain

import click

from synth.cli import console, options
from synth.cli.stream import Line, answer_in_notation, typed_blocks
from synth.commands.perform import LinePlayer, sized_by
from synth.commands.sources.resolve import is_file, load
from synth.errors import SynthError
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
    blocks = iter([[(0, " ".join(cards))]]) if cards else typed_blocks()
    game = options.game_expected_in_file(chosen, variant)
    if not is_file(source) and "hand" not in variant:
        # A construction plays any size of hand, so the first line must show which is meant.
        first = next(blocks, None)
        if first is not None:
            _, first_text = first[0]
            game = sized_by(command, first_text, source, game)
            blocks = chain([first], blocks)
    with console.progress() as progress:
        strategy = load(source, game, conventions=conventions, progress=progress)
    trick = strategy.trick
    player = LinePlayer(command, strategy, conventions, explain, every)
    paints_cards = trick is not None and not as_json and sys.stdout.isatty()
    if every or not strategy.answers_quickly:
        # No answer should wait for a slow one that comes after it.
        blocks = ([line] for block in blocks for line in block)

    def answer(block: list[Line], named: list[bool]) -> None:
        lines = [line for _, line in block]
        if as_json:
            texts = (json.dumps(result.to_json()) for result in player.results(lines, named))
            _print_answers(block, texts)
        elif paints_cards:
            _print_answers(block, map(_with_suit_symbols, player.texts(lines, named)))
        else:
            _print_answers(block, player.texts(lines, named))

    # A line shows whether it uses names or numbers, unless all of its cards are face down.
    if trick and trick.face_down and conventions.or_naming(strategy.naming).names(trick.deck):
        answer_in_notation(blocks, answer)
    else:
        for block in blocks:
            answer(block, [False] * len(block))


def _print_answers(block: list[Line], answers: Iterator[str]) -> None:
    """Print the answers to a block in one write. A bad line is named after the answers before it."""
    given = []
    try:
        for text in answers:
            given.append(text)
    except SynthError as error:
        number, _ = block[len(given)]
        where = f"line {number}: " if number else ""
        raise SynthError(f"{where}{error}") from None
    finally:
        if given:
            click.echo("\n".join(given))


def _with_suit_symbols(text: str) -> str:
    """Replace the suit's letter in each card's name by its symbol, and colour the red cards."""

    def paint(card: re.Match[str]) -> str:
        rank, suit = card.groups()
        return click.style(rank + SYMBOLS[suit], fg="red" if suit in "DH" else None, bold=True)

    return re.sub(r"\b(10|[2-9AJQK])([CDHS])\b", paint, text)
