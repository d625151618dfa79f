"""Bound a packing problem from both sides: by a solution, and by a tree of cases.

The problem is to choose many sets, with repeats, so that no point is in more of them than it has
room for. `synth/check/core/cases.py` defines it, and checks the tree. The search stops as soon as the
two bounds meet:

1. Choose greedily, and bound by equal weights.
2. If the sets are few, try to prove that no packing is larger. Each failure gives a larger one.
3. Good packings tend to have symmetry, so choose whole orbits under subgroups.
4. Lower the bound one step at a time. Each step takes a far larger tree than the last.

Work is counted in the seconds that `prove` estimates from sizes, and not by a real clock. So the
result is the same on any machine, unless a deadline cuts the search short.
"""

import time
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from synth.model.ranking import Array
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.search.parts.certificates import Tree, TreeNode
from synth.search.parts.problems import PackingProblem

# The libraries behind these take longer to load than most small problems take to settle.
prove = deferred("synth.search.parts.tree:prove")
sets_from_pairs = deferred("synth.search.general.sets:sets_from_pairs")
symmetric_packings = deferred("synth.search.parts.symmetric_packings:symmetric_packings")

VERY_FEW_SETS = 24
"""So few are settled without symmetry in less time than igraph takes to load."""
FEW_SETS = 200
"""Among so few sets, a tree can often prove a packing to be the largest."""
SECONDS_TO_SETTLE = 1.5
SECONDS_TO_LOWER_AMONG_FEW = 8.0
SECONDS_TO_LOWER_AMONG_MANY = 0.18
"""Among many sets the bounds seldom meet, so only the cheapest steps are worth waiting for."""


class PackingBounds(NamedTuple):
    """A packing, and a proof that none has more than `tree.bound` sets."""

    chosen: list[int]
    """The positions of its sets in the list that was given, with repeats."""
    tree: Tree
    """Its items are the different sets in sorted order, as they are for the checker."""


def bound_packing(
    sets: Sequence[Sequence[int]],
    room: Sequence[int],
    watch: Watch,
    *,
    known: Sequence[int] = (),
    enough: float = inf,
    deadline: float = inf,
    effort: float = 1,
) -> PackingBounds:
    """Find a large packing of these sets, none of which is empty, and bound all the others.

    `known` is a packing to beat, and `enough` a size that the caller knows none to exceed. Once
    `time.monotonic()` passes the deadline, the best so far is returned. `effort` multiplies the
    work that goes into lowering the bound.
    """
    sorted_sets = [tuple(sorted(members)) for members in sets]
    items = sorted(set(sorted_sets))
    item_of = {members: item for item, members in enumerate(items)}
    start = max(_greedy(sets, room), list(known), key=len)
    start_items = np.array([item_of[sorted_sets[position]] for position in start], int)
    taken = np.bincount(start_items, minlength=len(items))

    search = _Search(_problem(items, room), taken, enough, deadline, watch)
    are_few = len(items) <= FEW_SETS
    if are_few:
        search.settle(SECONDS_TO_SETTLE)
    search.choose_orbits()
    seconds = SECONDS_TO_LOWER_AMONG_FEW if are_few else SECONDS_TO_LOWER_AMONG_MANY
    search.lower_the_bound(effort * seconds)

    position_of = {members: position for position, members in enumerate(sorted_sets)}
    chosen = np.repeat([position_of[members] for members in items], search.taken)
    return PackingBounds(sorted(chosen.tolist()), search.tree)


def _greedy(sets: Sequence[Sequence[int]], room: Sequence[int]) -> list[int]:
    """Take each set in turn, as often as all its points have room left."""
    room_left = np.array(room)
    chosen = []
    for position, members in enumerate(sets):
        times = int(room_left[list(members)].min())
        chosen += [position] * times
        room_left[list(members)] -= times
    return chosen


def _problem(sets: list[tuple[int, ...]], room: Sequence[int]) -> PackingProblem:
    """Write the sets as the columns of a matrix, which is sparse only if they are many."""
    points = np.concatenate(sets)
    items = np.repeat(np.arange(len(sets)), [len(members) for members in sets])
    shape = (len(room), len(sets))
    if len(sets) > FEW_SETS:
        return PackingProblem(sets_from_pairs(points, items, shape), np.array(room))
    matrix = np.zeros(shape, bool)
    matrix[points, items] = True
    return PackingProblem(matrix, np.array(room))


class _Search:
    """The best packing and the best tree so far, and the ways to improve them."""

    def __init__(
        self, problem: PackingProblem, taken: Array, enough: float, deadline: float, watch: Watch
    ) -> None:
        self.problem = problem
        self.taken = taken
        """How often the packing holds each item."""
        equal_weights = TreeNode(weights=[1] * len(problem.numbers))
        self.tree = Tree(bound=problem.plain_bound(), permutations=[], tree=[equal_weights])
        self.enough = enough
        self.deadline = deadline
        self.watch = watch

    @property
    def size(self) -> int:
        return int(self.taken.sum())

    @property
    def at_most(self) -> int:
        return int(min(self.tree.bound, self.enough))

    def is_over(self) -> bool:
        return self.size >= self.at_most or time.monotonic() > self.deadline

    def settle(self, seconds: float) -> None:
        """Try to prove that the packing in hand is the largest, again each time that it grows."""
        while seconds > 0 and not self.is_over():
            seconds -= self._try_to_prove(self.size, seconds)

    def choose_orbits(self) -> None:
        """Look for a larger packing among those that a subgroup keeps."""
        if self.is_over():
            return
        for taken in symmetric_packings(self.problem, self.taken):
            self.taken = taken
            self.watch.tick("looking for a symmetric packing")
            if self.is_over():
                return

    def lower_the_bound(self, seconds: float) -> None:
        """Prove one bound after another, each lower by one."""
        while seconds > 0 and not self.is_over():
            seconds -= self._try_to_prove(self.at_most - 1, seconds)

    def _try_to_prove(self, bound: int, seconds: float) -> float:
        """Keep a tree for this bound or a packing that beats it, if one comes within the seconds.

        Return the seconds that were used.
        """
        steps = prove(self.problem, bound, by_symmetry=self.problem.items > VERY_FEW_SETS)
        used = 0.0
        try:
            while used < seconds and not self.is_over():
                self.watch.tick("bounding a packing by cases")
                used += next(steps)
        except StopIteration as ending:
            if isinstance(ending.value, Tree):
                self.tree = ending.value
            else:
                self.taken = ending.value.taken
        return used
