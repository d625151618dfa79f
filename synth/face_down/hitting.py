"""Simulated annealing: within a budget, pick items that meet as many rows as possible."""

from typing import NamedTuple

import numpy as np

from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel, prefetch
from synth.runtime.watch import Watch

HOT, COLD = 0.3, 0.05
"""In units of the spread of the items' gains."""
AHEAD = 16


class State(NamedTuple):
    """One more item than there are stands for "none", and is never picked."""

    cells: Array
    """The rows, end to end."""
    width: int
    starts: Array
    rows_of: Array
    """For each item in turn, where its rows begin in `cells`."""
    gain: Array
    """The rows of each item that no other picked item meets."""
    picked: Array


@kernel
def _index(rows: Array, items: int) -> tuple[Array, Array]:
    """Also blanks an item that comes twice in a row."""
    starts = np.zeros(items + 3, np.int64)
    for index in range(len(rows)):
        for place in range(rows.shape[1]):
            for earlier in range(place):
                if rows[index, earlier] == rows[index, place]:
                    rows[index, place] = items
            starts[rows[index, place] + 2] += 1
    starts, rows_of = np.cumsum(starts), np.zeros(rows.size + AHEAD, np.uint32)
    for index in range(len(rows)):
        for place in range(rows.shape[1]):
            rows_of[starts[rows[index, place] + 1]] = index * rows.shape[1]
            starts[rows[index, place] + 1] += 1
    return starts[:-1], rows_of


@inner
def _flip(state: State, item: int) -> None:
    cells, width, starts, rows_of, gain, picked = state
    step, own, nobody = 1 if picked[item] else -1, gain[item], len(gain) - 1
    picked[item] = 0
    for at in range(starts[item], starts[item + 1]):
        prefetch(cells, np.int64(rows_of[np.uint64(at + AHEAD)]))
        prefetch(cells, np.int64(rows_of[np.uint64(at + AHEAD)]) + width - 1)
        first, others, which = rows_of[np.uint64(at)], 0, 0
        for place in range(width):
            cell = cells[np.uint64(first + place)]
            others, which = others + picked[cell], which + picked[cell] * cell
        if others:
            gain[np.uint64(which if others == 1 else nobody)] += step
        else:
            for place in range(width):
                gain[cells[np.uint64(first + place)]] += step
    gain[item], picked[item] = own, step < 0


@kernel
def _settle(state: State, sizes: Array, order: Array, budget: float) -> None:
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
    state: State, sizes: Array, noise: Array, price: float, stiffness: float, over: float
) -> float:
    """Offer each item a flip, at a price that rises with the overspending, which it returns."""
    for item in range(len(sizes)):
        change = -sizes[item] if state.picked[item] else sizes[item]
        cost = (price + stiffness * (over + change / 2)) * change
        if cost - np.sign(change) * state.gain[item] < noise[item]:
            _flip(state, item)
            over += change
    return over


def hit_most(
    rows: Array, sizes: Array, budget: float, sweeps: int, random: np.random.Generator, watch: Watch
) -> tuple[Array, Array]:
    """The items picked and the others, each with those worth most first. This overwrites `rows`."""
    starts, rows_of = _index(rows, len(sizes))
    gain, picked = np.diff(starts).astype(np.int32), np.zeros(len(sizes) + 1, np.uint8)
    state = State(rows.view(np.uint32).ravel(), rows.shape[1], starts, rows_of, gain, picked)
    _settle(state, sizes, random.permutation(len(sizes)), budget)
    price, spread = (gain[:-1] / sizes).mean(), (gain[:-1] / sizes).std()
    stiffness, over = spread / (2 + budget / 50), float(sizes @ picked[:-1]) - budget
    for done, heat in enumerate(np.linspace(HOT, COLD, sweeps) * spread):
        watch.tick(f"annealing {len(sizes):,} orbits", done, sweeps)
        over = _sweep(state, sizes, random.exponential(heat, len(sizes)), price, stiffness, over)
        price += stiffness * over / 4
    _settle(state, sizes, np.argsort(-gain[:-1] / sizes, kind="stable"), budget)
    order = np.argsort(-gain[:-1] / sizes, kind="stable")
    return order[picked[order] > 0], order[picked[order] == 0]
