"""`synth identify`."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.cli.stream import typed_lines
from synth.words import flag, plural

if TYPE_CHECKING:
    from synth.learning.identify import Identification, Match

MOST_SHOWN = 8


@click.command()
@click.argument("file", metavar="FILE")
@options.some_of_trick("deck", "rotations")
@options.pack
@options.as_json
def identify(file: str, variant: options.Settings, pack: options.Settings, as_json: bool) -> int:
    """Work out a convention from performances, one a line as "7S QH 8C 3D: KS", or a CSV.

    FILE may be - for standard input.

    \b
    Example:
      synth identify experiments/performances.txt
    """
    source: Any = [line for _, line in typed_lines()] if file == "-" else file
    return console.show(synth.identify(source, **variant, **pack), as_json, describe)


def _words(match: "Match") -> str:
    return shlex.join([match["strategy"], *match["options"]])


def _some(values: list[str]) -> str:
    return " | ".join(values[:MOST_SHOWN]) + f" | and {len(values) - MOST_SHOWN:,} more" * (
        len(values) > MOST_SHOWN
    )


def describe(result: "Identification") -> Iterator[str]:
    lines, count = plural(result.lines, "performance"), len(result.matches)
    if not count:
        yield console.headline("no match", f"no convention fits the {lines}. The nearest:")
    elif count == 1:
        yield f"One convention fits the {lines}:"
    else:
        yield f"{'' if result.complete else 'Over '}{count:,} conventions fit the {lines}:"
    yield from (f"  {_words(match)}" for match in result.matches[:MOST_SHOWN])
    yield from ["  ... and more, in --json."] * (count > MOST_SHOWN)
    for near in result.nearest:
        yield f"  {_words(near)}, but for {plural(len(near['disagree']), 'line')}:"
        for line in near["disagree"][:MOST_SHOWN]:
            yield f"    line {line['line']}, {line['text']}: it names {line['names'] or 'no card'}"
    for name, values in result.open.items():
        yield f"Still open: {name if name == 'strategy' else flag(name)} {_some(values)}"
    if result.telling_hand:
        yield f"To tell them apart, ask for the hand {result.telling_hand}"
    elif count > 1:
        yield "They read each other rightly on all the hands tried."
