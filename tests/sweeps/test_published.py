"""A report credits each published figure for just what its source claims."""

import pytest

from synth import Trick
from synth.printing.findings import _published_figures

FRIEDMAN = "closes the range in Friedman, Math Magic, March 2006"


@pytest.mark.parametrize(
    ("trick", "limit", "credits"),
    [
        # OEIS A372266 is about two hidden cards, and A372265 has no figure for three.
        (Trick(9, 4, chooser="audience"), 9, []),
        (Trick(13, 6, hidden=3), 13, [("9 to 13", FRIEDMAN)]),
        # Both entries give an upper bound, and do not claim that a strategy reaches it.
        (Trick(7, 4, hidden=2), 7, [("7", "meets the upper bound in OEIS A372265")]),
        (Trick(7, 4, hidden=2), 6, [("7", "below the upper bound in OEIS A372265")]),
        (Trick(7, 4, hidden=2), 8, [("7", "CONTRADICTS OEIS A372265")]),
    ],
)
def test_credits(trick, limit, credits):
    assert list(_published_figures(trick, limit, limit)) == credits
