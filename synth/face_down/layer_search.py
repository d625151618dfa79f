"""Build a face-down strategy in layers, from few face-up cards to many.

Two cards of one group serve every hand that holds them, so the other layers can treat a group as
one point. A set of groups is then served whole if its subsets can spare a group's worth of displays
between them. Annealing picks the sets for the middle layers, and a flow serves what is left. When
that falls short, and the deck is small enough, the same is done card by card from where it got to.
"""

from math import comb

import numpy as np

from synth.face_down.layer_table import LayerTable
from synth.face_down.layers import LayerBuilder
from synth.model.orders import capacity_of
from synth.model.ranking import Array
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.trick import Trick

LEAST_EFFORT = 10**8
"""Roughly the hands that one run of annealing looks at."""
MOST_POLISHED = 10**7
"""The most hands for which single cards are moved."""


def _in_groups(
    trick: Trick, groups: int, effort: int, random: np.random.Generator, watch: Watch
) -> tuple[LayerBuilder, float]:
    """The best plan found, and the share that it leaves unserved. A small one gains more from
    fresh starts than from slower cooling."""
    starts = effort // LEAST_EFFORT if comb(groups, trick.hand) < 10**4 else 1
    plans = []
    for _ in range(starts):
        plan = LayerBuilder(trick, groups, 2 * capacity_of(trick, 1) + 1, random, watch)
        for size in range(3, trick.hand if groups >= trick.hand else 0):
            plan.choose_freely(size, effort // starts)
        plans.append((plan, plan.finish() if groups >= trick.hand else 0.0))
        if not plans[-1][1]:
            break
    return min(plans, key=lambda pair: pair[1])


def _in_cards(plan: LayerBuilder, group_of: Array, effort: int) -> LayerBuilder:
    """Follow a plan for groups, some of which are now larger or smaller than it assumed."""
    trick = plan.trick
    layers = LayerBuilder(trick, len(group_of), 1, plan.random, plan.watch)
    pointing = []
    for group in range(plan.points):
        ring = np.flatnonzero(group_of == group)
        for step in range(1, min(capacity_of(trick, 1), len(ring) // 2) + 1):
            pairs = np.array([ring, np.roll(ring, -step)])
            pointing.append(pairs[:, :step] if 2 * step == len(ring) else pairs)
    layers.add_named(np.hstack(pointing))
    for size in range(3, trick.hand):
        sets, planned = layers.unserved(size), np.zeros(comb(plan.points, size), bool)
        if size in plan.chosen:
            planned[plan.ranking(size).ranks(plan.chosen[size])] = True
        groups = group_of[sets]
        sets = sets[:, (np.diff(groups, axis=0) > 0).all(axis=0)]
        layers.choose_near(sets[:, planned[plan.ranking(size).ranks(group_of[sets])]], effort)
    return layers


def _in_circles(plan: LayerBuilder, spares: int) -> LayerTable | None:
    """A hand of three needs no annealing. The cards left over join the last circle, or form one."""
    cards = plan.trick.deck - spares
    require_memory(50 * comb(cards, 3), f"a flow over the hands of {cards:,} cards")
    for circles in (max(cards // plan.group, 1), plan.points):
        layers = _in_cards(plan, np.minimum(np.arange(cards) // plan.group, circles - 1), 0)
        if not layers.finish():
            return LayerTable(plan.trick, spares, 1, layers.layers)
    return None


def build(trick: Trick, attempts: int, seed: int, watch: Watch) -> LayerTable | None:
    """A strategy, or None, which proves nothing. Later attempts anneal for longer."""
    random, spares = np.random.default_rng(seed), min(capacity_of(trick, 0), trick.deck)
    cards, size = trick.deck - spares, 2 * capacity_of(trick, 1) + 1
    whole, extra = divmod(cards, size)
    for attempt in range(attempts):
        effort = LEAST_EFFORT * 3 ** min(attempt, 3)
        plan, unserved = _in_groups(trick, max(whole + bool(extra), 1), effort, random, watch)
        if not unserved:
            return LayerTable(trick, spares, size, plan.layers)
        if trick.hand == 3:
            return _in_circles(plan, spares)
        if comb(cards, trick.hand) > MOST_POLISHED or trick.hand == 2:
            continue
        if extra and attempt % 2 == 0 and (attempt or extra > size // 2):
            group_of = np.arange(cards) // size
        else:  # The extra cards join the last group, or one group each.
            plan = _in_groups(trick, whole, effort, random, watch)[0] if extra else plan
            joining = np.arange(extra) % whole if attempt % 3 == 2 else np.zeros(extra, int)
            group_of = np.sort(np.append(np.arange(whole * size) // size, joining))
        layers = _in_cards(plan, group_of, min(effort * 3, 20 * LEAST_EFFORT))
        if not layers.finish():
            return LayerTable(trick, spares, 1, layers.layers)
    return None
