"""How far do all sums of squares on so many cards go, for a face-down hand of four? Needs `scs`.

    python experiments/hand4_above.py DECK POINTS SECONDS

`synth prove` squares only linear forms, over the patterns on four cards. This takes every rooted
pattern, and Bollobás's bound on cliques, which is where whole numbers come in. It looks for shares
of the patterns that meet all of those, and prints the least excess of hands over displays that it
finds. Above 0, a certificate is worth looking for. It is floating point, and proves nothing.
"""

import sys
from itertools import combinations, permutations, product
from math import comb, perm

import numpy as np
import scs
from scipy import sparse

from synth.methods.face_down.patterns import patterns, shares, subsets_of
from synth.methods.face_down.squares import turan_shares

CAPACITY = [1, 3, 6, 6]


def name(free, cards):
    return free[:, subsets_of(cards)] @ (1 << np.arange(2 ** len(cards)))


def moments(free, points, m, roots):
    """The lower triangle, by columns, of the matrix of products of flags on these roots."""
    count, cells = len(roots).bit_length() - 1, []
    size = (points - count) // 2
    for way in permutations(range(points), count):
        fit = np.flatnonzero((free[:, subsets_of(way)] == roots).all(axis=1))
        rest = combinations([card for card in range(points) if card not in way], size)
        flags = {
            a: np.min([name(free[fit], way + p) for p in permutations(a)], axis=0) for a in rest
        }
        for a, b in product(flags, flags):
            used = count + len({*a, *b})
            share = comb(m, used) / comb(points, used) / perm(m, count) / comb(m - count, size) ** 2
            cells.append((flags[a], flags[b], fit, np.full(len(fit), share)))
    first, second, pattern, share = map(np.concatenate, zip(*cells, strict=True))
    known, lower = np.unique(first), first >= second
    row, column = known.searchsorted(first[lower]), known.searchsorted(second[lower])
    at, side = column * len(known) - column * (column + 1) // 2 + row, len(known)
    entries = share[lower] * np.where(row == column, 1, 2**0.5)
    return side, sparse.csr_array((entries, (at, pattern[lower])), (comb(side + 1, 2), len(free)))


def main(deck, points, seconds):
    free, m = patterns(points, 4), deck - 1
    sets, least, cliques = shares(free)
    slack = [CAPACITY[j - 1] * j / (m - j + 1) * sets[j - 1] - least[j] for j in (2, 3, 4)]
    turan = turan_shares(m, points)[:30].T
    kinds = (r for count in range(points - 2, 0, -2) for r in patterns(count, 4))
    sides, blocks = zip(*(moments(free, points, m, roots) for roots in kinds), strict=True)
    count = len(free) + turan.shape[1]
    equal = sparse.block_array(
        [
            [np.ones((1, len(free))), None],
            [None, np.ones((1, turan.shape[1]))],
            [cliques[2:], -turan],
        ]
    )
    cones = sparse.vstack([sparse.csr_array(np.array(slack[:2])), *(b / b.max() for b in blocks)])
    cones.resize(cones.shape[0], count)
    matrix = sparse.vstack([equal, -sparse.eye_array(count), -cones]).tocsc()
    # Shares are scaled to a mean of 1, which suits the solver.
    bounds = np.append([count, count], np.zeros(matrix.shape[0] - 2))
    data = {"A": sparse.csc_matrix(matrix), "b": bounds, "c": np.append(-slack[2], turan[0] * 0)}
    cone = {"z": equal.shape[0], "l": count + 2, "s": list(sides)}
    found = scs.solve(
        data, cone, eps_abs=1e-6, eps_rel=1e-6, max_iters=10**7, time_limit_secs=seconds
    )["info"]
    print(
        f"deck {deck}, {len(free)} patterns: excess {found['pobj'] / count:.6f}, {found['status']}"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
