"""Floors: decks that a face-down trick reaches with no search. Each comes with a certificate."""

from dataclasses import replace

from synth.model.orders import capacity_of
from synth.rules.about import about
from synth.rules.support import FACE_DOWN
from synth.rules.trick import Trick
from synth.search.bracket import Bracket
from synth.search.evidence import Certified
from synth.search.face_down.certificates import FaceUpFloor, MulcahyFloor
from synth.search.question import GRACE, Question
from synth.search.relabelling.certificates import OrbitFlow
from synth.search.relabelling.hall import certify, largest_deck
from synth.search.relabelling.network import has_orbits


def by_floors(question: Question) -> Certified | None:
    """Show that the deck is within Mulcahy's reach, or that it works with every card face up."""
    trick = question.trick
    reach = _reach_of_mulcahy(trick)
    if trick.deck <= reach:
        return Certified(
            engine="mulcahy", certificate=MulcahyFloor(about=about(trick), reach=reach)
        )
    face_up = _face_up(question)
    if face_up is None:
        return None
    flow = certify(face_up.trick, face_up.capacities)
    if not isinstance(flow, OrbitFlow):
        return None
    return Certified(engine="orbits", certificate=FaceUpFloor(about=about(trick), face_up=flow))


def highest_floor(question: Question) -> int:
    """Find the largest deck that `by_floors` settles, or 0 if there is none."""
    floor = _reach_of_mulcahy(question.trick)
    face_up = _face_up(question)
    if face_up is not None:
        floor = max(floor, largest_deck(face_up.trick, face_up.capacities.at_least, question.watch))
    return floor


def raise_to_the_floor(bracket: Bracket) -> bool:
    """Start the search for a limit at the highest floor. Other methods go on from there."""
    question = bracket.question
    floor = highest_floor(question)
    if floor > bracket.low:
        bracket.try_deck(replace(question.with_deck(floor), watch=question.watch.extended(GRACE)))
    return False


def _reach_of_mulcahy(trick: Trick) -> int:
    """The largest deck of Mulcahy's construction, or 0 in a variant that it does not know.

    Beside the spare cards there are n - 1 suits, so two cards of a hand share one. One is hidden,
    and the other is the key. Any j face-up cards split their guesses j ways, and the key's shares
    count the steps round its suit. So a suit can have twice as many cards as steps, and one more.
    """
    if not trick.is_within(FACE_DOWN):
        return 0
    steps = sum(capacity_of(trick, face_up) // face_up for face_up in range(1, trick.hand))
    return capacity_of(trick, 0) + trick.shown * (2 * steps + 1)


def _face_up(question: Question) -> Question | None:
    """Ask the same with no card face down, if a flow between orbits can answer that."""
    trick = replace(question.trick, face_down=False)
    if has_orbits(trick) and trick.relabelling_preserves:
        return Question(trick, question.seed, question.watch)
    return None
