"""Families of sets of numbers, as sparse Boolean matrices.

The product of two such matrices puts each member's own members in its place.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from synth.model.ranking import Array

Sets = Any
"""A sparse Boolean matrix in which each row is a set, and each column a possible member."""
DROPPED = -1
"""In a map from old numbers to new ones, this stands for a member that has no new number."""


def sets_from_pairs(owners: Array, members: Array, shape: tuple[int, int]) -> Sets:
    """Put each member into the set of the owner beside it."""
    return sparse.csr_array((np.ones(len(owners), bool), (owners, members)), shape=shape)


def sizes_of(sets: Sets) -> Array:
    return np.asarray(np.diff(sets.indptr))


def members_of(sets: Sets) -> list[list[int]]:
    """Write each set as a list."""
    members = sets.indices.tolist()
    starts = sets.indptr.tolist()
    return [members[start:stop] for start, stop in pairwise(starts)]


def renamed(sets: Sets, new_name: Array, count: int) -> Sets:
    """Give each member its new number, of which there are `count`. Drop those that are DROPPED."""
    kept = np.flatnonzero(new_name != DROPPED)
    return sets @ sets_from_pairs(kept, new_name[kept], (len(new_name), count))


def distinct(sets: Sets) -> tuple[Sets, Array]:
    """Keep one of each run of equal sets, and say which of those each of the given ones is.

    Sets are told apart by a sum of random 64-bit numbers. A collision could only make a search
    fail or its result be rejected, since the checker reads the rules and not the skeleton.
    """
    tokens = np.random.default_rng(0).integers(2**64, size=sets.shape[1], dtype=np.uint64)
    _, firsts, which = np.unique(sets @ tokens, return_index=True, return_inverse=True)
    in_given_order = np.argsort(firsts)
    return sets[firsts[in_given_order]], np.argsort(in_given_order)[which]
