"""The one place where a trick becomes a graph, and where a matching becomes a table."""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from synth.hands import DOWN, Order
from synth.model.capacity import Capacities
from synth.model.graph import Graph, HandGraph, ListedGraph
from synth.model.matching import code_type
from synth.model.orders import Shape, shape_of
from synth.model.ranking import BLOCK, Array, SortedHands, faces, hands_of, shown_sets_of, ties
from synth.model.table import Table
from synth.runtime.watch import Watch
from synth.trick import Trick

AMPLE = 2**31 - 1
"""No shown set of a graph that fits in memory has more rows than this next to it."""
Move = tuple[tuple[int, int], ...]
"""For each place on the table, a place of the sorted hand (or DOWN) and a turn."""


def kept_places(trick: Trick) -> tuple[tuple[int, ...], ...]:
    places = range(trick.hand)
    return tuple(tuple(p for p in places if p not in hidden) for hidden in trick.options())


def capacities_of(trick: Trick, sets: Array, capacity: Callable[[Shape], int]) -> Array:
    """The capacities of a block of shown sets."""
    real, result = shown_sets_of(trick).drawable(sets), np.zeros(sets.shape[1], np.int32)
    masks, which = np.unique(ties(sets[:, real]), return_inverse=True)
    shapes = (shape_of(faces(mask, trick.shown)) for mask in masks.tolist())
    result[real] = np.array([min(capacity(shape), AMPLE) for shape in shapes])[which]
    return result


def capacities_of_sets(trick: Trick, capacity: Callable[[Shape], int]) -> Array:
    sets = shown_sets_of(trick)
    if not trick.repeats:
        return np.full(sets.count, min(capacity((1,) * trick.shown), AMPLE), np.int32)
    result = np.empty(sets.count, np.int32)
    for start, cards in sets.blocks():
        result[start : start + cards.shape[1]] = capacities_of(trick, cards, capacity)
    return result


def graph_of(trick: Trick, capacity: Array, watch: Watch | None = None) -> Graph:
    graph = HandGraph(hands_of(trick), kept_places(trick), trick.secret, capacity)
    if trick.chooser == "assistant":
        return graph
    # Where the audience picks, each option of a hand is a row of its own, with no choice left.
    ends = np.empty((graph.hands.count, graph.width, trick.secret), np.int32)
    for start, cards in graph.hands.blocks(graph.width):
        (watch or Watch()).tick("listing the audience's picks", start, len(ends))
        ends[start : start + cards.shape[1]] = graph.ends_of(cards)[:, :, None]
    return ListedGraph(ends.reshape(-1, 1), capacity)


def usable_graph(capacities: Capacities) -> Graph:
    """The graph with the capacities that a table can really use."""
    return graph_of(capacities.trick, capacities_of_sets(capacities.trick, capacities.at_least))


class Moves:
    """The moves that a table uses, numbered from 1 as they are met."""

    def __init__(self, trick: Trick, capacities: Capacities) -> None:
        self.trick, self.capacities, self.kept = trick, capacities, kept_places(trick)
        self.numbers: dict[Move, int] = {}
        self._met: dict[tuple[int, int, int], int] = {}
        self._orders: dict[tuple[int, ...], tuple[list[Order], Iterator[Order]]] = {}

    def number(self, move: Move) -> int:
        return self.numbers.setdefault(move, len(self.numbers) + 1)

    def order(self, shown: tuple[int, ...], number: int) -> Order:
        """The order with this number, of the lowest cards with a shown set's ties."""
        if shown not in self._orders:
            self._orders[shown] = [], self.capacities.orders(shown)
        known, more = self._orders[shown]
        while len(known) <= number:
            known.append(next(more))
        return known[number]

    def move(self, mask: int, option: int, order: int) -> Move:
        """The move that takes this option and this order, for a hand with these ties."""
        hand, kept = faces(mask, self.trick.hand), self.kept[option]
        distinct = sorted({hand[place] for place in kept})
        low = self.order(tuple(distinct.index(hand[place]) for place in kept), order)
        return lay(hand, kept, tuple((f if f == DOWN else distinct[f], turn) for f, turn in low))

    def number_for(self, mask: int, option: int, order: int) -> int:
        if (mask, option, order) not in self._met:
            self._met[mask, option, order] = self.number(self.move(mask, option, order))
        return self._met[mask, option, order]

    def arrays(self, listed: list[Move] | None = None) -> tuple[Array, Array]:
        moves = np.array([((0, 0),) * self.trick.places, *(listed or self.numbers)], np.int64)
        return moves[..., 0].astype(np.int8), moves[..., 1].astype(code_type(moves[..., 1].max()))


