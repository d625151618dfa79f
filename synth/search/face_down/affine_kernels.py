"""The compiled loops of the search on orbits, which affine_orbits.py calls.

To find the orbit of a set under the affine maps, carry its first two points to standard ones, and
number the image. That number is the set's slot, and an array `orbit_at` holds the orbit of each
slot. An orbit fills one slot for each ordered pair of a set's points, or fewer if a map fixes the set.

Here a set is a row of an array, and a mask picks some of its places, by a bit for each. Unsigned
indices, and sums in place of branches, are for speed.
"""

from typing import NamedTuple

import numpy as np

from synth.model.face_down.affine_table import STEP
from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel

UNSEEN = -2
SERVED = -1
"""What `orbit_at` holds where it has no free orbit."""
INFINITY = 2**62


class Frame(NamedTuple):
    """The tables from which slots are computed."""

    scaled: Array
    """As in `AffineMaps`."""
    classes: Array
    """For each difference of two points, the number of its orbit under the multipliers."""
    choose: Array
    """`choose[k, n]` is the binomial coefficient C(n, k)."""


@inner
def slot_of(frame: Frame, points: Array, mask: int) -> int:
    """Find the slot of the masked points, of which there are two to five."""
    modulus = len(frame.classes)
    size = 0
    origin = 0
    difference = 0
    low = middle = high = modulus  # The images of the points after the first two, kept sorted.
    for place in range(len(points)):
        if mask >> place & 1:
            point = points[place] - origin
            point += modulus * (point < 0)
            if size == 0:
                origin = point
            elif size == 1:
                difference = point
            else:
                image = frame.scaled[np.uint64(difference), np.uint64(point)]
                above_low = max(low, image)
                low = min(low, image)
                high = min(high, max(middle, above_low))
                middle = min(middle, above_low)
            size += 1
    # Each class of the first difference has a range of slots, for the colex ranks of the images.
    slot = frame.classes[difference] * frame.choose[size - 2, modulus]
    slot += low * (size > 2)
    slot += frame.choose[2, middle] * (size > 3)
    slot += frame.choose[3, high] * (size > 4)
    return int(slot)


@inner
def set_last(points: Array, point: int) -> bool:
    """Make this the last of the points, and say whether it differs from all the others."""
    points[-1] = point
    for place in range(len(points) - 1):  # noqa: SIM110 (Numba has no `all`)
        if points[place] == point:
            return False
    return True


@kernel
def list_orbits(frame: Frame, smaller: Array, below: Array, orbit_at: Array, found: Array) -> int:
    """Count the orbits of the sets that add a point to one of the `smaller`, and have free facets.

    `below` is the `orbit_at` of the facets. Each new orbit is numbered in `orbit_at`, and gets a
    row of `found`: one of its sets, and then the number of slots that it fills.
    """
    size = smaller.shape[1] + 1
    whole = (1 << size) - 1
    points = np.empty(size, np.int64)
    reordered = np.empty(size, np.int64)
    count = 0
    for facet in smaller:
        points[:-1] = facet
        for point in range(len(frame.classes)):
            if not set_last(points, point) or orbit_at[slot_of(frame, points, whole)] != UNSEEN:
                continue
            orbit = count
            if size > 2:  # Single points are always free.
                for left_out in range(size):
                    if below[slot_of(frame, points, whole ^ (1 << left_out))] < 0:
                        orbit = SERVED
            slots = 0
            for first in range(size):
                for second in range(1, size):
                    reordered[:] = points
                    reordered[0], reordered[first] = reordered[first], reordered[0]
                    reordered[1], reordered[second] = reordered[second], reordered[1]
                    slot = slot_of(frame, reordered, whole)
                    slots += orbit_at[slot] == UNSEEN
                    orbit_at[slot] = orbit
            if orbit != SERVED:
                found[count, :size] = np.sort(points)
                found[count, size] = slots
                count += 1
    return count


@inner
def fill_row(
    frame: Frame, orbit_at: Array, points: Array, masks: Array, least: int, row: Array
) -> bool:
    """Write the orbit of each masked subset into the row. Give up at one that is below `least`."""
    for place in range(len(masks)):
        row[place] = orbit_at[slot_of(frame, points, masks[place])]
        if row[place] < least:
            return False
    return True


