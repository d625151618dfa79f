"""An upper bound for face-down tricks, which are covering problems and not matchings.

Set aside the cards that all-down displays name. Among the m cards left, join two if one of them,
alone face up, names the other. Only hands and shown sets with no such pair still matter, and by
the Moon-Moser inequality there are many of those hands. docs/face-down.md has the proof.
"""

from fractions import Fraction
from math import comb, perm

from synth.model.certificate import Counting
from synth.trick import Trick


def _argument(trick: Trick, deck: int) -> str | None:
    n, turnings = trick.hand, trick.rotations**trick.places
    cards, clique = deck - turnings, 2 * trick.places * turnings + 1
    if cards <= trick.places * clique:
        return None
    share, sets_per_hand = Fraction(0), Fraction(1)
    for up in range(n - 1, 1, -1):
        sets_per_hand *= Fraction(up + 1, cards - up * clique)
        share += (
            sets_per_hand * perm(trick.places, up) * turnings * comb(cards - up - 1, n - up - 1)
        )
    if share < 1:
        return "too-few"
    return "no-cliques" if n == 3 and share == 1 and cards % clique else None


def first_refuted(trick: Trick) -> Counting:
    """The smallest deck that the argument refutes. Every larger deck contains it."""
    low, high = trick.hand, 2 * trick.hand
    while not _argument(trick, high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if _argument(trick, middle) else (middle, high)
    return Counting(deck=high, argument=_argument(trick, high) or "")
