"""Check that a strategy does what was asked of it, beyond being a strategy."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np

from synth.check.counts import layouts
from synth.check.findings import FaultError
from synth.check.hands import Array
from synth.check.recount import Cards, drawable_hands
from synth.check.rules import Card, Rules
from synth.trick import Trick

MOST_EDGES = 500_000


def check_row(
    trick: Trick, laid: Sequence[Card], named: Sequence[Card], pinned: bool, text: str
) -> None:
    if (tuple(named) in Rules(trick).starts(laid)) != pinned:
        raise FaultError("constraint", f"the strategy ignores {text!r}")


def check_balance(trick: Trick, codes: Array, places: Array) -> list[int]:
    """How often each place that may be hidden is."""
    uses = np.bincount(codes, minlength=len(places))
    counts = [int(uses[(places != place).all(axis=1)].sum()) for place in Rules(trick).may_hide]
    if max(counts) - min(counts) > 1:
        raise FaultError("constraint", f"the places are hidden {counts} times")
    return counts


class Row(NamedTuple):
    """A pin, or a forbidden row."""

    pinned: bool
    situation: tuple[Cards, Cards, int]
    laid: Sequence[Card]


def confirm_conflict(trick: Trick, rows: Sequence[Row]) -> bool:
    """Whether these rows are shown to admit no strategy. False means too large to tell."""
    rules = Rules(trick)
    pins = {(row.situation, min(rules.starts(row.laid))) for row in rows if row.pinned}
    banned = {(row.situation, min(rules.starts(row.laid))) for row in rows if not row.pinned}
    if pins & banned or any(len(set(side)) < len(pins) for side in zip(*pins, strict=True)):
        return True
    if (
        rules.ranked(trick.hand)
        * trick.secret
        * len(rules.picks)
        * layouts(rules, (1,) * rules.face_up)
        > MOST_EDGES
    ):
        return False
    import networkx as nx

    graph, pinned = nx.DiGraph(), dict(pins)
    for situation, displays in _open_displays(rules):
        graph.add_edge("source", situation, capacity=1)
        for display in displays:
            if pinned.get(situation, display) == display and (situation, display) not in banned:
                graph.add_edge(situation, display)
            graph.add_edge(display, "sink", capacity=1)
    if nx.maximum_flow_value(graph, "source", "sink") == graph.out_degree("source"):
        raise FaultError("constraint", "the rows that are said to conflict admit a strategy")
    return True


def _open_displays(rules: Rules) -> Iterator[tuple[tuple[Cards, Cards, int], list[Any]]]:
    trick, down = rules.trick, [-1] * (rules.length - rules.face_up)
    for hand, secret in product(drawable_hands(trick), range(trick.secret)):
        open_to: dict[Cards, set[Any]] = defaultdict(set)
        for pick in rules.picks:
            rows = permutations(
                [card for place, card in enumerate(hand) if place not in pick] + down
            )
            laid = product(rows, product(range(trick.rotations), repeat=rules.length))
            picked = tuple(hand[place] for place in pick) if rules.audience else ()
            open_to[picked] |= {min(rules.starts(list(zip(*pair, strict=True)))) for pair in laid}
        yield from (((hand, picked, secret), sorted(found)) for picked, found in open_to.items())
