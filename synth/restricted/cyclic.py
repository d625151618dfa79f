"""Search the quotient graph for a strategy with cyclic symmetry.

Such a strategy matches orbits of situations to orbits of displays with the same stabiliser. A few
shown sets are their own shifts: their orders are sorted into orbits one by one.
"""

import time
from collections import defaultdict
from itertools import islice
from math import comb, gcd

import numpy as np

from synth.check.findings import listing
from synth.check.restricted import FixedHand, SolversWord
from synth.engines import choose
from synth.errors import TooLargeError
from synth.hands import DOWN, Order
from synth.methods.evidence import Evidence, Found, NoneRestricted, Undecided
from synth.methods.matching.sizing import require_room
from synth.methods.question import Question
from synth.model.build import AMPLE, Moves, capacities_of, kept_places, lay
from synth.model.capacity import Capacities
from synth.model.cyclic import CyclicTable, first_option, lowest_shifts, representatives, shifted
from synth.model.graph import NOWHERE, CyclicGraph, ListedGraph, drop_repeats
from synth.model.listed import shift_order
from synth.model.matching import Matching, code_type
from synth.model.orders import count_orders, heckled, orders, shape_of
from synth.model.ranking import Array, hands_of, shown_sets_of, ties
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.support import HECKLER, known
from synth.words import plural

MOST_SORTED_ORDERS = 10**6
ONE_HIDDEN_CARD = HECKLER | known("layout", "rotations", "guesses")
"""The variants that change only the capacities, which the native engine can search on orbits."""


