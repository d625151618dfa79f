"""Guess a limit that needs real matchings, so that few large decks have to be built."""

from collections.abc import Callable
from itertools import chain, count

from synth.methods.evidence import Question
from synth.methods.matching.sizing import require_room
from synth.model.build import capacities_of_sets, graph_of

FEWEST = 3
"""Smaller capacities say little about larger ones."""


def gallop(works: Callable[[int], bool], guess: int, low: int, high: int | None) -> int:
    """The last deck that works, between `low`, which does, and `high`. Steps from the guess double."""
    deck, steps = guess, chain([1], (1 << power for power in count()))
    while high is None or high - low > 1:
        deck = max(deck, low + 1) if high is None or low < deck < high else (low + high) // 2
        if works(deck):
            low, deck = deck, deck + next(steps)
        else:
            high, deck = deck, deck - next(steps)
    return low


def guess_limit(question: Question, on_the_way: Callable[[int], object]) -> int:
    """The limit grows nearly in step with the capacities, so find it for an eighth, a quarter, a half.

    `on_the_way` gets each of those limits, since such a deck works for the trick itself too.
    """
    trick, watch, at_least = question.trick, question.watch, question.capacities.at_least
    whole, smallest = at_least((1,) * trick.shown), trick.smallest_deck
    points = [(0, smallest - 1)]

    def ahead(capacity: int) -> int:
        (a, low), (b, high) = points[-2:] if len(points) > 1 else [(0, 0), (1, 1)]
        return high + (high - low) * (capacity - b) // (b - a)

    for share in (whole >> halvings for halvings in range(whole.bit_length(), 0, -1)):

        def works(deck: int, share: int = share) -> bool:
            engine = require_room(sized := trick.with_deck(deck), "auto")
            capacity = capacities_of_sets(sized, lambda pattern: at_least(pattern) * share // whole)
            matching = engine.search(graph_of(sized, capacity, watch), question.seed, watch)[0]
            return matching is not None and matching.crowded is None

        if share >= FEWEST:
            points.append((share, gallop(works, max(ahead(share), smallest), points[-1][1], None)))
            on_the_way(points[-1][1])
    return max(ahead(whole), smallest)
