"""Have an engine match a trick's situations into its shown sets, and turn that into evidence."""

import time

import numpy as np

from synth.errors import CrashError
from synth.model.build import capacities_of_sets, graph_of, table_of
from synth.model.matching import Matching
from synth.model.ranking import Array
from synth.rules.about import about
from synth.rules.trick import Trick
from synth.runtime.lazy import deferred
from synth.search.engines import Engine, choose
from synth.search.evidence import (
    Certified,
    Evidence,
    Found,
    PartialStrategy,
    Undecided,
)
from synth.search.matching.sizing import require_room
from synth.search.question import Question
from synth.search.relabelling.certificates import ShownSetViolator, packing_proofs
from synth.search.relabelling.decide import UNSETTLED_PACKING
from synth.search.sizes import count_situations

_check_room = deferred("synth.files.tables:check_room")


def search(question: Question, engine: Engine) -> Evidence:
    """Find a whole table, or else the best partial one and a Hall violator."""
    trick = question.trick
    capacities = question.capacities
    if question.destination:
        _check_room(question.destination, trick)

    capacity = capacities_of_sets(trick, capacities.at_least)
    matching, seconds = _match(question, engine, capacity)
    started = time.perf_counter()
    table = table_of(trick, matching.codes, capacities, question.watch)
    seconds += time.perf_counter() - started
    if matching.crowded is None:
        return Found(engine=engine.name, seconds=seconds, strategy=table)

    table.partial = True
    partial = PartialStrategy(table, best_by="violator" if capacities.exact else None)
    if not capacities.exact:  # A refutation must allow for larger packings than were found.
        capacity = capacities_of_sets(trick, capacities.at_most)
        flow_engine = choose("auto", len(matching.codes) * trick.width)
        matching, _ = _match(question, flow_engine, capacity)
    if matching.crowded is None:
        return Undecided(
            engine=engine.name, seconds=seconds, reason=UNSETTLED_PACKING, partial=partial
        )
    violator = _violator(question, matching, capacity)
    return Certified(engine=engine.name, seconds=seconds, certificate=violator, partial=partial)


def _match(question: Question, engine: Engine, capacity: Array) -> tuple[Matching, float]:
    """Find a largest matching under these capacities, and say how many seconds that took."""
    graph = graph_of(question.trick, capacity, question.watch)
    matching, seconds = engine.search(graph, question.seed, question.watch)
    if matching is None:
        raise CrashError(f"{engine.name} found no strategy where a flow finds one, which is a bug")
    return matching, seconds


def _violator(question: Question, matching: Matching, capacity: Array) -> ShownSetViolator:
    """The crowded shown sets are full, and each situation that is left over can use only them."""
    assert matching.crowded is not None
    displays = int(capacity[matching.crowded].sum(dtype=np.int64))
    unserved = count_situations(question.trick) - int(np.count_nonzero(matching.codes))
    ends_of_runs = np.flatnonzero(np.diff(matching.crowded, prepend=False, append=False))
    return ShownSetViolator(
        about=about(question.trick),
        hands=displays + unserved,
        displays=displays,
        shown_sets=[(start, stop) for start, stop in ends_of_runs.reshape(-1, 2).tolist()],
        packings=packing_proofs(question.capacities),
    )


def count_on_the_graph(trick: Trick) -> int:
    """Count the situations of a trick by writing out its graph."""
    require_room(trick, "auto")
    graph = graph_of(trick, capacities_of_sets(trick, capacity=len))  # Any capacities will do.
    return int(graph.listed().wanted().sum())
