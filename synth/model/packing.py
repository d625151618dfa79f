"""The largest set of orders that a heckler cannot confuse, and the evidence that none is larger.

A packing is a list of orders of one shown set, such that no sight can come from more of them than
the magician has guesses. Its length is a capacity that a table can really use. It depends only on
the shape of the shown set, so its faces are called 0, 1, ..., the commonest first.
"""

from dataclasses import dataclass
from math import comb

from synth.model.certificate import CertificateObject
from synth.model.orders import Shape
from synth.rules.hands import Cards, Order
from synth.rules.trick import Trick

Tree = CertificateObject
"""A tree of cases which bounds the size of every packing: see docs/formats.md."""


@dataclass(frozen=True)
class Packing:
    """The largest packing that was found for one shape, and a bound on how large any could be."""

    orders: list[Order]
    at_most: int
    turnings: int
    """How many orders each one stands for. It is 1 unless all the cards on the table differ."""
    trees: dict[Shape, Tree]


@dataclass(frozen=True)
class UnturnedPacking:
    """A packing of cards that have no turns, with its bound, and the tree if one proves that."""

    rows: list[Cards]
    at_most: int
    tree: Tree | None = None


def has_distance(trick: Trick) -> bool:
    """Whether a packing of distinct cards is a code in Kendall's tau distance.

    That distance counts the pairs of cards that two orders put the opposite way round.
    Against S swaps of neighbours, two orders stay apart exactly if it is over 2S.
    """
    return (
        trick.guesses == 1 and trick.layout in ("row", "inline") and trick.swap_kind == "adjacent"
    )


def plotkin_bound(trick: Trick) -> int | None:
    """Bound a packing of distinct cards by Plotkin's argument, or return None if it gives nothing.

    Among M orders, at most M²/4 pairs disagree on which of two given cards is first. That bounds
    the sum of all their distances, and yet each distance must be at least 2S + 1.
    """
    card_pairs = comb(trick.places, 2)
    distance = 2 * trick.swaps + 1
    if not has_distance(trick) or 2 * distance <= card_pairs:
        return None
    size = 2
    while comb(size, 2) * distance <= card_pairs * (size * size // 4):
        size += 1
    return size - 1
