"""The largest set of orders that a heckler cannot confuse, and the evidence that none is larger."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, count, product
from math import comb

from synth.errors import TooLargeError
from synth.hands import DOWN, Cards, Order
from synth.model.orders import Shape, count_orders, shape_of
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import spell

pack_part = deferred("synth.methods.packing_search:pack_part")

MOST_ORDERS, MOST_CHOSEN = 5040, 20_000
Tree = list[int | list[int]]
"""A search tree: see docs/formats.md."""


@dataclass(frozen=True)
class Packing:
    """Orders of the faces 0, 1, ... that stay apart, and a bound on how many could."""

    orders: list[Order]
    at_most: int
    turnings: int
    """Distinct cards keep their turns through any swap, so each order stands for this many."""
    trees: dict[Shape, Tree]


@dataclass(frozen=True)
class Part:
    """The same for cards with no turns."""

    rows: list[Cards]
    at_most: int
    tree: Tree | None = None


def plotkin_bound(trick: Trick) -> int | None:
    """Of M orders of distinct cards, at most M²/4 pairs disagree on which of two cards is first."""
    pairs, apart = comb(trick.places, 2), 2 * trick.swaps + 1
    if not has_distance(trick) or 2 * apart <= pairs:
        return None
    return next(m - 1 for m in count(2) if comb(m, 2) * apart > pairs * (m * m // 4))


def has_distance(trick: Trick) -> bool:
    """Whether two orders stay apart exactly if they disagree on over 2S pairs of cards."""
    return (
        trick.guesses == 1 and trick.layout in ("row", "inline") and trick.swap_kind == "adjacent"
    )


def pack(
    trick: Trick, shape: Shape, watch: Watch, known: dict[tuple[Shape, bool], Part]
) -> Packing:
    """Swaps keep each card's turn, so each choice of turns is packed apart. `known` keeps those."""
    faces = Counter({DOWN: trick.places - trick.shown} | dict(enumerate(shape)))
    distinct = max(faces.values()) == 1
    plain, turns = replace(trick, rotations=1), 1 if distinct else trick.rotations
    size = count_orders(plain if distinct else trick, shape)
    if size > MOST_ORDERS and not (distinct and has_distance(trick)):
        raise TooLargeError(
            f"too large: --swaps needs a packing of {spell(size)} orders, and the most is {MOST_ORDERS:,}"
        )
    orders, at_most, trees = [], 0, dict[Shape, Tree]()
    for turned in product(
        *(combinations_with_replacement(range(turns), n) for n in faces.values())
    ):
        cards = Counter(
            (face, turn) for face, some in zip(faces, turned, strict=True) for turn in some
        )
        if (counts := shape_of(list(cards.elements())), distinct) not in known:
            # Leave time for the other shapes, and for the work that wants the capacity.
            seconds = None if watch.time_limit is None else max(watch.left / 3, 0.01)
            arguments = (plain, counts, distinct, seconds)
            known[counts, distinct] = (
                pack_part(*arguments, watch)
                if size <= 24
                else in_child(pack_part, arguments, watch)
            )
        part, card_of = known[counts, distinct], [card for card, _ in cards.most_common()]
        orders += [trick.as_seen(tuple(card_of[face] for face in row)) for row in part.rows]
        at_most += part.at_most
        trees |= {counts: part.tree} if part.tree else {}
    if len(orders) > MOST_CHOSEN:
        raise TooLargeError(f"too large: the packing has over {MOST_CHOSEN:,} orders")
    return Packing(orders, at_most, (trick.rotations // turns) ** trick.places, trees)
