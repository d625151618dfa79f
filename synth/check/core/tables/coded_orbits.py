"""Cyclic tables in an .npz file. This only reads their rows, for the theorem on cyclic tables.

The file is a table of moves that has rows for just the lowest hand of each orbit. The ranks of those
hands are the running sums of its array `steps`.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from synth.check.core.tables.arrays import ArrayFile
from synth.check.core.tables.coded import CodedTable
from synth.check.core.tables.cyclic import lowest_situation, play_orbits
from synth.check.core.tables.rows import MOST_REMEMBERED
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.reading import Tick, at_most, require


def check_coded_orbits(rules: TrickRules, file: ArrayFile, tick: Tick) -> int:
    """Check a cyclic table, and return how many situations it serves, which is all."""
    file.require_just(["codes", "places", "turns", "steps"])
    steps = file.vector("steps", most=MOST_REMEMBERED)
    table = CodedTable(rules, file, len(steps))
    # Where a shift turns one pick of a hand into another, only one of the two has a move.
    rows = table.rows(lowest_hands(rules, accumulate(steps)), partial=True, tick=tick)
    return play_orbits(rules, rows)


def lowest_hands(rules: TrickRules, ranks: Iterable[int]) -> Iterator[Cards]:
    """Yield the hands of these ranks, which must rise. Each must be the lowest of its orbit."""
    at_most(rules.faces * rules.hand, 10**7, "faces, times the cards of a hand")
    # A hand's rank is a sum with a term for each card: the sets that end below it, of each size.
    terms_by_size = {
        size: [rules.ranked(size, card) for card in range(rules.faces)]
        for size in range(rules.hand, 0, -1)
    }
    hands = rules.ranked(rules.hand)
    previous = -1
    for rank in ranks:
        require(previous < rank < hands, "repeated", "the orbits are not hands in rising order")
        previous = rank
        hand: Cards = ()
        remainder = rank
        for terms in terms_by_size.values():
            card = bisect_right(terms, remainder) - 1
            remainder -= terms[card]
            hand = (card, *hand)
        lowest, _ = lowest_situation(rules, (hand, (), 0))
        require(lowest[0] == hand, "repeated", f"{hand} is not the lowest hand of its orbit")
        yield hand
