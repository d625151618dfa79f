"""A card game in which no play brings in a card, with each value split from its cards.

Sort the cards of a value, and put for each its place. The result is the value's *pattern*: that of
(7, {2, 9}) is (1, {0, 2}). A value is its pattern laid on a set of cards, in one way only.

The plays of a situation, written with the places of its cards, are its *look*. By the definition of a
card game, situations with one template have one look. Often many templates share it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from synth.reading import at_most
from synth.rules.cards.definition import MOST_DEALS, TemplateGame, relabelled_plays
from synth.rules.cards.drawn import Plays
from synth.rules.cards.templates import ByRank, Carrying
from synth.rules.cards.tokens import Card, card_numbered, cards_in, number_of, on_places, renamed
from synth.rules.game import Value

CardSet = tuple[Card, ...]
"""The template of a set of cards, in rising order."""
Places = tuple[int, ...]


class Hand(NamedTuple):
    """The template of a situation."""

    pattern: Value
    cards: CardSet
    look: int

    def template(self) -> Value:
        """Lay the pattern on the cards."""
        return laid_on(self.pattern, self.cards)


class Part(NamedTuple):
    """A value of a look: its own pattern, and the places of the situation that hold its cards."""

    pattern: Value
    places: Places


def laid_on(pattern: Value, cards: Sequence[Value]) -> Value:
    """Put these cards, or their numbers, at the places of a pattern."""
    return renamed(pattern, {card_numbered(place, 1): card for place, card in enumerate(cards)})


def part_of(value: Value) -> Part:
    """Split a value of a look."""
    held = sorted(cards_in(value), key=number_of)
    return Part(on_places(value, held), tuple(map(number_of, held)))


class PatternGame:
    """The same game as its templates define."""

    def __init__(self, templates: TemplateGame) -> None:
        """The game must have no `extra` cards."""
        self.carrying: Carrying = templates.carrying
        self.guesses = templates.guesses
        self.looks: list[Plays] = []
        self.hands: list[Hand] = []
        self.part_of = cache(part_of)
        self.cards_at = cache(self._cards_at)
        look_of: dict[Value, int] = {}
        number_of_look: dict[Value, int] = {}
        for situation in templates.situations:
            deal = templates.asked_as.get((situation, frozenset()), (situation, frozenset()))
            if deal not in look_of:
                look = templates.plays[deal]
                if templates.suits > 1:  # With one suit, each card of a template is its own place.
                    cards = self.carrying.rising(cards_in(deal))
                    look = relabelled_plays(look, {card: on_places(card, cards) for card in cards})
                look_of[deal] = number_of_look.setdefault(as_one_value(look), len(self.looks))
                if look_of[deal] == len(self.looks):
                    self.looks.append(look)
            cards = self.carrying.rising(cards_in(situation))
            self.hands.append(Hand(on_places(situation, cards), cards, look_of[deal]))
        self.usable = [
            {move: views for move, views in look.items() if all(views.values())}
            for look in self.looks
        ]
        """The same looks, with only the moves whose sights all have a right answer."""
        self.forget_idle_suits()

    def forget_idle_suits(self) -> None:
        """If each pattern is a situation on every set of cards, with one look, then one suit will do.

        Under `BySuit` such a look is kept by every order of its cards, as it is on a single suit.
        """
        looks = defaultdict(list)
        for hand in self.hands:
            looks[hand.pattern, len(hand.cards)].append(hand.look)
        for (_, size), found in looks.items():
            if len(set(found)) > 1 or len(found) < self.carrying.count_templates(size):
                return
        self.carrying = ByRank(1)
        self.hands = [
            Hand(pattern, tuple(card_numbered(place, 1) for place in range(size)), found[0])
            for (pattern, size), found in looks.items()
        ]

    def _cards_at(self, cards: CardSet, places: Places) -> CardSet:
        """Return the template of the cards at some places of a set."""
        chosen = [cards[place] for place in places]
        lower = self.carrying.lowering(chosen)
        return tuple([lower[card] for card in chosen])

    def hands_in(self, deck: int) -> list[Hand]:
        """List the templates of the situations that a deck has."""
        return [hand for hand in self.hands if self.carrying.count_like(hand.cards, deck)]

    def hands_by_rank(self) -> Iterator[Hand]:
        """Give one situation for each template under `ByRank`, with its cards as its look has them."""
        by_rank = ByRank(self.carrying.suits)
        on_cards = defaultdict(list)
        for hand in self.hands:
            on_cards[hand.cards].append(hand)
        sizes = sorted(set(map(len, on_cards)))
        most = max(map(len, on_cards.values())) * sum(map(by_rank.count_templates, sizes))
        at_most(most, MOST_DEALS, "templates of situations in order")
        for size in sizes:
            for cards in map(self.carrying.rising, by_rank.card_sets(size)):
                for hand in on_cards.get(self.cards_at(cards, tuple(range(size))), ()):
                    yield hand._replace(cards=cards)


def as_one_value(look: Plays) -> Value:
    """Give a look a form in which the order of its moves, sights and answers does not count."""
    return frozenset(
        (move, frozenset([(sight, frozenset(right)) for sight, right in views.items()]))
        for move, views in look.items()
    )
