"""Build a face-down strategy in layers, from few face-up cards to many.

Two cards of one group serve every hand that holds them, so the other layers can treat a group as
one point. A set of groups is then served whole if its facets can spare a group's worth of guesses
between them. Annealing picks the sets for the middle layers, and a flow serves what is left. When
that falls short, and the deck is small enough, the same is done card by card from where it got to.
"""

from math import comb

import numpy as np

from synth.model.face_down.groups import group_size, groups_in, spares_in
from synth.model.face_down.layer_table import LayerTable
from synth.model.orders import capacity_of
from synth.model.ranking import Array
from synth.rules.trick import Trick
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.search.face_down.layers import LayerBuilder

LEAST_EFFORT = 10**8
"""Roughly the hands that one run of annealing looks at."""
MOST_POLISHED = 10**7
"""The most hands for which single cards are moved."""
FEW_HANDS = 10**4
"""With fewer hands of groups, fresh starts gain more than slower cooling."""


def build(trick: Trick, attempts: int, seed: int, watch: Watch) -> LayerTable | None:
    """Return a strategy, or None, which proves nothing. Later attempts anneal for longer."""
    random = np.random.default_rng(seed)
    spares = spares_in(trick)
    for attempt in range(attempts):
        effort = LEAST_EFFORT * 3 ** min(attempt, 3)
        plan, unserved = _plan_in_groups(trick, groups_in(trick), effort, random, watch)
        if not unserved:
            return LayerTable(trick, spares, plan.group, plan.layers)
        if trick.hand == 3:
            return _in_circles(plan)
        if trick.hand == 2 or comb(trick.deck - spares, trick.hand) > MOST_POLISHED:
            continue
        plan, group_of = _fit_to_the_deck(plan, attempt, effort)
        in_cards = _follow_in_cards(plan, group_of, min(3 * effort, 20 * LEAST_EFFORT))
        if not in_cards.finish():
            return LayerTable(trick, spares, group=1, layers=in_cards.layers)
    return None


def _plan_in_groups(
    trick: Trick, groups: int, effort: int, random: np.random.Generator, watch: Watch
) -> tuple[LayerBuilder, float]:
    """Return the best layers found for so many full groups, and the share that they leave unserved."""
    if groups < trick.hand:  # Every hand has two cards of one group.
        return LayerBuilder(trick, groups, group_size(trick), random, watch), 0.0
    starts = effort // LEAST_EFFORT if comb(groups, trick.hand) < FEW_HANDS else 1
    outcomes = []
    for _ in range(starts):
        plan = LayerBuilder(trick, groups, group_size(trick), random, watch)
        for size in range(3, trick.hand):
            plan.choose_freely(size, effort // starts)
        unserved = plan.finish()
        outcomes.append((plan, unserved))
        if not unserved:
            break
    return min(outcomes, key=lambda outcome: outcome[1])


def _fit_to_the_deck(plan: LayerBuilder, attempt: int, effort: int) -> tuple[LayerBuilder, Array]:
    """Find a place for the cards left over from full groups. Return a plan, and each card's group.

    Attempts take turns at three ways. Those cards form a short group, as the given plan allows.
    Or, under a new plan with a group fewer, they all join the first group, or are dealt round.
    """
    cards = plan.trick.deck - spares_in(plan.trick)
    full_groups, left_over = divmod(cards, plan.group)
    # The first attempt tries a short group only if that is more than half full.
    try_short_group = left_over > plan.group // 2 if attempt == 0 else attempt % 2 == 0
    if not left_over or try_short_group:
        return plan, np.arange(cards) // plan.group
    plan, _ = _plan_in_groups(plan.trick, full_groups, effort, plan.random, plan.watch)
    joining = np.arange(left_over) % full_groups if attempt % 3 == 2 else np.zeros(left_over, int)
    return plan, np.sort(np.append(np.arange(cards - left_over) // plan.group, joining))


def _follow_in_cards(plan: LayerBuilder, group_of: Array, effort: int) -> LayerBuilder:
    """Follow a plan for groups, some of which are now larger or smaller than it assumed."""
    trick = plan.trick
    in_cards = LayerBuilder(trick, len(group_of), 1, plan.random, plan.watch)
    circles = [np.flatnonzero(group_of == group) for group in range(plan.points)]
    in_cards.add_named(pairs_round(circles, capacity_of(trick, 1)))
    for size in range(3, trick.hand):
        planned = np.zeros(comb(plan.points, size), bool)
        if size in plan.chosen:
            planned[plan.ranking(size).ranks(plan.chosen[size])] = True
        sets = in_cards.unserved(size)
        in_distinct_groups = (np.diff(group_of[sets], axis=0) > 0).all(axis=0)
        sets = sets[:, in_distinct_groups]
        wanted = planned[plan.ranking(size).ranks(group_of[sets])]
        in_cards.choose_near(sets[:, wanted], effort)
    return in_cards


def pairs_round(circles: list[Array], reach: int) -> Array:
    """Pair each card with those up to `reach` steps after it round its circle, each pair once."""
    pairs = []
    for circle in circles:
        for step in range(1, min(reach, len(circle) // 2) + 1):
            at_this_step = np.array([circle, np.roll(circle, -step)])
            if 2 * step == len(circle):  # Opposite cards would name each other.
                at_this_step = at_this_step[:, :step]
            pairs.append(at_this_step)
    return np.hstack(pairs)


def _in_circles(plan: LayerBuilder) -> LayerTable | None:
    """A hand of three needs no annealing. The cards left over join the last circle, or form one."""
    spares = spares_in(plan.trick)
    cards = plan.trick.deck - spares
    require_memory(50 * comb(cards, 3), f"a flow over the hands of {cards:,} cards")
    full_circles = max(cards // plan.group, 1)
    for circles in (full_circles, plan.points):
        circle_of = np.minimum(np.arange(cards) // plan.group, circles - 1)
        in_cards = _follow_in_cards(plan, circle_of, effort=0)
        if not in_cards.finish():
            return LayerTable(plan.trick, spares, group=1, layers=in_cards.layers)
    return None
