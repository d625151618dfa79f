"""Look for a face-down strategy for a hand of four on uneven circles, under random symmetries.

    python experiments/hand4_below.py DECK SECONDS [SEED]

Each trial splits the cards into circles of 6 to 9, and draws a group that permutes equal circles
and the cards of blocks within them. Annealing picks orbits of triples. Its load is the share of the
all-face-up displays that the hands left need. The best trials are then annealed card by card, and a
strategy is saved as hand4-deckDECK.npz, for `synth verify`. While displays are too few, the share
unserved is only that shortfall: a flow may leave far more.
"""

import sys
import time
from math import comb
from pathlib import Path

import numba
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from synth import Conventions, Trick
from synth.files.tables import save
from synth.model.face_down.layer_table import LayerTable
from synth.runtime.watch import Watch
from synth.search.face_down.layer_search import pairs_round
from synth.search.face_down.layers import LayerBuilder, share_out

BLOCKS = {6: [[6], [3, 3]], 7: [[7], [7], [3, 4]], 8: [[8], [8], [4, 4]], 9: [[9]]}


def draw_circles(cards, random):
    """Draw the sizes of 12 to 14 circles that hold just so many cards."""
    while True:
        sizes = random.choice(
            [6, 7, 8, 9], random.integers(12, 15), p=random.dirichlet([0.3, 3, 2, 0.1])
        )
        if sizes.sum() == cards:
            return np.sort(sizes)


