"""A strategy that lists one move for each row."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import ClassVar

import numpy as np

from synth.errors import SynthError
from synth.hands import DOWN, Answer, Display, Situation, as_order
from synth.model.orders import heckled
from synth.model.ranking import Array, hands_of
from synth.model.strategy import Rows, Strategy
from synth.trick import Trick


@dataclass(eq=False, repr=False)
class Table(Strategy):
    """Row r makes move `codes[r]`. Move 0 means that the row is not served.

    A move lays out the cards at `places[move]` of the sorted hand, turned by `turns[move]`.
    """

    trick: Trick
    codes: Array
    places: Array
    turns: Array
    kind: ClassVar[str] = "table"

    @cached_property
    def hidden_places(self) -> Array:
        shown = (self.places[:, :, None] == np.arange(self.trick.hand)).any(axis=1)
        return np.argsort(shown, axis=1, kind="stable")[:, : self.trick.hidden]

    def malformed(self) -> str | None:
        """Why these arrays cannot even be played, if so."""
        if not (self.codes.size and self.places.size):
            return "it has no rows or no moves"
        if self.codes.min() < 0 or self.codes.max() >= len(self.places):
            return "a code names a move that is not listed"
        if self.places.min() < DOWN or self.places.max() >= self.trick.hand:
            return "a move names a place that a hand does not have"
        return None

    def size(self) -> int:
        return int(self.codes.nbytes + self.places.nbytes + self.turns.nbytes)

    def move_for(self, situation: Situation) -> tuple[tuple[int, ...], int]:
        """The hand as the move reads it, and the move."""
        return situation.hand, int(self.codes[row_of(self.trick, situation)])

    def codes_of(self, start: int, hands: Array) -> tuple[Array, Array]:
        """`move_for`, for every row of a block of hands."""
        slots = self.trick.slots
        codes = self.codes[start * slots : (start + hands.shape[1]) * slots]
        return np.repeat(hands, slots, axis=1), codes

    def _display(self, situation: Situation) -> Display | None:
        cards, code = self.move_for(situation)
        if not code:
            return None
        show = tuple(
            None if place == DOWN else cards[place] for place in self.places[code].tolist()
        )
        return Display(show, tuple(self.turns[code].tolist()) if self.trick.rotations > 1 else ())

    def encode(self, situation: Situation) -> Display:
        display = self._display(situation)
        if display is None:
            raise SynthError("this table has no row for that hand")
        return display

    def decode(self, display: Display) -> Answer:
        return self.guesses(display)[0]

    def guesses(self, display: Display) -> tuple[Answer, ...]:
        trick = self.trick
        shown = [card for card in display.show if card is not None]
        # Swaps undo themselves, so what can lead to this display is what it can lead to.
        sources = heckled(trick, as_order(display))
        answers = []
        for hide in combinations_with_replacement(range(trick.faces), trick.hidden):
            hand = tuple(sorted([*shown, *hide]))
            pick = hide if trick.chooser == "audience" else ()
            if not trick.can_draw(hand):
                continue
            if pick and pick_number(trick, hand, pick) is None:
                continue
            for secret in range(trick.secret):
                laid = self._display(Situation(hand, pick, secret))
                if laid and trick.as_seen(as_order(laid)) in sources:
                    answers.append(Answer(hide, secret))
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


def pick_number(trick: Trick, hand: tuple[int, ...], pick: tuple[int, ...]) -> int | None:
    """The first option that hides these cards."""
    options = enumerate(trick.options())
    return next((n for n, option in options if tuple(hand[p] for p in option) == pick), None)


def row_of(trick: Trick, situation: Situation) -> int:
    pick = pick_number(trick, situation.hand, situation.pick) if situation.pick else 0
    if pick is None:
        raise SynthError("the audience may not pick those cards from that hand")
    first = hands_of(trick).rank(situation.hand) * trick.slots
    return first + pick * trick.secret + situation.secret
