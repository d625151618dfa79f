"""Cut a pass over the rows into rounds whose shares can run side by side.

If H cards are hidden, a shown set's highest card is one of its hand's H + 1 highest. So take together
the hands that agree in those: two such groups with no card in common touch different sets. Groups go
by the rising sum of those cards, each in the first round of its sum that leaves its cards free. The
rounds do not depend on the threads, and so neither does the result.
"""

from collections import defaultdict
from itertools import pairwise
from math import comb

import numpy as np

from synth.model.graph import CyclicGraph, Graph, HandGraph
from synth.model.matching import groups
from synth.model.ranking import Array, SortedHands

STRIDE = 1 << 22
"""The ranks in one round of a graph that is not shared out."""
MOST_GROUPS = 200_000
FEWEST_HANDS = 100
"""Groups by more than two cards are worth planning from so many hands times MOST_GROUPS."""


def rounds(graph: Graph, threads: int) -> list[list[Array]]:
    """Plan a pass, as rounds of shares. A share is an array of spans (first rank, last rank + 1)."""
    if not isinstance(graph, HandGraph):
        end = graph.slots if isinstance(graph, CyclicGraph) else graph.rows
        return _one_after_another([*range(0, end, STRIDE), end])
    hands = graph.hands
    # The hands of a group agree in their `depth` highest cards.
    lowest_top_place = min(kept[-1] for kept in graph.kept)
    depth = max(hands.size - lowest_top_place, 2)
    if not _worth_sharing(hands, depth):
        first_with_top_card = hands.terms[-1]
        return _one_after_another(first_with_top_card.tolist())
    top_cards, spans = _groups_by_top_cards(hands, depth)
    round_of_group = _assign_rounds(top_cards)
    return [_share_out(spans[members], threads) for _, members in groups(round_of_group)]


def _one_after_another(cuts: list[int]) -> list[list[Array]]:
    """Make a round with a single share of each span between two cuts."""
    return [[np.array([span])] for span in pairwise(cuts)]


def _worth_sharing(hands: SortedHands, depth: int) -> bool:
    """Whether the groups are few enough to plan, and large enough to repay that."""
    if hands.size < depth + 2 or comb(hands.deck + depth, depth) > MOST_GROUPS:
        return False
    return depth == 2 or hands.count >= FEWEST_HANDS * MOST_GROUPS


def _groups_by_top_cards(hands: SortedHands, depth: int) -> tuple[list[list[int]], Array]:
    """List the highest cards of each group that has hands, and the span of those hands."""
    choices = hands.resized(depth)
    top_cards = choices.unrank(np.arange(choices.count))
    firsts = np.take_along_axis(hands.terms[-depth:], top_cards, axis=1).sum(axis=0)
    stops = np.append(firsts[1:], hands.count)
    has_hands = stops > firsts
    spans = np.stack([firsts, stops], axis=1)
    return top_cards[:, has_hands].T.tolist(), spans[has_hands]


def _assign_rounds(top_cards: list[list[int]]) -> Array:
    """Give each group a number, so that groups with the same number have no card in common."""
    rounds_by_sum: dict[int, list[set[int]]] = defaultdict(list)
    numbers = []
    for cards in top_cards:
        total = sum(cards)
        cards_in_round = rounds_by_sum[total]
        free = 0
        while free < len(cards_in_round) and not cards_in_round[free].isdisjoint(cards):
            free += 1
        if free == len(cards_in_round):
            cards_in_round.append(set())
        cards_in_round[free].update(cards)
        numbers.append(total * MOST_GROUPS + free)
    return np.array(numbers)


def _share_out(spans: Array, threads: int) -> list[Array]:
    """Deal the spans to the threads there and back, largest first, which evens out the shares."""
    lengths = spans[:, 1] - spans[:, 0]
    largest_first = spans[np.argsort(-lengths, kind="stable")]
    position = np.arange(len(spans)) % (2 * threads)
    owner = np.minimum(position, 2 * threads - 1 - position)
    return [largest_first[owner == thread] for thread in range(min(threads, len(spans)))]
