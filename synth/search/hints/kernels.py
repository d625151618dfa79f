"""The two passes of `check/core/drat/propagation.py`, compiled, and keeping a record of each conflict.

They look at the clauses in just the order that the referee does, and so need the same lemmas. That
is why a proof with a false lemma gets the same verdict with hints as without.

The literal v is coded as 2v and -v as 2v + 1, so `literal ^ 1` is the negation. The clauses that
watch a literal form a *ring*, linked both ways. Clause c stands in its two rings as the *nodes* 2c
and 2c + 1. Each ring has one more node, its *head*. A literal has two rings: one for needed
clauses, and one for the others.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from synth.runtime.jit import inner, kernel

Integers = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]
NONE = -1
BESIDES_REASONS = 3
"""`explain` writes so many numbers, and at most one reason for each variable."""


class State(NamedTuple):
    """The clauses, their rings, and the literals that propagation has made false."""

    literals: Integers
    starts: Integers
    # For each clause:
    needed: Flags
    is_watched: Flags
    trail_before: Integers  # The length of the trail when it was added.
    # For each node:
    after: Integers
    before: Integers
    # For each literal:
    is_false: Flags
    reason: Integers
    is_explained: Flags
    # The false literals in order, and as its only entry, how many there are:
    trail: Integers
    length: Integers
    # Room for `explain` to work in:
    pending: Integers


def new_state(literals: Integers, starts: Integers, variables: int) -> State:
    """Start with no clause in use, and no literal false. `literals` are signed, as in DIMACS."""
    clauses = len(starts) - 1
    codes = 2 * variables + 2
    nodes = 2 * clauses + 2 * codes
    return State(
        literals=(2 * np.abs(literals) + (literals < 0)).astype(np.int32),
        starts=starts,
        needed=np.zeros(clauses, np.bool_),
        is_watched=np.zeros(clauses, np.bool_),
        trail_before=np.zeros(clauses, np.int32),
        after=np.arange(nodes, dtype=np.int32),
        before=np.arange(nodes, dtype=np.int32),
        is_false=np.zeros(codes, np.bool_),
        reason=np.zeros(codes, np.int32),
        is_explained=np.zeros(codes, np.bool_),
        trail=np.zeros(codes, np.int32),
        length=np.zeros(1, np.int64),
        pending=np.zeros(codes, np.int32),
    )


@inner
def _head(state: State, literal: int, needed: bool) -> int:
    return 2 * len(state.needed) + 2 * literal + needed


@inner
def _link(state: State, node: int, head: int) -> None:
    """Put a node last in a ring."""
    last = state.before[head]
    state.after[last] = node
    state.before[node] = last
    state.after[node] = head
    state.before[head] = node


@inner
def _unlink(state: State, node: int) -> None:
    state.after[state.before[node]] = state.after[node]
    state.before[state.after[node]] = state.before[node]


@inner
def _watch(state: State, clause: int) -> None:
    """Put a clause to use, if it is not in use. A unit needs no ring."""
    literals = state.literals[state.starts[clause] : state.starts[clause + 1]]
    if len(literals) >= 2 and not state.is_watched[clause]:
        state.is_watched[clause] = True
        for side in range(2):
            _link(state, 2 * clause + side, _head(state, literals[side], state.needed[clause]))


@inner
def _unwatch(state: State, clause: int) -> None:
    """Take a clause out of use."""
    if state.is_watched[clause]:
        state.is_watched[clause] = False
        for side in range(2):
            _unlink(state, 2 * clause + side)


@inner
def _make_false(state: State, literal: int, reason: int) -> None:
    state.is_false[literal] = True
    state.reason[literal] = reason
    state.trail[state.length[0]] = literal
    state.length[0] += 1


@inner
def _undo(state: State, length: int) -> None:
    """Take back the latest values, until the trail has this length."""
    for place in range(length, state.length[0]):
        state.is_false[state.trail[place]] = False
    state.length[0] = length


@inner
def _visit(state: State, literal: int, needed: bool) -> int:
    """Look at the clauses in one ring of a false literal. Return the one in conflict, or NONE."""
    literals = state.literals
    is_false = state.is_false
    head = _head(state, literal, needed)
    following = state.after[head]
    while following != head:
        node = following
        following = state.after[node]
        clause: int = node >> 1
        first = state.starts[clause]
        other = literals[first]
        if other == literal:
            other = literals[first + 1]
        if is_false[other ^ 1]:
            continue
        literals[first] = other
        literals[first + 1] = literal
        for spare in range(first + 2, state.starts[clause + 1]):
            if not is_false[literals[spare]]:
                literals[first + 1] = literals[spare]
                literals[spare] = literal
                _unlink(state, node)
                _link(state, node, _head(state, literals[first + 1], needed))
                break
        else:
            if is_false[other]:
                return clause
            _make_false(state, other ^ 1, clause)
    return NONE


@inner
def _propagate(state: State, start: int) -> int:
    """Draw the consequences of the trail from `start` on. Return the clause in conflict, or NONE."""
    next_for_needed = start
    next_for_others = start
    conflict = NONE
    while conflict == NONE and next_for_others < state.length[0]:
        needed = next_for_needed < state.length[0]
        if needed:
            literal = state.trail[next_for_needed]
            next_for_needed += 1
        else:
            literal = state.trail[next_for_others]
            next_for_others += 1
        conflict = _visit(state, literal, needed)
    return conflict


@inner
def _add(state: State, clause: int) -> int:
    """Put a new clause to use, and propagate. Return the clause in conflict, or NONE."""
    literals = state.literals[state.starts[clause] : state.starts[clause + 1]]
    not_false = 0
    # Move the false literals last, and keep the order otherwise.
    for place in range(len(literals)):
        literal = literals[place]
        if not state.is_false[literal]:
            for later in range(place, not_false, -1):
                literals[later] = literals[later - 1]
            literals[not_false] = literal
            not_false += 1
    start = state.length[0]
    state.trail_before[clause] = start
    _watch(state, clause)
    if not_false == 0:
        return clause
    if not_false == 1 and not state.is_false[literals[0] ^ 1]:
        _make_false(state, literals[0] ^ 1, clause)
    return _propagate(state, start)


@kernel
def go_forwards(state: State, events: Integers) -> tuple[int, int]:
    """Take the events on trust up to the first conflict. Return how many, and its clause or NONE."""
    for done in range(len(events)):
        if events[done] >= 0:
            conflict = _add(state, events[done])
            if conflict != NONE:
                return done + 1, conflict
        else:
            clause = ~events[done]
            negated = state.literals[state.starts[clause]] ^ 1
            is_reason = state.is_false[negated] and state.reason[negated] == clause
            if not is_reason:
                _unwatch(state, clause)
    return len(events), NONE


@inner
def _conflict_without(state: State, lemma: int) -> int:
    """Suppose a lemma false, and propagate. Return the clause in conflict, or NONE."""
    start = state.length[0]
    for literal in state.literals[state.starts[lemma] : state.starts[lemma + 1]]:
        if state.is_false[literal ^ 1]:
            reason: int = state.reason[literal ^ 1]
            return reason
        if not state.is_false[literal]:
            _make_false(state, literal, NONE)
    return _propagate(state, start)


@inner
def _mark_needed(state: State, conflict: int) -> int:
    """Mark the clauses that a conflict rests on, and the false literals that they are reasons for.

    Return how many such literals there are.
    """
    explained = 0
    state.pending[0] = conflict
    waiting = 1
    while waiting:
        waiting -= 1
        clause = state.pending[waiting]
        if not state.needed[clause]:
            _unwatch(state, clause)
            state.needed[clause] = True
            _watch(state, clause)
        for literal in state.literals[state.starts[clause] : state.starts[clause + 1]]:
            has_reason = state.is_false[literal] and state.reason[literal] != NONE
            if has_reason and not state.is_explained[literal]:
                state.is_explained[literal] = True
                explained += 1
                state.pending[waiting] = state.reason[literal]
                waiting += 1
    return explained


@kernel
def explain(state: State, lemma: int, conflict: int, found: Integers) -> int:
    """Write a lemma's number, how many hints it has, and those. Return how many numbers that is."""
    reasons = _mark_needed(state, conflict)
    found[0] = lemma
    found[1] = reasons + 1
    found[2 + reasons] = conflict
    left = reasons
    place = state.length[0]
    while left:  # The reasons go in the order of the trail, which is read from its end.
        place -= 1
        literal = state.trail[place]
        if state.is_explained[literal]:
            state.is_explained[literal] = False
            left -= 1
            found[2 + left] = state.reason[literal]
    return reasons + BESIDES_REASONS


@kernel
def go_backwards(
    state: State, events: Integers, first_lemma: int, found: Integers, enough: int
) -> tuple[int, int]:
    """Undo events from the last, and explain each needed lemma, until `enough` has been written.

    Return how many events are left, and how many numbers were written, or NONE at a lemma that
    does not follow.
    """
    written = 0
    for left in range(len(events), first_lemma, -1):
        if written >= enough:
            return left, written
        clause = events[left - 1]
        if clause < 0:
            _watch(state, ~clause)
            continue
        _unwatch(state, clause)
        _undo(state, state.trail_before[clause])
        if state.needed[clause]:
            conflict = _conflict_without(state, clause)
            if conflict == NONE:
                return left, NONE
            written += explain(state, clause, conflict, found[written:])
            _undo(state, state.trail_before[clause])
    return 0, written
