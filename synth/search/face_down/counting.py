"""Upper bounds for face-down tricks by counting. docs/face-down.md has the proofs.

Set aside the cards that all-down displays name. Among the m cards left, join two if one of them,
alone face up, names the other. Only hands and shown sets with no such pair still matter, and by
the Moon-Moser inequality, or Razborov's for a hand of three, there are many of those hands.

The letters are those of the proofs: g is the size of a group, and j a number of face-up cards.
"""

from math import comb, isqrt

from synth.model.boundary import last_that_works
from synth.model.face_down.groups import deck_of, group_size
from synth.model.orders import capacity_of
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.face_down.certificates import Counting

UNIT = 10**6
"""Razborov's parts need not be whole numbers of cards, so they are counted in millionths."""


def _by_cliques(c: list[int], g: int, deck: int) -> Counting | None:
    """Refute the deck if the displays cannot serve all the hands that have no joined pair."""
    n = len(c)
    m = deck - c[0]
    if m <= (n - 1) * g:
        return None
    # The share of those hands that can be served is at most served / hands, and k(j) / k(n) is at
    # most sets / hands, where k counts the sets with no joined pair. Fractions would be far slower.
    served = 0
    sets = 1
    hands = 1
    for j in range(n - 1, 1, -1):
        sets *= j + 1
        hands *= m - j * g
        served_by_one_set = c[j] * comb(m - j - 1, n - j - 1)
        served = served * (m - j * g) + sets * served_by_one_set
    if served < hands:
        return Counting(deck=deck, argument="too-few")
    if n == 3 and served == hands and m % g != 0:
        return Counting(deck=deck, argument="no-cliques")
    return None


def _by_triangles(c: list[int], g: int, deck: int) -> Counting | None:
    """Refute a hand of three if the free pairs must form more triangles than they can serve."""
    m = (deck - c[0]) * UNIT
    g *= UNIT
    if m <= 2 * g:
        return None
    # Razborov's graph has t parts of y and a smaller one. It has m(m - g)/2 edges if the squares
    # of the parts sum to m g. This y solves that quadratic, and is rounded up.
    t = (m - 1) // g
    y = (t * m + isqrt(t * ((t + 1) * m * g - m * m))) // (t * (t + 1)) + 1
    edges = t * m * y - comb(t + 1, 2) * y**2
    triangles = comb(t, 2) * m * y**2 - 2 * comb(t + 1, 3) * y**3
    if t * y > m or triangles <= c[2] * UNIT * edges:
        return None
    return Counting(deck=deck, argument="triangles", part=y, theorem="Razborov 2008")


def _estimate(c: list[int]) -> int:
    """Estimate the last deck that `_by_cliques` leaves open, as if each factor m - j g were m.

    For a large hand that deck has dozens of digits, and this gets most of them right.
    """
    n = len(c)
    return c[0] + sum(n * comb(n - 1, j) * c[j] for j in range(2, n))


def first_refuted(trick: Trick, watch: Watch | None = None, elementary: bool = False) -> Counting:
    """Find the smallest deck that counting refutes. Every larger deck contains it.

    With `elementary`, Razborov's theorem is not used.
    """
    capacities = [capacity_of(trick, face_up) for face_up in range(trick.hand)]
    group = group_size(trick)

    def refutation(deck: int) -> Counting | None:
        if watch:
            watch.check_time()
        found = _by_cliques(capacities, group, deck)
        if found is None and trick.hand == 3 and not elementary:
            return _by_triangles(capacities, group, deck)
        return found

    # Both arguments need a hand with no joined pair, which n - 1 groups need not have.
    too_small = deck_of(trick, trick.shown)
    guess = _estimate(capacities)
    last_open = last_that_works(lambda deck: refutation(deck) is None, too_small, guess=guess)
    found = refutation(last_open + 1)
    assert found is not None
    return found
