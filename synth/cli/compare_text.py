"""What `synth compare` prints: the strategies, how far each pair agrees, and which are the same.

The more strategies there are, the less is said of each. The JSON result always has everything.
"""

from collections.abc import Iterator, Sequence
from math import ceil
from statistics import mean
from typing import Any

from synth.cli import console
from synth.commands.comparison.agreement import Pair
from synth.commands.comparison.arena import Measures
from synth.commands.comparison.compare import Comparison
from synth.commands.comparison.matrix import KEY
from synth.rules.mistakes import brief
from synth.rules.values import from_json
from synth.words import spell

MOST_STRATEGIES_LISTED = 8
MOST_PAIRS_LISTED = 10
WIDEST_MATRIX = 20
WIDEST_HEAT_MAP = 50
SHADES = " ░▒▓█"


def describe(result: Comparison) -> Iterator[str]:
    heading = f"{result.title}: {spell(result.hands)} {'hands' if result.trick else 'situations'}"
    if limit := result.limit:
        largest = _figure(limit["max_deck"])
        if limit["max_deck"] is None:
            largest = f"between {_figure(limit['lower'])} and {_figure(limit['upper'])}"
        if limit["upper"] is None:
            largest = f"at least {_figure(limit['lower'])}"
        heading += f"; the proven largest deck is {largest}"
    yield heading
    yield ""
    strategies = [strategy for strategy in result.strategies if "game" not in strategy]
    if len(strategies) > MOST_STRATEGIES_LISTED:
        yield from _summary(strategies, result)
        yield from _agreement_grid(result)
    else:
        yield from _strategy_table(strategies)
        yield from _pair_table(result)
    yield from _equivalences(result)
    yield from _end_picking(result)
    yield from console.details(result)


def _figure(value: int | None) -> str:
    return "n/a" if value is None else spell(value)


def _strategy_table(strategies: list[Measures]) -> Iterator[str]:
    if not strategies:
        return
    headings = ["strategy", "valid", "served", "max deck", "displays", "bytes", "place hidden, %"]
    yield from console.columns([headings, *map(_strategy_row, strategies)], left=2)
    for strategy in strategies:
        if strategy["note"]:
            yield f"  {strategy['name']}: {strategy['note']}"


def _strategy_row(strategy: Measures) -> list[str]:
    yes = "sampled" if strategy["check"] == "sampled" else "yes"
    times_hidden = strategy["hidden_places"] or []
    total = sum(times_hidden) or 1
    percentages = " ".join(f"{100 * times / total:3.0f}" for times in times_hidden)
    return [
        strategy["name"],
        {True: yes, False: "no", None: "?"}[strategy["valid"]],
        _figure(strategy["served"]),
        _figure(strategy["max_deck"]),
        _figure(strategy["displays_used"]),
        _figure(strategy["size_bytes"]),
        percentages or "n/a",
    ]


def _summary(strategies: list[Measures], result: Comparison) -> Iterator[str]:
    """List only the strategies not proved valid, and give the range of agreement between pairs."""
    unproved = [one for one in strategies if not one["valid"] or one["check"] == "sampled"]
    yield (
        f"{len(strategies):,} strategies, of which {len(strategies) - len(unproved):,} are "
        "valid. --json lists every strategy and every pair."
    )
    yield from _strategy_table(unproved[:MOST_STRATEGIES_LISTED])
    if len(unproved) > MOST_STRATEGIES_LISTED:
        yield f"  ... and {len(unproved) - MOST_STRATEGIES_LISTED:,} more"
    for what, counts in (
        (
            "hide the same cards",
            [pair["same_hidden"] for pair in result.pairs if pair["same_hidden"] is not None],
        ),
        ("show the same display", [pair["same_display"] for pair in result.pairs]),
    ):
        if counts:
            yield (
                f"Any two {what} on {min(counts):,} to {max(counts):,} hands, "
                f"{mean(counts):,.1f} on average."
            )


def _pair_table(result: Comparison) -> Iterator[str]:
    """List every pair. If that is too many, list the valid pairs, or failing that draw a grid."""
    pairs = result.pairs
    if len(pairs) > MOST_PAIRS_LISTED:
        valid = {strategy["name"] for strategy in result.strategies if strategy["valid"]}
        valid_pairs = [pair for pair in pairs if {pair["a"], pair["b"]} <= valid]
        pairs = valid_pairs or pairs
    if len(pairs) > MOST_PAIRS_LISTED:
        yield from _agreement_grid(result)
    elif pairs:
        yield ""
        headings = ["a", "b", "same hidden", "same display", "first difference"]
        yield from console.columns([headings, *(_pair_row(pair, result) for pair in pairs)], left=2)
        if len(pairs) < len(result.pairs):
            yield "  Pairs with an invalid strategy are in --json."


