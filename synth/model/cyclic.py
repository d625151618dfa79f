"""Strategies that adding 1 to every card (mod the deck) leaves unchanged."""

from dataclasses import dataclass, field, replace

import numpy as np

from synth.check.forms import CyclicRows
from synth.hands import Situation
from synth.model.ranking import Array, SortedHands, hands_of
from synth.model.table import Table
from synth.trick import Trick


def shifted(cards: Array, place: int, deck: int) -> Array:
    """Sorted cards, moved down until the one at `place` is 0. It must be the first of its equals."""
    moved = np.roll(cards, -place, axis=0) - cards[place]
    moved[len(cards) - place :] += deck
    return np.asarray(moved)


def lowest_shifts(hands: SortedHands, cards: Array) -> tuple[Array, Array, Array]:
    """The lowest rank in each orbit, the first place that leads to it, and the stabiliser's size."""
    ranks = np.array(
        [hands.ranks(shifted(cards, place, hands.deck)) for place in range(len(cards))]
    )
    ranks[1:][cards[1:] == cards[:-1]] = hands.count
    lowest = ranks.min(axis=0)
    return lowest, ranks.argmin(axis=0), (ranks == lowest).sum(axis=0)


def representatives(hands: SortedHands) -> tuple[Array, Array]:
    """The lowest hand of each orbit, in colex order, and the size of its stabiliser."""
    gap = 1 - hands.spread
    others = replace(hands, deck=hands.deck - gap, size=hands.size - 1)
    blocks = (cards for _, cards in others.blocks()) if others.size else [np.zeros((0, 1), int)]
    found, stabilisers = [], []
    for above in blocks:
        cards = np.vstack([np.zeros(above.shape[1], int), above + gap])
        # The lowest hand has the lowest top card, so its widest gap is the one that wraps round.
        widest = np.diff(cards, axis=0).max(axis=0, initial=0) <= hands.deck - cards[-1]
        cards = cards[:, widest & hands.drawable(cards)]
        # Only a hand with another gap as wide can have a shift as low.
        tied = np.diff(cards, axis=0).max(axis=0, initial=0) == hands.deck - cards[-1]
        place, stabiliser = np.zeros(len(tied), int), np.ones(len(tied), int)
        _, place[tied], stabiliser[tied] = lowest_shifts(hands, cards[:, tied])
        found.append(cards[:, place == 0].astype(np.int32))
        stabilisers.append(stabiliser[place == 0])
    return np.hstack(found), np.concatenate(stabilisers)


def first_option(trick: Trick, cards: Array, hidden: Array) -> Array:
    return np.asarray(
        np.argmax([(cards[list(o)] == hidden).all(axis=0) for o in trick.options()], axis=0)
    )


@dataclass(eq=False, repr=False)
class CyclicTable(Table):
    """A table with rows only for the hands whose ranks are `orbits`. Others shift down to these."""

    orbits: Array = field(kw_only=True)

    def form(self) -> CyclicRows:
        return CyclicRows(self.trick, self.orbits, self.codes, self.places, self.turns)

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
        if trick.chooser == "audience":
            codes[first_option(trick, hands, pick) != option] = 0
        return cards, codes

    def _look_up(self, hands: Array, pick: Array, secret: Array) -> tuple[Array, Array]:
        """Shift each situation down to one that has a row, and return `code_for` for each."""
        trick = self.trick
        cards = hands.copy()
        codes = np.zeros(hands.shape[1], self.codes.dtype)
        for place in reversed(range(trick.hand)):  # The smallest shift has the last word.
            shift = hands[place]
            low = shifted(hands, place, trick.deck)
            ranks = hands_of(trick).ranks(low)
            orbit = np.minimum(self.orbits.searchsorted(ranks), len(self.orbits) - 1)
            row = orbit * trick.slots + secret
            if trick.chooser == "audience":
                row += trick.secret * first_option(
                    trick, low, np.sort((pick - shift) % trick.deck, axis=0)
                )
            found = (self.orbits[orbit] == ranks) & (low[-1] < trick.deck) & (self.codes[row] != 0)
            cards[:, found] = (low + shift)[:, found] % trick.deck
            codes[found] = self.codes[row[found]]
        return cards, codes
