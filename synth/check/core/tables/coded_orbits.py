"""Cyclic tables in an .npz file. This only reads their rows, for the theorem on cyclic tables.

The file is a table of moves that has rows for just the lowest hand of each orbit. The ranks of those
hands are the running sums of its array `steps`.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate
from typing import Any

from synth.check.core.context import Context
from synth.check.core.tables.coded import CodedTable, rank_of
from synth.check.core.tables.cyclic import lowest_situation, play_orbits, require_shifts_keep
from synth.check.core.tables.rows import MOST_REMEMBERED, fault_of_hand
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.reading import at_most, require


def play_coded_orbits(table: CodedTable, steps: Any, context: Context) -> tuple[int, int]:
    """Check a cyclic table. Return how many rows make a move, and how many situations there are."""
    rules = table.rules
    require_shifts_keep(rules)
    table.require_rows_for(len(steps))
    situations = rules.count_situations()
    screening = context.screen("cyclic", table, steps)
    if screening.confirmed:
        return screening.served, situations
    at_most(len(steps), MOST_REMEMBERED, "orbits")
    ranks = list(accumulate(steps.tolist()))
    # Where a shift turns one pick of a hand into another, only one of the two has a move.
    rows = partial(table.rows, partial=True, tick=context.tick)
    lowest = {lowest_situation(rules, (hand, (), 0))[0][0] for hand in screening.suspects}
    position_of = {rank: position for position, rank in enumerate(ranks)} if lowest else {}
    suspects = [(position_of.get(rank_of(rules, hand), -1), hand) for hand in lowest]
    play_orbits(rules, rows(sorted(each for each in suspects if each[0] >= 0)), whole=False)

    at_best = sum(map(bool, table.codes)) * rules.deck
    require(
        at_best >= situations, "missing", f"the orbits hold {at_best:,} of the {situations:,} hands"
    )
    return play_orbits(rules, rows(enumerate(lowest_hands(rules, ranks)))), situations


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
        require(
            previous < rank < hands, "repeated", "the orbits are not distinct hands in rising order"
        )
        previous = rank
        hand: Cards = ()
        remainder = rank
        for terms in terms_by_size.values():
            card = bisect_right(terms, remainder) - 1
            remainder -= terms[card]
            hand = (card, *hand)
        lowest, _ = lowest_situation(rules, (hand, (), 0))
        if lowest[0] != hand:
            raise fault_of_hand(hand, "repeated", "is not the lowest of its orbit")
        yield hand
