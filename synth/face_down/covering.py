"""Settle a small face-down trick with CaDiCaL."""

from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
from pysat.solvers import Solver

from synth.errors import TooLargeError
from synth.face_down.layer_table import LayerTable
from synth.files.dimacs import as_dimacs
from synth.files.disk import write_text
from synth.hands import Cards
from synth.methods.question import Question
from synth.model.formula import Formula
from synth.model.orders import capacity_of
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import spell

MOST_CLAUSES = 2 * 10**7
Names = dict[tuple[Cards, int], int]
"""For face-up cards and another, the variable that says that one of their displays names it."""


def covering_formula(trick: Trick) -> tuple[Formula, Names]:
    """The formula of docs/formats.md."""
    count, sizes = max(trick.deck - capacity_of(trick, 0), 0), range(1, trick.hand)
    counters = (2 * comb(count, up) * count * min(capacity_of(trick, up), count) for up in sizes)
    if (clauses := comb(count, trick.hand) + sum(counters)) > MOST_CLAUSES:
        raise TooLargeError(f"too large: the formula of {trick} has about {spell(clauses)} clauses")

    def pairs(cards: Cards) -> list[tuple[Cards, int]]:
        shown = (up for size in sizes for up in combinations(cards, size))
        return [(up, card) for up in shown for card in cards if card not in up]

    cards, formula = tuple(range(count)), Formula()
    names = {pair: formula.new_variable() for pair in pairs(cards)}
    formula.clauses += ([names[p] for p in pairs(hand)] for hand in combinations(cards, trick.hand))
    for up in dict.fromkeys(up for up, _ in names):
        named = [names[up, card] for card in cards if card not in up]
        formula.at_most_for_proof(capacity_of(trick, len(up)), named)
    formula.at_most(0, [names[(0,), card] for card in range(capacity_of(trick, 1) + 1, count)])
    return formula, names


def settle(trick: Trick, watch: Watch) -> LayerTable | dict[str, str]:
    """A strategy, or the formula and a DRAT proof that there is none."""
    watch.tick("searching with sat")
    formula, names = covering_formula(trick)
    with Solver("cadical195", bootstrap_with=formula.clauses, with_proof=True) as solver:
        if not solver.solve():
            return {"cnf": as_dimacs(formula), "drat": "\n".join([*solver.get_proof(), "0", ""])}
        true = set(solver.get_model())
    named: dict[Cards, list[int]] = {}
    for up, card in (pair for pair, variable in names.items() if variable in true):
        named.setdefault(up, []).append(card)
    entries: list[list[list[int]]] = [[] for _ in range(trick.hand)]
    for up, cards in named.items():
        entries[len(up)] += [[*up, card, 0, 1, number] for number, card in enumerate(cards)]
    layers = [np.array(layer, int).reshape(-1, up + 4).T for up, layer in enumerate(entries)]
    return LayerTable(trick, min(capacity_of(trick, 0), trick.deck), 1, layers)


def export_formula(path: Path, question: Question) -> None:
    """Write the covering formula in DIMACS form, with the meaning of each variable."""
    trick = question.trick
    formula, names = covering_formula(trick)
    said = (f"face up {' '.join(map(str, up))} names {card}" for up, card in names)
    write_text(path, as_dimacs(formula, str(trick), said))
