"""Trees of cases, which bound a covering or a packing problem in whole numbers.

Both problems are about some *points*, numbered from 0, and some *sets* of them.

- Covering: each set has a demand. Choose few points, so that each set holds as many as it demands.
- Packing: each point has room. Choose many sets, with repeats, so that no point is in more of them
  than it has room for.

Call the things that are chosen *items*. A *case* says that some items have been *taken*, and that
some are *barred*: they are not taken any more often. The first case takes and bars nothing. A tree
lists what is done with each case, depth first. A case is either split or closed.

Splitting. The node names an item, and some permutations of the points. Each must map the problem to
itself, and keep what is taken and what is barred. In the first of the two new cases the item is
taken once more. In the second its whole orbit under those permutations is barred.

Theorem. If the case has a solution of some size, then one of the two new cases has one too.

Proof. If the solution takes no more of any item of the orbit, it lies in the second case. Otherwise
some product of the permutations maps such an item to the named one. That product maps the solution
to another of the same size, which lies in the first case.

Closing. The node gives whole weights, to the sets of a covering or the points of a packing. They
show that the case has no solution that beats the bound: see the two methods `closes`. Where the weights
of a packing only just fail, the node may add an argument by parity: see `closes_by_parity`.
"""

from collections import Counter
from itertools import compress
from typing import NamedTuple

from synth.reading import Json, Tick, as_list, at_most, number, numbers, only, require
from synth.rules.orbits import orbit_of

Points = tuple[int, ...]

LARGEST_BOUND = 10**15
MOST_ITEMS_HELD = 2 * 10**7
"""A short file could fill the memory with open cases, or with the permutations' maps of the items."""


class Case(NamedTuple):
    """What has been settled on the way from the root of a tree to one of its nodes."""

    taken: tuple[int, ...]
    barred: frozenset[int]


FIRST_CASE = Case(taken=(), barred=frozenset())


class CoveringProblem:
    """Choose few points, each at most once, so that each set holds as many as it demands."""

    def __init__(self, points: int, demands: set[tuple[Points, int]]) -> None:
        """`demands` has each set, as a sorted tuple, with its demand."""
        self.points = points
        self.items = points
        self.demands = sorted(demands)
        self.statement: object = (points, self.demands)

    def on_items(self, permutation: Points) -> Points | None:
        """Say where a permutation of the points takes each item, or None if it is no symmetry."""
        images = {(image_of(members, permutation), demand) for members, demand in self.demands}
        return permutation if images == set(self.demands) else None

    def take(self, case: Case, point: int) -> Case:
        """Take a point. It is then barred too, since no point counts twice."""
        return Case((*case.taken, point), case.barred | {point})

    def closes(self, case: Case, weights: Points, bound: int) -> bool:
        """Whether the weights show that every solution in this case has `bound` points or more.

        Weigh what the sets still lack. A point makes up for at most the weights of the sets that
        hold it and lack something. If the points that are worth most cannot make up for all of it
        while the solution stays below the bound, then no points can.
        """
        require(len(weights) == len(self.demands), "tree", "a case has the wrong number of weights")
        may_still_take = bound - 1 - len(case.taken)
        if may_still_take < 0:
            return True
        lacks = self.lacks(case)
        lacking = sum(weight * lack for weight, lack in zip(weights, lacks, strict=True))
        return sum(self.worths(case, weights)[:may_still_take]) < lacking

    def lacks(self, case: Case) -> list[int]:
        """Count the points that each set still lacks."""
        taken = set(case.taken)
        return [max(demand - len(taken.intersection(held)), 0) for held, demand in self.demands]

    def worths(self, case: Case, weights: Points) -> list[int]:
        """List what each point that is not barred can make up for, from the most to the least."""
        worth = [0] * self.points
        for (members, _), weight, lack in zip(self.demands, weights, self.lacks(case), strict=True):
            if weight and lack:
                for point in members:
                    worth[point] += weight
        is_open = (point not in case.barred for point in range(self.points))
        return sorted(compress(worth, is_open), reverse=True)


