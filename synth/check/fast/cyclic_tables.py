"""Play a cyclic table on arrays. `core/tables/cyclic.py` has the format and the theorem.

To see that the rows stand for different situations, each hand must be the lowest of its orbit, and
the ranks must rise. The lowest hand holds the card 0, so only the shifts that take one of a hand's
cards to 0 need be tried.

The sights are checked by playing every shift, unless the short cut in `_orbits_stay_apart` applies.
"""

from collections.abc import Iterator
from functools import reduce
from math import gcd
from typing import Any

import numpy as np

from synth.check.core.context import Screening
from synth.check.core.tables.coded import CodedTable
from synth.check.core.tricks.rules import TrickRules
from synth.check.fast.hands import BLOCK, Array, Ranker
from synth.check.fast.tables import (
    Player,
    ServedRows,
    SuspectsError,
    hidden_places,
    play_all,
    suspect_hands,
)
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch


def screen_cyclic_table(table: CodedTable, steps: Any, watch: Watch) -> Screening:
    """Confirm a table, or give some suspect hands. It counts as `served` the rows that make a move."""
    rules = table.rules
    orbits = np.cumsum(np.asarray(steps), dtype=np.int64)
    codes, places, turns = map(np.asarray, (table.codes, table.places, table.turns))
    rows = int(np.count_nonzero(codes))
    situations = rules.count_situations()
    if rows * rules.deck < situations or codes.min() < 0 or codes.max() >= len(places):
        return Screening(confirmed=False)
    try:
        served = rows * rules.deck  # It is less if some orbits are short.
        if not _orbits_stay_apart(rules, orbits, codes, places, turns, watch):
            require_memory(60 * len(codes), f"playing every shift of {len(codes):,} rows")
            served = play_all(_ShiftPlayer(table, orbits, watch)).served
    except SuspectsError as error:
        return error.screening
    return Screening(served == situations, rows, situations)


# The short cut.


def _orbits_stay_apart(
    rules: TrickRules, orbits: Array, codes: Array, places: Array, turns: Array, watch: Watch
) -> bool:
    """Try to prove the table from one hand of each orbit. False proves nothing.

    Suppose that no shift fixes a hand or a sight. Each row then stands for a full orbit of hands,
    and uses each sight of one orbit once. So it is enough that the rows' hands lie in different
    orbits, and that their sights do.
    """
    if not _no_shift_fixes_anything(rules):
        return False
    space = (rules.deck * rules.rotations) ** rules.places // rules.deck
    if space > min(200 * len(codes) + 10**6, 2**33):  # The record of sights would be too large.
        return False
    if orbits[0] < 0 or orbits[-1] >= rules.ranked(rules.hand) or not codes.all():
        return False
    hidden_places(rules, places.astype(int), turns)  # It stops at a move that breaks the rules.
    require_memory(space, f"checking {len(codes):,} orbits")
    seen = np.zeros(space, bool)
    rank = Ranker(rules, rules.hand)

    def record_block(start: int) -> bool:
        """Mark the orbits of a block's sights, and say whether its hands are lowest and rising."""
        watch.tick("checking every orbit", start, len(codes))
        ranks = orbits[start : start + BLOCK]
        moves = codes[start : start + BLOCK]
        hands = rank.hands_at(ranks)
        laid = np.take_along_axis(hands, places[moves].T, axis=0)
        seen[_number_orbits_of_sights(rules, laid, turns[moves].T.astype(np.int64))] = True
        for place in range(rules.hand):
            shifted = _distance(hands[place], np.roll(hands, -place, axis=0), rules.deck)
            if (rank(shifted) < ranks).any():
                return False
        return bool((np.diff(orbits[start : start + BLOCK + 1]) > 0).all())

    hands_differ = all(in_parallel(record_block, range(0, len(codes), BLOCK)))
    return hands_differ and np.count_nonzero(seen) == len(codes)


def _no_shift_fixes_anything(rules: TrickRules) -> bool:
    """Whether this is a trick with one row a hand, in which no shift fixes a hand or a sight.

    The order of a shift that fixes k distinct cards, as a set, divides both k and the deck. It
    could fix a sight only by turning it into another of its readings.
    """
    if (
        rules.rows_per_hand > 1
        or rules.audience
        or rules.repeats
        or rules.swaps
        or rules.guesses > 1
    ):
        return False
    if rules.layout in ("inline", "pile"):
        return False
    sights_move = len(rules.group) == 1 or gcd(rules.deck, rules.shown) == 1
    return sights_move and gcd(rules.deck, rules.hand) == 1


