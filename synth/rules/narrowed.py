"""A game with fewer situations, or with fewer moves."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from synth.rules.game import Value, answers_by_move


class MoveDemand(NamedTuple):
    """A pin, or a forbidden row, in any game. It names a move, or else an answer."""

    pinned: bool
    situation: Value
    named: Value
    is_an_answer: bool = False
    """If so, it is about every move after which that answer is right, whatever is seen."""

    def is_about(self, game: Any, move: Value) -> bool:
        """Say whether it names this move of its situation."""
        if not self.is_an_answer:
            return bool(move == self.named)
        right_answers = answers_by_move(game)
        return all(
            self.named in set(right_answers(self.situation, sight, move))
            for sight in game.sights(self.situation, move)
        )

    def allows(self, game: Any, move: Value) -> bool:
        """Say whether its situation may make this move."""
        return self.is_about(game, move) == self.pinned


class NarrowedGame:
    """It has only the situations `among` some, if those are given, and only the moves that are allowed."""

    def __init__(
        self, game: Any, among: Collection[Value] | None = None, demands: Sequence[MoveDemand] = ()
    ) -> None:
        """Wrap a game."""
        self.game = game
        self.guesses = game.guesses
        self.sights = game.sights
        self.answers = answers_by_move(game)
        self.among = among
        self.demands: dict[Value, list[MoveDemand]] = {}
        for demand in demands:
            self.demands.setdefault(demand.situation, []).append(demand)

    def situations(self) -> Iterable[Value]:
        """Give those of the game's situations that are kept."""
        situations: Iterable[Value] = self.game.situations()
        if self.among is None:
            return situations
        return islice(filter(self.among.__contains__, situations), len(self.among))

    def moves(self, situation: Value) -> list[Value]:
        """Give the moves that every demand on the situation allows."""
        demands = self.demands.get(situation, ())
        offered = list(self.game.moves(situation))
        return [move for move in offered if all(each.allows(self.game, move) for each in demands)]
