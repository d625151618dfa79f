"""A matching as a formula in conjunctive normal form."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pysat.card import CardEnc, EncType

from synth.model.matching import groups
from synth.model.ranking import Array


@dataclass
class Formula:
    variables: int = 0
    clauses: list[list[int]] = field(default_factory=list)

    def at_most(self, bound: int, literals: Sequence[int]) -> None:
        if bound <= 0:
            self.clauses += [[-literal] for literal in literals]
        elif bound < len(literals):
            counter = EncType.seqcounter if bound <= 32 else EncType.kmtotalizer
            encoding = CardEnc.atmost(list(literals), bound, self.variables, encoding=counter)
            self.clauses += encoding.clauses
            self.variables = max(self.variables, encoding.nv)

    def new_variable(self) -> int:
        self.variables += 1
        return self.variables

    def at_most_for_proof(self, bound: int, literals: Sequence[int]) -> None:
        """The counter of docs/formats.md: a proof holds only for the checker's own numbering."""
        if bound >= len(literals):
            return
        rows = [
            [self.new_variable() for _ in range(min(index + 1, bound))]
            for index in range(len(literals))
        ]
        for literal, above, row in zip(literals, [[], *rows], rows, strict=False):
            self.clauses.append([-literal, row[0]])
            for count, variable in enumerate(above, 1):
                carry = [row[count]] if count < bound else []
                self.clauses += [[-variable, row[count - 1]], [-variable, -literal, *carry]]

    def at_least(self, bound: int, literals: Sequence[int]) -> None:
        if bound == 1 or bound > len(literals):
            self.clauses.append(list(literals) if bound == 1 else [])
        else:
            self.at_most(len(literals) - bound, [-literal for literal in literals])


def matching_formula(rows: Array, ends: Array, capacity: Array) -> Formula:
    """Variable e + 1 says that edge e is used."""
    formula = Formula(len(rows))
    for _, edges in groups(rows):  # Each row takes exactly one option.
        formula.at_least(1, (edges + 1).tolist())
        formula.at_most(1, (edges + 1).tolist())
    for shown, edges in groups(ends):  # No shown set serves more rows than it has orders.
        formula.at_most(int(capacity[shown]), (edges + 1).tolist())
    return formula
