"""The rows of the table of methods that bound a card game from both sides, by sums over its templates."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from synth.model.boundary import last_that_works
from synth.rules.about import about
from synth.rules.values import to_json
from synth.search.bracket import Bracket
from synth.search.cards.by_magician import narrow_by_magicians
from synth.search.cards.certificates import CountOnTemplates, Shares, WeightRow
from synth.search.cards.counting import Count, Weighing
from synth.search.cards.shares import Sharing
from synth.search.cards.study import LARGEST_DECK, study_of
from synth.search.evidence import Certified
from synth.search.question import GRACE, Question
from synth.words import spell

MOST_MATCHED = 10**6
"""Up to so many situations, `solve` leaves a matching to an engine, which also tells how many are served."""


def by_counting(question: Question) -> Certified | None:
    """Refute the game by counting, where a flow cannot."""
    study = study_of(question)
    if study.templates.extra or not study.why_no_bound or question.partial:
        return None
    is_small = study.templates.count_situations(question.deck) <= MOST_MATCHED
    if (
        question.wants_strategy
        and is_small
        and not question.restrictions
        and study.merged(question.watch).is_matching
    ):
        return None
    for weighing in study.weighings(question.watch):
        question.watch.check_time()
        if count := weighing.refute(question.deck):
            return _counted(count, question)
    return None


def narrow_by_counting(bracket: Bracket) -> bool:
    """Refute the smallest deck that any count can."""
    study = study_of(bracket.question)
    if study.templates.extra or not study.why_no_bound:
        return False
    question = replace(bracket.question, watch=bracket.question.watch.extended(GRACE))

    def survives(weighing: Weighing, deck: int) -> bool:
        question.watch.check_time()
        return weighing.refute(deck) is None

    for weighing in study.weighings(question.watch):
        # Far beyond the limit the numbers of a programme are too unlike, so come up to it in steps.
        decks = (
            [bracket.high - 1]
            if bracket.high
            else [(bracket.low + 1) << step for step in range(0, 40, 3)]
        )
        refuted = next(
            (deck for deck in decks if deck > bracket.low and not survives(weighing, deck)), None
        )
        if refuted:
            deck = last_that_works(partial(survives, weighing), bracket.low, refuted) + 1
            count = weighing.refute(deck)
            assert count is not None
            bracket.try_deck(question.with_deck(deck), _counted(count, question.with_deck(deck)))
    return bracket.high == bracket.low + 1


def _counted(count: Count, question: Question) -> Certified:
    situations_with = defaultdict(list)
    for hand, weight in count.weights.items():
        situations_with[weight].append(to_json(hand.template()))
    certificate = CountOnTemplates(
        about=about(question.game),
        hands=count.situations,
        displays=count.supply,
        needs=count.needs,
        held=count.held,
        rows=[
            WeightRow(weight=weight, situations=each) for weight, each in situations_with.items()
        ],
    )
    return Certified(engine="counting", certificate=certificate)


def _sharing_for(question: Question) -> Sharing | None:
    """Shares are for the games that have no flow between orbits, and whose reaches do not overlap."""
    study = study_of(question)
    if study.templates.extra or study.blocks or study.merged(question.watch).has_overlaps:
        return None
    return study.sharing(question.watch)


def by_shares(question: Question) -> Certified | None:
    """Show that the game is possible, with no table."""
    sharing = None if question.wants_strategy else _sharing_for(question)
    shares = sharing and sharing.shares_for(question.deck)
    if not (sharing and shares):
        return None
    certificate = Shares(about=about(question.game), rows=sharing.stated(shares, question.deck))
    return Certified(engine="orbits", certificate=certificate)


def narrow_by_shares(bracket: Bracket) -> bool:
    """Certify the largest deck for which there are shares."""
    sharing = _sharing_for(bracket.question)
    if sharing is None:
        return False
    question = replace(bracket.question, watch=bracket.question.watch.extended(GRACE))

    def works(deck: int) -> bool:
        question.watch.check_time()
        return sharing.shares_for(deck) is not None

    beyond = bracket.high or LARGEST_DECK + 1
    lower = (
        beyond - 1
        if works(beyond - 1)
        else last_that_works(works, bracket.low, beyond, bracket.low + 1)
    )
    if lower == LARGEST_DECK and narrow_by_magicians(bracket):
        return True
    if lower > bracket.low:
        bracket.try_deck(question.with_deck(lower), by_shares(question.with_deck(lower)))
    if lower == LARGEST_DECK:
        bracket.reason = f"the search stops at {spell(LARGEST_DECK)} cards, which still work"
    return lower == LARGEST_DECK or bracket.high == bracket.low + 1