@kernel
def rows_of_sets(frame: Frame, orbit_at: Array, sets: Array, masks: Array, rows: Array) -> int:
    """Fill a row for each set whose masked subsets are all free, and count those."""
    count = 0
    for index in range(len(sets)):
        count += fill_row(frame, orbit_at, sets[index], masks, 0, rows[count])
    return count


@kernel
def list_extensions(
    frame: Frame, orbit_at: Array, members: Array, orbits: Array, sets: Array
) -> int:
    """Add each point to the member of each of these orbits. Keep the results in `sets`, and count them.

    A result is kept if its other facets are free, and none lies in an earlier orbit.
    """
    size = members.shape[1] + 1
    whole = (1 << size) - 1
    other_facets = whole ^ (1 << np.arange(size - 1))
    points = np.empty(size, np.int64)
    row = np.empty(size, np.int32)
    count = 0
    for orbit in orbits:
        points[:-1] = members[orbit]
        for point in range(len(frame.classes)):
            if not set_last(points, point):
                continue
            if fill_row(frame, orbit_at, points, other_facets, orbit, row):
                sets[count] = points
                count += 1
    return count


@kernel
def surcharges(frame: Frame, sets: Array) -> Array:
    """Compute what each facet of each set adds to its price: `AffineMaps.scramble`, modulo STEP.

    This breaks ties, so that a small change in one price moves only a few buyers.
    """
    modulus = len(frame.classes)
    size = sets.shape[1]
    added = np.empty(sets.shape, np.uint16)
    differences = np.empty(size, np.uint64)
    for index in range(len(sets)):
        for left_out in range(size):
            for place in range(size):
                difference = sets[index, place] - sets[index, left_out]
                differences[place] = difference + modulus * (difference < 0)
            total = 0
            for first in range(size):
                for second in range(size):
                    if first != second and first != left_out:
                        total += int(frame.scaled[differences[first], differences[second]]) ** 2
            added[index, left_out] = total % STEP
    return added


@kernel
def sales(
    rows: Array, added: Array, weights: Array, prices: Array, wanted: int
) -> tuple[Array, Array]:
    """Let each buyer take the `wanted` cheapest guesses, and any that tie with the last of them.

    A buyer has a weight, a row with the orbits of its facets, and their surcharges in `added`.
    Return the weight of the guesses that each orbit sells, and its two least margins. A margin is
    the rise in its price at which some buyer would take one guess fewer.
    """
    facets = rows.shape[1]
    sold = np.zeros(len(prices))
    margins = np.full((len(prices), 2), 2 * STEP, np.int32)
    first_offer = np.empty(facets, np.int64)
    taken = np.empty(facets, np.int64)
    for buyer in range(len(rows)):
        limit = INFINITY
        for place in range(facets):
            first_offer[place] = prices[rows[buyer, place]] + added[buyer, place]
            limit = min(limit, first_offer[place])

        # Raise the most that the buyer will pay, until enough guesses are offered for that.
        while True:
            bought = 0
            next_offer = INFINITY
            for place in range(facets):
                taken[place] = max((limit - first_offer[place]) // STEP + 1, 0)
                bought += taken[place]
                next_offer = min(next_offer, first_offer[place] + taken[place] * STEP)
            if bought >= wanted:
                break
            limit = max(next_offer, limit + (wanted - bought) // facets * STEP)

        for place in range(facets):
            if not taken[place]:
                continue
            orbit = rows[buyer, place]
            # The buyer could turn to another orbit's next guess, or to one bought in a tie.
            rival = limit if bought > wanted else INFINITY
            for other in range(facets):
                if rows[buyer, other] != orbit:
                    rival = min(rival, first_offer[other] + taken[other] * STEP)
            margin = rival - first_offer[place] - (taken[place] - 1) * STEP
            margins[orbit, 1] = min(margins[orbit, 1], max(margins[orbit, 0], margin))
            margins[orbit, 0] = min(margins[orbit, 0], margin)
            sold[orbit] += weights[buyer] * taken[place]
    return sold, margins