def lay(hand: tuple[int, ...], kept: tuple[int, ...], order: Order) -> Move:
    """The move that lays the cards at `kept` in this order."""
    unused, move = list(kept), []
    for card, turn in order:
        place = DOWN if card == DOWN else next(p for p in unused if hand[p] == card)
        unused = [p for p in unused if p != place]
        move.append((place, turn))
    return tuple(move)


def _tied_rows(hands: SortedHands, slots: int) -> Iterator[tuple[int, Array]]:
    """The rows whose hands have each mask of ties but 0, a block at a time."""
    changes = (
        cuts
        for count in range(min(hands.deck, hands.size - 1))
        for cuts in combinations(range(hands.size - 1), count)
    )
    for cuts in changes:
        mask = (1 << hands.size - 1) - 1 - sum(1 << cut for cut in cuts)
        lowest = faces(mask, hands.size)
        for _, cards in SortedHands(hands.deck, lowest[-1] + 1).blocks(slots):
            yield (
                mask,
                (hands.ranks(cards[list(lowest)])[:, None] * slots + np.arange(slots)).ravel(),
            )


def renumber(moves: Moves, mask: int, rows: Array | None, codes: Array) -> Array:
    """Turn an engine's codes for some rows, whose hands have these ties, into numbers of moves."""
    trick = moves.trick
    if trick.chooser == "audience":
        picks = (np.arange(len(codes)) if rows is None else rows) // trick.secret % trick.width
        codes = np.where(codes, 1 + (codes.astype(np.int64) - 1) * trick.width + picks, 0)
    numbers = np.zeros(int(codes.max(initial=0)) + 1, np.int64)
    numbers[codes] = 1
    for code in np.flatnonzero(numbers).tolist():
        numbers[code] = code and moves.number_for(
            mask, (code - 1) % trick.width, (code - 1) // trick.width
        )
    return np.asarray(numbers.astype(code_type(len(moves.numbers))).take(codes))


def table_of(trick: Trick, codes: Array, capacities: Capacities, watch: Watch) -> Table:
    """Give meaning to an engine's codes."""
    moves = Moves(trick, capacities)
    largest = int(codes.max(initial=0))
    if not trick.repeats and trick.chooser == "assistant" and largest < 1 << 12:
        # Every hand reads a code alike, so the codes can number the moves as they are.
        listed = [moves.move(0, code % trick.width, code // trick.width) for code in range(largest)]
        return Table(trick, codes, *moves.arrays(listed))
    hands, slots = hands_of(trick), trick.slots
    numbers, untied = np.zeros(len(codes), np.uint8), np.ones(len(codes), bool)
    for mask, rows in _tied_rows(hands, slots) if trick.repeats else ():
        watch.tick("writing the table")
        block, untied[rows] = renumber(moves, mask, rows, codes[rows]), False
        numbers = numbers.astype(code_type(len(moves.numbers)), copy=False)
        numbers[rows] = block
    for start in range(0, len(codes), step := slots * max(BLOCK // slots, 1)):
        watch.tick("writing the table", start, len(codes))
        span = slice(start, start + step)
        block = renumber(moves, 0, None, codes[span] * untied[span])
        numbers = numbers.astype(code_type(len(moves.numbers)), copy=False)
        numbers[span] += block
    return Table(trick, numbers, *moves.arrays())
