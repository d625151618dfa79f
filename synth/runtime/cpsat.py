"""CP-SAT, set up so that it repeats itself and leaves Ctrl-C alone."""

from typing import Any

from ortools.sat.python import cp_model

from synth.errors import CrashError


def new_solver(seed: int = 0) -> Any:
    """Make a solver with one worker: with more, the same seed would not give the same answer."""
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.random_seed = seed % 2**31
    solver.parameters.catch_sigint_signal = False
    return solver


def satisfy(model: Any, seed: int = 0, **parameters: Any) -> Any | None:
    """Return a solver that holds a best solution, or None if the model is proved to have none."""
    solver = new_solver(seed)
    for name, value in parameters.items():
        setattr(solver.parameters, name, value)
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise CrashError(f"CP-SAT stopped with the status {solver.status_name(status)}")
    return solver if status == cp_model.OPTIMAL else None
