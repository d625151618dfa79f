"""Say what is known of a row of limits as a formula in n: a theorem, or a well-tested fit."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from synth.errors import CrashError, SynthError
from synth.printing.closed_forms import ClosedForm, closed_forms
from synth.printing.entries import LimitEntry
from synth.printing.markup import FormulaNote
from synth.printing.theorems import HandTheorem, theorem_for
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.capacities import searched_capacities
from synth.search.relabelling.hall import largest_deck
from synth.search.relabelling.network import has_orbits
from synth.words import grouped

LARGEST_FITTED = 10_000
"""A closed form takes the factorial of the value that runs across, so that must not be huge."""
LAST_TESTED = {"plain": 40, "repeats": 12, "swaps": 5}
"""How far a trick's limits take about a second. A clock would make a report differ from run to run."""

Further = Callable[[dict[str, Any], str, int], Iterator[tuple[int, LimitEntry]]]
"""Given some options, the one that varies and its last value, it yields the limits for the next values."""


class Conjecture(TypedDict):
    """A formula for a row of limits."""

    options: dict[str, Any]
    formula: str
    hands: list[int]
    """The first for which it holds, and the last on which it was tested."""
    source: str | None
    """Where a theorem was published."""
    proved: bool
    """Whether it is a theorem for every hand from the first on."""


class RowFormulas(NamedTuple):
    notes: Sequence[FormulaNote] = ()
    conjecture: Conjecture | None = None
    inequality: Conjecture | None = None


