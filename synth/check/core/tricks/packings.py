"""The capacity of a shown set under a heckler.

An *order* is a display of one shown set. A *packing* is a list of orders, of which at most G can be
heckled into any one sight, where the magician has G guesses.

Theorem. The capacity of a shown set is the size of its largest packing.

Proof. Different situations with one shown set have different answers, so each of those that can
lead to a sight uses up one of its guesses.

A listed packing is a lower bound. For an upper bound, note that a swap keeps each card's turn. So
the orders fall into *parts* that share no sight, one for each way to give turns to the cards. Within
a part, a face with a turn acts as a face of its own. Each part is bounded in one of four ways.

- Volume. Each order uses a guess at each of its sights, and there are G for each sight.
- Plotkin. In a row of distinct cards, a swap of neighbours reverses one pair of cards. So with one
  guess and S such swaps, two orders of a packing disagree on at least 2S + 1 pairs. But of M orders,
  at most M²/4 pairs of orders disagree on any given pair of cards.
- Trial. Each order is tried in and out.
- A tree of cases. Its points are the sights, each with room for G, and its sets are the orders' sights.
"""

from collections import Counter
from itertools import combinations, combinations_with_replacement, product
from math import comb
from typing import NamedTuple

from synth.check.core.cases import PackingProblem, Points, check_tree
from synth.check.core.context import Context
from synth.check.core.tricks.rules import BLANK, Display, TrickRules
from synth.check.core.tricks.shapes import Cards, Shape, cards_with, shape_of
from synth.check.core.upgrade import tree_from_nodes
from synth.reading import Json, Tick, as_list, at_most, number, numbers, only, require
from synth.rules.orbits import orbit_of

MOST_ORDERS_TO_PACK = 5040
MOST_ORDERS_TO_TRY = 30
Capacity = tuple[int, int]
"""A lower and an upper bound on the capacity of one shown set."""
Reach = list[Points]
"""For each order, the sights that it can be heckled into. Both go by the same numbers."""


class PartBound(NamedTuple):
    """An upper bound on the packings of one part."""

    most: int
    searched: bool
    """It comes from trial or from a tree, so a certificate that claims less is at fault."""


def check_packings(
    rules: TrickRules, packings: Json, context: Context
) -> tuple[dict[Shape, Capacity], list[str]]:
    """Return the capacity of each shape that has a packing, and the bounds that lack evidence."""
    capacities = {}
    unchecked = []
    for packing in as_list(packings):
        shape = numbers(packing["shown"], 1)
        is_wanted = rules.swaps > 0 and shape not in capacities
        require(is_wanted, "packing", "a packing is given twice, or without a heckler")
        capacities[shape], steps = check_packing(rules, shape, packing, context.tick)
        unchecked += steps
    return capacities, unchecked


def check_packing(
    rules: TrickRules, shape: Shape, packing: Json, tick: Tick
) -> tuple[Capacity, list[str]]:
    """Check both bounds for one shape. Return them, and the upper one again if it lacks evidence."""
    only(packing, "shown orders at_most trees")
    claimed = number(packing["at_most"])
    require(sum(shape) == rules.shown, "packing", f"{list(shape)} is no shape of a shown set")
    cards = rules.blanks + cards_with(shape)
    # If the cards all differ, then all the parts are alike: pack one, and multiply afterwards.
    distinct = len(set(cards)) == rules.places
    turns = 1 if distinct else rules.rotations
    factor = rules.rotations**rules.places if distinct else 1

    orders = [read_order(order) for order in as_list(packing["orders"])]
    fit = len(orders) <= claimed and all(is_order_of(cards, turns, order) for order in orders)
    require(fit, "packing", f"the orders do not fit the shape {list(shape)}")
    complaint = f"a heckler can confuse the orders of {list(shape)}"
    require(is_packing(rules, orders, distinct), "packing", complaint)

    size = rules.count_orders(shape_of(cards), turns)
    if not distinct:
        at_most(size, MOST_ORDERS_TO_PACK, "orders to pack")
    complaint = f"the shape {list(shape)} has fewer orders than that"
    require(claimed <= rules.guesses * size, "packing", complaint)
    bound = bound_all_parts(rules, parts_of(cards, turns), orders, packing, tick)
    unchecked = []
    if claimed < bound.most:
        more = f"more than {claimed} orders of the shape {list(shape)} survive the heckler"
        require(not bound.searched, "packing", more)
        unchecked.append(f"That no {more} has no evidence.")
    return (len(orders) * factor, claimed * factor), unchecked


def read_order(given: Json) -> Display:
    """Read an order: a face and a turn for each place."""
    return tuple((number(face, BLANK), number(turn)) for face, turn in as_list(given))


def is_order_of(cards: Cards, turns: int, order: Display) -> bool:
    """Say whether an order lays out just these sorted cards, each with a turn below `turns`."""
    faces = tuple(sorted(face for face, _ in order))
    return faces == cards and all(turn < turns for _, turn in order)


def swaps_reverse_one_pair(rules: TrickRules) -> bool:
    """Say whether there is one guess, and the heckler swaps neighbours in a row read from one end."""
    in_a_row = rules.layout in ("row", "inline")
    return in_a_row and rules.swap_kind == "adjacent" and rules.guesses == 1


def refuse_many_sights(rules: TrickRules, orders: int, example: Display, what: str) -> None:
    """Refuse to heckle so many orders like this one, if that is too much work."""
    sights = orders * len(rules.sights(example))
    at_most(sights, 10**6, f"sights of {what}")
    at_most(sights * len(rules.group) * rules.places, 2 * 10**8, f"cards in the readings of {what}")


