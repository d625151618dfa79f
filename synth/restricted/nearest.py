"""`--near`: keep as many rows of a given strategy as the rules and the constraints allow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synth.engines import Engine
from synth.hands import DOWN
from synth.model.graph import NOWHERE, ListedGraph
from synth.model.ranking import Array, faces, hands_of, shown_sets_of, ties
from synth.model.table import Table
from synth.restricted.cheapest import cheapest
from synth.restricted.pins import MOST_ORDERS, Constrained
from synth.runtime.watch import Watch


@dataclass
class Wishes:
    """The node and the order that would leave each row as it is, or NOWHERE if it must change."""

    nodes: Array
    orders: Array

    @cached_property
    def displays(self) -> tuple[Array, Array, Array]:
        """The rows with a wish, a number for each one's display, and each display's node."""
        rows = np.flatnonzero(self.nodes != NOWHERE)
        distinct, which = np.unique(
            self.nodes[rows] * MOST_ORDERS + self.orders[rows], return_inverse=True
        )
        return rows, which, distinct // MOST_ORDERS


def wishes_of(table: Table, problem: Constrained, watch: Watch) -> Wishes:
    trick, hands = table.trick, hands_of(table.trick)
    sets, orders = np.zeros((2, problem.graph.rows), np.int64)
    order_of: dict[tuple[int, int], int] = {}
    for start, cards in hands.blocks(trick.slots):
        watch.tick("reading the given strategy", start, hands.count)
        cards, codes = table.codes_of(start, cards)
        span = slice(start * trick.slots, start * trick.slots + len(codes))
        places = np.sort(table.places, axis=1)[codes, -trick.shown :]
        sets[span] = shown_sets_of(trick).ranks(np.take_along_axis(cards, places.T, axis=0))
        sets[span][codes == 0] = NOWHERE
        masks, shape = np.unique(ties(cards), return_inverse=True)
        keys, which = np.unique(codes.astype(np.int64) * len(masks) + shape, return_inverse=True)
        pairs = [(key // len(masks), int(masks[key % len(masks)])) for key in keys.tolist()]
        for code, mask in set(pairs) - order_of.keys():
            hand = faces(mask, trick.hand)
            laid = [DOWN if place == DOWN else hand[place] for place in table.places[code]]
            order = tuple(zip(laid, table.turns[code].tolist(), strict=True))
            order_of[code, mask] = code and problem.space.locate(order)[1]
        orders[span] = np.array([order_of[pair] for pair in pairs])[which]
    for row in np.flatnonzero(np.isin(sets, problem.named[:, 0])).tolist():
        sets[row] = problem.node_of.get((sets[row], orders[row]), sets[row])
    sets[~(problem.graph.ends == sets[:, None]).any(axis=1)] = NOWHERE
    return Wishes(sets, orders)


def keep_every_display(
    graph: ListedGraph, wishes: Wishes, engine: Engine, seed: int, watch: Watch
) -> tuple[Array, Array] | None:
    """Let one row keep each display, and match the others round them. If that works it is the best."""
    wishers, display, via = wishes.displays
    keepers, (nodes, kept) = np.empty(len(via), int), np.full((2, graph.rows), -1)
    keepers[display[::-1]] = wishers[::-1]
    nodes[keepers], kept[keepers] = via, wishes.orders[keepers]
    room, moving = (
        graph.capacity - np.bincount(via, minlength=len(graph.capacity)),
        np.flatnonzero(kept < 0),
    )
    if room.min() < 0:
        return None
    matching = (
        engine.search(ListedGraph(graph.ends[moving], room), seed, watch)[0]
        if len(moving)
        else None
    )
    if matching:
        columns = (matching.codes.astype(int) - 1) % graph.width
        nodes[moving] = np.where(matching.codes, graph.ends[moving, columns], NOWHERE)
    return None if matching and matching.crowded is not None else (nodes, kept)


def nearest(
    graph: ListedGraph, wishes: Wishes, seed: int, watch: Watch
) -> tuple[Array, Array] | None:
    """Each row's node, and the order that it keeps (or -1)."""
    watch.tick("changing the fewest rows")
    wishers, display, via = wishes.displays
    edge_rows, _, edge_nodes = graph.edges(seed)
    # At most one row keeps each display. If that many can, the uncontested rows need no search.
    uncontested = np.bincount(display)[display] == 1
    for settled in (uncontested, np.zeros_like(uncontested)):
        nodes, kept = np.full((2, graph.rows), -1)
        still, open_ = wishers[settled], wishers[~settled]
        nodes[still], kept[still] = wishes.nodes[still], wishes.orders[still]
        room = graph.capacity - np.bincount(nodes[still], minlength=len(graph.capacity))
        moving = nodes[edge_rows] == NOWHERE
        funnels, funnel = np.unique(display[~settled], return_inverse=True)
        rows = np.concatenate([open_, edge_rows[moving]])
        heads = np.concatenate([len(room) + funnel, edge_nodes[moving]])
        used = (
            cheapest(rows, heads, heads < len(room), room, via[funnels])
            if room.min() >= 0
            else None
        )
        if used is None:
            continue
        keepers = open_[used[: len(open_)]]
        nodes[rows[used]] = heads[used]
        nodes[keepers], kept[keepers] = wishes.nodes[keepers], wishes.orders[keepers]
        if len(still) + len(keepers) == len(via) or not settled.any():
            return nodes, kept
    return None