class Row(NamedTuple):
    """Some limits that differ in one number, which the formulas call n."""

    name: str
    options: dict[str, Any]
    across: str
    cells: Mapping[int, LimitEntry]

    def formulas(self, is_of_tricks: bool, further: Further | None) -> RowFormulas:
        proved = {n: cell for n, cell in self.cells.items() if cell.is_proved and cell.lower}
        if len(self.cells) < 2 or max(self.cells) > LARGEST_FITTED:
            return RowFormulas()
        if not is_of_tricks:
            return self._by_capacity(proved, further) or self._fitted(_limits(proved), further)
        theorem = theorem_for(self.options)
        if theorem is None or theorem.first > max(self.cells):
            return self._fitted(_limits(proved), _further_tricks)
        self._hold_against(theorem)
        hands = [theorem.first, max(self.cells)]
        stated = Conjecture(
            options=self.options,
            formula=theorem.formula,
            hands=hands,
            source=theorem.source,
            proved=True,
        )
        before = "a deck of d cards works just if " if theorem.is_an_inequality else ""
        scope = f"for every hand n from {theorem.first}"
        note = FormulaNote("Theorem", self.name, theorem.source, before, theorem.formula, scope)
        if theorem.is_an_inequality:
            return RowFormulas([note], inequality=stated)
        return RowFormulas([note], conjecture=stated)

    def _hold_against(self, theorem: HandTheorem) -> None:
        for n, cell in self.cells.items():
            if n >= theorem.first and not cell.trusted:
                fails_too_soon = cell.lower and not theorem.works(n, cell.lower)
                if fails_too_soon or (cell.upper and theorem.works(n, cell.upper + 1)):
                    raise CrashError(
                        f"{theorem.formula} contradicts the limit for hand {n}, which is a bug"
                    )

    def _by_capacity(
        self, proved: Mapping[int, LimitEntry], further: Further | None
    ) -> RowFormulas | None:
        """In a card game, each hand's proof may show that the limit is r c + n - 1. Then only c is fitted."""
        shapes = {n: cell.run_and_capacity for n, cell in proved.items()}
        known = {n: shape for n, shape in shapes.items() if shape}
        if self.across != "hand" or len(known) < max(len(shapes), 2):
            return None
        runs = {run for run, _ in known.values()}
        shortfalls = {n - run for n, (run, _) in known.items()}
        if len(shortfalls) == 1:
            [short] = shortfalls
            times = f"(n-{short}) " if short else "n "
        elif len(runs) == 1:
            times = "" if runs == {1} else f"{min(runs)} "
        else:
            return None
        values = ", ".join(grouped(capacity) for _, capacity in known.values())
        scope = f"where the rules give c = {values} for hands n = {', '.join(map(str, known))}"
        shown = FormulaNote(
            "Proved", self.name, None, "the largest deck is ", f"{times}c + n - 1", scope
        )

        def capacity_in(n: int, cell: LimitEntry) -> int | None:
            run, capacity = cell.run_and_capacity or (0, 0)
            has_same_form = n - run in shortfalls if len(shortfalls) == 1 else run in runs
            return capacity if has_same_form else None

        capacities = {n: capacity for n, (_, capacity) in known.items()}
        fitted = self._fitted(capacities, further, capacity_in)
        by_limits = self._fitted(_limits(proved), further)
        if fitted.conjecture is None:
            return by_limits._replace(notes=[shown, *fitted.notes, *by_limits.notes])
        # In JSON a formula is always that of the largest deck.
        if by_limits.conjecture:
            formula = by_limits.conjecture["formula"]
        else:
            formula = f"{times}({fitted.conjecture['formula']}) + n - 1"
        return RowFormulas([shown, *fitted.notes], fitted.conjecture | {"formula": formula})

    def _fitted(
        self,
        values: Mapping[int, int],
        further: Further | None,
        capacity_in: Callable[[int, LimitEntry], int | None] | None = None,
    ) -> RowFormulas:
        """Offer the first formula that fits the values, and that no other limit refutes.

        The values are limits, unless `capacity_in` says how to read a capacity from a limit's proof.
        """
        before = "c = " if capacity_in else ""
        forms = list(closed_forms(values, is_a_capacity=capacity_in is not None))
        if not forms:
            return RowFormulas()
        later = {n: cell for n, cell in self.cells.items() if n > max(values) and not cell.is_empty}
        if further and not later:
            later = dict(further(self.options, self.across, max(values)))
        sizes = "hands" if self.across == "hand" else self.across

        def failure_of(form: ClosedForm) -> int | None:
            for n, cell in later.items():
                value = form.at(n)
                if capacity_in:
                    agrees = not cell.is_proved or capacity_in(n, cell) == value
                else:
                    agrees = (cell.lower or 0) <= value <= (cell.upper or value)
                if cell.unbounded or not agrees:
                    return n
            return None

        for form in forms:
            if failure_of(form) is None:
                last = form.last
                while last + 1 in later and later[last + 1].is_proved:
                    last += 1
                scope = f"tested for {sizes} n from {form.first} to {last}"
                note = FormulaNote("Conjecture", self.name, None, before, form.formula, scope)
                hands = [form.first, last]
                stated = Conjecture(
                    options=self.options,
                    formula=form.formula,
                    hands=hands,
                    source=None,
                    proved=False,
                )
                return RowFormulas([note], stated)
        form = forms[0]
        n = failure_of(form)
        assert n is not None
        scope = (
            f"which fits {sizes} n from {form.first} to {n - 1}, fails at {self.across} {n}, "
            f"where the largest deck is {later[n]._replace(tight=False).text()}"
        )
        return RowFormulas(
            [FormulaNote("No formula", self.name, None, before, form.formula, scope)]
        )


def _limits(cells: Mapping[int, LimitEntry]) -> dict[int, int]:
    return {n: cell.lower or 0 for n, cell in cells.items()}


def _further_tricks(
    options: dict[str, Any], across: str, last: int
) -> Iterator[tuple[int, LimitEntry]]:
    """Work out the next limits on the orbits. They only test a fit, so they are not sent to the checker."""
    with contextlib.suppress(SynthError):
        for hand in range(last + 1, max(LAST_TESTED.values()) + 1):
            trick = Trick.from_dict(options | {"hand": hand}, deck=False)
            kind = "swaps" if trick.swaps else "repeats" if trick.repeats else "plain"
            is_quick = (
                has_orbits(trick) and trick.relabelling_preserves and hand <= LAST_TESTED[kind]
            )
            if not (is_quick and trick.hidden):
                return
            capacities = searched_capacities(trick, Watch())
            lower, upper = (
                largest_deck(trick, each, Watch())
                for each in (capacities.at_least, capacities.at_most)
            )
            yield hand, LimitEntry(options, lower, upper)
