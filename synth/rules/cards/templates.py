"""Templates, which stand for the values of a card game at any deck size.

Card k has the *rank* k div s and the *suit* k mod s, where there are s suits. Rename the cards of a
value so that they become as low as they can, while they keep all that the rules could notice. The
result is its *template*. With one suit, the template of (7, {2, 9}) is (1, {0, 2}).

A value is fixed by its template and its set of cards. So a template stands for one value on each set
of cards that is *like* its own. A *carrying* says which those are, and there are two.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod

from synth.rules.cards.tokens import Card, card_numbered, cards_in, number_of, renamed
from synth.rules.game import Value

Relabelling = dict[Card, Card]


class Carrying(ABC):
    """How the values of a template are carried to a deck. It keeps the suits, and the order `rising`."""

    by_suit: int
    """The cards rise through their remainders modulo this number, and then through their numbers."""

    def __init__(self, suits: int) -> None:
        """Card k has the suit k mod `suits`."""
        self.suits = suits

    def rising(self, cards: Collection[Card]) -> tuple[Card, ...]:
        """Sort some cards. The position of each is its *place*."""
        return tuple(sorted(cards, key=lambda card: (card.number % self.by_suit, card.number)))

    def template_of(self, value: Value) -> Value:
        """Rename the cards of a value to those of its template."""
        return renamed(value, self.lowering(cards_in(value)))

    def smallest_deck_with(self, cards: Collection[Card]) -> int:
        """Return the size of the smallest deck that has a set like this one."""
        return max(map(number_of, self.lowering(cards).values()), default=0) + 1

    def cards_of_suit(self, suit: int, deck: int) -> int:
        """Count the numbers below `deck` that leave this remainder."""
        return (deck - suit + self.suits - 1) // self.suits

    @abstractmethod
    def outline(self, numbers: Sequence[int]) -> tuple[int, ...]:
        """Give each of some rising cards a mark. Two sets are alike just if their marks agree."""

    @abstractmethod
    def lowering(self, cards: Collection[Card]) -> Relabelling:
        """Return the map that takes some cards to their template."""

    @abstractmethod
    def card_sets(self, size: int) -> Iterator[frozenset[Card]]:
        """Give the templates of the sets of so many cards."""

    @abstractmethod
    def count_templates(self, size: int) -> int:
        """Count those."""

    @abstractmethod
    def raisings(self, cards: Collection[Card], deck: int) -> Iterator[Relabelling]:
        """Give the map from the cards of a template to each set of a deck that is like them."""

    @abstractmethod
    def count_like(self, cards: Collection[Card], deck: int) -> int:
        """Count those."""


class BySuit(Carrying):
    """For rules that never compare cards. Two sets are alike if they have as many cards of each suit."""

    def __init__(self, suits: int) -> None:
        """Only the order within each suit is kept."""
        super().__init__(suits)
        self.by_suit = suits

    def outline(self, numbers: Sequence[int]) -> tuple[int, ...]:
        """The mark is the suit."""
        return tuple([number % self.suits for number in numbers])

    def lowering(self, cards: Collection[Card]) -> Relabelling:
        """Take the cards, in order, to the lowest of their suits."""
        next_number = list(range(self.suits))
        image = {}
        for card in sorted(cards, key=number_of):
            image[card] = card_numbered(next_number[card.suit], self.suits)
            next_number[card.suit] += self.suits
        return image

    def card_sets(self, size: int) -> Iterator[frozenset[Card]]:
        """Share the cards among the suits in every way."""
        for drawn_suits in combinations_with_replacement(range(self.suits), size):
            yield frozenset(
                card_numbered(place * self.suits + suit, self.suits)
                for suit, count in Counter(drawn_suits).items()
                for place in range(count)
            )

    def count_templates(self, size: int) -> int:
        """Count the multisets of suits."""
        return comb(size + self.suits - 1, size)

    def raisings(self, cards: Collection[Card], deck: int) -> Iterator[Relabelling]:
        """Choose the cards of each suit in every way."""
        piles = by_suit(cards)
        lowest = [card for pile in piles for card in pile]
        choices = [combinations(range(pile[0].suit, deck, self.suits), len(pile)) for pile in piles]
        for chosen in product(*choices):
            raised = [card_numbered(number, self.suits) for numbers in chosen for number in numbers]
            yield dict(zip(lowest, raised, strict=True))

    def count_like(self, cards: Collection[Card], deck: int) -> int:
        """Multiply a binomial for each suit."""
        counts = Counter(card.suit for card in cards)
        return prod(comb(self.cards_of_suit(suit, deck), count) for suit, count in counts.items())


class ByRank(Carrying):
    """For rules that compare cards or ranks. A template has the ranks 0, 1, 2, ... with none skipped."""

    by_suit = 1

    def outline(self, numbers: Sequence[int]) -> tuple[int, ...]:
        """The mark is the suit, plus the number of suits if the card before has the same rank."""
        marks = []
        rank_before = -1
        for number in numbers:
            rank, suit = divmod(number, self.suits)
            marks.append(suit + self.suits if rank == rank_before else suit)
            rank_before = rank
        return tuple(marks)

    def lowering(self, cards: Collection[Card]) -> Relabelling:
        """Close the gaps between the ranks."""
        ranks = sorted({card.number // self.suits for card in cards})
        return self.with_ranks(cards, {rank: lowered for lowered, rank in enumerate(ranks)})

    def with_ranks(self, cards: Collection[Card], new_rank: dict[int, int]) -> Relabelling:
        """Return the map that changes the ranks of some cards."""
        suits = self.suits
        return {
            card: card_numbered(new_rank[card.number // suits] * suits + card.suit, suits)
            for card in cards
        }

    def card_sets(self, size: int, rank: int = 0) -> Iterator[frozenset[Card]]:
        """Choose some cards of the lowest rank, and go on from the next."""
        if size == 0:
            yield frozenset()
        of_the_rank = [
            card_numbered(rank * self.suits + suit, self.suits) for suit in range(self.suits)
        ]
        for count in range(1, min(size, self.suits) + 1):
            for lowest in combinations(of_the_rank, count):
                for higher in self.card_sets(size - count, rank + 1):
                    yield higher.union(lowest)

    def count_templates(self, size: int) -> int:
        """Count in the same way."""
        counts = [1]
        for cards in range(1, size + 1):
            counts.append(
                sum(comb(self.suits, some) * counts[-some] for some in range(1, cards + 1))
            )
        return counts[size]

    def raisings(self, cards: Collection[Card], deck: int) -> Iterator[Relabelling]:
        """Choose the ranks in every way."""
        for chosen in combinations(range(self.ranks_open_to(cards, deck)), self.count_ranks(cards)):
            yield self.with_ranks(cards, dict(enumerate(chosen)))

    def count_like(self, cards: Collection[Card], deck: int) -> int:
        """It is one binomial."""
        return comb(self.ranks_open_to(cards, deck), self.count_ranks(cards))

    def count_ranks(self, cards: Collection[Card]) -> int:
        """Count the different ranks of some cards."""
        return len({card.number // self.suits for card in cards})

    def ranks_open_to(self, cards: Collection[Card], deck: int) -> int:
        """The last rank of a deck may lack some suits. It counts if the highest of these cards fits."""
        highest = max(map(number_of, cards), default=0)
        return self.cards_of_suit(highest % self.suits, deck)


def by_suit(cards: Collection[Card]) -> list[list[Card]]:
    """Sort some cards into a pile for each suit that they have."""
    piles: dict[int, list[Card]] = {}
    for card in sorted(cards, key=lambda card: (card.suit, card.number)):
        piles.setdefault(card.suit, []).append(card)
    return list(piles.values())
