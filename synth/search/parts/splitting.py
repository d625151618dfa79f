"""Take a listed game apart, into classes of guesses or into blocks of sights.

Either way the game gives some points and some sets of them, and a part is a connected piece of that.
Parts whose problems are isomorphic are of one kind, which is then bounded only once.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from synth.model.matching import groups, lowest_linked
from synth.model.ranking import Array
from synth.runtime.flow import largest_flow
from synth.search.general.cover import Cover
from synth.search.general.sets import Sets, distinct, members_of, sets_from_pairs, sizes_of
from synth.search.parts.problems import CoveringProblem, PackingProblem, Problem

Statement = tuple[tuple[tuple[tuple[int, ...], int], ...], tuple[int, ...]]
"""A part's distinct sets in sorted order, each with its demand; and the room of each point."""


@dataclass(frozen=True)
class Part:
    """One class or block."""

    kind: int
    points: Array
    """Its guesses or sights, in the order that makes its problem equal to that of its kind."""


class OverloadedParts(NamedTuple):
    """Some parts that refute the game if their bounds hold, with the numbers that say so."""

    parts: Array
    situations: int
    needs: int
    room: int


class Splitting(ABC):
    """A game's parts, and the flow that tells whether bounds on them refute it."""

    def __init__(self, sets: Sets, demands: Array, room: Array) -> None:
        """Find the parts. `demands` has a number for each of the sets, and `room` for each point."""
        self.kinds: list[Problem] = []
        self.parts: list[Part] = []
        self._kind_of: dict[Statement, int] = {}
        self._seen: dict[Statement, tuple[int, Array]] = {}

        owners, members = sets.nonzero()
        lowest = lowest_linked(sum(sets.shape), owners, sets.shape[0] + members)
        _, piece = np.unique(lowest, return_inverse=True)
        self.part_of_set = piece[: sets.shape[0]]
        piece_of_point = piece[sets.shape[0] :]
        points_of = dict(groups(piece_of_point))
        # The pieces are numbered by their first vertex, so those that have a set come first.
        for number, rows in groups(self.part_of_set):
            points = points_of[number]
            self._add_part(sets[rows], points, demands[rows], room[points])
        self.kind_of_part = np.array([part.kind for part in self.parts], int)

    def _add_part(self, sets: Sets, points: Array, demands: Array, room: Array) -> None:
        sets = sparse.csr_array(
            (sets.data, points.searchsorted(sets.indices), sets.indptr), (len(demands), len(points))
        )
        as_listed = _statement(sets, demands, room)
        if as_listed not in self._seen:  # Twins are often listed alike, and then need no search.
            order = self._canonical_order(self._problem(as_listed))
            canonical = _statement(sets[:, order], demands, room[order])
            if canonical not in self._kind_of:
                self._kind_of[canonical] = len(self.kinds)
                self.kinds.append(self._problem(canonical))
            self._seen[as_listed] = (self._kind_of[canonical], order)
        kind, order = self._seen[as_listed]
        self.parts.append(Part(kind, points[order]))

    @staticmethod
    def _canonical_order(problem: Problem) -> Array:
        """List the points in an order that is the same, up to symmetry, for isomorphic problems."""
        vertices = problem.graph.canonical_order(problem.colours(problem.first_case()))
        # Items and rows have colours apart, so putting the items first keeps the order canonical.
        items_first = vertices[np.argsort(vertices >= problem.items, kind="stable")]
        return problem.on_points(items_first)

    @abstractmethod
    def _problem(self, statement: Statement) -> Problem:
        """Write a part's statement as a matrix."""

    @abstractmethod
    def overload(self, bounds: Array) -> OverloadedParts | None:
        """Find parts that refute the game, if each kind has the bound that is given for it."""


