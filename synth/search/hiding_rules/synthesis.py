"""Find a hiding rule of one family for one card and one deck, guided by counterexamples.

CP-SAT chooses the place to hide in each class of hands. The load of a shown set (see
`loads.py`) is linear in those choices, but there are far too many sets to state them all. So
the model starts with none, and gains a constraint for each set that a proposal overloads. That ends
when a proposal overloads no set, or when the model has no solution.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from synth.model.hiding_rules.rule import HidingRule
from synth.model.hiding_rules.text import Family, HidingRuleText
from synth.model.ranking import Array
from synth.rules.trick import Trick
from synth.runtime.cpsat import satisfy
from synth.runtime.watch import Watch
from synth.search.hiding_rules.loads import hunt, load_terms, most_overloaded, worst_on_sums

SMALL_MODEL = {
    "cp_model_presolve": False,
    "linearization_level": 0,
    "symmetry_level": 0,
    "cp_model_probing_level": 0,
}
"""The models are tiny and many, so preparing each would cost more than solving it."""


@dataclass
class Synthesis:
    """The search on one deck."""

    trick: Trick
    family: Family
    class_count: int
    room: int
    """The most candidates that a shown set may have."""
    seed: int
    watch: Watch
    culprits: list[Array] = field(default_factory=list)
    """Overloaded sets that the hunt missed, or on gaps all that were met.
    They tend to defeat other proposals too, even on another deck, so the searches on several decks
    can share this list."""

    def __post_init__(self) -> None:
        self.random = np.random.default_rng(self.seed)
        self.model = cp_model.CpModel()
        # hides[c][p] says that the hands of class c hide place p.
        self.hides: list[dict[int, Any]] = []
        for _ in range(self.class_count):
            variables = {place: self.model.new_bool_var("") for place in self.trick.hideable}
            self.hides.append(variables)
            self.model.add_exactly_one(variables.values())
        batches = self.culprits
        if batches and self.family == "gaps":
            batches = [np.hstack(batches)]  # These are many, and often repeat a set.
        for shown in batches:
            self._limit_loads(self._within_deck(shown))

    def settle(self) -> HidingRule | None:
        """Return a hiding rule that overloads no set at all, or None if there is none."""
        while rule := self.propose(thorough=True):
            if self.family == "gaps":
                return rule
            # Places in rising order are easier to learn, so try those first.
            for candidate in (self._rule(sorted(rule.text.places)), rule):
                overloaded = worst_on_sums(candidate, self.room, self.watch)
                if not overloaded.size:
                    return candidate
            self.culprits.append(overloaded)
            self._limit_loads(overloaded)
        return None

    def propose(self, thorough: bool = False) -> HidingRule | None:
        """Return a hiding rule in which no overloaded set is found, or None if there is none."""
        while solver := satisfy(self.model, self.seed, **SMALL_MODEL):
            self.watch.tick(f"trying rules on {self.family} for {self.trick.deck} cards")
            chosen = [_chosen_place(solver, variables) for variables in self.hides]
            rule = self._rule([place + 1 for place in chosen])
            overloaded = hunt(rule, self.room, self._suspects(), self.random)
            if self.family == "gaps":
                if thorough and not overloaded.size:
                    overloaded = most_overloaded(rule, self.room, self.watch)
                self.culprits.append(overloaded)
            if not overloaded.size:
                return rule
            self._limit_loads(overloaded)
        return None

    def _rule(self, places: list[int]) -> HidingRule:
        return HidingRule(self.trick, HidingRuleText(self.family, places))

    def _suspects(self) -> Array:
        if not self.culprits:
            return np.zeros((self.trick.shown, 0), int)
        return self._within_deck(np.hstack(self.culprits))

    def _within_deck(self, shown: Array) -> Array:
        """Lower the top cards of shown sets from a larger deck, until they fit into this one."""
        highest = np.arange(self.trick.deck - self.trick.shown, self.trick.deck)
        return np.minimum(shown, highest[:, None])

    def _limit_loads(self, sets: Array) -> None:
        """Add the constraint that none of these shown sets is overloaded."""
        if not sets.size:
            return
        hideable = list(self.trick.hideable)
        variables = [variable for choices in self.hides for variable in choices.values()]
        distinct = np.array(sorted(set(map(tuple, sets.T.tolist())))).T
        for terms in load_terms(self.trick, self.family, self.class_count, distinct):
            weights = terms[:, hideable].ravel()
            used = np.flatnonzero(weights)
            load = cp_model.LinearExpr.weighted_sum(
                [variables[index] for index in used.tolist()], weights[used].tolist()
            )
            self.model.add(load <= self.room)


def _chosen_place(solver: Any, variables: dict[int, Any]) -> int:
    return next(place for place, variable in variables.items() if solver.value(variable))
