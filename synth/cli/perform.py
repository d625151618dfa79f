"""`synth encode` and `synth decode`."""

import json
import re
import sys
import threading
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

import click

import synth
from synth.cli import console, options
from synth.errors import SynthError
from synth.strategies.cards import DECK, NAME, SYMBOLS

PATIENCE = 1.0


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
    from synth.commands.perform import perform, sized_by

    lines = iter([("", " ".join(cards))]) if cards else _lines()
    options_given, is_file = (
        options.the_files_game(chosen, variant),
        "." in source and ".py:" not in source,
    )
    first = [] if is_file or "hand" in variant else list(islice(lines, 1))
    for _, line in first:
        options_given = sized_by(command, line, source, options_given)
    with console.progress() as progress:
        strategy = synth.load(source, options_given, conventions=conventions, progress=progress)

    def answer(where: str, line: str, named: bool) -> None:
        try:
            result = perform(command, strategy, line, conventions, explain, named)
        except SynthError as error:
            raise SynthError(f"{where}{error}") from None
        if as_json:
            click.echo(json.dumps(result.to_json()))
        else:
            text = "\n".join([*result.explanation, result.text])
            click.echo(_with_suits(text) if sys.stdout.isatty() and strategy.trick else text)

    may_have_names = bool(
        strategy.trick and strategy.trick.deck == DECK and strategy.trick.face_down
    )
    _answer_each(chain(first, lines), answer, None if may_have_names else False)


def _answer_each(
    lines: Iterator[tuple[str, str]], answer: Callable[[str, str, bool], None], named: bool | None
) -> None:
    """A line with every card face down is answered in the notation of the lines round it.

    If it comes first, it waits a moment for one. With none to go by, it gets a name.
    """
    held, turn, failures = list[tuple[str, str]](), threading.Lock(), list[Exception]()

    def release(named: bool) -> None:
        with turn:
            try:
                while held and not failures:
                    answer(*held.pop(0), named)
            except (SynthError, OSError) as error:
                failures.append(error)

    timer, watching = threading.Timer(PATIENCE, release, [True]), named is None
    timer.daemon = True
    for where, line in lines:
        if watching and re.search(
            r"[^\W_]|[♠-♧🂠-🃟]", shown := re.sub(r"/[0-9]+|(?i:null)", "", line)
        ):
            named = bool(NAME.search(shown.upper()))
        with turn:
            held.append((where, line))
        if named is None and timer.ident is None:
            timer.start()
        elif named is not None or not timer.is_alive():
            release(named is not False)
        if failures:
            break
    timer.cancel()
    release(named is not False)
    for error in failures:
        raise error


def _with_suits(text: str) -> str:
    def paint(card: re.Match[str]) -> str:
        return click.style(
            card[1] + SYMBOLS[card[2]], fg="red" if card[2] in "DH" else None, bold=True
        )

    return re.sub(r"\b(10|[2-9AJQK])([CDHS])\b", paint, text)
