"""Settle a small face-down trick with CaDiCaL."""

from pathlib import Path

import numpy as np
from pysat.solvers import Solver

from synth.check.covering import Covering
from synth.files.dimacs import write_dimacs
from synth.model.magician import MagicianTable, displays_of
from synth.runtime.watch import Watch
from synth.trick import Trick


def settle(trick: Trick, watch: Watch) -> MagicianTable | str:
    """A strategy, or a DRAT proof that there is none."""
    watch.tick("searching with sat")
    formula = Covering(trick)
    with Solver("cadical195", bootstrap_with=formula.clauses, with_proof=True) as solver:
        if not solver.solve():
            return "\n".join([*solver.get_proof(), "0", ""])
        true = set(solver.get_model())
    entries: list[list[list[int]]] = [[] for _ in range(trick.hand)]
    for up in formula.shown:
        named = (card for card in formula.cards if formula.names.get((up, card)) in true)
        entries[len(up)] += [[*up, card, 0, 1, number] for number, card in enumerate(named)]
    layers = [np.array(layer, int).reshape(-1, up + 4).T for up, layer in enumerate(entries)]
    return MagicianTable(trick, min(displays_of(trick, 0), trick.deck), 1, layers)


def export_covering(path: Path, trick: Trick) -> None:
    formula = Covering(trick)
    names = (f"face up {' '.join(map(str, up))} names {card}" for up, card in formula.names)
    write_dimacs(path, str(trick), names, formula.variables, formula.clauses)
