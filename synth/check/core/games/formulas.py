"""The formula that a DRAT proof about any game must refute, rebuilt from the game's rules.

docs/formats.md defines it. It has variables for the moves that are made and the guesses that are given.

Theorem. If the formula cannot be satisfied, the game is impossible.

Proof. A strategy satisfies it: each situation makes a move, each sight of that move gets a right
guess, and no sight gets more guesses than it may.
"""

from collections import defaultdict
from itertools import count
from typing import Any

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.drat.proofs import Clauses, check_named_proof
from synth.check.core.games.sizes import sizes_of
from synth.check.core.subjects import Subject
from synth.check.core.tricks.formulas import counter_clauses
from synth.check.core.upgrade import also_as_easier_game
from synth.reading import Json
from synth.rules.game import Value, answers_by_move
from synth.rules.notation import in_order


def check_game_drat(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check that the proof which a certificate names refutes the game's formula."""

    def check_against(rules: Any) -> tuple[int, list[str]]:
        """Return the number of situations, and what had to be left unchecked."""
        with context.playing(rules) as game:
            ordered = SortedGame(game)
            formula = game_formula(ordered)
        return len(ordered.situations()), check_named_proof(formula, certificate, context)

    hands, unchecked = also_as_easier_game(check_against, subject.as_game(context), certificate)
    return subject.claim("impossible", unchecked=unchecked, **sizes_of(subject, hands, context))


class SortedGame:
    """A game whose rules give each value once, in the order that numbers the formula's variables."""

    def __init__(self, game: Any) -> None:
        """Wrap a game."""
        self.game = game
        self.guesses = game.guesses
        self.right_answers = answers_by_move(game)
        self.every_situation = in_order(game.situations())

    def situations(self) -> list[Value]:
        """Give all that the audience may decide."""
        return self.every_situation

    def moves(self, situation: Value) -> list[Value]:
        """Give all that the assistant may do."""
        return in_order(self.game.moves(situation))

    def sights(self, situation: Value, move: Value) -> list[Value]:
        """Give all that the magician may then see."""
        return in_order(self.game.sights(situation, move))

    def answers(self, situation: Value, sight: Value, move: Value) -> list[Value]:
        """Give the right answers."""
        return in_order(self.right_answers(situation, sight, move))


def game_formula(game: Any) -> Clauses:
    """Build a formula that can be satisfied exactly if the game has a strategy.

    A variable says that a sight gets an answer, or that a move with several sights works. Each
    situation must have a move that works, and no sight may get more answers than are allowed.
    """
    right_answers = answers_by_move(game)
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
