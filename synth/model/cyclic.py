"""Orbits of hands under shifts, and tables with a row for each orbit.

A shift adds one number to every card, modulo the deck. A cyclic strategy commutes with the shifts,
so it is enough to list the lowest hand of each orbit, in colex order. That hand holds card 0. The
**stabiliser** of a hand is the group of the shifts that fix it, and is given by its size.

As in `ranking.py`, a block of hands has one array row for each place.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from synth.check.forms import CyclicRows
from synth.model.ranking import Array, SortedHands, hands_of
from synth.model.table import Table, first_option
from synth.rules.hands import Situation


def shifted(cards: Array, place: int, deck: int) -> Array:
    """Shift each hand of a block until its card at `place` is 0, keeping it sorted.

    If an equal card stands before that one, the result is no hand: its last card is `deck`.
    """
    moved = np.roll(cards, -place, axis=0) - cards[place]
    moved[len(cards) - place :] += deck
    return np.asarray(moved)


def lowest_shifts(hands: SortedHands, cards: Array) -> tuple[Array, Array, Array]:
    """Find the lowest shift of each hand of a block.

    Return its rank, the first place whose card becomes 0 in it, and the hand's stabiliser.
    """
    shifts = (shifted(cards, place, hands.deck) for place in range(len(cards)))
    ranks = np.array([hands.ranks(shift) for shift in shifts])
    repeats_a_card = cards[1:] == cards[:-1]
    ranks[1:][repeats_a_card] = hands.count  # Above every real rank.
    lowest = ranks.min(axis=0)
    return lowest, ranks.argmin(axis=0), (ranks == lowest).sum(axis=0)


def representatives(hands: SortedHands) -> tuple[Array, Array]:
    """Return the lowest hand of each orbit, in colex order, and the stabiliser of each."""
    found = []
    stabilisers = []
    for cards in _holding_card_zero(hands):
        # The lowest hand has the lowest top card, so its widest gap is the one that wraps round.
        widest_inner_gap = np.diff(cards, axis=0).max(axis=0, initial=0)
        wrapping_gap = hands.deck - cards[-1]
        may_be_lowest = (widest_inner_gap <= wrapping_gap) & hands.drawable(cards)
        cards = cards[:, may_be_lowest]

        # Only a hand with another gap as wide can have a shift as low.
        tied = (widest_inner_gap == wrapping_gap)[may_be_lowest]
        lowest_from = np.zeros(len(tied), int)
        stabiliser = np.ones(len(tied), int)
        _, lowest_from[tied], stabiliser[tied] = lowest_shifts(hands, cards[:, tied])
        is_lowest = lowest_from == 0
        found.append(cards[:, is_lowest].astype(np.int32))
        stabilisers.append(stabiliser[is_lowest])
    return np.hstack(found), np.concatenate(stabilisers)


def _holding_card_zero(hands: SortedHands) -> Iterator[Array]:
    """Yield the hands whose lowest card is 0, a block at a time."""
    if hands.size == 1:
        yield np.zeros((1, 1), int)
        return
    next_card = 0 if hands.spread else 1  # With copies, 0 may come again.
    others = replace(hands, deck=hands.deck - next_card, size=hands.size - 1)
    for _, above in others.blocks():
        yield np.vstack([np.zeros(above.shape[1], int), above + next_card])


@dataclass(eq=False, repr=False)
class CyclicTable(Table):
    """A table with rows only for the hands whose ranks are `orbits`. Others shift down to these."""

    orbits: Array = field(kw_only=True)

    def form(self) -> CyclicRows:
        return CyclicRows(
            self.trick, np.diff(self.orbits, prepend=0), self.codes, self.places, self.turns
        )

    def code_for(self, situation: Situation) -> tuple[tuple[int, ...], int]:
        hand = np.array(situation.hand)[:, None]
        pick = np.array(situation.pick)[:, None]
        cards, codes = self._look_up(hand, pick, np.array([situation.secret]))
        return tuple(cards[:, 0].tolist()), int(codes[0])

    def codes_of(self, start: int, hands: Array) -> tuple[Array, Array]:
        trick = self.trick
        hands = np.repeat(hands, trick.slots, axis=1)
        option, secret = np.divmod(np.arange(hands.shape[1]) % trick.slots, trick.secret)
        pick = np.take_along_axis(hands, np.array(trick.options())[option].T, axis=0)
        cards, codes = self._look_up(hands, pick, secret)
        if trick.chooser == "audience":  # A pick that repeats an earlier one has no row.
            codes[first_option(trick, hands, pick) != option] = 0
        return cards, codes

    def _look_up(self, hands: Array, pick: Array, secret: Array) -> tuple[Array, Array]:
        """Shift each situation down to one that has a row, and return `code_for` for each."""
        trick = self.trick
        cards = hands.copy()
        codes = np.zeros(hands.shape[1], self.codes.dtype)
        for place in reversed(range(trick.hand)):  # The smallest shift has the last word.
            shift = hands[place]
            lowered = shifted(hands, place, trick.deck)
            ranks = hands_of(trick).ranks(lowered)
            orbits = np.minimum(self.orbits.searchsorted(ranks), len(self.orbits) - 1)
            rows = orbits * trick.slots + secret
            if trick.chooser == "audience":
                lowered_pick = np.sort((pick - shift) % trick.deck, axis=0)
                rows += trick.secret * first_option(trick, lowered, lowered_pick)
            is_a_hand = lowered[-1] < trick.deck
            found = is_a_hand & (self.orbits[orbits] == ranks) & (self.codes[rows] != 0)
            cards[:, found] = (lowered + shift)[:, found] % trick.deck
            codes[found] = self.codes[rows[found]]
        return cards, codes
