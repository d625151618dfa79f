"""Decks that a face-down trick reaches with no search. Each comes with a certificate."""

from dataclasses import replace

from synth.methods import is_fast
from synth.methods.evidence import Evidence, Question
from synth.methods.orbits.decide import by_orbits, has_orbits
from synth.methods.orbits.hall import largest_deck
from synth.model.certificate import Certificate
from synth.model.orders import capacity_of
from synth.trick import Trick
from synth.words import spell


def _mulcahy(trick: Trick) -> int:
    """Two cards share one of n - 1 suits. Any j face-up cards split their guesses j ways, and the
    key card's shares count the steps round its suit."""
    steps = sum(capacity_of(trick, up) // up for up in range(1, trick.hand))
    return capacity_of(trick, 0) + trick.shown * (2 * steps + 1)


def _face_up(question: Question) -> Question | None:
    trick = replace(question.trick, face_down=False)
    settled = has_orbits(trick) and trick.relabelling_preserves
    return Question(trick, question.seed, question.watch) if settled else None


def highest_floor(question: Question) -> int:
    """0 if there is none."""
    easier = _face_up(question)
    face_up = (
        largest_deck(easier.trick, easier.capacities.at_least, question.watch) if easier else 0
    )
    return max(face_up, _mulcahy(question.trick) if is_fast(question.trick) else 0)


def by_floors(question: Question) -> Evidence | None:
    trick = question.trick
    if is_fast(trick) and trick.deck <= (reach := _mulcahy(trick)):
        certificate = Certificate(trick=trick.to_dict(), claim="possible", construction="mulcahy")
        said = f"The construction mulcahy reaches {spell(reach)} cards."
        return Evidence("mulcahy", certificate=certificate, explanation=(said,))
    found = (easier := _face_up(question)) and by_orbits(easier)
    if not (found and found.certificate and found.certificate.claim == "possible"):
        return None
    certificate = Certificate(trick=trick.to_dict(), claim="possible", face_up=found.certificate)
    said = "The trick with all cards face up has a strategy, by a flow between orbits."
    return Evidence("orbits", hands=found.hands, certificate=certificate, explanation=(said,))
