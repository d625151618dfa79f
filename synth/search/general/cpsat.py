"""CP-SAT on a game's formula. It gives no proof, but it can find the best partial strategy."""

from collections.abc import Callable

from ortools.sat.python import cp_model

from synth.model.ranking import Array
from synth.runtime.cpsat import new_solver
from synth.runtime.watch import Watch
from synth.search.general.formulas import GameFormula

PARTIAL_EFFORT = 20.0
"""CP-SAT's deterministic seconds for a best partial strategy, when there is no time limit."""


def solve(
    build: Callable[[], GameFormula], partial: bool, seconds: float | None, seed: int, watch: Watch
) -> tuple[Array | None, bool]:
    """Return the guesses of a strategy, if one is found, and whether CP-SAT finished.

    With `partial`, situations may go unserved, and as few as possible do.
    """
    watch.tick("searching with cpsat")
    game = build()
    model = cp_model.CpModel()
    is_true = [model.new_bool_var("") for _ in range(game.formula.variables + 1)]
    is_unserved = {clause: model.new_bool_var("") for clause in game.serving if partial}
    for number, clause in enumerate(game.formula.clauses):
        literals = [is_true[literal] if literal > 0 else ~is_true[-literal] for literal in clause]
        if number in is_unserved:
            literals.append(is_unserved[number])
        model.add_bool_or(literals)
    for answers in game.answers_to.values():
        model.add(sum(is_true[variable] for variable in answers) <= game.most_answers)

    solver = new_solver(seed)
    if partial:
        model.minimize(sum(is_unserved.values()))
        solver.parameters.linearization_level = 2
        if seconds is None:
            solver.parameters.max_deterministic_time = PARTIAL_EFFORT
        else:
            solver.parameters.max_time_in_seconds = seconds
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None, status == cp_model.INFEASIBLE
    true = {variable for variable in game.variable_of.values() if solver.value(is_true[variable])}
    return game.guesses_in(true), status == cp_model.OPTIMAL
