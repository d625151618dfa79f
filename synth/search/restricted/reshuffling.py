"""Many tables of a trick that is too large to be walked: each from a new seed, with its orders dealt anew."""

from collections.abc import Iterator

import numpy as np

from synth.errors import CrashError
from synth.model.build import table_of, usable_graph
from synth.model.shuffling import MOST_SHUFFLED_ROWS, shuffled
from synth.model.table import Table
from synth.search.matching.sizing import require_room
from synth.search.question import Question
from synth.search.restricted.pinned import Assignment, PinnedSpace, nodes_taken
from synth.search.restricted.pins import Constraint
from synth.search.restricted.space import PlainSpace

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
    is_shuffled = constraints or graph.rows <= MOST_SHUFFLED_ROWS
    engine.get_ready(graph.kind)
    listed = pinned.space.graph if is_shuffled else None  # The engine loads meanwhile.
    while True:
        matching, _ = engine.search(graph, int(random.integers(2**31)), watch)
        if matching is None or matching.crowded is not None:
            raise CrashError(NONE_FOUND)
        codes = matching.codes
        if constraints:
            codes = pinned.codes(Assignment(nodes_taken(pinned.graph, matching)))
        if listed is not None:
            codes = shuffled(codes, listed, pinned.homes_of_named, random)
        yield table_of(trick, codes, capacities, watch)
