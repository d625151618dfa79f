"""Templates, which stand for the values of a card game at any deck size.

A *relabelling* permutes the cards within each suit. Rename the cards of a value, keeping their suits
and their order, so that they become the lowest cards of those suits. The result is its *template*.
With one suit, the template of (7, {2, 9}) is (1, {0, 2}).

A value is fixed by its template and its set of cards. So if a template has j(s) cards of each suit s,
and the deck has r(s), then it stands for the product of the C(r(s), j(s)) values.

Two values are in one *orbit* if a relabelling turns one into the other. That is so just when a
relabelling of its own cards turns the one's template into the other's. So an orbit is given here as
the list of its templates, which does not depend on the deck.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator
from itertools import combinations, combinations_with_replacement, pairwise, product
from math import comb, prod

from synth.reading import stop_past
from synth.rules.cards.tokens import Card, card_numbered, cards_in, number_of, renamed
from synth.rules.game import Value
from synth.rules.orbits import orbit_of

Relabelling = dict[Card, Card]
MOST_TEMPLATES = 10**6


def lowering(cards: Collection[Card], suits: int) -> Relabelling:
    """Return the map that takes some cards, in order, to the lowest of their suits."""
    next_number = list(range(suits))
    image = {}
    for card in sorted(cards, key=number_of):
        image[card] = card_numbered(next_number[card.suit], suits)
        next_number[card.suit] += suits
    return image


def template_of(value: Value, suits: int) -> Value:
    """Rename the cards of a value to the lowest of their suits."""
    return renamed(value, lowering(cards_in(value), suits))


def smallest_deck_with(cards: Collection[Card], suits: int) -> int:
    """Return the size of the smallest deck that has as many cards of each suit as these."""
    return max(map(number_of, lowering(cards, suits).values()), default=0) + 1


def lowest_card_sets(size: int, suits: int) -> Iterator[frozenset[Card]]:
    """Give the templates of the sets of so many cards."""
    for drawn_suits in combinations_with_replacement(range(suits), size):
        yield frozenset(
            card_numbered(place * suits + suit, suits)
            for suit, count in Counter(drawn_suits).items()
            for place in range(count)
        )


def card_sets_like(cards: Collection[Card], deck: int, suits: int) -> int:
    """Count the sets in a deck that have as many cards of each suit as these."""
    counts = Counter(card.suit for card in cards)
    return prod(comb(cards_of_suit(suit, deck, suits), count) for suit, count in counts.items())


def raisings(cards: Collection[Card], deck: int, suits: int) -> Iterator[Relabelling]:
    """Give the map from the cards of a template to each of those sets."""
    piles = by_suit(cards)
    lowest = [card for pile in piles for card in pile]
    choices = [combinations(range(pile[0].suit, deck, suits), len(pile)) for pile in piles]
    for chosen in product(*choices):
        raised = [card_numbered(number, suits) for numbers in chosen for number in numbers]
        yield dict(zip(lowest, raised, strict=True))


def by_suit(cards: Collection[Card]) -> list[list[Card]]:
    """Sort some cards into a pile for each suit that they have."""
    piles: dict[int, list[Card]] = {}
    for card in sorted(cards, key=lambda card: (card.suit, card.number)):
        piles.setdefault(card.suit, []).append(card)
    return list(piles.values())


def cards_of_suit(suit: int, deck: int, suits: int) -> int:
    """Count the numbers below `deck` that leave this remainder."""
    return (deck - suit + suits - 1) // suits


def generators(cards: Collection[Card]) -> list[Relabelling]:
    """Return relabellings of some cards among themselves, of which all others are products.

    For each suit they are an exchange of two cards, and a rotation of all.
    """
    unmoved = {card: card for card in cards}
    found = []
    for pile in by_suit(cards):
        if len(pile) > 1:
            found.append(unmoved | {pile[0]: pile[1], pile[1]: pile[0]})
        if len(pile) > 2:
            found.append(unmoved | dict(pairwise([*pile, pile[0]])))
    return found


def templates_in_orbit(
    template: Value, key: Callable[[Value], Hashable] | None = None
) -> Iterator[Value]:
    """Give the templates of an orbit, starting from one. Of those with one `key`, only one is kept."""
    relabellings = generators(cards_in(template))
    orbit = orbit_of(template, lambda member: [renamed(member, each) for each in relabellings], key)
    for count, member in enumerate(orbit):
        stop_past(count, MOST_TEMPLATES, "ways to number the cards of one value")
        yield member


class Orbits:
    """Numbers the orbits of the templates that it is shown, and counts their values in a deck."""

    def __init__(self, suits: int) -> None:
        """No orbit is known yet."""
        self.suits = suits
        self.templates: list[list[Value]] = []
        self.orbit_of: dict[Value, int] = {}

    def add(self, template: Value) -> int:
        """Return the number of a template's orbit, which may be a new one."""
        if template not in self.orbit_of:
            orbit = list(templates_in_orbit(template))
            self.orbit_of |= dict.fromkeys(orbit, len(self.templates))
            self.templates.append(orbit)
        return self.orbit_of[template]

    def size(self, orbit: int, deck: int) -> int:
        """Count the values of an orbit in a deck of this size."""
        templates = self.templates[orbit]
        return len(templates) * card_sets_like(cards_in(templates[0]), deck, self.suits)
