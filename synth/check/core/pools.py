"""Count the matchings of some rows into displays: row by row, in plain integers.

A *pool* is some displays that the same rows can use. A *position* says how many displays of each pool
are taken: its *load*. For each position we keep the number of ways to reach it. A row that joins a pool
multiplies those by the displays that are still free there.

Two things keep the positions few, and neither changes the count.

- A pool that no later row can use is forgotten.
- A position is dropped if one pool must leave more displays unused than there are to spare in all.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from synth.reading import Tick

BITS = 12
"""A position is one integer, with so many bits for the load of each pool."""
MASK = (1 << BITS) - 1

Pool = Any
Ways = dict[int, int]
"""For each position, the number of ways to reach it."""


class Pools(NamedTuple):
    """For each row in order, the pools that it can join; and the number of displays in each pool."""

    rows: list[list[Pool]]
    room: dict[Pool, int]

    def offsets(self) -> dict[Pool, int]:
        """For each pool, the bit of a position at which its load starts."""
        return {pool: BITS * number for number, pool in enumerate(sorted(self.room))}


def pooled(rows: int, displays: Iterable[tuple[Any, list[int]]]) -> Pools:
    """Pool the displays. Each comes as a label for its pool, and the rows that can use it."""
    room = Counter((label, tuple(users)) for label, users in displays)
    pools = Pools([[] for _ in range(rows)], room)
    for label, users in room:
        for row in users:
            pools.rows[row].append((label, users))
    return pools


def place_rows(
    pools: Pools,
    numbers: range,
    ways: Ways,
    tick: Tick,
    after_each: Callable[[int, Ways, list[Pool]], Ways] = lambda number, ways, still_open: ways,
) -> Ways:
    """Place the rows with these numbers, and return the ways to reach each position after them.

    `after_each` row, it may merge positions that can be finished in equally many ways.
    """
    rows, room = pools
    offsets = pools.offsets()
    spare = sum(room.values()) - len(rows)
    rows_to_come = Counter(pool for row in rows[numbers.start :] for pool in row)
    for number in numbers:
        row = rows[number]
        rows_to_come.subtract(row)
        closing = {pool for pool in row if not rows_to_come[pool]}
        open_bits = ~sum(MASK << offsets[pool] for pool in closing)
        least_loads = []
        for pool in row:
            least_load = room[pool] - rows_to_come[pool] - spare
            if least_load > 0:
                least_loads.append((offsets[pool], least_load))

        after: Ways = defaultdict(int)
        for pool in row:
            tick("counting again", number, len(rows))
            join_pool(ways, after, offsets[pool], room[pool], least_loads, open_bits)
        ways = after_each(number, after, list(+rows_to_come))
    return ways


def join_pool(
    before: Ways,
    after: Ways,
    offset: int,
    displays: int,
    least_loads: list[tuple[int, int]],
    open_bits: int,
) -> None:
    """Add to `after` the ways in which one more row takes a display of the pool at this offset."""
    one_more = 1 << offset
    for old_position, ways in before.items():
        free = displays - ((old_position >> offset) & MASK)
        if free:
            position = old_position + one_more
            for other_offset, least_load in least_loads:
                if (position >> other_offset) & MASK < least_load:
                    break
            else:  # No pool has fallen too far behind.
                after[position & open_bits] += ways * free
