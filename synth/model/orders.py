"""The ways to lay out one shown set, before any heckler."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import factorial, gcd, prod

from more_itertools import distinct_permutations

from synth.model.strategy import Display
from synth.trick import Trick

DOWN = -1
"""Stands for a face-down card wherever only integers will do."""
Pattern = tuple[int, ...]
"""How often each face occurs in a hand or shown set, largest first."""
Order = tuple[tuple[int, int], ...]
"""For each place on the table, a face (or DOWN) and a turn."""


def pattern_of(cards: Sequence[int]) -> Pattern:
    return tuple(sorted(Counter(cards).values(), reverse=True))


def count_orders(trick: Trick, pattern: Pattern) -> int:
    """The number of displays of a shown set. Circles are counted by Burnside's lemma.

    >>> count_orders(Trick(9, 5, layout="circle", copies=2), (2, 2))
    2
    """
    counts = (*pattern, trick.hidden) if trick.layout == "inline" else pattern

    def repeating(times: int) -> int:
        if any(count % times for count in counts):
            return 0
        length = trick.places // times
        orders = factorial(length) // prod(factorial(count // times) for count in counts)
        return int(orders * trick.rotations**length)

    if trick.layout != "circle":
        return repeating(1)
    places = trick.places
    return sum(repeating(places // gcd(shift, places)) for shift in range(places)) // places


def as_seen(trick: Trick, order: Order) -> Order:
    """One name for all the orders that look alike."""
    if trick.layout != "circle":
        return order
    return min(order[shift:] + order[:shift] for shift in range(len(order)))


def as_order(display: Display) -> Order:
    faces = (DOWN if card is None else card for card in display.show)
    return tuple(zip(faces, display.turns or [0] * len(display.show), strict=True))


def orders(trick: Trick, cards: Sequence[int]) -> Iterator[Order]:
    """Every display of these cards, once, in lexicographic order of faces and then of turns."""
    down = [DOWN] * (trick.places - trick.shown)
    for faces in distinct_permutations(sorted([*cards, *down])):
        for turns in turnings(trick.rotations, trick.places):
            order = tuple(zip(faces, turns, strict=True))
            if order == as_seen(trick, order):
                yield order


def turnings(rotations: int, places: int) -> Iterator[tuple[int, ...]]:
    # `product` would first copy the range, which may be vast.
    for number in range(rotations**places):
        yield tuple(number // rotations**power % rotations for power in reversed(range(places)))


def heckled(trick: Trick, order: Order) -> set[Order]:
    """Everything that the magician may see after the assistant lays out this order."""
    last = trick.places - 1
    pairs = [
        (i, j)
        for j in range(trick.places)
        for i in range(j)
        if trick.swap_kind == "any" or j - i == 1 or (trick.layout == "circle" and j - i == last)
    ]
    seen = fresh = {as_seen(trick, order)}
    for _ in range(min(trick.swaps, trick.places**2)):
        swapped = (
            (*o[:i], o[j], *o[i + 1 : j], o[i], *o[j + 1 :]) for o, (i, j) in product(fresh, pairs)
        )
        fresh = {as_seen(trick, o) for o in swapped} - seen
        seen = seen | fresh
    return seen
