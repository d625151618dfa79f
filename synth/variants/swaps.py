"""`--swaps S`: a heckler then swaps two cards, up to S times. A card keeps its direction."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations
from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.hands import Order
from synth.variants import Option

if TYPE_CHECKING:
    from synth.trick import Trick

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
    apart = (1, trick.places - 1) if trick.arrangement.ring else (1,)
    pairs = combinations(range(trick.places), 2)
    return [(i, j) for i, j in pairs if trick.swap_kind == "any" or j - i in apart]


def sights(trick: Trick, move: Order, before: Iterable[Order]) -> Iterable[Order]:
    pairs, fresh = swapped_places(trick), set(before)
    seen = set(fresh)
    for _ in range(min(trick.swaps, trick.places**2)):
        swapped = (
            (*o[:i], o[j], *o[i + 1 : j], o[i], *o[j + 1 :]) for o in fresh for i, j in pairs
        )
        fresh = set(map(trick.as_seen, swapped)) - seen
        seen |= fresh
    return sorted(seen)
