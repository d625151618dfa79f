"""Build a face-down strategy that is the same under affine maps of the groups.

The sets here are sets of groups (see `groups.py`), and the orbits are under the affine maps. A set is
**free** until one of its subsets is **served**: some face-up cards of that subset name the remaining
one, which wins every hand that holds them. To be served, a set **buys** guesses from its facets.
A facet has only so many to sell, and its price steers buyers to the facets that have some to spare.

Size by size, annealing picks as many orbits to serve as the free sets of one group fewer can pay
for, so that few hands hold none of them. The hands that are left come last. The **load** is the
share of the all-face-up guesses that they need, so the search has failed if it is over 1.
"""

from math import comb

import numpy as np

from synth.model.face_down.affine import AffineMaps
from synth.model.face_down.affine_table import AffineTable, Attempt
from synth.model.face_down.groups import deck_of, group_size, spares_in
from synth.model.orders import capacity_of
from synth.model.ranking import Array
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.face_down.affine_orbits import OrbitLevel
from synth.search.face_down.hitting import hit_most

SAMPLE = 4_000_000
"""The most hands by which the smaller sets are judged."""
ENOUGH_SWEEPS = 1000
"""The most sweeps of annealing for the smaller sets. There a new seed gains more than a longer run."""
TRADES = 8
"""How many other orbits are tried in place of those that could not be paid for."""
FEW_PICKED = 500
"""Among more orbits than this, one more is not worth a trade."""
UNEVENNESS = 1.002
"""Prices seldom bring the largest sales nearer to the mean than this."""


def build(
    trick: Trick, maps: AffineMaps, sweeps: int, seed: int, watch: Watch, stretch: bool = False
) -> Attempt:
    """Search once, from one seed.

    Cards past the last full group are **extra**, and are named by guesses that are left over.
    With `stretch`, the deck grows by as many of them as can be named.
    """
    random = np.random.default_rng(seed)
    levels = [OrbitLevel(maps)]
    for size in range(3, trick.hand):
        watch.tick(f"listing the orbits of {size} groups")
        below = levels[-1]
        level = OrbitLevel(maps, below)
        budget = below.free_size * capacity_of(trick, size - 1) / group_size(trick)
        if level.sizes.sum() <= budget:
            picked = np.arange(len(level.sizes))
            others = np.arange(0)
        else:
            rows = level.rows(_hands_to_judge_by(maps, level, trick.hand, random, watch))
            length = sweeps if size == trick.shown else min(sweeps, ENOUGH_SWEEPS)
            picked, others = hit_most(rows, level.sizes, budget, length, random, watch)
            del rows  # It is the largest array of the search.
        level.serve(_affordable(trick, level, below, picked, others, watch))
        levels.append(level)

    full_groups = deck_of(trick, maps.modulus)
    needed = max(trick.deck - full_groups, 0)
    load, extra_cards = _price_the_hands(trick, levels[-1], needed, stretch, watch)
    if extra_cards is None:
        return Attempt(None, load)
    if extra_cards:
        trick = trick.with_deck(full_groups + extra_cards)
    free = {level.size: level.members[level.free].T for level in levels}
    prices = {level.size: level.prices[level.free] for level in levels}
    table = AffineTable(trick, spares_in(trick), group_size(trick), maps, free, prices)
    return Attempt(table, load)


def _hands_to_judge_by(
    maps: AffineMaps, level: OrbitLevel, hand: int, random: np.random.Generator, watch: Watch
) -> Array:
    """List the orbits of hands that are still unserved, or sample all hands if those are many."""
    if level.size < hand - 1 and comb(maps.modulus, hand) > SAMPLE * maps.order:
        sets = np.sort(random.integers(maps.modulus, size=(SAMPLE, hand), dtype=np.int16))
        has_no_repeat = (np.diff(sets) > 0).all(axis=1)
        return np.asarray(sets[has_no_repeat])
    while level.size < hand - 1:
        level = OrbitLevel(maps, level)
    return level.extensions(watch)


def _affordable(
    trick: Trick, level: OrbitLevel, below: OrbitLevel, picked: Array, others: Array, watch: Watch
) -> Array:
    """Change the picked orbits until every facet can pay for them, and set the prices `below`.

    Annealing minds only the total. So drop the worst orbits that buy from an oversold facet, and
    then try the best of the others that buy from the facet with the most to spare.
    """
    group = group_size(trick)
    capacity = capacity_of(trick, below.size)

    def set_prices(orbits: Array) -> Array:
        return below.find_prices(level.members[orbits], level.sizes[orbits], group, capacity, watch)

    facets = below.rows(level.members)
    wanted = len(picked)
    to_spare = set_prices(picked)
    while (to_spare < 0).any():
        overbuying = np.flatnonzero((to_spare[facets[picked]] < 0).any(axis=1))
        to_drop = 1 + len(picked) // 2000
        picked = np.delete(picked, overbuying[-to_drop:])
        to_spare = set_prices(picked)

    trades = TRADES if len(picked) < FEW_PICKED else 0
    for _ in range(trades):
        to_spare[~below.free] = 0
        candidates = others[(facets[others] == to_spare.argmax()).any(axis=1)]
        if len(picked) == wanted or not len(candidates):
            break
        others = others[others != candidates[0]]
        trial = np.append(picked, candidates[0])
        to_spare_then = set_prices(trial)
        if (to_spare_then >= 0).all():
            picked = trial
            to_spare = to_spare_then
    set_prices(picked)  # The last prices may be those of a trial that failed.
    return picked


def _price_the_hands(
    trick: Trick, top: OrbitLevel, needed: int, stretch: bool, watch: Watch
) -> tuple[float, int | None]:
    """Set the prices at which the hands left buy from the free sets of n - 1 groups.

    Each of those sets keeps a guess back for each extra card, of which `needed` are a must.
    Return the load, and the number of extra cards, which is None if no prices were found.
    """
    group = group_size(trick)
    capacity = capacity_of(trick, trick.shown)
    hands = top.extensions(watch)
    # A hand is listed through its last facet, and again through any other in the same orbit.
    facets = top.rows(hands)
    times_listed = (facets == facets[:, -1:]).sum(axis=1)
    weights = top.sizes[facets[:, -1]] / times_listed
    load = group * weights.sum() / max(top.free_size * capacity, 1e-9)
    most = min(int(capacity * (1 - load)), group)
    if load > 1 or needed > most:
        return load, None
    first_try = needed
    if stretch:  # A failure takes every round of the auction, so ask only for what is likely.
        likely = min(int(capacity * (1 - UNEVENNESS * load)), most)
        first_try = max(likely, needed)
    for extra_cards in range(first_try, needed - 1, -1):
        to_spare = top.find_prices(hands, weights, group, capacity - extra_cards, watch)
        if (to_spare >= 0).all():
            return load, extra_cards
    return load, None
