"""Apply constraints to a space, so that every full matching of its graph obeys them.

Each display that a constraint names is taken out of its node, and becomes a **named node** with a
capacity of 1. The node that it came from is its **home**. A constraint then only forbids some edges
of its own row. The named nodes are numbered after the space's, and a dead end comes last: a row
with no edge would count as needing no display, so it gets one to the dead end.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from synth.model.graph import NOWHERE, ListedGraph
from synth.model.listed import shift_order
from synth.model.matching import Matching, turns_in_queue
from synth.model.ranking import Array
from synth.model.table import Table
from synth.rules.hands import Order, Situation
from synth.runtime.machine import require_memory
from synth.search.restricted.pins import Constraint
from synth.search.restricted.space import MOST_ORDERS, Edge, Space

ANY_DISPLAY = -1


class Assignment(NamedTuple):
    """A node for each row that needs a display, and NOWHERE for the others."""

    nodes: Array
    kept: Array | None = None
    """Under `--near`, the number of the display that each row keeps, or else ANY_DISPLAY."""


def columns_taken(graph: ListedGraph, matching: Matching) -> Array:
    return np.asarray((matching.codes.astype(int) - 1) % graph.width)


def nodes_taken(graph: ListedGraph, matching: Matching) -> Array:
    """Return the node to which a matching sends each row, or NOWHERE."""
    nodes = graph.ends[np.arange(graph.rows), columns_taken(graph, matching)]
    return np.where(matching.codes, nodes, NOWHERE)


class PinnedSpace:
    """A space under some constraints, which may be none."""

    def __init__(self, space: Space, constraints: Sequence[Constraint]) -> None:
        self.space = space
        self.constraints = list(constraints)
        located = [space.locate(c.laid) if c.laid else None for c in constraints]
        self.named = dict(enumerate(sorted({d for d in located if d}), start=space.nodes))
        """For each named node, its home and the number that its display has there."""
        self.node_of = {display: node for node, display in self.named.items()}
        self.dead_end = space.nodes + len(self.named)
        self.constraint_nodes = [self.node_of[d] if d else self.dead_end for d in located]
        self.constraint_rows: list[int] = []

        self._constraints_on: dict[Situation, list[Constraint]] = defaultdict(list)
        self._pinned_by: dict[Situation, set[int]] = defaultdict(set)
        for constraint, node in zip(constraints, self.constraint_nodes, strict=True):
            situation, shift = space.representative(constraint.situation)
            self.constraint_rows.append(space.row_of(situation))
            self._constraints_on[situation].append(constraint.shifted(shift, space.trick))
            if constraint.kind == "pin" and constraint.laid:
                self._pinned_by[situation].add(node)

        # A pinned display is offered to no other row. That keeps the graph narrow under many pins.
        pinned = set[int]().union(*self._pinned_by.values())
        self._numbers_named: dict[int, list[int]] = defaultdict(list)
        self._offered_with: dict[int, list[int]] = defaultdict(list)
        for node, (home, number) in self.named.items():
            self._numbers_named[home].append(number)
            if node not in pinned:
                self._offered_with[home].append(node)

    def edges(self, situation: Situation) -> list[Edge]:
        """List the edges of a row that obey its constraints."""
        pinned = self._pinned_by.get(situation, ())
        edges = []
        for edge in self.space.edges(situation):
            named = self._offered_with.get(edge.node, [])
            own = [node for node in pinned if self.named[node][0] == edge.node]
            edges.append(edge)
            edges += [edge._replace(node=node) for node in named + own]
        if situation not in self._constraints_on:
            return edges
        return [edge for edge in edges if self._is_allowed(situation, edge)]

    def _is_allowed(self, situation: Situation, edge: Edge) -> bool:
        trick = self.space.trick
        laid = trick.as_seen(self.display(edge, 0)) if edge.node in self.named else None
        return all(c.allows(trick, edge.hide, laid) for c in self._constraints_on[situation])

    def count_displays(self, node: int) -> int:
        if node in self.named:
            return 1
        return self.space.count_displays(node) - len(self._numbers_named.get(node, ()))

    def display(self, edge: Edge, number: int) -> Order:
        """Return what a row lays out if it takes this edge, and this display of the edge's node."""
        if edge.node in self.named:
            home, number = self.named[edge.node]
        else:
            home = edge.node
            for taken_out in self._numbers_named.get(home, ()):
                if taken_out <= number:
                    number += 1
        return shift_order(self.space.display(home, number), edge.shift, self.space.trick.faces)

    @cached_property
    def _constrained_edges(self) -> dict[int, list[Edge]]:
        """The edges of each row that has constraints."""
        return {self.space.row_of(s): self.edges(s) for s in self._constraints_on}

    @cached_property
    def graph(self) -> ListedGraph:
        """The space's graph, less the forbidden edges, with more columns for the named nodes."""
        free = self.space.graph
        named_ends = self._named_ends()
        width = free.width + max(map(len, named_ends.values()), default=0)
        work = f"a graph of {free.rows:,} rows with {width} options each"
        require_memory(16 * free.rows * width, work)
        ends = np.full((free.rows, width), NOWHERE, np.int32)
        ends[:, : free.width] = free.ends
        for row, edges in self._constrained_edges.items():
            allowed = {edge.node for edge in edges}
            ends[row, : free.width] = [
                node if node in allowed else NOWHERE for node in free.ends[row].tolist()
            ]
            if not allowed:
                ends[row, 0] = self.dead_end
        for row, nodes in named_ends.items():
            ends[row, free.width : free.width + len(nodes)] = nodes

        taken_out = np.bincount(self.homes_of_named, minlength=self.space.nodes)
        capacity = np.concatenate([free.capacity - taken_out, np.ones(len(self.named), int), [0]])
        return ListedGraph(ends, capacity)

    def _named_ends(self) -> dict[int, list[int]]:
        """For each row that can use some named nodes, list them."""
        free = self.space.graph
        found: dict[int, list[int]] = defaultdict(list)
        for row, column in np.argwhere(np.isin(free.ends, list(self._offered_with))).tolist():
            found[row] += self._offered_with[free.ends[row, column]]
        for row, edges in self._constrained_edges.items():
            found[row] = list(dict.fromkeys(e.node for e in edges if e.node in self.named))
        return found

    @cached_property
    def homes_of_named(self) -> Array:
        return np.array([home for home, _ in self.named.values()], np.int64)

    @cached_property
    def homes(self) -> Array:
        """For each node, the node of the space that its displays come from."""
        return np.concatenate([np.arange(self.space.nodes), self.homes_of_named, [NOWHERE]])

    def columns(self, rows: Array, nodes: Array) -> Array:
        """For edges from these rows to these nodes, find the columns in the space's own graph."""
        leads_home = self.space.graph.ends[rows] == self.homes[nodes][:, None]
        return np.asarray(leads_home.argmax(axis=1))

    def table(self, assignment: Assignment) -> Table:
        return self.space.table(self.codes(assignment), self.shifts(assignment))

    def shifts(self, assignment: Assignment) -> dict[int, int]:
        """For each constrained row, the shift by which it lays out its node's display."""
        return {row: edge.shift for row, edge in self._edges_taken(assignment).items()}

    def _edges_taken(self, assignment: Assignment) -> dict[int, Edge]:
        """Give each constrained row an allowed edge to its node. Any edge suits the other rows."""
        return {
            row: next(edge for edge in edges if edge.node == assignment.nodes[row])
            for row, edges in self._constrained_edges.items()
        }

    def codes(self, assignment: Assignment) -> Array:
        """Restate an assignment as an engine's codes for the space's own graph."""
        free = self.space.graph
        rows = np.flatnonzero(assignment.nodes != NOWHERE)
        nodes = assignment.nodes[rows]
        columns = self.columns(rows, nodes)
        for row, edge in self._edges_taken(assignment).items():
            columns[rows.searchsorted(row)] = edge.column
        kept = np.full(len(rows), ANY_DISPLAY) if assignment.kept is None else assignment.kept[rows]
        codes = np.zeros(free.rows, np.int64)
        codes[rows] = 1 + self._deal_displays(nodes, kept) * free.width + columns
        return codes

    def _deal_displays(self, nodes: Array, kept: Array) -> Array:
        """Give each row the number of a display in its node's home.

        A row at a named node has no choice, nor has one that keeps its display. The others take
        the numbers that are left in turn, lowest first.
        """
        homes = self.homes[nodes]
        named_numbers = np.array([number for _, number in self.named.values()], np.int64)
        is_named = nodes >= self.space.nodes
        keeps = (kept != ANY_DISPLAY) & ~is_named
        waits = ~is_named & ~keeps
        numbers = kept.copy()
        numbers[is_named] = named_numbers[nodes[is_named] - self.space.nodes]

        # Lay all the homes along one line, so that a display is at `home * span + number`.
        span = 2 * MOST_ORDERS + len(nodes)
        named_displays = self.homes_of_named * span + named_numbers
        taken = np.sort(np.append(named_displays, homes[keeps] * span + kept[keeps]))
        # A row must step over a taken display if its turn is at least the free ones below that.
        first_turn_past = taken - turns_in_queue(taken // span)
        starts = homes[waits] * span
        turns = turns_in_queue(homes[waits])
        in_earlier_homes = first_turn_past.searchsorted(starts)
        stepped_over = first_turn_past.searchsorted(starts + turns, "right") - in_earlier_homes
        numbers[waits] = turns + stepped_over
        return numbers
