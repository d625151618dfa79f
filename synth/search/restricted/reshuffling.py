"""Many tables of a trick that is too large to be walked: each from a new seed, with its orders dealt anew."""

from collections.abc import Iterator

import numpy as np

from synth.errors import CrashError
from synth.model.build import usable_graph
from synth.model.shuffling import MOST_SHUFFLED_ROWS, shuffled
from synth.model.table import Table
from synth.search.matching.sizing import require_room
from synth.search.question import Question
from synth.search.restricted.pinned import Assignment, PinnedSpace, nodes_taken
from synth.search.restricted.pins import Constraint
from synth.search.restricted.quotient import Quotient
from synth.search.restricted.space import PlainSpace

NONE_FOUND = "an engine found no strategy for a possible game, which is a bug"


def reshuffled_tables(
    question: Question, constraints: list[Constraint], random: np.random.Generator
) -> Iterator[Table]:
    """Yield tables without end, each found by an engine from a new seed."""
    trick = question.trick
    capacities = question.capacities
    watch = question.watch
    is_cyclic = bool(question.restrictions.symmetry)
    is_restricted = is_cyclic or bool(constraints)
    shrink = trick.deck if is_cyclic else 1
    engine = require_room(trick, "auto", listed_bytes=60 if is_restricted else 2, shrink=shrink)
    space = Quotient(capacities, watch) if is_cyclic else PlainSpace(capacities, watch)
    pinned = PinnedSpace(space, constraints)
    # With no restriction the engine needs no graph written out, and a vast one is never written.
    graph = pinned.graph if is_restricted else usable_graph(capacities)
    is_shuffled = is_restricted or graph.rows <= MOST_SHUFFLED_ROWS
    engine.get_ready(graph.kind)
    listed = space.graph if is_shuffled else None  # The engine loads meanwhile.
    while True:
        matching, _ = engine.search(graph, int(random.integers(2**31)), watch)
        if matching is None or matching.crowded is not None:
            raise CrashError(NONE_FOUND)
        codes = matching.codes
        shifts = {}
        if constraints:
            assignment = Assignment(nodes_taken(pinned.graph, matching))
            codes = pinned.codes(assignment)
            shifts = pinned.shifts(assignment)
        if listed is not None:
            codes = shuffled(codes, listed, pinned.homes_of_named, random)
        yield space.table(codes, shifts)
