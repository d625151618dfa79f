"""A strategy that is an encoder and a decoder, rather than a row for each hand."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from synth.errors import SynthError
from synth.hands import DOWN, Answer, Display, Situation, as_order, display_of
from synth.model.playing import moves_of
from synth.model.ranking import Array
from synth.model.strategy import Rows, Strategy
from synth.trick import Trick


class Procedure(Strategy):
    """Both parts play blocks of hands. In a face-down trick, a display's turns follow its cards."""

    most_played = 20_000_000
    """Past this many hands, a check plays only a sample."""

    @abstractmethod
    def encode_all(self, hands: Sequence[Array]) -> list[Array]: ...

    @abstractmethod
    def decode_all(self, shows: Sequence[Array]) -> Array:
        """The cards named. Face down, there may be an array row for each guess."""

    def hardest_hands(self) -> list[list[int]]:
        """Hands that a sample must not miss."""
        return []

    def encode(self, situation: Situation) -> Display:
        trick, hand = self.trick, situation.hand
        laid = [int(card[0]) for card in self.encode_all(_alone(hand))]
        show, turns = laid[: trick.places], laid[trick.places :]
        unseen = set(hand) - set(show)
        if trick.face_down:
            legal = not unseen.isdisjoint(self.decode_all(_alone(laid)).ravel().tolist())
        else:
            legal = len(unseen) == 1 and unseen <= {hand[place] for place in trick.hideable}
        if not legal:
            raise SynthError(
                f"{self.name} has no display for that hand within the rules of this trick"
            )
        return Display(
            tuple(None if card == DOWN else card for card in show),
            tuple(turns) * (trick.rotations > 1),
        )

    def decode(self, display: Display) -> Answer:
        return self.guesses(display)[0]

    def guesses(self, display: Display) -> tuple[Answer, ...]:
        show, turns = zip(*as_order(display), strict=True)
        named = self.decode_all(_alone(show + turns * self.trick.face_down)).ravel().tolist()
        cards = [card for card in named if card not in display.show and 0 <= card < self.trick.deck]
        if not cards:
            what = (
                "a card that is on the table" if named[0] in display.show else "no card of the deck"
            )
            raise SynthError(f"no hand gives that display: it names {what}")
        return tuple(Answer((int(card),)) for card in dict.fromkeys(cards))

    def displays_for(self, situation: Situation) -> list[Display]:
        moves = moves_of(self.trick, situation)
        show, turns = np.array(moves, object).T
        named = np.atleast_2d(self.decode_all([*show, *(turns if self.trick.face_down else ())]))
        allowed = [situation.hand[place] for place in self.trick.hideable]
        right = (np.isin(named, allowed) & (named[:, None] != show).all(axis=1)).any(axis=0)
        return [display_of(move, self.trick.rotations) for move in compress(moves, right)]

    def rows_of(self, start: int, hands: Array) -> Rows:
        return rows_of_procedure(self.trick, self.encode_all, self.decode_all, hands)


def rows_of_procedure(
    trick: Trick, encode_all: Callable[[Any], Any], decode_all: Callable[[Any], Any], hands: Array
) -> Rows:
    """Play a block of hands of a trick in which the assistant hides one card."""
    count = hands.shape[1]
    laid = encode_all(list(hands))
    show = np.array(laid[: trick.places], np.int64)
    if trick.face_down:
        # Several cards are out of sight, and the hidden one is the first that the magician names.
        named = np.atleast_2d(decode_all(laid)).astype(np.int64)
        first_right = (named[:, None] == hands).any(axis=1).argmax(axis=0)
        hide = named[first_right, np.arange(count)]
        turns = np.array(laid[trick.places :])
    else:
        hide = hands.sum(axis=0) - show.sum(axis=0)
        turns = np.zeros_like(show)
    served = (hands == hide).any(axis=0)
    return Rows(hands, show, hide[None], turns, np.zeros(count, int), served)


def _alone(cards: Sequence[int]) -> list[Array]:
    return list(np.array(cards, object)[:, None])
