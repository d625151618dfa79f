"""A trick as a game like any other, for the evidence that the general methods leave.

A situation is a hand, a pick and a secret. A move is an *order*: for each place a face, or BLANK,
and a turn. An answer is the hidden cards and the secret.

With cards face down an order leaves open which cards are hidden, and under a heckler all its sights
must name the same ones. So there a move is an order together with its hidden cards.

Theorem. Let each sight of such a move name hidden cards of its own. If that easier game is
impossible, so is the trick.

Proof. A strategy for the trick is one for the easier game.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations, product
from math import factorial

from synth.check.core.games.moves import Value
from synth.check.core.tricks.rules import BLANK, Display, Situation, TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.reading import at_most


class TrickGame:
    """The four rules of a game, for a trick or, if `easier`, for the game of the theorem."""

    def __init__(self, rules: TrickRules, easier: bool = False) -> None:
        """Refuse a trick in which one hand has too many moves to list."""
        self.rules = rules
        self.guesses = rules.guesses
        self.moves_say_hidden = rules.face_down and rules.swaps > 0 and not easier
        ways_to_lie = 2 * rules.rotations if rules.face_down else rules.rotations
        at_most(factorial(rules.places) * ways_to_lie**rules.places, 10**7, "orders of a shown set")

    def situations(self) -> Iterator[Situation]:
        """Give each hand, with each pick and secret."""
        return self.rules.situations()

    def splits(self, situation: Situation) -> dict[Cards, Cards]:
        """Map the cards that may be hidden in a situation to those that are left."""
        hand, pick, _ = situation
        return {hide: left for hide, left in self.rules.splits(hand).items() if pick in ((), hide)}

    def moves(self, situation: Situation) -> list[Value]:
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

    def sights(self, situation: Situation, move: Value) -> set[Display]:
        """Give all that the magician may see, once the heckler is done."""
        return self.rules.sights(move[0] if self.moves_say_hidden else move)

    def answers(self, situation: Situation, sight: Display, move: Value) -> list[Value]:
        """Give the cards that the move hides; if it does not say, any that the sight leaves open."""
        _, _, secret = situation
        if self.moves_say_hidden:
            return [(move[1], secret)]
        face_up = Counter(face for face, _ in sight if face != BLANK)
        splits = self.splits(situation)
        return [(hide, secret) for hide, left in splits.items() if face_up <= Counter(left)]

    def with_hidden_cards(self, situation: Situation, move: Value, answers: Value) -> Value:
        """Give a bare order the hidden cards that all its sights name, if a move needs them.

        Nothing here is trusted, since the move that comes out is played like any other.
        """
        if not self.moves_say_hidden:
            return move
        _, _, secret = situation
        choices = [
            hide for hide, left in self.splits(situation).items() if move in self.orders(left)
        ]
        for hide in choices:
            if all((hide, secret) in answers.get(sight, ()) for sight in self.rules.sights(move)):
                return move, hide
        return (move, choices[0]) if choices else move
