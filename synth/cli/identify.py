"""`synth identify`."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.runtime.lazy import deferred
from synth.words import flag, plural

if TYPE_CHECKING:
    from synth.learning.identify import Identification, Match

typed_lines = deferred("synth.cli.stream:typed_lines")

MOST_SHOWN = 8


@click.command()
@click.argument("file", metavar="FILE")
@options.some_of_trick("deck", "rotations")
@options.pack
@options.as_json
def identify(file: str, variant: options.Settings, pack: options.Settings, as_json: bool) -> int:
    """Work out a performer's convention from performances.

    FILE has one performance a line: the cards shown, then the hidden card, as in
    "7S QH 8C 3D: KS". It may also be a .csv file, or - for standard input.

    \b
    Example:
      synth identify experiments/performances.txt
    """
    source: Any = [line for _, line in typed_lines()] if file == "-" else file
    return console.show(synth.identify(source, **variant, **pack), as_json, describe)


def describe(result: "Identification") -> Iterator[str]:
    performances = plural(result.lines, "performance")
    count = len(result.matches)
    if free := result.with_free_key:
        yield console.headline(
            "no match",
            f"no convention with a fixed place for the key card fits the {performances}.",
        )
        yield f"If that place is free to vary, {plural(len(free), 'convention')} would:"
        yield from (f"  {_as_arguments(match)}" for match in free[:MOST_SHOWN])
        if len(free) > MOST_SHOWN:
            yield "  ... and more, in --json."
        yield "To decode a performance with one, add its --key-position. With a fixed place, the nearest:"
    elif count == 0:
        yield console.headline("no match", f"no convention fits the {performances}. The nearest:")
    elif count == 1:
        yield f"One convention fits the {performances}:"
    else:
        over = "" if result.complete else "Over "
        yield f"{over}{count:,} conventions fit the {performances}:"
    for match in result.matches[:MOST_SHOWN]:
        yield f"  {_as_arguments(match)}"
    if count > MOST_SHOWN:
        yield "  ... and more, in --json."

    for near in result.nearest:
        yield f"  {_as_arguments(near)}, which fits all but {plural(len(near['disagree']), 'line')}:"
        for line in near["disagree"][:MOST_SHOWN]:
            yield f"    line {line['line']}, {line['text']}: it names {line['names'] or 'no card'}"

    for name, values in result.open.items():
        setting = name if name == "strategy" else flag(name)
        yield f"Still open: {setting} {_first_few(values)}"
    if result.telling_hand:
        yield f"To tell them apart, ask for the hand {result.telling_hand}"
    elif count > 1:
        yield "On all the hands tried, each of them decodes the others' displays correctly."


def _as_arguments(match: "Match") -> str:
    """Write a convention as it would be typed after `synth decode`."""
    return shlex.join([match["strategy"], *match["options"]])


def _first_few(values: list[str]) -> str:
    shown = values[:MOST_SHOWN]
    if len(values) > MOST_SHOWN:
        shown.append(f"and {len(values) - MOST_SHOWN:,} more")
    return " | ".join(shown)