def is_packing(rules: TrickRules, orders: list[Display], distinct: bool) -> bool:
    """Say whether no sight can come from more of these orders than the magician has guesses."""
    at_most(len(orders), 20_000, "orders in a packing")
    if not orders:
        return True
    if distinct and swaps_reverse_one_pair(rules) and len(orders) < 200:
        # A long row has too many sights to list. Count the pairs on which two orders disagree.
        pairs = [set(combinations(order, 2)) for order in orders]
        return all(len(one - other) > 2 * rules.swaps for one, other in combinations(pairs, 2))
    refuse_many_sights(rules, len(orders), orders[0], "a packing")
    uses: Counter[Display] = Counter()
    for order in orders:
        uses.update(rules.sights(order))
    return max(uses.values()) <= rules.guesses


def parts_of(cards: Cards, turns: int) -> Counter[Shape]:
    """Count the parts by their shape, in which cards are alike if both face and turn agree."""
    choices = [combinations_with_replacement(range(turns), count) for count in shape_of(cards)]
    parts: Counter[Shape] = Counter()
    for turns_by_face in product(*choices):
        counts: list[int] = []
        for turns_of_one_face in turns_by_face:
            counts += shape_of(turns_of_one_face)
        parts[tuple(sorted(counts, reverse=True))] += 1
    return parts


def read_trees(given: Json, parts: Counter[Shape]) -> dict[Shape, Json]:
    """Return the tree for each shape of part that has one."""
    trees = {}
    for tree in as_list(given):
        only(tree, "cards nodes" if "nodes" in tree else "cards proof")
        part = numbers(tree["cards"])
        is_wanted = part in parts and part not in trees
        require(is_wanted, "packing", "a tree is given twice, or for cards that do not occur")
        trees[part] = tree
    return trees


def bound_all_parts(
    rules: TrickRules, parts: Counter[Shape], orders: list[Display], packing: Json, tick: Tick
) -> PartBound:
    """Add up the bounds on the parts, using the trees that are given for some."""
    trees = read_trees(packing.get("trees", []), parts)
    listed = Counter(shape_of(order) for order in orders)
    total = 0
    searched = True
    for part, alike in parts.items():
        if part in trees:
            most = bound_by_tree(rules, part, trees[part], listed[part] // alike, tick)
            bound = PartBound(most, searched=True)
        else:
            bound = bound_without_tree(rules, part, number(packing["at_most"]))
        total += alike * bound.most
        searched = searched and bound.searched
    return PartBound(total, searched)


def bound_by_tree(rules: TrickRules, part: Shape, tree: Json, listed: int, tick: Tick) -> int:
    """Check a tree for one shape of part, in which the packing lists so many orders."""
    number_of = number_orders(rules, part)
    reach = reach_of(rules, number_of)
    if "nodes" in tree:
        return check_tree(*tree_from_nodes(rules, number_of, reach, tree["nodes"], listed), tick)
    problem = PackingProblem([rules.guesses] * len(number_of), set(reach))
    return check_tree(problem, tree["proof"], tick)


def bound_without_tree(rules: TrickRules, part: Shape, claimed: int) -> PartBound:
    """Bound the packings of unturned cards of one shape, by the best other argument at hand."""
    size = rules.count_orders(part, 1)
    if len(part) == rules.places and size > MOST_ORDERS_TO_TRY:
        if swaps_reverse_one_pair(rules) and plotkin_excludes(rules, claimed + 1):
            return PartBound(claimed, searched=False)
        # By relabelling, every order of distinct cards has equally many sights.
        sights_of_each = len(rules.sights(cards_with(part)))
        return PartBound(rules.guesses * size // sights_of_each, searched=False)
    reach = reach_of(rules, number_orders(rules, part))
    if size <= MOST_ORDERS_TO_TRY and rules.guesses == 1:
        return PartBound(largest_packing([set(sights) for sights in reach]), searched=True)
    return PartBound(rules.guesses * size // min(map(len, reach)), searched=False)


def plotkin_excludes(rules: TrickRules, orders: int) -> bool:
    """Say whether a packing of so many orders would need more disagreements than there can be."""
    needed = comb(orders, 2) * (2 * rules.swaps + 1)
    possible = comb(rules.places, 2) * (orders**2 // 4)
    return needed > possible


def number_orders(rules: TrickRules, part: Shape) -> dict[Display, int]:
    """Number the orders of unturned cards of one shape lexicographically, unless they are too many."""
    cards = cards_with(part)
    size = rules.count_orders(part, 1)
    at_most(size, MOST_ORDERS_TO_PACK, "orders to pack")
    refuse_many_sights(rules, size, cards, "the orders to pack")
    return {order: index for index, order in enumerate(sorted(all_orders(rules, cards)))}


def reach_of(rules: TrickRules, number_of: dict[Display, int]) -> Reach:
    """List the sights of each order."""
    return [tuple(sorted(number_of[sight] for sight in rules.sights(order))) for order in number_of]


def all_orders(rules: TrickRules, cards: Cards) -> set[Display]:
    """Return the orders of these cards, each by its lowest reading.

    Swaps of neighbours lead from any order to any other, so follow those until nothing is new.
    """
    return set(orbit_of(rules.as_seen(cards), lambda order: rules.after_one_swap([order])))


def largest_packing(reach: list[set[int]]) -> int:
    """Return the most orders that share no sight, by trying the first order in and out."""
    if not reach:
        return 0
    first, *others = reach
    apart = [sights for sights in others if first.isdisjoint(sights)]
    return max(1 + largest_packing(apart), largest_packing(others))
