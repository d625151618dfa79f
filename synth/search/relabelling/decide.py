"""Decide a trick, and find its limit, on the orbit network."""

from dataclasses import replace

from synth.search.bracket import Bracket
from synth.search.evidence import Certified, Evidence, Undecided, refutation_in
from synth.search.question import GRACE, Question
from synth.search.relabelling.hall import certify, largest_deck
from synth.search.relabelling.network import has_orbits
from synth.search.sizes import count_displays, count_situations

UNSETTLED_PACKING = "the largest set of orders that survives the heckler is not known exactly"
MOST_FLOWED = 10**7
"""Up to this many situations, a real matching is quick."""


def by_orbits(question: Question) -> Evidence | None:
    """Find a flow or a violator. Under `--hide` there may be neither, and then a matching must tell."""
    trick = question.trick
    if not has_orbits(trick):
        return None
    certificate = certify(trick, question.capacities)
    if certificate is not None:
        return Certified(engine="orbits", certificate=certificate)
    if trick.relabelling_preserves:
        return Undecided(engine=None, reason=UNSETTLED_PACKING)
    return None


def refute_before_search(question: Question) -> Certified | None:
    """Look for a violator on the orbits, unless the search is sure to give as good an answer."""
    trick = question.trick
    situations = count_situations(trick)
    # Under --hide the orbits cannot tell how many are served, so a small trick is left to a flow.
    if not (trick.relabelling_preserves or question.restrictions) and situations <= MOST_FLOWED:
        return None
    # With no repeated face there is one orbit, and then it is enough to count.
    if not trick.repeats and situations <= count_displays(trick, question.capacities):
        return None
    return refutation_in(by_orbits(question))


def narrow_by_orbits(bracket: Bracket) -> bool:
    """Certify both sides of the limit. Under `--hide` this gives only an upper bound."""
    trick = bracket.question.trick
    if not has_orbits(trick):
        return False
    capacities = bracket.question.capacities
    # Only the packings take long, and they stop early enough to leave time for the rest.
    question = replace(bracket.question, watch=bracket.question.watch.extended(GRACE))
    if not trick.hidden:
        return _narrow_with_nothing_hidden(bracket, question)
    upper = largest_deck(trick, capacities.at_most, question.watch)
    bracket.try_deck(question.with_deck(upper + 1))
    if not trick.relabelling_preserves:
        return False
    lower = upper if capacities.exact else largest_deck(trick, capacities.at_least, question.watch)
    if lower >= trick.smallest_deck:
        bracket.try_deck(question.with_deck(lower))
    if lower < upper:
        bracket.reason = UNSETTLED_PACKING
    return True


def _narrow_with_nothing_hidden(bracket: Bracket, question: Question) -> bool:
    """Each hand then stands alone, so every deck works if the first with all the shapes does."""
    with_every_shape = max(question.trick.hand, bracket.low + 1)
    for deck in range(bracket.low + 1, with_every_shape):
        if not bracket.try_deck(question.with_deck(deck)):
            return True
    question = question.with_deck(with_every_shape)
    evidence = by_orbits(question)
    assert evidence is not None
    bracket.try_every_deck(question, evidence)
    return True
