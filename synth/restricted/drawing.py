"""Many strategies of one family: by a random walk, or all of them in turn."""

from collections import Counter
from collections.abc import Iterator
from random import Random

import numpy as np

from synth.restricted.pools import Choice, Edge, Pools
from synth.runtime.watch import Watch

STEPS_PER_ROW, FEWEST_STEPS = 8, 2000


def deal(edges: list[Edge], capacity: list[int], random: np.random.Generator) -> list[Choice]:
    """Give the rows of each pool distinct displays, uniformly."""
    loads = Counter(edge.pool for edge in edges)
    dealt = {
        pool: random.choice(capacity[pool], load, replace=False).tolist()
        for pool, load in loads.items()
    }
    return [(edge, dealt[edge.pool].pop()) for edge in edges]


def walk(
    pools: Pools, start: list[Choice], random: np.random.Generator, watch: Watch
) -> Iterator[list[Choice]]:
    """A row gives up its display and takes a random one, whose owner must then do the same.

    Every strategy can be reached so, but they need not be equally likely.
    """
    chosen, quick = list(start), Random(int(random.integers(2**63)))
    owner = {(edge.pool, number): row for row, (edge, number) in enumerate(chosen)}
    while True:
        steps = 0
        while steps < FEWEST_STEPS + STEPS_PER_ROW * len(chosen):
            row: int | None = (first := quick.randrange(len(chosen)))
            del owner[chosen[first][0].pool, chosen[first][1]]
            while row is not None:
                if not (steps := steps + 1) % 10_000:
                    watch.tick("mixing the table")
                edge = quick.choice(pools.edges[row])
                display = edge.pool, quick.randrange(pools.capacity[edge.pool])
                chosen[row], ousted = (edge, display[1]), owner.get(display)
                owner[display], row = row, ousted
        yield deal([edge for edge, _ in chosen], pools.capacity, random)


def every_choice(pools: Pools, watch: Watch) -> Iterator[list[Choice]]:
    """By backtracking."""

    def options(row: int) -> Iterator[Choice]:
        return ((edge, n) for edge in pools.edges[row] for n in range(pools.capacity[edge.pool]))

    chosen: dict[tuple[int, int], Choice] = {}
    untried = [options(0)]
    while untried:
        watch.tick("listing every strategy")
        if len(chosen) == len(untried):
            chosen.popitem()
        choice = next((c for c in untried[-1] if (c[0].pool, c[1]) not in chosen), None)
        if choice is None:
            untried.pop()
            continue
        chosen[choice[0].pool, choice[1]] = choice
        if len(chosen) < len(pools.edges):
            untried.append(options(len(chosen)))
        else:
            yield list(chosen.values())
