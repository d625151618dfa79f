"""Count the strategies of a trick a second way, with the displays of each shown set as a pool.

Positions that look alike are merged. Hands are taken in lexicographic order. Once those that start
with the cards a, b are done, the hands left cannot tell apart the cards from a + 1 to b, nor those
above b. Relabelling within these two ranges does not change the number of ways to finish.
"""

from collections import defaultdict
from collections.abc import Sequence

from synth.check.core.pools import MASK, Pool, Pools, Ways, place_rows, pooled
from synth.check.core.tricks.as_games import TrickGame
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards, shape_of
from synth.reading import Tick
from synth.rules.hands import Order, RowDemand, Situation


def obeys(rules: TrickRules, row: RowDemand, laid: Order) -> bool:
    """Whether a constraint lets its situation be laid out in this order."""
    if row.laid:
        matches = rules.as_seen(row.laid) == rules.as_seen(laid)
    else:
        matches = sorted([*row.hide, *shown_set(laid)]) == list(row.situation.hand)
    return matches if row.pinned else not matches


def shown_set(laid: Order) -> Cards:
    """Return the cards of an order, sorted, without its blanks."""
    return tuple(sorted(card for card, _ in laid if card >= 0))


def recount(rules: TrickRules, tick: Tick, cyclic: bool, constraints: Sequence[RowDemand]) -> int:
    """Count the strategies that obey the constraints: all of them, or only the cyclic ones."""
    ways = {0: 1}  # At first nothing is taken.
    if cyclic:
        pools = _pools_of_displays(rules, constraints, tick, cyclic=True)
        return sum(place_rows(pools, range(len(pools.rows)), ways, tick).values())

    cards_are_alike = rules.hides_freely and not rules.jokers
    pools = _pools_of_shown_sets(rules)
    done = 0
    if constraints:
        if cards_are_alike:
            constraints = _moved_to_the_front(constraints, rules.deck)
        done, ways = _place_constrained_rows(rules, constraints, pools, tick)
    rest = range(done, len(pools.rows))
    lowest_two = [hand[:2] for hand, _, _ in rules.situations()]
    offsets = pools.offsets()

    def merged(number: int, ways: Ways, still_open: list[Pool]) -> Ways:
        if not cards_are_alike or len(set(lowest_two[number : number + 2])) == 1:
            return ways
        open_sets = {shown: offsets[shown] for shown in still_open}
        return _merge_alike(ways, open_sets, lowest_two[number], tick)

    return sum(place_rows(pools, rest, ways, tick, merged).values())


# Listing the rows and the pools.


def _pools_of_shown_sets(rules: TrickRules) -> Pools:
    rows = []
    for hand, pick, _ in rules.situations():
        splits = rules.splits(hand)
        rows.append([splits[pick]] if pick else sorted(splits.values()))
    room = {}
    for shown in {shown for row in rows for shown in row}:
        room[shown] = rules.count_orders(shape_of(shown + rules.blanks), rules.rotations)
    return Pools(rows, room)


def _pools_of_displays(
    rules: TrickRules, constraints: Sequence[RowDemand], tick: Tick, cyclic: bool
) -> Pools:
    """List every move, and pool the displays by their shown set and the rows that can use them.

    If `cyclic`, a row is an orbit of situations under shifts, and takes a whole orbit of displays.
    """
    shifts = range(rules.deck if cyclic else 1)
    labels = [[(card + shift) % rules.faces for card in range(rules.faces)] for shift in shifts]
    rows = 0
    rows_by_display = defaultdict(list)
    for first in map(Situation._make, rules.situations()):
        tick("listing the displays", 0, 0)
        orbit = [_relabelled(first, label) for label in labels]
        if min(orbit) != first:
            continue
        own_constraints = [row for row in constraints if row.situation in orbit]
        for move in set(map(rules.as_seen, TrickGame(rules).moves(first))):
            # The move of the first situation fixes those of the others. It will do if each
            # situation gets one display, no two get the same, and they obey the constraints.
            displays = [rules.as_seen(_relaid(move, label)) for label in labels]
            pairs = set(zip(orbit, displays, strict=True))
            display_of = dict(pairs)
            if not len(pairs) == len(display_of) == len(set(displays)):
                continue
            if all(obeys(rules, row, display_of[row.situation]) for row in own_constraints):
                rows_by_display[min(displays)].append(rows)
        rows += 1
    users = rows_by_display.items()
    return pooled(rows, ((() if cyclic else shown_set(each), numbers) for each, numbers in users))


