"""Hall's theorem on the orbit network, in exact integers.

A flow between orbits spreads evenly into a fractional matching, which a bipartite graph rounds to
a whole one. So the largest flow is the largest matching, and a minimum cut is a Hall violator.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Generic

from synth.model.boundary import last_that_works
from synth.model.capacity import Capacities
from synth.model.orders import Shape
from synth.rules.about import about
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.relabelling.certificates import (
    Flow,
    NetworkSize,
    OrbitFlow,
    OrbitViolator,
    packing_proofs,
)
from synth.search.relabelling.network import Orbit, OrbitNetwork, orbit_network


@dataclass(frozen=True)
class FlowBetweenOrbits(Generic[Orbit]):
    """A largest flow through an orbit network."""

    network: OrbitNetwork[Orbit]
    amounts: dict[tuple[Orbit, Orbit], int]
    """What each orbit of situations sends to each orbit of shown sets, where that is not 0."""
    crowded: list[Orbit]
    """The orbits on the source's side of a minimum cut. They are a Hall violator, or are none."""

    @property
    def served(self) -> int:
        return sum(self.amounts.values())


def _edges(flow: FlowBetweenOrbits[Shape]) -> list[Flow]:
    return [
        Flow(orbit=list(orbit), shown=list(shown), amount=amount)
        for (orbit, shown), amount in flow.amounts.items()
    ]


def largest_flow(network: OrbitNetwork[Orbit]) -> FlowBetweenOrbits[Orbit]:
    """Send as many situations as possible to displays."""
    edges = [(orbit, shown) for orbit in network.supply for shown in network.neighbours[orbit]]
    if len(edges) == len(network.supply) == 1:
        return _flow_on_one_edge(network, *edges[0])
    return _flow_by_networkx(network)


def _flow_on_one_edge(
    network: OrbitNetwork[Orbit], orbit: Orbit, shown: Orbit
) -> FlowBetweenOrbits[Orbit]:
    """Most tricks have only one edge, and loading networkx would take far longer than their proof."""
    amount = min(network.supply[orbit], network.displays[shown])
    amounts = {(orbit, shown): amount} if amount else {}
    crowded = [orbit] if amount < network.supply[orbit] else []
    return FlowBetweenOrbits(network, amounts, crowded)


def _flow_by_networkx(network: OrbitNetwork[Orbit]) -> FlowBetweenOrbits[Orbit]:
    """It is the one library at hand whose integers cannot overflow."""
    import networkx as nx

    graph = nx.DiGraph()
    graph.add_node("sink")  # A game may have no move at all.
    for orbit, supply in network.supply.items():
        graph.add_edge("source", ("hand", orbit), capacity=supply)
        for shown in sorted(network.neighbours[orbit]):
            # An edge that can never fill is never part of the cut.
            graph.add_edge(("hand", orbit), ("shown", shown), capacity=supply + 1)
    for shown, displays in network.displays.items():
        graph.add_edge(("shown", shown), "sink", capacity=displays)
    residual = nx.flow.shortest_augmenting_path(graph, "source", "sink")

    amounts = {}
    for orbit in filter(network.supply.get, network.supply):
        for shown in sorted(network.neighbours[orbit]):
            amount = residual["hand", orbit]["shown", shown]["flow"]
            if amount:
                amounts[orbit, shown] = amount

    def has_room(tail: object, head: object) -> bool:
        return bool(residual[tail][head]["flow"] < residual[tail][head]["capacity"])

    reached = nx.descendants(nx.subgraph_view(residual, filter_edge=has_room), "source")
    crowded = [orbit for orbit in network.supply if ("hand", orbit) in reached]
    return FlowBetweenOrbits(network, amounts, crowded)


def certify(trick: Trick, capacities: Capacities) -> OrbitFlow | OrbitViolator | None:
    """Decide the trick on its orbits, or return None if they cannot settle it.

    A capacity may be known only within bounds. Then a flow must make do with the lower bounds, and
    a violator must overload even the upper ones. Under `--hide` the network has more edges than
    the trick, so its violators hold but its flows prove nothing.
    """
    sure = largest_flow(orbit_network(trick, capacities.at_least))
    generous = sure if capacities.exact else largest_flow(orbit_network(trick, capacities.at_most))
    flow_is_largest = trick.relabelling_preserves and sure.served == generous.served
    size = NetworkSize(
        situations=sum(sure.network.supply.values()),
        displays=sum(sure.network.displays.values()),
        orbits=len(sure.network.supply),
    )
    packings = packing_proofs(capacities)
    if generous.crowded:
        hands, displays = generous.network.weigh(generous.crowded)
        return OrbitViolator(
            about=about(trick),
            hands=hands,
            displays=displays,
            orbits=[list(orbit) for orbit in generous.crowded],
            flow=_edges(sure) if flow_is_largest else None,
            packings=packings,
            network=size,
        )
    if flow_is_largest:
        return OrbitFlow(about=about(trick), flow=_edges(sure), packings=packings, network=size)
    return None


def largest_deck(trick: Trick, capacity: Callable[[Shape], int], watch: Watch) -> int:
    """Find the largest deck with a full flow, or one less than the smallest deck if none has."""

    def network_at(deck: int) -> OrbitNetwork[Shape]:
        return orbit_network(trick.with_deck(deck), capacity)

    return last_full_flow(network_at, trick.smallest_deck - 1, watch)


def last_full_flow(
    network_at: Callable[[int], OrbitNetwork[Orbit]], no_deck: int, watch: Watch, most: float = inf
) -> int:
    """Find the last deck after `no_deck`, and up to `most`, whose network has a full flow.

    A strategy restricts to every smaller deck. So each violator is followed down to a deck where it
    just fits, which takes only arithmetic, and the next flow is run on that deck.
    """

    def fits(orbits: list[Orbit] | None, deck: int) -> bool:
        """Whether these orbits, or else all of them, have enough displays at this deck."""
        watch.check_time()
        if deck > most:
            return False
        network = network_at(deck)
        hands, displays = network.weigh(list(network.supply) if orbits is None else orbits)
        return hands <= displays

    deck = last_that_works(partial(fits, None), no_deck)
    while deck > no_deck:
        crowded = largest_flow(network_at(deck)).crowded
        if not crowded:
            break
        deck = last_that_works(partial(fits, crowded), no_deck, high=deck)
    return deck
