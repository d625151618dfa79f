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

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards, Shape, shape_of
from synth.reading import Json, as_list, at_most, number, numbers, only, require

Runs = list[tuple[int, ...]]
"""Some shown sets, as the ranges [start, stop) of their ranks."""
Crowd = tuple[int, dict[Shape, int]]
"""A number of situations, and how many shown sets of each orbit are open to them."""


class Capacity(NamedTuple):
    """Bounds on the capacity of one shown set. They can differ only under a heckler."""

    least: int
    most: int


class Network:
    """The orbits of situations and of shown sets, with their sizes and capacities."""

    def __init__(self, rules: TrickRules, packed: dict[Shape, Capacity]) -> None:
        """Count the orbits. Under a heckler, `packed` has the capacities that have been proved."""
        self.rules = rules
        self.packed = packed
        self.situations = rules.situations_by_orbit()
        self.shown_sets = rules.orbits(rules.shown)

    def capacity(self, orbit: Shape) -> Capacity:
        """Return the capacity of one shown set of an orbit. Its jokers count as one more face."""
        rules = self.rules
        jokers = rules.shown - sum(orbit)
        shape = tuple(sorted([*orbit, jokers], reverse=True)) if jokers else orbit
        if rules.swaps:
            require(shape in self.packed, "packing", f"the shape {list(shape)} has no packing")
            return self.packed[shape]
        displays = rules.count_orders(shape + shape_of(rules.blanks), rules.rotations)
        return Capacity(rules.guesses * displays, rules.guesses * displays)

    def can_leave(self, orbit: Shape, shown: Shape) -> bool:
        """Say whether the situations of one orbit can leave shown sets of another."""
        if self.rules.audience:
            return orbit == shown
        # Whatever is hidden beyond the ordinary cards is jokers.
        ordinary_hidden = sum(orbit) - sum(shown)
        if len(shown) > len(orbit) or ordinary_hidden > self.rules.hidden:
            return False
        return all(left <= held for left, held in zip(shown, orbit, strict=False))


def check_matching(
    network: Network, certificate: Json, count_trapped: Callable[[TrickRules, Runs], Crowd]
) -> tuple[int, int]:
    """Check a violator, a flow, or both: then each shows that the other is the best there is.

    Return the situations that the flow serves and all that there are, or zeros without a flow.
    """
    excess = 0
    if certificate["claim"] == "impossible":
        excess = check_violator(network, certificate.get("violator"), count_trapped)
        if "flow" not in certificate and "served" not in certificate:
            return 0, 0
    sent = check_flow(network, as_list(certificate.get("flow", [])))
    situations = sum(network.situations.values())
    best = situations - excess
    as_claimed = sent == best and number(certificate.get("served", best)) == best
    require(as_claimed, "flow", "the flow serves another number")
    return best, situations


def check_violator(
    network: Network, violator: Json, count_trapped: Callable[[TrickRules, Runs], Crowd]
) -> int:
    """Count both sides of a violator, and return its excess of situations."""
    require(violator, "violator", "the certificate has no violator")
    if "orbits" in violator:
        only(violator, "hands displays orbits")
        hands, open_sets = crowd_of_orbits(network, violator["orbits"])
    else:
        only(violator, "hands displays shown_sets")
        runs = read_runs(network.rules, violator["shown_sets"])
        hands, open_sets = count_trapped(network.rules, runs)
    displays = sum(sets * network.capacity(orbit).most for orbit, sets in open_sets.items())
    size = {"hands": hands, "displays": displays}
    require(hands > displays, "violator", "the violator violates nothing", **size)
    stated = {"hands": number(violator["hands"]), "displays": number(violator["displays"])}
    require(stated == size, "violator", "the violator misstates its size", **size)
    return hands - displays


def crowd_of_orbits(network: Network, given: Json) -> Crowd:
    """Count the situations of some orbits, and the shown sets that they can leave.

    If only some cards may be hidden, fewer sets are really open, so the count errs on the safe side.
    """
    orbits = {numbers(orbit) for orbit in as_list(given)}
    are_real = network.rules.situations_have_orbits() and orbits <= network.situations.keys()
    require(are_real, "violator", "those are not the trick's orbits")
    open_sets = {}
    for shown, sets in network.shown_sets.items():
        if any(network.can_leave(orbit, shown) for orbit in orbits):
            open_sets[shown] = sets
    return sum(network.situations[orbit] for orbit in orbits), open_sets


def read_runs(rules: TrickRules, given: Json) -> Runs:
    """Read ranges of the ranks of shown sets."""
    runs = [numbers(run) for run in as_list(given)]
    ranks = rules.ranked(rules.shown)
    are_real = all(start < stop <= ranks for start, stop in runs)
    require(are_real, "violator", "no shown sets have those ranks")
    return runs


def sets_with_ranks(rules: TrickRules, runs: Runs) -> set[Cards]:
    """Return the shown sets that have these ranks and can be drawn. The runs may overlap."""
    by_rank = rules.by_rank(rules.shown)
    listed: set[Cards] = set()
    done = 0
    for start, stop in sorted(runs):
        listed.update(filter(rules.can_draw, by_rank[max(start, done) : stop]))
        done = max(done, stop)
    return listed


def count_trapped_by_hand(rules: TrickRules, runs: Runs) -> Crowd:
    """Count the situations that can leave only the listed shown sets, and those sets by orbit."""
    at_most(rules.ranked(rules.shown), 2 * 10**7, "shown sets")
    at_most(rules.ranked(rules.hand) * rules.count_picks(), 10**9, "ways to split a hand")
    listed = sets_with_ranks(rules, runs)
    trapped = 0
    for hand in rules.draws(rules.hand):
        shown_sets = rules.splits(hand).values()
        if rules.audience:  # Each pick is a situation of its own.
            trapped += sum(shown in listed for shown in shown_sets)
        elif listed.issuperset(shown_sets):
            trapped += 1
    by_orbit: Counter[Shape] = Counter()
    for shown in listed:
        by_orbit[shape_of(card for card in shown if card < rules.deck)] += 1
    return trapped * rules.secret, by_orbit


def check_flow(network: Network, edges: Iterable[Json]) -> int:
    """Check that a flow keeps within every size and capacity, and return how much it sends."""
    complaint = "a flow between orbits proves nothing under --hide"
    require(network.rules.hides_freely, "flow", complaint)
    sent: Counter[Shape] = Counter()
    received: Counter[Shape] = Counter()
    for edge in edges:
        only(edge, "orbit shown amount")
        orbit = numbers(edge["orbit"])
        shown = numbers(edge["shown"])
        are_real = orbit in network.situations and shown in network.shown_sets
        complaint = f"nothing can flow from {list(orbit)} to {list(shown)}"
        require(are_real and network.can_leave(orbit, shown), "flow", complaint)
        amount = number(edge["amount"])
        sent[orbit] += amount
        received[shown] += amount
    for orbit, amount in sent.items():
        require(amount <= network.situations[orbit], "flow", "an orbit sends more than it has")
    for shown, amount in received.items():
        room = network.shown_sets[shown] * network.capacity(shown).least
        require(amount <= room, "flow", "some shown sets get more hands than displays")
    return sent.total()
