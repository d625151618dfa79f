"""A strategy for a trick that can also play a whole block of hands, as the fast methods need."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from synth.check.forms import Rows, TrickForm
from synth.errors import SynthError
from synth.model.ranking import Array, hands_of
from synth.model.strategy import Strategy
from synth.rules.hands import (
    DOWN,
    Answer,
    Cards,
    Display,
    Order,
    Row,
    Situation,
    as_order,
    display_of,
)
from synth.rules.trick import Trick


class TrickStrategy(Strategy):
    """Its moves and sights are orders. A subclass may play a block faster than `rows_of` does."""

    trick: Trick

    @abstractmethod
    def move_in(self, situation: Situation) -> Order: ...

    @abstractmethod
    def answers_to(self, sight: Order) -> tuple[Answer, ...]: ...

    @abstractmethod
    def form(self) -> TrickForm: ...

    @property
    def largest_deck(self) -> int | None:
        """The largest deck that it is made for, if that is known."""
        return self.reach or self.trick.deck

    def rows_of(self, start: int, hands: Array) -> Rows:
        """Return every row, served or not, of a block of hands whose first has the rank `start`."""
        trick = self.trick
        played = []
        for hand in map(tuple, hands.T.tolist()):
            for situation, can_happen in _slots_of(trick, hand):
                row = self._row_if_served(situation) if can_happen else None
                if row:
                    order = as_order(Display(row.show, row.turns))
                    hide = row.hide
                else:
                    order = ((DOWN, 0),) * trick.places
                    hide = hand[: trick.hidden]
                show = [card for card, _ in order]
                turns = [turn for _, turn in order]
                played.append((hand, show, hide, turns, situation.secret, row is not None))
        return Rows(*(np.array(field).T for field in zip(*played, strict=True)))

    def _row_if_served(self, situation: Situation) -> Row | None:
        try:
            return self.row_for(situation)
        except SynthError:
            return None

    def blocks(self) -> Iterator[Rows]:
        """Yield the rows that it serves, in blocks, with the hands in colex order."""
        for start, hands in hands_of(self.trick).blocks(self.trick.slots):
            rows = self.rows_of(start, hands)
            yield rows if rows.served.all() else rows.select(rows.served)

    def rows(self) -> Iterator[Row]:
        """Yield the rows that it serves, with the hands in colex order."""
        for block in self.blocks():
            arrays = (block.hand, block.show, block.hide, block.turns, block.secret)
            fields = [array.T.tolist() for array in arrays]
            for hand, show, hide, turns, secret in zip(*fields, strict=True):
                display = display_of(tuple(zip(show, turns, strict=True)), self.trick.rotations)
                yield Row(tuple(hand), display.show, tuple(hide), display.turns, secret)


def _slots_of(trick: Trick, hand: Cards) -> Iterator[tuple[Situation, bool]]:
    """Yield the situation of each row that a table keeps for this hand, and whether it can happen.

    It cannot if the hand has too many copies of a card, or if an earlier pick took the same cards.
    """
    picks: list[Cards] = [()]
    if trick.chooser == "audience":
        picks = [tuple(hand[place] for place in option) for option in trick.options()]
    can_be_drawn = trick.can_draw(hand)
    for number, pick in enumerate(picks):
        can_happen = can_be_drawn and picks.index(pick) == number
        for secret in range(trick.secret):
            yield Situation(hand, pick, secret), can_happen
