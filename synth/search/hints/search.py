"""Find hints for a DRAT proof: for each lemma that is needed, the clauses that it follows from.

`check/core/drat/propagation.py` defines the terms, and `check/core/drat/hints.py` checks the result.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from synth.check.core.drat.hints import Hints
from synth.check.core.drat.proofs import Clauses, steps_in
from synth.check.core.drat.propagation import CLAUSES_PER_TICK, Step
from synth.errors import FaultError
from synth.runtime.watch import Watch
from synth.search.hints import kernels
from synth.search.hints.kernels import NONE, Integers

DOING = "finding hints for the DRAT proof"
HINTS_PER_TICK = 100_000
SPARE_VARIABLES = 10**6
"""Arrays have an entry for each variable, so only this many more than there are literals may be named."""


class Listing(NamedTuple):
    """A formula and its proof up to the empty clause, with the clauses laid end to end."""

    literals: Integers
    starts: Integers
    """Clause c is `literals[starts[c] : starts[c + 1]]`."""
    events: Integers
    """In order, c for the addition of clause c, and ~c for its deletion."""


def find_hints(formula: Clauses, proof: bytes, watch: Watch) -> Hints:
    """Return hints that confirm a proof's empty clause, or none if a needed lemma does not follow."""
    try:
        listing = _listed(formula, steps_in(proof), watch)
    except (FaultError, OverflowError):  # It is unreadable, or a literal is beyond 32 bits.
        return {}
    variables = int(np.abs(listing.literals, dtype=np.int64).max(initial=0))
    if variables > len(listing.literals) + SPARE_VARIABLES:
        return {}
    state = kernels.new_state(listing.literals, listing.starts, variables)
    watch.tick(DOING)
    events, conflict = kernels.go_forwards(state, listing.events)
    if conflict == NONE:
        return {}

    found = np.empty(HINTS_PER_TICK + variables + kernels.BESIDES_REASONS, np.int32)
    empty_clause = len(listing.starts) - 1
    hints = _unpacked(found[: kernels.explain(state, empty_clause, conflict, found)])
    left = events
    while left:
        watch.tick(DOING, events - left, events)
        left, written = kernels.go_backwards(
            state, listing.events[:left], len(formula), found, HINTS_PER_TICK
        )
        if written == NONE:
            return {}
        hints |= _unpacked(found[:written])
    return hints


def _listed(formula: Clauses, proof: Iterable[Step], watch: Watch) -> Listing:
    """Number the clauses, and find the one that each deletion means."""
    literals = array("i")
    starts = [0]
    events = []
    copies: dict[bytes, list[int]] = defaultdict(list)
    given = (Step(False, clause) for clause in formula)
    for done, step in enumerate(chain(given, proof)):
        if done % CLAUSES_PER_TICK == 0:
            watch.tick("reading the DRAT proof", done, 0)
        clause = list(dict.fromkeys(step.literals))
        alike = copies[array("i", sorted(clause)).tobytes()]
        if step.deletes:
            if alike:
                events.append(~alike.pop())
        elif clause or done < len(formula):
            index = len(starts) - 1
            alike.append(index)
            events.append(index)
            literals.fromlist(clause)
            starts.append(len(literals))
        else:
            break
    return Listing(np.asarray(literals), np.array(starts, np.int64), np.array(events, np.int64))


def _unpacked(found: Integers) -> dict[int, Iterable[int]]:
    """Split what `kernels.explain` wrote into lemmas. The checker can read these without NumPy."""
    numbers = array("i", found.tobytes())
    hints: dict[int, Iterable[int]] = {}
    start = 0
    while start < len(numbers):
        lemma, count = numbers[start : start + 2]
        start += 2
        hints[lemma] = numbers[start : start + count]
        start += count
    return hints
