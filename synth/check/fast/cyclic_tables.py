"""Prove that a cyclic table is a strategy. It has one row for each orbit of situations under shifts.

A row stands for all the shifts of its situation, each with the same shift of its display. The hands
of the rows have the ranks `orbits`, and their moves are coded as in `tables.py`.

Theorem. Such a table is a strategy if its rows stand for different situations, as many as the trick
has, and no sight is given by more of those than the magician has guesses.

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

from synth.check.fast.hands import BLOCK, Array, Ranker
from synth.check.fast.tables import Player, ServedRows, hidden_places, play_all, refuse_hands
from synth.check.findings import Checked, FaultError, listing
from synth.check.table_rules import TableRules
from synth.rules.support import MATCHING, known
from synth.rules.trick import Trick
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch

KNOWN = MATCHING - known("hide", "jokers")
"""The variants that shifts respect."""


def check_cyclic(
    trick: Trick, orbits: Array, codes: Array, places: Array, turns: Array, watch: Watch
) -> Checked:
    """Check a cyclic table, and raise its first fault."""
    if trick.hide:
        raise FaultError("hide", "shifting a hand changes its places, so --hide cannot be kept")
    rules = TableRules(trick, KNOWN)
    situations = sum(rules.situations_by_orbit().values())
    served = int(np.count_nonzero(codes)) * trick.deck  # It is less if some orbits are short.
    if served >= situations and not _orbits_stay_apart(rules, orbits, codes, places, turns, watch):
        require_memory(60 * len(codes), f"playing every shift of {len(codes):,} rows")
        served = play_all(_ShiftPlayer(rules, orbits, codes, places, turns, watch)).served
    if served != situations:
        raise FaultError("missing", f"the orbits hold {served:,} of the {situations:,} hands")
    return Checked("exhaustive", served, situations)


# The short cut.


def _orbits_stay_apart(
    rules: TableRules, orbits: Array, codes: Array, places: Array, turns: Array, watch: Watch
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
    hidden_places(rules, places.astype(int), turns)  # It refuses a move that breaks the rules.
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


def _no_shift_fixes_anything(rules: TableRules) -> bool:
    """Whether this is a trick with one row a hand, in which no shift fixes a hand or a sight.

    The order of a shift that fixes k distinct cards, as a set, divides both k and the deck. It
    could fix a sight only by turning it into another of its readings.
    """
    if not rules.trick.is_within(known("hidden", "layout", "rotations")):
        return False
    if rules.layout in ("inline", "pile"):
        return False
    sights_move = len(rules.group) == 1 or gcd(rules.deck, rules.shown) == 1
    return sights_move and gcd(rules.deck, rules.hand) == 1


def _number_orbits_of_sights(rules: TableRules, laid: Array, turns: Array) -> Array:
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

    def __init__(
        self,
        rules: TableRules,
        orbits: Array,
        codes: Array,
        places: Array,
        turns: Array,
        watch: Watch,
    ) -> None:
        super().__init__(rules, codes, places, turns, partial=True, watch=watch)
        self.rank = Ranker(rules, rules.hand)
        if (np.diff(orbits) <= 0).any() or orbits[0] < 0 or orbits[-1] >= rules.ranked(rules.hand):
            raise FaultError("repeated", "the orbits are not distinct hands in rising order")
        self.hands, self.moves, _ = super().rows((0, self.rank.hands_at(orbits)))
        self.periods = self._periods(secrets=np.flatnonzero(codes) % rules.secret)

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
            refuse_hands(hands, shifted < ranks, "repeated", "is not the lowest of its orbit")
            fixes_hand = (shifted == ranks) & (shift > 0)
            moved_picks = picks_after(shift)
            periods = np.where(fixes_hand & (moved_picks == picks), shift, periods)
            lowest_picks = np.where(fixes_hand, np.minimum(lowest_picks, moved_picks), lowest_picks)
        if rules.audience:
            different = np.unique([ranks, lowest_picks, secrets], axis=1).shape[1]
            if different < len(ranks):
                raise FaultError("repeated", "two rows are shifts of one situation")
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
        The situations are not counted here, since `check_cyclic` has their number.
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


# That there is no cyclic strategy.


def check_fixed_hand(trick: Trick, hand: list[int], pick: list[int], shift: int) -> None:
    """Check that a shift fixes this situation, which then can have no move in a cyclic strategy.

    Its display would have to be fixed too. But in a row, the shift changes the first card shown.
    """

    def is_fixed(cards: list[int]) -> bool:
        return sorted((card + shift) % trick.deck for card in cards) == cards

    can_be_drawn = len(hand) == trick.hand and max(map(hand.count, hand)) <= trick.copies
    cards_picked = trick.hidden if trick.chooser == "audience" else 0
    is_situation = can_be_drawn and len(pick) == cards_picked
    moves_displays = TableRules(trick, KNOWN).layout in ("row", "inline") and 0 < shift < trick.deck
    if not (is_situation and is_fixed(hand) and is_fixed(pick) and moves_displays):
        message = f"adding {shift} proves nothing about the hand {listing(hand)}"
        raise FaultError("violator", message)
