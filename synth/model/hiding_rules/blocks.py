"""The steps of a hiding rule, played on a block of hands at once.

`rule_arithmetic.py` defines the steps, their candidates and their digits. A block has a row for each
place and a column for each hand.
"""

import numpy as np

from synth.model.hiding_rules.arithmetic import RuleArithmetic, with_card
from synth.model.ranking import Array


def play_steps(rule: RuleArithmetic, hands: Array) -> tuple[Array, Array]:
    """Return the cards that sorted hands leave to be shown, and a row of digits for each step."""
    columns = np.arange(hands.shape[1])
    digits = []
    for _ in rule.steps:
        hidden = hands[rule.hidden_places(hands), columns]
        hands = np.where(hands[:-1] < hidden, hands[:-1], hands[1:])
        digits.append(_candidates_up_to(rule, hands)[columns, hidden] - 1)
    return hands, np.array(digits)


def undo_steps(rule: RuleArithmetic, shown: Array, digits: Array) -> tuple[Array, Array]:
    """Undo `play_steps`. Return the hidden cards, sorted, and a mask of the columns that have any."""
    deck = rule.trick.deck
    hands = shown
    hidden = []
    for digit in digits[::-1]:
        # If there are too few candidates, this is `deck`, which is no card.
        card = (_candidates_up_to(rule, hands) <= digit[:, None]).sum(axis=1)
        hidden.append(card)
        hands = with_card(hands, card, deck)
    hide = np.sort(hidden, axis=0)
    return hide, hide[-1] < deck


def _candidates_up_to(rule: RuleArithmetic, rest: Array) -> Array:
    """For each sorted set of a block, and each card, count the candidates that are at most that card."""
    deck = rule.trick.deck
    cards = np.arange(deck)
    rest = rest[:, :, None]
    hands = with_card(rest, cards, deck)
    hidden_places = rule.hidden_places(hands.reshape(len(hands), -1)).reshape(-1, deck)
    is_new = (rest != cards).all(axis=0)
    is_hidden = hidden_places == (rest < cards).sum(axis=0)
    return np.cumsum(is_new & is_hidden, axis=1)
