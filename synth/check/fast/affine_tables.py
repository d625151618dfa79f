"""Count the sales of a face-down table of orbits in compiled code.

`core/tables/affine.py` has the theorem, and defines the points, the buyers and the codes.
"""

from itertools import pairwise
from math import comb
from typing import Any

import numpy as np

from synth.check.core.context import Screening
from synth.check.core.tables.affine import COST_STEP, NOT_FREE
from synth.check.fast.hands import Array
from synth.errors import TooLargeError
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.optional_jit import COMPILED, inner, kernel
from synth.runtime.watch import Watch

SETS_AT_ONCE = 4096 if COMPILED else 16
"""The clock and Ctrl-C are heeded between blocks of so many free sets."""
MOST_PLAIN_EXTENSIONS = 2_000_000
"""Without Numba, trying so many ways to add a group to a free set takes about a minute."""

Lookups = tuple[Array, Array, Array]
"""`base[d]` numbers the base of the difference d, and `image[d, x]` is where the multiplier that
takes d to its base takes x. A negative index wraps round, which reduces it modulo v.
`choose[k, n]` is the binomial coefficient."""


def screen_free_sets(
    modulus: int,
    powers: set[int],
    group: int,
    for_sale: dict[int, int],
    free: dict[int, Any],
    prices: dict[int, Any],
    watch: Watch,
) -> Screening:
    """Confirm that no free set of k sells more than `for_sale[k]`, or give one that seems to."""
    listed = {size: np.array(free[size], np.int64).reshape(-1, size) for size in for_sale}
    _require_speed(listed, modulus)
    lookups = _lookups(modulus, powers)
    bases = int(lookups[0].max()) + 1
    codes = {size: bases * comb(modulus, size - 2) for size in for_sale}
    require_memory(4 * sum(codes.values()), f"checking the orbits of {modulus:,} groups")
    price_at = {size: np.full(codes[size], NOT_FREE, np.int32) for size in for_sale}
    for size, sets in listed.items():
        priced = np.asarray(prices[size])
        if not _are_in_bounds(sets, priced, modulus):
            return Screening(confirmed=False)
        if not _enter_prices(
            lookups, np.ascontiguousarray(sets), priced.astype(np.int32), price_at[size]
        ):
            return Screening(confirmed=False)
    if (price_at[2] == NOT_FREE).any():
        return Screening(confirmed=False)
    for size, sets in listed.items():
        sold = _count_sales(lookups, np.ascontiguousarray(sets), price_at, group, watch)
        if (sold > for_sale[size]).any():
            return Screening(confirmed=False, suspects=[tuple(sets[sold.argmax()].tolist())])
    return Screening(confirmed=True)


def _require_speed(free: dict[int, Array], modulus: int) -> None:
    """Refuse a table that plain Python would take too long to check."""
    extensions = modulus * sum(map(len, free.values()))
    if not COMPILED and extensions > MOST_PLAIN_EXTENSIONS:
        raise TooLargeError(
            f"too large to check without Numba: the table has {extensions:,} sets of groups "
            f"to try, and plain Python is given at most {MOST_PLAIN_EXTENSIONS:,}"
        )


def _are_in_bounds(sets: Array, prices: Array, modulus: int) -> bool:
    """Each set must be rising points, with a small price. The kernels check no index."""
    are_rising = (np.diff(sets, prepend=-1, append=modulus) > 0).all()
    are_priced = prices.min(initial=0) >= 0 and prices.max(initial=0) < 2**30
    return bool(are_rising and are_priced and len(prices) == len(sets))


def _lookups(modulus: int, powers: set[int]) -> Lookups:
    """Build the lookups. The core has seen that just one map takes each pair to 0 and a base."""
    points = np.arange(modulus)
    base = np.full(modulus, -1)
    image = np.zeros((modulus, modulus), np.int16)
    for least in range(1, modulus):
        if base[least] >= 0:  # It is a multiple of an earlier one.
            continue
        multiples = [power * least % modulus for power in powers]
        base[multiples] = base.max() + 1
        for power, multiple in zip(powers, multiples, strict=True):
            image[multiple, power * points % modulus] = points  # This undoes that power.
    choose = np.array([[comb(n, k) for n in range(modulus + 1)] for k in range(5)])
    return base, image, choose


