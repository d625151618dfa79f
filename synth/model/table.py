"""A strategy that lists one move for each row.

A table has `trick.slots` rows for each hand, one for each pick and secret of the audience, and its
hands are in colex order.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from synth.check.forms import CodedRows, CyclicRows
from synth.errors import SynthError
from synth.hands import DOWN, Answer, Order, Situation
from synth.model.orders import heckled
from synth.model.ranking import Array, hands_of
from synth.model.strategy import Rows
from synth.model.trick_strategy import TrickStrategy
from synth.trick import Trick


@dataclass(eq=False, repr=False)
class Table(TrickStrategy):
    """Row r makes move `codes[r]`. Move 0 means that the row is not served.

    A move lays out the cards at `places[move]` of the sorted hand, turned by `turns[move]`.
    """

    trick: Trick
    codes: Array
    places: Array
    turns: Array

    @cached_property
    def hidden_places(self) -> Array:
        """For each move, the places of the hand that it does not lay out."""
        shown = (self.places[:, :, None] == np.arange(self.trick.hand)).any(axis=1)
        return np.argsort(shown, axis=1, kind="stable")[:, : self.trick.hidden]

    def malformed(self) -> str | None:
        """Say why these arrays cannot even be played, if so."""
        if not (self.codes.size and self.places.size):
            return "it has no rows or no moves"
        if self.codes.min() < 0 or self.codes.max() >= len(self.places):
            return "a code names a move that is not listed"
        if self.places.min() < DOWN or self.places.max() >= self.trick.hand:
            return "a move names a place that a hand does not have"
        return None

    def size(self) -> int:
        return int(self.codes.nbytes + self.places.nbytes + self.turns.nbytes)

    def form(self) -> CodedRows | CyclicRows:
        return CodedRows(self.trick, self.codes, self.places, self.turns, self.partial)

    def code_for(self, situation: Situation) -> tuple[tuple[int, ...], int]:
        """Return the hand, in the order in which its move reads it, and the code of that move."""
        return situation.hand, int(self.codes[row_of(self.trick, situation)])

    def codes_of(self, start: int, hands: Array) -> tuple[Array, Array]:
        """Return `code_for` for every row of a block of hands."""
        slots = self.trick.slots
        codes = self.codes[start * slots : (start + hands.shape[1]) * slots]
        return np.repeat(hands, slots, axis=1), codes

    def move_in(self, situation: Situation) -> Order:
        order = self._order_if_served(situation)
        if order is None:
            raise SynthError("this table has no row for that hand")
        return order

    def _order_if_served(self, situation: Situation) -> Order | None:
        cards, code = self.code_for(situation)
        if not code:
            return None
        show = [DOWN if place == DOWN else cards[place] for place in self.places[code].tolist()]
        turns = self.turns[code].tolist() if self.trick.rotations > 1 else [0] * len(show)
        return tuple(zip(show, turns, strict=True))

    def answers_to(self, sight: Order) -> tuple[Answer, ...]:
        """Try each way to complete the shown cards, and keep those whose row gives this sight."""
        trick = self.trick
        shown = [card for card, _ in sight if card != DOWN]
        # Swaps undo themselves, so what can lead to this sight is what it can lead to.
        sources = heckled(trick, sight)
        answers = []
        for situation, answer in _completions(trick, shown):
            order = self._order_if_served(situation)
            if order is not None and trick.as_seen(order) in sources:
                answers.append(answer)
        if not answers:
            raise SynthError("no hand of this table gives that display")
        if len(answers) > trick.guesses:
            raise SynthError("this table is invalid: too many hands give that display")
        return tuple(answers)

    def rows_of(self, start: int, hands: Array) -> Rows:
        cards, codes = self.codes_of(start, hands)
        places = self.places[codes].T
        show = np.where(places == DOWN, DOWN, np.take_along_axis(cards, places, axis=0))
        hide = np.sort(np.take_along_axis(cards, self.hidden_places[codes].T, axis=0), axis=0)
        secret = np.arange(len(codes)) % self.trick.secret
        hand = np.repeat(hands, self.trick.slots, axis=1)
        return Rows(hand, show, hide, self.turns[codes].T, secret, codes != 0)


def _completions(trick: Trick, shown: list[int]) -> Iterator[tuple[Situation, Answer]]:
    """Yield each situation that holds these shown cards, with the answer that it then needs."""
    for hide in combinations_with_replacement(range(trick.faces), trick.hidden):
        hand = tuple(sorted([*shown, *hide]))
        pick = hide if trick.chooser == "audience" else ()
        if not trick.can_draw(hand):
            continue
        if pick and pick_number(trick, hand, pick) is None:
            continue
        for secret in range(trick.secret):
            yield Situation(hand, pick, secret), Answer(hide, secret)


def pick_number(trick: Trick, hand: tuple[int, ...], pick: tuple[int, ...]) -> int | None:
    """Return the number of the first option that hides these cards, or None if none does."""
    for number, option in enumerate(trick.options()):
        if tuple(hand[place] for place in option) == pick:
            return number
    return None


def row_of(trick: Trick, situation: Situation) -> int:
    """Return the number of a situation's row in a table."""
    pick = pick_number(trick, situation.hand, situation.pick) if situation.pick else 0
    if pick is None:
        raise SynthError("the audience may not pick those cards from that hand")
    first = hands_of(trick).rank(situation.hand) * trick.slots
    return first + pick * trick.secret + situation.secret
