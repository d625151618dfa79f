"""Refutations by unit propagation, where someone has said which clauses to look at.

Number the clauses of the formula from 0, and then the lemmas of the proof. A lemma's *hints* are
the numbers of some earlier clauses. Suppose that the lemma's literals are false, and go through
those clauses in order. Each must have at most one literal that is not yet false, which is then made
true. The lemma is *confirmed* when a clause has none. Only clauses of the formula and confirmed
lemmas may serve as hints.

Theorem. If the empty clause is confirmed, then nothing satisfies the formula.

Proof. A confirmed lemma follows, in the sense of `propagation`, from clauses of the formula and
lemmas that were confirmed before it. So the theorem there applies.

It does not matter where the hints come from. Bad ones confirm nothing, and say nothing against the
proof either.
"""

from collections.abc import Iterable, Mapping, Sequence

from synth.check.core.drat.propagation import CLAUSES_PER_TICK, Step
from synth.reading import Tick

Hints = Mapping[int, Iterable[int]]
"""The hints of each lemma that is needed, by the lemma's number."""


def hints_refute(
    formula: Sequence[Sequence[int]], proof: Iterable[Step], hints: Hints, tick: Tick
) -> bool:
    """Say whether the hints confirm the first empty clause of a proof. All its steps are read."""
    known = dict(enumerate(formula))
    index = len(formula)
    empty_clause = None
    last = max(hints, default=0)
    for done, step in enumerate(proof):
        if done % CLAUSES_PER_TICK == 0 or index in hints:
            tick("checking the DRAT proof", min(index, last), last)
        if step.deletes or empty_clause is not None:
            continue  # It is only read, to see that it is well formed.
        if index in hints and is_confirmed(step.literals, hints[index], known):
            known[index] = step.literals
        if not step.literals:
            empty_clause = index
        index += 1
    return empty_clause in known


def is_confirmed(
    lemma: Sequence[int], hints: Iterable[int], known: Mapping[int, Sequence[int]]
) -> bool:
    """Say whether these hints lead to a conflict, once the lemma's literals are supposed false."""
    false = set(lemma)
    for hint in hints:
        if hint not in known:
            return False
        forced = None
        for literal in known[hint]:
            if literal not in false and literal != forced:
                if forced is not None:
                    return False
                forced = literal
        if forced is None:
            return True
        false.add(-forced)
    return False
