"""The moves of one situation of a trick, and which of them a given magician reads rightly."""

from collections.abc import Callable, Iterable
from functools import cache

from synth.errors import SynthError, TooLargeError
from synth.rules.hands import Answer, Hiding, Order, Situation
from synth.rules.trick import Trick, most_moves
from synth.words import roughly

MOST_DISPLAYS = 10**6
Reader = Callable[[Order], Iterable[Answer]]
"""The magician: the answers to a sight. It raises SynthError if there are none."""


def moves_of(trick: Trick, situation: Situation) -> list[Order]:
    """Return every order that the assistant may lay out, sorted."""
    return _orders_of(trick, _sorted_moves(trick, situation))


def orders_read_rightly(trick: Trick, magician: Reader, situation: Situation) -> list[Order]:
    """Return those of `moves_of` at which the magician is right, whatever a heckler does."""
    is_read_rightly = _judge_of_moves(trick, magician, situation)
    return _orders_of(trick, filter(is_read_rightly, _sorted_moves(trick, situation)))


def right_answer(
    trick: Trick, magician: Reader, situation: Situation, move: Order | Hiding
) -> Answer:
    """Return what a move hides. Where it leaves several cards unseen, the magician says which."""
    order = trick.order_of(move)
    right = list(trick.answers(situation, order, move))
    if not right:
        raise SynthError("the strategy lays out cards that the rules do not allow for that hand")
    if len(right) == 1:
        return right[0]
    named = [answer for answer in magician(trick.as_seen(order)) if answer in right]
    return named[0] if named else right[0]


def _sorted_moves(trick: Trick, situation: Situation) -> list[Order | Hiding]:
    count = most_moves(trick)
    if count > MOST_DISPLAYS:
        raise TooLargeError(f"too large: a hand of {trick} has {roughly(count)} displays")
    return sorted(trick.moves(situation))


def _orders_of(trick: Trick, moves: Iterable[Order | Hiding]) -> list[Order]:
    """Return the orders that these moves lay out, each once."""
    return list(dict.fromkeys(map(trick.order_of, moves)))


def _judge_of_moves(
    trick: Trick, magician: Reader, situation: Situation
) -> Callable[[Order | Hiding], bool]:
    """Return a test of whether the magician gives a right answer to every sight of a move."""

    @cache
    def guesses(sight: Order) -> set[Answer]:
        try:
            return set(magician(sight))
        except SynthError:
            return set()

    def is_read_rightly(move: Order | Hiding) -> bool:
        return all(
            guesses(sight).intersection(trick.answers(situation, sight, move))
            for sight in trick.sights(situation, move)
        )

    return is_read_rightly
