"""Lower the bound for a hand of seven and one swap, with far more effort than `synth limit` spends.

    python experiments/heckler_bound.py [EFFORT [HAND]]

It writes the certificate for the least deck that it refutes, which also holds the largest packing.
"""

import sys
from itertools import permutations
from pathlib import Path

from synth.files.documents import write_certificate
from synth.model.packing import Packing
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.capacities import searched_capacities
from synth.search.parts.packing import bound_packing
from synth.search.relabelling.hall import certify, largest_deck


def main(effort: int = 105, hand: int = 7) -> None:
    trick = Trick(hand, hand, swaps=1)
    watch = Watch()
    orders = [tuple((face, 0) for face in row) for row in permutations(range(trick.places))]
    number = {order: index for index, order in enumerate(orders)}
    reach = [[number[sight] for sight in trick.sights(None, order)] for order in orders]
    chosen, tree = bound_packing(reach, [1] * len(orders), watch, effort=effort)
    print(f"from {len(chosen)} to {tree.bound} orders, by a tree of {len(tree.tree)} nodes")

    shape = (1,) * trick.places
    packing = Packing([orders[index] for index in chosen], tree.bound, 1, {shape: tree})
    capacities = searched_capacities(trick, watch)
    capacities.packings[shape] = packing
    deck = largest_deck(trick, capacities.at_most, watch) + 1
    certificate = certify(trick.with_deck(deck), capacities)
    assert certificate is not None
    write_certificate(Path(f"hand{hand}-swaps1-not{deck}.json"), certificate)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
