"""The maps x -> ax + b on the residues of a modulus, where a is a power of one multiplier."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from math import gcd

import numpy as np

from synth.model.ranking import Array
from synth.strategies.arithmetic import in_order

LARGEST_MODULUS = 2000
"""So that a set of five residues can be read as one integer."""


@dataclass(frozen=True)
class AffineMaps:
    """The group of these maps. Its points are the numbers of the groups of cards.

    Modulo 7, the map x -> 2x + 4 takes the first of these sets to the second, and none to the third:

    >>> AffineMaps(7, 2).names(np.array([[0, 1, 3], [4, 6, 3], [0, 1, 5]]).T).tolist()
    [10, 10, 12]
    """

    modulus: int
    multiplier: int = 1

    @cached_property
    def multipliers(self) -> list[int]:
        return sorted({pow(self.multiplier, power, self.modulus) for power in range(self.modulus)})

    @property
    def order(self) -> int:
        return self.modulus * len(self.multipliers)

    @property
    def moves_every_pair(self) -> bool:
        """Whether only the identity fixes two points. All else here relies on that."""
        if gcd(self.multiplier, self.modulus) != 1:
            return False
        return all(gcd(a - 1, self.modulus) == 1 for a in self.multipliers if a != 1)

    @cached_property
    def scaled(self) -> Array:
        """`scaled[d, x]` is ax, for the multiplier a that makes ad least.

        So any two points p and q give a set a standard image, x -> scaled[q - p, x - p], which
        takes p to 0 and q as low as it can go. A negative index does the work of the modulus.
        """
        points = np.arange(self.modulus)
        multipliers = np.array(self.multipliers)
        products = np.outer(points, multipliers) % self.modulus
        best = multipliers[products.argmin(axis=1)]
        return np.asarray(np.outer(best, points) % self.modulus, np.int16)

    def names(self, sets: Array) -> Array:
        """Give each set (a column) a number that it shares with just the sets of its orbit.

        That is the least of its standard images, each read as digits in base `modulus`.
        """
        sets = sets.astype(np.int32)
        lowest = np.full(sets.shape[1], 2**62)
        for first in range(len(sets)):
            others = np.delete(sets, first, axis=0) - sets[first]
            for second in range(len(others)):
                image = list(self.scaled[others[second], others])
                name = image.pop(second).astype(np.int64)
                for digit in in_order(image):
                    name = name * self.modulus + digit
                lowest = np.minimum(lowest, name)
        return lowest

    def scramble(self, facets: Array, added: Array) -> Array:
        """Give a facet and one more point a number that looks random, but that no map changes."""
        differences = facets.astype(np.int32) - added
        pairs = permutations(differences, 2)
        return np.asarray(sum(self.scaled[p, q].astype(np.int64) ** 2 for p, q in pairs))
