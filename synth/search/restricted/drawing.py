"""Get many strategies from the same pools: by a random walk, or all of them in turn."""

from collections.abc import Iterator
from itertools import chain, count, islice

import numpy as np

from synth.model.matching import groups
from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.search.restricted.pools import Pools, Taken

STEPS_PER_ROW = 8
FEWEST_STEPS = 200
"""With these, two tables in a row differ in as many rows as two that lie far apart in the walk."""
NOBODY = -1


def deal(pools: Pools, edges: Array, random: np.random.Generator) -> Taken:
    """Given each row's edge, give the rows of each pool distinct displays, uniformly.

    The rows of a pool queue, and each draws a place among the displays that those before it have left.
    """
    pool = pools.pool_of[edges]
    queued = np.argsort(pool, kind="stable")
    pool = pool[queued]
    capacity = pools.sizes[pool]
    numbers = np.empty(len(edges), np.int64)
    for load, members in groups(np.bincount(pool)[pool]):
        queues = members.reshape(-1, load).T  # A column for each pool with this load.
        drawn = random.integers(capacity[queues] - np.arange(load)[:, None])
        for earlier in reversed(range(load - 1)):
            later = drawn[earlier + 1 :]
            later += later >= drawn[earlier]
        numbers[queued[queues]] = drawn
    return Taken(edges, numbers)


def walk(pools: Pools, start: Taken, random: np.random.Generator, watch: Watch) -> Iterator[Taken]:
    """Yield strategies without end, by a random walk from a first one.

    A row gives up its display and takes a random one, whose owner must then do the same. Every
    strategy can be reached so, but they need not be equally likely. The loop is hot, so it works
    on plain lists, with the displays of all the pools numbered in one series.
    """
    capacity = pools.sizes
    first_display = (np.cumsum(capacity) - capacity)[pools.pool_of]
    # An option is an edge, the first display of its pool, and the size of that pool.
    all_options = zip(count(), first_display.tolist(), capacity[pools.pool_of].tolist())
    options = [list(islice(all_options, len(edges))) for edges in pools.edges]
    edge_of = start.edges.tolist()
    display_of = (first_display[start.edges] + start.numbers).tolist()
    rows = len(options)
    owner = dict(zip(display_of, range(rows), strict=True))
    fractions = _fractions(random, watch)
    while True:
        steps = FEWEST_STEPS + STEPS_PER_ROW * rows
        row = NOBODY
        for fraction in fractions:
            if row == NOBODY:
                if steps <= 0:
                    break
                row = int(next(fractions) * rows)
                owner[display_of[row]] = NOBODY
            steps -= 1
            own = options[row]
            # The whole part picks the edge, and what is left over picks the display.
            scaled = fraction * len(own)
            option = int(scaled)
            edge_of[row], first, size = own[option]
            display_of[row] = display = first + int((scaled - option) * size)
            ousted = owner.get(display, NOBODY)
            owner[display] = row
            row = ousted
        yield deal(pools, np.array(edge_of), random)


def _fractions(random: np.random.Generator, watch: Watch) -> Iterator[float]:
    """Give numbers from 0 to 1 without end. NumPy is slow at one number at a time."""

    def batch() -> list[float]:
        watch.tick("mixing the table")
        return list(random.random(10_000).tolist())

    return chain.from_iterable(iter(batch, None))


def every_choice(pools: Pools, watch: Watch) -> Iterator[Taken]:
    """Yield every strategy once, by backtracking."""
    chosen: dict[tuple[int, int], tuple[int, int]] = {}  # By display, in the order of the rows.

    def free_choices(row: int) -> Iterator[tuple[int, int]]:
        for at, edge in enumerate(pools.edges[row], pools.starts[row]):
            for number in range(pools.capacity[edge.node]):
                if (edge.node, number) not in chosen:
                    yield at, number

    untried = [free_choices(0)]
    while untried:
        watch.tick("listing every strategy")
        if len(chosen) == len(untried):  # The last row takes back its choice.
            chosen.popitem()
        choice = next(untried[-1], None)
        if choice is None:
            untried.pop()
            continue
        at, number = choice
        chosen[pools.all_edges[at].node, number] = choice
        if len(chosen) < len(pools.edges):
            untried.append(free_choices(len(chosen)))
        else:
            yield Taken(*np.array(list(chosen.values())).T)
