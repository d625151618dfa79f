"""Find a limit that needs real matchings. Large decks cost the most, so start from a good guess."""

from collections.abc import Callable
from functools import partial

import numpy as np

from synth.errors import TooLargeError
from synth.model.boundary import last_that_works
from synth.model.build import capacities_of_sets, graph_of
from synth.model.matching import Matching
from synth.model.ranking import Array
from synth.search.bracket import Bracket
from synth.search.matching.sizing import require_room
from synth.search.question import Question
from synth.search.sizes import count_situations

LEAST_CAPACITY = 3
"""Smaller capacities say little about larger ones."""
ScaledTrial = Callable[[int, int, int], float]
"""Given a numerator and a denominator for all the capacities, and a deck, it gives `shortfall_of`."""


def narrow_by_matchings(bracket: Bracket) -> bool:
    """Find the limit of a trick."""
    question = bracket.question
    narrow_by_engine(
        bracket,
        partial(require_room, question.trick.with_deck(bracket.low + 1), "auto"),
        question.capacities.at_least((1,) * question.trick.shown),
        partial(_shortfall_when_scaled, question),
        lambda deck: bracket.try_deck(question.with_deck(deck)),
    )
    return True


def narrow_by_engine(
    bracket: Bracket,
    require_room_for_next: Callable[[], object],
    capacity: int,
    shortfall_when_scaled: ScaledTrial,
    decide: Callable[[int], bool],
) -> None:
    """Guess the limit, and then `decide` the decks around the guess."""

    def works(deck: int) -> bool:
        if deck <= bracket.low:
            return True
        try:
            return decide(deck)
        except TooLargeError as error:
            bracket.reason = str(error)
            return False

    if bracket.high == bracket.low + 1:
        return
    try:
        require_room_for_next()
    except TooLargeError as error:
        bracket.reason = str(error)
        return
    try:
        guess = _guess_limit(bracket, capacity, shortfall_when_scaled, on_the_way=works)
    except TooLargeError:
        guess = bracket.low + 1
    last_that_works(works, bracket.low, bracket.high, guess)


def _guess_limit(
    bracket: Bracket,
    full_capacity: int,
    shortfall_when_scaled: ScaledTrial,
    on_the_way: Callable[[int], object],
) -> int:
    """Find the limit for ..., an eighth, a quarter and a half of the capacities, and extrapolate.

    The limit grows nearly in step with the capacities. It is a whole number, so it is too coarse to
    extrapolate from. But the next deck's violator shows about what capacity that deck would need.
    `on_the_way` is given each of the smaller limits, since such a deck works for the game itself too.
    """
    limit = bracket.smallest_deck - 1
    needs = [(0.0, limit)]
    for halvings in range(full_capacity.bit_length(), 0, -1):
        capacity = full_capacity >> halvings
        if capacity < LEAST_CAPACITY:
            continue
        shortfall = partial(shortfall_when_scaled, capacity, full_capacity)
        guess = _extrapolate(needs, capacity)
        limit, next_shortfall = _last_without_shortfall(shortfall, limit, bracket.high, guess)
        needs.append((capacity * (1 + next_shortfall), limit + 1))
        on_the_way(limit)
    return _extrapolate(needs, full_capacity)


def _last_without_shortfall(
    shortfall: Callable[[int], float], low: int, high: int | None, guess: int
) -> tuple[int, float]:
    """Find the last deck that works, and the shortfall of the next, or 0 if that one was not tried."""
    tried: dict[int, float] = {}

    def works(deck: int) -> bool:
        tried[deck] = shortfall(deck)
        return tried[deck] == 0

    limit = last_that_works(works, low, high, guess)
    return limit, tried.get(limit + 1, 0)


def _extrapolate(needs: list[tuple[float, int]], capacity: int) -> int:
    """Extend the line through the last two pairs of a capacity and the deck that needs it."""
    if len(needs) < 2:
        return capacity
    (first_capacity, first_deck), (last_capacity, last_deck) = needs[-2:]
    if not first_capacity < last_capacity < capacity:
        return last_deck
    slope = (last_deck - first_deck) / (last_capacity - first_capacity)
    return round(last_deck + slope * (capacity - last_capacity))


def shortfall_of(matching: Matching, capacity: Array, situations: int) -> float:
    """Return the situations that are left over, for each display of the violator."""
    unserved = situations - int(np.count_nonzero(matching.codes))
    displays = 0 if matching.crowded is None else int(capacity[matching.crowded].sum())
    return unserved / max(displays, 1)


def _shortfall_when_scaled(
    question: Question, numerator: int, denominator: int, deck: int
) -> float:
    trick = question.trick.with_deck(deck)
    engine = require_room(trick, "auto")
    capacity = capacities_of_sets(
        trick, lambda shape: question.capacities.at_least(shape) * numerator // denominator
    )
    graph = graph_of(trick, capacity, question.watch)
    matching, _ = engine.search(graph, question.seed, question.watch)
    assert matching is not None
    if matching.crowded is None:
        return 0
    return shortfall_of(matching, capacity, count_situations(trick))
