"""The skeleton of a game: what the magician must achieve, with all names and repeats removed.

A situation is a set of moves, of which one must work. A move is a set of views, which must all be
met. A view is a set of guesses, of which the magician must make one. Equal sets are kept once, so
that exchanging two situations that only have different names does not count as a symmetry.

Each of these three relations is a sparse Boolean matrix, with one row for each set.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from synth.model.ranking import Array
from synth.search.general.cover import Cover
from synth.search.general.formulas import GameFormula
from synth.search.general.sets import (
    DROPPED,
    Sets,
    distinct,
    members_of,
    renamed,
    sets_from_pairs,
    sizes_of,
)
from synth.search.general.symmetry import Orbits


@dataclass(frozen=True)
class Skeleton:
    """A game as three levels of sets over its guesses."""

    situations: Sets
    moves: Sets
    views: Sets
    guess_sight: Array
    guess_cost: Array
    """How many answers a guess gives to its sight. That is 1, unless it stands for an orbit."""
    guesses: int
    """How many answers one sight may get."""

    @cached_property
    def sights(self) -> int:
        return int(self.guess_sight.max(initial=-1)) + 1

    @property
    def size(self) -> int:
        """The members of all its sets together."""
        return int(self.situations.nnz + self.moves.nnz + self.views.nnz)

    def formula(self) -> GameFormula:
        """Write it for a solver. A move that several situations share has only one variable."""
        game = GameFormula(len(self.guess_sight), self.guesses)
        sights_and_costs = zip(self.guess_sight.tolist(), self.guess_cost.tolist(), strict=True)
        for guess, (sight, cost) in enumerate(sights_and_costs):
            game.add_guess(guess, sight, cost)
        views = [[guess + 1 for guess in view] for view in members_of(self.views)]
        ways_of = [game.add_move([views[view] for view in move]) for move in members_of(self.moves)]
        for moves in members_of(self.situations):
            game.add_situation([way for move in moves for way in ways_of[move]])
        return game

    @property
    def needs_one_guess_each(self) -> bool:
        """Whether any one guess that helps a situation serves it, and costs just one answer."""
        return bool((sizes_of(self.moves) == 1).all() and (self.guess_cost == 1).all())

    def relaxed(self) -> Cover:
        """Make the easier game in which that holds."""
        situation, guess = (self.situations @ self.moves @ self.views).sorted_indices().nonzero()
        entries = np.arange(len(guess))
        return Cover(
            situations=self.situations.shape[0],
            sights=self.sights,
            guesses=self.guesses,
            move_situation=situation,
            view_move=entries,
            view_sight=self.guess_sight[guess],
            right_view=entries,
            right_guess=guess,
            guess_sight=self.guess_sight,
        )


@dataclass(frozen=True)
class Reduction:
    """A smaller game that was made from another. Each of its strategies gives one for that other."""

    skeleton: Skeleton
    number_of_guess: Array
    """For each guess of the other game, its number in this one, or DROPPED if it is never made."""

    def guesses_behind(self, given: Array) -> Array:
        """Given which guesses are made in this game, say which are made in the other."""
        return np.asarray(np.append(given, False)[self.number_of_guess])


def skeleton_of(cover: Cover) -> Reduction:
    """Strip a listed game, in numbers as a Cover holds it, down to its skeleton."""
    return _simplified(_bare(cover))


def _bare(cover: Cover) -> Skeleton:
    """Write a listed game as three levels of sets, just as it stands."""
    moves = len(cover.move_situation)
    views = len(cover.view_move)
    guess_count = len(cover.guess_sight)
    return Skeleton(
        sets_from_pairs(cover.move_situation, np.arange(moves), (cover.situations, moves)),
        sets_from_pairs(cover.view_move, np.arange(views), (moves, views)),
        sets_from_pairs(cover.right_view, cover.right_guess, (views, guess_count)),
        cover.guess_sight,
        np.ones(guess_count, int),
        cover.guesses,
    )


def merge_orbits(
    skeleton: Skeleton, guess_orbit: Array, sight_orbit: Array, representatives: Array
) -> Reduction | None:
    """Return the game of a magician who makes all the guesses of an orbit or none.

    The orbits are numbered from 0, and are those of a group of symmetries. It is then enough to
    serve one situation of each orbit, the `representatives`. An orbit that would give one sight too
    many answers is dropped. If that leaves some situation with no move that could work, the result is None.
    """
    orbits = int(guess_orbit.max(initial=-1)) + 1
    orbit_sight = np.zeros(orbits, int)
    orbit_sight[guess_orbit] = sight_orbit[skeleton.guess_sight]
    # An orbit of guesses lies evenly over an orbit of sights.
    total_cost = np.bincount(guess_orbit, skeleton.guess_cost).astype(int)
    orbit_cost = total_cost // np.bincount(sight_orbit)[orbit_sight]
    affordable_orbit = np.where(orbit_cost[guess_orbit] <= skeleton.guesses, guess_orbit, DROPPED)

    is_lost_view = ~(skeleton.views @ (affordable_orbit != DROPPED))
    if not (skeleton.situations @ ~(skeleton.moves @ is_lost_view)).all():
        return None

    situations, moves = _without_unused(skeleton.situations[representatives], skeleton.moves)
    moves, views = _without_unused(moves, skeleton.views)
    views = renamed(views, affordable_orbit, orbits)
    merged = _simplified(
        Skeleton(situations, moves, views, orbit_sight, orbit_cost, skeleton.guesses)
    )
    return Reduction(merged.skeleton, merged.number_of_guess[guess_orbit])


def merge_declared_orbits(cover: Cover, orbits: Orbits) -> Reduction | None:
    """Do the same for a listed game, and the orbits of the symmetry that it declares."""
    _, representatives = np.unique(orbits.of_situation, return_index=True)
    return merge_orbits(_bare(cover), orbits.of_guess, orbits.of_sight, representatives)


def _without_unused(upper: Sets, lower: Sets) -> tuple[Sets, Sets]:
    """Drop the sets of the lower level that are in no set of the upper one."""
    used = np.flatnonzero(np.bincount(upper.indices, minlength=upper.shape[1]))
    return upper[:, used], lower[used]


def _without_repeats(upper: Sets, lower: Sets) -> tuple[Sets, Sets]:
    """Keep one of each run of equal sets in the lower level."""
    lower, which = distinct(lower)
    return renamed(upper, which, lower.shape[0]), lower


def _simplified(game: Skeleton) -> Reduction:
    """Bring three levels of sets into their simplest form."""
    has_empty_view = game.moves @ (sizes_of(game.views) == 0)
    usable = np.flatnonzero(~has_empty_view)
    situations = game.situations[:, usable]
    moves, views = _without_repeats(game.moves[usable], game.views)
    situations, moves, views = _join_moves_of_one_view(situations, moves, views)

    # A move with no view always works, so its situation asks nothing of the magician.
    situations = situations[np.flatnonzero(~(situations @ (sizes_of(moves) == 0)))]

    situations, moves = _without_unused(situations, moves)
    moves, views = _without_unused(moves, views)
    moves, views = _without_repeats(moves, views)
    situations, moves = _without_repeats(situations, moves)
    situations, _ = distinct(situations)

    used = np.flatnonzero(np.bincount(views.indices, minlength=len(game.guess_sight)))
    number = np.full(len(game.guess_sight), DROPPED)
    number[used] = np.arange(len(used))
    _, sight = np.unique(game.guess_sight[used], return_inverse=True)
    simple = Skeleton(situations, moves, views[:, used], sight, game.guess_cost[used], game.guesses)
    return Reduction(simple, number)


def _join_moves_of_one_view(situations: Sets, moves: Sets, views: Sets) -> tuple[Sets, Sets, Sets]:
    """One of several such moves works if any of their guesses is made. That is a single view."""
    is_simple = sizes_of(moves) == 1
    simple = np.flatnonzero(is_simple)
    others = np.flatnonzero(~is_simple)
    joined_views = situations[:, simple] @ moves[simple] @ views
    owners = np.flatnonzero(sizes_of(joined_views))
    new_moves = np.arange(len(owners))
    owns_new_move = sets_from_pairs(owners, new_moves, (situations.shape[0], len(owners)))
    has_new_view = sets_from_pairs(new_moves, new_moves, (len(owners), len(owners)))
    return (
        sparse.hstack([situations[:, others], owns_new_move], format="csr"),
        sparse.block_diag([moves[others], has_new_view], format="csr", dtype=bool),
        sparse.vstack([views, joined_views[owners]], format="csr"),
    )
