"""Count the strategies a second way: hand by hand, in plain integers, and merge positions that look alike.

Hands are taken in lexicographic order. Once those that start with the cards a, b are done, the hands
left cannot tell apart the cards from a + 1 to b, nor those above b. Relabelling within these two
ranges does not change the number of ways to finish.
"""

from collections import Counter, defaultdict

from synth.check.table_rules import TableRules
from synth.referee.check import Cards, shape_of
from synth.runtime.watch import Watch
from synth.trick import Trick

BITS = 12
"""A position is one integer, with so many bits for the load of each shown set."""
MASK = (1 << BITS) - 1


def recount(trick: Trick, watch: Watch) -> int:
    rules, rows = TableRules(trick, "hidden chooser layout rotations secret copies hide jokers"), []
    for hand, pick, _ in rules.situations():
        splits = rules.splits(hand)
        rows.append((hand[:2], [splits[pick]] if pick else sorted(splits.values())))
    to_come = Counter(shown for _, options in rows for shown in options)
    at = {shown: BITS * number for number, shown in enumerate(sorted(to_come))}
    room = {
        shown: rules.count_orders(shape_of(shown + rules.blanks), rules.rotations) for shown in at
    }
    spare = sum(room.values()) - len(rows)
    positions = {0: 1}
    for done, (lowest, options) in enumerate(rows):
        to_come.subtract(options)
        still_open = ~sum(MASK << at[shown] for shown in options if not to_come[shown])
        least = [
            (at[shown], need)
            for shown in options
            if (need := room[shown] - to_come[shown] - spare) > 0
        ]
        after: dict[int, int] = defaultdict(int)
        for shown in options:
            watch.tick("counting again", done, len(rows))
            place, orders = at[shown], room[shown]
            for position, ways in positions.items():
                if free := orders - (position >> place & MASK):
                    position += 1 << place
                    for other, need in least:
                        if position >> other & MASK < need:
                            break
                    else:
                        after[position & still_open] += ways * free
        positions = after
        if (
            not (trick.hide or trick.jokers)
            and done + 1 < len(rows)
            and rows[done + 1][0] != lowest
        ):
            open_sets = {shown: place for shown, place in at.items() if to_come[shown]}
            positions = _merge_alike(positions, open_sets, lowest, watch)
    return sum(positions.values())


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
