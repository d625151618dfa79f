"""For small tricks: list every strategy, and tell which are relabellings of each other."""

from collections.abc import Iterator
from itertools import pairwise
from math import factorial
from typing import NamedTuple

import numpy as np

from synth.errors import TooLargeError
from synth.model.build import Moves, TableMove, kept_places, lay
from synth.model.matching import code_type
from synth.model.orders import heckled, orders
from synth.model.ranking import Array, hands_of
from synth.model.table import Table, row_of
from synth.rules.hands import Cards, Order, Situation, as_order
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.capacities import searched_capacities

MOST_IMAGES = 10**7


def every_strategy(trick: Trick, watch: Watch) -> Iterator[Table]:
    """Yield every strategy, by backtracking over the moves themselves.

    Unlike a search of the graph, this is not held to one packing of each shown set's orders.
    """
    moves = Moves(trick, searched_capacities(trick, watch))
    situations = list(trick.situations())
    choices = [_choices_in(situation, moves) for situation in situations]
    rows = [row_of(trick, situation) for situation in situations]
    places, turns = moves.arrays()

    chosen: list[_Choice] = []
    taken: set[Order] = set()
    untried = [iter(choices[0])]
    while untried:
        watch.tick("listing every strategy")
        if len(chosen) == len(untried):  # The last situation takes back its choice.
            taken -= chosen.pop().sights
        choice = next((choice for choice in untried[-1] if taken.isdisjoint(choice.sights)), None)
        if choice is None:
            untried.pop()
            continue
        chosen.append(choice)
        taken |= choice.sights
        if len(chosen) < len(situations):
            untried.append(iter(choices[len(chosen)]))
        else:
            codes = np.zeros(hands_of(trick).count * trick.slots, code_type(len(moves.numbers)))
            codes[rows] = [choice.code for choice in chosen]
            yield Table(trick, codes, places, turns)


class _Choice(NamedTuple):
    """The number of a move, and all that the magician may see after it."""

    code: int
    sights: set[Order]


def _choices_in(situation: Situation, moves: Moves) -> list[_Choice]:
    trick = moves.trick
    hand, pick, _ = situation
    move_for: dict[Order, TableMove] = {}  # With copies, several moves lay out the same order.
    for hidden, kept in zip(trick.options(), kept_places(trick), strict=True):
        if pick and pick != tuple(hand[place] for place in hidden):
            continue
        for order in orders(trick, [hand[place] for place in kept]):
            move_for[order] = lay(hand, kept, order)
    return [_Choice(moves.number(move), heckled(trick, order)) for order, move in move_for.items()]


class Relabellings:
    """Every permutation of the faces, as it acts on the situations and on the displays.

    Both are numbered. Relabelling g takes situation s to `situation_images[g, s]`, and display d to
    `display_images[g, d]`.
    """

    def __init__(self, trick: Trick, size: int) -> None:
        if trick.deck > 10 or factorial(trick.deck) * size > MOST_IMAGES:
            work = f"{trick.deck}! relabellings of {size:,} items"
            raise TooLargeError(f"too large: --up-to-relabelling would try {work}")
        self.trick = trick
        self.situations = {situation: number for number, situation in enumerate(trick.situations())}
        shown_sets = {
            tuple(situation.hand[place] for place in kept)
            for situation in self.situations
            for kept in kept_places(trick)
        }
        displays = [order for shown in sorted(shown_sets) for order in orders(trick, shown)]
        self.displays = {order: number for number, order in enumerate(displays)}

        swaps = [{low: high, high: low} for low, high in pairwise(range(trick.deck))]
        on_situations = [self._swap_situations(swap) for swap in swaps]
        on_displays = [self._swap_displays(swap) for swap in swaps]
        self.situation_images = _generate(on_situations, len(self.situations))
        self.display_images = _generate(on_displays, len(self.displays))

    def _swap_situations(self, swap: dict[int, int]) -> Array:
        def swapped(cards: Cards) -> Cards:
            return tuple(sorted(swap.get(card, card) for card in cards))

        images = (Situation(swapped(s.hand), swapped(s.pick), s.secret) for s in self.situations)
        return np.array([self.situations[image] for image in images])

    def _swap_displays(self, swap: dict[int, int]) -> Array:
        def swapped(order: Order) -> Order:
            return self.trick.as_seen(tuple((swap.get(card, card), turn) for card, turn in order))

        return np.array([self.displays[swapped(order)] for order in self.displays])

    def lowest_form(self, table: Table) -> bytes:
        """Return the lexicographically lowest relabelling of a table, which names its class."""
        laid = (as_order(table.encode(situation)) for situation in self.situations)
        displays = np.array([self.displays[self.trick.as_seen(order)] for order in laid])
        forms = np.empty_like(self.situation_images)
        np.put_along_axis(forms, self.situation_images, self.display_images[:, displays], axis=1)
        for column in range(forms.shape[1]):
            forms = forms[forms[:, column] == forms[:, column].min()]
        return bytes(forms[0].tobytes())


def _generate(swaps: list[Array], size: int) -> Array:
    """List the whole symmetric group from its swaps of neighbours, as permutations of `size` items.

    The permutations of faces 0 to k are k + 1 cosets of those that fix face k: carry that face down
    by 0, 1, ..., k swaps.
    """
    group = np.arange(size, dtype=np.int32)[None]
    for count in range(1, len(swaps) + 1):
        cosets = [group]
        for swap in reversed(swaps[:count]):
            cosets.append(swap[cosets[-1]].astype(np.int32))
        group = np.vstack(cosets)
    return group
