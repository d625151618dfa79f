"""Count the tables of a game that is no matching, as a model counter does.

Take each option of one row in turn, and strike out what it rules out. Split the rows that are left into
groups that share no sight, and remember the count of each group.

The magician's **replies** to a sight are the sets of as many answers as are allowed. An option's **needs**
give, for each of its sights, a mask of the replies that would suit it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from math import comb

from synth.errors import TooLargeError
from synth.model.matching import runs_of
from synth.runtime.watch import Watch
from synth.search.restricted.choices import Choices, Option

MOST_ROWS = 300
"""Each row takes two levels of recursion."""
MOST_REPLIES = 5000
MOST_STEPS = 10**7
"""The options that may be looked at, which takes about ten seconds."""

Needs = tuple[tuple[int, int], ...]
Row = tuple[tuple[Needs, int], ...]
"""Each of its different needs, with the number of options that have them."""


def count_tables(choices: Choices, watch: Watch) -> int:
    if len(choices.rows) > MOST_ROWS:
        raise TooLargeError(f"{len(choices.rows):,} rows")
    cover = choices.cover
    replies = []
    for guesses in runs_of(cover.guess_sight, cover.sights):
        size = min(cover.guesses, len(guesses))
        if comb(len(guesses), size) > MOST_REPLIES:
            raise TooLargeError(f"over {MOST_REPLIES:,} replies to one sight")
        replies.append(list(map(set, combinations(guesses, size))))

    def needs_of(option: Option) -> Needs:
        masks: dict[int, int] = {}
        for sight, right in (view for move in option for view in choices.views[move]):
            suiting = (at for at, reply in enumerate(replies[sight]) if reply.intersection(right))
            masks[sight] = masks.get(sight, -1) & sum(1 << at for at in suiting)
        return tuple(sorted(masks.items()))

    rows = [_row((needs_of(option), 1) for option in options) for options in choices.rows]
    return _Counter(watch).count_all(rows)


def _row(options: Iterable[tuple[Needs, int]]) -> Row:
    """Leave out the options that no reply suits, and add up those with the same needs."""
    counts: dict[Needs, int] = defaultdict(int)
    for needs, count in options:
        if all(mask for _, mask in needs):
            counts[needs] += count
    return tuple(sorted(counts.items()))


class _Counter:
    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self.steps = 0
        self.known: dict[tuple[Row, ...], int] = {}

    def count_all(self, rows: list[Row]) -> int:
        self.watch.tick("counting")
        self.steps += sum(map(len, rows))
        if self.steps > MOST_STEPS:
            raise TooLargeError(f"over {MOST_STEPS:,} steps")
        if not all(rows):
            return 0
        product = 1
        for group in sorted(_groups(rows), key=len):
            product = product and product * self.count_group(group)
        return product

    def count_group(self, rows: tuple[Row, ...]) -> int:
        if len(rows) == 1:
            return sum(count for _, count in rows[0])
        if rows not in self.known:
            first, *others = sorted(rows, key=len)
            total = 0
            for needs, count in first:
                total += count * self.count_all([_after(row, dict(needs)) for row in others])
            self.known[rows] = total
        return self.known[rows]


def _after(row: Row, taken: dict[int, int]) -> Row:
    """Keep only the replies that also suit an option which has been taken."""
    if not any(sight in taken for needs, _ in row for sight, _ in needs):
        return row
    return _row(
        (tuple([(sight, mask & taken.get(sight, -1)) for sight, mask in needs]), count)
        for needs, count in row
    )


def _groups(rows: list[Row]) -> Iterator[tuple[Row, ...]]:
    """Forget the sights that only one row can give, and group the rows that the others link."""
    sights_of = [{sight for needs, _ in row for sight, _ in needs} for row in rows]
    users = Counter(sight for sights in sights_of for sight in sights)
    private = {sight for sight, count in users.items() if count == 1}
    groups: list[tuple[set[int], list[Row]]] = []
    for row, sights in zip(rows, sights_of, strict=True):
        if not sights.isdisjoint(private):
            row = _row(
                (tuple([need for need in needs if need[0] not in private]), count)
                for needs, count in row
            )
        linked = [group for group in groups if not sights.isdisjoint(group[0])]
        groups = [group for group in groups if sights.isdisjoint(group[0])]
        members = [member for _, some in linked for member in some]
        groups.append((sights.union(*(shared for shared, _ in linked)), [*members, row]))
    return (tuple(sorted(members)) for _, members in groups)
