"""Run one part of a user's strategy, its encoder or its decoder, apart from the other.

A part that comes from a file runs in new processes, which load the file afresh and never call the
other part. The encoder of an object in memory runs in a copy of this process. So nothing that the
encoder keeps in memory can reach the decoder.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from synth.check.fast.hands import Array
from synth.check.forms import Loader
from synth.rules.hands import DOWN
from synth.runtime.child import in_children
from synth.runtime.fork import CAN_FORK, in_a_copy
from synth.runtime.machine import cores
from synth.runtime.watch import Watch

COLUMNS_FOR_A_PROCESS = 100_000
"""Fewer than this are not worth starting another process for."""
COLUMNS_AT_ONCE = 1 << 12

Runner = Callable[[Loader, str, Array, Watch], Array]


def runners_for(is_in_a_file: bool) -> tuple[Runner, Runner, bool]:
    """Say how to run the encoder and the decoder, and whether that keeps them apart."""
    if is_in_a_file:
        return run_in_new_processes, run_in_new_processes, True
    return run_in_a_copy if CAN_FORK else run_here, run_here, CAN_FORK


def run_in_new_processes(load: Loader, name: str, block: Array, watch: Watch) -> Array:
    """Share out the block among new processes, and return what the named part makes of it."""
    processes = min(cores(), 1 + block.shape[1] // COLUMNS_FOR_A_PROCESS)
    jobs = [(load, name, share) for share in np.array_split(block, processes, axis=1)]
    return _side_by_side(in_children(run_here, jobs, watch))


def run_in_a_copy(load: Loader, name: str, block: Array, watch: Watch) -> Array:
    """Return what the named part makes of the block, and leave this process as it was."""
    return in_a_copy(partial(run_here, load, name, block), watch)


def run_here(load: Loader, name: str, block: Array, watch: Watch) -> Array:
    """Return what the named part makes of the block, in this process."""
    part = load(name)
    count = block.shape[1]
    results = []
    for start in range(0, count, COLUMNS_AT_ONCE):
        watch.tick(f"running {name}", start, count)
        result = part(block[:, start : start + COLUMNS_AT_ONCE])
        is_small = (
            result.dtype != object
            and -(2**15) < result.min(initial=0) <= result.max(initial=0) < 2**15
        )
        results.append(result.astype(np.int16, order="C") if is_small else result)
    return _side_by_side(results)


def _side_by_side(blocks: list[Array]) -> Array:
    """Join blocks. One with fewer guesses than another is filled up with guesses of nothing."""
    rows = max(map(len, blocks))
    filled = []
    for block in blocks:
        nothing = np.full((rows - len(block), block.shape[1]), DOWN, block.dtype)
        filled.append(np.vstack([block, nothing]))
    return np.hstack(filled)
