"""Count a trick's situations and displays by formula, without listing them."""

from math import comb

from synth.model.capacity import Capacities
from synth.model.orders import count_orders
from synth.rules.trick import Trick
from synth.runtime.lazy import deferred
from synth.search.relabelling.network import has_orbits, orbit_network

_count_on_the_graph = deferred("synth.search.matching.search:count_on_the_graph")


def count_situations(trick: Trick) -> int:
    """Count the hands, each with every pick and secret that the audience may add to it."""
    if has_orbits(trick) or trick.face_down:
        network = orbit_network(trick, capacity=lambda shape: 0)
        return sum(network.supply.values())
    if not trick.repeats:
        return comb(trick.faces, trick.hand) * trick.slots
    # The audience picks among certain places, and some picks are alike. We know no formula.
    return int(_count_on_the_graph(trick))


def count_displays(trick: Trick, capacities: Capacities) -> int:
    """Count the displays. In a matching, count those that a strategy can use, once for each guess."""
    if trick.face_down:
        return sum(
            comb(trick.deck, face_up) * count_orders(trick, (1,) * face_up)
            for face_up in range(trick.hand)
        )
    return sum(orbit_network(trick, capacities.at_least).displays.values())
