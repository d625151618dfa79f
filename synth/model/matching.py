"""What an engine returns, and the steps that several engines need to get there."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from synth.model.graph import NOWHERE, ListedGraph
from synth.model.ranking import Array


@dataclass(frozen=True)
class Matching:
    """A largest matching of rows into ordered shown sets."""

    codes: Array
    """For each row, `1 + order * width + option`, or 0 if it is not served."""
    crowded: Array | None = None
    """If rows are left over: a mask of shown sets too few for the rows that have no other."""
    ranks: Array | None = None
    """For an CyclicGraph, the rank of each row's hand."""


def code_type(largest: int) -> np.dtype[Any]:
    return np.min_scalar_type(largest)


def turns_in_queue(sets: Array) -> Array:
    """For each entry, how many earlier ones are equal to it."""
    by_set = np.argsort(sets, kind="stable")
    queued = sets[by_set]
    turns = np.empty(len(sets), np.int64)
    turns[by_set] = np.arange(len(sets)) - np.searchsorted(queued, queued)
    return turns


def groups(values: Array) -> Iterator[tuple[int, Array]]:
    """Each distinct value, with the indices at which it stands."""
    by_value = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[by_value], return_index=True)
    return zip(distinct.tolist(), np.split(by_value, starts[1:]), strict=False)


def lowest_linked(count: int, one: Array, other: Array) -> Array:
    """For each of so many things, the lowest that a chain of these links joins it to."""
    label = np.arange(count)
    while (label[one] != label[other]).any():
        ends = label[one], label[other]
        np.minimum.at(label, np.maximum(*ends), np.minimum(*ends))
        while (label != (label := label[label])).any():
            pass
    return label


def load_bounds(rows: Array, ends: Array, capacity: Array) -> Iterator[tuple[Array, int, int]]:
    """Each shown set's edges, with the least and the most that a whole matching can use.

    The least follows from the rest, but no solver sees that, and on a tight trick it needs to.
    """
    most = np.minimum(capacity, np.bincount(ends, minlength=len(capacity))).astype(np.int64)
    slack = int(most.sum()) - np.count_nonzero(np.bincount(rows))
    return ((edges, max(int(most[s] - slack), 0), int(most[s])) for s, edges in groups(ends))


def from_edges(graph: ListedGraph, served: Array, options: Array) -> Matching:
    """Deal out the orders, given the row and option of each edge of a largest flow."""
    sets = graph.ends[served, options]
    numbers = 1 + turns_in_queue(sets) * graph.width + options
    codes = np.zeros(graph.rows, code_type(int(numbers.max(initial=0))))
    codes[served] = numbers
    reached = np.flatnonzero(graph.wanted() & (codes == 0))
    if not len(reached):
        return Matching(codes)
    # König's theorem: alternating paths from the unserved rows end in a Hall violator.
    crowded = np.zeros(len(graph.capacity), bool)
    while len(reached):
        ends = graph.ends[reached]
        fresh = np.zeros_like(crowded)
        fresh[ends[ends != NOWHERE]] = True
        reached = served[(fresh & ~crowded)[sets]]
        crowded |= fresh
    return Matching(codes, crowded)
