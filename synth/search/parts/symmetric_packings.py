"""Look for large packings among those that a subgroup of the problem's symmetries keeps.

Such a packing takes all the sets of an orbit equally often. So it solves a far smaller problem, with
one unknown for each orbit of sets and one condition for each orbit of points, which CP-SAT is given.
"""

import random
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from ortools.sat.python import cp_model

from synth.model.ranking import Array
from synth.runtime.cpsat import new_solver
from synth.search.general.permutations import orbits, power
from synth.search.parts.problems import PackingProblem

MOST_DRAWS = 4000
MOST_TRIED = 40
"""Of the subgroups that are drawn, so many are handed to the solver."""
MOST_ORBITS = 400
"""A subgroup with more orbits of sets is passed over."""
WORK_FOR_A_SUBGROUP = 0.3
"""In CP-SAT's deterministic time, which is meant to be about seconds."""
STIRS = 5
"""Between two random elements, each generator has so many chances to be applied."""


class _OrbitProblem(NamedTuple):
    """The packing problem on the orbits of a subgroup."""

    orbit_of_item: Array
    sizes: Array
    """How many sets each orbit has."""
    loads: Array
    """For one point of each orbit of points, how many sets of each orbit hold it."""
    room: Array
    """The room of those points."""
    most: Array
    """How often each orbit could be taken, if no other were."""

    def could_beat(self, packing: Array) -> bool:
        return bool(self.sizes @ self.most > packing.sum())

    def fingerprint(self) -> tuple[int, ...]:
        """Give numbers on which conjugate subgroups agree, and others seldom do."""
        return (len(self.sizes), *sorted(self.sizes[self.most > 0].tolist()))


def symmetric_packings(problem: PackingProblem, best: Array) -> Iterator[Array]:
    """Try to beat a packing under one subgroup after another, and yield the best after each.

    A packing says how often it takes each item.
    """
    tried: set[tuple[int, ...]] = set()
    for generators in _random_subgroups(problem):
        merged = _merge_orbits(problem, generators)
        if merged is not None and merged.could_beat(best) and merged.fingerprint() not in tried:
            tried.add(merged.fingerprint())
            best = _try_to_beat(merged, best)
        yield best
        if len(tried) == MOST_TRIED:
            return


def _random_subgroups(problem: PackingProblem) -> Iterator[list[Array]]:
    """Yield the generators of the trivial group, and then of subgroups that have one or two."""
    yield []
    symmetries = problem.graph.automorphisms(problem.colours(problem.first_case()))
    if not symmetries:
        return
    luck = random.Random(0)
    elements = _random_elements(symmetries, luck)
    for _ in range(MOST_DRAWS):
        yield list(islice(elements, luck.randint(1, 2)))


def _random_elements(generators: list[Array], luck: random.Random) -> Iterator[Array]:
    """Walk through the group at random. A square or a cube tends to give a smaller subgroup."""
    product = np.arange(len(generators[0]))
    while True:
        for generator in generators * STIRS:
            if luck.random() < 0.5:
                product = generator[product]
        yield power(product, luck.choice([1, 1, 2, 3]))


def _merge_orbits(problem: PackingProblem, generators: list[Array]) -> _OrbitProblem | None:
    """State the problem on the orbits of a subgroup, or return None if they are too many."""
    orbit = orbits(generators, problem.items + len(problem.numbers))
    orbit_of_item = orbit[: problem.items]
    sizes = np.bincount(orbit_of_item)
    if len(sizes) > MOST_ORBITS:
        return None
    _, representatives = np.unique(orbit[problem.items :], return_index=True)
    rows, items = problem.matrix[representatives].nonzero()
    loads = np.zeros((len(representatives), len(sizes)), int)
    np.add.at(loads, (rows, orbit_of_item[items]), 1)
    room = problem.numbers[representatives]
    times_that_fit = room[:, None] // np.maximum(loads, 1)
    most = times_that_fit.min(axis=0, where=loads > 0, initial=room.max())
    return _OrbitProblem(orbit_of_item, sizes, loads, room, most)


def _try_to_beat(merged: _OrbitProblem, best: Array) -> Array:
    """Give CP-SAT a short run, and return the larger packing that it finds, or else the one given."""
    usable = np.flatnonzero(merged.most)
    model = cp_model.CpModel()
    times = [model.new_int_var(0, most, "") for most in merged.most[usable].tolist()]
    for loads, room in zip(merged.loads[:, usable], merged.room.tolist(), strict=True):
        model.add(sum(int(loads[orbit]) * times[orbit] for orbit in np.flatnonzero(loads)) <= room)
    size = cp_model.LinearExpr.weighted_sum(times, merged.sizes[usable].tolist())
    model.add(size > int(best.sum()))
    model.maximize(size)

    solver = new_solver()
    solver.parameters.linearization_level = 2
    solver.parameters.max_deterministic_time = WORK_FOR_A_SUBGROUP
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return best
    times_of_orbit = np.zeros(len(merged.sizes), int)
    times_of_orbit[usable] = [solver.value(variable) for variable in times]
    return times_of_orbit[merged.orbit_of_item]
