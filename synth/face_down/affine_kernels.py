"""Compiled steps of the search on orbits. A row lists the orbits of some subsets of one set."""

from typing import NamedTuple

import numpy as np

from synth.face_down.affine_table import STEP
from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel

UNSEEN, SERVED = -2, -1


class Frame(NamedTuple):
    """What it takes to carry two points of a set to 0 and the least of their differences."""

    scaled: Array
    classes: Array
    """For a difference, the number of its class under the multipliers."""
    choose: Array


@inner
def slot_of(frame: Frame, points: Array, mask: int) -> int:
    """The points in the mask, at most five: carry the first two, and rank the others."""
    modulus, size, origin, apart = len(frame.classes), 0, 0, 0
    low = middle = high = modulus
    for place in range(len(points)):
        if mask >> place & 1:
            point = points[place] - origin
            point += modulus * (point < 0)
            if size == 0:
                origin = point
            elif size == 1:
                apart = point
            else:
                image = frame.scaled[np.uint64(apart), np.uint64(point)]
                low, image = min(low, image), max(low, image)
                middle, high = min(middle, image), min(high, max(middle, image))
            size += 1
    slot = frame.classes[apart] * frame.choose[size - 2, modulus] + low * (size > 2)
    return int(slot + frame.choose[2, middle] * (size > 3) + frame.choose[3, high] * (size > 4))


@inner
def extend(points: Array, point: int) -> bool:
    """Make it the last point, unless it is one of the others."""
    points[-1] = point
    for place in range(len(points) - 1):  # noqa: SIM110 (Numba has no `all`)
        if points[place] == point:
            return False
    return True


@kernel
def list_orbits(frame: Frame, smaller: Array, below: Array, orbit_at: Array, found: Array) -> int:
    """The orbits of the sets that extend the `smaller`, and whose faces are all free in `below`.

    Each is numbered in `orbit_at`. `found` gets a member, and how many slots the orbit fills.
    """
    size, count = smaller.shape[1] + 1, 0
    points, turned, whole = np.empty(size, np.int64), np.empty(size, np.int64), (1 << size) - 1
    for member in smaller:
        points[:-1] = member
        for point in range(len(frame.classes)):
            if not extend(points, point) or orbit_at[slot_of(frame, points, whole)] != UNSEEN:
                continue
            orbit, slots = count, 0
            for place in range(size if size > 2 else 0):
                if below[slot_of(frame, points, whole ^ 1 << place)] < 0:
                    orbit = SERVED
            for first in range(size):
                for second in range(1, size):
                    turned[:] = points
                    turned[0], turned[first] = turned[first], turned[0]
                    turned[1], turned[second] = turned[second], turned[1]
                    slot = slot_of(frame, turned, whole)
                    slots += orbit_at[slot] == UNSEEN
                    orbit_at[slot] = orbit
            if orbit != SERVED:
                found[count, :size], found[count, size] = np.sort(points), slots
                count += 1
    return count


@inner
def fill_row(
    frame: Frame, orbit_at: Array, points: Array, masks: Array, least: int, row: Array
) -> bool:
    for place in range(len(masks)):
        row[place] = orbit_at[slot_of(frame, points, masks[place])]
        if row[place] < least:
            return False
    return True


@kernel
def rows_of_sets(frame: Frame, orbit_at: Array, sets: Array, masks: Array, rows: Array) -> int:
    """A row for each of the sets in which every masked subset is free."""
    count = 0
    for index in range(len(sets)):
        count += fill_row(frame, orbit_at, sets[index], masks, 0, rows[count])
    return count


@kernel
def list_extensions(
    frame: Frame, orbit_at: Array, members: Array, orbits: Array, sets: Array
) -> int:
    """The sets with free faces alone, each reached from its faces in the lowest orbit."""
    size, count = members.shape[1] + 1, 0
    masks = (1 << size) - 1 ^ 1 << np.arange(size - 1)
    points, row = np.empty(size, np.int64), np.empty(size, np.int32)
    for orbit in orbits:
        points[:-1] = members[orbit]
        for point in range(len(frame.classes)):
            if extend(points, point) and fill_row(frame, orbit_at, points, masks, orbit, row):
                sets[count] = points
                count += 1
    return count


@kernel
def surcharges(frame: Frame, sets: Array) -> Array:
    """What each face of each set adds to its price, which breaks ties."""
    modulus, size = len(frame.classes), sets.shape[1]
    added, apart = np.empty(sets.shape, np.uint16), np.empty(size, np.uint64)
    for index in range(len(sets)):
        for place in range(size):
            total = 0
            for other in range(size):
                point = sets[index, other] - sets[index, place]
                apart[other] = point + modulus * (point < 0)
            for first in range(size):
                for second in range(size):
                    if first != second and first != place:
                        total += int(frame.scaled[apart[first], apart[second]]) ** 2
            added[index, place] = total % STEP
    return added


@kernel
def loads(
    rows: Array, added: Array, weights: Array, prices: Array, wanted: int
) -> tuple[Array, Array]:
    """How many guesses each orbit sells, if each row buys the cheapest that it wants; and the two
    least rises in its price at which a buyer would hesitate."""
    width = rows.shape[1]
    load, cost = np.zeros(len(prices)), np.empty(width, np.int64)
    margins, count = np.full((len(prices), 2), 2 * STEP, np.int32), np.empty(width, np.int64)
    for index in range(len(rows)):
        level = 2**62
        for place in range(width):
            cost[place] = prices[rows[index, place]] + added[index, place]
            level = min(level, cost[place])
        while True:
            bought, next_offer = 0, 2**62
            for place in range(width):
                count[place] = max((level - cost[place]) // STEP + 1, 0)
                bought += count[place]
                next_offer = min(next_offer, cost[place] + count[place] * STEP)
            if bought >= wanted:
                break
            level = max(next_offer, level + (wanted - bought) // width * STEP)
        for place in range(width):
            orbit, rival = rows[index, place], level if bought > wanted else 2**62
            if count[place]:
                for other in range(width):
                    if rows[index, other] != orbit:
                        rival = min(rival, cost[other] + count[other] * STEP)
                margin = rival - cost[place] - (count[place] - 1) * STEP
                margins[orbit, 1] = min(margins[orbit, 1], max(margins[orbit, 0], margin))
                margins[orbit, 0] = min(margins[orbit, 0], margin)
                load[orbit] += weights[index] * count[place]
    return load, margins
