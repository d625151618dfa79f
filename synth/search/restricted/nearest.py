"""`--near`: keep as many rows of a given strategy as the rules and the constraints allow.

A row's **wish** is the display that the given strategy has for it. That strategy may be invalid, so
several rows may wish for one display, and then at most one of them keeps it.
"""

import numpy as np

from synth.model.graph import NOWHERE, ListedGraph
from synth.model.ranking import Array, hands_of, lowest_hand, shown_sets_of, ties
from synth.model.table import Table
from synth.rules.hands import DOWN
from synth.runtime.watch import Watch
from synth.search.engines import Engine
from synth.search.restricted.cheapest import cheapest
from synth.search.restricted.pinned import ANY_DISPLAY, Assignment, PinnedSpace, nodes_taken
from synth.search.restricted.space import MOST_ORDERS, Space


class Wishes:
    """The display that would leave each row as it is."""

    def __init__(self, nodes: Array, numbers: Array) -> None:
        self.nodes = nodes
        """For each row, the node of its wish, or NOWHERE if the row must change."""
        self.numbers = numbers
        """For each row, the number of its wish among the orders of the shown set."""
        self.rows = np.flatnonzero(nodes != NOWHERE)
        """The rows that have a wish."""
        keys = nodes[self.rows] * MOST_ORDERS + numbers[self.rows]
        distinct, displays = np.unique(keys, return_inverse=True)
        self.displays = displays
        """For each of those rows, which of the wished displays is its own."""
        self.display_nodes = distinct // MOST_ORDERS
        """For each wished display, its node."""

    def grant(self, rows: Array, graph: ListedGraph) -> tuple[Array, Array, Array]:
        """Let just these rows keep their displays.

        Return the `nodes` and `kept` of an Assignment so far, and the room left in each node.
        """
        nodes = np.full(graph.rows, NOWHERE)
        kept = np.full(graph.rows, ANY_DISPLAY)
        nodes[rows] = self.nodes[rows]
        kept[rows] = self.numbers[rows]
        room = graph.capacity - np.bincount(nodes[rows], minlength=len(graph.capacity))
        return nodes, kept, room


def wishes_of(table: Table, pinned: PinnedSpace, watch: Watch) -> Wishes:
    """Find each row's display in the graph. A row with no edge that leads there has no wish."""
    nodes, numbers = _locate_rows(table, pinned.space, watch)
    for row in np.flatnonzero(np.isin(nodes, pinned.homes_of_named)).tolist():
        nodes[row] = pinned.node_of.get((nodes[row], numbers[row]), nodes[row])
    has_an_edge = (pinned.graph.ends == nodes[:, None]).any(axis=1)
    nodes[~has_an_edge] = NOWHERE
    return Wishes(nodes, numbers)


