"""Work on one row at a time: shift it, and make a table from rows that are given one by one.

`cyclic.py` shifts whole blocks of hands.
"""

from collections.abc import Iterable

import numpy as np

from synth.model.build import Moves, lay
from synth.model.capacity import Capacities
from synth.model.cyclic import CyclicTable
from synth.model.matching import code_type
from synth.model.ranking import Array, hands_of
from synth.model.table import Table, row_of
from synth.rules.hands import DOWN, Cards, Order, Situation
from synth.rules.trick import Trick


def shift_cards(cards: Cards, by: int, deck: int) -> Cards:
    return tuple(sorted([(card + by) % deck for card in cards]))


def shift_order(order: Order, by: int, deck: int) -> Order:
    return tuple([(card if card == DOWN else (card + by) % deck, turn) for card, turn in order])


def lowest_shift(situation: Situation, deck: int) -> tuple[Situation, list[int]]:
    """Return the lowest situation of an orbit under shifts, and each shift that leads there.

    Hands are compared in colex order, and then picks in lexicographic order. The lowest hand holds
    card 0, so only the shifts that take some card there are tried.

    >>> lowest, shifts = lowest_shift(Situation((1, 2, 5, 6)), deck=8)
    >>> lowest.hand, shifts
    ((0, 1, 4, 5), [-1, -5])
    """
    hand, pick, secret = situation
    keys = {}
    for card in hand:
        highest_first = shift_cards(hand, -card, deck)[::-1]
        keys[-card] = highest_first, shift_cards(pick, -card, deck)
    lowest_key = min(keys.values())
    shifts = [shift for shift, key in keys.items() if key == lowest_key]
    highest_first, lowest_pick = lowest_key
    return Situation(highest_first[::-1], lowest_pick, secret), shifts


def table_from(
    trick: Trick, rows: Iterable[tuple[Situation, Order]], cyclic: bool = False
) -> Table:
    """Make a table that lays out these orders, each of cards from its situation's hand.

    With `cyclic`, each situation stands for its orbit under shifts, and must be the lowest in it.
    """
    moves = Moves(trick, Capacities(trick))
    every_place = tuple(range(trick.hand))
    code_of_row = {
        row_of(trick, situation): moves.number(lay(situation.hand, every_place, order))
        for situation, order in rows
    }
    numbers = np.array(list(code_of_row.values()), np.int64)
    return table_of_moves(moves, np.array(list(code_of_row), np.int64), numbers, cyclic)


def table_of_moves(moves: Moves, rows: Array, numbers: Array, cyclic: bool) -> Table:
    """Make a table in which these rows make the moves with these numbers."""
    trick = moves.trick
    ranks, slots = np.divmod(rows, trick.slots)

    def codes_for(hands: int, positions: Array) -> Array:
        codes = np.zeros(hands * trick.slots, code_type(len(moves.numbers)))
        codes[positions * trick.slots + slots] = numbers
        return codes

    if not cyclic:
        return Table(trick, codes_for(hands_of(trick).count, ranks), *moves.arrays())
    orbits, positions = np.unique(ranks, return_inverse=True)
    return CyclicTable(trick, codes_for(len(orbits), positions), *moves.arrays(), orbits=orbits)
