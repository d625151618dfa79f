"""Hall violators and flows, for tricks in which every shown card is face up.

There a sight and the answer to it fix the situation. So a strategy gives each situation to a shown
set that it can leave, and a shown set can serve only so many: its *capacity*. Without a heckler that
is its number of displays, times the guesses. Every such assignment is a strategy.

Theorem (Hall). If some situations outnumber the total capacity of the shown sets that they can leave,
then every strategy misses at least the excess. Those situations are a *violator*.

Proof. The pigeonhole principle.

Theorem. Let any card be hidden, so that relabelling the faces keeps the rules. Let a *flow* send an
amount from each orbit of situations to orbits of shown sets that they can leave. If no orbit sends
more than its size, and none gets more than its total capacity, then some strategy serves as many
situations as the flow sends.

Proof. Spread each amount evenly over all the pairs of a situation and a shown set that it can leave,
in those two orbits. By symmetry no situation sends more than 1, and no set gets more than its
capacity. With whole capacities, a network that has a fractional flow has a whole one as large.
"""

import contextlib
from collections import Counter

from synth.check.core.amounts import check_amounts, check_size
from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.subjects import Subject
from synth.check.core.tricks.packings import check_packings
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Shape
from synth.check.core.tricks.shown_sets import crowd_of_shown_sets
from synth.errors import FaultError
from synth.reading import Json, as_list, number, numbers, only, require

Crowd = tuple[int, dict[Shape, int]]
"""A number of situations, and how many shown sets of each orbit are open to them."""


class Network:
    """The orbits of situations and of shown sets, with their sizes and capacities."""

    def __init__(self, rules: TrickRules, certificate: Json, context: Context) -> None:
        """Count the orbits. Under a heckler, the certificate's packings give the capacities."""
        complaint = "a matching argument says nothing about a face-down trick"
        require(not rules.face_down, "claim", complaint)
        self.rules = rules
        self.supply = rules.situations_by_orbit()
        self.shown_sets = rules.orbits(rules.shown)
        self.packed: dict[Shape, tuple[int, int]] = {}
        self.unchecked: list[str] = []
        if "packings" in certificate:
            self.packed, self.unchecked = check_packings(rules, certificate["packings"], context)

    def room_of(self, orbit: Shape) -> tuple[int, int]:
        """Bound the capacity of one shown set from below and above. Only a heckler parts the two."""
        if not self.rules.swaps:
            return (self.rules.unheckled_capacity(orbit),) * 2
        shape = self.rules.with_jokers(orbit)
        require(shape in self.packed, "packing", f"the shape {list(shape)} has no packing")
        return self.packed[shape]

    def count_displays(self) -> int | None:
        """Add up the capacities that are sure to be there, unless some have no packing."""
        with contextlib.suppress(FaultError):
            return sum(sets * self.room_of(orbit)[0] for orbit, sets in self.shown_sets.items())
        return None

    def can_leave(self, orbit: Shape, shown: Shape) -> bool:
        """Say whether the situations of one orbit can leave shown sets of another."""
        if self.rules.audience:
            return orbit == shown
        # Whatever is hidden beyond the ordinary cards is jokers.
        ordinary_hidden = sum(orbit) - sum(shown)
        if len(shown) > len(orbit) or ordinary_hidden > self.rules.hidden:
            return False
        return all(left <= held for left, held in zip(shown, orbit, strict=False))


def check_whole_flow(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check a flow that serves every situation."""
    network = Network(subject.rules, certificate, context)
    situations = sum(network.supply.values())
    check_flow(network, certificate, situations)
    displays = network.count_displays()
    # With nothing hidden, hands share no display. Whether one has enough depends only on its shape,
    # and a deck with a face for each card of the hand has every shape.
    unbounded = not subject.rules.hidden and subject.rules.deck >= subject.rules.hand
    return subject.claim(
        "possible", displays=displays, unchecked=network.unchecked, unbounded=unbounded
    )


def check_violator(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Count both sides of a violator. With a flow too, each shows that the other is the best."""
    network = Network(subject.rules, certificate, context)
    violator = certificate["violator"]
    if "orbits" in violator:
        only(violator, "hands displays orbits")
        hands, open_sets = crowd_of_orbits(network, violator["orbits"])
    else:
        only(violator, "hands displays shown_sets")
        hands, open_sets = crowd_of_shown_sets(subject.rules, violator["shown_sets"], context)
    displays = sum(sets * network.room_of(orbit)[1] for orbit, sets in open_sets.items())
    size = check_size(violator, hands=hands, displays=displays)
    if "orbits" in violator:
        size["orbits"] = violator["orbits"]

    displays_in_all = network.count_displays()
    claim = subject.claim("impossible", displays=displays_in_all, unchecked=network.unchecked)
    claim = claim._replace(violator=size, excess=hands - displays)
    if certificate.keys() & {"flow", "served"}:
        best = sum(network.supply.values()) - claim.excess
        check_flow(network, certificate, best)
        claim = claim._replace(served=best)
    return claim


def crowd_of_orbits(network: Network, given: Json) -> Crowd:
    """Count the situations of some orbits, and the shown sets that they can leave.

    If only some cards may be hidden, fewer sets are really open, so the count errs on the safe side.
    """
    orbits = {numbers(orbit) for orbit in as_list(given)}
    are_real = network.rules.situations_have_orbits() and orbits <= network.supply.keys()
    require(are_real, "violator", "those are not the trick's orbits")
    open_sets = {}
    for shown, sets in network.shown_sets.items():
        if any(network.can_leave(orbit, shown) for orbit in orbits):
            open_sets[shown] = sets
    return sum(network.supply[orbit] for orbit in orbits), open_sets


def check_flow(network: Network, certificate: Json, served: int) -> None:
    """Check that a flow keeps within every size and capacity, and serves so many situations."""
    complaint = "a flow between orbits proves nothing under --hide"
    require(network.rules.hides_freely, "flow", complaint)
    sent: Counter[Shape] = Counter()
    received: Counter[Shape] = Counter()
    for edge in as_list(certificate.get("flow", [])):
        only(edge, "orbit shown amount")
        orbit = numbers(edge["orbit"])
        shown = numbers(edge["shown"])
        are_real = orbit in network.supply and shown in network.shown_sets
        complaint = f"nothing can flow from {list(orbit)} to {list(shown)}"
        require(are_real and network.can_leave(orbit, shown), "flow", complaint)
        amount = number(edge["amount"])
        sent[orbit] += amount
        received[shown] += amount
    room = {shown: network.shown_sets[shown] * network.room_of(shown)[0] for shown in received}
    check_amounts(sent, network.supply, received, room)
    as_claimed = sent.total() == served == number(certificate.get("served", served))
    require(as_claimed, "flow", "the flow serves another number")
