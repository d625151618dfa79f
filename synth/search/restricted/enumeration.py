"""List every table of any small game, by a SAT solver that must never give the same one again."""

from collections.abc import Iterator

import numpy as np
from pysat.solvers import Solver

from synth.model.formula import Formula
from synth.model.matching import runs_of
from synth.model.strategy import Strategy
from synth.runtime.watch import Watch
from synth.search.restricted.choices import Choices

CONFLICTS_AT_ONCE = 2000
"""The solver cannot be interrupted, so the clock is read after so many."""


def every_table(choices: Choices, random: np.random.Generator, watch: Watch) -> Iterator[Strategy]:
    """Yield each table once. The solver's first guesses are random, so that the tables are unlike."""
    if not all(choices.rows):
        return
    guesses = len(choices.cover.guess_sight)
    formula, variables = _formula_of(choices)
    options = [option for row in choices.rows for option in row]
    with Solver("cadical195", bootstrap_with=formula.clauses) as solver:
        while True:
            signs = random.choice([1, -1], guesses + len(options))
            solver.set_phases((signs * np.arange(1, len(signs) + 1)).tolist())
            found = None
            while found is None:
                watch.tick("listing the strategies")
                solver.conf_budget(CONFLICTS_AT_ONCE)
                found = solver.solve_limited()
            if not found:
                return
            is_true = np.array(solver.get_model()) > 0
            taken = np.flatnonzero(is_true[variables - 1])
            yield choices.table([options[number] for number in taken], is_true[:guesses])
            solver.add_clause((-variables[taken]).tolist())


def _formula_of(choices: Choices) -> tuple[Formula, np.ndarray]:
    """Variable g + 1 says that guess g is made. Also return the variable of each option."""
    cover = choices.cover
    formula = Formula(len(cover.guess_sight))
    variables = [[formula.new_variable() for _ in options] for options in choices.rows]
    for options, own in zip(choices.rows, variables, strict=True):
        formula.at_least(1, own)
        formula.at_most(1, own)
        for option, variable in zip(options, own, strict=True):
            for _, right in (view for move in option for view in choices.views[move]):
                formula.clauses.append([-variable, *(guess + 1 for guess in right)])
    for guesses in runs_of(cover.guess_sight, cover.sights):
        formula.at_most(cover.guesses, [guess + 1 for guess in guesses])
    return formula, np.concatenate(variables)
