"""The orbits of a card game whose rules never compare cards.

A *relabelling* permutes the cards within each suit. Two values are in one *orbit* if a relabelling
turns one into the other. That is so just when a relabelling of its own cards turns the one's template
into the other's. So an orbit is given here as the list of its templates, which does not depend on the deck.
"""

from collections.abc import Callable, Collection, Hashable, Iterator
from itertools import pairwise

from synth.reading import stop_past
from synth.rules.cards.templates import Carrying, Relabelling, by_suit
from synth.rules.cards.tokens import Card, cards_in, renamed
from synth.rules.game import Value
from synth.rules.orbits import orbit_of

MOST_TEMPLATES = 10**6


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

    def __init__(self, carrying: Carrying) -> None:
        """No orbit is known yet."""
        self.carrying = carrying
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
        return len(templates) * self.carrying.count_like(cards_in(templates[0]), deck)
