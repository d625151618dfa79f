"""Small tricks only: list every strategy, and tell which are relabellings of each other."""

from collections.abc import Iterator
from itertools import pairwise
from math import factorial

import numpy as np

from synth.errors import TooLargeError
from synth.hands import DOWN, Order, Situation, as_order
from synth.model.build import Move, Moves, kept_places, lay
from synth.model.capacity import Capacities
from synth.model.matching import code_type
from synth.model.orders import heckled, orders
from synth.model.ranking import Array, hands_of
from synth.model.table import Table, row_of
from synth.runtime.watch import Watch
from synth.trick import Trick

MOST_IMAGES = 10**7


def every_strategy(trick: Trick, watch: Watch) -> Iterator[Table]:
    """By backtracking over the displays themselves, so that no packing narrows the choice."""
    moves, everything = Moves(trick, Capacities(trick, watch)), list(trick.situations())
    choices = []
    for hand, pick, _ in everything:
        found: dict[Order, Move] = {}
        for hidden, kept in zip(trick.options(), kept_places(trick), strict=True):
            if pick in ((), tuple(hand[p] for p in hidden)):
                found |= {o: lay(hand, kept, o) for o in orders(trick, [hand[p] for p in kept])}
        choices.append(
            [(moves.number(move), heckled(trick, order)) for order, move in found.items()]
        )
    rows, arrays = [row_of(trick, situation) for situation in everything], moves.arrays()
    chosen: list[tuple[int, set[Order]]] = []
    taken: set[Order] = set()
    untried = [iter(choices[0])]
    while untried:
        watch.tick("listing every strategy")
        if len(chosen) == len(untried):
            taken -= chosen.pop()[1]
        choice = next((c for c in untried[-1] if taken.isdisjoint(c[1])), None)
        if choice is None:
            untried.pop()
            continue
        chosen.append(choice)
        taken |= choice[1]
        if len(chosen) < len(choices):
            untried.append(iter(choices[len(chosen)]))
        else:
            codes = np.zeros(hands_of(trick).count * trick.slots, code_type(len(moves.numbers)))
            codes[rows] = [number for number, _ in chosen]
            yield Table(trick, codes, *arrays)


class Relabellings:
    """Every permutation of the cards, as it acts on the situations and on the displays."""

    def __init__(self, trick: Trick, size: int) -> None:
        if trick.deck > 10 or factorial(trick.deck) * size > MOST_IMAGES:
            raise TooLargeError(
                f"too large: --up-to-relabelling would try {trick.deck}! relabellings of {size:,} items"
            )
        self.trick, self.situations = trick, list(trick.situations())
        shown = {
            tuple(s.hand[p] for p in kept) for s in self.situations for kept in kept_places(trick)
        }
        self.displays = {
            order: n for n, order in enumerate(o for s in sorted(shown) for o in orders(trick, s))
        }
        swaps = [self._swap(*pair) for pair in pairwise(range(trick.deck))]
        self.rows = _generate([rows for rows, _ in swaps], len(self.situations))
        self.images = _generate([displays for _, displays in swaps], len(self.displays))

    def _swap(self, a: int, b: int) -> tuple[Array, Array]:
        def swap(card: int) -> int:
            return {a: b, b: a, DOWN: DOWN}.get(card, card)

        number = {situation: n for n, situation in enumerate(self.situations)}
        moved = (
            Situation(tuple(sorted(map(swap, h))), tuple(sorted(map(swap, p))), s)
            for h, p, s in number
        )
        laid = (
            self.trick.as_seen(tuple((swap(card), turn) for card, turn in o)) for o in self.displays
        )
        return np.array([number[s] for s in moved]), np.array(
            [self.displays[order] for order in laid]
        )

    def lowest_form(self, table: Table) -> bytes:
        """The same for two tables exactly if one is a relabelling of the other."""
        shown = np.array(
            [self.displays[self.trick.as_seen(as_order(table.encode(s)))] for s in self.situations]
        )
        forms = np.empty_like(self.rows)
        np.put_along_axis(forms, self.rows, self.images[:, shown], axis=1)
        for column in range(forms.shape[1]):
            forms = forms[forms[:, column] == forms[:, column].min()]
        return bytes(forms[0].tobytes())


def _generate(swaps: list[Array], size: int) -> Array:
    """The whole symmetric group from its swaps of neighbours, one coset at a time."""
    group = np.arange(size, dtype=np.int32)[None]
    for count in range(1, len(swaps) + 1):
        cosets = [group]
        for swap in reversed(swaps[:count]):
            cosets.append(swap[cosets[-1]].astype(np.int32))
        group = np.vstack(cosets)
    return group
