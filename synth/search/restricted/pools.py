"""A matching, listed row by row so that its strategies can be counted, drawn and gone through.

A **pool** is a node that has displays, and that some row can use. No row can tell the displays of
one pool apart. Here every edge is kept, even where several lead from a row to the same pool, since
they give different strategies.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from synth.errors import TooLargeError
from synth.model.graph import NOWHERE, ListedGraph, drop_repeats
from synth.model.listed import table_from
from synth.model.strategy import Strategy
from synth.model.table import Table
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

Choice = tuple[Edge, int]
"""What a strategy gives one row: an edge, and the number of a display in that edge's pool."""


class Pools(ABC):
    """The `edges` of each row, and the `capacity` of each pool."""

    edges: list[list[Edge]]
    capacity: Mapping[int, int]

    @abstractmethod
    def table(self, choices: Sequence[Choice]) -> Strategy:
        """Make the strategy that gives each row its choice."""

    def match(self, question: Question) -> list[Choice] | None:
        """Have an engine find one strategy, if there is any."""
        if not all(self.edges):
            return None
        rows = len(self.edges)
        width = max(map(len, self.edges))
        number_of = {pool: number for number, pool in enumerate(self.capacity)}
        ends = np.full((rows, width), NOWHERE, np.int32)
        for row, edges in enumerate(self.edges):
            ends[row, : len(edges)] = [number_of[edge.node] for edge in edges]
        capacity = np.array([min(size, rows) for size in self.capacity.values()], np.int32)
        graph = ListedGraph(drop_repeats(ends), capacity)

        engine = choose(question.engine, rows * width)
        matching, _ = engine.search(graph, question.seed, question.watch)
        if matching is None or matching.crowded is not None:
            return None
        choices = []
        for edges, code in zip(self.edges, matching.codes.tolist(), strict=True):
            number, column = divmod(code - 1, width)
            choices.append((edges[column], number))
        return choices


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

    def table(self, choices: Sequence[Choice]) -> Table:
        if max(self.capacity.values()) > MOST_DRAWN_FROM:
            raise TooLargeError(
                f"too large: a shown set has over {MOST_DRAWN_FROM:,} orders to list"
            )
        displays = (self._pinned.display(edge, number) for edge, number in choices)
        return table_from(self.trick, zip(self.situations, displays, strict=True), self.cyclic)
