"""Decide a trick on its orbit network, and put the argument into words."""

from math import comb, perm

from synth.methods.evidence import accept_certificate, timed
from synth.methods.orbits.hall import certify
from synth.methods.orbits.network import orbit_network
from synth.model.capacity import Capacities
from synth.model.certificate import Certificate
from synth.results import Decision
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import as_integer, plural, spell

UNSETTLED_PACKING = "the largest set of orders that survives the heckler is not known exactly"


def has_orbits(trick: Trick) -> bool:
    """Whether the orbit network can at least refute this trick."""
    return not trick.face_down and (trick.relabelling_preserves or trick.chooser == "assistant")


def count_situations(trick: Trick) -> int:
    if has_orbits(trick) or trick.face_down:
        return sum(orbit_network(trick, lambda _: 0).supply.values())
    if trick.copies == 1:
        return comb(trick.deck, trick.hand) * trick.slots
    from synth.methods.matching.sizing import require_room
    from synth.model.build import capacities_of_sets, graph_of

    require_room(trick, "auto")
    return int(graph_of(trick, capacities_of_sets(trick, len)).listed().wanted().sum())


def count_displays(trick: Trick, capacities: Capacities) -> int:
    if trick.face_down:
        ways = (comb(trick.places, up) * perm(trick.deck, up) for up in range(trick.hand))
        return int(sum(ways) * trick.rotations**trick.places)
    return sum(orbit_network(trick, capacities.at_least).displays.values())


def decide_by_orbits(
    decision: Decision, capacities: Capacities, watch: Watch, only_refute: bool = False
) -> bool:
    """Settle the decision if the orbit network can."""
    trick = decision.trick
    if not has_orbits(trick):
        return False
    with timed(decision, "search"):
        certificate = certify(trick, capacities)
    if certificate is None or (only_refute and certificate.claim == "possible"):
        return False
    accept_certificate(decision, certificate, watch)
    decision.explanation += explain(decision, certificate)
    return True


def noun(trick: Trick) -> str:
    return "hand" if trick.slots == 1 and trick.chooser == "assistant" else "situation"


def explain(decision: Decision, certificate: Certificate) -> list[str]:
    trick, hand = decision.trick, noun(decision.trick)
    orbits = len(orbit_network(trick, lambda _: 0).supply)
    lines = [
        f"A strategy matches the {plural(decision.hands, hand)} into the "
        f"{plural(decision.displays or 0, 'display')}.",
        f"Under relabelling of the cards the {hand}s form {plural(orbits, 'orbit')}, and the largest "
        "matching equals the largest flow between orbits.",
    ]
    if certificate.violator is None:
        return [*lines, f"That flow carries every {hand}, so by Hall's theorem a strategy exists."]
    return [*lines, explain_violator(decision)]


def explain_violator(decision: Decision) -> str:
    violator = decision.violator or {}
    hands, displays = as_integer(violator["hands"]), as_integer(violator["displays"])
    which = "all " if hands == decision.hands else ""
    if "orbits" in violator and not which:
        which = f"with face multiplicities {', '.join(map(str, violator['orbits']))}, the "
    return (
        f"Hall violator: {which}{plural(hands, noun(decision.trick))} can use only "
        f"{spell(displays)} displays between them, which is {spell(hands - displays)} too few."
    )
