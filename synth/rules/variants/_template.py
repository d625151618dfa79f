"""`--rising K`: the first K cards on the table must lie in rising order.

To add a variant, copy this file to a name with no underscore in this folder, and change it.
Each function is optional. Those that take `before` get what the rules would be without this variant:

    settle(trick)                               raise SynthError if the options make no game
    stock(trick, before)                        the cards, as runs of (faces, copies of each)
    hideable(trick, before)                     the places of the sorted hand that may be hidden
    situations(trick, before)                   each a Situation(hand, pick, secret)
    moves(trick, situation, before)             each an Order: a (card, turn) for each place
    sights(trick, move, before)                 each an Order
    answers(trick, situation, sight, before)    each an Answer(hide, secret)

These always see bare orders. Where a move also says what is hidden, Trick adds that afterwards.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.rules.hands import Order, Situation
from synth.rules.variants import Option

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [Option("rising", 1, "Cards that must lie in rising order.", least=1)]
"""The variant is in force when one of these differs from its default."""
SHRINKS = True
"""Whether a strategy for one deck serves every smaller deck. Only then has `limit` an upper bound."""


def settle(trick: Trick) -> None:
    if trick.option("rising") > trick.places:
        raise SynthError(f"--rising can be at most {trick.places}, the cards on the table")


def moves(trick: Trick, situation: Situation, before: Iterable[Order]) -> Iterable[Order]:
    count = trick.option("rising")
    return (move for move in before if list(move[:count]) == sorted(move[:count]))
