"""Count the strategies a second way: hand by hand, in plain integers, and merge positions that look alike.

Hands are taken in lexicographic order. Once those that start with the cards a, b are done, the hands
left cannot tell apart the cards from a + 1 to b, nor those above b. Relabelling within these two
ranges does not change the number of ways to finish.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from synth.check.constraints import RowDemand
from synth.check.table_rules import TableRules
from synth.hands import Order, Situation
from synth.referee.shapes import Cards, shape_of
from synth.runtime.watch import Watch
from synth.support import ONE_ROW_A_DISPLAY
from synth.trick import Trick

BITS = 12
"""A position is one integer, with so many bits for the load of each shown set."""
MASK = (1 << BITS) - 1


Listed = tuple[list[tuple[Cards, list[Any]]], dict[Any, int]]
"""Each row's lowest two cards and the pools that it can join, and the displays in each pool."""


def _by_shown_sets(rules: TableRules) -> Listed:
    rows = []
    for hand, pick, _ in rules.situations():
        splits = rules.splits(hand)
        rows.append((hand[:2], [splits[pick]] if pick else sorted(splits.values())))
    sets = {shown for _, options in rows for shown in options}
    return rows, {s: rules.count_orders(shape_of(s + rules.blanks), rules.rotations) for s in sets}


def _by_displays(
    rules: TableRules, cyclic: bool, constraints: Sequence[RowDemand], watch: Watch
) -> Listed:
    """A move of the first situation of an orbit fixes those of the others. It will do if they are
    consistent, all differ, and obey the constraints. A pool is a shown set and the rows that it can serve."""
    shifts, takers, rows = range(rules.deck if cyclic else 1), defaultdict(list), list[Cards]()
    labels = [[(card + by) % rules.faces for card in range(rules.faces)] for by in shifts]
    for first in map(Situation._make, rules.situations()):
        watch.tick("listing the displays")
        if min(orbit := [_relabelled(first, label) for label in labels]) != first:
            continue
        own = [row for row in constraints if row.situation in orbit]
        for move in set(map(rules.as_seen, rules.trick.moves(first))):
            laid = [rules.as_seen(_relaid(move, label)) for label in labels]
            given = dict(pairs := set(zip(orbit, laid, strict=True)))
            if len(pairs) == len(given) == len(set(laid)) and all(
                row.is_obeyed_by(rules, given[row.situation]) for row in own
            ):
                takers[min(laid)].append(len(rows))
        rows.append(first.hand[:2])
    room = Counter(
        (tuple(sorted(c for c, _ in laid if c >= 0)) * (not cyclic), tuple(served))
        for laid, served in takers.items()
    )
    return [
        (lowest, [pool for pool in room for row in pool[1] if row == at])
        for at, lowest in enumerate(rows)
    ], room


def _relabelled(situation: Situation, label: Sequence[int]) -> Situation:
    hand, pick = (tuple(sorted(label[card] for card in cards)) for cards in situation[:2])
    return Situation(hand, pick, situation.secret)


def _relaid(order: Order, label: Sequence[int]) -> Order:
    return tuple((card if card < 0 else label[card], turn) for card, turn in order)


def _moved_to_the_front(rows: Sequence[RowDemand], deck: int) -> list[RowDemand]:
    named = list(
        dict.fromkeys([*(card for row in rows for card in row.situation.hand), *range(deck)])
    )
    label = list(map(named.index, range(deck)))
    return [
        RowDemand(
            row.pinned,
            _relabelled(row.situation, label),
            _relaid(row.laid, label),
            tuple(label[c] for c in row.hide),
        )
        for row in rows
    ]


def recount(
    trick: Trick, watch: Watch, cyclic: bool = False, constraints: Sequence[RowDemand] = ()
) -> int:
    rules = TableRules(trick, ONE_ROW_A_DISPLAY)
    if cyclic:
        return sum(_place(*_by_displays(rules, True, constraints, watch), {0: 1}, watch).values())
    alike, (rows, room) = not (trick.hide or trick.jokers), _by_shown_sets(rules)
    done, positions = 0, Counter({0: 1})
    if constraints:  # Past the last of their rows, a shown set's displays are all alike again.
        constraints = _moved_to_the_front(constraints, trick.deck) if alike else constraints
        done = 1 + max(map(list(rules.situations()).index, (row.situation for row in constraints)))
        early, pools = _by_displays(rules, False, constraints, watch)
        at, still_open, positions = (
            _places(room),
            {s for _, sets in rows[done:] for s in sets},
            Counter(),
        )
        moves = [
            (place, at[pool[0]]) for pool, place in _places(pools).items() if pool[0] in still_open
        ]
        for position, ways in _place(early, pools, {0: 1}, watch, stop=done).items():
            positions[sum((position >> old & MASK) << new for old, new in moves)] += ways
    return sum(_place(rows, room, positions, watch, done, merge=alike).values())


def _places(room: dict[Any, int]) -> dict[Any, int]:
    return {pool: BITS * number for number, pool in enumerate(sorted(room))}


def _place(
    rows: list[tuple[Cards, list[Any]]],
    room: dict[Any, int],
    positions: dict[int, int],
    watch: Watch,
    start: int = 0,
    stop: int | None = None,
    merge: bool = False,
) -> dict[int, int]:
    """The ways to reach each position, once these rows are placed too."""
    to_come, at = Counter(pool for _, options in rows[start:] for pool in options), _places(room)
    spare = sum(room.values()) - len(rows)
    for done, (lowest, options) in list(enumerate(rows))[start:stop]:
        to_come.subtract(options)
        still_open = ~sum(MASK << at[pool] for pool in set(options) if not to_come[pool])
        least = [
            (at[pool], need) for pool in options if (need := room[pool] - to_come[pool] - spare) > 0
        ]
        after: dict[int, int] = defaultdict(int)
        for pool in options:
            watch.tick("counting again", done, len(rows))
            place, orders = at[pool], room[pool]
            for position, ways in positions.items():
                if free := orders - (position >> place & MASK):
                    position += 1 << place
                    for other, need in least:
                        if position >> other & MASK < need:
                            break
                    else:
                        after[position & still_open] += ways * free
        positions = after
        if merge and done + 1 < len(rows) and rows[done + 1][0] != lowest:
            open_sets = {shown: place for shown, place in at.items() if to_come[shown]}
            positions = _merge_alike(positions, open_sets, lowest, watch)
    return positions


def _merge_alike(
    positions: dict[int, int], at: dict[Cards, int], lowest: Cards, watch: Watch
) -> dict[int, int]:
    """Relabel the cards in order of the loads around them. Any relabelling would be sound."""
    cards = sorted({card for shown in at for card in shown})
    merged: dict[int, int] = defaultdict(int)
    for position, ways in positions.items():
        watch.check_time()
        loads = [(shown, load) for shown, place in at.items() if (load := position >> place & MASK)]
        weight = dict.fromkeys(cards, 1)
        for _ in range(2):
            before = dict(weight)
            for shown, load in loads:
                around = load**3 * sum(before[card] for card in shown)
                for card in shown:
                    weight[card] += around**2
        label = dict(
            zip(
                sorted(cards, key=lambda c: (c > lowest[0], c > lowest[1], weight[c])),
                cards,
                strict=True,
            )
        )
        merged[
            sum(load << at[tuple(sorted(label[c] for c in shown))] for shown, load in loads)
        ] += ways
    return merged
