"""A face-down strategy, stored as the magician's side: which cards each display names.

The highest `spares` cards are named by all-down displays. The others form groups of `group` cards,
and within a group each card names the next `group // 2`. The other guesses serve whole sets of
groups, by the sum of the cards. See docs/formats.md.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from synth.face_down.displays import display_numbering
from synth.hands import DOWN
from synth.model.orders import capacity_of
from synth.model.procedure import Procedure
from synth.model.ranking import Array
from synth.trick import Trick

NAMED, START, COUNT, FIRST = -4, -3, -2, -1
"""The rows of a layer that follow its face-up groups. A column is an entry."""


@dataclass(eq=False, repr=False)
class FaceDownTable(Procedure):
    """Guess number q of some face-up cards is made on seeing their display number q // G."""

    trick: Trick
    spares: int
    group: int
    name = "this table"

    @abstractmethod
    def entries_naming(self, groups: Array, named: Array) -> Array:
        """For these face-up groups, the entry that names that group. Its COUNT is 0 if none does."""

    @abstractmethod
    def entries_with(self, groups: Array, guess: Array) -> Array:
        """The same for the last entry that starts at or before that guess."""

    @property
    def grouped(self) -> int:
        return self.trick.deck - self.spares

    @property
    def groups(self) -> int:
        return max(-(-self.grouped // self.group), 1)

    def _group_of(self, cards: Array) -> Array:
        return np.asarray(np.minimum(cards // self.group, self.groups - 1))

    def _guess_naming(self, shown: Array, hidden: Array) -> Array:
        """The number of a guess of these face-up cards that names the hidden one, or -1."""
        size, groups, group = self.group, self._group_of(shown), self._group_of(hidden)
        entries = self.entries_naming(groups, group)
        offset = (shown.sum(axis=0) + hidden) % size - entries[START]
        guess = np.where((offset >= 0) & (offset < entries[COUNT]), entries[FIRST] + offset, -1)
        if len(shown) == 0:
            return np.where(hidden >= self.grouped, hidden - self.grouped, guess)
        if len(shown) == 1:
            steps = (hidden - shown[0]) % size
            return np.where((groups[0] == group) & (steps <= size // 2), steps - 1, guess)
        return guess

    def _card_named(self, shown: Array, guess: Array) -> Array:
        size, entries = self.group, self.entries_with(self._group_of(shown), guess)
        offset = guess - entries[FIRST]
        card = entries[NAMED] * size + (entries[START] + offset - shown.sum(axis=0)) % size
        card = np.where(offset < entries[COUNT], card, -1)
        if len(shown) == 1:
            further = shown[0] // size * size + (shown[0] + guess + 1) % size
            card = np.where(guess < size // 2, further, card)
        card[(card >= self.grouped) | (shown >= self.grouped).any(axis=0)] = -1
        return card if len(shown) else np.where(guess < self.spares, self.grouped + guess, card)

    def encode_all(self, hands: Sequence[Array]) -> list[Array]:
        """Turn up as few cards as possible. A hand that nothing serves gets all cards face down."""
        trick, cards = self.trick, np.array(hands, np.int64)
        show = np.full((trick.places, cards.shape[1]), DOWN)
        turns, waiting = np.zeros_like(show), np.arange(cards.shape[1])
        for face_up in range(trick.hand):
            for places in combinations(range(trick.hand), face_up + 1):
                for hidden in reversed(places if len(waiting) else ()):
                    shown = cards[[place for place in places if place != hidden]][:, waiting]
                    guess = self._guess_naming(shown, cards[hidden, waiting])
                    served, waiting, done = guess >= 0, waiting[guess < 0], waiting[guess >= 0]
                    show[:, done], turns[:, done] = display_numbering(trick, face_up).displays(
                        shown[:, served], guess[served] // trick.guesses
                    )
        return [*show, *turns]

    def decode_all(self, shows: Sequence[Array]) -> Array:
        """-1 where a guess names nothing."""
        show, turns = np.split(np.array(shows, np.int64), 2)
        guesses, face_up = self.trick.guesses, (show != DOWN).sum(axis=0)
        named = np.full((guesses, show.shape[1]), -1)
        for up in np.unique(face_up[face_up < self.trick.hand]).tolist():
            which = face_up == up
            shown, number = display_numbering(self.trick, up).numbers(
                show[:, which], turns[:, which]
            )
            for guess in range(guesses):
                named[guess, which] = self._card_named(shown, number * guesses + guess)
        return named

    def malformed(self) -> str | None:
        """Why this cannot even be played, if so."""
        if not (0 <= self.spares <= min(self.trick.deck, capacity_of(self.trick, 0))):
            return "it has more spare cards than all-down displays"
        if not (1 <= self.group <= 2 * capacity_of(self.trick, 1) + 1 and self.group % 2):
            return "its groups are even in size, or too large for one card's displays"
        return None
