"""A table from rows given one by one, for every situation or for one of each orbit under shifts."""

from collections.abc import Iterable

import numpy as np

from synth.hands import DOWN, Cards, Order, Situation
from synth.model.build import Moves, lay
from synth.model.capacity import Capacities
from synth.model.cyclic import CyclicTable
from synth.model.matching import code_type
from synth.model.ranking import hands_of
from synth.model.table import Table, row_of
from synth.runtime.watch import Watch
from synth.trick import Trick


def shift_cards(cards: Cards, by: int, deck: int) -> Cards:
    return tuple(sorted([(card + by) % deck for card in cards]))


def shift_order(order: Order, by: int, deck: int) -> Order:
    return tuple([(card if card == DOWN else (card + by) % deck, turn) for card, turn in order])


def lowest_shift(situation: Situation, deck: int) -> tuple[Situation, list[int]]:
    """The one of its orbit with the lowest hand and then pick, and each shift that leads there."""
    hand, pick, secret = situation
    moved = {
        -card: (shift_cards(hand, -card, deck)[::-1], shift_cards(pick, -card, deck))
        for card in hand
    }
    lowest = min(moved.values())
    return Situation(lowest[0][::-1], lowest[1], secret), [
        by for by in moved if moved[by] == lowest
    ]


def table_from(
    trick: Trick, rows: Iterable[tuple[Situation, Order]], cyclic: bool = False
) -> Table:
    """The orders must be of cards of their hands. With `cyclic`, the situations must be lowest shifts."""
    moves, everywhere = Moves(trick, Capacities(trick, Watch())), tuple(range(trick.hand))
    found = {row_of(trick, s): moves.number(lay(s.hand, everywhere, order)) for s, order in rows}
    hands, slots = np.divmod(np.array(list(found), np.int64), trick.slots)
    orbits, at = (
        np.unique(hands, return_inverse=True) if cyclic else (range(hands_of(trick).count), hands)
    )
    codes = np.zeros(len(orbits) * trick.slots, code_type(len(moves.numbers)))
    codes[at * trick.slots + slots] = list(found.values())
    if cyclic:
        return CyclicTable(trick, codes, *moves.arrays(), orbits=np.asarray(orbits))
    return Table(trick, codes, *moves.arrays())