def _locate_rows(table: Table, space: Space, watch: Watch) -> tuple[Array, Array]:
    """For each row of a table, find the rank of its shown set and the number of its order."""
    trick = table.trick
    hands = hands_of(trick)
    sets = np.zeros(space.graph.rows, np.int64)
    numbers = np.zeros(space.graph.rows, np.int64)
    shown_places = np.sort(table.places, axis=1)[:, -trick.shown :]  # DOWN sorts first.
    number_of: dict[tuple[int, int], int] = {}
    for start, block in hands.blocks(trick.slots):
        watch.tick("reading the given strategy", start, hands.count)
        cards, codes = table.codes_of(start, block)
        rows = slice(start * trick.slots, start * trick.slots + len(codes))
        shown = np.take_along_axis(cards, shown_places[codes].T, axis=0)
        sets[rows] = np.where(codes == 0, NOWHERE, shown_sets_of(trick).ranks(shown))

        # The number depends only on the move and on the hand's ties, so few need working out.
        masks, mask_of_row = np.unique(ties(cards), return_inverse=True)
        keys = codes.astype(np.int64) * len(masks) + mask_of_row
        kinds, kind_of_row = np.unique(keys, return_inverse=True)
        pairs = [(kind // len(masks), int(masks[kind % len(masks)])) for kind in kinds.tolist()]
        for code, mask in set(pairs) - number_of.keys():
            number_of[code, mask] = _number_of_move(table, space, code, mask)
        numbers[rows] = np.array([number_of[pair] for pair in pairs])[kind_of_row]
    return sets, numbers


def _number_of_move(table: Table, space: Space, code: int, mask_of_ties: int) -> int:
    """Return the number of the order that a move lays out, from any hand with these ties."""
    if code == 0:
        return 0
    hand = lowest_hand(mask_of_ties, table.trick.hand)
    cards = [DOWN if place == DOWN else hand[place] for place in table.places[code]]
    _, number = space.locate(tuple(zip(cards, table.turns[code].tolist(), strict=True)))
    return number


def keep_every_display(
    graph: ListedGraph, wishes: Wishes, engine: Engine, seed: int, watch: Watch
) -> Assignment | None:
    """Give each wished display to the first row that wants it, and match the others round them.

    If that works, nothing changes fewer rows.
    """
    keepers = np.empty(len(wishes.display_nodes), int)
    keepers[wishes.displays[::-1]] = wishes.rows[::-1]  # The last to be written stays.
    nodes, kept, room = wishes.grant(keepers, graph)
    if room.min() < 0:
        return None
    moving = np.flatnonzero(kept == ANY_DISPLAY)
    if len(moving) > 0:
        rest = ListedGraph(graph.ends[moving], room)
        matching, _ = engine.search(rest, seed, watch)
        if matching is None or matching.crowded is not None:
            return None
        nodes[moving] = nodes_taken(rest, matching)
    return Assignment(nodes, kept)


def nearest(graph: ListedGraph, wishes: Wishes, seed: int, watch: Watch) -> Assignment | None:
    """Find the full matching that grants the most wishes, by a cheapest flow."""
    watch.tick("changing the fewest rows")
    edges = graph.edges(seed)
    # A much smaller flow leaves out the rows whose wish has no rival. It is the best if every
    # wished display is then kept.
    uncontested = np.bincount(wishes.displays)[wishes.displays] == 1
    found = _cheapest_around(graph, edges, wishes, settled=uncontested)
    if found is not None:
        granted = np.count_nonzero(found.kept != ANY_DISPLAY)
        if granted == len(wishes.display_nodes):
            return found
    if not uncontested.any():
        return found
    return _cheapest_around(graph, edges, wishes, settled=np.zeros_like(uncontested))


def _cheapest_around(
    graph: ListedGraph, edges: tuple[Array, Array, Array], wishes: Wishes, settled: Array
) -> Assignment | None:
    """Grant the settled wishes, and as many of the others as can be.

    Each other wished display is a funnel into its node. A row that wishes for it goes through at
    no cost, and any edge of the graph costs 1.
    """
    nodes, kept, room = wishes.grant(wishes.rows[settled], graph)
    if room.min() < 0:
        return None
    edge_rows, _, edge_nodes = edges
    may_move = nodes[edge_rows] == NOWHERE
    wishers = wishes.rows[~settled]
    displays, funnel_of_wisher = np.unique(wishes.displays[~settled], return_inverse=True)
    rows = np.concatenate([wishers, edge_rows[may_move]])
    heads = np.concatenate([len(room) + funnel_of_wisher, edge_nodes[may_move]])
    costs = heads < len(room)
    used = cheapest(rows, heads, costs, room, wishes.display_nodes[displays])
    if used is None:
        return None
    nodes[rows[used]] = heads[used]
    keepers = wishers[used[: len(wishers)]]
    nodes[keepers] = wishes.nodes[keepers]
    kept[keepers] = wishes.numbers[keepers]
    return Assignment(nodes, kept)
