"""A game as a formula in conjunctive normal form.

A variable says that a guess is made, or that a move with several sights works. A clause for each
situation says that it is served. What remains is that no sight gets too many answers, which each
solver says in its own way.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from synth.model.formula import Formula
from synth.model.matching import runs_of
from synth.model.ranking import Array
from synth.search.general.cover import Cover


@dataclass
class GameFormula:
    """The clauses of a game, before the answers to each sight are counted."""

    guess_count: int
    most_answers: int
    """How many answers one sight may get."""
    formula: Formula = field(default_factory=Formula)
    variable_of: dict[int, int] = field(default_factory=dict)
    """The variable of each guess that appears."""
    answers_to: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """For each sight, the variables of its guesses, each as often as it costs."""
    serving: list[int] = field(default_factory=list)
    """For each situation, the number of the clause that says that it is served."""
    views_of: dict[int, list[list[int]]] = field(default_factory=dict)
    """For the variable of each move, the variables of each of its views."""

    def add_guess(self, guess: int, sight: int, cost: int) -> None:
        self.variable_of[guess] = self.formula.new_variable()
        self.answers_to[sight] += [self.variable_of[guess]] * cost

    def add_move(self, views: list[list[int]]) -> list[int]:
        """Given the variables of each view, return variables of which any one makes the move work."""
        if len(views) == 1:
            return views[0]
        works = self.formula.new_variable()
        self.formula.clauses += [[-works, *view] for view in views]
        self.views_of[works] = views
        return [works]

    def add_situation(self, ways: list[int]) -> None:
        self.serving.append(len(self.formula.clauses))
        self.formula.clauses.append(list(dict.fromkeys(ways)))

    def guesses_in(self, true: Collection[int]) -> Array:
        """Say which guesses are made when these variables are true."""
        given = np.zeros(self.guess_count, bool)
        given[[guess for guess, variable in self.variable_of.items() if variable in true]] = True
        return given


def formula_of_cover(cover: Cover) -> GameFormula:
    """Build the formula of docs/formats.md. A proof holds only for just this numbering."""
    game = GameFormula(len(cover.guess_sight), cover.guesses)
    views_of = runs_of(cover.view_move, len(cover.move_situation))
    rights_of = runs_of(cover.right_view, len(cover.view_move))
    right_guess = cover.right_guess.tolist()
    guess_sight = cover.guess_sight.tolist()

    def variables_of(view: int) -> list[int]:
        guesses = [right_guess[right] for right in rights_of[view]]
        for guess in guesses:
            if guess not in game.variable_of:
                game.add_guess(guess, guess_sight[guess], cost=1)
        return [game.variable_of[guess] for guess in guesses]

    for moves in runs_of(cover.move_situation, cover.situations):
        ways = []
        for move in moves:
            ways += game.add_move([variables_of(view) for view in views_of[move]])
        game.add_situation(ways)
    return game
