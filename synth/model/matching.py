"""What an engine returns, and the steps that several engines need to get there."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from synth.model.graph import NOWHERE, ListedGraph
from synth.model.ranking import Array


@dataclass(frozen=True)
class Matching:
    """A largest matching of rows into ordered shown sets."""

    codes: Array
    """For each row, `1 + order * width + option`, or 0 if it is not served.

    The rows that take one shown set get its orders 0, 1, 2, ...
    """
    crowded: Array | None = None
    """If rows are left over, a mask of shown sets that gives a Hall violator.

    The rows whose options all lead into these sets are more than the sets can serve.
    """
    ranks: Array | None = None
    """For a CyclicGraph, the rank of each row's hand."""


def code_type(largest: int) -> np.dtype[Any]:
    """Return the narrowest type of integer that holds the codes from 0 to this one."""
    return np.min_scalar_type(largest)


def turns_in_queue(sets: Array) -> Array:
    """Count, for each entry, the earlier ones that are equal to it.

    >>> turns_in_queue(np.array([7, 3, 7, 7, 3])).tolist()
    [0, 0, 1, 2, 1]
    """
    by_set = np.argsort(sets, kind="stable")
    queued = sets[by_set]
    turns = np.empty(len(sets), np.int64)
    turns[by_set] = np.arange(len(sets)) - np.searchsorted(queued, queued)
    return turns


def groups(values: Array) -> Iterator[tuple[int, Array]]:
    """Yield each distinct value, with the indices at which it stands."""
    by_value = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[by_value], return_index=True)
    return zip(distinct.tolist(), np.split(by_value, starts[1:]), strict=False)


def runs_of(owners: Array, count: int) -> list[range]:
    """Given the sorted owner of each thing, return the things of each of so many owners."""
    starts = owners.searchsorted(np.arange(count + 1)).tolist()
    return [range(start, stop) for start, stop in pairwise(starts)]


def lowest_linked(count: int, one: Array, other: Array) -> Array:
    """Label each of so many nodes by the lowest in its component. Edge e joins one[e] to other[e].

    >>> lowest_linked(5, np.array([4, 3]), np.array([3, 1])).tolist()
    [0, 1, 2, 1, 1]
    """
    label = np.arange(count)
    while (label[one] != label[other]).any():
        # Where an edge joins two labels, point the higher at the lower. Then follow the pointers.
        ends = label[one], label[other]
        np.minimum.at(label, np.maximum(*ends), np.minimum(*ends))
        further = label[label]
        while (further != label).any():
            label = further
            further = label[label]
    return label


def load_bounds(rows: Array, ends: Array, capacity: Array) -> Iterator[tuple[Array, int, int]]:
    """Yield each shown set's edges, with the fewest and the most that a whole matching can use.

    No set can have more room to spare than all have together. That follows from the other
    constraints, but no solver sees it, and on a tight trick it needs to.
    """
    degrees = np.bincount(ends, minlength=len(capacity))
    most = np.minimum(capacity, degrees).astype(np.int64)
    rows_to_serve = np.count_nonzero(np.bincount(rows))
    spare = int(most.sum()) - rows_to_serve
    for shown, edges in groups(ends):
        yield edges, max(int(most[shown] - spare), 0), int(most[shown])


def from_edges(graph: ListedGraph, served: Array, options: Array) -> Matching:
    """Deal out the orders, given the row and option of each edge of a largest flow."""
    sets = graph.ends[served, options]
    served_codes = 1 + turns_in_queue(sets) * graph.width + options
    codes = np.zeros(graph.rows, code_type(int(served_codes.max(initial=0))))
    codes[served] = served_codes
    unserved = np.flatnonzero(graph.wanted() & (codes == 0))
    if len(unserved) == 0:
        return Matching(codes)
    return Matching(codes, _crowded_sets(graph, unserved, served, sets))


def _crowded_sets(graph: ListedGraph, unserved: Array, served: Array, sets: Array) -> Array:
    """Mark the shown sets that alternating paths reach from the unserved rows.

    A path goes from a row to any of its shown sets, and on to any row that this set serves.
    As in König's theorem, the sets reached are all full, or else the matching could grow.
    """
    crowded = np.zeros(len(graph.capacity), bool)
    rows = unserved
    while len(rows):
        ends = graph.ends[rows]
        reached = np.zeros_like(crowded)
        reached[ends[ends != NOWHERE]] = True
        is_new = reached & ~crowded
        crowded |= reached
        rows = served[is_new[sets]]
    return crowded
