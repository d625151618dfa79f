"""What follows from a strategy's `encode` and `guesses`, played one situation at a time."""

import contextlib
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from synth.errors import SynthError, TooLargeError
from synth.guard import roughly
from synth.hands import (
    DOWN,
    Answer,
    Display,
    Hiding,
    Order,
    Situation,
    as_order,
    display_of,
    order_and_hidden,
)
from synth.model.ranking import Array
from synth.model.strategy import Rows
from synth.trick import Trick, most_moves

if TYPE_CHECKING:
    from synth.model.strategy import GameStrategy, Strategy

MOST_DISPLAYS = 10**6


def right_answer(
    strategy: "Strategy | GameStrategy", situation: Situation, display: Display
) -> Answer:
    """What the display hides. Face down, several cards are out of sight, and the magician says which."""
    trick = strategy.trick
    assert trick
    order = as_order(display)
    right = list(trick.answers(situation, order))
    if not right:
        raise SynthError("the strategy lays out cards that the rules do not allow for that hand")
    if len(right) == 1:
        return right[0]
    named = [answer for answer in strategy.guesses(display) if answer in right]
    if trick.moves_say_hidden:
        stored_move = getattr(strategy, "moves", {}).get(situation, order)
        _, hidden = order_and_hidden(stored_move)
        if hidden is not None and (hidden, situation.secret) in right:
            return Answer(hidden, situation.secret)
        is_read_rightly = _judge_of_moves(strategy, situation)
        named = [answer for answer in named if is_read_rightly(Hiding(order, answer.hide))]
    return named[0] if named else right[0]


def rows_by_playing(strategy: "Strategy", hands: Array) -> Rows:
    trick, played = strategy.trick, []
    for hand in map(tuple, hands.T.tolist()):
        picks = [tuple(hand[p] for p in option) for option in trick.options()]
        picks = picks if trick.chooser == "audience" else [()]
        for (number, pick), secret in product(enumerate(picks), range(trick.secret)):
            order, hide, served = ((DOWN, 0),) * trick.places, hand[: trick.hidden], False
            if trick.can_draw(hand) and picks.index(pick) == number:
                with contextlib.suppress(SynthError):
                    display = strategy.encode(situation := Situation(hand, pick, secret))
                    order, hide, served = (
                        as_order(display),
                        right_answer(strategy, situation, display).hide,
                        True,
                    )
            played.append(
                (
                    hand,
                    [card for card, _ in order],
                    hide,
                    [turn for _, turn in order],
                    secret,
                    served,
                )
            )
    return Rows(*(np.array(column).T for column in zip(*played, strict=True)))


def _moves_in_order(trick: Trick, situation: Situation) -> list[Order | Hiding]:
    if (count := most_moves(trick)) > MOST_DISPLAYS:
        raise TooLargeError(f"too large: a hand of {trick} has {roughly(count)} displays")
    return sorted(trick.moves(situation))


def _orders_of(moves: list[Order | Hiding]) -> list[Order]:
    """The orders that these moves lay out, each once."""
    return list(dict.fromkeys(order_and_hidden(move)[0] for move in moves))


def moves_of(trick: Trick, situation: Situation) -> list[Order]:
    """Every order that the assistant may lay out, sorted."""
    return _orders_of(_moves_in_order(trick, situation))


def _judge_of_moves(
    strategy: "Strategy | GameStrategy", situation: Situation
) -> Callable[[Order | Hiding], bool]:
    """A test of whether the magician gives a right answer to every sight of a move."""
    trick = strategy.trick
    assert trick

    @cache
    def guesses(sight: Order) -> set[Answer]:
        try:
            return set(strategy.guesses(display_of(sight, trick.rotations)))
        except SynthError:
            return set()

    def is_read_rightly(move: Order | Hiding) -> bool:
        return all(
            guesses(sight).intersection(trick.answers(situation, sight, move))
            for sight in trick.sights(situation, move)
        )

    return is_read_rightly


def displays_read_rightly(
    strategy: "Strategy | GameStrategy", situation: Situation
) -> list[Display]:
    trick = strategy.trick
    assert trick
    is_read_rightly = _judge_of_moves(strategy, situation)
    moves = [move for move in _moves_in_order(trick, situation) if is_read_rightly(move)]
    return [display_of(order, trick.rotations) for order in _orders_of(moves)]
