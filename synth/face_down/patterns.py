"""The patterns of free sets on a few cards, and how often each holds a smaller figure.

A set of cards is a number with a bit for each. A pattern is a row that says which sets are free.
"""

from collections.abc import Sequence
from functools import cache
from itertools import permutations

import numpy as np

from synth.model.ranking import Array


def subsets_of(cards: Sequence[int]) -> Array:
    """In binary order."""
    return np.asarray(_members(len(cards)) @ (1 << np.array(cards, int)))


def _members(points: int) -> Array:
    return np.arange(1 << points)[:, None] >> np.arange(points) & 1


def _faces(whole: int) -> list[int]:
    return [whole ^ 1 << card for card in range(whole.bit_length()) if whole >> card & 1]


@cache
def patterns(points: int, hand: int) -> Array:
    """Each once, up to relabelling. Single cards and subsets of free sets are free, and no hand is.

    >>> [len(patterns(points, 6)) for points in range(1, 6)]
    [1, 2, 5, 20, 180]
    """
    if not points:
        return np.ones((1, 1), bool)
    smaller, last = patterns(points - 1, hand), 1 << points - 1
    free = np.hstack([smaller, np.zeros_like(smaller)])
    free[:, last] = True
    for new in (new for new in range(last + 1, 2 * last) if new.bit_count() < hand):
        more = free[free[:, _faces(new)].all(axis=1)]
        more[:, new] = True
        free = np.vstack([free, more])
    degrees = free @ _members(points)
    free = free[degrees[:, -1] == degrees.max(axis=1)]
    bits = np.uint64(1) << np.arange(2 * last, dtype=np.uint64)
    names = np.full(len(free), 2**64 - 1, np.uint64)
    for way in permutations(range(points)):
        names = np.minimum(names, free @ bits[subsets_of(way)])
    return np.asarray(free[np.unique(names, return_index=True)[1]])


def shares(free: Array) -> tuple[Array, Array, Array]:
    """For each size and pattern, the shares of sets that are free, least non-free, and cliques."""
    sets = range(free.shape[1])
    sizes = np.array([whole.bit_count() for whole in sets])
    least = np.array([~free[:, s] & free[:, _faces(s)].all(axis=1) for s in sets]).T
    pairs = np.flatnonzero(sizes == 2)
    cliques = np.array([free[:, pairs[pairs & s == pairs]].all(axis=1) for s in sets]).T
    means = np.equal.outer(np.arange(sizes.max() + 1), sizes) / np.bincount(sizes)[:, None]
    return means @ free.T, means @ least.T, means @ cliques.T


def products(free: Array, roots: Array) -> tuple[Array, Array]:
    """For each pattern, and free subsets V and W of roots that lie as given: the chance that they
    do, and that V and W stay free with one other card; and the same with a card each."""
    points, count = free.shape[1].bit_length() - 1, len(roots).bit_length() - 1
    ways, others, size = list(permutations(range(points), count)), points - count, roots.sum()
    same, both = np.zeros((2, len(free), size, size), np.int16)
    for way in ways:
        sets = subsets_of(way)
        fit = np.flatnonzero((free[:, sets] == roots).all(axis=1))
        added = 1 << np.setdiff1d(np.arange(points), way)
        links = free[fit][:, sets[roots] | added[:, None]].astype(np.int16)
        same[fit] += np.einsum("pzv,pzw->pvw", links, links)
        both[fit] += np.einsum("pv,pw->pvw", total := links.sum(axis=1, dtype=np.int16), total)
    return same / (len(ways) * others), (both - same) / (len(ways) * others * (others - 1))