class Classes(Splitting):
    """Situations that share a guess lie in one class, which needs some number of guesses."""

    def __init__(self, cover: Cover) -> None:
        self.cover = cover
        situation, guess = cover.helps
        helpers = sets_from_pairs(situation, guess, (cover.situations, len(cover.guess_sight)))
        helped = np.flatnonzero(sizes_of(helpers))
        no_room = np.zeros(len(cover.guess_sight), int)
        super().__init__(helpers[helped], cover.fewest_sights[helped], no_room)

    def _problem(self, statement: Statement) -> Problem:
        sets, room = statement
        return CoveringProblem(_matrix(sets, len(room)), np.array([demand for _, demand in sets]))

    def overload(self, bounds: Array) -> OverloadedParts | None:
        """Run a flow from the classes, each with the guesses that it needs, to the sights."""
        cover = self.cover
        sights = [np.unique(cover.guess_sight[part.points]) for part in self.parts]
        classes = np.repeat(np.arange(len(sights)), [len(each) for each in sights])
        ends = np.concatenate(sights)
        needs = bounds[self.kind_of_part]
        room = np.full(cover.sights, cover.guesses)
        crowded = largest_flow(len(needs), needs, classes, ends, room).crowded
        if not len(crowded):
            return None
        situations = np.count_nonzero(np.isin(self.part_of_set, crowded))
        reached = len(np.unique(ends[np.isin(classes, crowded)]))
        return OverloadedParts(
            crowded, int(situations), int(needs[crowded].sum()), reached * cover.guesses
        )


class Blocks(Splitting):
    """Sights that one move can give lie in one block, which can serve only so many situations."""

    def __init__(self, cover: Cover) -> None:
        self.cover = cover
        shape = (len(cover.move_situation), cover.sights)
        sights_of_move = sets_from_pairs(cover.view_move, cover.view_sight, shape)
        has_sights = sizes_of(sights_of_move) > 0
        moves = np.flatnonzero(cover.usable & has_sights)
        sets, set_of_move = distinct(sights_of_move[moves])
        super().__init__(sets, np.zeros(sets.shape[0], int), _room_of_sights(cover))

        # A move with no sight always works, so its situation needs no block.
        is_free = np.zeros(cover.situations, bool)
        is_free[cover.move_situation[~has_sights]] = True
        choices = sets_from_pairs(
            cover.move_situation[moves],
            self.part_of_set[set_of_move],
            (cover.situations, len(self.parts)),
        )
        self.choices = choices[np.flatnonzero(~is_free)]

    def _problem(self, statement: Statement) -> Problem:
        sets, room = statement
        return PackingProblem(_matrix(sets, len(room)).T.tocsr(), np.array(room))

    def overload(self, bounds: Array) -> OverloadedParts | None:
        """Run a flow from the situations to the blocks, each with the most that it can serve."""
        capacity = bounds[self.kind_of_part]
        situations, blocks = self.choices.nonzero()
        crowded = largest_flow(self.choices.shape[0], 1, situations, blocks, capacity).crowded
        if not len(crowded):
            return None
        is_reached = np.zeros(len(self.parts), bool)
        is_reached[self.choices[crowded].indices] = True
        trapped = int(np.count_nonzero(~(self.choices @ ~is_reached)))
        return OverloadedParts(
            np.flatnonzero(is_reached), trapped, trapped, int(capacity[is_reached].sum())
        )


def _room_of_sights(cover: Cover) -> Array:
    """Add up, for each sight, the situations that its best guesses help."""
    helped = np.bincount(cover.helps[1], minlength=len(cover.guess_sight))
    best_first = np.lexsort([-helped, cover.guess_sight])
    sight = cover.guess_sight[best_first]
    is_among_best = np.arange(len(sight)) - sight.searchsorted(sight) < cover.guesses
    return np.bincount(sight, helped[best_first] * is_among_best, cover.sights).astype(np.int64)


def _statement(sets: Sets, demands: Array, room: Array) -> Statement:
    members = (tuple(sorted(each)) for each in members_of(sets))
    return tuple(sorted(set(zip(members, demands.tolist(), strict=True)))), tuple(room.tolist())


def _matrix(sets: tuple[tuple[tuple[int, ...], int], ...], points: int) -> Sets:
    owners = np.repeat(np.arange(len(sets)), [len(members) for members, _ in sets])
    members = np.concatenate([members for members, _ in sets])
    return sets_from_pairs(owners, members, (len(sets), points))
