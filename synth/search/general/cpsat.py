"""CP-SAT on a game's formula. It gives no proof, but it has a local search, and can maximise."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from ortools.sat.python import cp_model

from synth.model.ranking import Array
from synth.runtime.cpsat import new_solver
from synth.runtime.turns import Steps
from synth.runtime.watch import Watch
from synth.search.general.cover import Cover
from synth.search.general.formulas import GameFormula, formula_of_cover
from synth.search.general.solvers import seconds_to_load

PARTIAL_EFFORT = 20.0
"""CP-SAT's deterministic seconds for a best partial strategy, when there is no time limit."""
LOCAL_EFFORTS = (0.1, 0.4, 1.6)
LEAST_EFFORT = 0.2
"""A run gets so many deterministic seconds for each second of loading, and for this much more."""
SECONDS_FOR_A_FAILURE = 10.0
"""A local search that fails once seldom wins, so its clock jumps on, and no other search waits for it."""


def solve(
    build: Callable[[], GameFormula], partial: bool, seconds: float | None, seed: int, watch: Watch
) -> tuple[Array | None, bool]:
    """Return the guesses of a strategy, if one is found, and whether CP-SAT finished.

    With `partial`, situations may go unserved, and as few as possible do.
    """
    watch.tick("searching with cpsat")
    game = build()
    model, is_unserved = _model_of(game, partial)
    solver = new_solver(seed)
    if partial:
        model.minimize(sum(is_unserved))
        solver.parameters.linearization_level = 2
        if seconds is None:
            solver.parameters.max_deterministic_time = PARTIAL_EFFORT
        else:
            solver.parameters.max_time_in_seconds = seconds
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None, status == cp_model.INFEASIBLE
    return _guesses(game, solver), status == cp_model.OPTIMAL


def search_locally(cover: Cover, seed: int) -> Steps[Array]:
    """As one of the searches that take turns, run the local search a few times, and then give up."""
    loading = seconds_to_load(len(cover.right_view))
    yield loading
    game = formula_of_cover(cover)
    model, _ = _model_of(game, partial=False)
    for run, effort in enumerate(LOCAL_EFFORTS):
        solver = new_solver(seed + run)
        solver.parameters.use_ls_only = True
        solver.parameters.interleave_search = True
        solver.parameters.cp_model_presolve = False
        solver.parameters.symmetry_level = 0
        solver.parameters.max_deterministic_time = effort * (loading + LEAST_EFFORT)
        if solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return _guesses(game, solver)
        yield SECONDS_FOR_A_FAILURE + effort * loading
    return None


def _model_of(game: GameFormula, partial: bool) -> tuple[Any, list[Any]]:
    """Also return, if it is `partial`, a variable for each situation that says that it is not served."""
    model = cp_model.CpModel()
    is_true = [model.new_bool_var("") for _ in range(game.formula.variables + 1)]
    is_unserved = {clause: model.new_bool_var("") for clause in game.serving if partial}
    for number, clause in enumerate(game.formula.clauses):
        literals = [is_true[literal] if literal > 0 else ~is_true[-literal] for literal in clause]
        if number not in is_unserved:
            model.add_bool_or(literals)
        elif game.views_of.keys().isdisjoint(clause):
            model.add_bool_or([*literals, is_unserved[number]])
        else:
            model.add_exactly_one([*_one_way(model, game, clause, is_true), is_unserved[number]])
    for answers in game.answers_to.values():
        if game.most_answers == 1 and len(set(answers)) == len(answers):
            model.add_at_most_one(is_true[variable] for variable in answers)
        else:
            model.add(sum(is_true[variable] for variable in answers) <= game.most_answers)
    return model, list(is_unserved.values())


def _one_way(model: Any, game: GameFormula, ways: list[int], is_true: list[Any]) -> list[Any]:
    """Give a variable for each way to serve a situation, of which at most one is to be chosen.

    The ways that need one view then share it. Without that, the linear relaxation lets each of them
    use the same fraction of a guess, and CP-SAT cannot show that even a tiny table is the best.
    """
    chosen = [is_true[way] if way in game.views_of else model.new_bool_var("") for way in ways]
    users_of = defaultdict(list)
    for way, is_chosen in zip(ways, chosen, strict=True):
        for view in dict.fromkeys(map(tuple, game.views_of.get(way, [[way]]))):
            users_of[view].append(is_chosen)
    for view, users in users_of.items():
        model.add(sum(users) <= sum(is_true[guess] for guess in view))
    return chosen


def _guesses(game: GameFormula, solver: Any) -> Array:
    values = enumerate(solver.response_proto.solution)
    return game.guesses_in({variable for variable, value in values if value})
