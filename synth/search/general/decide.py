"""Decide any Game from its listing: by a matching, or by counting guesses."""

from dataclasses import replace

import numpy as np

from synth.errors import SynthError
from synth.rules.about import about
from synth.rules.notation import text_of
from synth.search.bracket import Bracket
from synth.search.evidence import Certified, Evidence, Found, PartialStrategy
from synth.search.general import flows
from synth.search.general.certificates import CrowdedSituations
from synth.search.general.listing import Listing, no_collection
from synth.search.general.race import (
    with_best_partial,
)
from synth.search.question import Question


@no_collection()
def by_matching(question: Question) -> Evidence | None:
    """If the game is a matching, find a whole one, or the largest and a Hall violator."""
    listing = question.listing
    if not listing.cover.is_matching:
        return None
    given, crowd, engine = flows.match(listing.cover, question)
    strategy = listing.strategy(given)
    if crowd is None:
        return Found(engine=engine, strategy=strategy)
    return replace(_refuted(listing, crowd, engine), partial=PartialStrategy(strategy, "violator"))


@no_collection()
def by_counting(question: Question) -> Certified | None:
    """Look for situations that need more guesses than their sights allow."""
    require_solver(question)
    crowd = flows.count_guesses(question.listing.cover, question.watch)
    if crowd is None:
        return None
    return with_best_partial(question, _refuted(question.listing, crowd, "counting"))


def narrow_card_by_card(bracket: Bracket) -> bool:
    """These methods reach only small decks, so try each in turn."""
    while bracket.high != bracket.low + 1:
        if not bracket.try_deck(bracket.question.with_deck(bracket.low + 1)):
            break
    return True


def require_solver(question: Question) -> None:
    """Refuse an engine that can search only matchings."""
    if question.engine not in ("auto", "sat", "cpsat"):
        raise SynthError(
            f"this game is no matching, so {question.engine} cannot search it: use sat or cpsat"
        )


def _refuted(listing: Listing, crowd: flows.Crowd, engine: str) -> Certified:
    situations = [listing.situations[number] for number in crowd.situations.tolist()]
    certificate = CrowdedSituations(
        about=about(listing.game),
        hands=len(situations),
        displays=crowd.sights * listing.game.guesses,
        needs=crowd.needs,
        situations=situations,
        sights_of_game=listing.cover.sights,
    )
    return Certified(engine=engine, certificate=certificate, notes=_say_who_is_stuck(listing))


def _say_who_is_stuck(listing: Listing) -> list[str]:
    """Name a situation that no strategy can serve, if there is one. That is often a slip in the rules."""
    cover = listing.cover
    for owners, lack in (
        (cover.move_situation, "no move"),
        (cover.move_situation[cover.usable], "no move that could be answered rightly"),
    ):
        stuck = np.flatnonzero(np.bincount(owners, minlength=cover.situations) == 0)
        if len(stuck):
            return [f"The situation {text_of(listing.situations[stuck[0]]):.200} has {lack}."]
    return []
