"""What the general methods must know of a card game before they list it."""

from collections import Counter

from synth.errors import TooLargeError
from synth.rules.cards.definition import Deal, values_in
from synth.rules.cards.numbered import require_listable
from synth.rules.cards.tokens import cards_in
from synth.rules.guard import MOST_ENTRIES
from synth.rules.guard.templates import templates_of
from synth.search.question import Question
from synth.words import roughly


def count_entries(question: Question) -> int:
    """Count the moves, sights and answers of the whole game, without listing it."""
    deck = question.deck
    templates = templates_of(question.card_game, question.watch)
    deals: Counter[Deal] = Counter()
    for deal in (*templates.plays, *templates.asked_as):
        deals[templates.asked_as.get(deal, deal)] += templates.carrying.count_like(
            cards_in(deal), deck
        )
    return sum(
        count * sum(map(values_in, templates.plays[deal].values())) for deal, count in deals.items()
    )


def refuse_a_giant(question: Question) -> None:
    """The general methods list the whole game."""
    require_listable(templates_of(question.card_game, question.watch), question.deck)
    entries = count_entries(question)
    if entries > MOST_ENTRIES:
        raise TooLargeError(
            f"too large: the game has {roughly(entries)} moves, sights and answers to list, "
            f"and the most is {MOST_ENTRIES:,}"
        )


def shift_is_a_symmetry(question: Question) -> bool:
    """Moving each card to the next of its suit is one, unless order counts, or other integers would move."""
    templates = templates_of(question.card_game, question.watch)
    return not (templates.in_order or templates.has_integers)
