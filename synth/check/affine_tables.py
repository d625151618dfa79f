"""Prove that a face-down table of free orbits serves every hand. docs/face-down.md has the argument.

Whether a set of groups is free, and what it buys from a face, is the same for all its images. So
it is enough to count, for one member of each free orbit, the guesses that are bought from it.
"""

from itertools import pairwise
from math import comb

import numpy as np

from synth.check.findings import Checked, FaultError
from synth.check.hands import Array
from synth.check.table_rules import TableRules
from synth.errors import TooLargeError
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.optional_jit import COMPILED, inner, kernel
from synth.runtime.watch import Watch
from synth.support import FACE_DOWN
from synth.trick import Trick

STEP = 4096
SETS_AT_ONCE = 4096 if COMPILED else 16
"""The clock and Ctrl-C are heeded between blocks of so many free sets."""
MOST_PLAIN_EXTENSIONS = 2_000_000
"""Without Numba, trying so many ways to add a group to a free set takes about a minute."""
Carriers = tuple[Array, Array, Array]
"""For a difference d: the number of its base, the least of its multiples; where the multiplier
that takes it there takes each point; and the binomial coefficients."""


def check_affine_table(
    trick: Trick,
    spares: int,
    size: int,
    modulus: int,
    multiplier: int,
    free: dict[int, Array],
    prices: dict[int, Array],
    watch: Watch,
) -> Checked:
    rules = TableRules(trick, FACE_DOWN)
    fits = spares <= rules.capacity(0) and size % 2 and size // 2 <= rules.capacity(1)
    if not fits or (extra := max(trick.deck - spares - size * modulus, 0)) > size:
        raise FaultError("layer", "the spare cards and the groups do not make up the deck")
    _require_speed(free, modulus)
    carriers, price_at = _carriers(modulus, multiplier), {}
    codes = {k: (int(carriers[0].max()) + 1) * comb(modulus, k - 2) for k in range(2, trick.hand)}
    require_memory(4 * sum(codes.values()), f"checking the orbits of {modulus:,} groups")
    members = {k: np.ascontiguousarray(free[k].T, np.int64) for k in codes}
    for k, sets in members.items():
        edges = np.diff(sets, prepend=-1, append=modulus)
        if (
            sets.shape[1:] != (k,)
            or (edges <= 0).any()
            or not 0 <= prices[k].min(initial=0) <= prices[k].max(initial=0) < 2**30
        ):
            raise FaultError("layer", f"a free set of {k}, or its price, is out of bounds")
        price_at[k] = np.full(codes[k], -1, np.int32)
        if not _enter(carriers, sets, prices[k].astype(np.int32), price_at[k]):
            raise FaultError("layer", f"an orbit of free sets of {k} is listed twice")
    if (price_at[2] < 0).any():
        raise FaultError("layer", "some pair of groups is not free")
    for k, sets in members.items():
        larger = price_at.get(k + 1, np.zeros(0, np.int32))

        def count(span: tuple[int, int], k: int = k, larger: Array = larger) -> Array:
            watch.tick(f"checking the orbits of {k} groups", span[0], len(members[k]))
            return _sold(carriers, members[k][slice(*span)], price_at[k], larger, size)

        spans = pairwise([*range(0, len(sets), SETS_AT_ONCE), len(sets)])
        sold = np.concatenate([np.zeros(0, int), *in_parallel(count, spans)])
        sold += extra * (k == rules.shown)
        if (sold > rules.capacity(k)).any():
            groups = sets[sold.argmax()].tolist()
            said = f"the groups {tuple(groups)} need {sold.max()} guesses, and have {rules.capacity(k)}"
            raise FaultError("layer", said, groups=groups)
    return Checked("certificate", hands := comb(trick.deck, trick.hand), hands)


def _require_speed(free: dict[int, Array], modulus: int) -> None:
    """Refuse a table that plain Python would take too long to check."""
    extensions = modulus * sum(sets.shape[-1] for sets in free.values())
    if not COMPILED and extensions > MOST_PLAIN_EXTENSIONS:
        raise TooLargeError(
            f"too large to check without Numba: the table has {extensions:,} sets of groups "
            f"to try, and plain Python is given at most {MOST_PLAIN_EXTENSIONS:,}"
        )


