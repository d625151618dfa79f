"""Confirm a hiding rule on gaps, by counting the candidates of every shown set.

This is `check_step_on_gaps` of `synth/check/core/tables/hiding_rules.py`, on arrays.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import comb

import numpy as np

from synth.check.core.context import Screening
from synth.check.core.tricks.rules import TrickRules
from synth.check.fast.hands import Array, all_hands
from synth.reading import at_most
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch

MOST_HANDS = 10**8
"""The most hands that start at card 0."""


def screen_rule_on_gaps(
    rules: TrickRules, places: Sequence[int], values: int, watch: Watch
) -> Screening:
    """Confirm that no shown set has more than so many candidates, or give one that seems to."""
    deck = rules.deck
    at_most(comb(deck - 1, rules.hand - 1), MOST_HANDS, "hands to play")
    slides = deck + 1
    sets = comb(deck - 1, rules.shown - 1)
    require_memory(8 * sets * slides, f"counting the candidates of {sets * slides:,} shown sets")
    # Entry [p, c] is what card c + 1 adds to the colex rank of a set that starts at 0, at place p + 1.
    terms = [[comb(card, place) for card in range(deck)] for place in range(1, rules.shown)]
    rank_terms = np.array([[min(term, sets) for term in row] for row in terms], np.int64)
    changes = np.zeros(sets * slides, np.int32)
    total = comb(deck - 1, rules.hand - 1)
    for done, others in _sets_above_zero(deck, rules.hand - 1):
        watch.tick("counting the candidates of every shown set", done, total)
        hands = np.vstack([np.zeros_like(others[:1]), others])
        hidden = _hidden_places(hands, deck, places)
        if forbidden := np.flatnonzero(~np.isin(hidden, rules.may_hide)).tolist():
            return Screening(confirmed=False, suspects=[tuple(hands[1:, forbidden[0]].tolist())])
        shown = [
            np.where(place < hidden, hands[place], hands[place + 1]) for place in range(rules.shown)
        ]
        first_slide = shown[0].astype(np.int64)
        for of_place, card in zip(rank_terms, shown[1:], strict=True):
            first_slide += slides * of_place[card - shown[0] - 1]
        np.add.at(changes, first_slide, np.int32(1))
        np.add.at(changes, first_slide + deck - hands[-1], np.int32(-1))

    loads = np.cumsum(changes, dtype=np.int32)
    rank, slide = divmod(int(loads.argmax()), slides)
    worst = tuple(slide + card for card in _set_of_rank(rank, terms))
    return Screening(confirmed=bool(loads.max() <= values), suspects=[worst])


def _sets_above_zero(deck: int, size: int) -> Iterator[tuple[int, Array]]:
    """Yield the sets of so many cards other than 0, in blocks, each with the number before it."""
    # The deck without card 0 may be too small for a trick, so its highest card is dropped instead.
    for done, block in all_hands(TrickRules({"deck": deck, "hand": size + 1}), size):
        below_the_highest = block[:, block[-1] < deck - 1]
        if not below_the_highest.size:
            return
        yield done, below_the_highest.astype(np.int32) + 1


def _hidden_places(hands: Array, deck: int, places: Sequence[int]) -> Array:
    """Return the place, from 0, that the rule hides in each hand that starts at card 0."""
    gaps = np.diff(hands, axis=0, append=deck)
    widest = np.zeros(hands.shape[1], np.int16)
    narrowest = np.zeros(hands.shape[1], np.int16)
    largest, smallest = gaps.max(axis=0), gaps.min(axis=0)
    for place in reversed(range(len(hands))):  # Of equal gaps, the first counts.
        np.putmask(widest, gaps[place] == largest, place)
        np.putmask(narrowest, gaps[place] == smallest, place)
    return np.asarray(np.array(places)[len(hands) * widest + narrowest] - 1)


def _set_of_rank(rank: int, terms: list[list[int]]) -> list[int]:
    """Return the set that starts at card 0 and has this rank."""
    cards = []
    for of_place in reversed(terms):
        card = bisect_right(of_place, rank) - 1
        rank -= of_place[card]
        cards.append(card + 1)
    return [0, *reversed(cards)]
