"""Find a limit that needs real matchings. Large decks cost the most, so start from a good guess."""

from collections.abc import Callable
from functools import partial

from synth.errors import TooLargeError
from synth.model.boundary import last_that_works
from synth.model.build import capacities_of_sets, graph_of
from synth.search.bracket import Bracket
from synth.search.matching.sizing import require_room
from synth.search.question import Question

LEAST_CAPACITY = 3
"""Smaller capacities say little about larger ones."""


def narrow_by_matchings(bracket: Bracket) -> bool:
    """Find the limit of a trick."""
    question = bracket.question
    narrow_by_engine(
        bracket,
        partial(require_room, question.trick.with_deck(bracket.low + 1), "auto"),
        question.capacities.at_least((1,) * question.trick.shown),
        partial(_works_when_scaled, question),
        lambda deck: bracket.try_deck(question.with_deck(deck)),
    )
    return True


def narrow_by_engine(
    bracket: Bracket,
    require_room_for_next: Callable[[], object],
    capacity: int,
    works_when_scaled: Callable[[int, int, int], bool],
    decide: Callable[[int], bool],
) -> None:
    """Guess the limit, and then `decide` the decks around the guess.

    `works_when_scaled` takes a numerator and a denominator for all the capacities, and a deck.
    """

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
        guess = _guess_limit(bracket, capacity, works_when_scaled, on_the_way=works)
    except TooLargeError:
        guess = bracket.low + 1
    last_that_works(works, bracket.low, bracket.high, guess)


def _guess_limit(
    bracket: Bracket,
    full_capacity: int,
    works_when_scaled: Callable[[int, int, int], bool],
    on_the_way: Callable[[int], object],
) -> int:
    """Find the limit for ..., an eighth, a quarter and a half of the capacities, and extrapolate.

    The limit grows nearly in step with the capacities. `on_the_way` is given each of those smaller
    limits, since such a deck works for the game itself too.
    """
    limits = [(0, bracket.smallest_deck - 1)]
    for halvings in range(full_capacity.bit_length(), 0, -1):
        capacity = full_capacity >> halvings
        if capacity < LEAST_CAPACITY:
            continue
        works = partial(works_when_scaled, capacity, full_capacity)
        limit = last_that_works(works, limits[-1][1], bracket.high, _extrapolate(limits, capacity))
        limits.append((capacity, limit))
        on_the_way(limit)
    return _extrapolate(limits, full_capacity)


def _extrapolate(limits: list[tuple[int, int]], capacity: int) -> int:
    """Extend the line through the last two pairs of a capacity and its limit."""
    if len(limits) < 2:
        return capacity
    (first_capacity, first_limit), (last_capacity, last_limit) = limits[-2:]
    rise = (last_limit - first_limit) * (capacity - last_capacity)
    return last_limit + rise // (last_capacity - first_capacity)


def _works_when_scaled(question: Question, numerator: int, denominator: int, deck: int) -> bool:
    """Whether this deck has a full matching when every capacity is scaled by a fraction."""
    trick = question.trick.with_deck(deck)
    engine = require_room(trick, "auto")
    capacity = capacities_of_sets(
        trick, lambda shape: question.capacities.at_least(shape) * numerator // denominator
    )
    graph = graph_of(trick, capacity, question.watch)
    matching, _ = engine.search(graph, question.seed, question.watch)
    return matching is not None and matching.crowded is None
