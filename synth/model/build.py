"""The one place where a trick becomes a graph, and where a matching becomes a table.

An engine gives each row a code, which says which option it takes and which order of the shown set
that is left. A table instead gives each row a move: which places of the sorted hand go where.
What move a code stands for depends only on the hand's ties (see `synth.model.ranking.ties`), so it
is worked out once, on the lowest hand with those ties.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from synth.model.capacity import Capacities
from synth.model.graph import Graph, HandGraph, ListedGraph
from synth.model.matching import code_type
from synth.model.orders import Shape, shape_of, with_cards
from synth.model.ranking import (
    BLOCK,
    Array,
    SortedHands,
    hands_of,
    lowest_hand,
    shown_sets_of,
    ties,
)
from synth.model.table import Table
from synth.rules.hands import DOWN, Cards, Order
from synth.rules.trick import Trick
from synth.runtime.watch import Watch

AMPLE = 2**31 - 1
"""Capacities are cut down to this. No graph that fits in memory could use more."""
FEW_CODES = 1 << 12
"""With fewer codes than this, it costs little to list a move for each, used or not."""
TableMove = tuple[tuple[int, int], ...]
"""For each place on the table, a place of the sorted hand (or DOWN) and a turn."""


# From a trick to its graph.


def kept_places(trick: Trick) -> tuple[Cards, ...]:
    """Return, for each option, the places of the sorted hand that it does not hide."""
    return tuple(
        tuple(place for place in range(trick.hand) if place not in hidden)
        for hidden in trick.options()
    )


def capacities_of(trick: Trick, sets: Array, capacity: Callable[[Shape], int]) -> Array:
    """Return the capacities of a block of shown sets. One that cannot be drawn has none."""
    drawable = shown_sets_of(trick).drawable(sets)
    masks, which_mask = np.unique(ties(sets[:, drawable]), return_inverse=True)
    shapes = [shape_of(lowest_hand(mask, trick.shown)) for mask in masks.tolist()]
    by_mask = np.array([min(capacity(shape), AMPLE) for shape in shapes])
    capacities = np.zeros(sets.shape[1], np.int32)
    capacities[drawable] = by_mask[which_mask]
    return capacities


def capacities_of_sets(trick: Trick, capacity: Callable[[Shape], int]) -> Array:
    """Return the capacity of every shown set, by rank."""
    sets = shown_sets_of(trick)
    if not trick.repeats:
        return np.full(sets.count, min(capacity((1,) * trick.shown), AMPLE), np.int32)
    capacities = np.empty(sets.count, np.int32)
    for start, cards in sets.blocks():
        capacities[start : start + cards.shape[1]] = capacities_of(trick, cards, capacity)
    return capacities


def graph_of(trick: Trick, capacity: Array, watch: Watch | None = None) -> Graph:
    """Return the graph whose rows are the trick's situations, in the order of a table."""
    graph = HandGraph(hands_of(trick), kept_places(trick), trick.secret, capacity)
    if trick.chooser == "assistant":
        return graph
    # Where the audience picks, each option of a hand is a row of its own, with no choice left.
    watch = watch or Watch()
    ends = np.empty((graph.hands.count, graph.width, trick.secret), np.int32)
    for start, cards in graph.hands.blocks(graph.width):
        watch.tick("listing the audience's picks", start, len(ends))
        ends[start : start + cards.shape[1]] = graph.ends_of(cards)[:, :, None]
    return ListedGraph(ends.reshape(-1, 1), capacity)


def usable_graph(capacities: Capacities) -> Graph:
    """Return the graph with the capacities that a table can really use."""
    return graph_of(capacities.trick, capacities_of_sets(capacities.trick, capacities.at_least))


# From a matching to a table.