def _pair_row(pair: Pair, result: Comparison) -> list[str]:
    difference = "none"
    if first := pair["first_difference"]:
        write = _cards if result.trick else _value
        difference = f"{write(first['hand'])}: {write(first['a'])} | {write(first['b'])}"
    same_hidden = _figure(pair["same_hidden"])
    same_display = spell(pair["same_display"])
    return [pair["a"], pair["b"], same_hidden, same_display, difference]


def _value(stated: Any) -> str:
    return "-" if stated is None else brief(from_json(stated))


def _cards(cards: Any) -> str:
    """Write a hand or a display, with _ for a face-down card and - if there is no display."""
    if not cards:
        return "-"
    return " ".join("_" if card is None else str(card) for card in cards)


def _agreement_grid(result: Comparison) -> Iterator[str]:
    """Show the share of hands on which each pair agrees: in figures if they fit, else in shades."""
    names, shares = result.agreement()
    if len(names) > WIDEST_MATRIX:
        yield from _heat_map(names, shares)
    elif names:
        yield ""
        yield f"Hands on which two agree, in %. {KEY}"
        rows: list[list[object]] = [["", *range(1, len(names) + 1)]]
        for number, (name, row) in enumerate(zip(names, shares, strict=True), 1):
            rows.append([f"{number} {name}", *(round(100 * share) for share in row)])
        yield from console.columns(rows)


def _heat_map(names: Sequence[str], shares: Sequence[Sequence[float]]) -> Iterator[str]:
    """Draw one character for each square block of pairs, shaded by the block's largest share."""
    side = ceil(len(names) / WIDEST_HEAT_MAP)
    blocks = [slice(start, start + side) for start in range(0, len(names), side)]
    caption = f"Hands on which two agree, in fifths: '{SHADES}'. {KEY}"
    if side > 1:
        caption += f" Each mark is the largest of {side} by {side} pairs; -o saves all."
    yield ""
    yield caption
    for down in blocks:
        marks = ""
        for across in blocks:
            largest = max(max(row[across]) for row in shares[down])
            marks += SHADES[min(int(5 * largest), 4)]
        yield f"{marks}  {names[down.start]}"


def _equivalences(result: Comparison) -> Iterator[str]:
    """Say which valid strategies differ only by a relabelling, or in the orders that they show."""
    if result.same is None:
        yield "\nThese have too many rows to look for relabellings."
        return
    if not result.same:
        if result.pairs and not result.trick:
            yield "\nNo two valid ones are the same."
        elif result.pairs:
            yield "\nNo two valid ones are the same, even up to relabelling and reordering the shown cards."
        return
    yield ""
    for same in result.same[:MOST_PAIRS_LISTED]:
        sentence = f"{same['b']} is the same as {same['a']}"
        if same["up_to"] == "nothing":
            yield sentence
        elif same["up_to"] == "orders":
            yield f"{sentence} up to the orders of the shown cards"
        else:
            relabelling = enumerate(same["relabelling"] or [])
            moved = ", ".join(f"{old}->{new}" for old, new in relabelling if old != new)
            yield f"{sentence} up to {same['up_to']}: {moved}"
    if len(result.same) > MOST_PAIRS_LISTED:
        yield f"... and {len(result.same) - MOST_PAIRS_LISTED:,} more, in --json."


def _end_picking(result: Comparison) -> Iterator[str]:
    """Describe end-picking apart from the table, since it is another game."""
    for force in result.strategies:
        if "game" not in force:
            continue
        yield ""
        yield f"{force['name']} does not play this trick. It is {force['note']}."
        counts = f"{force['audience_choices']} choices, {force['situations']} situations"
        bits = max(strategy["bits_passed"] or 0 for strategy in result.strategies)
        others = f" (the others: {bits})" if bits else ""
        yield f"  {counts}, 0 bits passed{others}"
        sizes = " ".join(f"({cards},{picks})" for cards, picks in force["sizes_that_work"])
        yield f"  (cards, picks) that work, up to 30 cards: {sizes}"
