"""Decide a trick by a real matching."""

import time
from dataclasses import replace

import numpy as np

from synth.engines import Engine, choose
from synth.errors import CrashError
from synth.methods.evidence import Evidence, Question
from synth.methods.orbits.decide import UNSETTLED_PACKING, count_situations
from synth.methods.orbits.hall import heckler_proofs
from synth.model.build import capacities_of_sets, graph_of, table_of
from synth.model.certificate import Certificate, Violator
from synth.model.matching import Matching
from synth.model.ranking import Array


def by_matching(question: Question, engine: Engine) -> Evidence:
    """A whole table, or the best partial one and a violator."""
    trick, capacities, watch = question.trick, question.capacities, question.watch

    def match(engine: Engine, capacity: Array) -> tuple[Matching, float]:
        matching, seconds = engine.search(graph_of(trick, capacity, watch), question.seed, watch)
        if matching is None:
            raise CrashError(
                f"{engine.name} found no strategy where a flow finds one, which is a bug"
            )
        return matching, seconds

    capacity = capacities_of_sets(trick, capacities.at_least)
    matching, seconds = match(engine, capacity)
    started = time.perf_counter()
    table = table_of(trick, matching.codes, capacities, watch)
    table.partial = matching.crowded is not None
    found = Evidence(engine.name, seconds + time.perf_counter() - started, strategy=table)
    if table.partial and not capacities.exact:  # A refutation must allow for larger packings.
        capacity, found = capacities_of_sets(trick, capacities.at_most), replace(found, best=False)
        matching = match(choose("auto", len(matching.codes) * trick.width), capacity)[0]
    if matching.crowded is None:
        return replace(found, reason=UNSETTLED_PACKING if table.partial else None)
    displays = int(capacity[matching.crowded].sum(dtype=np.int64))
    unserved = count_situations(trick) - int(np.count_nonzero(matching.codes))
    runs = np.flatnonzero(np.diff(matching.crowded, prepend=False, append=False)).reshape(-1, 2)
    violator = Violator(
        hands=displays + unserved, displays=displays, shown_sets=[(a, b) for a, b in runs.tolist()]
    )
    certificate = Certificate(
        trick=trick.to_dict(),
        claim="impossible",
        violator=violator,
        packings=heckler_proofs(capacities),
    )
    return replace(found, certificate=certificate)
