"""Cut a pass over the rows into rounds whose shares can run side by side.

If H cards are hidden, a shown set's highest card is one of its hand's H + 1 highest. So take together
the hands that agree in those: two such groups with no card in common touch different sets. Groups go
by the rising sum of those cards, each in the first round of its sum that leaves its cards free. The
rounds do not depend on the threads, and so neither does the result.
"""

from collections import defaultdict
from math import comb

import numpy as np

from synth.model.graph import CyclicGraph, Graph, HandGraph
from synth.model.matching import groups
from synth.model.ranking import Array

STRIDE = 1 << 22
MOST_GROUPS, FEWEST_HANDS = 200_000, 100


def rounds(graph: Graph, threads: int) -> list[list[Array]]:
    """Rounds of shares. A share is an array of spans (first rank, last rank + 1)."""
    if not isinstance(graph, HandGraph):
        end = graph.slots if isinstance(graph, CyclicGraph) else graph.rows
        return [[np.array([[start, min(start + STRIDE, end)]])] for start in range(0, end, STRIDE)]
    hands = graph.hands
    depth = max(hands.size - min(kept[-1] for kept in graph.kept), 2)
    few = comb(hands.deck + depth, depth) <= MOST_GROUPS
    if (
        hands.size < depth + 2
        or not few
        or (depth > 2 and hands.count < FEWEST_HANDS * MOST_GROUPS)
    ):
        return [
            [np.array([[hands.terms[-1, y], hands.terms[-1, y + 1]]])] for y in range(hands.deck)
        ]
    tops = hands.resized(depth).unrank(np.arange(hands.resized(depth).count))
    firsts = np.take_along_axis(hands.terms[-depth:], tops, axis=1).sum(axis=0)
    spans = np.stack([firsts, np.append(firsts[1:], hands.count)], axis=1)
    real, round_of = spans[:, 1] > spans[:, 0], []
    busy: dict[int, list[set[int]]] = defaultdict(list)
    for cards in tops[:, real].T.tolist():
        used = busy[sum(cards)]
        free = next((n for n, others in enumerate(used) if others.isdisjoint(cards)), len(used))
        used += [set()] * (free == len(used))
        used[free].update(cards)
        round_of.append(sum(cards) * MOST_GROUPS + free)
    plan, spans = [], spans[real]
    for _, members in groups(np.array(round_of)):
        # Dealing the spans there and back, largest first, evens out the shares.
        some = spans[members[np.argsort(spans[members, 0] - spans[members, 1], kind="stable")]]
        turn = np.arange(len(some)) % (2 * threads)
        owner = np.minimum(turn, 2 * threads - 1 - turn)
        plan.append([some[owner == t] for t in range(min(threads, len(some)))])
    return plan
