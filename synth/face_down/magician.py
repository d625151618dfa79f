"""A face-down strategy, stored as the magician's side: which cards each display names.

The highest `spares` cards are named by all-down displays. The others form groups of `group` cards,
and within a group each card names the next `group // 2`. The other guesses serve whole sets of
groups, by the sum of the cards. See docs/formats.md.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np

from synth.check.forms import Layers
from synth.face_down.displays import numbering, require_tabulable
from synth.hands import DOWN
from synth.model.matching import turns_in_queue
from synth.model.orders import capacity_of
from synth.model.procedure import Procedure
from synth.model.ranking import Array, SortedHands
from synth.trick import Trick

NAMED, START, COUNT, FIRST = -4, -3, -2, -1
"""The rows of a layer that follow its face-up groups. A column is an entry."""


@dataclass(eq=False, repr=False)
class Magician(Procedure):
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
                    show[:, done], turns[:, done] = numbering(trick, face_up).displays(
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
            shown, number = numbering(self.trick, up).numbers(show[:, which], turns[:, which])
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


@dataclass(eq=False, repr=False)
class MagicianTable(Magician):
    """Every entry is listed. With groups of one, that is simply a list of guesses."""

    layers: list[Array]
    """One for each number of face-up cards. A column is the face-up groups, then NAMED to FIRST."""

    def form(self) -> Layers:
        return Layers(
            self.trick, self.spares, self.group, self.layers, self.encode_all, self.decode_all
        )

    @classmethod
    def from_displays(
        cls, trick: Trick, show: Array, turns: Array, named: Array
    ) -> "MagicianTable":
        require_tabulable(trick)
        layers = []
        for face_up in range(trick.hand):
            which = (show != DOWN).sum(axis=0) == face_up
            cards, number = numbering(trick, face_up).numbers(show[:, which], turns[:, which])
            layer = np.vstack([cards, named[which], number * 0, number * 0 + 1, number])
            layer = layer[:, np.lexsort([number, *cards])]
            displays = np.unique(layer[[*range(face_up), FIRST]], axis=1, return_inverse=True)[1]
            layer[FIRST] = layer[FIRST] * trick.guesses + turns_in_queue(displays.ravel())
            layers.append(layer)
        return cls(trick, 0, 1, layers)

    def entries_naming(self, groups: Array, named: Array) -> Array:
        entries = self._last_entries(groups, named, NAMED)
        entries[COUNT] *= entries[NAMED] == named
        return entries

    def entries_with(self, groups: Array, guess: Array) -> Array:
        return self._last_entries(groups, guess, FIRST)

    def _last_entries(self, groups: Array, last: Array, row: int) -> Array:
        face_up = len(groups)
        if (face_up, row) not in self._sorted:
            layer = self.layers[face_up].astype(np.int32)
            keys = self._key(layer[:face_up], layer[row], row)
            by_key = np.argsort(keys, kind="stable")
            self._sorted[face_up, row] = keys[by_key], layer[:, by_key]
        keys, layer = self._sorted[face_up, row]
        if not len(keys):
            return np.zeros((len(layer), len(last)), int)
        at = keys.searchsorted(self._key(groups, last, row), "right") - 1
        entries = layer[:, at]
        return np.asarray(entries * ((at >= 0) & (entries[:face_up] == groups).all(axis=0)))

    @cached_property
    def _sorted(self) -> dict[tuple[int, int], tuple[Array, Array]]:
        """Layers by their face-up groups and then by one more row, each with its keys."""
        return {}

    @cached_property
    def _terms(self) -> Array:
        return SortedHands(self.groups, self.trick.hand).terms

    def _key(self, groups: Array, last: Array, row: int) -> Array:
        span = self.groups if row == NAMED else capacity_of(self.trick, len(groups))
        rank = sum(self._terms[place][group] for place, group in enumerate(groups))
        return np.asarray(rank * span + last.astype(np.int64))

    def size(self) -> int:
        return sum(layer.nbytes for layer in self.layers)

    def malformed(self) -> str | None:
        if complaint := super().malformed():
            return complaint
        if comb(self.groups, min(self.trick.shown, self.groups // 2)) * self.groups >= 2**38:
            return f"{self.groups:,} groups are too many to index"
        for face_up, layer in enumerate(self.layers):
            if layer.size and (layer.min() < 0 or layer[:START].max() >= self.groups):
                return f"layer {face_up} names a group that the deck does not have"
            ends = layer[FIRST].astype(object) + layer[COUNT]
            if ends.max(initial=0) > capacity_of(self.trick, face_up):
                return f"layer {face_up} uses more displays than there are"
        return None
