"""A game that is no matching, as a formula for CaDiCaL or a model for CP-SAT."""

import random
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
from pysat.solvers import Solver

from synth.files.dimacs import as_dimacs
from synth.methods.general.cover import Cover
from synth.model.formula import Formula
from synth.model.ranking import Array
from synth.runtime.watch import Watch

FIRST_BUDGET = 10_000
"""The conflicts after which a search has stalled, and the other has its turn."""
PARTIAL_EFFORT = 20.0
"""CP-SAT's deterministic seconds for a best partial strategy, when there is no time limit."""


class Encoding(NamedTuple):
    """The formula of docs/formats.md, but for its counters."""

    formula: Formula
    served: list[int]
    """Which clause says so, for each situation."""
    variable_of: dict[int, int]
    """For each guess."""
    pools: list[list[int]]
    """For each sight, the variables of its guesses, each as often as it costs."""

    def given(self, cover: Cover, true: set[int]) -> Array:
        return np.array(
            [self.variable_of.get(g) in true for g in range(len(cover.guess_sight))], bool
        )


def _runs(owners: Array, count: int) -> list[range]:
    edges = owners.searchsorted(np.arange(count + 1)).tolist()
    return list(map(range, edges, edges[1:]))


def encode(cover: Cover) -> Encoding:
    formula, served = Formula(), []
    variable_of: dict[int, int] = {}
    pools: dict[int, list[int]] = {}
    views_of = _runs(cover.view_move, len(cover.move_situation))
    rights_of, guesses = _runs(cover.right_view, len(cover.view_move)), cover.right_guess.tolist()

    def variable(guess: int) -> int:
        if guess not in variable_of:
            variable_of[guess] = formula.new_variable()
            pool = pools.setdefault(cover.guess_sight[guess], [])
            pool += [variable_of[guess]] * int(cover.guess_cost[guess])
        return variable_of[guess]

    for moves in _runs(cover.move_situation, cover.situations):
        ways: dict[int, None] = {}
        for move in moves:
            right = [[variable(guesses[r]) for r in rights_of[view]] for view in views_of[move]]
            if len(right) != 1:
                works = formula.new_variable()
                formula.clauses += [[-works, *some] for some in right]
                right = [[works]]
            ways |= dict.fromkeys(right[0])
        served.append(len(formula.clauses))
        formula.clauses.append(list(ways))
    return Encoding(formula, served, variable_of, list(pools.values()))


def by_sat(covers: Sequence[Cover], seed: int, watch: Watch) -> tuple[int, Array | dict[str, str]]:
    """Which cover has a solution, and its guesses; or the first one's formula and DRAT proof.

    They take turns, with ever larger budgets.
    """
    with ExitStack() as stack:
        searches = {}
        for number, cover in enumerate(covers):
            encoding = encode(cover)
            for pool in encoding.pools:
                encoding.formula.at_most_for_proof(cover.guesses, pool)
            solver = stack.enter_context(Solver("cadical195", with_proof=not number))
            for clause in encoding.formula.clauses:
                solver.add_clause(clause)
            luck = random.Random(seed)
            solver.set_phases(
                [v * luck.choice((1, -1)) for v in encoding.variable_of.values() if seed]
            )
            searches[number] = encoding, solver
        budget = FIRST_BUDGET
        while True:
            for number, (encoding, solver) in list(searches.items()):
                watch.tick(f"searching with sat{' among symmetric strategies' * number}")
                solver.conf_budget(budget)
                if found := solver.solve_limited():
                    return number, encoding.given(covers[number], set(solver.get_model()))
                if found is not None and number:
                    del searches[number]
                elif found is not None:
                    proof = "\n".join([*solver.get_proof(), "0", ""])
                    return 0, {"cnf": as_dimacs(encoding.formula), "drat": proof}
            budget = min(2 * budget, 10**9)


def by_cpsat(
    cover: Cover, partial: bool, seconds: float | None, seed: int, watch: Watch
) -> tuple[Array | None, bool]:
    """The guesses, if any were found; and whether CP-SAT finished."""
    from ortools.sat.python import cp_model

    from synth.runtime.cpsat import new_solver

    watch.tick("searching with cpsat")
    encoding, model, solver = encode(cover), cp_model.CpModel(), new_solver(seed)
    true = [model.new_bool_var("") for _ in range(encoding.formula.variables + 1)]
    lost = {clause: model.new_bool_var("") for clause in encoding.served if partial}
    for number, clause in enumerate(encoding.formula.clauses):
        excuse = [lost[number]] if number in lost else []
        model.add_bool_or([true[v] if v > 0 else ~true[-v] for v in clause] + excuse)
    for pool in encoding.pools:
        model.add(sum(true[v] for v in pool) <= cover.guesses)
    if partial:
        model.minimize(sum(lost.values()))
        solver.parameters.linearization_level = 2
        if seconds is None:
            solver.parameters.max_deterministic_time = PARTIAL_EFFORT
        else:
            solver.parameters.max_time_in_seconds = seconds
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None, status == cp_model.INFEASIBLE
    chosen = {v for v in encoding.variable_of.values() if solver.value(true[v])}
    return encoding.given(cover, chosen), status == cp_model.OPTIMAL
