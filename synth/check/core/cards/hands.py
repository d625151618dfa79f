"""The sets of cards of a deck, in the order in which tables and violators number them.

Sort the deck as its carrying does, and give each card its *position*. Sets of one size come in colex
order: by their highest position, then by the next, and so on. A set's *rank* is the number before it.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import comb

from synth.reading import at_most
from synth.rules.cards.patterns import PatternGame
from synth.rules.cards.tokens import number_of
from synth.rules.game import Value

Positions = tuple[int, ...]
Looks = dict[tuple[int, ...], int]
"""The look of the situations with one pattern, by the outline of their cards."""


class DealtHands:
    """The situations of one deck."""

    def __init__(self, game: PatternGame, deck: int) -> None:
        """Nothing is listed but the cards."""
        at_most(deck, 10**7, "cards to list")
        self.game = game
        self.deck = deck
        by_suit = game.carrying.by_suit
        self.numbers = [number for suit in range(by_suit) for number in range(suit, deck, by_suit)]
        """The card at each position."""
        self.looks: dict[Value, Looks] = defaultdict(dict)
        """By the pattern of the situation."""
        self.size_of: dict[Value, int] = {}
        for hand in game.hands_in(deck):
            outline = game.carrying.outline(list(map(number_of, hand.cards)))
            self.looks[hand.pattern][outline] = hand.look
            self.size_of[hand.pattern] = len(hand.cards)

    def look_of(self, pattern: Value, positions: Positions) -> int | None:
        """Return the look of a pattern on these cards, or None if that is no situation."""
        numbers = [self.numbers[position] for position in positions]
        return self.looks[pattern].get(self.game.carrying.outline(numbers))


def sets_in_colex_order(size: int, positions: int) -> Iterator[Positions]:
    """Give the sets of so many positions, among the lowest `positions`."""
    if size == 0:
        yield ()
        return
    for highest in range(size - 1, positions):
        for rest in sets_in_colex_order(size - 1, highest):
            yield (*rest, highest)


def colex_rank(positions: Positions | list[int]) -> int:
    """Count the sets before this one."""
    return sum(comb(position, place) for place, position in enumerate(positions, 1))