def _relabelled(situation: Situation, label: Sequence[int]) -> Situation:
    hand = tuple(sorted(label[card] for card in situation.hand))
    pick = tuple(sorted(label[card] for card in situation.pick))
    return Situation(hand, pick, situation.secret)


def _relaid(order: Order, label: Sequence[int]) -> Order:
    return tuple((card if card < 0 else label[card], turn) for card, turn in order)


def _moved_to_the_front(constraints: Sequence[RowDemand], deck: int) -> list[RowDemand]:
    """Relabel the deck so that the constraints are about its lowest cards, and so are done early."""
    mentioned = [card for row in constraints for card in row.situation.hand]
    new_order = list(dict.fromkeys([*mentioned, *range(deck)]))
    label = [new_order.index(card) for card in range(deck)]
    moved = []
    for pinned, situation, laid, hide in constraints:
        new_hide = tuple(label[card] for card in hide)
        moved.append(
            RowDemand(pinned, _relabelled(situation, label), _relaid(laid, label), new_hide)
        )
    return moved


# Counting.


def _place_constrained_rows(
    rules: TrickRules, constraints: Sequence[RowDemand], shown_sets: Pools, tick: Tick
) -> tuple[int, Ways]:
    """Place the rows up to the last with a constraint. Return their number, and the positions.

    These rows need finer pools. After them a shown set's displays are all alike again, so the loads
    of its pools are added up into a position of `shown_sets`.
    """
    situations = list(rules.situations())
    done = 1 + max(situations.index(row.situation) for row in constraints)
    fine = _pools_of_displays(rules, constraints, tick, cyclic=False)
    still_open = {shown for row in shown_sets.rows[done:] for shown in row}
    new_offsets = shown_sets.offsets()
    transfers = [
        (offset, new_offsets[shown])
        for (shown, _), offset in fine.offsets().items()
        if shown in still_open
    ]
    coarse_ways: Ways = defaultdict(int)
    for position, ways in place_rows(fine, range(done), {0: 1}, tick).items():
        coarse = sum(((position >> old) & MASK) << new for old, new in transfers)
        coarse_ways[coarse] += ways
    return done, coarse_ways


def _merge_alike(before: Ways, offsets: dict[Cards, int], lowest_two: Cards, tick: Tick) -> Ways:
    """Relabel each position, within the two ranges of cards, so that many alike become equal."""
    cards = sorted({card for shown in offsets for card in shown})
    range_of = {card: (card > lowest_two[0], card > lowest_two[1]) for card in cards}
    merged: Ways = defaultdict(int)
    for position, ways in before.items():
        tick("counting again", 0, 0)
        loads = []
        for shown, offset in offsets.items():
            load = (position >> offset) & MASK
            if load:
                loads.append((shown, load))
        weight = _weigh_cards(cards, loads)
        new_order = sorted((range_of[card], weight[card], card) for card in cards)
        label = {old: new for (_, _, old), new in zip(new_order, cards, strict=True)}
        relabelled = 0
        for shown, load in loads:
            relabelled += load << offsets[tuple(sorted([label[card] for card in shown]))]
        merged[relabelled] += ways
    return merged


def _weigh_cards(cards: list[int], loads: list[tuple[Cards, int]]) -> dict[int, int]:
    """Weigh each card by the loads around it, to sort the cards by.

    Any weights would give the right count. These tell most cards apart, and so merge the most.
    """
    weight = dict.fromkeys(cards, 1)
    for _ in range(2):
        earlier = dict(weight)
        for shown, load in loads:
            around = load**3 * sum(earlier[card] for card in shown)
            for card in shown:
                weight[card] += around**2
    return weight
