"""Refute a face-down trick by squares of every rooted pattern. It needs the extra `experiments`.

    python experiments/flag_squares.py HAND DECK POINTS ROUNDS

`synth prove` squares only linear forms, over the patterns on HAND cards. This takes any function of
the pattern that one card makes with POINTS - 2 roots. SCS looks for shares of the patterns that meet
all those inequalities, with the least excess of hands over displays. If that is above 0, its dual is
rounded and saved as handHAND-notDECK.json, for `synth verify`.
"""

import sys
from itertools import permutations, product
from math import comb
from pathlib import Path

import numpy as np
import scs
from scipy import sparse

from synth import Trick
from synth.files.documents import write_certificate
from synth.model.orders import capacity_of
from synth.search.face_down.certificates import Squares, SumOfSquares
from synth.search.face_down.patterns import patterns, shares, subsets_of
from synth.search.face_down.squares import turan_shares


def moments(free, points, m, roots):
    """Return the flags on these roots, a matrix, and the number that its entries were divided by.

    The matrix has a column for each pattern, with what that adds to the product of each two flags.
    Its rows are the lower triangle of those products, column by column, as SCS wants them.
    """
    count = points - 2
    cells = []
    for way in permutations(range(points), count):
        fit = np.flatnonzero((free[:, subsets_of(way)] == roots).all(axis=1))
        others = (card for card in range(points) if card not in way)
        flags = {
            z: free[fit][:, subsets_of((*way, z))] @ (1 << np.arange(2 << count)) for z in others
        }
        for a, b in product(flags, flags):
            used = count + len({a, b})
            share = comb(m, used) / comb(points, used)
            cells.append((flags[a], flags[b], fit, np.full(len(fit), share)))
    first, second, pattern, share = map(np.concatenate, zip(*cells, strict=True))
    known = np.unique(first)
    lower = first >= second
    row, column = known.searchsorted(first[lower]), known.searchsorted(second[lower])
    at = column * len(known) - column * (column + 1) // 2 + row
    entries = share[lower] * np.where(row == column, 1, 2**0.5)
    matrix = sparse.csr_array((entries, (at, pattern[lower])), (comb(len(known) + 1, 2), len(free)))
    return known, matrix / matrix.max(), matrix.max()


def vectors(known, triangle, scale):
    """Factor one of the solver's Gram matrices into a vector of integers for each flag."""
    gram = np.zeros((len(known), len(known)))
    gram[np.triu_indices(len(known))] = triangle / 2**0.5
    gram = gram + gram.T - np.diag(gram.diagonal()) * (2 - 2**0.5)
    values, basis = np.linalg.eigh(gram * scale)
    factor = np.rint(basis * np.sqrt(values.clip(0)))[:, ::-1].astype(int)
    return dict(zip(map(str, known), factor[:, factor.any(axis=0)].tolist(), strict=True))


def main(hand, deck, points, rounds):
    trick = Trick(deck, hand, face_down=True)
    free = patterns(points, hand)
    m = deck - capacity_of(trick, 0)
    sets, least, cliques = shares(free)
    slack = [
        capacity_of(trick, j) * (j + 1) / (m - j) * sets[j] - least[j + 1] for j in range(1, hand)
    ]
    blocks = [moments(free, points, m, roots) for roots in patterns(points - 2, hand)]
    count = len(free) + m  # The unknowns are the shares of the patterns and of the Turán graphs.
    ones = np.ones((1, count))
    equal = sparse.block_array(
        [
            [ones[:, m:], None],
            [None, ones[:, :m]],
            [cliques[2:], -sparse.csr_array(turan_shares(m, points).T)],
        ]
    )
    cones = sparse.vstack([sparse.csr_array(np.array(slack[:-1])), *(block[1] for block in blocks)])
    cones.resize(cones.shape[0], count)
    matrix = sparse.vstack([equal, -sparse.eye_array(count), -cones])
    # Shares are scaled to a mean of 1, which suits the solver.
    bounds = np.append([count, count], np.zeros(matrix.shape[0] - 2))
    data = {"A": sparse.csc_matrix(matrix), "b": bounds, "c": np.append(-slack[-1], np.zeros(m))}
    cone = {"z": equal.shape[0], "l": count + hand - 2, "s": [len(block[0]) for block in blocks]}
    found = scs.solve(data, cone, eps_abs=1e-6, eps_rel=1e-6, max_iters=rounds)
    excess = found["info"]["dobj"] / count
    print(f"deck {deck}, {len(free)} patterns: excess {excess:.6f}")
    if excess <= 0:
        return
    lengths = [2, points - 1, count, hand - 2, *(block[1].shape[0] for block in blocks)]
    _, weights, _, capacity, *triangles, _ = np.split(found["y"], np.cumsum(lengths))
    scale = 10**11 * comb(m, points)
    squares = Squares(
        deck=deck,
        points=points,
        capacity=[round(max(x, 0) * scale / comb(m, j)) for j, x in enumerate([*capacity, 1], 2)],
        cliques=[round(-x * scale / comb(m, j)) for j, x in enumerate(weights, 2)],
        forms=[],
        flags={
            name: v
            for (known, _, unit), t in zip(blocks, triangles, strict=True)
            for name, v in vectors(known, t, scale / unit).items()
        },
        theorem="Bollobas 1976",
    )
    write_certificate(
        Path(f"hand{hand}-not{deck}.json"),
        SumOfSquares(about={"trick": trick.to_dict()}, squares=squares),
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
