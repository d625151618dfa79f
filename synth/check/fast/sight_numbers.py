"""Give each sight of a table a number, so that equal sights can be found on arrays.

A display is read as a numeral with one digit for each place on the table. The digit is
turn * faces + face, where a blank counts as one more face. A layout may let the magician read a
display in several ways, and the lowest numeral then stands for them all.

Equal sights always get equal numbers, and that is all that a verdict of "valid" rests on. Different
sights get different numbers too, unless the numerals outgrow 64 bits and wrap round into a hash.
"""

from functools import reduce

import numpy as np

from synth.check.core.tricks.rules import TrickRules
from synth.check.fast.hands import Array
from synth.runtime.machine import require_memory

HASH_BASE = 0x9E3779B97F4A7C15
"""An odd base, whose powers scatter well modulo 2**64."""


class SightNumbers:
    """Numbers the sights of the moves whose places and turns are listed as in `tables.py`."""

    def __init__(self, rules: TrickRules, places: Array, turns: Array) -> None:
        self.rules = rules
        self.places = places
        self.turns = turns
        self.faces = rules.faces + 1 if rules.blanks else rules.faces
        base = self.faces * rules.rotations
        self.space: int = base**rules.places  # Every number is below this.
        self.kind = np.uint32 if self.space < 2**32 else np.uint64
        if self.space >= 2**64:
            base = HASH_BASE
        self.units = np.array([pow(base, place, 2**64) for place in range(rules.places)], np.uint64)

        readings = len(rules.heckles) * len(rules.group)
        moves = len(places)
        require_memory(8 * readings * moves * (rules.hand + 1), f"checking {moves:,} moves")
        self.weights_by_heckle = [
            [self._weights([heckle[place] for place in reading]) for reading in rules.group]
            for heckle in rules.heckles
        ]

    def _weights(self, reading: list[int]) -> Array:
        """Return the weights of the numeral that reads the places of the table in this order.

        For a given move, the numeral is linear in the cards of the hand. Entry [p, move] is the
        weight of the card at place p of the hand. The last row is the constant term, which the
        turns and the blanks make up.
        """
        laid = self.places[:, reading]
        turns = self.turns[:, reading].astype(np.uint64)
        moves = np.arange(len(laid))[:, None]
        weights = np.zeros((self.rules.hand + 1, len(laid)), np.uint64)
        weights[laid, moves] = self.units  # Those of the blanks, at -1, are overwritten below.
        blanks = np.where(laid < 0, np.uint64(self.rules.faces), np.uint64(0))
        weights[-1] = (turns * np.uint64(self.faces) + blanks) @ self.units
        return weights.astype(self.kind)

    def of(self, hands: Array, moves: Array) -> tuple[Array, Array | None]:
        """Return a number for each distinct sight of each row, and the row that each belongs to.

        The second is None where every row has just one sight.
        """
        if self.rules.layout == "pile":  # It can be read in any order, so sort the digits.
            faces = np.take_along_axis(hands, self.places[moves].T, axis=0)
            digits = np.sort(self.turns[moves].T.astype(int) * self.faces + faces, axis=0)
            return self.units @ digits.astype(np.uint64), None

        cards = hands.astype(self.kind)
        by_heckle = []
        for readings in self.weights_by_heckle:
            numerals = (_numerals(weights, cards, moves) for weights in readings)
            by_heckle.append(reduce(np.minimum, numerals))
        if len(by_heckle) == 1:
            return by_heckle[0], None

        # Two heckles of one row may give the same sight, which the row must not use up twice.
        ordered = np.sort(np.stack(by_heckle, axis=1), axis=1)
        is_first = np.ones(ordered.shape, bool)
        is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
        return ordered[is_first], np.nonzero(is_first)[0]


def _numerals(weights: Array, cards: Array, moves: Array) -> Array:
    """For each hand, add up its cards with the weights of its move. This is the hottest loop."""
    total = weights[-1].take(moves)
    for weight, card in zip(weights[:-1], cards, strict=True):
        term = weight.take(moves)
        term *= card
        total += term
    return np.asarray(total)
