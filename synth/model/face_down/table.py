"""How a face-down table is played. It stores only the magician's side: what each guess names.

The highest cards are spare, and the others form groups (see groups.py). The guesses of some face-up
cards are numbered, and with G guesses, display p makes those from pG to pG + G - 1. A guess names

- a spare card, if no card is face up;
- a card further round its group, if one card is face up;
- or else what an entry says.

An entry belongs to a set of face-up groups, and has four numbers. For i below COUNT, guess
FIRST + i names that card of group NAMED which brings the sum of the cards to START + i, modulo the
size of a group. So entries that cover every remainder serve all hands from a set of groups.

Here cards come in blocks: an array has a row for each card of a set, and a column for each set.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from synth.model.face_down.displays import display_numbering
from synth.model.face_down.groups import group_size, spares_in
from synth.model.procedure import Procedure
from synth.model.ranking import Array
from synth.rules.hands import DOWN
from synth.rules.trick import Trick

NAMED, START, COUNT, FIRST = -4, -3, -2, -1
"""The last four rows of a block of entries. The face-up groups may stand above them."""
NOTHING = -1
"""Stands for a card where a guess names none, and for a guess where none names the card."""


@dataclass(eq=False, repr=False)
class FaceDownTable(Procedure):
    """What both formats of table share. They differ only in how they find an entry."""

    trick: Trick
    spares: int
    group: int
    """The number of cards in a group."""
    name = "this table"

    @abstractmethod
    def entries_naming(self, groups: Array, named: Array) -> Array:
        """For these face-up groups, the entry that names that group. Its COUNT is 0 if none does."""

    @abstractmethod
    def entries_with(self, groups: Array, guess: Array) -> Array:
        """For these face-up groups, the last entry whose FIRST is at most that guess."""

    @property
    def grouped(self) -> int:
        """The number of cards that are not spare."""
        return self.trick.deck - self.spares

    @property
    def groups(self) -> int:
        """The number of groups, of which the last may be short."""
        return max((self.grouped + self.group - 1) // self.group, 1)

    def _group_of(self, cards: Array) -> Array:
        # A spare card counts with the last group, only so that it can be looked up.
        return np.asarray(np.minimum(cards // self.group, self.groups - 1))

    def _guess_naming(self, shown: Array, hidden: Array) -> Array:
        """Find the guess of these face-up cards that names the hidden one, or NOTHING."""
        shown_groups = self._group_of(shown)
        hidden_group = self._group_of(hidden)
        entries = self.entries_naming(shown_groups, hidden_group)
        offset = (shown.sum(axis=0) + hidden) % self.group - entries[START]
        in_entry = (offset >= 0) & (offset < entries[COUNT])
        guess = np.where(in_entry, entries[FIRST] + offset, NOTHING)
        if len(shown) == 0:
            return np.where(hidden >= self.grouped, hidden - self.grouped, guess)
        if len(shown) == 1:
            steps = (hidden - shown[0]) % self.group
            within_reach = (shown_groups[0] == hidden_group) & (steps <= self.group // 2)
            return np.where(within_reach, steps - 1, guess)
        return guess

    def _card_named(self, shown: Array, guess: Array) -> Array:
        """Find the card that this guess of these face-up cards names, or NOTHING."""
        entries = self.entries_with(self._group_of(shown), guess)
        offset = guess - entries[FIRST]
        place_in_group = (entries[START] + offset - shown.sum(axis=0)) % self.group
        card = entries[NAMED] * self.group + place_in_group
        card = np.where(offset < entries[COUNT], card, NOTHING)
        if len(shown) == 1:
            group_start = shown[0] // self.group * self.group
            further_round = group_start + (shown[0] + guess + 1) % self.group
            card = np.where(guess < self.group // 2, further_round, card)
        shows_a_spare = (shown >= self.grouped).any(axis=0)
        card[(card >= self.grouped) | shows_a_spare] = NOTHING
        if len(shown) == 0:
            return np.where(guess < self.spares, self.grouped + guess, card)
        return card

    def encode_all(self, hands: Sequence[Array]) -> list[Array]:
        """Turn up as few cards as possible. A hand that nothing serves gets all cards face down."""
        trick = self.trick
        cards = np.array(hands, np.int64)
        show = np.full((trick.places, cards.shape[1]), DOWN)
        turns = np.zeros_like(show)
        waiting = np.arange(cards.shape[1])
        for face_up, hidden in _ways_to_play(trick.hand):
            if not len(waiting):
                break
            shown = cards[face_up][:, waiting]
            guess = self._guess_naming(shown, cards[hidden, waiting])
            served = guess >= 0
            numbering = display_numbering(trick, len(face_up))
            displays = numbering.displays(shown[:, served], guess[served] // trick.guesses)
            show[:, waiting[served]], turns[:, waiting[served]] = displays
            waiting = waiting[~served]
        return [*show, *turns]

    def decode_all(self, shows: Sequence[Array]) -> Array:
        """Give the card that each guess of each display names, or NOTHING."""
        show, turns = np.split(np.array(shows, np.int64), 2)
        guesses = self.trick.guesses
        cards_up = (show != DOWN).sum(axis=0)
        named = np.full((guesses, show.shape[1]), NOTHING)
        for face_up in np.unique(cards_up[cards_up < self.trick.hand]).tolist():
            which = cards_up == face_up
            numbering = display_numbering(self.trick, face_up)
            shown, number = numbering.numbers(show[:, which], turns[:, which])
            for guess in range(guesses):
                named[guess, which] = self._card_named(shown, number * guesses + guess)
        return named

    def malformed(self) -> str | None:
        """Say why this table cannot even be played, if that is so."""
        if not 0 <= self.spares <= spares_in(self.trick):
            return "it has more spare cards than all-down displays"
        if not 1 <= self.group <= group_size(self.trick) or self.group % 2 == 0:
            return "its groups are even in size, or too large for one card's displays"
        return None


def _ways_to_play(hand: int) -> Iterator[tuple[list[int], int]]:
    """Yield the places in the hand of the face-up cards and of the hidden one, fewest first."""
    for size in range(1, hand + 1):
        for places in combinations(range(hand), size):
            for hidden in reversed(places):
                yield [place for place in places if place != hidden], hidden
