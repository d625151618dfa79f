"""Pack the blocks of a card game. Reaches that overlap lie in one *block*.

A *packing* of a block is a list of its reaches that uses no sight more often than the magician has guesses.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from synth.errors import TooLargeError
from synth.model.certificate import CertificateObject
from synth.rules.game import Value
from synth.rules.notation import in_order
from synth.rules.orbits import orbit_of
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.words import spell

_pack_a_block = deferred("synth.search.cards.packing_search:pack_a_block")

Reach = frozenset[Value]
Points = tuple[int, ...]
FEW_SIGHTS = 24
"""So small a block is packed in less time than it takes to start a child process."""
MOST_SIGHTS = 5040
MOST_SLOTS = 20_000


class Packed(NamedTuple):
    """The points of a packing are positions in a list of the block's sights."""

    packing: Counter[Points]
    at_most: int
    tree: CertificateObject | None
    """The proof of `at_most`. A block of one sight needs none."""


def blocks_of(reaches: Collection[Reach]) -> Iterator[list[Reach]]:
    """Sort some reaches into their blocks, and keep their order."""
    holding = defaultdict(list)
    for reach in reaches:
        for sight in reach:
            holding[sight].append(reach)
    first_of: dict[Value, Value] = {}
    blocks = defaultdict(list)
    for reach in reaches:
        sight = next(iter(reach))
        if sight not in first_of:
            first_of |= dict.fromkeys(orbit_of(sight, lambda each: chain(*holding[each])), reach)
        blocks[first_of[sight]].append(reach)
    return iter(blocks.values())


class Packer:
    """With their sights in order, many blocks pose the very same problem. Each is solved once."""

    def __init__(self, guesses: int) -> None:
        self.guesses = guesses
        self._packed: dict[tuple[Points, ...], Packed] = {}

    def pack(self, sights: Sequence[Value], reaches: list[Reach], watch: Watch) -> Packed:
        """Pack one block."""
        guesses = self.guesses
        if len(sights) == 1:
            return Packed(Counter({(0,): guesses}), guesses, None)
        if len(sights) > MOST_SIGHTS or guesses * len(sights) > MOST_SLOTS:
            raise TooLargeError(
                f"too large: a block has {spell(len(sights))} sights and "
                f"{spell(guesses * len(sights))} guesses, "
                f"and the most are {MOST_SIGHTS:,} and {MOST_SLOTS:,}"
            )
        point_of = {sight: point for point, sight in enumerate(sights)}
        sets = tuple(sorted(tuple(sorted(map(point_of.__getitem__, reach))) for reach in reaches))
        if sets not in self._packed:
            # Leave time for the other kinds, and for the flow.
            arguments = (sets, [guesses] * len(sights), watch.share(1 / 3))
            if len(sights) <= FEW_SIGHTS:
                self._packed[sets] = Packed(*_pack_a_block(*arguments, watch))
            else:
                self._packed[sets] = Packed(*in_child(_pack_a_block, arguments, watch))
        return self._packed[sets]

    def slots_of(self, reaches: list[Reach], watch: Watch) -> dict[Reach, int]:
        """Pack every block of some reaches, and say how often each reach is used."""
        slots = {}
        for block in blocks_of(reaches):
            sights = in_order(frozenset().union(*block))
            for points, count in self.pack(sights, block, watch).packing.items():
                slots[frozenset(sights[point] for point in points)] = count
        return slots
