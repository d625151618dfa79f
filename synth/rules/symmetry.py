"""A symmetry of a game: a permutation of its values that keeps its rules.

It is a *relabelling*, which permutes the integers inside all values, or else four permutations: of
the situations, the moves, the sights and the answers.

A magician *commutes* with a symmetry if the answers to the image of a sight are the images of the
answers to that sight. The image of a move that works then works too. So one row for each orbit of
situations, and one for each orbit of sights, give a whole strategy.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from synth.rules.game import Value
from synth.rules.notation import in_order
from synth.rules.orbits import orbit_of

INTEGERS = "integers"
KINDS = ("situations", "moves", "sights", "answers")
Permutation = Mapping[Value, Value]
"""The image of each value that is moved. All others are fixed."""


@dataclass(frozen=True)
class Symmetry:
    """A permutation of a game's values. That it keeps the rules is a claim, for the checker.

    >>> shift = Symmetry({"integers": {0: 1, 1: 2, 2: 0}})
    >>> shift.image("sights", (0, "up", 2)), shift.cycles()
    ((1, 'up', 0), {'integers': [[0, 1, 2]]})
    """

    permutations: Mapping[str, Permutation]
    """One under the key INTEGERS, or else one for each of the KINDS that is moved."""

    def image(self, kind: str, value: Value) -> Value:
        """Return the image of a value, which is of one of the KINDS."""
        if INTEGERS in self.permutations:
            return relabelled(value, self.permutations[INTEGERS])
        return self.permutations.get(kind, {}).get(value, value)

    def cycles(self) -> dict[str, list[list[Value]]]:
        """Write each permutation in cycles, in an order that is the same in every process."""
        return {kind: _cycles_of(permutation) for kind, permutation in self.permutations.items()}


def relabelled(value: Value, integers: Permutation) -> Value:
    """Replace each integer inside a value by its image."""
    if isinstance(value, tuple):
        return tuple([relabelled(item, integers) for item in value])
    if isinstance(value, frozenset):
        return frozenset([relabelled(member, integers) for member in value])
    return integers.get(value, value)


def _cycles_of(permutation: Permutation) -> list[list[Value]]:
    unwritten = dict(permutation)
    cycles = []
    for start in in_order(permutation):
        cycle = []
        value = start
        while value in unwritten:
            cycle.append(value)
            value = unwritten.pop(value)
        if cycle:
            cycles.append(cycle)
    return cycles


def representatives(
    symmetries: Sequence[Symmetry], kind: str, values: Iterable[Value]
) -> list[Value]:
    """Keep the first of these values in each orbit, under the group that the symmetries generate."""
    met: set[Value] = set()
    firsts = []
    for first in values:
        if first not in met:
            firsts.append(first)
            met.update(
                orbit_of(first, lambda value: [each.image(kind, value) for each in symmetries])
            )
    return firsts
