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
    """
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
        others = (a - 1 for a in self.multipliers if a != 1)
        return all(gcd(a, self.modulus) == 1 for a in (self.multiplier, *others))

    @cached_property
    def scaled(self) -> Array:
        """`scaled[d, x]` is ax, for the multiplier a that makes ad least."""
        points, multipliers = np.arange(self.modulus), np.array(self.multipliers)
        best = multipliers[(np.outer(points, multipliers) % self.modulus).argmin(axis=1)]
        return np.asarray(np.outer(best, points) % self.modulus, np.int16)

    def names(self, sets: Array) -> Array:
        """For each set (a column), a number that it shares with just its images."""
        sets, lowest = sets.astype(np.int32), np.full(sets.shape[1], 2**62)
        for first in range(len(sets)):
            others = np.delete(sets, first, axis=0) - sets[first]
            for second in range(len(others)):
                image = list(self.scaled[others[second], others])
                image.insert(0, image.pop(second))
                name = np.zeros_like(lowest)
                for digit in (image[0], *in_order(image[1:])):
                    name = name * self.modulus + digit
                lowest = np.minimum(lowest, name)
        return lowest

    def spread(self, faces: Array, added: Array) -> Array:
        """A number for a face and one more point, which no map changes."""
        apart = faces.astype(np.int32) - added
        pairs = permutations(apart, 2)
        return np.asarray(sum(self.scaled[a, b].astype(np.int64) ** 2 for a, b in pairs))
