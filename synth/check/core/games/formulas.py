"""The formula that a DRAT proof about any game must refute, rebuilt from the game's rules.

docs/formats.md defines it.
"""

from collections import defaultdict
from itertools import count
from typing import Any

from synth.check.core.drat.proofs import Clauses
from synth.check.core.games.moves import CountedGame, Value, right_answers_of
from synth.check.core.tricks.formulas import counter_clauses
from synth.rules.notation import in_order


class SortedGame:
    """A game whose rules give each value once, in the order that numbers the formula's variables."""

    def __init__(self, game: CountedGame) -> None:
        """Wrap a game."""
        self.game = game
        self.guesses = game.guesses

    def situations(self) -> list[Value]:
        """Give all that the audience may decide."""
        return in_order(self.game.situations())

    def moves(self, situation: Value) -> list[Value]:
        """Give all that the assistant may do."""
        return in_order(self.game.moves(situation))

    def sights(self, situation: Value, move: Value) -> list[Value]:
        """Give all that the magician may then see."""
        return in_order(self.game.sights(situation, move))

    def answers(self, situation: Value, sight: Value, move: Value) -> list[Value]:
        """Give the right answers."""
        return in_order(self.game.answers(situation, sight, move))


def game_formula(game: Any) -> Clauses:
    """Build a formula that can be satisfied exactly if the game has a strategy.

    A variable says that a sight gets an answer, or that a move with several sights works. Each
    situation must have a move that works, and no sight may get more answers than are allowed.
    """
    right_answers = right_answers_of(game)
    fresh = count(1)
    clauses: Clauses = []
    # given[sight][answer] is a variable, which is numbered when it is first looked up.
    given: dict[Value, dict[Value, int]] = defaultdict(lambda: defaultdict(fresh.__next__))
    for situation in game.situations():
        ways_to_win = []
        for move in game.moves(situation):
            right = [
                [given[sight][answer] for answer in right_answers(situation, sight, move)]
                for sight in game.sights(situation, move)
            ]
            if len(right) == 1:
                ways_to_win += right[0]
            else:
                works = next(fresh)
                ways_to_win.append(works)
                clauses += [[-works, *answered] for answered in right]
        clauses.append(list(dict.fromkeys(ways_to_win)))
    for answers in given.values():
        clauses += counter_clauses(game.guesses, list(answers.values()), fresh)
    return clauses
