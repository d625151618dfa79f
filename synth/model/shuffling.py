"""Make another matching from one that an engine found, by dealing the orders anew."""

import numpy as np

from synth.model.graph import ListedGraph
from synth.model.matching import code_type, groups
from synth.model.ranking import Array

MOST_SHUFFLED_ROWS = 20_000_000
"""A larger graph is not written out only for this."""
MOST_RENUMBERED = 1 << 16
"""The permutations of one size have about so many entries between them."""


def shuffled(codes: Array, graph: ListedGraph, fixed: Array, random: np.random.Generator) -> Array:
    """Deal each shown set's orders at random, except in the fixed sets.

    Engines deal out the first orders in turn. Here each set renumbers its orders, by a random shift
    and then by one of some random permutations.
    """
    numbers, options = np.divmod(np.maximum(codes, 1).astype(np.int32) - 1, graph.width)
    sets = np.take_along_axis(graph.ends, options[:, None], axis=1).ravel()
    # A table lists each order that it uses, so keep to the first 720 unless more are needed.
    in_play = np.clip(graph.capacity, 1, max(720, int(numbers.max()) + 1))
    # A set reads its new numbers from its `start` in these. The first changes nothing.
    renumberings = [np.arange(in_play.max())]
    start = np.zeros(len(in_play), np.int64)
    for size, alike in groups(in_play):
        count = min(len(alike), max(MOST_RENUMBERED // size, 1))
        permutations = random.permuted(np.tile(np.arange(size), (count, 1)), axis=1)
        chosen = random.integers(count, size=len(alike))
        shifts = random.integers(size, size=len(alike))
        # Each permutation is written twice over, so that it can be read from any shift.
        start[alike] = sum(map(len, renumberings)) + 2 * size * chosen + shifts
        renumberings.append(np.tile(permutations, 2).ravel())
    start[fixed] = 0
    numbers = np.concatenate(renumberings).take(start.take(sets) + numbers)
    dealt = np.where(codes, 1 + numbers * graph.width + options, 0)
    return np.asarray(dealt.astype(code_type(int(dealt.max()))))
