"""The ways to lay out one shown set, before any heckler."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from math import comb, perm, prod

from more_itertools import distinct_permutations

from synth.errors import TooLargeError
from synth.hands import DOWN, Order
from synth.strategies.arithmetic import arrange, order_number
from synth.trick import Trick
from synth.variants.layout import Layout

Shape = tuple[int, ...]
"""How often each face occurs in a hand or shown set, largest first."""


def shape_of(cards: Sequence[object]) -> Shape:
    return tuple(sorted(Counter(cards).values(), reverse=True))


def count_orders(trick: Trick, shape: Shape) -> int:
    """The number of displays with just these cards face up, by Burnside's lemma.

    >>> count_orders(Trick(9, 5, layout="circle", copies=2), (2, 2))
    2
    """
    counts = (*shape, trick.places - sum(shape))
    if trick.arrangement.unordered:
        return prod(comb(count + trick.rotations - 1, count) for count in counts)
    kinds = _cycle_types(trick.arrangement, trick.places)
    fixed = (
        members * _fillings(cycles, counts) * trick.rotations ** sum(n for _, n in cycles)
        for cycles, members in kinds.items()
    )
    return int(sum(fixed)) // kinds.total()


def capacity_of(trick: Trick, face_up: int) -> int:
    """Under `--face-down`, c(j): how many cards the displays of j face-up cards can name."""
    return trick.guesses * count_orders(trick, (1,) * face_up)


@cache
def _cycle_types(layout: Layout, places: int) -> Counter[tuple[tuple[int, int], ...]]:
    """How many members of the group have so many cycles of each length."""

    def period(way: Sequence[int], start: int) -> int:
        place, steps = way[start], 1
        while place != start:
            place, steps = way[place], steps + 1
        return steps

    ways = layout.group(tuple(range(places)))
    periods = (Counter(period(way, place) for place in way) for way in ways)
    return Counter(tuple((size, p[size] // size) for size in sorted(p)) for p in periods)


@cache
def _fillings(cycles: tuple[tuple[int, int], ...], counts: Shape) -> int:
    """The ways to give whole cycles to each face in turn, so that each gets its count of places."""
    if not counts:
        return 1
    ways = 0
    for taken in product(*(range(min(left, counts[0] // size) + 1) for size, left in cycles)):
        shares = list(zip(cycles, taken, strict=True))
        if sum(size * n for (size, _), n in shares) == counts[0]:
            rest = _fillings(tuple((size, left - n) for (size, left), n in shares), counts[1:])
            ways += rest * prod(comb(left, n) for (_, left), n in shares)
    return ways


def orders(trick: Trick, cards: Sequence[int]) -> Iterator[Order]:
    """Every display of these cards, once, in lexicographic order of faces and then of turns."""
    row = sorted([*cards, *[DOWN] * (trick.places - trick.shown)])
    for faces in [row] if trick.arrangement.unordered else distinct_permutations(row):
        for turns in turnings(trick.rotations, trick.places):
            order = tuple(zip(faces, turns, strict=True))
            if order == trick.as_seen(order):
                yield order


def turnings(rotations: int, places: int) -> Iterator[tuple[int, ...]]:
    # `product` would first copy the range, which may be vast.
    for number in range(rotations**places):
        yield tuple(number // rotations**power % rotations for power in reversed(range(places)))


def heckled(trick: Trick, order: Order) -> set[Order]:
    """Everything that the magician may see after the assistant lays out this order."""
    return set(trick.sights(None, order))


def _is_counted(trick: Trick) -> bool:
    """Whether the orders of distinct cards can be numbered by arithmetic, with no list."""
    return trick.layout in ("row", "circle") or (trick.layout == "inline" and trick.hidden == 1)


@lru_cache(maxsize=8)
def _listed(trick: Trick) -> list[Order]:
    if perm(trick.places, trick.shown) * trick.rotations**trick.places > 10**6:
        raise TooLargeError(f"too large: {trick} has over a million orders to list")
    return list(orders(trick, range(trick.shown)))


def order_at(trick: Trick, cards: Sequence[int], number: int) -> Order:
    """Entry `number` of `orders`, for sorted cards that all differ."""
    if not _is_counted(trick):
        return tuple(
            (face if face == DOWN else cards[face], turn) for face, turn in _listed(trick)[number]
        )
    seating, turning = divmod(number, trick.rotations**trick.places)
    faces = arrange([DOWN] * (trick.places - trick.shown) + list(cards), seating)
    return tuple(
        (face, turning // trick.rotations**power % trick.rotations)
        for face, power in zip(faces, reversed(range(trick.places)), strict=True)
    )


def number_of(trick: Trick, order: Order) -> int:
    """The inverse of `order_at`, for any reading of the order."""
    order = trick.as_seen(order)
    if not _is_counted(trick):
        cards = sorted(card for card, _ in order if card != DOWN)
        return bisect_left(
            _listed(trick),
            _key(tuple((c if c == DOWN else cards.index(c), turn) for c, turn in order)),
            key=_key,
        )
    number = order_number([card for card, _ in order])
    for _, turn in order:
        number = number * trick.rotations + turn
    return int(number)


def _key(order: Order) -> list[tuple[int, ...]]:
    return list(zip(*order, strict=True))
