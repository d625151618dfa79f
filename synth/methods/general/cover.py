"""A game with its values replaced by numbers: what the general methods search.

A view is one sight of one move. A guess is one answer to one sight. A move works if each of its
views has a right guess among those that the magician gives.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synth.model.ranking import Array


def distinct_pairs(first: Array, second: Array) -> tuple[Array, Array]:
    span = int(second.max(initial=0)) + 1
    keys = np.sort(first.astype(np.int64) * span + second)
    return np.divmod(keys[np.diff(keys, prepend=-1) != 0], span)


@dataclass(frozen=True)
class Cover:
    situations: int
    sights: int
    guesses: int
    """How many the magician may give to one sight."""
    move_situation: Array
    view_move: Array
    view_sight: Array
    right_view: Array
    right_guess: Array
    """With `right_view`: each guess that is right for a view."""
    guess_sight: Array
    guess_cost: Array
    """How many answers the guess gives its sight: 1, unless it stands for an orbit."""

    def working(self, given: Array) -> Array:
        """Which moves work, if the magician gives these guesses."""
        answered = np.zeros(len(self.view_move), bool)
        answered[self.right_view[given[self.right_guess]]] = True
        works = np.ones(len(self.move_situation), bool)
        works[self.view_move[~answered]] = False
        return works

    @cached_property
    def usable(self) -> Array:
        """Which moves could work."""
        return self.working(np.ones(len(self.guess_sight), bool))

    @cached_property
    def helps(self) -> tuple[Array, Array]:
        """Each situation, with each guess that is right for one of its usable moves."""
        move = self.view_move[self.right_view]
        usable = self.usable[move]
        return distinct_pairs(self.move_situation[move[usable]], self.right_guess[usable])

    @cached_property
    def is_matching(self) -> bool:
        views = np.bincount(self.view_move, minlength=len(self.move_situation))
        shared = np.bincount(self.helps[1]).max(initial=0) > 1
        return bool((views[self.usable] == 1).all() and not shared and (self.guess_cost == 1).all())
