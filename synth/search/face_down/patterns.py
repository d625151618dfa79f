"""The patterns of free sets on a few cards, and the statistics of each that squares.py weighs.

A set of cards is a number with a bit for each card. A pattern is a row of Booleans, whose entry s
says whether the set s is free. An array called `free` holds many patterns.
"""

from collections.abc import Sequence
from functools import cache
from itertools import permutations

import numpy as np

from synth.model.ranking import Array


def subsets_of(cards: Sequence[int]) -> Array:
    """List the subsets of these cards, so that bit i of a position stands for `cards[i]`.

    >>> subsets_of([2, 0]).tolist()
    [0, 4, 1, 5]
    """
    return np.asarray(_membership(len(cards)) @ (1 << np.array(cards, int)))


def cards_in(pattern: Array) -> int:
    """Count the cards that a pattern is about. It has an entry for each subset of them."""
    return len(pattern).bit_length() - 1


def _membership(points: int) -> Array:
    """The matrix whose entry [s, card] is 1 if the set s holds that card."""
    return (np.arange(1 << points)[:, None] >> np.arange(points)) & 1


def _facets(cards: int) -> list[int]:
    bits = (1 << card for card in range(cards.bit_length()))
    return [cards ^ bit for bit in bits if cards & bit]


@cache
def patterns(points: int, hand: int) -> Array:
    """List the patterns on so many cards, each once up to relabelling.

    Single cards and subsets of free sets are free, and no hand is.

    >>> [len(patterns(points, 6)) for points in range(1, 6)]
    [1, 2, 5, 20, 180]
    """
    if not points:
        return np.ones((1, 1), bool)
    # Add a last card to each smaller pattern. Any set with it may be free if its facets are.
    smaller = patterns(points - 1, hand)
    last_card = 1 << (points - 1)
    free = np.hstack([smaller, np.zeros_like(smaller)])
    free[:, last_card] = True
    for cards in range(last_card + 1, 2 * last_card):
        if cards.bit_count() < hand:
            with_these_free = free[free[:, _facets(cards)].all(axis=1)]
            with_these_free[:, cards] = True
            free = np.vstack([free, with_these_free])
    # Every pattern arises with a last card that is in the most free sets. This saves time below.
    degrees = free @ _membership(points)
    free = free[degrees[:, -1] == degrees.max(axis=1)]
    return _one_of_each_kind(free, points)


def _one_of_each_kind(free: Array, points: int) -> Array:
    """Name each pattern by the least binary number among its relabellings, and keep one per name."""
    place_values = np.uint64(1) << np.arange(1 << points, dtype=np.uint64)
    names = np.full(len(free), 2**64 - 1, np.uint64)
    for relabelling in permutations(range(points)):
        names = np.minimum(names, free @ place_values[subsets_of(relabelling)])
    _, first_with_name = np.unique(names, return_index=True)
    return np.asarray(free[first_with_name])


def shares(free: Array) -> tuple[Array, Array, Array]:
    """Find three shares of the sets of each size (a row) in each pattern (a column).

    They are of the sets that are free; that are not free, though their facets are; and that are
    cliques, which means that all their pairs are free.
    """
    sets = range(free.shape[1])
    sizes = np.array([cards.bit_count() for cards in sets])
    pairs = np.flatnonzero(sizes == 2)
    minimal = [~free[:, cards] & free[:, _facets(cards)].all(axis=1) for cards in sets]
    cliques = [free[:, pairs[(pairs & cards) == pairs]].all(axis=1) for cards in sets]
    has_size = np.equal.outer(np.arange(sizes.max() + 1), sizes)
    mean_by_size = has_size / np.bincount(sizes)[:, None]
    return mean_by_size @ free.T, mean_by_size @ np.array(minimal), mean_by_size @ np.array(cliques)


def products(free: Array, roots: Array) -> tuple[Array, Array]:
    """Find two chances for each pattern, and each two free subsets V and W of the `roots`.

    Draw the roots from the pattern's cards at random, and then two more cards y and z. Both chances
    ask that the roots show the pattern `roots`. The first also asks that V + y and W + y are free,
    and the second that V + y and W + z are. These are the two kinds of term in a square.
    """
    points = cards_in(free[0])
    others = points - cards_in(roots)
    choices = list(permutations(range(points), cards_in(roots)))
    same_card, any_cards = np.zeros((2, len(free), roots.sum(), roots.sum()), np.int16)
    for choice in choices:
        subsets = subsets_of(choice)
        fitting = np.flatnonzero((free[:, subsets] == roots).all(axis=1))
        added = 1 << np.setdiff1d(np.arange(points), choice)
        # Its axes are the pattern p, the added card y, and the subset v.
        stays_free = free[fitting][:, subsets[roots] | added[:, None]].astype(np.int16)
        extensions = stays_free.sum(axis=1, dtype=np.int16)
        same_card[fitting] += np.einsum("pyv,pyw->pvw", stays_free, stays_free)
        any_cards[fitting] += np.einsum("pv,pw->pvw", extensions, extensions)
    draws = len(choices) * others
    return same_card / draws, (any_cards - same_card) / (draws * (others - 1))
