"""A matching, listed row by row so that its strategies can be counted, drawn and gone through.

A **pool** is a node that has displays, and that some row can use. No row can tell the displays of
one pool apart. Here every edge is kept, even where several lead from a row to the same pool, since
they give different strategies.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from synth.errors import TooLargeError
from synth.model.build import Moves, lay
from synth.model.graph import NOWHERE, ListedGraph, drop_repeats
from synth.model.listed import table_of_moves
from synth.model.ranking import Array
from synth.model.strategy import Strategy
from synth.model.table import Table, row_of
from synth.rules.trick import Trick
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.search.capacities import searched_capacities
from synth.search.engines import choose
from synth.search.question import Question
from synth.search.restricted.pinned import PinnedSpace
from synth.search.restricted.pins import Constraint
from synth.search.restricted.quotient import Quotient
from synth.search.restricted.space import Edge, PlainSpace
from synth.search.sizes import count_situations
from synth.words import spell

MOST_DRAWN_FROM = 10**5
"""The most displays in a pool from which tables are made, since they are listed to find one."""


class Taken(NamedTuple):
    """What a strategy gives each row: an edge, and the number of a display in that edge's pool."""

    edges: Array
    """Each is a position in `Pools.all_edges`."""
    numbers: Array


class Pools(ABC):
    """The `edges` of each row, and the `capacity` of each pool."""

    edges: list[list[Edge]]
    capacity: Mapping[int, int]

    @cached_property
    def all_edges(self) -> list[Edge]:
        return [edge for edges in self.edges for edge in edges]

    @cached_property
    def starts(self) -> Array:
        """Where each row's edges start in `all_edges`, and where the last one's end."""
        return np.cumsum([0, *map(len, self.edges)])

    @cached_property
    def pool_of(self) -> Array:
        """For each of `all_edges`, the position of its pool in `capacity`."""
        position = {pool: at for at, pool in enumerate(self.capacity)}
        return np.array([position[edge.node] for edge in self.all_edges])

    @cached_property
    def sizes(self) -> Array:
        """The capacities as an array. Any that is cut down here is too large to draw from anyway."""
        return np.array([min(size, 2**30) for size in self.capacity.values()])

    @abstractmethod
    def table(self, taken: Taken) -> Strategy:
        """Make the strategy that gives each row what it has taken."""

    def match(self, question: Question) -> Taken | None:
        """Have an engine find one strategy, if there is any."""
        if not all(self.edges):
            return None
        rows = len(self.edges)
        width = max(map(len, self.edges))
        ends = np.full((rows, width), NOWHERE, np.int32)
        ends[np.arange(width) < np.diff(self.starts)[:, None]] = self.pool_of
        capacity = np.minimum(self.sizes, rows).astype(np.int32)
        graph = ListedGraph(drop_repeats(ends), capacity)

        engine = choose(question.engine, rows * width)
        matching, _ = engine.search(graph, question.seed, question.watch)
        if matching is None or matching.crowded is not None:
            return None
        numbers, columns = np.divmod(matching.codes.astype(np.int64) - 1, width)
        return Taken(self.starts[:-1] + columns, numbers)


class TrickPools(Pools):
    """The pools of a trick are its shown sets, so its displays need not be listed."""

    def __init__(
        self, trick: Trick, cyclic: bool, constraints: Sequence[Constraint], watch: Watch
    ) -> None:
        rows = count_situations(trick) // (trick.deck if cyclic else 1)
        require_memory(250 * rows * (trick.width + 3), f"listing {spell(rows)} rows of {trick}")
        self.trick = trick
        self.cyclic = cyclic
        capacities = searched_capacities(trick, watch)
        space = Quotient(capacities, watch) if cyclic else PlainSpace(capacities, watch)
        self._pinned = PinnedSpace(space, constraints)
        count_displays = cache(self._pinned.count_displays)

        self.situations = []
        self.edges = []
        for row, situation in enumerate(space.situations()):
            if row % 1000 == 0:
                watch.tick("listing the rows", row, rows)
            self.situations.append(situation)
            self.edges.append([e for e in self._pinned.edges(situation) if count_displays(e.node)])
        self.capacity = {e.node: count_displays(e.node) for edges in self.edges for e in edges}
        self._moves = Moves(trick, capacities)
        self._move_for = cache(self._number_of_move)

    @cached_property
    def _table_rows(self) -> Array:
        return np.array([row_of(self.trick, situation) for situation in self.situations])

    @cached_property
    def _first_alike(self) -> Array:
        """For each edge, the first one on which every display gives the same move of the sorted hand."""
        if self.cyclic:
            return np.arange(len(self.all_edges))
        unusual = {*self._pinned.named, *self._pinned.homes_of_named.tolist()}
        first: dict[object, int] = {}
        like: list[int] = []
        for (hand, pick, _), edges in zip(self.situations, self.edges, strict=True):
            ties = tuple(map(hand.index, hand + pick))
            for edge in edges:
                kind = len(like) if edge.node in unusual else (ties, edge.column)
                like.append(first.setdefault(kind, len(like)))
        return np.array(like)

    def _number_of_move(self, edge: int, number: int) -> int:
        hand = self.situations[self.starts.searchsorted(edge, "right") - 1].hand
        display = self._pinned.display(self.all_edges[edge], number)
        return self._moves.number(lay(hand, tuple(range(len(hand))), display))

    def table(self, taken: Taken) -> Table:
        if max(self.capacity.values()) > MOST_DRAWN_FROM:
            raise TooLargeError(
                f"too large: a shown set has over {MOST_DRAWN_FROM:,} orders to list"
            )
        keys = self._first_alike[taken.edges] * MOST_DRAWN_FROM + taken.numbers
        distinct, key_of_row = np.unique(keys, return_inverse=True)
        numbers = [self._move_for(*divmod(key, MOST_DRAWN_FROM)) for key in distinct.tolist()]
        return table_of_moves(
            self._moves, self._table_rows, np.array(numbers)[key_of_row], self.cyclic
        )
