"""The formula of a face-down trick, which a DRAT proof must refute.

Keep n, c(j) and the m cards of the counting arguments, numbered from 0. There is a variable for each
set of 0 < j < n of them and each other card. It says that a display with just that set face up names
that card. The formula says three things.

1. Each hand holds such a set, and a card that it names.
2. A set of j names at most c(j) cards.
3. Card 0 alone names only the cards from 1 to c(1).

Theorem. If the trick is possible, then something satisfies the formula.

Proof. Take a strategy, and m cards that no all-down display names. Number them so that those that
card 0 names come straight after it. Give each variable its meaning.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, count
from math import comb

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.drat.proofs import check_named_proof
from synth.check.core.subjects import Subject
from synth.check.core.tricks.counting import face_down_rules
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.reading import Json, Tick, at_most

MOST_CLAUSES = 2 * 10**7


def check_face_down_drat(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check that the proof which a certificate names refutes the trick's formula."""
    formula = face_down_formula(face_down_rules(subject), context.tick)
    return subject.claim("impossible", unchecked=check_named_proof(formula, certificate, context))


def counter_clauses(most: int, literals: Sequence[int], fresh: Iterator[int]) -> list[list[int]]:
    """Return clauses that can be satisfied just when at most `most` of these literals are true.

    This is Sinz's sequential counter. Each literal takes new variables from `fresh`, of which the
    one at index i must be true if more than i of the literals so far are.
    """
    if len(literals) <= most:
        return []
    clauses = []
    before: list[int] = []
    for literal in literals:
        now = [next(fresh) for _ in range(min(len(before) + 1, most))]
        clauses.append([-literal, now[0]])
        for i, earlier in enumerate(before):
            clauses.append([-earlier, now[i]])
            if i + 1 < most:
                clauses.append([-earlier, -literal, now[i + 1]])
            else:
                clauses.append([-earlier, -literal])
        before = now
    return clauses


def face_down_formula(rules: TrickRules, tick: Tick) -> list[list[int]]:
    """Build the formula, with its variables and clauses in the order that a proof expects."""
    m = max(rules.deck - rules.capacity(0), 0)
    capacities = {j: rules.capacity(j) for j in range(1, rules.hand)}
    counter_steps = sum(comb(m, j) * m * min(most, m) for j, most in capacities.items())
    at_most(2 * counter_steps + comb(m, rules.hand), MOST_CLAUSES, "clauses in the formula")

    fresh = count(1)
    names: dict[Cards, dict[int, int]] = {}
    for j in capacities:
        for face_up in combinations(range(m), j):
            names[face_up] = {card: next(fresh) for card in range(m) if card not in face_up}
    clauses: list[list[int]] = []
    for hand in combinations(range(m), rules.hand):
        tick("building the formula", len(clauses), 0)
        clauses.append(ways_to_serve(hand, names))
    for face_up, variables in names.items():
        tick("building the formula", len(clauses), 0)
        clauses += counter_clauses(capacities[len(face_up)], list(variables.values()), fresh)
    for card in range(capacities[1] + 1, m):
        clauses.append([-names[(0,)][card]])
    return clauses


def ways_to_serve(hand: Cards, names: dict[Cards, dict[int, int]]) -> list[int]:
    """List the variables that say that some cards of a hand name another."""
    ways = []
    for j in range(1, len(hand)):
        for face_up in combinations(hand, j):
            ways += [names[face_up][card] for card in hand if card not in face_up]
    return ways
