"""A game with its values replaced by numbers: what the general methods search.

A view is one sight of one move. A guess is one answer to one sight. A move works if each of its
views has a right guess among those that the magician gives.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synth.model.ranking import Array


def distinct_pairs(first: Array, second: Array) -> tuple[Array, Array]:
    """Sort the pairs (first[i], second[i]), and keep one of each."""
    span = int(second.max(initial=0)) + 1
    keys = _keys(first, second, span)
    keys.sort(kind="stable")  # This kind is quick on keys that are nearly in order, as most are.
    is_new = np.ones(len(keys), bool)
    is_new[1:] = keys[1:] != keys[:-1]
    return _pairs(keys[is_new], span)


def numbered_pairs(first: Array, second: Array) -> tuple[Array, Array, Array]:
    """Give the `distinct_pairs`, and then the place among them of each pair that was given."""
    span = int(second.max(initial=0)) + 1
    keys = _keys(first, second, span)
    if keys.max(initial=0) > 4 * len(keys):
        distinct, place = np.unique(keys, return_inverse=True)
        return *_pairs(distinct, span), place
    # The keys lie close together, so a table of them all is quicker than a sort.
    occurs = np.zeros(keys.max(initial=0) + 1, bool)
    occurs[keys] = True
    place_of_key = np.cumsum(occurs)
    place_of_key -= 1
    return *_pairs(np.flatnonzero(occurs), span), place_of_key[keys]


def _keys(first: Array, second: Array, span: int) -> Array:
    """Write each pair as one number, in the base `span`."""
    keys = first.astype(np.int64)
    keys *= span
    keys += second
    return keys


def _pairs(keys: Array, span: int) -> tuple[Array, Array]:
    """Undo `_keys`. This is faster than `np.divmod`."""
    first = keys // span
    return first, keys - first * span


@dataclass(frozen=True)
class Cover:
    """The situations, moves, views, sights and guesses, each numbered from 0, and how they are related.

    An array `a_b` gives, for each a, the number of its b. So `view_move[v]` is the move of view v.
    """

    situations: int
    sights: int
    guesses: int
    """How many the magician may give to one sight."""
    move_situation: Array
    view_move: Array
    view_sight: Array
    right_view: Array
    right_guess: Array
    """These two list pairs: the guess `right_guess[i]` is right for the view `right_view[i]`."""
    guess_sight: Array

    def working(self, given: Array) -> Array:
        """Return a mask of the moves that work, if the magician makes the guesses in this mask."""
        answered = np.zeros(len(self.view_move), bool)
        answered[self.right_view[given[self.right_guess]]] = True
        works = np.ones(len(self.move_situation), bool)
        works[self.view_move[~answered]] = False
        return works

    def count_served(self, given: Array) -> int:
        """Count the situations that have a move which works with these guesses."""
        return len(np.unique(self.move_situation[self.working(given)]))

    def greedy_guesses(self) -> Array:
        """Give each situation in turn its first move for which the sights still have guesses."""
        views_of = np.searchsorted(self.view_move, np.arange(len(self.move_situation) + 1)).tolist()
        rights_of = np.searchsorted(self.right_view, np.arange(len(self.view_move) + 1)).tolist()
        right_guess = self.right_guess.tolist()
        view_sight = self.view_sight.tolist()
        given = bytearray(len(self.guess_sight))
        left = [self.guesses] * self.sights
        last_served = -1
        usable = np.flatnonzero(self.usable)
        for move, situation in zip(
            usable.tolist(), self.move_situation[usable].tolist(), strict=True
        ):
            if situation == last_served:
                continue
            needed = {}
            for view in range(views_of[move], views_of[move + 1]):
                right = right_guess[rights_of[view] : rights_of[view + 1]]
                if not any(map(given.__getitem__, right)):
                    needed[view_sight[view]] = right[0]
            if all(left[sight] for sight in needed):
                last_served = situation
                for sight, guess in needed.items():
                    given[guess] = True
                    left[sight] -= 1
        return np.frombuffer(given, bool)

    @cached_property
    def usable(self) -> Array:
        """A mask of the moves that could work: each of their views has some right guess."""
        return self.working(np.ones(len(self.guess_sight), bool))

    @cached_property
    def helps(self) -> tuple[Array, Array]:
        """The pairs (situation, guess), sorted, where the guess is right for a view of a usable move."""
        move = self.view_move[self.right_view]
        usable = self.usable[move]
        return distinct_pairs(self.move_situation[move[usable]], self.right_guess[usable])

    @cached_property
    def fewest_sights(self) -> Array:
        """For each situation, the fewest sights that a usable move has, or 1 if it has no such move."""
        move_of_sight, _ = distinct_pairs(self.view_move, self.view_sight)
        sights = np.bincount(move_of_sight, minlength=len(self.move_situation))
        fewest = np.full(self.situations, self.sights + 1)
        np.minimum.at(fewest, self.move_situation[self.usable], sights[self.usable])
        return np.where(fewest > self.sights, 1, fewest)

    @cached_property
    def shares_guesses(self) -> bool:
        """Whether some guess helps two situations."""
        return bool(np.bincount(self.helps[1]).max(initial=0) > 1)

    @cached_property
    def has_hecklers(self) -> bool:
        """Whether some usable move has several sights, or none."""
        views = np.bincount(self.view_move, minlength=len(self.move_situation))
        return bool((views[self.usable] != 1).any())

    @property
    def is_matching(self) -> bool:
        """Whether a strategy is just a matching of situations into sights."""
        return not (self.shares_guesses or self.has_hecklers)
