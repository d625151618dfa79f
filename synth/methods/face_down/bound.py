"""An upper bound for face-down tricks, which are covering problems and not matchings.

Set aside the cards that all-down displays name. Among the m cards left, join two if one of them,
alone face up, names the other. Only hands and shown sets with no such pair still matter, and by
the Moon-Moser inequality there are many of those hands. docs/face-down.md has the proof.
"""

from math import comb, isqrt, perm

from synth.model.certificate import Counting
from synth.runtime.watch import Watch
from synth.trick import Trick


def _argument(trick: Trick, deck: int) -> str | None:
    n, turnings = trick.hand, trick.rotations**trick.places
    cards, clique = deck - turnings, 2 * trick.places * turnings + 1
    if cards <= trick.places * clique:
        return None
    served, hands, sets = 0, 1, 1  # The share of hands served is served / hands.
    for up in range(n - 1, 1, -1):
        sets, step = sets * (up + 1), cards - up * clique
        most = perm(trick.places, up) * turnings * comb(cards - up - 1, n - up - 1)
        served, hands = served * step + sets * most, hands * step
    if served < hands:
        return "too-few"
    return "no-cliques" if n == 3 and served == hands and cards % clique else None


def first_refuted(trick: Trick, watch: Watch | None = None) -> Counting:
    """The smallest deck that the argument refutes. Every larger deck contains it."""
    watch, low, high = watch or Watch(), trick.hand, 2 * trick.hand
    while not _argument(trick, high):
        watch.check_time()
        low, high = high, high * max(2, isqrt(high))
    while high - low > 1:
        watch.check_time()
        middle = isqrt(low * high) if high > 4 * low else (low + high) // 2
        low, high = (low, middle) if _argument(trick, middle) else (middle, high)
    return Counting(deck=high, argument=_argument(trick, high) or "")