def draw_generators(sizes, random):
    """Draw permutations of the cards that keep the joined pairs, and give the order of the first.

    All pairs of a circle of 7 are joined, and all but the opposite ones of a circle of 8.
    """
    starts, cards, found = np.cumsum(sizes) - sizes, sizes.sum(), []
    order, shift = random.choice([1, 2, 3, 3, 4, 5, 6, 11, 12, 13]), np.arange(cards)
    for size in np.unique(sizes):
        circles = starts[sizes == size]
        for ring in circles[: len(circles) // order * order].reshape(-1, order):
            blocks = BLOCKS[size][random.integers(len(BLOCKS[size]))]
            for start, after in zip(ring, np.roll(ring, 1), strict=True):
                shift[start : start + size] = np.arange(after, after + size)
                found += turns(cards, start, size, blocks)
        for start in circles[len(circles) // order * order :]:
            found += turns(cards, start, size, BLOCKS[size][random.integers(len(BLOCKS[size]))])
    return [shift, *found], order


def turns(cards, start, size, blocks):
    """Yield a turn of the whole circle, or else one of its odd places and one of its even."""
    places = np.arange(size)
    for block in [places] if len(blocks) == 1 else [places[1::2], places[::2]]:
        turn = np.arange(cards)
        turn[start + block] = start + np.roll(block, 1)
        yield turn


def orbits(ranking, sets, generators):
    """Give each set the number of its orbit under the generators."""
    ranks, count = ranking.ranks(sets), ranking.count
    images = [ranking.ranks(np.sort(g[sets], axis=0)) for g in generators]
    edges = (np.tile(ranks, len(images)), np.concatenate(images))
    labels = connected_components(
        coo_array((np.ones(len(edges[0]), bool), edges), (count, count)), False
    )[1]
    return np.unique(labels[ranks], return_inverse=True)[1]


@numba.njit
def anneal(starts, rows_of, weights, sizes, budget, pairs, room, stiffness, moves, heat, seed):
    """Pick orbits of triples at the least cost, and return that cost and the choice.

    The cost is the hands left, less the 6 guesses of each free triple. A picked triple adds 25 up
    to the budget and 45 beyond it, and a pair that must pay for more than 6 triples adds a penalty.
    """
    np.random.seed(seed)
    cover, picked, used = np.zeros(len(weights), np.int8), np.zeros(len(sizes), np.bool_), 0.0
    cost, least, best = weights.sum() - 6.0 * sizes.sum(), np.inf, picked.copy()
    pair, load = np.zeros(2, np.int64), np.zeros(len(room))
    for move in range(moves):
        pair[0], pair[1] = np.random.randint(len(sizes)), np.random.randint(len(sizes))
        while move % 2 and used and picked[pair[0]] == picked[pair[1]]:
            pair[1] = np.random.randint(len(sizes))
        before = cost + max(25 * (used - budget), 45 * (used - budget))
        for undo in range(2):
            for item in pair[: 1 + move % 2]:
                step = -1 if picked[item] else 1
                picked[item], used, cost = (
                    step > 0,
                    used + step * sizes[item],
                    cost + 6 * step * sizes[item],
                )
                for facet in pairs[item]:
                    cost -= stiffness * room[facet] * max(load[facet] - 6, 0) ** 2
                    load[facet] += step * sizes[item] / (3 * room[facet])
                    cost += stiffness * room[facet] * max(load[facet] - 6, 0) ** 2
                for row in rows_of[starts[item] : starts[item + 1]]:
                    cover[row] += step
                    cost -= step * weights[row] * (cover[row] == (step > 0))
            after = cost + max(25 * (used - budget), 45 * (used - budget))
            if undo or after - before < np.random.exponential(heat * 0.1 ** (move / moves)):
                break
        if after < least:
            least, best = after, picked.copy()
    return least, best


def trial(trick, random):
    """Anneal under one random symmetry. Return the load, a description, the layers and the triples."""
    sizes = draw_circles(trick.deck - 1, random)
    layers = LayerBuilder(trick, trick.deck - 1, 1, random, Watch())
    rings = np.split(np.arange(layers.points), np.cumsum(sizes)[:-1])
    layers.add_named(pairs_round(rings, 3))
    generators, order = draw_generators(sizes, random)
    triples, hands = layers.unserved(3), layers.unserved(4)
    orbit = orbits(layers.ranking(3), triples, generators)
    orbit_at = np.zeros(comb(layers.points, 3), np.int64)
    orbit_at[layers.ranking(3).ranks(triples)] = orbit
    rows = np.sort(orbit_at[layers.facets(hands)], axis=0)
    _, first, weights = np.unique(
        np.ravel_multi_index(rows, [orbit.max() + 1] * 4), return_index=True, return_counts=True
    )
    items, counts = rows[:, first].T.ravel(), np.bincount(orbit)
    starts = np.append(0, np.bincount(items, minlength=len(counts)).cumsum())
    budget = 6 * np.count_nonzero(~layers.served[2])
    free, pair_at = layers.unserved(2), np.zeros(comb(layers.points, 2), np.int64)
    pair_at[layers.ranking(2).ranks(free)] = pair_orbit = orbits(
        layers.ranking(2), free, generators
    )
    facets = pair_at[layers.facets(triples[:, np.unique(orbit, return_index=True)[1]])].T.copy()
    stiffness = random.choice([0.3, 1, 3])
    state = (
        starts,
        np.argsort(items) // 4,
        weights,
        counts,
        budget,
        facets,
        np.bincount(pair_orbit),
        stiffness,
    )
    _, picked = min(
        (
            anneal(
                *state, 3000 * len(counts), 3.0 * np.median(counts[orbit]), random.integers(2**31)
            )
            for _ in range(3)
        ),
        key=lambda found: found[0],
    )
    wanted = triples[:, picked[orbit]]
    paid = share_out(layers.facets(wanted), 1, 6).any(axis=0)
    served = np.zeros(len(orbit_at), bool)
    served[layers.ranking(3).ranks(wanted[:, paid])] = True
    left = np.count_nonzero(~served[layers.facets(hands)].any(axis=0)) - 25 * (budget - paid.sum())
    load = left / (6 * (counts.sum() - budget))
    return (
        load,
        f"circles {''.join(map(str, sizes))}, order {order}, {len(counts)} orbits, stiffness {stiffness}",
        layers,
        wanted,
    )


def main(deck, seconds, seed=0):
    trick, random = Trick(deck, 4, face_down=True), np.random.default_rng(seed)
    end, best = time.monotonic() + seconds, np.inf
    while time.monotonic() < end:
        load, about, layers, wanted = trial(trick, random)
        best = min(best, load)
        print(f"{load:.4f} (best {best:.4f}): {about}", flush=True)
        if load < min(best + 0.003, 1.015):
            layers.choose_near(wanted, 10**9)
            left = layers.finish()
            print(f"  card by card, {left:.4f} unserved", flush=True)
            if not left:
                table = LayerTable(trick, 1, 1, layers.layers)
                return save(Path(f"hand4-deck{deck}.npz"), table, Watch(), Conventions())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
