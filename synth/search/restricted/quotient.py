"""The quotient of a trick's graph by the shifts, written out.

A cyclic strategy matches orbits of situations to orbits of displays. The **stabiliser** of a thing
is the group of the shifts that fix it. Subgroups of a cyclic group differ in size, so it is given
by its size. A situation and its display must have the same stabiliser, since each determines the
other.

A row is the lowest situation of its orbit. Node k is the k-th orbit of shown sets, and holds the
orders of its lowest set. A few shown sets are **symmetric**: some shift fixes them, and permutes
their orders. Those orders are sorted into orbits one by one, with a node for each stabiliser.

`space.py` says what rows, nodes and edges are, and what each public method must do. An **option** is
a choice of the places to hide. Each is a column of the graph, unless the audience picks: then it is a row.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from synth.check.forms import FixedHand
from synth.errors import TooLargeError
from synth.model.build import Moves, capacities_of, lay
from synth.model.capacity import Capacities
from synth.model.cyclic import CyclicTable, lowest_shifts, representatives, shifted
from synth.model.graph import NOWHERE, ListedGraph, drop_repeats
from synth.model.listed import lowest_shift, shift_order
from synth.model.matching import code_type
from synth.model.orders import count_orders, heckled, orders, shape_of
from synth.model.ranking import Array, hands_of, shown_sets_of, ties
from synth.model.table import first_option, pick_number
from synth.rules.hands import Cards, Order, Situation
from synth.runtime.watch import Watch
from synth.search.restricted.space import MOST_ORDERS, Edge, Space, shown_in


class SymmetricNode(NamedTuple):
    """The orbits of displays that have one stabiliser, within a symmetric shown set."""

    displays: list[Order]
    """One of each orbit."""
    members: int
    """How many displays of each orbit show this very set."""


class Quotient(Space):
    """The space of the cyclic strategies. Its last node is a dead end, which holds no display."""

    def __init__(self, capacities: Capacities, watch: Watch) -> None:
        super().__init__(capacities, watch)
        trick = self.trick
        watch.tick("listing orbits")
        self._hands, hand_stabilisers = representatives(hands_of(trick))
        self._hand_ranks = hands_of(trick).ranks(self._hands)
        self._sets, set_stabilisers = representatives(shown_sets_of(trick))
        self._lowest_shift = cache(partial(lowest_shift, deck=trick.deck))

        self._capacity: list[int] = capacities_of(trick, self._sets, capacities.at_least).tolist()
        self.symmetric_nodes: dict[int, SymmetricNode] = {}
        self._node_by_stabiliser: dict[tuple[int, int], int] = {}
        for orbit in np.flatnonzero(set_stabilisers > 1).tolist():
            self._add_symmetric_nodes(orbit, int(set_stabilisers[orbit]))
        self._dead_end = len(self._capacity)
        self._capacity.append(0)
        self.nodes = len(self._capacity)

        # For each hand and option, the stabiliser of the situation. It is at most the hand's size.
        self._stabilisers = np.repeat(hand_stabilisers.astype(np.int16)[:, None], trick.width, 1)
        self._ends = self._connect(hand_stabilisers)

    def _add_symmetric_nodes(self, orbit: int, set_stabiliser: int) -> None:
        """Give a symmetric shown set its nodes. Displays that no shift fixes take the set's own."""
        by_stabiliser = self._sort_orders(self._shown_set(orbit), set_stabiliser)
        for stabiliser, displays in by_stabiliser.items():
            if stabiliser == 1:
                node = orbit
                self._capacity[node] = len(displays)
            else:
                node = len(self._capacity)
                self._capacity.append(len(displays))
            self._node_by_stabiliser[orbit, stabiliser] = node
            self.symmetric_nodes[node] = SymmetricNode(displays, set_stabiliser // stabiliser)

    def _sort_orders(self, shown: Cards, set_stabiliser: int) -> dict[int, list[Order]]:
        """Take one order from each orbit of a symmetric set's orders, and group them by stabiliser.

        Under a heckler the orbits are packed greedily, so that no two orders give the same sight.
        Under `--guesses` an order is listed once for each situation that it can serve.
        """
        trick = self.trick
        if count_orders(trick, shape_of(shown)) > MOST_ORDERS:
            raise TooLargeError(f"too large: a symmetric shown set has over {MOST_ORDERS:,} orders")
        shifts = range(0, trick.deck, trick.deck // set_stabiliser)
        uses = min(trick.guesses, trick.deck**trick.hidden * trick.secret)
        taken: set[Order] = set()
        by_stabiliser: dict[int, list[Order]] = defaultdict(list, {1: []})
        for number, order in enumerate(orders(trick, shown)):
            if number % 1000 == 0:
                self.watch.tick("listing orbits")
            orbit = {trick.as_seen(shift_order(order, shift, trick.deck)) for shift in shifts}
            sights = [sight for member in orbit for sight in heckled(trick, member)]
            if taken.isdisjoint(sights) and len(set(sights)) == len(sights):
                taken.update(sights)
                by_stabiliser[set_stabiliser // len(orbit)] += [order] * uses
        return by_stabiliser

    def _connect(self, hand_stabilisers: Array) -> Array:
        """Find the node to which each column of each row leads. Two may lead to the same."""
        trick = self.trick
        ends = self._orbits_shown()
        if trick.chooser == "audience":
            self._keep_one_pick_of_each_orbit(ends, hand_stabilisers)
        for hand, option in np.argwhere((self._stabilisers > 1) & (ends != NOWHERE)).tolist():
            wanted = ends[hand, option], self._stabilisers[hand, option]
            ends[hand, option] = self._node_by_stabiliser.get(wanted, self._dead_end)
        if trick.chooser == "audience":
            ends = ends.reshape(-1, 1)  # Each pick is a row of its own.
        return np.repeat(ends, trick.secret, axis=0)

    def _orbits_shown(self) -> Array:
        """For each hand and option, find the orbit of the set that is shown."""
        trick = self.trick
        sets = shown_sets_of(trick)
        # Every orbit has members that start with card 0, so only those need an entry.
        orbit_of = np.zeros(sets.count, np.int32)
        for place in range(trick.shown):
            members = shifted(self._sets, place, trick.deck)
            real = members[-1] < trick.deck
            orbit_of[sets.ranks(members[:, real])] = np.flatnonzero(real)
        columns = []
        for kept in self.kept:
            self.watch.tick("listing orbits")
            from_zero = self._hands[list(kept)] - self._hands[kept[0]]
            columns.append(orbit_of[sets.ranks(from_zero)])
        return np.stack(columns, axis=1)

    def _keep_one_pick_of_each_orbit(self, ends: Array, hand_stabilisers: Array) -> None:
        """Cut off each pick that is a copy or a shift of an earlier one, and note its stabiliser."""
        trick = self.trick
        for option, places in enumerate(self.options):
            picks = self._hands[list(places)]
            is_a_copy = first_option(trick, self._hands, picks) != option
            ends[is_a_copy, option] = NOWHERE
            for hand in np.flatnonzero(hand_stabilisers > 1).tolist():
                shifts = np.arange(0, trick.deck, trick.deck // hand_stabilisers[hand])
                shifted_picks = np.sort((picks[:, [hand]] + shifts) % trick.deck, axis=0)
                orbit = first_option(trick, self._hands[:, [hand]], shifted_picks)
                self._stabilisers[hand, option] = np.count_nonzero(orbit == orbit[0])
                if orbit.min() < option:
                    ends[hand, option] = NOWHERE

    @cached_property
    def graph(self) -> ListedGraph:
        return ListedGraph(drop_repeats(self._ends.copy()), np.array(self._capacity))

    def fixed_hand(self) -> FixedHand | None:
        """Find a situation that some shift leaves as it is, if there is one."""
        fixed = np.argwhere(self._stabilisers > 1)
        if len(fixed) == 0:
            return None
        orbit, option = fixed[0].tolist()
        hand, pick, _ = self._situation(orbit, option, secret=0)
        shift = self.trick.deck // int(self._stabilisers[orbit, option])
        return FixedHand(list(hand), list(pick), shift)

    def _situation(self, orbit: int, option: int, secret: int) -> Situation:
        hand = tuple(self._hands[:, orbit].tolist())
        picked = self.options[option] if self.trick.chooser == "audience" else ()
        return Situation(hand, tuple(hand[place] for place in picked), secret)

    def situations(self) -> Iterator[Situation]:
        found = []
        for row in np.flatnonzero(self.graph.wanted()).tolist():
            orbit, slot = divmod(row, self.trick.slots)
            option, secret = divmod(slot, self.trick.secret)
            found.append(self._situation(orbit, option, secret))
        return iter(sorted(found))

    def representative(self, situation: Situation) -> tuple[Situation, int]:
        lowest, shifts = lowest_shift(situation, self.trick.deck)
        return lowest, shifts[0]

    def row_of(self, situation: Situation) -> int:
        trick = self.trick
        hand, pick, secret = situation
        orbit = int(self._hand_ranks.searchsorted(hands_of(trick).rank(hand)))
        option = pick_number(trick, hand, pick) if pick else 0
        assert option is not None
        return orbit * trick.slots + option * trick.secret + secret

    def edges(self, situation: Situation) -> Iterator[Edge]:
        nodes = self._ends[self.row_of(situation)].tolist()
        for column, hide, shown in self._splits(situation):
            node = nodes[column]
            members = self.symmetric_nodes[node].members if node in self.symmetric_nodes else 1
            _, shifts_down = self._lowest_shift(Situation(shown))
            for shift_down in shifts_down[:members]:
                yield Edge(node, column, hide, -shift_down)

    def locate(self, order: Order) -> tuple[int, int]:
        lowest, shifts_down = self._lowest_shift(Situation(shown_in(order)))
        images = [shift_order(order, shift, self.trick.deck) for shift in shifts_down]
        if len(images) == 1:
            orbit = self._set_ranks.searchsorted(shown_sets_of(self.trick).rank(lowest.hand))
            return int(orbit), self._number_of(images[0])
        listed = self._symmetric_displays
        return next(listed[seen] for seen in map(self.trick.as_seen, images) if seen in listed)

    @cached_property
    def _set_ranks(self) -> Array:
        return shown_sets_of(self.trick).ranks(self._sets)

    @cached_property
    def _symmetric_displays(self) -> dict[Order, tuple[int, int]]:
        """The node and the number of each display that a symmetric node lists."""
        return {
            display: (node, number)
            for node, symmetric in self.symmetric_nodes.items()
            for number, display in enumerate(symmetric.displays)
        }

    def _shown_set(self, node: int) -> Cards:
        return tuple(self._sets[:, node].tolist())

    def count_displays(self, node: int) -> int:
        if node in self.symmetric_nodes or node == self._dead_end:
            return self._capacity[node]
        return super().count_displays(node)

    def display(self, node: int, number: int) -> Order:
        if node in self.symmetric_nodes:
            return self.symmetric_nodes[node].displays[number]
        return super().display(node, number)

    def table(self, codes: Array, shifts: Mapping[int, int]) -> CyclicTable:
        trick = self.trick
        rows = np.flatnonzero(codes)
        numbers, columns = np.divmod(codes[rows].astype(int) - 1, self.graph.width)
        nodes = self._ends[rows, columns]
        options = rows // trick.secret % trick.width if trick.chooser == "audience" else columns
        hands = self._hands[:, rows // trick.slots]
        shown = np.take_along_axis(hands, np.array(self.kept)[options].T, axis=0)

        # A node's displays start from card 0, so a row's shift is one of its shown cards.
        _, shift_places, _ = lowest_shifts(shown_sets_of(trick), shown)
        for row, shift in shifts.items():
            at = rows.searchsorted(row)
            shift_places[at] = shown[:, at].searchsorted(shift)

        # Rows that agree in all of these make the same move, so one of each is worked out.
        symmetric_nodes = np.where(np.isin(nodes, list(self.symmetric_nodes)), nodes + 1, 0)
        examples, kinds = _kinds([ties(hands), symmetric_nodes, numbers, options, shift_places])
        moves = Moves(trick, self.capacities)
        move_of_kind = []
        for at in examples.tolist():
            display = self.display(int(nodes[at]), int(numbers[at]))
            laid = shift_order(display, int(shown[shift_places[at], at]), trick.deck)
            move = lay(tuple(hands[:, at].tolist()), self.kept[options[at]], laid)
            move_of_kind.append(moves.number(move))
        move_of_row = np.zeros(len(codes), code_type(len(moves.numbers)))
        move_of_row[rows] = np.array(move_of_kind)[kinds]
        return CyclicTable(trick, move_of_row, *moves.arrays(), orbits=self._hand_ranks)


def _kinds(features: Sequence[Array]) -> tuple[Array, Array]:
    """Group the items that agree in every feature. Return one of each kind, and each item's kind."""
    key = np.zeros(len(features[0]), np.int64)
    for feature in features:
        key = key * (int(feature.max()) + 1) + feature
        if key.max() > 1 << 30:  # Renumber, so that the next digit cannot overflow.
            _, key = np.unique(key, return_inverse=True)
    _, examples, kinds = np.unique(key, return_index=True, return_inverse=True)
    return examples, kinds
