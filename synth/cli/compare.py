"""`synth compare`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.words import spell

if TYPE_CHECKING:
    from synth.study.agreement import Measures, Pair
    from synth.study.compare import Comparison

MOST_PAIRS = 10


@click.command()
@click.argument("strategies", nargs=-1, metavar="[STRATEGY]...")
@options.trick
@options.conventions
@options.seed
@options.time_limit
@options.as_json
def compare(
    strategies: tuple[str, ...], variant: options.Settings, as_json: bool, **settings: Any
) -> int:
    """Put found tables and constructions side by side.

    Besides files and constructions it takes found (a table searched for now), ends (one that hides
    only an end of the hand) and end-picking. With none named, it takes them all.

    \b
    Example:
      synth compare --deck 27 --hand 4
    """
    return console.run(
        lambda progress: synth.compare(strategies, variant, progress=progress, **settings),
        as_json,
        describe,
    )


def _figure(value: int | None) -> str:
    return "n/a" if value is None else spell(value)


def _strategy(row: "Measures") -> list[str]:
    valid = {True: "sampled" if row["check"] == "sampled" else "yes", False: "no", None: "?"}[
        row["valid"]
    ]
    places = row["hidden_places"] or []
    shares = " ".join(f"{100 * count / (sum(places) or 1):3.0f}" for count in places)
    figures = map(
        _figure, (row["served"], row["max_deck"], row["displays_used"], row["size_bytes"])
    )
    return [row["name"], valid, *figures, shares or "n/a"]


def _pair(pair: "Pair") -> list[str]:
    first = pair["first_difference"]
    hand, a, b = (
        " ".join("_" if card is None else str(card) for card in cards or "-")
        for cards in ((first["hand"], first["a"], first["b"]) if first else "---")
    )
    same = [spell(pair["same_hidden"]), spell(pair["same_display"])]
    return [pair["a"], pair["b"], *same, f"{hand}: {a} | {b}" if first else "none"]


def describe(result: "Comparison") -> Iterator[str]:
    limit = result.limit
    largest = _figure(limit["max_deck"])
    if limit["max_deck"] is None:
        largest = f"between {_figure(limit['lower'])} and {_figure(limit['upper'])}"
    yield f"{result.trick}: {spell(result.hands)} hands; the proven largest deck is {largest}\n"
    heads = ["strategy", "valid", "served", "max deck", "displays", "bytes", "place hidden, %"]
    yield from console.columns([heads, *map(_strategy, result.strategies)], left=2)
    for row in result.strategies:
        if row["note"]:
            yield f"  {row['name']}: {row['note']}"
        if "sizes_that_work" in row:
            bits = max((other["bits_passed"] or 0) for other in result.strategies)
            sizes = " ".join(f"({n},{k})" for n, k in row["sizes_that_work"])
            yield (
                f"    {row['audience_choices']} choices, {row['situations']} situations, 0 bits passed"
                + (f" (the others: {bits})" if bits else "")
            )
            yield f"    (cards, picks) that work, up to 30 cards: {sizes}"
    pairs = result.pairs
    if len(pairs) > MOST_PAIRS:
        valid = {row["name"] for row in result.strategies if row["valid"]}
        pairs = [pair for pair in pairs if {pair["a"], pair["b"]} <= valid] or pairs
    if pairs:
        yield ""
        heads = ["a", "b", "same hidden", "same display", "first difference"]
        yield from console.columns([heads, *map(_pair, pairs)], left=2)
    if len(pairs) < len(result.pairs):
        yield "  Pairs with an invalid strategy are in --json."
    yield from console.details(result)
