"""The row of the table of methods for a magician who is given on the templates, and so serves any deck."""

from collections.abc import Callable, Iterable
from functools import partial

from synth.check.forms import Play
from synth.errors import TooLargeError
from synth.rules.about import about
from synth.rules.cards.patterns import Hand
from synth.rules.cards.templates import Carrying
from synth.runtime.lazy import deferred
from synth.search.bracket import Bracket
from synth.search.cards.certificates import CommutingMagician, MagicianByOrder
from synth.search.cards.commuting import find_magician
from synth.search.cards.order_magician import OrderMagician
from synth.search.cards.study import study_of
from synth.search.evidence import Certified, Evidence, Found
from synth.search.question import Question

_table_of_plays = deferred("synth.search.cards.by_matching:table_of_magician")  # It needs NumPy.


def by_magicians(question: Question) -> Evidence | None:
    """Try these magicians where a flow cannot bound the game."""
    study = study_of(question)
    if not study.why_no_bound or question.restrictions:
        return None
    if question.wants_strategy and (
        study.templates.extra or question.engine not in ("auto", "cpsat")
    ):
        return None
    return _commuting(question) or _by_order(question)


def narrow_by_magicians(bracket: Bracket) -> bool:
    """One who serves every template serves every deck, so there is no limit."""
    if bracket.high is not None:
        return False
    study = study_of(bracket.question)
    with_every_template = study.templates.hand * study.game.rules.suits
    for search, deck in (
        (_commuting, study.small.pack if study.small else 0),
        (_by_order, with_every_template),
    ):
        question = bracket.question.with_deck(max(deck, bracket.low + 1))
        if evidence := search(question):
            return bracket.try_every_deck(question, evidence)
    return False


def _commuting(question: Question) -> Evidence | None:
    """A magician who commutes with every relabelling has far fewer choices, and so is sought first."""
    study = study_of(question)
    magician = study.small and find_magician(
        study.small, question.deck, question.seed, question.watch
    )
    if not magician:
        return None
    certificate = CommutingMagician(about=about(question.game), rows=magician.rows())
    if not question.wants_strategy:
        return Certified(engine="orbits", certificate=certificate)
    game = study.patterns
    play_in = partial(magician.play_in, game)
    return _table(question, certificate, game.carrying, game.hands_in(question.deck), play_in)


def _by_order(question: Question) -> Evidence | None:
    study = study_of(question)
    if study.templates.extra:
        return None
    magician = OrderMagician(study.patterns)
    try:
        if not magician.search(question.deck, question.seed, question.watch):
            return None
    except TooLargeError:  # It has too many templates, and the other methods may not need them.
        return None
    certificate = MagicianByOrder(about=about(question.game), rows=magician.rows())
    if not question.wants_strategy:
        return Certified(engine="orbits", certificate=certificate)
    by_rank = magician.by_rank
    hands = [
        hand
        for hand in study.patterns.hands_by_rank()
        if by_rank.count_like(hand.cards, question.deck)
    ]
    return _table(question, certificate, by_rank, hands, magician.play_in)


def _table(
    question: Question,
    magician: CommutingMagician,
    by: Carrying,
    hands: Iterable[Hand],
    play_in: Callable[[Hand], Play | None],
) -> Found | None:
    """Let all the situations with one template make its first move that the magician reads rightly."""
    plays = {hand: play_in(hand) for hand in hands}
    table = None if None in plays.values() else _table_of_plays(question, by, plays)
    return table and Found(engine="cpsat", strategy=table, notes=[f"Its magician {magician.who}."])