def _count_sales(
    lookups: Lookups, sets: Array, price_at: dict[int, Array], group: int, watch: Watch
) -> Array:
    """Count the guesses that each of these free sets sells, on all the cores."""
    size = sets.shape[1]
    larger_price_at = price_at.get(size + 1, np.zeros(0, np.int32))

    def count(span: tuple[int, int]) -> Array:
        start, stop = span
        watch.tick(f"checking the orbits of {size} groups", start, len(sets))
        return _sales(lookups, sets[start:stop], price_at[size], larger_price_at, group)

    spans = pairwise([*range(0, len(sets), SETS_AT_ONCE), len(sets)])
    return np.concatenate([np.zeros(0, int), *in_parallel(count, spans)])


@inner
def _code(
    lookups: Lookups, points: Array, size: int, first: int, second: int, scratch: Array
) -> int:
    """Return the code of the first `size` points, by the two at the places `first` and `second`."""
    base, image, choose = lookups
    difference = points[second] - points[first]
    multiplied = image[difference]
    filled = 0
    for place in range(size):  # Sort the images of the other points into `scratch`, by insertion.
        if place != first and place != second:
            point = np.int64(multiplied[points[place] - points[first]])
            for earlier in range(filled):
                scratch[earlier], point = min(scratch[earlier], point), max(scratch[earlier], point)
            scratch[filled] = point
            filled += 1
    code = base[difference] * choose[filled, len(base)]
    for place in range(filled):  # Add their colex rank.
        code += choose[place + 1, scratch[place]]
    return int(code)


@kernel
def _enter_prices(lookups: Lookups, sets: Array, prices: Array, price_at: Array) -> bool:
    """Write each set's price under all its codes. Return False if two sets share an orbit."""
    size = sets.shape[1]
    scratch = np.empty(8, np.int64)
    for index in range(len(sets)):
        if price_at[_code(lookups, sets[index], size, 0, 1, scratch)] != NOT_FREE:
            return False
        for first in range(size):
            for second in range(size):
                if first != second:
                    code = _code(lookups, sets[index], size, first, second, scratch)
                    price_at[code] = prices[index]
    return True


@kernel
def _sales(
    lookups: Lookups, sets: Array, price_at: Array, larger_price_at: Array, group: int
) -> Array:
    """For each free set, add every other point in turn, and count what the buyers take from it.

    `larger_price_at` is for the sets with one more point, and is empty if none of them is free.
    """
    size = sets.shape[1]
    image = lookups[1]
    sold = np.zeros(len(sets), np.int64)
    points = np.empty(size + 1, np.int64)  # The free set, and then the added point.
    cost = np.empty(size + 1, np.int64)  # cost[i] is the price of the facet without points[i].
    scratch = np.empty(8, np.int64)
    for index in range(len(sets)):
        points[:size] = sets[index]
        own_price = price_at[_code(lookups, points, size, 0, 1, scratch)]
        for added in range(len(image)):
            points[size] = added
            cost[size] = own_price
            is_new = True
            for place in range(size):
                is_new &= points[place] != added
            if not is_new:
                continue
            if len(larger_price_at):
                code = _code(lookups, points, size + 1, 0, 1, scratch)
                if larger_price_at[code] != NOT_FREE:
                    continue
            is_buyer = True
            for place in range(size - 1, -1, -1):  # Make each other facet, by one exchange.
                points[place] = added
                cost[place] = price_at[_code(lookups, points, size, 0, 1, scratch)]
                points[place] = sets[index, place]
                if cost[place] == NOT_FREE:
                    is_buyer = False
                    break
            if is_buyer:
                sold[index] += _bought_from_last_facet(image, points, cost, group)
    return sold


@inner
def _bought_from_last_facet(image: Array, points: Array, cost: Array, wanted: int) -> int:
    """Count the offers of the facet without the last point that are among the `wanted` cheapest.

    An offer is bought if fewer than `wanted` cost strictly less, so every tie is bought too.
    """
    # A facet's first offer is its price, and a sum of squares that breaks ties.
    for left_out in range(len(points)):
        squares = 0
        for one in range(len(points)):
            if one != left_out:
                multiplied = image[points[one] - points[left_out]]
                for other in range(len(points)):
                    if other != one:
                        squares += int(multiplied[points[other] - points[left_out]]) ** 2
        cost[left_out] += squares % COST_STEP
    for bought in range(wanted):
        offer = cost[-1] + bought * COST_STEP
        cheaper = 0
        for facet in range(len(points)):
            cheaper += max((offer - cost[facet] + COST_STEP - 1) // COST_STEP, 0)
        if cheaper >= wanted:
            return bought
    return wanted
