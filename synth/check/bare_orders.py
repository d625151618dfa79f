"""Evidence about a heckled face-down trick, in which the moves do not say what is hidden.

A move of such a trick is a Hiding: an order, with the cards that it hides. A file may instead
have bare orders for its moves, or a proof about the game that has them.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import cast

from synth.rules.game import Game, Value, answers_by_move
from synth.rules.guard import GuardedGame
from synth.rules.hands import Hiding, Order, order_and_hidden
from synth.rules.trick import Trick


def applies_to(game: Game) -> bool:
    """Whether the game is a trick whose moves say what is hidden, and are judged as Trick does."""
    rules = _rules_of(game)
    if not isinstance(rules, Trick):
        return False
    unchanged = type(rules).answers is Trick.answers and type(rules).sights is Trick.sights
    return unchanged and rules.moves_say_hidden


def _rules_of(game: Game) -> Game:
    return game.game if isinstance(game, GuardedGame) else game


def with_hidden_cards(
    game: Game, moves: Mapping[Value, Value], answers: Mapping[Value, Collection[Value]]
) -> dict[Value, Value]:
    """Give each bare order hidden cards that all its heckles name, if it has any.

    Otherwise it gets any that it could hide, so that the checker names a sight that fails.
    Nothing here is trusted: the moves that come out are played from the rules like any others.
    """
    right_answers = answers_by_move(game)

    def works(situation: Value, move: Value) -> bool:
        return all(
            any(right in answers.get(sight, ()) for right in right_answers(situation, sight, move))
            for sight in game.sights(situation, move)
        )

    completed = dict(moves)
    bare = {situation for situation, move in moves.items() if order_and_hidden(move)[1] is None}
    if not bare:
        return completed
    for situation in filter(bare.__contains__, game.situations()):
        order = moves[situation]
        choices = [move for move in game.moves(situation) if order_and_hidden(move)[0] == order]
        if choices:
            working = (move for move in choices if works(situation, move))
            completed[situation] = next(working, choices[0])
    return completed


class EasierTrick(Game):
    """The trick with bare orders for moves, where each heckle may name other hidden cards.

    Every strategy for the trick is one for this game too, so refuting this refutes the trick.
    """

    def __init__(self, game: Game) -> None:
        self.trick = cast(Trick, _rules_of(game))
        self.guesses = game.guesses

    def situations(self) -> Iterable[Value]:
        return self.trick.situations()

    def moves(self, situation: Value) -> Iterable[Order]:
        return {order_and_hidden(move)[0] for move in self.trick.moves(situation)}

    def sights(self, situation: Value, move: Order) -> Iterable[Order]:
        return self.trick.sights(situation, move)

    def answers(self, situation: Value, sight: Order) -> Iterable[Value]:
        """Whatever would be right, for any cards that the assistant might have hidden."""
        moves = (Hiding(sight, hide) for hide in self.trick.splits(situation))
        return {answer for move in moves for answer in self.trick.answers(situation, sight, move)}
