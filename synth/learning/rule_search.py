"""Let CP-SAT choose a hiding rule, and feed it overloaded shown sets until none is left."""

import contextlib
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import pairwise, product
from math import prod
from typing import Any, TypeVar

import numpy as np

from synth.check.findings import FaultError
from synth.check.strategies import check_strategy
from synth.check.sum_rules import check_step
from synth.check.trick_strategies import MOST_TABULATED
from synth.errors import CrashError
from synth.learning.hiding_rule import (
    Family,
    HidingRule,
    HidingRuleText,
    Step,
    classes,
    completions,
    fewest_candidates,
)
from synth.model.orders import capacity_of
from synth.model.ranking import BLOCK, Array, hands_of, shown_sets_of
from synth.runtime.machine import in_parallel
from synth.runtime.watch import Watch
from synth.trick import Trick

Checked = TypeVar("Checked")
SMALL_MODEL = {
    "cp_model_presolve": False,
    "linearization_level": 0,
    "symmetry_level": 0,
    "cp_model_probing_level": 0,
}
"""The models are tiny and many, so preparing each would cost more than solving it."""
POPULATION = 150
"""How many shown sets one round of the hunt for overloaded ones looks at."""


def best_rule(
    trick: Trick, family: Family, count: int, ceiling: int, seed: int, watch: Watch
) -> Iterator[tuple[HidingRule, str]]:
    """For one hidden card. Bisect on the quick hunt alone, then step down until the checker agrees."""
    culprits: list[Array] = []

    def synthesis(deck: int) -> _Synthesis:
        room = min(capacity_of(trick, trick.shown) // trick.secret, deck)
        return _Synthesis(trick.with_deck(deck), family, count, room, culprits, seed, watch)

    decks = range(trick.hand, ceiling + 1)
    for deck in reversed(
        decks[: bisect_left(decks, True, key=lambda d: not synthesis(d).propose())]
    ):
        if found := synthesis(deck).settle(lambda rule: check_strategy(rule, watch, seed).method):
            yield found
            return


def best_steps(
    trick: Trick, ceiling: int, seed: int, watch: Watch
) -> Iterator[tuple[HidingRule, str]]:
    """For several hidden cards: a rule on sums for each, whose candidates multiply."""
    sizes, room = (
        range(trick.hand, trick.shown, -1),
        capacity_of(trick, trick.shown) // trick.secret,
    )
    for deck in range(ceiling, trick.hand - 1, -1):
        fewest, steps = [fewest_candidates(deck, size) for size in sizes], []
        for at, size in enumerate(sizes if prod(fewest) <= room else ()):
            tries = product(
                range(fewest[at], room * fewest[at] // prod(fewest) + 1), moduli_for(size)
            )
            if not (
                step := next(
                    filter(None, (_step(deck, size, *each, seed, watch) for each in tries)), None
                )
            ):
                break
            fewest[at] = step.candidates
            steps.append(step)
        if len(steps) == len(sizes):
            rule = HidingRule(
                trick.with_deck(deck), HidingRuleText("sum", steps[0].places, steps[1:])
            )
            yield rule, check_strategy(rule, watch, seed).method
            return


def moduli_for(size: int) -> list[int]:
    """The likeliest first, in case time runs out."""
    return sorted(range(1, size + 2), key=lambda modulus: (modulus != size, modulus))


def _step(deck: int, size: int, room: int, modulus: int, seed: int, watch: Watch) -> Step | None:
    synthesis = _Synthesis(Trick(deck, size), "sum", modulus, room, [], seed, watch)
    found = synthesis.settle(lambda rule: check_step(deck, size - 1, rule.text.places, room, watch))
    return found and Step(found[0].text.places, room)


class _Synthesis:
    def __init__(
        self,
        trick: Trick,
        family: Family,
        count: int,
        room: int,
        culprits: list[Array],
        seed: int,
        watch: Watch,
    ) -> None:
        """`culprits` gathers the checker's counterexamples, which tend to hold at the next deck too."""
        from ortools.sat.python import cp_model

        self.trick, self.family, self.count, self.seed, self.watch = (
            trick,
            family,
            count,
            seed,
            watch,
        )
        self.room = room
        self.random = np.random.default_rng(seed)
        self.model = cp_model.CpModel()
        self.hides = [
            {p: self.model.new_bool_var("") for p in trick.hideable} for _ in range(count)
        ]
        for choices in self.hides:
            self.model.add_exactly_one(choices.values())
        self.culprits = culprits
        for shown in culprits:
            self._relieve(self._fitted(shown))

    def _fitted(self, shown: Array) -> Array:
        """Shown sets from a larger deck, pressed into this one."""
        return np.minimum(
            shown, np.arange(self.trick.deck - self.trick.shown, self.trick.deck)[:, None]
        )

    def settle(self, check: Callable[[HidingRule], Checked]) -> tuple[HidingRule, Checked] | None:
        """A rule that the checker accepts. Places in rising order are easier to learn, so try that first."""
        while rule := self.propose(thorough=True):
            rising = HidingRuleText(self.family, sorted(rule.text.places))
            if self.family == "sum" and rising != rule.text:
                with contextlib.suppress(FaultError):
                    return (simpler := HidingRule(self.trick, rising)), check(simpler)
            try:
                return rule, check(rule)
            except FaultError as fault:
                self._learn_from(fault, rule)
        return None

    def propose(self, thorough: bool = False) -> HidingRule | None:
        """A rule in which the hunt finds no overloaded set, or None if the family has none."""
        from synth.runtime.cpsat import satisfy

        while solver := satisfy(self.model, self.seed, **SMALL_MODEL):
            self.watch.tick(f"trying rules on {self.family} for {self.trick.deck} cards")
            places = [
                next(p for p, chosen in c.items() if solver.value(chosen)) + 1 for c in self.hides
            ]
            rule = HidingRule(self.trick, HidingRuleText(self.family, places))
            overloaded = self._hunt(rule)
            if thorough and not overloaded.shape[1]:
                overloaded = self._count_loads(rule)
            if not overloaded.shape[1]:
                return rule
            self._relieve(overloaded)
        return None

    def _loads(self, rule: HidingRule, shown: Array) -> Array:
        cards, weights = self._alike(shown := shown.astype(np.int32))
        below = shown[:, :, None] < cards
        hands = np.array(
            [np.clip(cards, *pair) for pair in pairwise([0, *shown[:, :, None], self.trick.deck])]
        )
        hidden = rule.hidden_places(hands.reshape(len(hands), -1)).reshape(cards.shape)
        return np.asarray(((hidden == below.sum(axis=0)) * weights).sum(axis=1))

    def _alike(self, shown: Array) -> tuple[Array, Array]:
        """For each shown set, a few cards, and how many unshown ones give a hand of the same class."""
        deck, edge = self.trick.deck, np.zeros((1, shown.shape[1]), np.int32)
        if self.family == "sum":  # Between two shown cards, only the remainder matters.
            cards = np.vstack([edge, shown + 1]).T[:, :, None] + np.arange(
                self.count, dtype=np.int32
            )
            weights = (
                np.vstack([shown, edge + deck]).T[:, :, None] - cards + self.count - 1
            ) // self.count
            return cards.reshape(len(cards), -1), weights.reshape(len(cards), -1)
        # A card splits a gap. The class changes only where a part passes the other, or an extreme gap.
        gaps, cuts = np.diff(shown, axis=0, append=shown[:1] + deck), [shown]
        for place, (low, gap) in enumerate(zip(shown, gaps, strict=True)):
            others = np.delete(gaps, place, axis=0)
            widest, narrowest = others.max(axis=0, initial=0), others.min(axis=0, initial=deck)
            cuts.append(
                low + np.array([widest, narrowest, gap - widest, gap - narrowest, gap // 2])
            )
        starts = np.sort(np.vstack([edge, *cuts, *(cut + 1 for cut in cuts)]).T % deck, axis=1)
        return starts, np.diff(starts, append=deck) * (starts != shown[:, :, None]).all(axis=0)

    def _count_loads(self, rule: HidingRule) -> Array:
        """The most overloaded of all the shown sets, where the checker would play every hand."""
        hands, sets = hands_of(self.trick), shown_sets_of(self.trick)
        if self.family == "sum" or hands.count > MOST_TABULATED:
            return np.zeros((sets.size, 0), int)

        def left(start: int) -> Array:
            self.watch.check_time()
            cards = hands.block(start, min(start + BLOCK, hands.count))
            hidden = rule.hidden_places(cards)
            return sets.ranks(
                np.where(np.arange(sets.size)[:, None] < hidden, cards[:-1], cards[1:])
            )

        loads = np.bincount(np.concatenate(list(in_parallel(left, range(0, hands.count, BLOCK)))))
        worst = np.argsort(-loads, kind="stable")[:40]
        self.culprits.append(overloaded := sets.unrank(worst[loads[worst] > self.room]))
        return overloaded

    def _hunt(self, rule: HidingRule) -> Array:
        """Overloaded shown sets, by breeding the most loaded of a random population."""
        deck, size, random = self.trick.deck, self.trick.shown, self.random
        shown = np.sort(
            random.random((deck, POPULATION)).argpartition(size - 1, axis=0)[:size], axis=0
        )
        if self.culprits:  # What overloaded other rules tends to overload this one.
            shown = np.hstack([shown, self._fitted(np.hstack(self.culprits))[:, -2 * POPULATION :]])
        for _ in range(8):
            loads = self._loads(rule, shown)
            fittest = np.argsort(-loads, kind="stable")[:20]
            if loads[fittest[0]] > self.room:
                return np.asarray(shown[:, fittest[loads[fittest] > self.room]])
            children = shown[:, random.choice(fittest, POPULATION)]
            leaps = random.normal(size=children.shape) * deck ** random.random(POPULATION) / 2
            children = np.sort(
                (children + leaps.round().astype(int) * (random.random(children.shape) < 0.5))
                % deck,
                axis=0,
            )
            shown = np.hstack(
                [shown[:, fittest], children[:, (np.diff(children, axis=0) > 0).all(axis=0)]]
            )
        return np.asarray(shown[:, :0])

    def _relieve(self, overloaded: Array) -> None:
        for shown in np.unique(overloaded, axis=1).T:
            _, places, hands = completions(shown[:, None], self.trick.deck)
            kinds = classes(self.family, self.count, self.trick.deck, hands)
            pairs, times = np.unique([kinds, places], axis=1, return_counts=True)
            terms = zip(pairs.T.tolist(), times.tolist(), strict=True)
            self.model.add(
                sum(n * self.hides[kind].get(p, 0) for (kind, p), n in terms) <= self.room
            )

    def _learn_from(self, fault: FaultError, rule: HidingRule) -> None:
        hand = fault.counterexample.get("hand", ())
        shown: Any = fault.counterexample.get("display") or np.delete(
            hand, rule.hidden_places(np.array(hand)[:, None])
        )
        overloaded = np.sort(shown)[:, None]
        if self._loads(rule, overloaded)[0] <= self.room:
            raise CrashError(f"the checker rejected a sound rule, which is a bug: {fault}")
        self.culprits.append(overloaded)
        self._relieve(overloaded)
