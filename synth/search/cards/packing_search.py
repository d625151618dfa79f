"""Pack one block, perhaps in a child process, by the method that bounds the parts of any game."""

import time
from collections import Counter
from collections.abc import Sequence
from math import inf

from synth.runtime.watch import Watch
from synth.search.parts.certificates import Tree
from synth.search.parts.packing import bound_packing

Points = tuple[int, ...]


def pack_a_block(
    sets: Sequence[Points], room: list[int], seconds: float | None, watch: Watch
) -> tuple[Counter[Points], int, Tree]:
    """Return a packing, a bound on all packings, and the tree that proves it.

    After so many seconds they are the best so far.
    """
    watch.tick("packing a block")
    chosen, tree = bound_packing(sets, room, watch, deadline=time.monotonic() + (seconds or inf))
    return Counter(sets[position] for position in chosen), tree.bound, tree
