"""Refute a face-down trick by a sum of squares, found by semidefinite programming.

The solver weighs the inequalities of docs/face-down.md so that their sum fails by the widest
margin. Its numbers are then rounded to integers. Only the checker's exact arithmetic counts.

The letters are those of the proof: m cards are not spare, and c[j] is the capacity of j face-up
cards. Where the proof counts sets, the program takes means, which keeps its numbers near 1.
"""

from fractions import Fraction
from functools import cache
from itertools import permutations
from math import comb, perm
from typing import NamedTuple

import numpy as np

from synth.model.boundary import last_that_works
from synth.model.orders import capacity_of
from synth.model.ranking import Array
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.face_down.certificates import Squares
from synth.search.face_down.patterns import cards_in, patterns, products, shares, subsets_of

HANDS = range(4, 7)
MOST_CARDS = 10**6
LEAST_MARGIN = 1e-9
"""A smaller margin may be no more than the solver's error."""
PRECISION = 10**24
"""The weights are scaled up by at least this before they are rounded."""
LARGEST_WEIGHT = 1000
"""Bounds a clique's weight and the matrices' traces, where the capacities' weights are bounded by 1."""
BATCH = 250
"""Patterns that join the program in one round. Few of the 16,142 on six cards ever bind."""
FIRST_TURAN_GRAPHS = 60


class Block(NamedTuple):
    """The squares on one pattern of roots. Their sum is a positive semidefinite matrix.

    The matrix has a row and a column for each free subset of the roots. It can be averaged over
    the symmetries of the roots, so cells that those exchange share one unknown.
    """

    roots: Array
    unknown_at: Array
    """For each cell of the matrix, the number of its unknown within this block."""
    same: Array
    apart: Array
    """The two chances of `products`, for each pattern, and summed over the cells of each unknown."""


@cache
def _blocks(points: int, hand: int) -> list[Block]:
    """Make a block for each pattern of roots that leaves two other cards."""
    blocks = []
    for count in range(1, points - 1):
        for roots in patterns(count, hand):
            unknown_at = _number_the_cells(roots)
            cell_has_unknown = np.equal.outer(unknown_at.ravel(), np.arange(unknown_at.max() + 1))
            chances = products(patterns(points, hand), roots)
            same, apart = (each.reshape(len(each), -1) @ cell_has_unknown for each in chances)
            blocks.append(Block(roots, unknown_at, same, apart))
    return blocks


def _number_the_cells(roots: Array) -> Array:
    """Number the orbits of a block's cells, under transposing and the symmetries of the roots."""
    size = roots.sum()
    row_of_subset = roots.cumsum() - 1
    cells = np.arange(size**2).reshape(size, size)
    lowest = cells
    for relabelling in permutations(range(cards_in(roots))):
        images = subsets_of(relabelling)
        if (roots[images] == roots).all():
            rows = row_of_subset[images[roots]]
            moved = cells[np.ix_(rows, rows)]
            lowest = np.minimum(lowest, np.minimum(moved, moved.T))
    _, orbit = np.unique(lowest, return_inverse=True)
    return orbit.reshape(size, size)


