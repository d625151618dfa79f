"""Decide a trick on its orbit network, and put the argument into words."""

from math import comb

from synth.game import Game
from synth.methods import MATCHING
from synth.methods.evidence import Evidence, Question
from synth.methods.orbits.hall import certify
from synth.methods.orbits.network import orbit_network
from synth.model.capacity import Capacities
from synth.model.orders import count_orders
from synth.trick import Trick, as_trick
from synth.words import plural, spell

UNSETTLED_PACKING = "the largest set of orders that survives the heckler is not known exactly"


def has_orbits(game: Game) -> bool:
    """Whether the orbit network can at least refute it."""
    trick = as_trick(game)
    if trick is None or not trick.is_within(MATCHING + " one_card" * (not trick.swaps)):
        return False
    return trick.relabelling_preserves or trick.chooser == "assistant"


def count_situations(trick: Trick) -> int:
    if has_orbits(trick) or trick.face_down:
        return sum(orbit_network(trick, lambda _: 0).supply.values())
    if not trick.repeats:
        return comb(trick.faces, trick.hand) * trick.slots
    from synth.methods.matching.sizing import require_room
    from synth.model.build import capacities_of_sets, graph_of

    require_room(trick, "auto")
    return int(graph_of(trick, capacities_of_sets(trick, len)).listed().wanted().sum())


def count_displays(trick: Trick, capacities: Capacities) -> int:
    if trick.face_down:
        return sum(
            comb(trick.deck, up) * count_orders(trick, (1,) * up) for up in range(trick.hand)
        )
    return sum(orbit_network(trick, capacities.at_least).displays.values())


def by_orbits(question: Question) -> Evidence | None:
    """A flow or a violator, if the orbit network can settle the trick."""
    if not has_orbits(question.game):
        return None
    if (certificate := certify(trick := question.trick, question.capacities)) is None:
        return None
    network, hand = orbit_network(trick, question.capacities.at_least), noun(trick)
    hands, displays = sum(network.supply.values()), sum(network.displays.values())
    room = "a guess" if trick.guesses > 1 else "a display"
    lines = (
        f"Each of the {plural(hands, hand)} needs {room} of its own, and there are {spell(displays)}.",
        f"Under relabelling of the cards the {hand}s form {plural(len(network.supply), 'orbit')}, "
        "and the largest matching equals the largest flow between orbits.",
        f"That flow carries every {hand}, so by Hall's theorem a strategy exists.",
    )
    return Evidence(
        "orbits",
        hands=hands,
        displays=displays,
        certificate=certificate,
        explanation=lines[: 2 if certificate.violator else 3],
    )


def noun(game: Game) -> str:
    trick = as_trick(game)
    return "hand" if trick and trick.slots == 1 and trick.chooser == "assistant" else "situation"
