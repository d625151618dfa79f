"""Many tables of a trick that is too large to be walked: each from a new seed, with its orders dealt anew."""

from collections.abc import Iterator

import numpy as np

from synth.errors import CrashError
from synth.model.build import table_of, usable_graph
from synth.model.graph import ListedGraph
from synth.model.matching import turns_in_queue
from synth.model.ranking import Array
from synth.model.table import Table
from synth.search.matching.sizing import require_room
from synth.search.question import Question
from synth.search.restricted.pinned import Assignment, PinnedSpace, nodes_taken
from synth.search.restricted.pins import Constraint
from synth.search.restricted.space import PlainSpace

MOST_SHUFFLED_ROWS = 20_000_000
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

    Engines deal out the first orders in turn. Here the rows queue in a random order, and each set
    starts dealing at a random one of its orders.
    """
    codes = codes.astype(np.int64)
    rows = random.permutation(np.flatnonzero(codes))
    options = (codes[rows] - 1) % graph.width
    sets = graph.ends[rows, options]
    turns = turns_in_queue(sets)
    # A table lists each order that it uses, so keep to the first 720 unless more are needed.
    in_play = np.clip(graph.capacity, 1, max(720, int(turns.max()) + 1))
    numbers = (turns + random.integers(in_play)[sets]) % in_play[sets]
    dealt = 1 + numbers * graph.width + options
    codes[rows] = np.where(np.isin(sets, fixed), codes[rows], dealt)
    return codes
