"""Choose the orbits of guesses that a commuting magician makes, with CP-SAT."""

from ortools.sat.python import cp_model

from synth.runtime.cpsat import new_solver
from synth.runtime.watch import Watch

EFFORT = 10.0
"""CP-SAT gives up after so many of its deterministic seconds, and the general methods go on."""


def choose_guesses(
    demands: list[list[list[list[int]]]],
    costs: list[dict[int, int]],
    guesses: int,
    seed: int,
    watch: Watch,
) -> list[int] | None:
    """Choose orbits so that each situation has a move whose sights all get one of their options.

    `demands[situation][move][sight]` lists those options. Each entry of `costs` is for one sight,
    and says how many of its `guesses` each orbit takes.
    """
    model = cp_model.CpModel()
    is_made = {orbit: model.new_bool_var("") for cost_of in costs for orbit in cost_of}
    for cost_of in costs:
        model.add(sum(cost * is_made[orbit] for orbit, cost in cost_of.items()) <= guesses)
    for moves in demands:
        working = [model.new_bool_var("") for _ in moves]
        model.add_bool_or(working)
        for works, sights in zip(working, moves, strict=True):
            for options in sights:
                model.add_bool_or([~works, *(is_made[orbit] for orbit in options)])
    solver = new_solver(seed)
    solver.parameters.max_deterministic_time = EFFORT
    if solver.solve(model) != cp_model.OPTIMAL:
        return None
    return [orbit for orbit, variable in is_made.items() if solver.value(variable)]
