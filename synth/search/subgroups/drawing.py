"""Draw cyclic groups of a game's symmetries at random, and skip conjugates of those already drawn.

Conjugate groups give the same game on their orbits, up to names. So each game of orbits gets a
fingerprint that does not depend on names, and one that has been seen is passed over. Rarely, two
games that differ share a fingerprint, and then one of them is missed.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from synth.model.ranking import Array
from synth.search.general.automorphisms import ColouredGraph
from synth.search.general.permutations import orbits, power
from synth.search.general.sets import distinct, sets_from_pairs
from synth.search.subgroups.skeleton import Reduction, Skeleton, merge_orbits

LEAST_POOL = 10
"""Product replacement multiplies the members of a pool of at least this many generators."""
STIRS_FOR_A_GENERATOR = 8
LARGEST_ORDER = 1000
HANDY_SIZE = 150_000
"""A skeleton of this size can be given a trial in about a tenth of a second."""


def seconds_to_find_symmetries(skeleton: Skeleton) -> float:
    """Estimate the time that bliss takes."""
    return 0.003 + 4e-6 * skeleton.size + 2e-5 * len(skeleton.guess_sight)


class Symmetries:
    """The symmetries of a skeleton. Each permutes its guesses, then its sights, then its situations."""

    def __init__(self, skeleton: Skeleton, luck: random.Random, fingerprints: set[int]) -> None:
        """`fingerprints` are those of the games that have been seen. Each new one is added."""
        self.skeleton = skeleton
        self.luck = luck
        self.seconds_for_a_draw = 0.001 + 3e-8 * skeleton.size
        # Many guesses may lie in just the same views. One vertex for that role then saves edges.
        self._views_of_role, self._role_of_guess = distinct(skeleton.views.T.tocsr())
        counts = (
            len(skeleton.guess_sight),
            skeleton.sights,
            skeleton.situations.shape[0],
            skeleton.moves.shape[0],
            skeleton.views.shape[0],
            self._views_of_role.shape[0],
        )
        starts = np.cumsum([0, *counts]).tolist()
        self._guesses, self._sights, self._situations, self._moves, self._views, self._roles = map(
            slice, starts, starts[1:]
        )
        self._colours = np.repeat(np.arange(len(counts)), counts)
        self._colours[self._guesses] = -skeleton.guess_cost
        self._fingerprints = fingerprints
        self._wasted: Counter[bytes] = Counter()
        self._elements = self._random_elements()

    @cached_property
    def _graph(self) -> ColouredGraph:
        """Join each guess to its sight and its role, and each set to its members."""
        skeleton = self.skeleton
        guesses = np.arange(self._guesses.stop)
        edges = [
            np.c_[guesses, self._sights.start + skeleton.guess_sight],
            np.c_[guesses, self._roles.start + self._role_of_guess],
        ]
        for sets, owners, members in (
            (skeleton.situations, self._situations, self._moves),
            (skeleton.moves, self._moves, self._views),
            (self._views_of_role, self._roles, self._views),
        ):
            owner, member = sets.nonzero()
            edges.append(np.c_[owners.start + owner, members.start + member])
        return ColouredGraph(self._roles.stop, np.vstack(edges))

    @cached_property
    def generators(self) -> list[Array]:
        return [each[: self._situations.stop] for each in self._graph.automorphisms(self._colours)]

    def keeping(self, given: Array) -> list[Array]:
        """Find generators for all the symmetries that keep these guesses, as maps of the guesses."""
        colours = 2 * self._colours
        colours[self._guesses] += given
        return [each[self._guesses] for each in self._graph.automorphisms(colours)]

    def _random_elements(self) -> Iterator[Array]:
        """Yield random powers of random symmetries, for ever. There must be some generators.

        The elements come from product replacement. A random element of a large group has a large
        order and leaves too little freedom, so it is raised to a power that makes any divisor of
        its order the new order.
        """
        pool = self.generators * (1 + LEAST_POOL // len(self.generators))
        product = pool[0]
        stirs_left = STIRS_FOR_A_GENERATOR * len(pool)
        while True:
            first, second = self.luck.sample(range(len(pool)), 2)
            pool[first] = pool[first][pool[second]]
            product = product[pool[first]]
            stirs_left -= 1
            if stirs_left > 0:
                continue
            cycle_lengths = np.unique(np.bincount(orbits([product], len(product))))
            order = math.lcm(*cycle_lengths.tolist())
            divisors = [d for d in range(2, min(order, LARGEST_ORDER) + 1) if order % d == 0]
            if divisors:
                (new_order,) = self.luck.choices(divisors, [self._appeal(d) for d in divisors])
                yield power(product, order // new_order)
            else:
                yield product

    def _appeal(self, order: int) -> float:
        """Weigh an order. Small ones restrict the magician least, but the game must shrink enough."""
        size_of_orbit_game = self.skeleton.size / order
        return min(HANDY_SIZE / size_of_orbit_game, 1) ** 3 / order

    def draw(self) -> tuple[Reduction, int] | None:
        """Merge the orbits of a random symmetry. Return that game and its fingerprint, or None if
        it is hopeless or has been seen.

        Merging costs more than drawing. So the more often a cycle type has led to nothing new, the
        more rarely an element of that type is looked at.
        """
        element = next(self._elements)
        orbit = orbits([element], len(element))
        length = np.bincount(orbit)[orbit]
        kinds = (self._guesses, self._sights, self._situations)
        cycle_type = b"|".join(np.bincount(length[kind]).tobytes() for kind in kinds)
        if length.max() == 1 or self.luck.random() * (1 + self._wasted[cycle_type]) ** 2 > 1:
            return None
        sight_orbit = orbit[self._sights] - orbit[self._sights.start]
        _, representatives = np.unique(orbit[self._situations], return_index=True)
        game = merge_orbits(self.skeleton, orbit[self._guesses], sight_orbit, representatives)
        if game is not None:
            mark = fingerprint(game.skeleton)
            if mark not in self._fingerprints:
                self._fingerprints.add(mark)
                return game, mark
        self._wasted[cycle_type] += 1
        return None


def fingerprint(skeleton: Skeleton) -> int:
    """Hash a skeleton by colour refinement, so that isomorphic ones get the same number."""
    guesses = np.arange(len(skeleton.guess_sight))
    sights = sets_from_pairs(skeleton.guess_sight, guesses, (skeleton.sights, len(guesses)))
    guess = _scrambled(skeleton.guess_cost)
    for _ in range(2):
        view = _scrambled(skeleton.views @ guess)
        move = _scrambled(skeleton.moves @ view)
        situation = _scrambled(skeleton.situations @ move)
        move = _scrambled(move + situation @ skeleton.situations)
        view = _scrambled(view + move @ skeleton.moves)
        sight = _scrambled(sights @ guess)
        guess = _scrambled(guess + view @ skeleton.views + sight[skeleton.guess_sight])
    return int(guess.sum())


def _scrambled(numbers: Array) -> Array:
    """Mix the bits of each number, so that different multisets have different sums."""
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray((mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9))
