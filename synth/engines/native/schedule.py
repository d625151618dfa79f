"""Cut a pass over the rows into rounds whose shares can run side by side.

Take together the hands whose two highest cards are x and y. If every option shows one of the two,
these hands touch only shown sets whose highest card is x or y, so pairs with the same sum x + y
never meet. Rising sums bring each shown set its hands in colex order: the result is that of one
thread, however many run.
"""

import numpy as np

from synth.model.graph import Graph, ListedGraph
from synth.model.ranking import Array


def rounds(graph: Graph, threads: int) -> list[list[Array]]:
    """Rounds of shares. A share is an array of spans (first rank, last rank + 1)."""
    if isinstance(graph, ListedGraph):
        return [[np.array([[0, graph.rows]])]]
    hands = graph.hands
    top, second = hands.terms[-1], hands.terms[-2]
    if hands.size < 4 or any(kept[-1] < hands.size - 2 for kept in graph.kept):
        return [[np.array([[top[y], top[y + 1]]])] for y in range(hands.deck)]
    plan = []
    for total in range(2 * hands.deck - 1):
        y = np.arange((total + 2 - hands.spread) // 2, min(total, hands.deck - 1) + 1)
        spans = np.stack([top[y] + second[total - y], top[y] + second[total - y + 1]], axis=1)
        spans = spans[spans[:, 1] > spans[:, 0]]
        # Spans come largest first, so dealing them there and back evens out the shares.
        turn = np.arange(len(spans)) % (2 * threads)
        owner = np.minimum(turn, 2 * threads - 1 - turn)
        plan += [[spans[owner == t] for t in range(min(threads, len(spans)))]] if len(spans) else []
    return plan