class PackingProblem:
    """Choose many sets, with repeats, so that no point is in more than it has room for."""

    def __init__(self, room: list[int], sets: set[Points]) -> None:
        """Each set is a sorted tuple, and none is empty."""
        self.points = len(room)
        self.items = len(sets)
        self.room = room
        self.sets = sorted(sets)
        self.statement: object = (room, self.sets)

    def on_items(self, permutation: Points) -> Points | None:
        """Say where a permutation of the points takes each item, or None if it is no symmetry."""
        item_of = {members: item for item, members in enumerate(self.sets)}
        images = [image_of(members, permutation) for members in self.sets]
        keeps_room = [self.room[image] for image in permutation] == self.room
        if not keeps_room or not all(image in item_of for image in images):
            return None
        return tuple(item_of[image] for image in images)

    def take(self, case: Case, item: int) -> Case:
        """Take a set once more."""
        return Case((*case.taken, item), case.barred)

    def closes(self, case: Case, weights: Points, bound: int) -> bool:
        """Whether the weights show that no solution in this case has more than `bound` sets.

        Weigh the room that is left. Each further set uses at least as much of it as the lightest
        one that can still be taken.
        """
        require(len(weights) == self.points, "tree", "a case has the wrong number of weights")
        must_still_take = bound + 1 - len(case.taken)
        if must_still_take <= 0:
            return False
        left = self.room_left(case)
        weight_left = sum(weight * room for weight, room in zip(weights, left, strict=True))
        return all(must_still_take * cost > weight_left for cost in self.costs(case, weights))

    def closes_by_parity(self, case: Case, weights: Points, odd: set[int], bound: int) -> bool:
        """Whether the weights and the points `odd` show the same together.

        Suppose that each set that can be taken uses at least its even share of the weighed room.
        Then the sets of a solution that beats the bound each use just that share, and so they fill
        every point that has weight. If those that use just that share each hold evenly many of
        some such points, they cannot fill an odd amount of room there.
        """
        require(len(weights) == self.points, "tree", "a case has the wrong number of weights")
        must_still_take = bound + 1 - len(case.taken)
        if must_still_take <= 0 or not all(point < self.points and weights[point] for point in odd):
            return False
        left = self.room_left(case)
        weight_left = sum(weight * room for weight, room in zip(weights, left, strict=True))
        for members in self.open_sets(case):
            would_use = must_still_take * sum(weights[point] for point in members)
            if would_use < weight_left:
                return False
            if would_use == weight_left and len(odd.intersection(members)) % 2:
                return False
        return sum(left[point] for point in odd) % 2 == 1

    def room_left(self, case: Case) -> list[int]:
        """Say how much room each point still has."""
        used = Counter(point for item in case.taken for point in self.sets[item])
        return [max(room - used[point], 0) for point, room in enumerate(self.room)]

    def open_sets(self, case: Case) -> list[Points]:
        """List the sets that are not barred and still fit."""
        left = self.room_left(case)
        return [
            members
            for item, members in enumerate(self.sets)
            if item not in case.barred and all(left[point] for point in members)
        ]

    def costs(self, case: Case, weights: Points) -> list[int]:
        """Weigh each of those sets."""
        return [sum(weights[point] for point in members) for members in self.open_sets(case)]


def image_of(members: Points, permutation: Points) -> Points:
    """Apply a permutation of the points to a set."""
    return tuple(sorted(permutation[point] for point in members))


def check_tree(problem: CoveringProblem | PackingProblem, proof: Json, tick: Tick) -> int:
    """Check a tree of cases, and return the bound that it proves."""
    only(proof, "bound permutations tree")
    bound = number(proof["bound"])
    at_most(bound, LARGEST_BOUND, "as a part's bound")
    permutations = as_list(proof["permutations"])
    at_most(len(permutations) * problem.items, MOST_ITEMS_HELD, "images under the permutations")
    symmetries: list[Points] = []
    for given in permutations:
        tick("checking the permutations", len(symmetries), len(permutations))
        symmetries.append(symmetry_of(problem, numbers(given)))
    open_cases = [FIRST_CASE]
    for done, node in enumerate(as_list(proof["tree"])):
        tick("checking the tree of cases", done, len(proof["tree"]))
        require(open_cases, "tree", "the tree goes on after its last case")
        case = open_cases.pop()
        if "weights" in node:
            closed = node_closes(problem, case, node, bound)
            require(closed, "tree", f"the weights of node {done} do not close its case")
            continue
        item = number(only(node, "take by")["take"])
        can_be_taken = item < problem.items and item not in case.barred
        require(can_be_taken, "tree", f"node {done} takes an item that is not there to take")
        by = set(numbers(node["by"]))
        is_listed = all(index < len(symmetries) for index in by)
        require(is_listed, "symmetry", f"node {done} uses a permutation that is not listed")
        used = [symmetries[index] for index in by]
        kept = all(keeps_case(symmetry, case) for symmetry in used)
        require(kept, "symmetry", f"a permutation of node {done} moves what its case has fixed")
        open_cases.append(Case(case.taken, case.barred | orbit_of_item(item, used)))
        open_cases.append(problem.take(case, item))
        held = len(open_cases) * (len(case.taken) + len(case.barred))
        at_most(held, MOST_ITEMS_HELD, "items in the open cases of a tree")
    require(not open_cases, "tree", "the tree leaves a case open")
    return bound


def node_closes(
    problem: CoveringProblem | PackingProblem, case: Case, node: Json, bound: int
) -> bool:
    """Whether a leaf of the tree closes its case, by weights alone or with parity."""
    weights = numbers(node["weights"])
    if "odd" in node and isinstance(problem, PackingProblem):
        odd = set(numbers(only(node, "weights odd")["odd"]))
        return problem.closes_by_parity(case, weights, odd, bound)
    only(node, "weights")
    return problem.closes(case, weights, bound)


def symmetry_of(problem: CoveringProblem | PackingProblem, permutation: Points) -> Points:
    """Confirm that a list permutes the points and keeps the problem. Return its map of the items."""
    is_permutation = sorted(permutation) == list(range(problem.points))
    require(is_permutation, "symmetry", "one of the permutations is none")
    on_items = problem.on_items(permutation)
    require(on_items is not None, "symmetry", "a permutation does not map the rules to themselves")
    return on_items or ()


def keeps_case(symmetry: Points, case: Case) -> bool:
    """Whether a permutation of the items leaves alone both what is taken and what is barred."""
    keeps_taken = sorted(symmetry[item] for item in case.taken) == sorted(case.taken)
    return keeps_taken and {symmetry[item] for item in case.barred} == case.barred


def orbit_of_item(item: int, symmetries: list[Points]) -> set[int]:
    """Find every item that these permutations, applied again and again, make of one."""
    return set(orbit_of(item, lambda source: [symmetry[source] for symmetry in symmetries]))
