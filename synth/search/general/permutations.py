"""Orbits and powers of permutations. A permutation is an array that holds the image of each point."""

from collections.abc import Sequence

import numpy as np

from synth.model.matching import lowest_linked
from synth.model.ranking import Array


def orbits(generators: Sequence[Array], points: int) -> Array:
    """Number the orbits of the group in the order of their first points, and give each point's."""
    sources = np.tile(np.arange(points), len(generators))
    images = np.concatenate([np.zeros(0, int), *generators])
    lowest = lowest_linked(points, sources, images)
    return np.asarray(np.unique(lowest, return_inverse=True)[1])


def power(permutation: Array, exponent: int) -> Array:
    """Apply a permutation so many times, by repeated squaring."""
    result = np.arange(len(permutation), dtype=permutation.dtype)
    while exponent:
        if exponent % 2:
            result = permutation[result]
        permutation = permutation[permutation]
        exponent //= 2
    return result
