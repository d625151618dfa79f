"""The formula that a DRAT proof about any game must refute, rebuilt from the game's rules.

docs/formats.md defines it. The formula of a face-down trick is in the referee's own code.
"""

from collections import defaultdict
from itertools import count

from synth.game import Game, Value, answers_by_move
from synth.referee.drat import Clauses
from synth.referee.formulas import counter_clauses


def game_formula(game: Game) -> Clauses:
    """A variable says that a sight gets an answer, or that a move with several sights works."""
    right_answers = answers_by_move(game)
    fresh = count(1)
    clauses: Clauses = []
    given: dict[Value, dict[Value, int]] = defaultdict(lambda: defaultdict(fresh.__next__))
    for situation in game.situations():
        ways = []
        for move in game.moves(situation):
            right = [
                [given[sight][answer] for answer in right_answers(situation, sight, move)]
                for sight in game.sights(situation, move)
            ]
            if len(right) == 1:
                ways += right[0]
            else:
                works = next(fresh)
                ways.append(works)
                clauses += [[-works, *some] for some in right]
        clauses.append(list(dict.fromkeys(ways)))
    for answers in given.values():
        clauses += counter_clauses(game.guesses, list(answers.values()), fresh)
    return clauses
