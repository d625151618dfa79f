"""What follows from a strategy's `encode` and `guesses`, played one situation at a time."""

import contextlib
from functools import cache
from itertools import product
from math import factorial
from typing import TYPE_CHECKING

import numpy as np

from synth.errors import SynthError, TooLargeError
from synth.hands import DOWN, Answer, Display, Order, Situation, as_order, display_of
from synth.model.ranking import Array
from synth.model.strategy import Rows
from synth.trick import Trick
from synth.words import spell

if TYPE_CHECKING:
    from synth.model.strategy import GameStrategy, Strategy

MOST_DISPLAYS = 10**6


def right_answer(
    strategy: "Strategy | GameStrategy", situation: Situation, display: Display
) -> Answer:
    """What the display hides. Face down, several cards are out of sight, and the magician says which."""
    assert strategy.trick
    right = list(strategy.trick.answers(situation, as_order(display)))
    if not right:
        raise SynthError("the strategy lays out cards that the rules do not allow for that hand")
    return (
        next((a for a in strategy.guesses(display) if a in right), right[0])
        if right[1:]
        else right[0]
    )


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


def most_moves(trick: Trick) -> int:
    each_order = (trick.rotations << trick.face_down) ** trick.places
    return int(trick.width * factorial(trick.places) * each_order)


def moves_of(trick: Trick, situation: Situation) -> list[Order]:
    if (count := most_moves(trick)) > MOST_DISPLAYS:
        raise TooLargeError(f"too large: a hand of {trick} has about {spell(count)} displays")
    return sorted(trick.moves(situation))


def displays_read_rightly(
    strategy: "Strategy | GameStrategy", situation: Situation
) -> list[Display]:
    trick = strategy.trick
    assert trick

    @cache
    def is_right(sight: Order) -> bool:
        try:
            given = strategy.guesses(display_of(sight, trick.rotations))
        except SynthError:
            return False
        return not set(given).isdisjoint(trick.answers(situation, sight))

    moves = (
        move
        for move in moves_of(trick, situation)
        if all(map(is_right, trick.sights(situation, move)))
    )
    return [display_of(move, trick.rotations) for move in moves]
