"""A strategy that is an encoder and a decoder, rather than a row for each hand."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import compress

import numpy as np

from synth.check.forms import Performer
from synth.errors import SynthError
from synth.hands import DOWN, Answer, Display, Order, Situation, display_of
from synth.model.playing import moves_of
from synth.model.ranking import Array
from synth.model.strategy import Rows
from synth.model.trick_strategy import TrickStrategy
from synth.trick import Trick


class Procedure(TrickStrategy):
    """Its two parts play blocks, and one case is played as a block of one. It hides one card.

    A block has a row for each place, and a column for each hand or display. In a face-down trick,
    the rows of a display's turns follow those of its cards.
    """

    @abstractmethod
    def encode_all(self, hands: Sequence[Array]) -> list[Array]:
        """Return the displays for a block of sorted hands."""

    @abstractmethod
    def decode_all(self, shows: Sequence[Array]) -> Array:
        """Return the card that each display names. Face down, there may be a row for each guess."""

    def move_in(self, situation: Situation) -> Order:
        trick = self.trick
        hand = situation.hand
        laid = [int(row[0]) for row in self.encode_all(_block_of_one(hand))]
        show = laid[: trick.places]
        turns = laid[trick.places :] or [0] * trick.places
        unseen = set(hand) - set(show)
        if trick.face_down:
            legal = not unseen.isdisjoint(self._cards_named(laid))
        else:
            legal = len(unseen) == 1 and unseen <= {hand[place] for place in trick.hideable}
        if not legal:
            raise no_display(self.name)
        return tuple(zip(show, turns, strict=True))

    def answers_to(self, sight: Order) -> tuple[Answer, ...]:
        show, turns = zip(*sight, strict=True)
        named = self._cards_named(show + turns if self.trick.face_down else show)
        cards = [card for card in named if card not in show and 0 <= card < self.trick.deck]
        if not cards:
            raise no_hand(named[0], show)
        return tuple(Answer((int(card),)) for card in dict.fromkeys(cards))

    def _cards_named(self, laid: Sequence[int]) -> list[int]:
        return list(self.decode_all(_block_of_one(laid)).ravel().tolist())

    def displays_for(self, situation: Situation) -> list[Display]:
        """Decode all the situation's displays as one block, and return those read rightly."""
        trick = self.trick
        moves = moves_of(trick, situation)
        show, turns = np.array(moves, object).T
        named = np.atleast_2d(self.decode_all([*show, *turns] if trick.face_down else list(show)))
        may_be_hidden = np.isin(named, [situation.hand[place] for place in trick.hideable])
        is_unseen = (named[:, None] != show).all(axis=1)
        right = (may_be_hidden & is_unseen).any(axis=0)
        return [display_of(move, trick.rotations) for move in compress(moves, right)]

    def rows_of(self, start: int, hands: Array) -> Rows:
        return rows_of_procedure(self.trick, self.encode_all, self.decode_all, hands)


def rows_of_procedure(
    trick: Trick, encode_all: Performer, decode_all: Performer, hands: Array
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


def no_display(name: str) -> SynthError:
    """Return the error for an encoder that breaks the rules."""
    return SynthError(f"{name} has no display for that hand within the rules of this trick")


def no_hand(named: int, show: Sequence[int]) -> SynthError:
    """Return the error for a decoder that names a card which cannot be the hidden one."""
    on_table = named != DOWN and named in show
    what = "a card that is on the table" if on_table else "no card of the deck"
    return SynthError(f"no hand gives that display: it names {what}")


def _block_of_one(column: Sequence[int]) -> list[Array]:
    return list(np.array(column, object)[:, None])
