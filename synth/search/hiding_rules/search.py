"""Find the largest deck that each family of hiding rules can play.

`synthesis.py` searches one deck. This module chooses the families, the moduli and the decks.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import comb, prod

from synth.model.hiding_rules.arithmetic import fewest_candidates, room_of
from synth.model.hiding_rules.rule import HidingRule
from synth.model.hiding_rules.text import Family, HidingRuleText, HidingStep
from synth.model.ranking import Array
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.hiding_rules.synthesis import Synthesis

MOST_ON_GAPS = 2 * 10**7
"""A rule on gaps is proved by playing the hands that hold card 0, so it is sought only up to so many."""


@dataclass
class RuleSearch:
    """The search over the decks of a trick up to `ceiling`, past which no strategy exists."""

    trick: Trick
    ceiling: int
    seed: int
    watch: Watch

    def best_of_each_family(self) -> Iterator[HidingRule]:
        """Yield each as soon as it is found, so that a search which is cut short keeps it."""
        trick = self.trick
        if self.ceiling < trick.hand:
            return
        if trick.chooser == "audience":
            yield HidingRule(trick.with_deck(self.ceiling), HidingRuleText("picked", []))
        elif trick.hidden > 1:
            yield from self._for_several_cards()
        else:
            for modulus in _moduli_for(trick.hand):
                yield from self._for_one_card("sum", modulus)
            yield from self._for_one_card("gaps", trick.hand**2)

    def _for_one_card(self, family: Family, class_count: int) -> Iterator[HidingRule]:
        """Yield the best hiding rule with these classes, if there is one.

        To go through all the sets is slow. So bisect on proposals, which can only promise too much,
        and then step down until one holds.
        """
        culprits: list[Array] = []

        def synthesis(deck: int) -> Synthesis:
            trick = self.trick.with_deck(deck)
            room = min(room_of(trick), deck)
            return Synthesis(trick, family, class_count, room, self.seed, self.watch, culprits)

        def has_no_proposal(deck: int) -> bool:
            return synthesis(deck).propose() is None

        # A proposal may be found on one deck and not on a smaller one, so what a seed gives depends
        # on which decks are tried. `last_that_works` would try others.
        decks = range(self.trick.hand, self.ceiling + 1)
        if family == "gaps":
            hands_from_zero = partial(_hands_from_zero, self.trick.hand)
            decks = decks[: bisect_right(decks, MOST_ON_GAPS, key=hands_from_zero)]
        promising = decks[: bisect_left(decks, True, key=has_no_proposal)]
        for deck in reversed(promising):
            if rule := synthesis(deck).settle():
                yield rule
                return

    def _for_several_cards(self) -> Iterator[HidingRule]:
        """Yield the best hiding rule that takes a step on sums for each card, if there is one."""
        for deck in range(self.ceiling, self.trick.hand - 1, -1):
            if steps := self._steps(deck):
                first, *later = steps
                yield HidingRule(
                    self.trick.with_deck(deck), HidingRuleText("sum", first.places, later)
                )
                return

    def _steps(self, deck: int) -> list[HidingStep] | None:
        """Find steps whose numbers of candidates have a product that the orders can pass."""
        room = room_of(self.trick)
        sizes = range(self.trick.hand, self.trick.shown, -1)
        # Each entry is a lower bound, until its step is found.
        candidates = [fewest_candidates(deck, size) for size in sizes]
        if prod(candidates) > room:
            return None
        steps = []
        for index, size in enumerate(sizes):
            fewest = candidates[index]
            of_other_steps = prod(candidates) // fewest
            step = self._step(deck, size, range(fewest, room // of_other_steps + 1))
            if step is None:
                return None
            candidates[index] = step.candidates
            steps.append(step)
        return steps

    def _step(self, deck: int, size: int, allowed: range) -> HidingStep | None:
        """Find the step from `size` cards that leaves the fewest candidates, of those allowed."""
        for room, modulus in product(allowed, _moduli_for(size)):
            synthesis = Synthesis(Trick(deck, size), "sum", modulus, room, self.seed, self.watch)
            if rule := synthesis.settle():
                return HidingStep(rule.text.places, room)
        return None


def _hands_from_zero(hand: int, deck: int) -> int:
    return comb(deck - 1, hand - 1)


def _moduli_for(size: int) -> list[int]:
    """Return 1 to `size` + 1. Berlekamp's modulus comes first, in case time runs out."""
    return [size, *range(1, size), size + 1]
