"""Refute a face-down trick by a sum of squares, found by semidefinite programming.

The solver weighs the inequalities of docs/face-down.md so that their sum fails by the widest
margin. Its numbers are then rounded to integers. Only the checker's exact arithmetic counts.
"""

from fractions import Fraction
from functools import cache
from itertools import permutations
from math import comb, perm
from typing import NamedTuple

import numpy as np

from synth.face_down.certificates import Squares
from synth.face_down.patterns import patterns, products, shares, subsets_of
from synth.model.boundary import last_that_works
from synth.model.orders import capacity_of
from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.trick import Trick

HANDS, MOST_CARDS = range(4, 7), 10**6
LEAST_MARGIN, DIGITS = 1e-9, 10**12
BATCH = 250
"""Patterns that join the program in one round. Few of the 16,142 on six cards ever bind."""


class Block(NamedTuple):
    """The squares on one pattern of roots. Averaging over its symmetries leaves few unknowns."""

    roots: Array
    unknown_at: Array
    """For two free subsets of the roots, the unknown that stands there in the matrix."""
    same: Array
    apart: Array


@cache
def _blocks(points: int, hand: int) -> list[Block]:
    blocks = []
    for count in range(1, points - 1):
        for roots in patterns(count, hand):
            place, size = roots.cumsum() - 1, roots.sum()
            cells = lowest = np.arange(size**2).reshape(size, size)
            for way in map(subsets_of, permutations(range(count))):
                if (roots[way] == roots).all():
                    moved = cells[np.ix_(place[way[roots]], place[way[roots]])]
                    lowest = np.minimum(lowest, np.minimum(moved, moved.T))
            unknown_at = np.unique(lowest, return_inverse=True)[1].reshape(size, size)
            gather = np.equal.outer(unknown_at.ravel(), np.arange(unknown_at.max() + 1))
            found = products(patterns(points, hand), roots)
            blocks.append(
                Block(roots, unknown_at, *(a.reshape(len(a), -1) @ gather for a in found))
            )
    return blocks


