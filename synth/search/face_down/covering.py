"""Settle a small face-down trick by SAT: the covering formula, and CaDiCaL's answer to it.

A variable says that some face-up cards name another card. Each hand must hold such a naming, and
j face-up cards may name at most c(j) cards. The checker builds the same formula for itself, so the
order of the variables and clauses is fixed, in docs/formats.md.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
from pysat.solvers import Solver

from synth.errors import TooLargeError
from synth.files.dimacs import as_dimacs
from synth.files.disk import write_text
from synth.model.face_down.groups import spares_in
from synth.model.face_down.layer_table import LayerTable
from synth.model.formula import Formula
from synth.model.orders import capacity_of
from synth.rules.hands import Cards
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.question import Question
from synth.words import spell

MOST_CLAUSES = 2 * 10**7
Naming = tuple[Cards, int]
"""Some face-up cards, and a card that one of their displays names."""


def covering_formula(trick: Trick) -> tuple[Formula, dict[Naming, int]]:
    """Build the formula on the cards that are not spare, and give each naming's variable."""
    deck = trick.deck - spares_in(trick)
    _require_few_clauses(trick, deck)
    cards = tuple(range(deck))
    formula = Formula()
    variables = {naming: formula.new_variable() for naming in _namings(trick, cards)}
    for hand in combinations(cards, trick.hand):
        formula.clauses.append([variables[naming] for naming in _namings(trick, hand)])
    for shown in dict.fromkeys(shown for shown, _ in variables):
        named = [variables[shown, card] for card in cards if card not in shown]
        formula.at_most_for_proof(capacity_of(trick, len(shown)), named)
    # After a relabelling, card 0 alone names only the c(1) cards that follow it.
    out_of_reach = range(capacity_of(trick, 1) + 1, deck)
    formula.at_most(0, [variables[(0,), card] for card in out_of_reach])
    return formula, variables


def _namings(trick: Trick, cards: Cards) -> Iterator[Naming]:
    for face_up in range(1, trick.hand):
        for shown in combinations(cards, face_up):
            yield from ((shown, card) for card in cards if card not in shown)


def _require_few_clauses(trick: Trick, deck: int) -> None:
    clauses = comb(deck, trick.hand)
    for face_up in range(1, trick.hand):
        in_one_counter = 2 * deck * min(capacity_of(trick, face_up), deck)
        clauses += comb(deck, face_up) * in_one_counter
    if clauses > MOST_CLAUSES:
        raise TooLargeError(f"too large: the formula of {trick} has about {spell(clauses)} clauses")


def settle(trick: Trick, watch: Watch) -> LayerTable | dict[str, str]:
    """Return a strategy, or else the texts of the formula and of a DRAT proof that refutes it."""
    watch.tick("searching with sat")
    formula, variables = covering_formula(trick)
    with Solver("cadical195", bootstrap_with=formula.clauses, with_proof=True) as solver:
        if not solver.solve():
            return {"cnf": as_dimacs(formula), "drat": "\n".join([*solver.get_proof(), "0", ""])}
        true = set(solver.get_model())
    return _table_of(trick, [naming for naming, variable in variables.items() if variable in true])


def _table_of(trick: Trick, namings: list[Naming]) -> LayerTable:
    """Give each naming the next guess of its face-up cards, in a table with groups of one card."""
    entries: list[list[list[int]]] = [[] for _ in range(trick.hand)]
    guesses_made: Counter[Cards] = Counter()
    for shown, card in namings:
        entries[len(shown)].append([*shown, card, 0, 1, guesses_made[shown]])
        guesses_made[shown] += 1
    layers = [
        np.array(layer, int).reshape(-1, face_up + 4).T for face_up, layer in enumerate(entries)
    ]
    return LayerTable(trick, spares_in(trick), group=1, layers=layers)


def export_formula(path: Path, question: Question) -> None:
    """Write the covering formula in DIMACS form, with the meaning of each variable."""
    trick = question.trick
    formula, variables = covering_formula(trick)
    meanings = (f"face up {' '.join(map(str, shown))} names {card}" for shown, card in variables)
    write_text(path, as_dimacs(formula, str(trick), meanings))
