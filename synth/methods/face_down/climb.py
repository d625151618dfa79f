"""The limit of a face-down trick: floors and upper bounds first, then ever larger strategies."""

import contextlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from math import comb
from typing import Protocol

from synth.engines import require_numba
from synth.errors import OutOfTimeError, TooLargeError
from synth.methods.evidence import GRACE, Evidence, Question
from synth.methods.face_down import plans, squares
from synth.methods.face_down.bound import first_refuted
from synth.methods.face_down.construct import MOST_POLISHED
from synth.methods.face_down.decide import by_covering, by_search, refutation
from synth.runtime.child import in_child
from synth.runtime.watch import Watch
from synth.words import as_integer

DEFAULT_SECONDS = 60.0
"""Most of these limits are open, so the climb needs an end."""
Method = Callable[[Question], Evidence]


class Bounds(Protocol):
    question: Question
    low: int
    high: int

    def try_deck(self, deck: int, watch: Watch, method: Method | None = None) -> bool: ...


def climb(bounds: Bounds) -> None:
    trick, watch = bounds.question.trick, bounds.question.watch
    ceiling = as_integer(first_refuted(trick, watch).deck)
    bounds.try_deck(ceiling, watch.extended(GRACE), by_covering)
    if trick.hand in squares.HANDS:
        with contextlib.suppress(OutOfTimeError):
            _lower_the_ceiling(bounds, Watch(watch.share(0.7), watch.progress))
    clock = watch if watch.time_limit else Watch(DEFAULT_SECONDS, watch.progress)
    if trick.hand <= 3:
        _descend(bounds, clock)
    elif plans.suits_orbits(trick.with_deck(bounds.high * 2 // 3)):
        _climb_on_orbits(bounds, clock)
    else:
        _climb_by_groups(bounds, clock)
    while bounds.low + 1 < bounds.high:
        whole = plans.deck_of(trick, plans.groups_in(trick.with_deck(bounds.low + 1)))
        deck = (
            bounds.low + 1
            if comb(bounds.low, trick.hand) < MOST_POLISHED or trick.hand <= 3
            else whole
        )
        if not bounds.try_deck(min(deck, bounds.high - 1), clock, by_covering):
            return


def _stating(evidence: Evidence) -> Method:
    return lambda _: evidence


def _lower_the_ceiling(bounds: Bounds, watch: Watch) -> None:
    trick = bounds.question.trick.with_deck(bounds.high)
    if squares.applies(trick, squares.conjectured(trick)) and (
        found := in_child(squares.refute_least, (trick, bounds.low), watch)
    ):
        bounds.try_deck(
            as_integer(found.deck),
            watch,
            _stating(refutation(trick.with_deck(as_integer(found.deck)), found)),
        )


def _works(bounds: Bounds, deck: int, clock: Watch) -> bool:
    try:
        return deck <= bounds.low or (
            deck < bounds.high and bounds.try_deck(deck, clock, partial(by_search, attempts=1))
        )
    except TooLargeError:
        return False


def _descend(bounds: Bounds, clock: Watch) -> None:
    """Circles reach the upper bound, or nearly. Whole groups come first, since they cost nothing."""
    trick = bounds.question.trick
    _works(bounds, plans.deck_of(trick, plans.groups_in(trick.with_deck(bounds.high)) - 1), clock)
    for deck in range(bounds.high - 1, max(bounds.low, bounds.high - 20), -1):
        if _works(bounds, deck, clock):
            return


def _climb_by_groups(bounds: Bounds, clock: Watch) -> None:
    trick, rising = bounds.question.trick, True
    groups, stride = plans.groups_in(trick.with_deck(bounds.low + 1)) - 1, trick.hand
    while stride:
        success = _works(bounds, plans.deck_of(trick, groups + stride), clock)
        groups, rising = groups + stride * success, rising and success
        stride = stride + 1 if rising else stride if success else stride // 2


def _climb_on_orbits(bounds: Bounds, clock: Watch) -> None:
    """Each attempt's load says how far to go. The cost rises steeply, so the first steps are short."""
    require_numba()
    trick, seed = bounds.question.trick, bounds.question.seed
    top, tries = plans.groups_in(trick.with_deck(bounds.high)) - 1, Counter[int]()
    groups = top // 3
    while (
        least := max(plans.groups_in(trick.with_deck(bounds.low)) + 1, plans.FEWEST_GROUPS)
    ) <= top:
        asked = trick.with_deck(plans.deck_of(trick, plans.modulus_near(trick, groups, least)))
        modulus = plans.maps_for(asked).modulus
        table, load = in_child(plans.attempt, (asked, tries[modulus], seed, True), clock)
        tries[modulus] += 1
        if table and table.trick.deck > bounds.low:
            bounds.try_deck(table.trick.deck, clock, _stating(Evidence("native", strategy=table)))
        groups = min(plans.most_groups(asked, load), modulus * 7 // 4, top)