def _carriers(modulus: int, multiplier: int) -> Carriers:
    """Exactly one map must take each ordered pair to 0 and a base."""
    powers, points = [1], np.arange(modulus)
    while (power := powers[-1] * multiplier % modulus) not in powers:
        powers.append(power)
    base, image = np.full(modulus, -1), np.zeros((modulus, modulus), np.int16)
    for least in range(1, modulus):
        if base[least] < 0:
            multiples = [a * least % modulus for a in powers]
            if power != 1 or len(set(multiples)) < len(powers):
                raise FaultError("layer", "the multiplier is no unit, or a map fixes two groups")
            base[multiples] = base.max() + 1
            for a in powers:
                image[a * least % modulus, a * points % modulus] = points
    return base, image, np.array([[comb(n, k) for n in range(modulus + 1)] for k in range(5)])


@inner
def _code(
    carriers: Carriers, points: Array, count: int, first: int, second: int, scratch: Array
) -> int:
    """Carry two of the first `count` points to their base, and rank the images of the others."""
    base, image, choose = carriers
    carried, filled = image[points[second] - points[first]], 0  # A negative index wraps round.
    for place in range(count):
        if place != first and place != second:
            point = np.int64(carried[points[place] - points[first]])
            for earlier in range(filled):
                scratch[earlier], point = min(scratch[earlier], point), max(scratch[earlier], point)
            scratch[filled] = point
            filled += 1
    code = base[points[second] - points[first]] * choose[filled, len(base)]
    for place in range(filled):
        code += choose[place + 1, scratch[place]]
    return int(code)


@kernel
def _enter(carriers: Carriers, sets: Array, prices: Array, price_at: Array) -> bool:
    """Write each set's price under all its codes. False if an earlier set had one of them."""
    size, scratch = sets.shape[1], np.empty(8, np.int64)
    for index in range(len(sets)):
        if price_at[_code(carriers, sets[index], size, 0, 1, scratch)] >= 0:
            return False
        for first in range(size):
            for second in range(size):
                if first != second:
                    code = _code(carriers, sets[index], size, first, second, scratch)
                    price_at[code] = prices[index]
    return True


@kernel
def _sold(carriers: Carriers, sets: Array, price_at: Array, larger: Array, wanted: int) -> Array:
    """For each free set, the guesses bought from it by the sets with one more group."""
    size, image = sets.shape[1], carriers[1]
    sold, points = np.zeros(len(sets), np.int64), np.empty(size + 1, np.int64)
    cost, scratch = np.empty(size + 1, np.int64), np.empty(8, np.int64)
    for index in range(len(sets)):
        points[:size] = sets[index]
        own = price_at[_code(carriers, points, size, 0, 1, scratch)]
        for added in range(len(image)):
            points[size], cost[size], buys = added, own, True
            for place in range(size):
                buys &= points[place] != added
            if not buys or (
                len(larger) and larger[_code(carriers, points, size + 1, 0, 1, scratch)] >= 0
            ):
                continue
            for place in range(size - 1, -1, -1):
                points[place] = added
                cost[place] = price_at[_code(carriers, points, size, 0, 1, scratch)]
                points[place] = sets[index, place]
                if cost[place] < 0:
                    buys = False
                    break
            if buys:
                sold[index] += _bought(image, points, cost, wanted)
    return sold


@inner
def _bought(image: Array, points: Array, cost: Array, wanted: int) -> int:
    """From the face without the last point: each guess such that too few others cost less."""
    for left_out in range(len(points)):
        spread = 0
        for a in range(len(points)):
            carried = image[points[a] - points[left_out]]
            for b in range(len(points) if a != left_out else 0):
                spread += int(carried[points[b] - points[left_out]]) ** 2 * (b != a)
        cost[left_out] += spread % STEP
    for bought in range(wanted):
        offer, cheaper = cost[-1] + bought * STEP, 0
        for face in range(len(points)):
            cheaper += max(-((cost[face] - offer) // STEP), 0)
        if cheaper >= wanted:
            return bought
    return wanted
