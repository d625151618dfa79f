"""Recheck a certificate from the rules alone. No figure in it is believed."""

from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from synth.check.counts import Counts, fits_inside, sets_with_shape, shapes, situations_by_orbit
from synth.check.covering import check_refutation
from synth.check.findings import Checked, FaultError
from synth.check.hecklers import Bounds
from synth.check.rules import Rules
from synth.errors import TooLargeError
from synth.model.certificate import Certificate, Flow, Violator
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import as_integer, spell


class Beside(NamedTuple):
    """The way to the files that a certificate names."""

    check_table: Callable[[str, Trick], Checked]
    """Checks that the named file holds a whole strategy for this trick."""
    read: Callable[[str], str]


def check_certificate(certificate: Certificate, beside: Beside, watch: Watch) -> Checked:
    if certificate.claim == "limit":
        return _check_limit(certificate, beside, watch)
    trick = Trick.from_dict(certificate.trick)
    if certificate.claim == "possible" and certificate.table is not None:
        return beside.check_table(certificate.table, trick)
    if trick.face_down and certificate.claim == "impossible":
        return check_refutation(trick, certificate, beside.read, watch)
    if trick.face_down:
        raise FaultError("claim", "a matching argument says nothing about a face-down trick")
    orbits = _Orbits(Rules(trick), certificate, watch)
    if certificate.claim == "possible":
        served, hands = orbits.carried(certificate.flow or []), sum(orbits.situations.values())
        if served < hands:
            raise FaultError("flow", f"the flow serves {spell(served)} of {spell(hands)} hands")
    elif certificate.violator is None:
        raise FaultError("violator", "the certificate claims impossible, but has no violator")
    else:
        short = orbits.shortfall(certificate.violator)
        served = hands = 0
        if certificate.served is not None:
            served, hands = orbits.carried(certificate.flow or []), sum(orbits.situations.values())
            if served != hands - short:
                raise FaultError("flow", "the flow and the violator disagree on the most served")
    if certificate.served is not None and as_integer(certificate.served) != served:
        raise FaultError("flow", f"the flow serves {spell(served)} hands, not the number stated")
    return Checked("certificate", served, hands, orbits.bounds.trusted)


def _check_limit(certificate: Certificate, beside: Beside, watch: Watch) -> Checked:
    trick = Trick.from_dict(certificate.trick, deck=False)
    smallest = -(-trick.hand // trick.copies)
    sides = []
    if certificate.lower is not None and as_integer(certificate.lower):
        sides.append(("possible", certificate.possible, as_integer(certificate.lower)))
    if certificate.upper is not None:
        sides.append(
            ("impossible", certificate.impossible, max(as_integer(certificate.upper) + 1, smallest))
        )
    if not sides:
        raise FaultError("claim", "the certificate states neither bound")
    checked = Checked("certificate")
    for claim, side, deck in sides:
        if side is None or side.claim != claim:
            raise FaultError("claim", f"there is no evidence that deck {spell(deck)} is {claim}")
        stated = Trick.from_dict(side.trick)
        if stated.deck != deck or stated != trick.with_deck(deck):
            raise FaultError("claim", f"the evidence for deck {spell(deck)} is about {stated}")
        part = check_certificate(side, beside, watch)
        checked.trusted += part.trusted
        checked.method = part.method if part.method == "unchecked" else checked.method
    return checked


class _Orbits:
    """The orbits under relabelling of the cards."""

    def __init__(self, rules: Rules, certificate: Certificate, watch: Watch) -> None:
        trick = rules.trick
        self.rules, self.watch = rules, watch
        self.bounds = Bounds(rules, certificate.packings, watch)
        if len(list(islice(shapes(trick.hand, trick.deck, trick.copies), 2001))) > 2000:
            raise TooLargeError(f"too large: {trick} has over 2,000 orbits of hands")
        self.situations = situations_by_orbit(rules)
        self.shown = list(shapes(rules.face_up, trick.deck, trick.copies))
        self.restricted = len(rules.may_hide) < trick.hand

    def _joined(self, orbit: Counts, shown: Counts) -> bool:
        return orbit == shown if self.rules.audience else fits_inside(shown, orbit)

    def _displays(self, shown: Counts, most: bool) -> int:
        return sets_with_shape(self.rules.trick.deck, shown) * self.bounds(shown, most)

    def carried(self, flow: list[Flow]) -> int:
        """The situations that a flow serves."""
        if self.restricted:
            raise FaultError("flow", "a flow between orbits proves nothing under --hide")
        sent: Counter[Counts] = Counter()
        received: Counter[Counts] = Counter()
        for edge in flow:
            orbit, shown, amount = tuple(edge.orbit), tuple(edge.shown), as_integer(edge.amount)
            real = orbit in self.situations and shown in self.shown and self._joined(orbit, shown)
            if not real or amount < 0:
                raise FaultError("flow", f"nothing can flow so from {edge.orbit} to {edge.shown}")
            sent[orbit] += amount
            received[shown] += amount
        for orbit, amount in sent.items():
            if amount > self.situations[orbit]:
                raise FaultError("flow", f"the orbit {list(orbit)} sends more hands than it has")
        for shown, amount in received.items():
            if amount > self._displays(shown, most=False):
                raise FaultError(
                    "flow", f"the shown sets {list(shown)} get more hands than displays"
                )
        return sent.total()

    def shortfall(self, violator: Violator) -> int:
        """By how many a violator's situations outnumber their displays."""
        if violator.shown_sets is not None:
            from synth.check.violators import weigh_shown_sets

            hands, displays = weigh_shown_sets(
                self.rules, violator.shown_sets, self.bounds, self.watch
            )
        else:
            # Under --hide the assistant reaches fewer displays, so this count errs on the safe side.
            if self.restricted and self.rules.audience:
                raise FaultError(
                    "violator", "orbits do not count the audience's picks under --hide"
                )
            orbits = set(map(tuple, violator.orbits or []))
            for orbit in orbits - self.situations.keys():
                raise FaultError("violator", f"no hand has the pattern {list(orbit)}")
            hands = sum(self.situations[orbit] for orbit in orbits)
            reached = (s for s in self.shown if any(self._joined(orbit, s) for orbit in orbits))
            displays = sum(self._displays(shown, most=True) for shown in reached)
        counts = f"its {spell(hands)} hands have {spell(displays)} displays"
        if hands <= displays:
            message = f"the violator violates nothing: {counts}"
            raise FaultError("violator", message, hands=hands, displays=displays)
        if (hands, displays) != (as_integer(violator.hands), as_integer(violator.displays)):
            message = f"the violator misstates its size: {counts}"
            raise FaultError("violator", message, hands=hands, displays=displays)
        return hands - displays
