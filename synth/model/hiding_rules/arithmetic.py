"""The arithmetic of a hiding rule: from a situation to a number, and from the number back.

The **candidates** of some cards are those that the hiding rule would hide, if added to them. The
magician can list them, lowest first, so the assistant need only say which of them it was. Each step
gives one such digit, and the secret is a last digit. Together they make a number in mixed radix,
which the order of the shown cards passes. If the audience picks, the rank of its pick among the
unshown cards stands for all the steps.

An array of hands has a row for each place and a column for each hand. In arrays, places count from 0.
"""

from bisect import bisect_right, insort
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import comb
from typing import NamedTuple

import numpy as np

from synth.errors import SynthError
from synth.model.hiding_rules.text import Family, HidingRuleText, require_well_formed
from synth.model.orders import capacity_of
from synth.model.ranking import Array
from synth.rules.hands import Answer, Situation
from synth.rules.trick import Trick
from synth.strategies.arithmetic import count_below

PLACE_BITS = 5
PLACE_MASK = (1 << PLACE_BITS) - 1


def classes(family: Family, class_count: int, deck: int, hands: Array) -> Array:
    """Return the class of each sorted hand. Among equal gaps, the first counts."""
    if family == "sum":
        return np.asarray(hands.sum(axis=0) % class_count)
    # `argmax` is slow across rows. So each gap carries its place in its low bits, through `max`.
    gaps = gaps_of(hands, deck).astype(np.int32) << PLACE_BITS
    places = np.arange(len(hands), dtype=np.int32)[:, None]
    widest = -(gaps - places).max(axis=0) & PLACE_MASK
    narrowest = (gaps + places).min(axis=0) & PLACE_MASK
    return np.asarray(widest * len(hands) + narrowest)


def gaps_of(hands: Array, deck: int) -> Array:
    """Return the steps from each card of a sorted hand to the next, round the deck."""
    return np.asarray(np.concatenate([hands[1:], hands[:1] + deck]) - hands)


def with_card(shown: Array, cards: Array, deck: int) -> Array:
    """Insert cards into sorted shown sets. The two are broadcast against each other.

    Each place of the hand holds the new card, clipped to the shown cards on either side.

    >>> with_card(np.array([2, 5]), np.array([0, 3, 7]), 8).T.tolist()
    [[0, 2, 5], [2, 3, 5], [2, 5, 7]]
    """
    bounds = pairwise([0, *shown, deck])
    # On arrays this small, `np.clip` spends most of its time on checking its arguments.
    return np.array([np.minimum(np.maximum(cards, low), high) for low, high in bounds])


def completions(shown: Array, deck: int) -> tuple[Array, Array, Array]:
    """Return the cards outside one shown set, the places that they would take, and those hands."""
    cards = np.delete(np.arange(deck), shown)
    return cards, np.searchsorted(shown, cards), with_card(shown, cards, deck)


def fewest_candidates(deck: int, size: int) -> int:
    """Return how many candidates a step from `size` cards must leave to some set of one fewer.

    There are C(deck, size) / C(deck, size - 1) = (deck - size + 1) / size on average, and this
    rounds that up. Hiding by the sum mod `size` never leaves more.
    """
    return deck // size


def room_of(trick: Trick) -> int:
    """Return how many choices of hidden cards a shown set can tell apart, beside the secret."""
    return capacity_of(trick, trick.shown) // trick.secret


def pick_among_unshown(situation: Situation) -> list[int]:
    """Return where the picked cards stand among all the cards that are not shown, from 0."""
    shown = [card for card in situation.hand if card not in situation.pick]
    return [card - count_below(shown, card) for card in situation.pick]


def rank_of_pick(situation: Situation) -> int:
    """Return the colex rank of the pick, among the sets of so many unshown cards."""
    positions = pick_among_unshown(situation)
    return sum(comb(position, place) for place, position in enumerate(positions, 1))


class Choice(NamedTuple):
    """One step as it was played: by these `places` it hid `card`, and left `rest`."""

    places: list[int]
    rest: list[int]
    candidates: list[int]
    card: int

    @property
    def digit(self) -> int:
        return self.candidates.index(self.card)


@dataclass(eq=False, repr=False)
class RuleArithmetic:
    """A hiding rule on one trick. `HidingRule` makes a strategy of it."""

    trick: Trick
    text: HidingRuleText

    def __post_init__(self) -> None:
        require_well_formed(self.text, self.trick)

    @property
    def steps(self) -> list[list[int]]:
        return self.text.steps

    def hidden_places(self, hands: Array) -> Array:
        """Return the place to hide in each hand. Their size says which step this is."""
        places = np.array(self.steps[self.trick.hand - len(hands)]) - 1
        return np.asarray(places[classes(self.text.family, len(places), self.trick.deck, hands)])

    def hidden_place(self, hand: Sequence[int]) -> int:
        return int(self.hidden_places(np.array(hand)[:, None])[0])

    def candidates(self, rest: list[int]) -> list[int]:
        cards, places, hands = completions(np.array(rest), self.trick.deck)
        return list(cards[self.hidden_places(hands) == places].tolist())

    def choices(self, hand: Sequence[int]) -> list[Choice]:
        """Play every step on a sorted hand."""
        rest = list(hand)
        made = []
        for places in self.steps:
            card = rest.pop(self.hidden_place(rest))
            made.append(Choice(places, rest.copy(), self.candidates(rest), card))
        return made

    def number_for(self, situation: Situation) -> tuple[list[int], int]:
        """Return the cards to show, and the number that their order must pass."""
        if situation.pick:
            shown = [card for card in situation.hand if card not in situation.pick]
            if len(shown) != self.trick.shown:
                raise SynthError("the audience may not pick those cards from that hand")
            number = rank_of_pick(situation)
        else:
            made = self.choices(situation.hand)
            shown = made[-1].rest
            number = made[0].digit
            for choice, step in zip(made[1:], self.text.then, strict=True):
                if choice.digit >= step.candidates:
                    raise SynthError(
                        f"this rule leaves {choice.rest} more candidates than it states"
                    )
                number = number * step.candidates + choice.digit
        return shown, number * self.trick.secret + situation.secret

    def answer_for(self, shown: list[int], number: int) -> Answer | None:
        """Undo `number_for`. Return None if no situation gives this number."""
        number, secret = divmod(number, self.trick.secret)
        if self.text.family == "picked":
            hidden = self._pick_of_rank(shown, number)
        else:
            hidden = self._undo_steps(shown, number)
        return None if hidden is None else Answer(tuple(sorted(hidden)), secret)

    def _pick_of_rank(self, shown: list[int], rank: int) -> list[int] | None:
        deck = range(self.trick.deck)
        pick = []
        for place in range(self.trick.hidden, 0, -1):
            position = bisect_right(deck, rank, key=partial(_subsets, place)) - 1
            rank -= comb(position, place)
            card = position
            for other in shown:
                if other <= card:
                    card += 1
            pick.append(card)
        return pick if max(pick) in deck else None

    def _undo_steps(self, shown: list[int], number: int) -> list[int] | None:
        """Put the hidden cards back, starting with the last that was hidden."""
        digits = []
        for step in reversed(self.text.then):
            number, digit = divmod(number, step.candidates)
            digits.append(digit)
        hand = shown.copy()
        for digit in [*digits, number]:
            candidates = self.candidates(hand)
            if digit >= len(candidates):
                return None
            insort(hand, candidates[digit])
        return [card for card in hand if card not in shown]


def _subsets(size: int, cards: int) -> int:
    return comb(cards, size)
