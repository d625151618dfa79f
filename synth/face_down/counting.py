"""Upper bounds for face-down tricks by counting. docs/face-down.md has the proofs.

Set aside the cards that all-down displays name. Among the m cards left, join two if one of them,
alone face up, names the other. Only hands and shown sets with no such pair still matter, and by
the Moon-Moser inequality, or Razborov's for a hand of three, there are many of those hands.
"""

from math import comb, isqrt

from synth.face_down.certificates import Counting
from synth.model.boundary import last_that_works
from synth.model.orders import capacity_of
from synth.runtime.watch import Watch
from synth.trick import Trick

UNIT = 10**6
"""Razborov's parts need not be whole numbers of cards."""


def _by_cliques(c: list[int], deck: int) -> Counting | None:
    n, cards, clique = len(c), deck - c[0], 2 * c[1] + 1
    if cards <= (n - 1) * clique:
        return None
    served, hands, sets = 0, 1, 1  # The share of hands served is served / hands.
    for up in range(n - 1, 1, -1):
        sets, step = sets * (up + 1), cards - up * clique
        most = c[up] * comb(cards - up - 1, n - up - 1)
        served, hands = served * step + sets * most, hands * step
    if served < hands or (n == 3 and served == hands and cards % clique):
        return Counting(deck=deck, argument="too-few" if served < hands else "no-cliques")
    return None


def _by_triangles(c: list[int], deck: int) -> Counting | None:
    m, g = (deck - c[0]) * UNIT, (2 * c[1] + 1) * UNIT
    if m <= 2 * g:
        return None
    # Razborov's graph has t parts of y and a smaller one, and the squares of these sum to m g.
    t = (m - 1) // g
    y = (t * m + isqrt(t * ((t + 1) * m * g - m * m))) // (t * (t + 1)) + 1
    pairs = t * m * y - comb(t + 1, 2) * y**2
    triples = comb(t, 2) * m * y**2 - 2 * comb(t + 1, 3) * y**3
    if t * y > m or triples <= c[2] * UNIT * pairs:
        return None
    return Counting(deck=deck, argument="triangles", part=y, theorem="Razborov 2008")


def first_refuted(trick: Trick, watch: Watch | None = None, elementary: bool = False) -> Counting:
    """Find the smallest deck that counting refutes. Every larger deck contains it.

    With `elementary`, Razborov's theorem is not used.
    """
    capacities = [capacity_of(trick, face_up) for face_up in range(trick.hand)]

    def refutation(deck: int) -> Counting | None:
        if watch:
            watch.check_time()
        found = _by_cliques(capacities, deck)
        if found is None and trick.hand == 3 and not elementary:
            return _by_triangles(capacities, deck)
        return found

    # The all-down displays name the first cards, and the rest starts to count only beyond these.
    too_small = capacities[0] + trick.shown * (2 * capacities[1] + 1)
    found = refutation(last_that_works(lambda deck: refutation(deck) is None, too_small) + 1)
    assert found is not None
    return found
