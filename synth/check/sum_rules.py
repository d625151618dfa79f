"""Prove a hiding rule "hide the place f(sum mod m)", of one step or several, on a deck of any size.

A *candidate* for a shown set is a card that the hiding rule would hide, if it were added to that
set. The assistant passes on which candidate is hidden, as one digit of a number. That number has a
digit for each step, and one for the secret.

Theorem. The hiding rule is a strategy if no set leaves more candidates than its step's digit has
values, and all the values of the number fit in the capacity of a shown set.

The set with the most candidates is found without listing the sets. Fix the sum s, mod m, that the
shown cards will have, and walk up the deck, showing each card or not. A card c that is not shown is
a candidate just if f(s + c) is the place after the cards shown so far. So the worst set is a longest
path through the states (cards shown so far, their sum).
"""

from math import comb, prod

import numpy as np

from synth.check.core.tables.hiding_rules import candidates_at_most
from synth.check.fast.hands import Array
from synth.check.findings import Checked, FaultError, listing
from synth.check.table_rules import TableRules
from synth.errors import TooLargeError
from synth.rules.support import known
from synth.rules.trick import Trick
from synth.runtime.watch import Watch

KNOWN = known("hide", "secret", "hidden", "layout", "rotations", "chooser", "guesses")


def check_rule(
    trick: Trick, places: list[int], then: list[tuple[list[int], int]], watch: Watch
) -> Checked:
    """Check a hiding rule. Its first step hides the place `places[sum mod m]`, counted from 1.

    `then` has the places of each later step, and the values of its digit. The first digit gets all
    the room that is left. If the audience picks, that digit must tell all its picks apart.
    """
    rules = TableRules(trick, KNOWN)
    other_digits = trick.secret * prod(values for _, values in then)
    room = rules.capacity(rules.shown) // other_digits
    if rules.audience and comb(trick.deck - rules.shown, trick.hidden) > room:
        raise FaultError("overloaded", "a shown set leaves more picks than it has orders")
    if any(place - 1 not in rules.may_hide for place in places):
        raise FaultError("hide", "the hiding rule picks a place that it may not")
    if not rules.audience:
        steps = [(places, room), *then]
        for hidden, (step_places, values) in enumerate(steps, 1):
            check_step(trick.deck, trick.hand - hidden, step_places, values, watch)
    situations = comb(trick.deck, trick.hand) * rules.rows_per_hand
    return Checked("certificate", situations, situations)


def check_step(deck: int, shown: int, places: list[int], room: int, watch: Watch) -> None:
    """Check that no set of `shown` cards leaves more than `room` candidates."""
    modulus = len(places)
    if candidates_at_most(deck, shown, places) <= room:
        return
    if deck * (shown + 1) * modulus**2 > 10**8:
        raise TooLargeError(f"too large: proving a modulus of {modulus} on {deck:,} cards")
    # most[final sum, cards shown, their sum] is the most candidates among the cards so far. The
    # states that cannot be reached start so low that they stay negative.
    most = np.full((modulus, shown + 1, modulus), -2 * deck)
    most[:, 0, 0] = 0
    best_shows_card = np.zeros((deck, *most.shape), bool)
    for card in range(deck):
        watch.check_time()
        place_by_final_sum = np.roll(np.array(places) - 1, -card)
        is_candidate = place_by_final_sum[:, None] == np.arange(shown + 1)
        if_shown = np.roll(most[:, :-1], card, axis=2)
        most = most + is_candidate[:, :, None]  # This is if the card is not shown.
        best_shows_card[card, :, 1:] = if_shown > most[:, 1:]
        most[:, 1:] = np.maximum(most[:, 1:], if_shown)

    by_final_sum = most[:, shown].diagonal()  # A path counts if it ends on the sum that was fixed.
    final_sum = int(by_final_sum.argmax())
    candidates = int(by_final_sum[final_sum])
    if candidates > room:
        worst = _trace_back(best_shows_card[:, final_sum], shown, final_sum)
        complaint = f"leaves {candidates} candidates, too many for its orders"
        raise FaultError("overloaded", f"the shown set {listing(worst)} {complaint}", display=worst)


def _trace_back(best_shows_card: Array, shown: int, final_sum: int) -> list[int]:
    """Follow the longest path back down the deck, and return the cards that it shows."""
    deck, _, modulus = best_shows_card.shape
    cards: list[int] = []
    for card in reversed(range(deck)):
        if best_shows_card[card, shown - len(cards), (final_sum - sum(cards)) % modulus]:
            cards.insert(0, card)
    return cards
