"""Count the strategies a second way: hand by hand, in plain integers, and merge positions that look alike.

Hands are taken in lexicographic order. Once those that start with the cards a, b are done, the hands
left cannot tell apart the cards from a + 1 to b, nor those above b. Relabelling within these two
ranges does not change the number of ways to finish.
"""

from collections import Counter, defaultdict
from itertools import combinations, combinations_with_replacement

from synth.check.counts import layouts
from synth.check.rules import Rules
from synth.runtime.watch import Watch
from synth.trick import Trick

Cards = tuple[int, ...]
BITS = 12
"""A position is one integer, with so many bits for the load of each shown set."""
MASK = (1 << BITS) - 1


def recount(trick: Trick, watch: Watch) -> int:
    rules, rows = Rules(trick), []
    for hand in drawable_hands(trick):
        left = sorted(
            {tuple(c for p, c in enumerate(hand) if p not in pick) for pick in rules.picks}
        )
        choices = [[shown] for shown in left] if rules.audience else [left]
        rows += [(hand[:2], options) for options in choices] * trick.secret
    to_come = Counter(shown for _, options in rows for shown in options)
    at = {shown: BITS * number for number, shown in enumerate(sorted(to_come))}
    room = {shown: layouts(rules, tuple(Counter(shown).values())) for shown in at}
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
        if not trick.hide and done + 1 < len(rows) and rows[done + 1][0] != lowest:
            open_sets = {shown: place for shown, place in at.items() if to_come[shown]}
            positions = _merge_alike(positions, open_sets, lowest, watch)
    return sum(positions.values())


def drawable_hands(trick: Trick) -> list[Cards]:
    if trick.copies == 1:
        return list(combinations(range(trick.deck), trick.hand))
    drawn = combinations_with_replacement(range(trick.deck), trick.hand)
    return [hand for hand in drawn if max(Counter(hand).values()) <= trick.copies]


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
