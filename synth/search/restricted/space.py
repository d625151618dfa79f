"""The graph of a trick, and what each of its edges means.

A **row** is a situation. A **node** holds some displays, numbered from 0. A strategy gives each row
one of its edges, and a display of its own from that edge's node.

In a plain space the nodes are the shown sets. In the quotient (see `quotient.py`) a row stands for
an orbit of situations under shifts, and a node's displays stand for orbits too.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from synth.errors import TooLargeError
from synth.model.build import Moves, kept_places, table_of, usable_graph
from synth.model.capacity import Capacities
from synth.model.graph import ListedGraph
from synth.model.orders import shape_of
from synth.model.ranking import Array, shown_sets_of
from synth.model.table import Table, row_of
from synth.rules.hands import DOWN, Cards, Order, Situation
from synth.runtime.watch import Watch

MOST_ORDERS = 10**6
"""The most orders of one shown set that are ever listed."""


class Edge(NamedTuple):
    """One way for a row to use a node. In the quotient, a row may have several to one node."""

    node: int
    column: int
    """The row's option, as a column of the space's graph."""
    hide: Cards
    shift: int = 0
    """What the row adds to each card of the node's display."""


def shown_in(order: Order) -> Cards:
    return tuple(sorted(card for card, _ in order if card != DOWN))


class Space(ABC):
    """What the plain graph and its quotient have in common."""

    nodes: int
    """How many nodes there are."""

    def __init__(self, capacities: Capacities, watch: Watch) -> None:
        self.trick = capacities.trick
        self.capacities = capacities
        self.watch = watch
        self.options = self.trick.options()
        self.kept = kept_places(self.trick)
        self._moves = Moves(self.trick, capacities)
        self._numbering = cache(self._number_the_orders)

    @property
    @abstractmethod
    def graph(self) -> ListedGraph:
        """The graph as an engine takes it, with at most one edge from a row to a node."""

    @abstractmethod
    def situations(self) -> Iterator[Situation]:
        """Yield the situation of each row, in lexicographic order."""

    @abstractmethod
    def representative(self, situation: Situation) -> tuple[Situation, int]:
        """Return the row's situation that stands for this one, and the shift that leads there."""

    @abstractmethod
    def row_of(self, situation: Situation) -> int:
        """Return the number of a representative's row in the graph."""

    @abstractmethod
    def edges(self, situation: Situation) -> Iterator[Edge]:
        """Yield every edge of a representative's row."""

    @abstractmethod
    def locate(self, order: Order) -> tuple[int, int]:
        """Return the node that holds this display, and the display's number there."""

    @abstractmethod
    def table(self, codes: Array, shifts: Mapping[int, int]) -> Table:
        """Make a table from an engine's codes. `shifts` has those of the rows for which it matters."""

    @abstractmethod
    def _shown_set(self, node: int) -> Cards:
        """Return the cards that a node's displays show."""

    def count_displays(self, node: int) -> int:
        """Count a node's displays exactly. The graph's capacities stop at 32 bits."""
        return self.capacities.at_least(shape_of(self._shown_set(node)))

    def display(self, node: int, number: int) -> Order:
        shown = self._shown_set(node)
        faces = sorted(set(shown))
        lowest = self._moves.order(tuple(map(faces.index, shown)), number)
        return tuple((DOWN if card == DOWN else faces[card], turn) for card, turn in lowest)

    def _number_of(self, order: Order) -> int:
        """Return the number of an order among those of its shown set."""
        # Shown sets with the same ties number their orders alike, so call the faces 0, 1, 2...
        faces = sorted(set(shown_in(order)))
        lowest = tuple((DOWN if card == DOWN else faces.index(card), turn) for card, turn in order)
        return self._numbering(shown_in(lowest))[self.trick.as_seen(lowest)]

    def _number_the_orders(self, shown: Cards) -> dict[Order, int]:
        if self.capacities.at_least(shape_of(shown)) > MOST_ORDERS:
            raise TooLargeError(
                f"too large: a shown set has over {MOST_ORDERS:,} orders to tell apart"
            )
        return {order: number for number, order in enumerate(self.capacities.orders(shown))}

    def _splits(self, situation: Situation) -> Iterator[tuple[int, Cards, Cards]]:
        """Yield each way to split the hand: its column, the hidden cards and the shown cards."""
        hand, pick, _ = situation
        met = set()
        for option, (hidden, kept) in enumerate(zip(self.options, self.kept, strict=True)):
            hide = tuple([hand[place] for place in hidden])
            if hide in met or (pick and pick != hide):
                continue
            met.add(hide)
            column = 0 if pick else option  # The audience's pick leaves a row only one option.
            yield column, hide, tuple([hand[place] for place in kept])


class PlainSpace(Space):
    """The space with no symmetry. A node is the rank of a shown set."""

    def __init__(self, capacities: Capacities, watch: Watch) -> None:
        super().__init__(capacities, watch)
        self._sets = shown_sets_of(self.trick)
        self._met: dict[int, Cards] = {}
        self._node_of = cache(self._meet)
        self.nodes = self._sets.count

    @cached_property
    def graph(self) -> ListedGraph:
        # Counting does without it: with copies, most of its rows may be hands that nobody can draw.
        return usable_graph(self.capacities).listed()

    def situations(self) -> Iterator[Situation]:
        return self.trick.situations()

    def representative(self, situation: Situation) -> tuple[Situation, int]:
        return situation, 0

    def row_of(self, situation: Situation) -> int:
        return row_of(self.trick, situation)

    def edges(self, situation: Situation) -> Iterator[Edge]:
        for column, hide, shown in self._splits(situation):
            yield Edge(self._node_of(shown), column, hide)

    def locate(self, order: Order) -> tuple[int, int]:
        return self._node_of(shown_in(order)), self._number_of(order)

    def table(self, codes: Array, shifts: Mapping[int, int]) -> Table:
        return table_of(self.trick, codes, self.capacities, self.watch)

    def _meet(self, shown: Cards) -> int:
        """Rank a shown set, and remember it so that it need not be unranked."""
        node = self._sets.rank(shown)
        self._met[node] = shown
        return node

    def _shown_set(self, node: int) -> Cards:
        return self._met[node]
