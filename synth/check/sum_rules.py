"""Prove a rule "hide place f(sum mod m)", of one step or several, for a deck of any size."""

from math import comb, prod

import numpy as np

from synth.check.findings import Checked, FaultError, listing
from synth.check.table_rules import TableRules
from synth.errors import TooLargeError
from synth.runtime.watch import Watch
from synth.support import known
from synth.trick import Trick

KNOWN = known("hide", "secret", "hidden", "layout", "rotations", "chooser", "guesses")


def check_rule(
    trick: Trick, places: list[int], then: list[tuple[list[int], int]], watch: Watch
) -> Checked:
    """The number passed has a digit for each step, and must stay below the orders times the guesses."""
    rules = TableRules(trick, KNOWN)
    room = rules.capacity(rules.shown) // (trick.secret * prod(most for _, most in then))
    if rules.audience and comb(trick.deck - rules.shown, trick.hidden) > room:
        raise FaultError("overloaded", "a shown set leaves more picks than it has orders")
    if not {place - 1 for place in places} <= set(rules.may_hide):
        raise FaultError("hide", "the rule hides a place that it may not")
    for done, step in enumerate([] if rules.audience else [(places, room), *then]):
        check_step(trick.deck, trick.hand - done - 1, *step, watch)
    return Checked(
        "certificate", hands := comb(trick.deck, trick.hand) * rules.rows_per_hand, hands
    )


def check_step(deck: int, shown: int, places: list[int], room: int, watch: Watch) -> None:
    """No set of so many cards may leave more candidates than there is room for.

    Walk up the deck, each card either shown or not. An unshown card is a candidate or not according
    to the cards shown so far and the final sum mod m, so the worst set is a longest path.
    """
    modulus = len(places)
    if deck * (shown + 1) * modulus**2 > 10**8:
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
    if load > room:
        worst: list[int] = []
        for card in reversed(range(deck)):
            if took[card, final, shown - len(worst), (final - sum(worst)) % modulus]:
                worst.insert(0, card)
        message = (
            f"the shown set {listing(worst)} leaves {load} candidates, too many for its orders"
        )
        raise FaultError("overloaded", message, display=worst)
