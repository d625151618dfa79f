"""Simulated annealing: within a budget, pick items that meet as many rows as possible.

A row lists a few items, and is met if any of them is picked. Each item has a size, and the sizes
picked must fit the budget. In the search on orbits, an item is an orbit of small sets of groups,
and a row lists those in one hand.

The annealing may overspend. It pays a price for size, which rises while it does and falls while it
underspends, so the total hovers about the budget.
"""

from typing import NamedTuple

import numpy as np

from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel, prefetch
from synth.runtime.watch import Watch

HOT = 0.3
COLD = 0.05
"""The first and last temperature, in units of the spread of the items' worth."""
AHEAD = 16
"""Rows are fetched from memory so many turns before they are read."""


class HittingState(NamedTuple):
    """What is picked, and what a change would gain. One last item is a dummy, and never picked."""

    cells: Array
    """The rows, end to end."""
    width: int
    starts: Array
    rows_of: Array
    """`rows_of[starts[item] : starts[item + 1]]` says where in `cells` the item's rows begin."""
    gain: Array
    """For each item, how many of its rows no other picked item meets."""
    picked: Array


@kernel
def _index(rows: Array, items: int) -> tuple[Array, Array]:
    """Make `starts` and `rows_of` by a counting sort. A repeat within a row becomes the dummy."""
    dummy = items
    width = rows.shape[1]
    counts = np.zeros(items + 3, np.int64)
    for index in range(len(rows)):
        for place in range(width):
            for earlier in range(place):
                if rows[index, earlier] == rows[index, place]:
                    rows[index, place] = dummy
            counts[rows[index, place] + 2] += 1
    # Entry item + 1 begins at the item's start. As its rows are filed, it moves on to the next's.
    starts = np.cumsum(counts)
    rows_of = np.zeros(rows.size + AHEAD, np.uint32)
    for index in range(len(rows)):
        for place in range(width):
            rows_of[starts[rows[index, place] + 1]] = index * width
            starts[rows[index, place] + 1] += 1
    return starts[:-1], rows_of


@inner
def _flip(state: HittingState, item: int) -> None:
    """Pick the item or drop it, and correct the gains of those that share a row with it."""
    cells, width, starts, rows_of, gain, picked = state
    was_picked = picked[item] != 0
    step = 1 if was_picked else -1
    own_gain = gain[item]
    dummy = len(gain) - 1
    picked[item] = 0
    # Unsigned indices spare Numba a test for negative ones.
    for at in range(starts[item], starts[item + 1]):
        prefetch(cells, np.int64(rows_of[np.uint64(at + AHEAD)]))
        prefetch(cells, np.int64(rows_of[np.uint64(at + AHEAD)]) + width - 1)
        first = rows_of[np.uint64(at)]
        others_picked = 0
        their_sum = 0  # If just one other is picked, this is it.
        for place in range(width):
            cell = cells[np.uint64(first + place)]
            others_picked += picked[cell]
            their_sum += picked[cell] * cell
        if others_picked:
            gain[np.uint64(their_sum if others_picked == 1 else dummy)] += step
        else:
            for place in range(width):
                gain[cells[np.uint64(first + place)]] += step
    gain[item] = own_gain
    picked[item] = not was_picked


@kernel
def _fit_the_budget(state: HittingState, sizes: Array, order: Array, budget: float) -> None:
    """Drop the last items of the order while over budget, then add the first that fit."""
    used = (sizes * state.picked[:-1]).sum()
    for item in order[::-1]:
        if state.picked[item] and used > budget:
            _flip(state, item)
            used -= sizes[item]
    for item in order:
        if not state.picked[item] and used + sizes[item] <= budget:
            _flip(state, item)
            used += sizes[item]


@kernel
def _sweep(
    state: HittingState,
    sizes: Array,
    noise: Array,
    price: float,
    stiffness: float,
    overspent: float,
) -> float:
    """Flip each item in turn if that loses less than its noise, and return what is overspent then.

    A unit of size costs `price`, and `stiffness` more for each unit that is overspent.
    """
    for item in range(len(sizes)):
        change = -sizes[item] if state.picked[item] else sizes[item]
        cost = (price + stiffness * (overspent + change / 2)) * change
        if cost - np.sign(change) * state.gain[item] < noise[item]:
            _flip(state, item)
            overspent += change
    return overspent


def hit_most(
    rows: Array, sizes: Array, budget: float, sweeps: int, random: np.random.Generator, watch: Watch
) -> tuple[Array, Array]:
    """Return the items picked and the others, each with the best first. This overwrites `rows`."""
    items = len(sizes)
    starts, rows_of = _index(rows, items)
    gain = np.diff(starts).astype(np.int32)
    picked = np.zeros(items + 1, np.uint8)
    state = HittingState(rows.view(np.uint32).ravel(), rows.shape[1], starts, rows_of, gain, picked)

    def worth() -> Array:
        return np.asarray(gain[:-1] / sizes)

    _fit_the_budget(state, sizes, random.permutation(items), budget)
    price = worth().mean()
    spread = worth().std()
    stiffness = spread / (2 + budget / 50)
    overspent = float(sizes @ picked[:-1]) - budget
    for done, temperature in enumerate(np.linspace(HOT, COLD, sweeps) * spread):
        watch.tick(f"annealing {items:,} orbits", done, sweeps)
        noise = random.exponential(temperature, items)
        overspent = _sweep(state, sizes, noise, price, stiffness, overspent)
        price += stiffness * overspent / 4
    _fit_the_budget(state, sizes, np.argsort(-worth(), kind="stable"), budget)
    best_first = np.argsort(-worth(), kind="stable")
    is_picked = picked[best_first] > 0
    return best_first[is_picked], best_first[~is_picked]