class Moves:
    """The moves that a table uses, numbered from 1 as they are met."""

    def __init__(self, trick: Trick, capacities: Capacities) -> None:
        self.trick = trick
        self.capacities = capacities
        self.kept = kept_places(trick)
        self.numbers: dict[TableMove, int] = {}
        self._numbers_by_code: dict[tuple[int, int], int] = {}
        # For each shown set: the orders listed so far, and those to come, which may be vastly many.
        self._orders: dict[Cards, tuple[list[Order], Iterator[Order]]] = {}

    def number(self, move: TableMove) -> int:
        return self.numbers.setdefault(move, len(self.numbers) + 1)

    def order(self, shown: Cards, number: int) -> Order:
        """Return the usable order with this number, of these sorted cards."""
        distinct = sorted(set(shown))
        lowest = tuple(distinct.index(card) for card in shown)
        if lowest not in self._orders:
            self._orders[lowest] = [], self.capacities.orders(lowest)
        listed, to_come = self._orders[lowest]
        while len(listed) <= number:
            listed.append(next(to_come))
        return with_cards(listed[number], distinct)

    def move_for(self, mask: int, code: int) -> TableMove:
        """Return the move that an engine's code stands for, in a hand with these ties."""
        order_number, option = divmod(code - 1, len(self.kept))
        hand = lowest_hand(mask, self.trick.hand)
        kept = self.kept[option]
        shown = tuple(hand[place] for place in kept)
        return lay(hand, kept, self.order(shown, order_number))

    def number_for(self, mask: int, code: int) -> int:
        if (mask, code) not in self._numbers_by_code:
            self._numbers_by_code[mask, code] = self.number(self.move_for(mask, code))
        return self._numbers_by_code[mask, code]

    def arrays(self, listed: list[TableMove] | None = None) -> tuple[Array, Array]:
        """Return a Table's `places` and `turns`, for the moves listed or else for all those met."""
        no_move = ((0, 0),) * self.trick.places
        moves = np.array([no_move, *(listed or self.numbers)], np.int64)
        places = moves[..., 0]
        turns = moves[..., 1]
        return places.astype(np.int8), turns.astype(code_type(turns.max()))


def lay(hand: Cards, kept: Cards, order: Order) -> TableMove:
    """Return the move that lays the cards at the places `kept` in this order."""
    unused = list(kept)
    move = []
    for card, turn in order:
        place = DOWN
        if card != DOWN:
            place = next(place for place in unused if hand[place] == card)
            unused.remove(place)
        move.append((place, turn))
    return tuple(move)


def table_of(trick: Trick, codes: Array, capacities: Capacities, watch: Watch) -> Table:
    """Turn an engine's codes for the rows of `graph_of` into a table."""
    moves = Moves(trick, capacities)
    largest = int(codes.max(initial=0))
    if not trick.repeats and trick.chooser == "assistant" and largest < FEW_CODES:
        # Every hand reads a code alike, so the codes can number the moves as they are.
        listed = [moves.move_for(0, code) for code in range(1, largest + 1)]
        return Table(trick, codes, *moves.arrays(listed))

    # The numbers start as single bytes, and grow wider only when the moves outgrow them.
    numbers = np.zeros(len(codes), np.uint8)
    untied = np.ones(len(codes), bool)
    if trick.repeats:
        for mask, rows in _tied_rows(hands_of(trick), trick.slots):
            watch.tick("writing the table")
            block = _numbers_of_moves(moves, mask, codes[rows])
            numbers = numbers.astype(block.dtype, copy=False)
            numbers[rows] = block
            untied[rows] = False
    step = trick.slots * max(BLOCK // trick.slots, 1)
    for start in range(0, len(codes), step):
        watch.tick("writing the table", start, len(codes))
        span = slice(start, start + step)
        block = _numbers_of_moves(moves, 0, codes[span] * untied[span])
        numbers = numbers.astype(block.dtype, copy=False)
        numbers[span] += block
    return Table(trick, numbers, *moves.arrays())


def _tied_rows(hands: SortedHands, slots: int) -> Iterator[tuple[int, Array]]:
    """Yield each mask of ties but 0 with the rows whose hands have it, a block at a time."""
    neighbours = hands.size - 1
    all_tied = (1 << neighbours) - 1
    for distinct in range(1, min(hands.deck, neighbours) + 1):
        for changes in combinations(range(neighbours), distinct - 1):
            mask = all_tied - sum(1 << place for place in changes)
            # Such a hand is a set of distinct faces, each repeated as in the lowest such hand.
            repeated = list(lowest_hand(mask, hands.size))
            for _, cards in SortedHands(hands.deck, distinct).blocks(slots):
                first_rows = hands.ranks(cards[repeated]) * slots
                yield mask, (first_rows[:, None] + np.arange(slots)).ravel()


def _numbers_of_moves(moves: Moves, mask: int, codes: Array) -> Array:
    """Turn codes into numbers of moves, for all the rows of some hands that have these ties."""
    trick = moves.trick
    if trick.chooser == "audience":
        # The engine saw one option in each row. Which one it is follows from the row's position.
        options = np.arange(len(codes)) // trick.secret % trick.width
        order_numbers = codes.astype(np.int64) - 1
        codes = np.where(codes, 1 + order_numbers * trick.width + options, 0)
    is_used = np.zeros(int(codes.max(initial=0)) + 1, bool)
    is_used[codes] = True
    is_used[0] = False
    number_of = np.zeros(len(is_used), np.int64)
    for code in np.flatnonzero(is_used).tolist():
        number_of[code] = moves.number_for(mask, code)
    return np.asarray(number_of.astype(code_type(len(moves.numbers))).take(codes))
