"""Prove a rule "hide place f(sum mod m)" for a deck of any size, and play samples of any rule."""

import random
from collections.abc import Callable
from math import comb, factorial
from typing import Any

import numpy as np

from synth.check.findings import Checked, FaultError, listing
from synth.check.table_rules import TableRules
from synth.errors import SynthError, TooLargeError
from synth.hands import Display, Situation
from synth.runtime.watch import Watch
from synth.trick import Trick

SAMPLES = 300


def check_sum_rule(trick: Trick, places: list[int], watch: Watch) -> Checked:
    """The rule works exactly if no shown set leaves more candidates than its orders can tell apart.

    Walk up the deck, each card either shown or not. An unshown card is a candidate or not according
    to the cards shown so far and the final sum mod m, so the worst set is a longest path.
    """
    modulus, shown, deck = len(places), trick.hand - 1, trick.deck
    if not {place - 1 for place in places} <= set(TableRules(trick, "hide secret").may_hide):
        raise FaultError("hide", "the rule hides a place that it may not")
    if deck * trick.hand * modulus**2 > 10**8:
        raise TooLargeError(f"too large: proving a modulus of {modulus} on {deck:,} cards")
    # most[final sum, cards shown, their sum] is the most candidates among the cards so far.
    most = np.full((modulus, shown + 1, modulus), -2 * deck)
    most[:, 0, 0] = 0
    took = np.zeros((deck, *most.shape), bool)
    for card in range(deck):
        watch.check_time()
        hides = np.roll(np.array(places) - 1, -card)
        skipping = most + (hides[:, None] == np.arange(shown + 1))[:, :, None]
        showing = np.roll(most[:, :-1], card, axis=2)
        took[card, :, 1:] = showing > skipping[:, 1:]
        skipping[:, 1:] = np.maximum(skipping[:, 1:], showing)
        most = skipping
    final = int(most[:, shown].diagonal().argmax())
    load = int(most[final, shown, final])
    if load * trick.secret > factorial(shown):
        worst: list[int] = []
        for card in reversed(range(deck)):
            if took[card, final, shown - len(worst), (final - sum(worst)) % modulus]:
                worst.insert(0, card)
        message = (
            f"the shown set {listing(worst)} leaves {load} candidates, too many for its orders"
        )
        raise FaultError("overloaded", message, display=worst)
    hands = comb(deck, trick.hand) * trick.secret
    return Checked("certificate", hands, hands)


def play_sample(
    trick: Trick, encode: Callable[..., Any], decode: Callable[..., Any], seed: int, watch: Watch
) -> Checked:
    generator, may_hide = random.Random(seed), TableRules(trick, "hide secret").may_hide
    for done in range(SAMPLES):
        watch.tick("playing a sample", done, SAMPLES)
        hand = tuple(sorted(generator.sample(range(trick.deck), trick.hand)))
        secret = generator.randrange(trick.secret)
        try:
            show = encode(Situation(hand, (), secret)).show
            hide, named = decode(Display(show))
        except SynthError as error:
            raise FaultError(
                "overloaded", f"the hand {listing(hand)} fails: {error}", hand=hand
            ) from None
        if (tuple(sorted([*show, *hide])), named) != (hand, secret) or hand.index(
            hide[0]
        ) not in may_hide:
            raise FaultError(
                "wrong", f"the hand {listing(hand)} is misplayed", hand=hand, display=show
            )
    return Checked("sampled", SAMPLES, SAMPLES)
