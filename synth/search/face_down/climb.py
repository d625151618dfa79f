"""The limit of a face-down trick: first the upper bounds, and then ever larger strategies."""

import contextlib
from collections import Counter
from dataclasses import replace
from math import comb

from synth.errors import OutOfTimeError, TooLargeError
from synth.model.boundary import last_that_works
from synth.model.face_down.groups import deck_of, groups_in
from synth.rules.about import about
from synth.runtime.child import in_child
from synth.runtime.watch import Watch
from synth.search.bracket import Bracket
from synth.search.engines import require_numba
from synth.search.evidence import Certified, Found
from synth.search.face_down import affine_settings, squares
from synth.search.face_down.certificates import SumOfSquares
from synth.search.face_down.counting import first_refuted
from synth.search.face_down.decide import by_heuristic
from synth.search.face_down.layer_search import MOST_POLISHED
from synth.search.question import GRACE, Question

DEFAULT_SECONDS = 60.0
"""Most of these limits are open, so the climb needs an end."""
SHARE_FOR_SQUARES = 0.7
"""How much of the time limit may go into the upper bound."""
MOST_STEPS_DOWN = 20


def climb(bracket: Bracket) -> bool:
    """Narrow the bracket from both sides, until it closes or a search fails."""
    question = bracket.question
    trick = question.trick
    watch = question.watch

    counted = first_refuted(trick, watch.extended(GRACE)).deck
    bracket.try_deck(replace(question.with_deck(counted), watch=watch.extended(GRACE)))
    if trick.hand in squares.HANDS:
        share = Watch(watch.share(SHARE_FOR_SQUARES), watch.progress)
        with contextlib.suppress(OutOfTimeError):
            _lower_by_squares(bracket, replace(question, watch=share))

    if watch.time_limit is None:
        question = replace(question, watch=Watch(DEFAULT_SECONDS, watch.progress))
    if trick.hand <= 3:
        _descend(bracket, question)
    elif affine_settings.suits_orbits(trick.with_deck(_ceiling(bracket) * 2 // 3)):
        _climb_on_orbits(bracket, question)
    else:
        _climb_by_groups(bracket, question)
    _climb_by_steps(bracket, question)
    return True


def _ceiling(bracket: Bracket) -> int:
    """The smallest deck that is refuted. Counting has always refuted one by now."""
    if bracket.high is None:
        raise OutOfTimeError(bracket.reason)
    return bracket.high


def _lower_by_squares(bracket: Bracket, question: Question) -> None:
    """Refute the smallest deck that a sum of squares can."""
    trick = question.trick.with_deck(_ceiling(bracket))
    if not squares.applies(trick, squares.conjectured(trick)):
        return
    found = in_child(squares.refute_least, (trick, bracket.low), question.watch)
    if found is not None:
        question = question.with_deck(found.deck)
        certificate = SumOfSquares(about=about(question.trick), squares=found)
        bracket.try_deck(question, Certified(engine="squares", certificate=certificate))


def _works_at_first_attempt(bracket: Bracket, question: Question, deck: int) -> bool:
    if deck <= bracket.low:
        return True
    if deck >= _ceiling(bracket):
        return False
    question = question.with_deck(deck)
    try:
        return bracket.try_deck(question, by_heuristic(question, attempts=1))
    except TooLargeError:
        return False


def _descend(bracket: Bracket, question: Question) -> None:
    """For a hand of three the search reaches the upper bound, or nearly, so come from above.

    A deck of whole groups is tried first, since that costs almost nothing.
    """
    trick = question.trick
    ceiling = _ceiling(bracket)
    whole_groups = groups_in(trick.with_deck(ceiling)) - 1
    _works_at_first_attempt(bracket, question, deck_of(trick, whole_groups))
    for deck in range(ceiling - 1, max(bracket.low, ceiling - MOST_STEPS_DOWN), -1):
        if _works_at_first_attempt(bracket, question, deck):
            return


def _climb_by_groups(bracket: Bracket, question: Question) -> None:
    """Find the most whole groups of cards that the layers serve at their first attempt."""
    trick = question.trick

    def works(groups: int) -> bool:
        return _works_at_first_attempt(bracket, question, deck_of(trick, groups))

    known_to_work = groups_in(trick.with_deck(bracket.low + 1)) - 1
    last_that_works(works, known_to_work, guess=known_to_work + trick.hand)


def _climb_on_orbits(bracket: Bracket, question: Question) -> None:
    """Search on orbits, and let the load that each attempt reaches choose the next size.

    The cost rises steeply with the number of groups, so no step goes far.
    """
    require_numba()
    trick = question.trick
    most_groups = groups_in(trick.with_deck(_ceiling(bracket))) - 1
    attempts_made: Counter[int] = Counter()
    groups = most_groups // 3
    while True:
        fewest_groups = max(
            groups_in(trick.with_deck(bracket.low)) + 1, affine_settings.FEWEST_GROUPS
        )
        if fewest_groups > most_groups:
            return
        deck = deck_of(trick, affine_settings.modulus_near(trick, groups, fewest_groups))
        asked = trick.with_deck(deck)
        modulus = affine_settings.maps_for(asked).modulus
        arguments = (asked, attempts_made[modulus], question.seed, True)
        table, load = in_child(affine_settings.attempt, arguments, question.watch)
        attempts_made[modulus] += 1
        if table and table.trick.deck > bracket.low:
            found = Found(engine="native", strategy=table)
            bracket.try_deck(question.with_deck(table.trick.deck), found)
        groups = min(affine_settings.most_groups(asked, load), modulus * 7 // 4, most_groups)


def _climb_by_steps(bracket: Bracket, question: Question) -> None:
    """Go on with the full search, a card at a time on small decks and a group at a time on large."""
    trick = question.trick
    while bracket.low + 1 < _ceiling(bracket):
        deck = bracket.low + 1
        if trick.hand > 3 and comb(bracket.low, trick.hand) >= MOST_POLISHED:
            whole_groups = deck_of(trick, groups_in(trick.with_deck(deck)))
            deck = min(whole_groups, _ceiling(bracket) - 1)
        if not bracket.try_deck(question.with_deck(deck)):
            return
