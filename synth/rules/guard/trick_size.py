"""Estimate a trick's size from its options alone, without listing anything."""

from math import comb, factorial, perm

from synth.rules.game import Size
from synth.rules.trick import Trick, ways_to_hide
from synth.rules.variants.swaps import swapped_places


def size_of(trick: Trick) -> Size:
    """Estimate a trick's size from its own numbers. Each part errs on the large side."""
    situations = _count_hands(trick.stock, trick.hand) * trick.slots
    return Size(situations, _most_distinct_moves(trick), _most_sights(trick))


def _most_distinct_moves(trick: Trick) -> int:
    """An upper bound on the moves of a situation: choose the face-up cards, then their places."""
    fewest_up = 0 if trick.face_down else trick.shown
    orders = 0
    for up in range(fewest_up, trick.shown + 1):
        choices = ways_to_hide(trick) * comb(trick.shown, up)
        if not trick.moves_say_hidden:
            choices = min(choices, comb(trick.hand, up))
        orders += choices * perm(trick.places, up)
    return int(orders * trick.rotations**trick.places)


def _most_sights(trick: Trick) -> int:
    """An upper bound on the orders that a heckler can make of one."""
    if trick.arrangement.unordered:
        return 1
    pairs = len(swapped_places(trick))
    swaps = min(trick.swaps, trick.places**2)
    return min(factorial(trick.places), comb(pairs + swaps, swaps))


def _count_hands(stock: list[tuple[int, int]], size: int) -> int:
    """How many hands of this size can be told apart, when they are drawn from these runs."""
    (faces, copies), *other_runs = stock
    if not other_runs:
        return _count_multisets(faces, copies, size)
    total = 0
    for from_others in range(size + 1):
        if ways := _count_hands(other_runs, from_others):
            total += ways * _count_multisets(faces, copies, size - from_others)
    return total


def _count_multisets(faces: int, copies: int, size: int) -> int:
    """The ways to draw `size` cards, by inclusion and exclusion on the faces drawn too often."""
    if copies == 1:
        return comb(faces, size)
    total = 0
    for overdrawn in range(size // (copies + 1) + 1):
        free = size - overdrawn * (copies + 1)
        total += (-1) ** overdrawn * comb(faces, overdrawn) * comb(faces + free - 1, free)
    return total
