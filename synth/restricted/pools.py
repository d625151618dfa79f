"""A family of strategies, written out so that they can be counted, drawn and listed.

A row is a situation or, under shifts, an orbit of them. A pool holds displays, or their orbits,
that no row can tell apart: all those of a shown set, unless a shift fixes it or a constraint names
one. A strategy gives each row one of its edges, and a display of its own from that edge's pool.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from synth.check.constraints import check_rows
from synth.check.restricted import MeetsRestrictions, SolversWord, TableToCheck
from synth.engines import choose
from synth.errors import TooLargeError
from synth.hands import DOWN, Cards, Order, Situation
from synth.methods.evidence import Evidence, Found, NoneRestricted
from synth.methods.question import Question
from synth.methods.sizes import count_situations
from synth.model.cyclic import representatives
from synth.model.graph import NOWHERE, ListedGraph, drop_repeats
from synth.model.listed import lowest_shift, shift_cards, shift_order, table_from
from synth.model.orders import count_orders, orders, shape_of
from synth.model.ranking import hands_of
from synth.model.table import Table
from synth.restricted.constrained import minimal_conflict, say_conflict
from synth.restricted.pins import Constraint, as_checked, constraints_in
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import spell

MOST_ORDERS = 10**5


class Edge(NamedTuple):
    pool: int
    shift: int
    """What the row adds to the cards of the pool's display."""


Choice = tuple[Edge, int]
"""An edge, and the number of a display in its pool."""


def count_rows(trick: Trick, cyclic: bool) -> int:
    """Roughly, where some orbits are short."""
    return count_situations(trick) // (trick.deck if cyclic else 1)


