"""Close a case of a packing problem by parity, where counting only just fails to close it.

If the sets that must still be taken would fill all the room exactly, then they are an exact cover.
There is none if some points have an odd amount of room, though every set holds evenly many of them.
Such points are a solution of linear equations modulo 2, which Gaussian elimination finds.
"""

import numpy as np

from synth.search.parts.problems import Case, PackingProblem


def odd_points(problem: PackingProblem, case: Case, bound: int) -> list[int] | None:
    """Find such points, for equal weights, or return None if there are none."""
    must_still_take = bound + 1 - int(case.taken.sum())
    left = problem.left(case)
    is_open = problem.most_more(case) > 0
    sizes = np.ones(len(left), np.int64) @ problem.matrix
    if not is_open.any() or must_still_take * sizes[is_open].min() != left.sum():
        return None
    is_smallest = is_open & (sizes == sizes[is_open].min())
    points, items = problem.matrix.nonzero()
    # Each point is a vector, written as the bits of an integer. Bit 0 is the parity of its room,
    # and each other bit says whether one of the smallest sets holds it.
    vectors = (left % 2).tolist()
    kept = is_smallest[items]
    for point, item in zip(points[kept].tolist(), items[kept].tolist(), strict=True):
        vectors[point] |= 2 << item
    return _vectors_that_sum_to_one(vectors)


def _vectors_that_sum_to_one(vectors: list[int]) -> list[int] | None:
    """Find some of the vectors whose sum modulo 2 has bit 0 set, and no other."""
    # For each highest bit, a sum of the vectors that has it, and which vectors went into that sum.
    basis: dict[int, tuple[int, int]] = {}
    for number, vector in enumerate(vectors):
        terms = 1 << number
        while vector.bit_length() in basis:
            other_vector, other_terms = basis[vector.bit_length()]
            vector ^= other_vector
            terms ^= other_terms
        if vector == 1:
            return [term for term in range(number + 1) if terms >> term & 1]
        if vector:
            basis[vector.bit_length()] = (vector, terms)
    return None
