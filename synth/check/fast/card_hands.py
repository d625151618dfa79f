"""The situations of a card game on arrays: their positions, their looks, and the ranks of their parts."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from synth.check.core.cards.hands import DealtHands
from synth.check.core.tricks.rules import TrickRules
from synth.check.fast.hands import Array, Ranker, all_hands
from synth.rules.cards.patterns import Places
from synth.rules.cards.templates import ByRank
from synth.rules.game import Value

NO_LOOK = -1
"""What a set of cards has for a look, if it makes no situation."""


class HandBlocks:
    """Lists and ranks the sets of positions of one deck."""

    def __init__(self, hands: DealtHands) -> None:
        self.hands = hands
        self.plain = TrickRules({"deck": hands.deck, "hand": 1})  # Only its deck is used.
        self.ranker = cache(lambda size: Ranker(self.plain, size))
        self.steps_of = cache(self._steps_of)
        self.rank, self.suit = np.divmod(np.array(hands.numbers), hands.game.carrying.suits)

    def blocks(self, size: int) -> Iterator[tuple[int, Array]]:
        """Yield all the sets of so many positions, each block with the rank of its first."""
        return all_hands(self.plain, size) if size else iter([(0, np.zeros((0, 1), np.int16))])

    def ranks(self, block: Array, places: Places) -> Array:
        """Rank the cards at some places of each set."""
        if not places:
            return np.zeros(block.shape[1], np.int64)
        return self.ranker(len(places))([block[place] for place in places])

    def looks(self, pattern: Value, block: Array) -> Array:
        """Find the look of a pattern on each set, by following its outline mark by mark."""
        carrying = self.hands.game.carrying
        steps, look_at = self.steps_of(pattern)
        if carrying.suits == 1:
            return np.full(block.shape[1], look_at[-1])
        state = np.ones(block.shape[1], np.int64)
        for place, positions in enumerate(block):
            marks = self.suit[positions]
            if place and isinstance(carrying, ByRank):
                marks += carrying.suits * (self.rank[positions] == self.rank[block[place - 1]])
            state = steps[state, marks]
        return np.asarray(look_at[state])

    def _steps_of(self, pattern: Value) -> tuple[Array, Array]:
        """Number the beginnings of the outlines, from 1. State 0 is that of every other beginning."""
        looks = self.hands.looks[pattern]
        state_of: dict[tuple[int, ...], int] = {(): 1}
        for outline in looks:
            for length in range(1, len(outline) + 1):
                state_of.setdefault(outline[:length], len(state_of) + 1)
        steps = np.zeros((len(state_of) + 1, 2 * self.hands.game.carrying.suits), np.int32)
        look_at = np.full(len(steps), NO_LOOK)
        for marks, state in state_of.items():
            look_at[state] = looks.get(marks, NO_LOOK)
            if marks:
                steps[state_of[marks[:-1]], marks[-1]] = state
        return steps, look_at