class Pools:
    def __init__(
        self, trick: Trick, cyclic: bool, constraints: Sequence[Constraint], watch: Watch
    ) -> None:
        rows = count_rows(trick, cyclic)
        require_memory(150 * rows * (trick.width + 3), f"listing {spell(rows)} rows of {trick}")
        self.trick, self.cyclic, self.constraints = trick, cyclic, constraints
        self.capacity: list[int] = []
        self._contents: list[Cards | list[Order]] = []
        self._pools: dict[Cards | Order, int] = {}
        self._lowest_set, self._orders = cache(self._lowest_of_set), cache(self._list_orders)
        self._rules: dict[Situation, list[Constraint]] = defaultdict(list)
        for rule in constraints:
            situation, (by, *_) = self._lowest(rule.situation)
            moved = shift_order(rule.laid, by, trick.faces), shift_cards(rule.hide, by, trick.faces)
            self._rules[situation].append(replace(rule, laid=moved[0], hide=moved[1]))
        shown = (tuple(sorted(card for card, _ in c.laid if card != DOWN)) for c in constraints)
        self._named = {self._lowest_set(cards)[0] for cards in shown if cards}
        self.situations, self.edges = list[Situation](), list[list[Edge]]()
        for situation, fixing in self._rows():
            if not len(self.edges) % 1000:
                watch.tick("listing the rows", len(self.edges), rows)
            self.situations.append(situation)
            self.edges.append(list(self._edges(situation, fixing)))

    def _lowest(self, situation: Situation) -> tuple[Situation, list[int]]:
        return lowest_shift(situation, self.trick.deck) if self.cyclic else (situation, [0])

    def _lowest_of_set(self, cards: Cards) -> tuple[Cards, list[int]]:
        lowest, shifts = self._lowest(Situation(cards))
        return lowest.hand, shifts

    def _rows(self) -> Iterator[tuple[Situation, list[int]]]:
        """Each with the shifts that fix it."""
        trick = self.trick
        if not self.cyclic:
            yield from ((situation, [0]) for situation in trick.situations())
            return
        for hand in sorted(map(tuple, representatives(hands_of(trick))[0].T.tolist())):
            for pick in trick.splits(Situation(hand)) if trick.chooser == "audience" else [()]:
                lowest, fixing = self._lowest(Situation(hand, pick))
                if lowest.pick == pick:
                    yield from (
                        (Situation(hand, pick, secret), fixing) for secret in range(trick.secret)
                    )

    def _list_orders(self, cards: Cards) -> list[Order]:
        if count_orders(self.trick, shape_of(cards)) > MOST_ORDERS:
            raise TooLargeError(f"too large: a shown set has over {MOST_ORDERS:,} orders to list")
        return list(orders(self.trick, cards))

    def _pool(self, key: Cards | Order, contents: Cards | list[Order], capacity: int) -> int:
        if key not in self._pools:
            self._pools[key] = len(self.capacity)
            self.capacity.append(capacity)
            self._contents.append(contents)
        return self._pools[key]

    def _edges(self, situation: Situation, fixing: list[int]) -> Iterator[Edge]:
        """A display must be fixed by just the shifts that fix its situation."""
        trick, rules = self.trick, self._rules.get(situation, ())
        for hide, left in trick.splits(situation).items():
            cards, shifts = self._lowest_set(left)
            if len(shifts) == 1 and cards not in self._named:
                if len(fixing) == 1 and all(rule.allows(trick, hide) for rule in rules):
                    known = self._pools.get(cards)
                    pool = (
                        self._pool(cards, cards, count_orders(trick, shape_of(cards)))
                        if known is None
                        else known
                    )
                    yield Edge(pool, -shifts[0])
                continue
            for order in self._orders(left):
                images = [trick.as_seen(shift_order(order, by, trick.faces)) for by in shifts]
                fixed = all(
                    trick.as_seen(shift_order(order, by, trick.faces)) == order for by in fixing
                )
                if (
                    fixed
                    and images.count(lowest := min(images)) == len(fixing)
                    and all(r.allows(trick, hide, order) for r in rules)
                ):
                    yield Edge(self._pool(lowest, [lowest], 1), -shifts[images.index(lowest)])

    def table(self, choices: Sequence[Choice]) -> Table:
        """Checked against the constraints, but not yet as a strategy."""

        def laid(edge: Edge, number: int) -> Order:
            contents = self._contents[edge.pool]
            if isinstance(contents, list):
                return shift_order(contents[number], edge.shift, self.trick.faces)
            faces = sorted(set(contents))
            order = self._orders(tuple(map(faces.index, contents)))[number]
            return shift_order(
                tuple((f if f == DOWN else faces[f], turn) for f, turn in order),
                edge.shift,
                self.trick.faces,
            )

        rows = zip(self.situations, (laid(*choice) for choice in choices), strict=True)
        table = table_from(self.trick, rows, self.cyclic)
        check_rows(self.trick, as_checked(self.constraints), table.encode)
        return table

    def match(self, question: Question) -> tuple[list[Choice] | None, str]:
        """One strategy, if there is any, and the engine that said so."""
        width = max(map(len, self.edges))
        engine = choose(question.engine, len(self.edges) * width)
        if not all(self.edges):
            return None, engine.name
        ends = np.full((len(self.edges), width), NOWHERE, np.int32)
        for row, edges in enumerate(self.edges):
            ends[row, : len(edges)] = [edge.pool for edge in edges]
        graph = ListedGraph(
            drop_repeats(ends),
            np.minimum(np.array(self.capacity, object), len(ends)).astype(np.int32),
        )
        matching = engine.search(graph, question.seed, question.watch)[0]
        if matching is None or matching.crowded is not None:
            return None, engine.name
        chosen = (divmod(code - 1, width) for code in matching.codes.tolist())
        return [
            (edges[at], number) for edges, (number, at) in zip(self.edges, chosen, strict=True)
        ], engine.name


def by_pools(question: Question) -> Evidence:
    """A cyclic strategy that obeys the constraints, or the fewest of them that rule one out."""
    constraints = constraints_in(question.restrictions, question.trick)

    def pools_with(some: Sequence[Constraint]) -> Pools:
        return Pools(question.trick, True, some, question.watch)

    def clash(some: Sequence[Constraint]) -> bool:
        return pools_with(some).match(question)[0] is None

    choices, engine = (pools := pools_with(constraints)).match(question)
    if choices:
        table = pools.table(choices)
        parts = TableToCheck(table.encode, table.rows_of, table.codes, table.places)
        meets = MeetsRestrictions(parts, as_checked(constraints))
        return Found(engine=engine, strategy=table, orbits=len(choices), meets=meets)
    conflict = [] if clash([]) else minimal_conflict([], constraints, clash)
    return NoneRestricted(
        engine=engine,
        argument=SolversWord(engine, "the quotient graph has no full matching"),
        conflict=[{"kind": c.kind, "text": c.text} for c in conflict],
        notes=say_conflict(conflict, "--symmetry cyclic") if conflict else (),
    )