def by_cyclic_matching(question: Question) -> Evidence:
    trick, capacities, started = question.trick, question.capacities, time.perf_counter()
    free = gcd(trick.deck, trick.hand * trick.shown) == 1 and trick.hand > 2
    native = (
        choose(question.engine, comb(trick.deck, trick.hand) * trick.hand // trick.deck).name
        == "native"
    )
    quotient: _Quotient | _FreeQuotient
    if free and native and trick.is_within(ONE_HIDDEN_CARD):
        engine, quotient = choose("native", 0), _FreeQuotient(capacities)
    else:
        engine = require_room(trick, question.engine, listed_bytes=60, shrink=trick.deck)
        engine.get_ready("listed")
        quotient = _Quotient(capacities, question.watch)
    if trick.layout in ("row", "inline") and (fixed := quotient.fixed_situation()):
        hand, _, shift = fixed
        why = f"Adding {shift} fixes the hand {listing(hand)}, but moves each of its displays."
        return NoneRestricted(engine=engine.name, argument=FixedHand(*fixed), notes=[why])
    started -= time.perf_counter()
    matching, seconds = engine.search(quotient.graph, question.seed, question.watch)
    started += time.perf_counter()
    if matching is not None and matching.crowded is None:
        table = quotient.table(matching)
        seconds += time.perf_counter() - started
        return Found(
            engine=engine.name,
            seconds=seconds,
            strategy=table,
            orbits=int(np.count_nonzero(table.codes)),
        )
    if not capacities.exact or (quotient.sorted_orders and (trick.swaps or trick.guesses > 1)):
        reason = "no symmetric strategy was found, but other choices of orders might give one"
        return Undecided(engine=engine.name, reason=reason)
    claim = "the quotient graph has no full matching"
    return NoneRestricted(engine=engine.name, argument=SolversWord(engine.name, claim))


class _FreeQuotient:
    """Where no shift fixes a hand or a shown set, the graph need not be written out."""

    sorted_orders = ()

    def __init__(self, capacities: Capacities) -> None:
        self.trick, self.capacities = (trick := capacities.trick), capacities
        orbits, sets = (comb(trick.deck, size) // trick.deck for size in (trick.hand, trick.shown))
        require_memory(
            (trick.hand + 24) * orbits + 200 * sets, f"a table of {plural(orbits, 'orbit')}"
        )
        if sets * trick.hand >= 2**31:
            raise TooLargeError(f"too large: {trick} has {plural(sets, 'orbit')} of shown sets")
        choose("native", 0).get_ready("cyclic")
        self.graph = CyclicGraph.of(
            trick.deck, trick.hand, min(capacities.at_least((1,) * trick.shown), AMPLE)
        )

    def fixed_situation(self) -> None:
        return None

    def table(self, matching: Matching) -> CyclicTable:
        trick, moves, kept = self.trick, Moves(self.trick, self.capacities), kept_places(self.trick)
        numbers = [0]
        for code in range(int(matching.codes.max())):
            (order, start), option = divmod(code // trick.hand, trick.hand), code % trick.hand
            places = kept[option][start:] + kept[option][:start]
            laid = moves.order(tuple(range(trick.shown)), order)
            numbers.append(
                moves.number(tuple((f if f == DOWN else places[f], turn) for f, turn in laid))
            )
        codes = np.array(numbers, code_type(len(moves.numbers)))[matching.codes]
        assert matching.ranks is not None
        return CyclicTable(trick, codes, *moves.arrays(), orbits=matching.ranks)


class _Quotient:
    def __init__(self, capacities: Capacities, watch: Watch) -> None:
        self.trick = trick = capacities.trick
        self.capacities, self.watch, self.kept = capacities, watch, kept_places(trick)
        watch.tick("listing orbits")
        self.hands, stabilisers = representatives(hands_of(trick))
        self.sets, set_stabilisers = representatives(shown_sets_of(trick))
        self.capacity: list[int] = capacities_of(trick, self.sets, capacities.at_least).tolist()
        self.sorted_orders: dict[int, list[Order]] = {}
        self.nodes: dict[tuple[int, int], int] = {}
        for node in np.flatnonzero(set_stabilisers > 1).tolist():
            watch.tick("listing orbits")
            self._sort_orders(node, int(set_stabilisers[node]))
        self.graph = self._connect(stabilisers)

    def _sort_orders(self, node: int, stabiliser: int) -> None:
        trick, cards = self.trick, self.sets[:, node].tolist()
        if count_orders(trick, shape_of(cards)) > MOST_SORTED_ORDERS:
            raise TooLargeError(
                f"too large: a symmetric shown set has over {MOST_SORTED_ORDERS:,} orders"
            )
        steps = range(0, trick.deck, trick.deck // stabiliser)
        taken: set[Order] = set()
        by_stabiliser: dict[int, list[Order]] = defaultdict(list, {1: []})
        for order in orders(trick, cards):
            orbit = {trick.as_seen(shift_order(order, step, trick.deck)) for step in steps}
            sights = [sight for member in orbit for sight in heckled(trick, member)]
            if taken.isdisjoint(sights) and len(set(sights)) == len(sights):
                taken.update(sights)
                by_stabiliser[stabiliser // len(orbit)] += [order] * min(
                    trick.guesses, trick.deck**trick.hidden * trick.secret
                )
        for size, found in by_stabiliser.items():
            number = node if size == 1 else len(self.capacity)
            self.capacity[number : number + 1] = [len(found)]
            self.nodes[node, size], self.sorted_orders[number] = number, found

    def _connect(self, stabilisers: Array) -> ListedGraph:
        trick, sets = self.trick, shown_sets_of(self.trick)
        # Every orbit of shown sets has members that start with card 0: index those.
        starting = [shifted(self.sets, place, trick.deck) for place in range(trick.shown)]
        orbit_of = np.zeros(sets.count, np.int32)
        for cards in starting:
            real = cards[-1] < trick.deck
            orbit_of[sets.ranks(cards[:, real])] = np.flatnonzero(real)
        columns = []
        for kept in self.kept:
            self.watch.tick("listing orbits")
            columns.append(orbit_of[sets.ranks(self.hands[list(kept)] - self.hands[kept[0]])])
        ends = np.stack(columns, axis=1)
        self.stabilisers = np.repeat(stabilisers[:, None], trick.width, axis=1)
        if trick.chooser == "audience":
            self._settle_picks(ends, stabilisers)
        dead_end = len(self.capacity)
        for hand, option in np.argwhere((self.stabilisers > 1) & (ends != NOWHERE)).tolist():
            ends[hand, option] = self.nodes.get(
                (ends[hand, option], self.stabilisers[hand, option]), dead_end
            )
        ends = ends.reshape(-1, 1) if trick.chooser == "audience" else drop_repeats(ends)
        return ListedGraph(np.repeat(ends, trick.secret, axis=0), np.array([*self.capacity, 0]))

    def _settle_picks(self, ends: Array, stabilisers: Array) -> None:
        """Keep one pick from each orbit of picks, and find its own stabiliser."""
        trick = self.trick
        for option, places in enumerate(trick.options()):
            ends[first_option(trick, self.hands, self.hands[list(places)]) != option, option] = (
                NOWHERE
            )
            for row in np.flatnonzero(stabilisers > 1).tolist():
                hand, steps = (
                    self.hands[:, [row]],
                    np.arange(0, trick.deck, trick.deck // stabilisers[row]),
                )
                orbit = first_option(
                    trick, hand, np.sort((hand[list(places)] + steps) % trick.deck, axis=0)
                )
                self.stabilisers[row, option] = np.count_nonzero(orbit == orbit[0])
                if orbit.min() < option:
                    ends[row, option] = NOWHERE

    def fixed_situation(self) -> tuple[list[int], list[int], int] | None:
        """A hand, a pick and a shift that leaves both as they are."""
        for row, option in np.argwhere(self.stabilisers > 1)[:1].tolist():
            hand = self.hands[:, row].tolist()
            places = self.trick.options()[option] if self.trick.chooser == "audience" else ()
            return (
                hand,
                [hand[p] for p in places],
                self.trick.deck // int(self.stabilisers[row, option]),
            )
        return None

    def table(self, matching: Matching) -> CyclicTable:
        trick, sets, codes = self.trick, shown_sets_of(self.trick), matching.codes
        rows = np.flatnonzero(codes)
        order, column = np.divmod(codes[rows].astype(int) - 1, self.graph.width)
        option = rows // trick.secret % trick.width if trick.chooser == "audience" else column
        hands, node = self.hands[:, rows // trick.slots], self.graph.ends[rows, column]
        shown = np.take_along_axis(hands, np.array(self.kept)[option].T, axis=0)
        place = lowest_shifts(sets, shown)[1]
        # Rows that agree in all of these make the same move, so one of each is worked out.
        key = np.zeros(len(rows), np.int64)
        symmetric_set = (node + 1) * np.isin(node, list(self.sorted_orders))
        for part in (ties(hands), symmetric_set, order, option, place):
            key = key * (int(part.max()) + 1) + part
            key = np.unique(key, return_inverse=True)[1] if key.max() > 1 << 30 else key
        _, examples, which = np.unique(key, return_index=True, return_inverse=True)
        moves, numbers = Moves(trick, self.capacities), []
        for row in examples.tolist():
            if node[row] in self.sorted_orders:
                laid = self.sorted_orders[node[row]][order[row]]
            else:
                laid = next(
                    islice(
                        self.capacities.orders(self.sets[:, node[row]].tolist()), order[row], None
                    )
                )
            laid = shift_order(laid, int(shown[place[row], row]), trick.deck)
            numbers.append(
                moves.number(lay(tuple(hands[:, row].tolist()), self.kept[option[row]], laid))
            )
        numbered = np.zeros(len(codes), code_type(len(moves.numbers)))
        numbered[rows] = np.array(numbers)[which]
        return CyclicTable(
            trick, numbered, *moves.arrays(), orbits=hands_of(trick).ranks(self.hands)
        )
