"""How the greedy pass scores a shown set.

A set's fair share is the fraction of its neighbouring rows that it can take. If it has `room` left,
and `to_come` of those rows are yet to be placed, then it scores

    (room - to_come * share - bias) / to_come**power.

That is how far it is behind its share. With a positive power, this counts for more the fewer rows
are to come. The kernels work in integers, and read the score from a table as

    room * scale[to_come, 0] + scale[to_come, 1].
"""

import numpy as np

from synth.model.ranking import Array
from synth.runtime.jit import inner

POWER = 0.8
BIAS = 0.15
"""Both are tuned to leave the fewest rows for the repair. Where all sets are alike, both are 0."""
UNIT = 1 << 20
"""The integer that stands for a score of 1."""
OPTION_BITS = 16
"""So many low bits of a score are zero, so that a kernel can keep the option in them."""
OPTION_MASK = (1 << OPTION_BITS) - 1
NO_SCORE = -(1 << 62)
"""This is less than any score."""
LONGEST_TABLE = 1 << 20


def score_table(capacity: Array, to_come: Array, width: int) -> Array:
    """Make the table `scale`. `to_come` must still hold each set's degree.

    Sets that differ in capacity or degree have different shares, and so read different stretches
    of the table. This adds the start of each set's stretch to its entry of `to_come`.
    """
    stretch = int(to_come.max(initial=1)) + 1
    if np.ptp(to_come) == 0 and np.ptp(capacity) == 0:
        return _tabulate(np.array([1 / width]), stretch, power=0.0, bias=0.0)
    pairs = capacity.astype(np.int64) * stretch + to_come
    distinct = np.unique(pairs)
    if len(distinct) * stretch > LONGEST_TABLE:
        return _tabulate(np.zeros(1), stretch, POWER, BIAS)
    to_come += (distinct.searchsorted(pairs) * stretch).astype(np.int32)
    capacities, degrees = np.divmod(distinct, stretch)
    return _tabulate(capacities / np.maximum(degrees, 1), stretch, POWER, BIAS)


def _tabulate(shares: Array, stretch: int, power: float, bias: float) -> Array:
    """For each share in turn, list the score's slope and offset for each number of rows to come."""
    to_come = np.maximum(np.arange(stretch), 1.0)
    slope = np.broadcast_to(to_come**-power, (len(shares), stretch))
    offset = -(to_come * shares[:, None] + bias) * slope
    scale = np.stack([slope, offset], axis=2).reshape(-1, 2)
    return (scale * UNIT).astype(np.int64) << OPTION_BITS


def tie_breakers(seed: int, at_once: int) -> Array:
    """Draw the array `noise`: small amounts that are added to scores. The seed acts only here.

    A kernel may read so many entries `at_once`, from any `noise_start`.
    """
    length = 1 << max(12, at_once.bit_length() + 1)
    return np.random.default_rng(seed).integers(UNIT >> 10, size=length) << OPTION_BITS


@inner
def noise_start(noise: Array, row: int) -> int:
    """Say where a row begins to read `noise`. It is in the first half, so all its options fit."""
    return (row * 5) & (len(noise) // 2 - 1)
