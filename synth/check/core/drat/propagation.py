"""Refutations of a formula by unit propagation.

A *literal* is a variable or its negation, a *clause* says that one of its literals is true, and a
*formula* says that all its clauses hold. *Unit propagation* repeats one step: if all the literals
of a clause but one are false, make that one true, and call the clause its *reason*. It ends in a
*conflict* if all the literals of some clause become false. A *proof* lists further clauses, its
*lemmas*, up to the empty one. A lemma *follows* if propagation over the formula and the earlier
lemmas ends in a conflict, once all the lemma's own literals are supposed false.

Theorem. If the empty clause follows, and so does every lemma that its conflict rests on, directly
or through other lemmas, then nothing satisfies the formula.

Proof. Take an assignment that satisfies the formula. By induction it satisfies each such lemma:
otherwise it would agree with every step of that lemma's propagation, and so break the clause in
conflict. But nothing satisfies the empty clause.

So we first add the lemmas unchecked, until there is a conflict. Then we take them away again from
the last, and check only those that a conflict has *needed*. A proof may also delete clauses. That
only saves time: the theorem holds whichever deletions are obeyed.

The DRAT format allows a second kind of lemma, called RAT, which need not be a consequence of the
formula. The theorem does not cover it, so it is never accepted here.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from synth.errors import FaultError
from synth.reading import Tick, require

CLAUSES_PER_TICK = 2000


class Step(NamedTuple):
    """A line of a proof. As in DIMACS, the literal -v is the negation of the variable v."""

    deletes: bool
    literals: list[int]


class Propagator:
    """Clauses, which go by their numbers, and the literals that propagation has made false.

    Literals are renumbered from 0 as they are met, so large names of variables cost nothing.

    A clause in use *watches* its first two literals, and is looked at only when one of those
    becomes false. It then watches another that is not false. If there is none, it is a reason or a
    conflict. Needed clauses are looked at first, so that few others come to be needed.
    """

    def __init__(self) -> None:
        """Start with no clause and no literal."""
        self.clauses: list[list[int]] = []
        self.needed: list[bool] = []
        self.trail: list[int] = []  # The false literals, in the order in which they became so.
        self.renumbered: dict[int, int] = {}
        # Each of these has an entry for every literal.
        self.negation: list[int] = []
        self.is_true: list[bool] = []
        self.is_false: list[bool] = []
        self.reason: list[int | None] = []  # Why it is false; None if that is only supposed.
        self.is_explained: list[bool] = []  # All that made it false is marked as needed.
        self.needed_watchers: list[list[int]] = []
        self.other_watchers: list[list[int]] = []

    def renumber(self, literals: Sequence[int]) -> list[int]:
        """Return our own numbers for these literals, in their order and without repeats."""
        for literal in literals:
            if literal not in self.renumbered:
                self.new_variable(literal)
        return [self.renumbered[literal] for literal in dict.fromkeys(literals)]

    def new_variable(self, literal: int) -> None:
        """Give the next two numbers to a literal and its negation."""
        first = len(self.negation)
        self.renumbered[literal] = first
        self.renumbered[-literal] = first + 1
        self.negation += [first + 1, first]
        self.is_true += [False, False]
        self.is_false += [False, False]
        self.reason += [None, None]
        self.is_explained += [False, False]
        self.needed_watchers += [[], []]
        self.other_watchers += [[], []]

    def add(self, literals: list[int]) -> int | None:
        """Give a clause the next number, and propagate. Return the clause in conflict, if any."""
        index = len(self.clauses)
        clause = sorted(literals, key=self.is_false.__getitem__)  # False literals come last.
        self.clauses.append(clause)
        self.needed.append(False)
        self.watch(index)
        if not clause or self.is_false[clause[0]]:
            return index
        others_are_false = len(clause) == 1 or self.is_false[clause[1]]
        if others_are_false and not self.is_true[clause[0]]:
            start = len(self.trail)
            self.make_false(self.negation[clause[0]], index)
            return self.propagate(start)
        return None

    def watch_lists(self, index: int) -> list[list[int]]:
        """Return the lists in which a clause stands while it is in use. A unit needs none."""
        clause = self.clauses[index]
        if len(clause) < 2:
            return []
        watchers = self.needed_watchers if self.needed[index] else self.other_watchers
        return [watchers[clause[0]], watchers[clause[1]]]

    def watch(self, index: int) -> None:
        """Put a clause to use."""
        for watchers in self.watch_lists(index):
            watchers.append(index)

    def unwatch(self, index: int) -> None:
        """Take a clause out of use."""
        for watchers in self.watch_lists(index):
            watchers.remove(index)

    def is_reason(self, index: int) -> bool:
        """Say whether a literal owes its value to this clause. Such a literal stands first."""
        first = self.clauses[index][0]
        return self.is_true[first] and self.reason[self.negation[first]] == index

    def make_false(self, literal: int, reason: int | None) -> None:
        """Give a value to a literal that has none."""
        self.is_false[literal] = True
        self.is_true[self.negation[literal]] = True
        self.reason[literal] = reason
        self.trail.append(literal)

    def undo(self, length: int) -> None:
        """Take back the latest values, until the trail has this length."""
        for literal in self.trail[length:]:
            self.is_false[literal] = False
            self.is_true[self.negation[literal]] = False
            self.is_explained[literal] = False
        del self.trail[length:]

    def propagate(self, start: int) -> int | None:
        """Draw the consequences of the trail from `start` on. Return the clause in conflict, if any."""
        trail = self.trail
        next_for_needed = start
        next_for_others = start
        while next_for_others < len(trail):
            if next_for_needed < len(trail):
                literal = trail[next_for_needed]
                watchers = self.needed_watchers
                next_for_needed += 1
            else:
                literal = trail[next_for_others]
                watchers = self.other_watchers
                next_for_others += 1
            if watchers[literal]:
                conflict = self.visit(literal, watchers)
                if conflict is not None:
                    return conflict
        return None

    def visit(self, literal: int, watchers: list[list[int]]) -> int | None:
        """Look at the clauses that watch a false literal. Return the one in conflict, if any."""
        clauses = self.clauses
        is_true = self.is_true
        is_false = self.is_false
        waiting = iter(watchers[literal])
        staying: list[int] = []
        watchers[literal] = staying
        for index in waiting:
            clause = clauses[index]
            other = clause[0]
            if other == literal:
                other = clause[1]
            if is_true[other]:
                staying.append(index)
                continue
            clause[0] = other
            for spare in clause:
                if not is_false[spare] and spare != other:
                    clause[clause.index(spare, 2)] = literal
                    clause[1] = spare
                    watchers[spare].append(index)
                    break
            else:
                clause[1] = literal
                staying.append(index)
                if is_false[other]:
                    staying.extend(waiting)
                    return index
                self.make_false(self.negation[other], index)
        return None

    def mark_needed(self, conflict: int) -> None:
        """Mark a clause as needed, with the reasons for its false literals, and theirs in turn."""
        pending = [conflict]
        while pending:
            index = pending.pop()
            if not self.needed[index]:
                self.unwatch(index)
                self.needed[index] = True
                self.watch(index)
            for literal in self.clauses[index]:
                if self.is_false[literal] and not self.is_explained[literal]:
                    self.is_explained[literal] = True
                    reason = self.reason[literal]
                    if reason is not None:
                        pending.append(reason)

    def follows(self, literals: Iterable[int]) -> bool:
        """Say whether a clause follows from those in use, and mark the ones that this needs."""
        start = len(self.trail)
        for literal in literals:
            if self.is_true[literal]:
                # Its reason is in conflict at once. It has none if the clause holds its negation too.
                reason = self.reason[self.negation[literal]]
                if reason is not None:
                    self.mark_needed(reason)
                self.undo(start)
                return True
            if not self.is_false[literal]:
                self.make_false(literal, None)
        conflict = self.propagate(start)
        if conflict is not None:
            self.mark_needed(conflict)
        self.undo(start)
        return conflict is not None


class Addition(NamedTuple):
    """A lemma that was added, with what it takes to go back to the moment before."""

    step: int
    clause: int
    first_literal: int
    trail_length: int


class Deletion(NamedTuple):
    """A clause that the proof deleted. A reason stays in use, as its literal keeps its value."""

    clause: int
    obeyed: bool


class Refutation:
    """The two passes over a proof: forwards to a conflict, and backwards to check what it needs."""

    def __init__(self, tick: Tick) -> None:
        """`tick` is called often, to report progress. It may raise to stop the work."""
        self.tick = tick
        self.propagator = Propagator()
        self.conflict: int | None = None
        self.history: list[Addition | Deletion] = []
        self.copies: dict[tuple[int, ...], list[int]] = defaultdict(list)  # Clauses by literals.
        self.deleted: set[int] = set()

    def check(self, formula: Sequence[Sequence[int]], proof: Iterable[Step]) -> bool:
        """Return True if the proof refutes the formula, and False if it needs a RAT lemma.

        Raise FaultError if it is wrong.
        """
        for done, clause in enumerate(formula):
            if done % CLAUSES_PER_TICK == 0:
                self.tick("reading the formula", done, len(formula))
            if self.conflict is None:
                self.add(self.propagator.renumber(clause))
        self.go_forwards(proof)
        return self.go_backwards()

    def add(self, literals: list[int]) -> None:
        """Add a clause of the formula, or a lemma."""
        self.copies[tuple(sorted(literals))].append(len(self.propagator.clauses))
        self.conflict = self.propagator.add(literals)

    def delete(self, literals: list[int]) -> None:
        """Delete one copy of a clause, if there is one."""
        copies = self.copies.get(tuple(sorted(literals)))
        if not copies:
            return
        index = copies.pop()
        obeyed = not self.propagator.is_reason(index)
        if obeyed:
            self.propagator.unwatch(index)
        self.deleted.add(index)
        self.history.append(Deletion(index, obeyed))

    def go_forwards(self, proof: Iterable[Step]) -> None:
        """Take the steps on trust up to the first conflict, which must come by the empty clause."""
        propagator = self.propagator
        reached_empty = False
        for done, step in enumerate(proof):
            if done % CLAUSES_PER_TICK == 0:
                self.tick("reading the DRAT proof", done, 0)
            if not step.deletes and not step.literals:
                reached_empty = True
            if reached_empty or self.conflict is not None:
                continue  # The rest is only read, to see that it is well formed.
            literals = propagator.renumber(step.literals)
            if step.deletes:
                self.delete(literals)
            else:
                index = len(propagator.clauses)
                self.history.append(Addition(done + 1, index, literals[0], len(propagator.trail)))
                self.add(literals)
        require(reached_empty, "proof", "the DRAT proof does not reach the empty clause")

    def go_backwards(self) -> bool:
        """Undo the steps and check each needed lemma. Return False at one that is only RAT."""
        propagator = self.propagator
        if self.conflict is None:
            raise FaultError("proof", "the DRAT proof does not refute the formula of this game")
        propagator.mark_needed(self.conflict)
        for done, event in enumerate(reversed(self.history)):
            if isinstance(event, Deletion):
                self.deleted.remove(event.clause)
                if event.obeyed:
                    propagator.watch(event.clause)
                continue
            self.tick("checking the DRAT proof", done, len(self.history))
            propagator.unwatch(event.clause)
            propagator.undo(event.trail_length)
            lemma = propagator.clauses[event.clause]
            if propagator.needed[event.clause] and not propagator.follows(lemma):
                complaint = (
                    f"step {event.step} of the DRAT proof does not follow from those before it"
                )
                require(self.is_rat(event), "proof", complaint)
                return False
        return True

    def is_rat(self, lemma: Addition) -> bool:
        """Say whether every resolvent of a lemma on its first literal follows.

        This only tells a proof that another checker might accept from one that is plainly wrong.
        """
        propagator = self.propagator
        opposite = propagator.negation[lemma.first_literal]
        for index in range(lemma.clause):
            clause = propagator.clauses[index]
            if opposite in clause and index not in self.deleted:
                self.tick("checking a step of the DRAT proof", index, lemma.clause)
                rest = [literal for literal in clause if literal != opposite]
                if not propagator.follows(propagator.clauses[lemma.clause] + rest):
                    return False
        return True