class Program:
    """The semidefinite program for one hand, over the patterns on `points` cards, at any deck.

    Its unknowns are, in order: the weights of the capacities; those of the cliques; the matrix of
    each block; a bound B; and the margin, which is to be as large as possible. The cliques must
    sum to at least B on each Turán graph, and everything to at most B less the margin on each pattern.
    """

    def __init__(self, trick: Trick, points: int) -> None:
        self.c = [capacity_of(trick, face_up) for face_up in range(trick.hand)]
        self.points = points
        self.blocks = _blocks(points, trick.hand)
        self.free, self.minimal, self.cliques = shares(patterns(points, trick.hand))
        self.pattern_count = self.free.shape[1]
        self.binding = np.arange(0, self.pattern_count, 1 + self.pattern_count // BATCH)
        """The patterns that the solver is shown first. Each deck passes them on to the next."""

        # Where each kind of unknown stands among them all.
        self.capacity_weights = slice(0, trick.hand - 1)
        self.clique_weights = slice(trick.hand - 1, trick.hand + points - 2)
        self.matrices: list[Array] = []
        first = self.clique_weights.stop
        for block in self.blocks:
            self.matrices.append(first + block.unknown_at)
            first += block.unknown_at.max() + 1

    def _constraints(self, m: int) -> Array:
        """Make a row for each pattern and then each Turán graph. Times the unknowns, it must be <= 0."""
        capacities = [
            self.c[j - 1] * j / (m - j + 1) * self.free[j - 1] - self.minimal[j]
            for j in range(2, len(self.c) + 1)
        ]
        squares = []
        for block in self.blocks:
            others = m - cards_in(block.roots)
            squares.append((block.same + (others - 1) * block.apart) / others)
        on_patterns = np.hstack([np.transpose(capacities), self.cliques[2:].T, *squares])
        on_graphs = np.zeros((m, on_patterns.shape[1]))
        on_graphs[:, self.clique_weights] = -turan_shares(m, self.points)
        # The last two columns are for B and the margin.
        return np.block(
            [
                [on_patterns, np.full((len(on_patterns), 2), [-1, 1])],
                [on_graphs, np.full((len(on_graphs), 2), [1, 0])],
            ]
        )

    def solve(self, deck: int, watch: Watch, cliques: bool = True) -> tuple[float, Array]:
        """Return the margin and the unknowns. Without `cliques`, those have no weight.

        The solver sees only a few of the constraints. Those that its answer breaks most are added,
        until most of the margin that it claims is real, or it claims none.
        """
        m = deck - self.c[0]
        rows = self._constraints(m)
        graphs = np.unique(np.geomspace(1, m, FIRST_TURAN_GRAPHS).astype(int) - 1)
        chosen = np.append(self.binding, self.pattern_count + graphs)
        while True:
            watch.tick(f"weighing squares for deck {deck:,}")
            unknowns = self._optimise(rows[chosen], cliques)
            claimed = unknowns[-1]
            excess = rows @ unknowns
            real = claimed - excess.max() - excess[self.pattern_count :].max(initial=0)
            worst = np.argsort(-excess)[:BATCH]
            broken = np.setdiff1d(worst[excess[worst] > 0], chosen)
            if claimed <= LEAST_MARGIN or real > 0.9 * claimed or not len(broken):
                self.binding = chosen[chosen < self.pattern_count]
                return float(np.nan_to_num(min(real, claimed))), unknowns
            chosen = np.append(chosen, broken)

    def _optimise(self, rows: Array, cliques: bool) -> Array:
        """Maximise the margin under these constraints. Clarabel wants b - Ax to lie in some cones."""
        # These are slow to load, and most questions that import this module never get here.
        import clarabel
        from scipy.sparse import csc_array

        unknown = np.eye(rows.shape[1])  # Row i is the linear form that reads unknown i.
        capacity_weights = unknown[self.capacity_weights]
        clique_weights = unknown[self.clique_weights]
        # A proof can be scaled at will, so its size must be bounded.
        size = capacity_weights.sum(axis=0)
        triangles = []
        for matrix in self.matrices:
            size += unknown[matrix.diagonal()].sum(axis=0) / LARGEST_WEIGHT
            # Clarabel takes one triangle of a matrix, with the cells off its diagonal times root 2.
            row, column = np.tril_indices(len(matrix))
            scale = np.where(row == column, 1, np.sqrt(2))[:, None]
            triangles.append(-scale * unknown[matrix[row, column]])
        linear = np.vstack([size, clique_weights, -clique_weights, -capacity_weights, rows])
        left_sides = np.vstack([linear, *triangles])
        right_sides = np.zeros(len(left_sides))
        right_sides[0] = 1
        if cliques:
            right_sides[1 : 1 + 2 * len(clique_weights)] = LARGEST_WEIGHT
        cones = [clarabel.NonnegativeConeT(len(linear))]
        cones += [clarabel.PSDTriangleConeT(len(matrix)) for matrix in self.matrices]

        settings = clarabel.DefaultSettings()
        settings.verbose = False
        settings.max_threads = 1
        settings.tol_gap_abs = 1e-10
        settings.tol_feas = 1e-10
        no_quadratic_cost = csc_array(unknown.shape)
        cost = -unknown[-1]
        solver = clarabel.DefaultSolver(
            no_quadratic_cost, cost, csc_array(left_sides), right_sides, cones, settings
        )
        return self._into_the_cones(np.nan_to_num(solver.solve().x), cliques)

    def _into_the_cones(self, unknowns: Array, cliques: bool) -> Array:
        """The solver may end just outside its cones. Cut that off before the margin is measured."""
        unknowns[self.capacity_weights] = unknowns[self.capacity_weights].clip(0)
        if not cliques:
            unknowns[self.clique_weights] = 0
        for matrix in self.matrices:
            values, vectors = np.linalg.eigh(unknowns[matrix])
            unknowns[matrix] = (vectors * values.clip(0)) @ vectors.T
        return unknowns

    def rounded(self, deck: int, unknowns: Array) -> Squares:
        """Go back from means to counts, scaled so that the smallest weights keep their digits."""
        m = deck - self.c[0]
        scale = PRECISION * m**self.points

        def as_integers(weights: Array) -> list[int]:
            return [round(Fraction(x) * scale / comb(m, j)) for j, x in enumerate(weights, start=2)]

        forms = []
        for block, matrix in zip(self.blocks, self.matrices, strict=True):
            roots = cards_in(block.roots)
            # The matrix is the sum of the squares of its eigenvectors, each times its eigenvalue.
            values, vectors = np.linalg.eigh(unknowns[matrix])
            for value, vector in zip(values, vectors.T, strict=True):
                if value > LEAST_MARGIN / 1000:
                    entries = iter(vector * (value * scale / perm(m, roots)) ** 0.5 / (m - roots))
                    forms.append([round(next(entries)) if free else None for free in block.roots])
        cliques = as_integers(unknowns[self.clique_weights])
        return Squares(
            deck=deck,
            points=self.points,
            capacity=as_integers(unknowns[self.capacity_weights]),
            cliques=cliques,
            forms=forms,
            theorem="Bollobas 1976" if any(cliques) else None,
        )


def turan_shares(m: int, points: int) -> Array:
    """Find the share of the sets of 2, 3... `points` vertices that are cliques, in each Turán graph.

    There is a row for each number of parts from 1 to m. A clique has at most one vertex in a part.
    """
    parts = np.arange(1, m + 1)
    small_size, large_parts = np.divmod(m, parts)
    small_parts = parts - large_parts

    def ways(count: Array, size: Array, k: int) -> Array:
        """Count the ways to take one vertex each from k of `count` parts of this size."""
        return np.asarray(np.prod([(count - i) * size / (i + 1) for i in range(k)], axis=0))

    columns = []
    for k in range(2, points + 1):
        cliques = sum(
            ways(large_parts, small_size + 1, i) * ways(small_parts, small_size, k - i)
            for i in range(k + 1)
        )
        columns.append(cliques / comb(m, k))
    return np.transpose(columns)


def conjectured(trick: Trick) -> int:
    """The upper bound that docs/face-down.md conjectures. It only says where to look."""
    n = trick.hand
    return n - 1 + sum(comb(n - 1, j) * (j + 1) * capacity_of(trick, j) for j in range(n))


def applies(trick: Trick, deck: int) -> bool:
    """Whether the program can be set up for this trick at this deck."""
    return trick.hand in HANDS and trick.hand <= deck - capacity_of(trick, 0) <= MOST_CARDS


def _refute(program: Program, deck: int, watch: Watch) -> Squares | None:
    """Try first without cliques, since a proof with them rests on Bollobás's theorem."""
    for cliques in (False, True):
        margin, unknowns = program.solve(deck, watch, cliques)
        if margin > LEAST_MARGIN:
            return program.rounded(deck, unknowns)
    return None


def refute(trick: Trick, watch: Watch) -> Squares | None:
    """Find a sum of squares that refutes the trick. None proves nothing."""
    return _refute(Program(trick, trick.hand), trick.deck, watch)


def refute_least(trick: Trick, low: int, watch: Watch) -> Squares | None:
    """Refute the smallest deck that squares can, above `low` and below the trick's own."""
    program = Program(trick, trick.hand)
    refutations: dict[int, Squares] = {}

    def survives(deck: int) -> bool:
        found = _refute(program, deck, watch) if applies(trick, deck) else None
        if found is not None:
            refutations[deck] = found
        return found is None

    last = last_that_works(survives, low, high=trick.deck, guess=conjectured(trick) + 1)
    return refutations.get(last + 1)
