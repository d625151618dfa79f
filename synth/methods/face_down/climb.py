"""The limit of a face-down trick: an upper bound by counting, then ever larger strategies."""

from collections.abc import Callable
from math import comb

from synth.errors import TooLargeError
from synth.methods.face_down.bound import first_refuted
from synth.methods.face_down.construct import MOST_POLISHED
from synth.model.magician import displays_of
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import as_integer

DEFAULT_SECONDS = 60.0
"""Most of these limits are open, so the climb needs an end."""


def climb(trick: Trick, works: Callable[[int, Watch, int], bool], watch: Watch) -> None:
    """`works` tries a deck, by this clock and with so many attempts, and keeps the evidence."""
    ceiling = as_integer(first_refuted(trick, watch).deck)
    works(ceiling, watch, 1)
    clock = watch if watch.time_limit else Watch(DEFAULT_SECONDS, watch.progress)
    spares, size = displays_of(trick, 0), 2 * displays_of(trick, 1) + 1
    # With fewer groups than a hand has cards, two of them share a group.
    groups, stride = trick.places, trick.hand
    works(spares + groups * size, watch, 1)
    rising = True
    while stride:
        deck = spares + (groups + stride) * size
        try:
            success = deck < ceiling and works(deck, clock, 1)
        except TooLargeError:
            success = False
        groups, rising = groups + stride * success, rising and success
        stride = stride + 1 if rising else stride if success else stride // 2
    deck = spares + groups * size
    while deck + 1 < ceiling:
        deck += 1 if comb(deck, trick.hand) < MOST_POLISHED else size
        works(min(deck, ceiling - 1), clock, 10**9)
