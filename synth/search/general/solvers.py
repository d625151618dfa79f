"""CaDiCaL on a game's formula, in runs of limited length."""

import os
import random
import tempfile
from types import TracebackType
from typing import NamedTuple, Self

from pysat.solvers import Solver

from synth.errors import DiskError
from synth.files.dimacs import as_dimacs
from synth.model.ranking import Array
from synth.runtime.turns import HEAD_START_SECONDS, Steps
from synth.search.general.cover import Cover
from synth.search.general.formulas import GameFormula, formula_of_cover

FIRST_CONFLICTS = 10_000
MOST_CONFLICTS = 160_000
"""The runs double in length from the first to this. After each, the other searches may have a turn."""
HEAD_START_DISCOUNT = 6
"""During its head start the solver has a core to itself, so its clock runs this much slower."""
LATE_SURCHARGE = 3
"""After that it seldom wins. Its clock then runs faster, so that no other search waits for it."""


class Proof(NamedTuple):
    """The text of a formula, and that of a DRAT proof that it has no solution."""

    cnf: str
    drat: str


def seconds_to_load(size: int) -> float:
    """Estimate the time to build a formula with so many literals, and hand it to the solver."""
    return 8e-7 * size


class Cadical:
    """A solver that holds one game's formula."""

    def __init__(self, game: GameFormula, seed: int = 0, with_proof: bool = False) -> None:
        self.game = game
        for answers in game.answers_to.values():
            game.formula.at_most_for_proof(game.most_answers, answers)
        self._solver = Solver("cadical195", with_proof=with_proof)
        for clause in game.formula.clauses:
            self._solver.add_clause(clause)
        if seed:
            luck = random.Random(seed)
            variables = game.variable_of.values()
            self._solver.set_phases([variable * luck.choice((1, -1)) for variable in variables])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._solver.delete()

    def seconds_for_a_conflict(self) -> float:
        """Estimate that from the work that the solver has counted, or at first from the formula."""
        work = self._solver.accum_stats()
        if work["conflicts"]:
            propagations = work["propagations"] / work["conflicts"]
        else:
            propagations = 100 + self.game.formula.variables / 100
        return float(2e-5 + 5e-7 * propagations)

    def run(self, conflicts: int) -> bool | None:
        """Search on. Return whether there is a solution, or None after so many more conflicts."""
        self._solver.conf_budget(conflicts)
        return self._solver.solve_limited()  # type: ignore[no-any-return]

    def run_to_the_end(self) -> Steps[bool]:
        """Search in ever longer runs, as one of the searches that take turns."""
        conflicts = FIRST_CONFLICTS
        head_start = HEAD_START_SECONDS
        while True:
            seconds = conflicts * self.seconds_for_a_conflict()
            discounted = min(seconds, head_start)
            head_start -= discounted
            yield discounted / HEAD_START_DISCOUNT + (seconds - discounted) * LATE_SURCHARGE
            found = self.run(conflicts)
            if found is not None:
                return found
            conflicts = min(2 * conflicts, MOST_CONFLICTS)

    def guesses(self) -> Array:
        """Say which guesses the solution makes."""
        return self.game.guesses_in(set(self._solver.get_model()))

    def proof(self) -> Proof:
        lemmas = self._solver.get_proof()
        # The solver ignores a failed write, and leaves its proof cut short. One more write shows that.
        file = self._solver.solver.prfile
        try:
            os.lseek(file.fileno(), 0, os.SEEK_END)
            for _ in range(2):  # The first may only fill the last block of a full disk.
                os.write(file.fileno(), bytes(1 << 12))
        except OSError as error:
            where = f"the solver's proof in {tempfile.gettempdir()}"
            raise DiskError(f"cannot write {where}: {error.strerror}") from None
        return Proof(as_dimacs(self.game.formula), "\n".join([*lemmas, "0", ""]))


def solve_game(cover: Cover, seed: int) -> Steps[Array | Proof]:
    """Find the guesses of a strategy, or a proof that there is none."""
    with Cadical(formula_of_cover(cover), seed, with_proof=True) as solver:
        found = yield from solver.run_to_the_end()
        return solver.guesses() if found else solver.proof()


def verdict_of(outcome: Array | Proof) -> str:
    return "impossible" if isinstance(outcome, Proof) else "possible"
