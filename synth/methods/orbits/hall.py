"""Hall's theorem on the orbit network, in exact integers.

A flow between orbits spreads evenly into a fractional matching, which a bipartite graph rounds to
a whole one. So the largest flow is the largest matching, and a minimum cut is a Hall violator.
"""

from collections.abc import Callable
from dataclasses import dataclass

from synth.methods.orbits.network import OrbitNetwork, orbit_network
from synth.model.capacity import Capacities
from synth.model.certificate import Certificate, Flow, HecklerProof, SearchTree, Violator
from synth.model.orders import Pattern
from synth.runtime.watch import Watch
from synth.trick import Trick


@dataclass(frozen=True)
class Cut:
    """A largest flow, and the orbits that it cannot serve in full."""

    network: OrbitNetwork
    flow: dict[tuple[Pattern, Pattern], int]
    crowded: list[Pattern]

    @property
    def served(self) -> int:
        return sum(self.flow.values())


def cut(network: OrbitNetwork) -> Cut:
    import networkx as nx

    graph = nx.DiGraph()
    for orbit, supply in network.supply.items():
        graph.add_edge("source", ("hand", orbit), capacity=supply)
        for shown in sorted(network.neighbours[orbit]):
            graph.add_edge(("hand", orbit), ("shown", shown), capacity=supply + 1)
    for shown, displays in network.displays.items():
        graph.add_edge(("shown", shown), "sink", capacity=displays)
    residual = nx.flow.shortest_augmenting_path(graph, "source", "sink")
    unfilled = nx.subgraph_view(
        residual, filter_edge=lambda a, b: residual[a][b]["flow"] < residual[a][b]["capacity"]
    )
    reached = nx.descendants(unfilled, "source")
    amounts = {
        (orbit, shown): residual["hand", orbit]["shown", shown]["flow"]
        for orbit in network.supply
        if network.supply[orbit]
        for shown in sorted(network.neighbours[orbit])
    }
    flow = {edge: amount for edge, amount in amounts.items() if amount}
    return Cut(network, flow, [orbit for orbit in network.supply if ("hand", orbit) in reached])


def heckler_proofs(capacities: Capacities) -> list[HecklerProof] | None:
    return [
        HecklerProof(
            shown=list(shown),
            orders=list(map(list, p.orders)),
            at_most=p.at_most,
            trees=[SearchTree(cards=list(c), nodes=t) for c, t in p.trees.items()] or None,
        )
        for shown, p in capacities.packings.items()
    ] or None


def certify(trick: Trick, capacities: Capacities) -> Certificate | None:
    """Decide the trick, unless the answer hangs on a capacity that is not known exactly."""
    sure = cut(orbit_network(trick, capacities.at_least))
    generous = sure if capacities.exact else cut(orbit_network(trick, capacities.at_most))
    certificate = Certificate(
        trick=trick.to_dict(),
        claim="impossible" if generous.crowded else "possible",
        packings=heckler_proofs(capacities),
    )
    if generous.crowded:
        hands, displays = generous.network.weigh(generous.crowded)
        orbits = [list(orbit) for orbit in generous.crowded]
        certificate.violator = Violator(hands=hands, displays=displays, orbits=orbits)
    if trick.relabelling_preserves and sure.served == generous.served:
        certificate.served = sure.served
        certificate.flow = [
            Flow(orbit=list(orbit), shown=list(shown), amount=amount)
            for (orbit, shown), amount in sure.flow.items()
        ]
    return certificate if certificate.violator or certificate.flow else None


def largest_deck(trick: Trick, capacity: Callable[[Pattern], int], watch: Watch) -> int:
    """The largest deck with a full flow, or one less than the smallest deck if none has.

    A strategy restricts to every smaller deck. So each violator is followed down to a deck where it
    just fails, which takes only arithmetic, and the next flow is run on the deck below that.
    """

    def overflows(deck: int, orbits: list[Pattern] | None) -> bool:
        watch.check_time()
        network = orbit_network(trick.with_deck(deck), capacity)
        hands, displays = network.weigh(list(network.supply) if orbits is None else orbits)
        return hands > displays

    high = trick.smallest_deck
    while not overflows(high, None):
        high *= 4
    orbits = None
    while True:
        low = trick.smallest_deck - 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if overflows(middle, orbits) else (middle, high)
        if low < trick.smallest_deck:
            return low
        orbits, high = cut(orbit_network(trick.with_deck(low), capacity)).crowded, low
        if not orbits:
            return low
