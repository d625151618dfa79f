"""Get many strategies from the same pools: by a random walk, or all of them in turn."""

from collections import Counter
from collections.abc import Iterator, Mapping
from random import Random

import numpy as np

from synth.runtime.watch import Watch
from synth.search.restricted.pools import Choice, Pools
from synth.search.restricted.space import Edge

STEPS_PER_ROW = 8
FEWEST_STEPS = 2000


def deal(
    edges: list[Edge], capacity: Mapping[int, int], random: np.random.Generator
) -> list[Choice]:
    """Given each row's edge, give the rows of each pool distinct displays, uniformly."""
    loads = Counter(edge.node for edge in edges)
    dealt = {
        pool: random.choice(capacity[pool], load, replace=False).tolist()
        for pool, load in loads.items()
    }
    return [(edge, dealt[edge.node].pop()) for edge in edges]


def walk(
    pools: Pools, start: list[Choice], random: np.random.Generator, watch: Watch
) -> Iterator[list[Choice]]:
    """Yield strategies without end, by a random walk from a first one.

    A row gives up its display and takes a random one, whose owner must then do the same. Every
    strategy can be reached so, but they need not be equally likely.
    """
    chosen = list(start)
    quick_random = Random(int(random.integers(2**63)))  # NumPy is slow at one number at a time.
    owner = {(edge.node, number): row for row, (edge, number) in enumerate(chosen)}
    while True:
        steps = 0
        while steps < FEWEST_STEPS + STEPS_PER_ROW * len(chosen):
            first = quick_random.randrange(len(chosen))
            edge, number = chosen[first]
            del owner[edge.node, number]
            row: int | None = first
            while row is not None:
                steps += 1
                if steps % 10_000 == 0:
                    watch.tick("mixing the table")
                edge = quick_random.choice(pools.edges[row])
                number = quick_random.randrange(pools.capacity[edge.node])
                ousted = owner.get((edge.node, number))
                chosen[row] = edge, number
                owner[edge.node, number] = row
                row = ousted
        yield deal([edge for edge, _ in chosen], pools.capacity, random)


def every_choice(pools: Pools, watch: Watch) -> Iterator[list[Choice]]:
    """Yield every strategy once, by backtracking."""
    chosen: dict[tuple[int, int], Choice] = {}  # By display, in the order of the rows.

    def free_choices(row: int) -> Iterator[Choice]:
        for edge in pools.edges[row]:
            for number in range(pools.capacity[edge.node]):
                if (edge.node, number) not in chosen:
                    yield edge, number

    untried = [free_choices(0)]
    while untried:
        watch.tick("listing every strategy")
        if len(chosen) == len(untried):  # The last row takes back its choice.
            chosen.popitem()
        choice = next(untried[-1], None)
        if choice is None:
            untried.pop()
            continue
        edge, number = choice
        chosen[edge.node, number] = choice
        if len(chosen) < len(pools.edges):
            untried.append(free_choices(len(chosen)))
        else:
            yield list(chosen.values())
