"""Bound a covering or a packing problem by a tree of cases that skips symmetric twins.

This is orbital branching. A linear programme, which drops the demand for whole numbers, is solved
in each case. If even that cannot beat the bound, its dual, made whole, closes the case. Otherwise
the case is split: either an item is taken, or no item of its orbit is.

The linear programme only suggests weights. Each is tested in exact integers before it is used.
"""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from ortools.linear_solver.pywraplp import Solver

from synth.model.ranking import Array
from synth.search.general.permutations import orbits
from synth.search.parts.certificates import Tree, TreeNode
from synth.search.parts.parity import odd_points
from synth.search.parts.problems import Case, PackingProblem, Problem

HEAVIEST_WEIGHTS = (1, 2, 3, 6, 12, 100, 10**4, 10**6)
"""Weights are rounded to each of these scales in turn, since small ones make a proof readable."""
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Solution:
    """A solution that beats the bound, which is therefore false."""

    size: int
    taken: Array
    """How often it takes each item."""


class Relaxation:
    """The linear programme of a problem. One solver serves every case, and starts from the last."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.solver = Solver.CreateSolver("GLOP")
        self.solver.SetSolverSpecificParametersAsString(
            "use_dual_simplex:true use_preprocessing:false use_scaling:false"
        )
        self.more = [self.solver.NumVar(0, 0, "") for _ in range(problem.items)]
        self.rows = [self.solver.Constraint() for _ in problem.numbers]
        for row, item in np.transpose(problem.matrix.nonzero()).tolist():
            self.rows[row].SetCoefficient(self.more[item], 1)
        for variable in self.more:
            self.solver.Objective().SetCoefficient(variable, problem.sense)

    def solve(self, case: Case) -> tuple[Array, Array]:
        """Return how much more of each item a best fractional solution takes, and each row's price."""
        problem = self.problem
        left = problem.left(case)
        most = problem.most_more(case)
        for variable, limit in zip(self.more, most.tolist(), strict=True):
            # In a packing the rows set the limits, and a second limit would take away their price.
            variable.SetUb(limit if problem.sense == 1 or limit == 0 else Solver.infinity())
        for row, amount in zip(self.rows, left.tolist(), strict=True):
            if problem.sense == 1:
                row.SetLb(amount)
            else:
                row.SetUb(amount)
        if self.solver.Solve() != Solver.OPTIMAL:
            # A set demands more than is left to take. If the solver failed instead, we split on.
            return most * 0.5, (problem.matrix @ most < left).astype(float)
        amounts = np.array([variable.solution_value() for variable in self.more])
        return amounts, np.abs([row.dual_value() for row in self.rows])


def prove(
    problem: Problem, bound: int, by_symmetry: bool = True
) -> Generator[float, None, Tree | Solution]:
    """Prove that no solution is better than the bound, or find one that is.

    Before each case it yields an estimate of the seconds that the case will take. Without
    `by_symmetry` the tree is larger, but igraph is not loaded.
    """
    seconds = _seconds_for_a_case(problem)
    yield seconds
    relaxation = Relaxation(problem)
    nodes: list[TreeNode] = []
    permutations: dict[tuple[int, ...], int] = {}
    open_cases = [problem.first_case()]
    while open_cases:
        yield seconds
        case = open_cases.pop()
        size = int(case.taken.sum())
        if problem.is_solved(case) and problem.sense * size < problem.sense * bound:
            return Solution(size, case.taken)
        odd = odd_points(problem, case, bound) if isinstance(problem, PackingProblem) else None
        if odd is not None:
            nodes.append(TreeNode(weights=[1] * len(problem.numbers), odd=odd))
            continue
        amounts, prices = relaxation.solve(case)
        weights = _closing_weights(problem, case, prices, bound)
        if weights is not None:
            nodes.append(TreeNode(weights=weights.tolist()))
            continue
        automorphisms = problem.symmetries(case) if by_symmetry else []
        item, orbit, needed = _choose_split(problem, case, amounts, automorphisms)
        used = [tuple(problem.on_points(automorphism).tolist()) for automorphism in needed]
        by = [permutations.setdefault(permutation, len(permutations)) for permutation in used]
        nodes.append(TreeNode(take=item, by=by))
        open_cases.append(Case(case.taken, case.barred | orbit))
        open_cases.append(problem.take(case, item))
    return Tree(bound=bound, permutations=[list(each) for each in permutations], tree=nodes)


def _seconds_for_a_case(problem: Problem) -> float:
    rows = len(problem.numbers)
    return 0.001 + 4e-9 * int(problem.matrix.sum()) * min(rows, problem.items)


def _closing_weights(problem: Problem, case: Case, prices: Array, bound: int) -> Array | None:
    """Find the simplest whole weights that close the case: equal ones, or else rounded prices."""
    candidates = [np.ones(len(prices), np.int64)]
    if prices.any():
        scaled = prices / prices.max()
        candidates += [np.rint(scaled * heaviest).astype(np.int64) for heaviest in HEAVIEST_WEIGHTS]
    for weights in candidates:
        if problem.closes(case, weights, bound):
            return weights
    return None


def _choose_split(
    problem: Problem, case: Case, amounts: Array, automorphisms: list[Array]
) -> tuple[int, Array, list[Array]]:
    """Choose the item to take. Return it, its orbit, and enough automorphisms to make that orbit.

    A large orbit makes the second case small. Among the items that the fractional solution uses,
    the one with the largest orbit is chosen, and then the one of which it takes the most.
    """
    orbit_of = orbits([each[: problem.items] for each in automorphisms], problem.items)
    orbit_size = np.bincount(orbit_of)[orbit_of]
    merit = np.where(amounts > TOLERANCE, orbit_size + np.minimum(amounts, 1) / 2, 0)
    item = int(np.where(problem.most_more(case) > 0, merit, -1).argmax())
    orbit = orbit_of == orbit_of[item]

    needed: list[Array] = []
    pieces = int(orbit.sum())
    for automorphism in automorphisms:
        on_items = [each[: problem.items] for each in (*needed, automorphism)]
        fewer_pieces = len(np.unique(orbits(on_items, problem.items)[orbit]))
        if fewer_pieces < pieces:
            needed.append(automorphism)
            pieces = fewer_pieces
    return item, orbit, needed