class Program:
    """Its unknowns are the weights of capacities, cliques and squares. All sums are means."""

    def __init__(self, trick: Trick, points: int) -> None:
        self.c, self.points = [capacity_of(trick, up) for up in range(trick.hand)], points
        self.blocks = _blocks(points, trick.hand)
        self.free, self.least, self.cliques = shares(patterns(points, trick.hand))
        self.binding = np.arange(0, self.free.shape[1], 1 + self.free.shape[1] // BATCH)

    def _rows(self, m: int) -> Array:
        """What each unknown adds to each pattern, and takes from each Turán graph."""
        sizes = range(2, len(self.c) + 1)
        slack = [self.c[j - 1] * j / (m - j + 1) * self.free[j - 1] - self.least[j] for j in sizes]
        others = [m - len(block.roots).bit_length() + 1 for block in self.blocks]
        squares = [
            (b.same + (n - 1) * b.apart) / n for b, n in zip(self.blocks, others, strict=True)
        ]
        ours = np.hstack([np.transpose(slack), self.cliques[2:].T, *squares])
        turan = np.zeros((m, ours.shape[1]))
        turan[:, len(slack) :][:, : self.points - 1] = -turan_shares(m, self.points)
        return np.block(
            [[ours, np.full((len(ours), 2), [-1, 1])], [turan, np.full((m, 2), [1, 0])]]
        )

    def solve(self, deck: int, watch: Watch, cliques: bool = True) -> tuple[float, Array]:
        """The margin and the unknowns. The last two are the cliques' least sum and the margin."""
        rows, count = self._rows(deck - self.c[0]), self.free.shape[1]
        chosen = np.append(
            self.binding, count + np.unique(np.geomspace(1, len(rows) - count, 60).astype(int) - 1)
        )
        while True:
            watch.tick(f"weighing squares for deck {deck:,}")
            unknowns = self._optimise(rows[chosen], cliques)
            excess = rows @ unknowns
            margin, worst = (
                unknowns[-1] - excess.max() - excess[count:].max(initial=0),
                np.argsort(-excess)[:BATCH],
            )
            fresh = np.setdiff1d(worst[excess[worst] > 0], chosen)
            if not unknowns[-1] > LEAST_MARGIN or margin > 0.9 * unknowns[-1] or not len(fresh):
                self.binding = chosen[chosen < count]
                return float(np.nan_to_num(min(margin, unknowns[-1]))), unknowns
            chosen = np.append(chosen, fresh)

    def _optimise(self, rows: Array, cliques: bool) -> Array:
        import clarabel
        from scipy.sparse import csc_array

        unit, weights = np.eye(rows.shape[1]), len(self.c) - 1
        first, size, matrices = weights + self.points - 1, unit[:weights].sum(axis=0), []
        for block in self.blocks:
            below, across = np.tril_indices(len(block.unknown_at))
            scale = np.where(below == across, 1, np.sqrt(2))[:, None]
            matrices.append(-scale * unit[first + block.unknown_at[below, across]])
            size = size + unit[first + block.unknown_at.diagonal()].sum(axis=0) / 1000
            first += block.unknown_at.max() + 1
        either_way = unit[weights : weights + self.points - 1]
        linear = np.vstack([size, either_way, -either_way, -unit[:weights], rows])
        bounds = np.zeros(len(linear) + sum(map(len, matrices)))
        bounds[0], bounds[1 : 1 + 2 * len(either_way)] = 1, 1000 * cliques
        cones = [clarabel.PSDTriangleConeT(len(block.unknown_at)) for block in self.blocks]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads = False, 1
        settings.tol_gap_abs = settings.tol_feas = 1e-10
        solver = clarabel.DefaultSolver(
            csc_array(unit * 0),
            -unit[-1],
            csc_array(np.vstack([linear, *matrices])),
            bounds,
            [clarabel.NonnegativeConeT(len(linear)), *cones],
            settings,
        )
        return self._exactly_positive(np.nan_to_num(solver.solve().x), cliques)

    def _exactly_positive(self, unknowns: Array, cliques: bool) -> Array:
        """The solver may end just outside its cones. Cut that off before the margin is measured."""
        weights, first = len(self.c) - 1, len(self.c) + self.points - 2
        unknowns[:weights], unknowns[weights:first] = (
            unknowns[:weights].clip(0),
            unknowns[weights:first] * cliques,
        )
        for block in self.blocks:
            values, vectors = np.linalg.eigh(unknowns[first + block.unknown_at])
            unknowns[first + block.unknown_at] = vectors * values.clip(0) @ vectors.T
            first += block.unknown_at.max() + 1
        return unknowns

    def rounded(self, deck: int, unknowns: Array) -> Squares:
        """From means back to counts, scaled so that the smallest weights keep their digits."""
        m, n = deck - self.c[0], len(self.c)
        scale, first, forms = DIGITS**2 * m**self.points, n + self.points - 2, []
        sizes = [*range(2, n + 1), *range(2, self.points + 1)]
        weights = [
            round(Fraction(x) * scale / comb(m, j)) for x, j in zip(unknowns, sizes, strict=False)
        ]
        for block in self.blocks:
            count = len(block.roots).bit_length() - 1
            values, vectors = np.linalg.eigh(unknowns[first + block.unknown_at])
            first += block.unknown_at.max() + 1
            for value, vector in zip(values, vectors.T, strict=True):
                if value > LEAST_MARGIN / 1000:
                    entries = iter(vector * (value * scale / perm(m, count)) ** 0.5 / (m - count))
                    forms.append([round(next(entries)) if free else None for free in block.roots])
        return Squares(
            deck=deck,
            points=self.points,
            capacity=list(weights[: n - 1]),
            cliques=list(weights[n - 1 :]),
            forms=list(map(list, forms)),
            theorem="Bollobas 1976" if any(weights[n - 1 :]) else None,
        )


def turan_shares(m: int, points: int) -> Array:
    """For 1 to m parts, the shares of the sets of 2, 3... points that are cliques."""
    parts = np.arange(1, m + 1)
    size, big = np.divmod(m, parts)

    def picks(count: Array, each: Array, k: int) -> Array:
        return np.asarray(np.prod([(count - i) * each / (i + 1) for i in range(k)], axis=0))

    counts = [
        sum(picks(big, size + 1, i) * picks(parts - big, size, k - i) for i in range(k + 1))
        / comb(m, k)
        for k in range(2, points + 1)
    ]
    return np.transpose(counts)


def conjectured(trick: Trick) -> int:
    """Where docs/face-down.md expects these bounds to lie. It only says where to look."""
    n = trick.hand
    return n - 1 + sum(comb(n - 1, j) * (j + 1) * capacity_of(trick, j) for j in range(n))


def applies(trick: Trick, deck: int) -> bool:
    return trick.hand in HANDS and trick.hand <= deck - capacity_of(trick, 0) <= MOST_CARDS


def _refute(program: Program, deck: int, watch: Watch) -> Squares | None:
    """Without Bollobás's theorem if that will do."""
    for cliques in (False, True):
        margin, unknowns = program.solve(deck, watch, cliques)
        if margin > LEAST_MARGIN:
            return program.rounded(deck, unknowns)
    return None


def refute(trick: Trick, watch: Watch) -> Squares | None:
    return _refute(Program(trick, trick.hand), trick.deck, watch)


def refute_least(trick: Trick, low: int, watch: Watch) -> Squares | None:
    """For the smallest deck above `low` that squares refute. The trick's own is impossible."""
    program = Program(trick, trick.hand)
    refutations: dict[int, Squares] = {}

    def survives(deck: int) -> bool:
        found = _refute(program, deck, watch) if applies(trick, deck) else None
        if found is not None:
            refutations[deck] = found
        return found is None

    last = last_that_works(survives, low, high=trick.deck, guess=conjectured(trick) + 1)
    return refutations.get(last + 1)
