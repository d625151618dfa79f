"""A strategy that is an encoder and a decoder, rather than a row for each hand."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np

from synth.check.forms import Performer, Rows
from synth.errors import SynthError
from synth.model.playing import moves_of
from synth.model.ranking import Array
from synth.model.trick_strategy import TrickStrategy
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


class Procedure(TrickStrategy):
    """Its two parts play blocks, and by default one case is a block of one. It hides one card.

    A block has a row for each place, and a column for each hand or display. In a face-down trick,
    the rows of a display's turns follow those of its cards.
    """

    @abstractmethod
    def encode_all(self, hands: Sequence[Array]) -> list[Array]:
        """Return the displays for a block of sorted hands."""

    @abstractmethod
    def decode_all(self, shows: Sequence[Array]) -> Array:
        """Return the card that each display names. Face down, there may be a row for each guess."""

    def _encode_one(self, hand: Cards) -> list[int]:
        return [int(row[0]) for row in self.encode_all(_block_of([hand]))]

    def _cards_named(self, laid: Sequence[int]) -> list[int]:
        return self._named_in_block([tuple(laid)])[0]

    def move_in(self, situation: Situation) -> Order:
        trick = self.trick
        hand = situation.hand
        laid = self._encode_one(hand)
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
        return self._answers_among(named, show)

    def _answers_among(self, named: list[int], show: Sequence[int]) -> tuple[Answer, ...]:
        """Return those of the cards that the decoder named which could be the hidden one."""
        deck = self.trick.deck
        answers = []
        for card in dict.fromkeys(named):
            if card not in show and 0 <= card < deck:
                answers.append(Answer((int(card),)))
        if not answers:
            raise no_hand(named[0], show)
        return tuple(answers)

    def rows_for(self, situations: Sequence[Situation]) -> Iterator[Row]:
        """Encode the hands as one block. Any whose display looks wrong is played again alone."""
        trick = self.trick
        hands = [situation.hand for situation in situations]
        laid = _columns_of(self.encode_all(_block_of(hands)))
        rows = self._face_down_rows(hands, laid) if trick.face_down else self._rows(hands, laid)
        for situation, row in zip(situations, rows, strict=True):
            yield row or self.row_for(situation)

    def _rows(self, hands: list[Cards], shows: list[Cards]) -> Iterator[Row | None]:
        """Yield the row of each hand whose display leaves out just one card, which may be hidden."""
        hideable = self.trick.hideable
        for hand, show in zip(hands, shows, strict=True):
            unseen = tuple(set(hand).difference(show))
            is_legal = len(unseen) == 1 and hand.index(unseen[0]) in hideable
            yield Row(hand, show, unseen) if is_legal else None

    def _face_down_rows(self, hands: list[Cards], laid: list[Cards]) -> Iterator[Row | None]:
        """Yield the row of each hand of which the magician names a card that is out of sight."""
        trick = self.trick
        places = trick.places
        orders = [tuple(zip(column[:places], column[places:], strict=True)) for column in laid]
        named = self._named_in_block([_column_of(trick.as_seen(order)) for order in orders])
        hideable = trick.hideable
        for hand, order, cards in zip(hands, orders, named, strict=True):
            show, turns = display_of(order, trick.rotations)
            unseen = {hand[place] for place in hideable}.difference(show)
            right = [card for card in cards if card in unseen]
            face_up = [card for card in show if card is not None]
            is_from_hand = len(set(face_up).intersection(hand)) == len(face_up)
            yield Row(hand, show, (right[0],), turns) if right and is_from_hand else None

    def guesses_for(self, displays: Sequence[Display]) -> Iterator[tuple[Answer, ...]]:
        trick = self.trick
        columns: list[Any]
        if trick.face_down:
            columns = [_column_of(trick.as_seen(as_order(display))) for display in displays]
        else:
            columns = [display.show for display in displays]
        places = trick.places
        for column, named in zip(columns, self._named_in_block(columns), strict=True):
            yield self._answers_among(named, column[:places])

    def _named_in_block(self, columns: Sequence[Cards]) -> list[list[int]]:
        """Return the cards that the decoder names for each of these displays."""
        return list(np.atleast_2d(self.decode_all(_block_of(columns))).T.tolist())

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


def _column_of(order: Order) -> Cards:
    """Return a face-down trick's order as a column of a block: its cards, and then their turns."""
    show, turns = zip(*order, strict=True)
    return show + turns


def _block_of(columns: Sequence[Cards]) -> list[Array]:
    """Set columns side by side. They stay Python's integers, since a deck may be of any size."""
    return list(np.array(columns, object).T)


def _columns_of(block: Sequence[Array]) -> list[Cards]:
    return list(zip(*(row.tolist() for row in block), strict=True))
