"""A trick as a game like any other, for the evidence that the general methods leave.

A situation is a hand, a pick and a secret. A move is an *order*: for each place a face, or BLANK,
and a turn. An answer is the hidden cards and the secret.

With cards face down an order leaves open which cards are hidden, and under a heckler all its sights
must name the same ones. So there a move is an order together with its hidden cards.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations, product
from math import comb, factorial

from synth.check.core.tricks.rules import BLANK, Display, PlainSituation, TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.reading import at_most
from synth.rules.game import Value


class TrickGame:
    """The four rules of a game, for a trick."""

    def __init__(self, rules: TrickRules) -> None:
        """Refuse a trick in which one hand has too many moves to list."""
        self.rules = rules
        self.guesses = rules.guesses
        self.moves_say_hidden = rules.face_down and rules.swaps > 0
        ways_to_lie = 2 * rules.rotations if rules.face_down else rules.rotations
        orders = factorial(rules.places) * ways_to_lie**rules.places
        picks = 1 if rules.audience else comb(len(rules.may_hide), rules.hidden)
        at_most(picks * orders, 10**7, "moves of one hand")

    def situations(self) -> Iterator[PlainSituation]:
        """Give each hand, with each pick and secret."""
        return self.rules.situations()

    def splits(self, situation: PlainSituation) -> dict[Cards, Cards]:
        """Map the cards that may be hidden in a situation to those that are left."""
        hand, pick, _ = situation
        return {hide: left for hide, left in self.rules.splits(hand).items() if pick in ((), hide)}

    def moves(self, situation: PlainSituation) -> list[Value]:
        """Give each way to hide some cards and lay out the rest, once."""
        moves: list[Value] = []
        for hide, left in self.splits(situation).items():
            for order in self.orders(left):
                moves.append((order, hide) if self.moves_say_hidden else order)
        return list(dict.fromkeys(moves))

    def orders(self, shown_set: Cards) -> Iterator[Display]:
        """Give each way to lay out these cards."""
        turns = range(self.rules.rotations)
        for faces in permutations(shown_set + self.rules.blanks):
            sides = [(face, BLANK) if self.rules.face_down else (face,) for face in faces]
            yield from product(*[list(product(side, turns)) for side in sides])

    def sights(self, situation: PlainSituation, move: Value) -> set[Display]:
        """Give all that the magician may see, once the heckler is done."""
        return self.rules.sights(move[0] if self.moves_say_hidden else move)

    def answers(self, situation: PlainSituation, sight: Display, move: Value) -> list[Value]:
        """Give the cards that the move hides; if it does not say, any that the sight leaves open."""
        _, _, secret = situation
        if self.moves_say_hidden:
            return [(move[1], secret)]
        face_up = Counter(face for face, _ in sight if face != BLANK)
        splits = self.splits(situation)
        return [(hide, secret) for hide, left in splits.items() if face_up <= Counter(left)]
