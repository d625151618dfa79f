"""Counting sets of cards, and the ways to lay them out.

A card's *face* is its printed value, a number from 0. The *shape* of a set of cards lists how often
each of its faces occurs, largest first: the cards 3 7 7 have the shape (2, 1).
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, lru_cache
from math import comb, factorial, prod

Cards = tuple[int, ...]
Shape = tuple[int, ...]


def shape_of(cards: Iterable[Hashable]) -> Shape:
    """Return how often each face occurs among these cards, largest first."""
    return tuple(sorted(Counter(cards).values(), reverse=True))


def cards_with(shape: Shape) -> Cards:
    """Return cards of this shape, whose faces are numbered from 0."""
    cards: list[int] = []
    for face, count in enumerate(shape):
        cards += [face] * count
    return tuple(cards)


def shapes(cards: int, faces: int, most: int) -> Iterator[Shape]:
    """Yield the shapes of so many cards, with at most `faces` faces and `most` cards of each."""
    if cards == 0:
        yield ()
    elif cards <= faces * most:
        for first in range(min(cards, most), 0, -1):
            for rest in shapes(cards - first, faces - 1, first):
                yield (first, *rest)


@lru_cache(4096)
def count_draws(cards: int, faces: int, most: int) -> int:
    """Count the sets of so many cards from a pack that has `most` of each of `faces` faces.

    There are C(f + k - 1, k) ways to draw k cards from f faces without limit. Those that take more
    than c of each of j given faces are counted by taking c + 1 of each first. By inclusion and
    exclusion, the alternating sum over j leaves the draws that take at most c of every face.
    """
    if faces == 0:
        return 1 if cards == 0 else 0
    total = 0
    for overdrawn in range(cards // (most + 1) + 1):
        rest = cards - overdrawn * (most + 1)
        total += (-1) ** overdrawn * comb(faces, overdrawn) * comb(faces + rest - 1, rest)
    return total


@cache
def cycles_of(permutation: tuple[int, ...]) -> tuple[int, ...]:
    """Return the lengths of the cycles of a permutation, longest first."""
    lengths = []
    visited = set()
    for place in permutation:
        length = 0
        while place not in visited:
            visited.add(place)
            place = permutation[place]
            length += 1
        if length:
            lengths.append(length)
    return tuple(sorted(lengths, reverse=True))


@cache
def fillings(cycles: tuple[int, ...], counts: tuple[int, ...]) -> int:
    """Count the ways to fill each cycle of places with one face, using counts[f] cards of face f.

    The cycles are given by their lengths, longest first, and have one place for each card.
    """
    if not cycles:
        return 1
    shortest = cycles[-1]
    if shortest == cycles[0]:  # All are equally long, so this is a multinomial coefficient.
        if any(count % shortest for count in counts):
            return 0
        return factorial(len(cycles)) // prod(factorial(count // shortest) for count in counts)
    ways = 0
    for face, count in enumerate(counts):
        if count >= shortest:
            left = [*counts[:face], count - shortest, *counts[face + 1 :]]
            ways += fillings(cycles[:-1], tuple(sorted(left)))
    return ways