def _number_orbits_of_sights(rules: TrickRules, laid: Array, turns: Array) -> Array:
    """Give each display a number that it shares with just its shifts and their readings.

    The digits are the turns, and the distances from the first card to the others.
    """
    base = rules.deck * rules.rotations
    by_reading = []
    for first, *others in rules.group:
        number = turns[first]
        for place in others:
            distance = _distance(laid[first], laid[place], rules.deck)
            number = number * base + turns[place] * rules.deck + distance
        by_reading.append(number)
    return np.asarray(reduce(np.minimum, by_reading))


def _distance(start: Array, cards: Array, deck: int) -> Array:
    """Return (cards - start) % deck, without the division, which is slow."""
    return np.asarray(cards - start + (cards < start) * cards.dtype.type(deck))


# Playing every shift.


class _ShiftPlayer(Player):
    """Plays each row once for every situation that it stands for."""

    def __init__(self, table: CodedTable, orbits: Array, watch: Watch) -> None:
        super().__init__(table, partial=True, watch=watch)
        rules = self.rules
        self.rank = Ranker(rules, rules.hand)
        if (np.diff(orbits) <= 0).any() or orbits[0] < 0 or orbits[-1] >= rules.ranked(rules.hand):
            raise SuspectsError
        self.hands, self.moves, _ = super().rows((0, self.rank.hands_at(orbits)))
        self.periods = self._periods(secrets=np.flatnonzero(self.codes) % rules.secret)

    def _periods(self, secrets: Array) -> Array:
        """Count the situations that each row stands for, and check that no two rows share one.

        The count is the least shift that fixes both the hand and the pick. A shift that fixes only
        the hand turns one of its picks into another, and just one of those may have a row.
        """
        rules = self.rules
        hands = self.hands
        ranks = self.rank(hands)
        hidden = self.hidden_cards(hands, self.moves)
        rank_of_pick = Ranker(rules, rules.hidden)

        def picks_after(shift: Array | int) -> Array:
            if not rules.audience:
                return np.zeros_like(ranks)
            return rank_of_pick(np.sort((hidden - shift) % rules.deck, axis=0))

        picks = picks_after(0)
        lowest_picks = picks
        periods = np.full(len(ranks), rules.deck)
        for shift in hands[::-1]:  # From the highest card down, so that the least shift comes last.
            self.watch.tick("checking the orbits")
            shifted = self.rank(np.sort((hands - shift) % rules.deck, axis=0))
            suspect_hands(hands, shifted < ranks)
            fixes_hand = (shifted == ranks) & (shift > 0)
            moved_picks = picks_after(shift)
            periods = np.where(fixes_hand & (moved_picks == picks), shift, periods)
            lowest_picks = np.where(fixes_hand, np.minimum(lowest_picks, moved_picks), lowest_picks)
        if rules.audience:
            different = np.unique([ranks, lowest_picks, secrets], axis=1).shape[1]
            if different < len(ranks):
                raise SuspectsError
        return periods

    def blocks(self, doing: str) -> Iterator[Any]:
        """Yield the pieces of work that `rows` takes: a slice of the rows, with a shift."""
        for shift in range(self.rules.deck):
            for start in range(0, len(self.moves), BLOCK):
                self.watch.tick(doing, shift, self.rules.deck)
                yield slice(start, start + BLOCK), shift

    def rows(self, block: Any) -> ServedRows:
        """Shift some rows, leaving out those that have come full circle.

        The hands are not sorted again, so that each move lays out the shifts of the same cards.
        The situations are not counted here, since the caller has their number.
        """
        span, shift = block
        deck = self.rules.deck
        hands = self.hands[:, span] + shift
        hands -= (hands >= deck) * hands.dtype.type(deck)  # This is faster than % deck.
        moves = self.moves[span]
        is_new = self.periods[span] > shift
        if not is_new.all():
            hands = hands[:, is_new]
            moves = moves[is_new]
        return ServedRows(hands, moves, situations=0)
