"""Count, list and number the orders of one shown set, before any heckler.

Orders that the layout makes look alike are one display, and count once. The smallest of them
stands for the rest: see `Trick.as_seen`.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from math import comb, perm, prod

from more_itertools import distinct_permutations

from synth.errors import TooLargeError
from synth.rules.hands import DOWN, Order
from synth.rules.trick import Trick
from synth.rules.variants.layout import Layout
from synth.strategies.arithmetic import arrange, order_number

Shape = tuple[int, ...]
"""How often each face occurs in a hand or shown set, largest first."""
CycleType = tuple[tuple[int, int], ...]
"""For a permutation of the places: each length that a cycle has, and how many cycles have it."""


def shape_of(cards: Sequence[object]) -> Shape:
    return tuple(sorted(Counter(cards).values(), reverse=True))


def count_orders(trick: Trick, shape: Shape) -> int:
    """Count the displays that have cards of this shape face up, and any other places face down.

    By Burnside's lemma, that is the mean number of orders that a member of the layout's group
    fixes. It fixes those that have one face and one turn all along each of its cycles.

    >>> count_orders(Trick(9, 5, layout="circle", copies=2), (2, 2))
    2
    """
    face_down = trick.places - sum(shape)
    copies = (*shape, face_down)
    if trick.arrangement.unordered:  # All that shows is how many copies have each turn.
        return prod(comb(count + trick.rotations - 1, count) for count in copies)
    cycle_types = _cycle_types(trick.arrangement, trick.places)
    fixed = 0
    for cycle_type, members in cycle_types.items():
        cycles = sum(count for _, count in cycle_type)
        fixed += members * _fillings(cycle_type, copies) * trick.rotations**cycles
    return fixed // cycle_types.total()


def capacity_of(trick: Trick, face_up: int) -> int:
    """Return c(j) of a face-down trick: how many cards the displays of j face-up cards can name."""
    return trick.guesses * count_orders(trick, (1,) * face_up)


@cache
def _cycle_types(layout: Layout, places: int) -> Counter[CycleType]:
    """Count the members of the layout's group that have each cycle type."""
    return Counter(map(_cycle_type, layout.group(tuple(range(places)))))


def _cycle_type(permutation: Sequence[int]) -> CycleType:
    cycles = Counter[int]()
    unvisited = set(permutation)
    while unvisited:
        place = min(unvisited)
        length = 0
        while place in unvisited:
            unvisited.remove(place)
            place = permutation[place]
            length += 1
        cycles[length] += 1
    return tuple(sorted(cycles.items()))


@cache
def _fillings(cycle_type: CycleType, copies: tuple[int, ...]) -> int:
    """Count the ways to give whole cycles to the faces, so that each has a place for each copy."""
    if not copies:
        return 1
    wanted = copies[0]
    # The first face takes some of the cycles of each length, and the others share the rest.
    choices = [range(min(count, wanted // length) + 1) for length, count in cycle_type]
    ways = 0
    for choice in product(*choices):
        shares = list(zip(cycle_type, choice, strict=True))
        if sum(length * taken for (length, _), taken in shares) == wanted:
            ways_to_take = prod(comb(count, taken) for (_, count), taken in shares)
            rest = tuple((length, count - taken) for (length, count), taken in shares)
            ways += ways_to_take * _fillings(rest, copies[1:])
    return ways


def orders(trick: Trick, cards: Sequence[int]) -> Iterator[Order]:
    """Yield every display of these cards once, in lexicographic order of faces, then of turns."""
    row = _with_face_down(trick, sorted(cards))
    arrangements = [row] if trick.arrangement.unordered else distinct_permutations(row)
    for faces in arrangements:
        for turns in turnings(trick.rotations, trick.places):
            order = tuple(zip(faces, turns, strict=True))
            if order == trick.as_seen(order):
                yield order


def _with_face_down(trick: Trick, cards: Sequence[int]) -> list[int]:
    return [DOWN] * (trick.places - trick.shown) + list(cards)


def turnings(rotations: int, places: int) -> Iterator[tuple[int, ...]]:
    """Yield every choice of a turn for each place, in lexicographic order."""
    # `product` would first copy the range, which may be vast.
    for number in range(rotations**places):
        yield _turning_at(rotations, places, number)


def _turning_at(rotations: int, places: int, number: int) -> tuple[int, ...]:
    """Return the digits of the number in base `rotations`, one for each place."""
    return tuple(number // rotations**power % rotations for power in reversed(range(places)))


def heckled(trick: Trick, order: Order) -> set[Order]:
    """Return everything that the magician may see after the assistant lays out this order."""
    return set(trick.sights(None, order))


def with_cards(order: Order, cards: Sequence[int]) -> Order:
    """Put `cards[n]` wherever the order has the face n. Face-down places stay as they are."""
    return tuple((DOWN if face == DOWN else cards[face], turn) for face, turn in order)


def order_at(trick: Trick, cards: Sequence[int], number: int) -> Order:
    """Return entry `number` of `orders`, for sorted cards that all differ."""
    if not _is_numbered_by_arithmetic(trick):
        return with_cards(_listed_orders(trick)[number], cards)
    seating, turning = divmod(number, trick.rotations**trick.places)
    faces = arrange(_with_face_down(trick, cards), seating)
    turns = _turning_at(trick.rotations, trick.places, turning)
    return tuple(zip(faces, turns, strict=True))


def number_of(trick: Trick, order: Order) -> int:
    """Return the number that `order_at` gives this order, or one that looks like it."""
    order = trick.as_seen(order)
    if not _is_numbered_by_arithmetic(trick):
        cards = sorted(card for card, _ in order if card != DOWN)
        lowest = tuple((DOWN if card == DOWN else cards.index(card), turn) for card, turn in order)
        return bisect_left(_listed_orders(trick), _faces_then_turns(lowest), key=_faces_then_turns)
    number = order_number([card for card, _ in order])
    for _, turn in order:
        number = number * trick.rotations + turn
    return int(number)


def _is_numbered_by_arithmetic(trick: Trick) -> bool:
    """Whether the displays of distinct cards are the first permutations, with every turning.

    That holds in a circle too, since its displays are those that start with the lowest card.
    """
    return trick.layout in ("row", "circle") or (trick.layout == "inline" and trick.hidden == 1)


@lru_cache(maxsize=8)
def _listed_orders(trick: Trick) -> list[Order]:
    """List the displays of the cards 0, 1, 2, ..."""
    if perm(trick.places, trick.shown) * trick.rotations**trick.places > 10**6:
        raise TooLargeError(f"too large: {trick} has over a million orders to list")
    return list(orders(trick, range(trick.shown)))


def _faces_then_turns(order: Order) -> list[tuple[int, ...]]:
    return list(zip(*order, strict=True))
