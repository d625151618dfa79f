"""Formulas in conjunctive normal form, and the one that states a matching.

As in DIMACS files, variables are numbered from 1, a literal is a variable or its negative, and a
clause is a list of literals of which one must be true.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pysat.card import CardEnc, EncType

from synth.model.matching import groups
from synth.model.ranking import Array


@dataclass
class Formula:
    variables: int = 0
    clauses: list[list[int]] = field(default_factory=list)

    def new_variable(self) -> int:
        self.variables += 1
        return self.variables

    def at_most(self, bound: int, literals: Sequence[int]) -> None:
        """Require that at most `bound` of the literals are true."""
        if bound <= 0:
            self.clauses += [[-literal] for literal in literals]
        elif bound < len(literals):
            counter = EncType.seqcounter if bound <= 32 else EncType.kmtotalizer
            encoding = CardEnc.atmost(list(literals), bound, self.variables, encoding=counter)
            self.clauses += encoding.clauses
            self.variables = max(self.variables, encoding.nv)

    def at_least(self, bound: int, literals: Sequence[int]) -> None:
        """Require that at least `bound` of the literals are true."""
        if bound == 1:
            self.clauses.append(list(literals))
        elif bound > len(literals):
            self.clauses.append([])  # The empty clause cannot be satisfied.
        else:
            self.at_most(len(literals) - bound, [-literal for literal in literals])

    def at_most_for_proof(self, bound: int, literals: Sequence[int]) -> None:
        """Require the same as `at_most`, by the sequential counter of docs/formats.md.

        The checker rebuilds the formula that a proof refutes, so the variables and clauses must be
        just those that it expects. A library's encoding could change.
        """
        if bound >= len(literals):
            return
        # `before[k]` and `after[k]` say that over k literals are true, without this one and with it.
        before: list[int] = []
        for literal in literals:
            after = [self.new_variable() for _ in range(min(len(before) + 1, bound))]
            self.clauses.append([-literal, after[0]])
            for k, reached in enumerate(before):
                self.clauses.append([-reached, after[k]])
                if k + 1 < bound:
                    self.clauses.append([-reached, -literal, after[k + 1]])
                else:
                    self.clauses.append([-reached, -literal])
            before = after


def matching_formula(rows: Array, ends: Array, capacity: Array) -> Formula:
    """State that every row is served. Variable e + 1 says that `rows[e]` takes `ends[e]`."""
    formula = Formula(len(rows))
    for _, edges in groups(rows):  # Each row takes exactly one option.
        formula.at_least(1, (edges + 1).tolist())
        formula.at_most(1, (edges + 1).tolist())
    for shown, edges in groups(ends):  # No shown set serves more rows than it has orders.
        formula.at_most(int(capacity[shown]), (edges + 1).tolist())
    return formula
