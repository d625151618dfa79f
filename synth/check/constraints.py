"""Check that a strategy does what was asked of it, beyond being a strategy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from synth.check.findings import FaultError
from synth.check.hands import Array
from synth.check.table_rules import TableRules
from synth.referee.check import Cards, Order, shape_of
from synth.trick import Trick

MOST_EDGES = 500_000


def check_row(trick: Trick, laid: Order, named: Order, pinned: bool, text: str) -> None:
    rules = TableRules(trick)
    if (rules.as_seen(named) == rules.as_seen(laid)) != pinned:
        raise FaultError("constraint", f"the strategy ignores {text!r}")


def check_balance(trick: Trick, codes: Array, places: Array) -> list[int]:
    """How often each place that may be hidden is."""
    uses = np.bincount(codes, minlength=len(places))
    counts = [
        int(uses[(places != place).all(axis=1)].sum()) for place in TableRules(trick).may_hide
    ]
    if max(counts) - min(counts) > 1:
        raise FaultError("constraint", f"the places are hidden {counts} times")
    return counts


class Row(NamedTuple):
    """A pin, or a forbidden row."""

    pinned: bool
    situation: tuple[Cards, Cards, int]
    laid: Order


def confirm_conflict(trick: Trick, rows: Sequence[Row]) -> bool:
    """Whether these rows are shown to admit no strategy. False means too large to tell."""
    rules = TableRules(trick)
    pins = {(row.situation, rules.as_seen(row.laid)) for row in rows if row.pinned}
    banned = {(row.situation, rules.as_seen(row.laid)) for row in rows if not row.pinned}
    if pins & banned or any(len(set(side)) < len(pins) for side in zip(*pins, strict=True)):
        return True
    orders = rules.count_orders((1,) * rules.shown + shape_of(rules.blanks), rules.rotations)
    if rules.ranked(trick.hand) * trick.secret * len(rules.picks) * orders > MOST_EDGES:
        return False
    import networkx as nx

    graph, pinned = nx.DiGraph(), dict(pins)
    for situation in trick.situations():
        graph.add_edge("source", situation, capacity=1)
        for display in map(rules.as_seen, trick.moves(situation)):
            if pinned.get(situation, display) == display and (situation, display) not in banned:
                graph.add_edge(situation, display)
            graph.add_edge(display, "sink", capacity=1)
    if nx.maximum_flow_value(graph, "source", "sink") == graph.out_degree("source"):
        raise FaultError("constraint", "the rows that are said to conflict admit a strategy")
    return True
