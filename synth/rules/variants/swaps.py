"""`--swaps S`: a heckler then swaps two cards, up to S times. A card keeps its direction."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations
from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.rules.hands import Order
from synth.rules.variants import Option

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [
    Option("swaps", 0, "Swaps that a heckler may make."),
    Option(
        "swap_kind", "adjacent", "Which two cards a swap exchanges.", choices=("adjacent", "any")
    ),
]
SHRINKS = True


def settle(trick: Trick) -> None:
    if not trick.swaps:
        raise SynthError("--swap-kind means nothing without --swaps")


def swapped_places(trick: Trick) -> list[tuple[int, int]]:
    """List the pairs of places that one swap may exchange, each with its lower place first."""
    pairs = list(combinations(range(trick.places), 2))
    if trick.swap_kind == "any":
        return pairs
    neighbouring = (1, trick.places - 1) if trick.arrangement.ring else (1,)
    return [(i, j) for i, j in pairs if j - i in neighbouring]


def _swap(order: Order, i: int, j: int) -> Order:
    return (*order[:i], order[j], *order[i + 1 : j], order[i], *order[j + 1 :])


def sights(trick: Trick, move: Order, before: Iterable[Order]) -> Iterable[Order]:
    """Search breadth first, one swap at a time. No order is over places**2 swaps away."""
    pairs = swapped_places(trick)
    newest = set(before)
    seen = set(newest)
    for _ in range(min(trick.swaps, trick.places**2)):
        swapped = (_swap(order, i, j) for order in newest for i, j in pairs)
        newest = set(map(trick.as_seen, swapped)) - seen
        seen |= newest
    return sorted(seen)
