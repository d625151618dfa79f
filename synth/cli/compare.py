"""`synth compare`."""

from collections.abc import Iterator
from statistics import mean
from typing import TYPE_CHECKING, Any

import click

import synth
from synth.cli import console, options
from synth.words import spell

if TYPE_CHECKING:
    from synth.comparison.agreement import Measures, Pair
    from synth.comparison.compare import Comparison

MOST_PAIRS, HANDFUL, MOST_FIGURES, MOST_SHADES = 10, 8, 20, 50
SHADES = " ░▒▓█"


@click.command()
@click.argument("strategies", nargs=-1, metavar="[STRATEGY]...")
@options.trick
@options.conventions
@options.seed
@options.time_limit
@options.output("Save how far each pair agrees, as .csv or as a .png, .svg or .pdf heat map.")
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
    rows = [row for row in result.strategies if "game" not in row]
    many = len(rows) > HANDFUL
    yield from _summary(rows, result) if many else _table(rows)
    yield from _matrix(result) if many else _pairs(result)
    yield from _likenesses(result)
    for row in (row for row in result.strategies if "game" in row):
        bits = max((other["bits_passed"] or 0) for other in result.strategies)
        sizes = " ".join(f"({n},{k})" for n, k in row["sizes_that_work"])
        yield f"\n{row['name']} does not play this trick. It is {row['note']}."
        yield (
            f"  {row['audience_choices']} choices, {row['situations']} situations, 0 bits passed"
            + (f" (the others: {bits})" if bits else "")
        )
        yield f"  (cards, picks) that work, up to 30 cards: {sizes}"
    yield from console.details(result)


def _table(rows: list["Measures"]) -> Iterator[str]:
    heads = ["strategy", "valid", "served", "max deck", "displays", "bytes", "place hidden, %"]
    yield from console.columns([heads, *map(_strategy, rows)], left=2) if rows else ()
    yield from (f"  {row['name']}: {row['note']}" for row in rows if row["note"])


def _summary(rows: list["Measures"], result: "Comparison") -> Iterator[str]:
    others = [row for row in rows if not row["valid"] or row["check"] == "sampled"]
    yield (
        f"{len(rows):,} strategies, of which {len(rows) - len(others):,} are "
        "valid. --json has each, and each pair."
    )
    yield from _table(others[:HANDFUL])
    yield from [f"  ... and {len(others) - HANDFUL:,} more"] * (len(others) > HANDFUL)
    for what, counts in (
        ("hide the same", [pair["same_hidden"] for pair in result.pairs]),
        ("show the same", [pair["same_display"] for pair in result.pairs]),
    ):
        if counts:
            yield (
                f"Any two {what} on {min(counts):,} to {max(counts):,} hands, "
                f"{mean(counts):,.1f} on average."
            )


def _matrix(result: "Comparison") -> Iterator[str]:
    from synth.comparison.matrix import KEY

    names, shares = result.agreement()
    if 0 < len(names) <= MOST_FIGURES:
        yield f"\nHands in common, %. {KEY}"
        rows = (
            [f"{n} {name}", *(round(100 * share) for share in row)]
            for n, (name, row) in enumerate(zip(names, shares, strict=True), 1)
        )
        yield from console.columns([["", *range(1, len(names) + 1)], *rows])
    elif names:
        step = -(-len(names) // MOST_SHADES)
        blocks = [slice(start, start + step) for start in range(0, len(names), step)]
        each = f" Each mark is the most among {step} by {step}; -o saves all." * (step > 1)
        yield f"\nHands in common, in fifths: '{SHADES}'. {KEY}{each}"
        for down in blocks:
            most = (max(max(row[across]) for row in shares[down]) for across in blocks)
            yield "".join(SHADES[min(int(5 * share), 4)] for share in most) + f"  {names[down][0]}"


def _pairs(result: "Comparison") -> Iterator[str]:
    pairs = result.pairs
    if len(pairs) > MOST_PAIRS:
        valid = {row["name"] for row in result.strategies if row["valid"]}
        pairs = [pair for pair in pairs if {pair["a"], pair["b"]} <= valid] or pairs
    if len(pairs) > MOST_PAIRS:
        yield from _matrix(result)
    elif pairs:
        yield ""
        heads = ["a", "b", "same hidden", "same display", "first difference"]
        yield from console.columns([heads, *map(_pair, pairs)], left=2)
        yield from ["  Pairs with an invalid strategy are in --json."] * (
            len(pairs) < len(result.pairs)
        )


def _likenesses(result: "Comparison") -> Iterator[str]:
    if result.same is None:
        yield "\nThese have too many rows to look for relabellings."
    elif not result.same and len(result.pairs):
        yield "\nNo two valid ones are the same, even up to relabelling and the orders."
    for number, like in enumerate(same := result.same or []):
        if number == MOST_PAIRS:
            yield f"... and {len(same) - number:,} more, in --json."
            break
        moved = ", ".join(
            f"{old}->{new}" for old, new in enumerate(like["relabelling"] or []) if old != new
        )
        sense = {"nothing": "", "orders": " up to the orders alone"}.get(
            like["up_to"], f" up to {like['up_to']}: {moved}"
        )
        yield "\n" * (not number) + f"{like['b']} is the same as {like['a']}{sense}"
