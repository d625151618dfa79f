"""Many tables of a trick that is too large to be walked: each from a new seed, with its orders dealt anew."""

from collections.abc import Iterator

import numpy as np

from synth.errors import CrashError
from synth.model.build import table_of, usable_graph
from synth.model.graph import ListedGraph
from synth.model.matching import code_type, groups
from synth.model.ranking import Array
from synth.model.table import Table
from synth.search.matching.sizing import require_room
from synth.search.question import Question
from synth.search.restricted.pinned import Assignment, PinnedSpace, nodes_taken
from synth.search.restricted.pins import Constraint
from synth.search.restricted.space import PlainSpace

MOST_SHUFFLED_ROWS = 20_000_000
MOST_RENUMBERED = 1 << 16
"""The permutations of one size have about so many entries between them."""
NONE_FOUND = "an engine found no strategy for a possible game, which is a bug"


def reshuffled_tables(
    question: Question, constraints: list[Constraint], random: np.random.Generator
) -> Iterator[Table]:
    """Yield tables without end, each found by an engine from a new seed."""
    trick = question.trick
    capacities = question.capacities
    watch = question.watch
    engine = require_room(trick, "auto", listed_bytes=50 if constraints else 2)
    pinned = PinnedSpace(PlainSpace(capacities, watch), constraints)
    # With no constraints the engine needs no graph written out, and a vast one is never written.
    graph = pinned.graph if constraints else usable_graph(capacities)
    while True:
        matching, _ = engine.search(graph, int(random.integers(2**31)), watch)
        if matching is None or matching.crowded is not None:
            raise CrashError(NONE_FOUND)
        codes = matching.codes
        if constraints:
            codes = pinned.codes(Assignment(nodes_taken(pinned.graph, matching)))
        if constraints or graph.rows <= MOST_SHUFFLED_ROWS:
            codes = _shuffled(codes, pinned.space.graph, pinned.homes_of_named, random)
        yield table_of(trick, codes, capacities, watch)


def _shuffled(codes: Array, graph: ListedGraph, fixed: Array, random: np.random.Generator) -> Array:
    """Deal each shown set's orders at random, except in the fixed sets.

    Engines deal out the first orders in turn. Here each set renumbers its orders, by a random shift
    and then by one of some random permutations.
    """
    numbers, options = np.divmod(np.maximum(codes, 1).astype(np.int32) - 1, graph.width)
    sets = np.take_along_axis(graph.ends, options[:, None], axis=1).ravel()
    # A table lists each order that it uses, so keep to the first 720 unless more are needed.
    in_play = np.clip(graph.capacity, 1, max(720, int(numbers.max()) + 1))
    renumberings = [
        np.arange(in_play.max())
    ]  # The fixed sets start here, and so keep their numbers.
    start = np.zeros(len(in_play), np.int64)
    for size, alike in groups(in_play):
        count = min(len(alike), max(MOST_RENUMBERED // size, 1))
        permutations = random.permuted(np.tile(np.arange(size), (count, 1)), axis=1)
        offsets = 2 * size * random.integers(count, size=len(alike)) + random.integers(
            size, size=len(alike)
        )
        start[alike] = sum(map(len, renumberings)) + offsets
        renumberings.append(
            np.tile(permutations, 2).ravel()
        )  # Twice over, so that it can be shifted.
    start[fixed] = 0
    numbers = np.concatenate(renumberings).take(start.take(sets) + numbers)
    dealt = np.where(codes, 1 + numbers * graph.width + options, 0)
    return np.asarray(dealt.astype(code_type(int(dealt.max()))))
