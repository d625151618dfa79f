"""The covering and the packing problem of one part, as `synth/check/core/cases.py` defines them.

Both are a matrix of 0s and 1s, with a column for each item that can be chosen and a row for each
condition. In a covering the items are the points, and a row is a set with its demand. In a packing
the items are the sets, and a row is a point with its room. Sets stand in sorted order, as they do
for the checker.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from synth.model.matching import turns_in_queue
from synth.model.ranking import Array
from synth.runtime.lazy import deferred

# igraph and SciPy take longer to load than a small problem takes to settle without them.
coloured_graph = deferred("synth.search.general.automorphisms:ColouredGraph")


class Case(NamedTuple):
    """For each item, how often it has been taken, and whether it is barred from being taken again."""

    taken: Array
    barred: Array


@dataclass(frozen=True)
class Problem(ABC):
    """Choose items so that each row's sum stays on the right side of its number."""

    matrix: Any
    """A Boolean array of NumPy's, or a sparse one of SciPy's."""
    numbers: Array
    """The demand or the room of each row."""
    sense: ClassVar[int]
    """1 if the items are to be few, and -1 if they are to be many."""

    @property
    def items(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def graph(self) -> Any:
        """The items, and after them the rows, with an edge for each 1 of the matrix."""
        rows, items = self.matrix.nonzero()
        return coloured_graph(self.items + len(self.numbers), np.c_[items, self.items + rows])

    def colours(self, case: Case) -> Array:
        """Colour the graph so that its automorphisms are those of the problem that keep a case."""
        return np.concatenate([-1 - 2 * case.taken - case.barred, self.numbers])

    def symmetries(self, case: Case) -> list[Array]:
        """Find automorphisms of the graph that keep a case, and that make its orbits of items.

        Two vertices with the same neighbours and colour are copies, and can be exchanged. bliss
        would give a generator for each, so the copies are numbered, and it must keep the numbers.
        One more permutation then turns each family of copies round.
        """
        keys = np.c_[self._neighbourhood, self.colours(case)]
        _, family, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
        copy = turns_in_queue(family)
        colours = self.colours(case) * int(sizes.max()) + copy
        automorphisms: list[Array] = self.graph.automorphisms(colours)
        if not copy.any():
            return automorphisms
        by_family = np.argsort(family, kind="stable")
        first_of_family = np.cumsum(sizes) - sizes
        return [*automorphisms, by_family[first_of_family[family] + (copy + 1) % sizes[family]]]

    @cached_property
    def _neighbourhood(self) -> Array:
        """Number the vertices so that those with the same neighbours get the same number."""
        neighbours: list[list[int]] = [[] for _ in range(self.items + len(self.numbers))]
        for row, item in np.transpose(self.matrix.nonzero()).tolist():
            neighbours[item].append(self.items + row)
            neighbours[self.items + row].append(item)
        number_of: dict[frozenset[int], int] = {}
        return np.array(
            [number_of.setdefault(frozenset(each), len(number_of)) for each in neighbours]
        )

    def first_case(self) -> Case:
        return Case(np.zeros(self.items, np.int64), np.zeros(self.items, bool))

    def left(self, case: Case) -> Array:
        """What each row still lacks, or still has room for."""
        return np.asarray(np.maximum(self.numbers - self.matrix @ case.taken, 0))

    @abstractmethod
    def plain_bound(self) -> int:
        """A bound that equal weights prove, with no cases."""

    @abstractmethod
    def plain_solution(self) -> int:
        """The size of a solution that takes no search."""

    @abstractmethod
    def on_points(self, automorphism: Array) -> Array:
        """Cut an automorphism of the graph down to the permutation of the points."""

    @abstractmethod
    def take(self, case: Case, item: int) -> Case:
        """Take an item once more."""

    @abstractmethod
    def most_more(self, case: Case) -> Array:
        """How many more times each item could be taken in this case, if no other were."""

    @abstractmethod
    def is_solved(self, case: Case) -> bool:
        """Whether what has been taken is a solution already."""

    @abstractmethod
    def closes(self, case: Case, weights: Array, bound: int) -> bool:
        """Whether these weights for the rows show that nothing in this case beats the bound."""


class CoveringProblem(Problem):
    """Choose few points, so that each set holds as many as it demands."""

    sense = 1

    def plain_bound(self) -> int:
        most_sets_of_a_point = int(self.matrix.sum(axis=0).max())
        return -(-int(self.numbers.sum()) // most_sets_of_a_point)

    def plain_solution(self) -> int:
        """Take every point, or else as many as each set demands."""
        return min(self.items, int(self.numbers.sum()))

    def on_points(self, automorphism: Array) -> Array:
        return automorphism[: self.items]

    def take(self, case: Case, item: int) -> Case:
        chosen = np.arange(self.items) == item
        return Case(case.taken + chosen, case.barred | chosen)

    def most_more(self, case: Case) -> Array:
        return (~case.barred).astype(np.int64)

    def is_solved(self, case: Case) -> bool:
        return not self.left(case).any()

    def closes(self, case: Case, weights: Array, bound: int) -> bool:
        may_still_take = bound - 1 - int(case.taken.sum())
        if may_still_take < 0:
            return True
        lack = self.left(case)
        worth = (weights * (lack > 0)) @ self.matrix
        most_made_up = int(np.sort(worth[~case.barred])[::-1][:may_still_take].sum())
        return most_made_up < int(weights @ lack)


class PackingProblem(Problem):
    """Choose many sets, so that no point is in more of them than it has room for."""

    sense = -1

    def plain_bound(self) -> int:
        return int(self.numbers.sum()) // int(self.matrix.sum(axis=0).min())

    def plain_solution(self) -> int:
        """Take one set as often as there is room."""
        return int(self.most_more(self.first_case()).max())

    def on_points(self, automorphism: Array) -> Array:
        return automorphism[self.items :] - self.items

    def take(self, case: Case, item: int) -> Case:
        return Case(case.taken + (np.arange(self.items) == item), case.barred)

    @cached_property
    def _sets(self) -> tuple[Array, Array]:
        """The points of one set after another, and where each set starts among them."""
        points, items = self.matrix.nonzero()
        by_item = np.argsort(items, kind="stable")
        return points[by_item], np.searchsorted(items[by_item], np.arange(self.items + 1))

    def most_more(self, case: Case) -> Array:
        points, starts = self._sets
        room = self.left(case)[points]
        return np.asarray(np.minimum.reduceat(room, starts[:-1]) * ~case.barred)

    def is_solved(self, case: Case) -> bool:
        return True

    def closes(self, case: Case, weights: Array, bound: int) -> bool:
        must_still_take = bound + 1 - int(case.taken.sum())
        if must_still_take <= 0:
            return False
        open_weights = (weights @ self.matrix)[self.most_more(case) > 0]
        if not len(open_weights):
            return True
        least_used = must_still_take * int(open_weights.min())
        return least_used > int(weights @ self.left(case))
