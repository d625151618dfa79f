"""Decide a trick by a real matching."""

import numpy as np

from synth.engines import Engine, choose
from synth.errors import CrashError
from synth.methods.evidence import accept_certificate, accept_strategy, timed
from synth.methods.orbits.decide import UNSETTLED_PACKING, explain_violator, noun
from synth.methods.orbits.hall import heckler_proofs
from synth.model.build import capacities_of_sets, graph_of, table_of
from synth.model.capacity import Capacities
from synth.model.certificate import Certificate, Violator
from synth.model.matching import Matching
from synth.model.ranking import Array
from synth.results import Decision
from synth.runtime.watch import Watch
from synth.words import plural


def decide_by_engine(
    decision: Decision, engine: Engine, capacities: Capacities, watch: Watch, generous: bool = False
) -> None:
    """Leave a checked table in the decision: a whole one, or the best partial one and a violator."""
    trick = decision.trick
    capacity = capacities_of_sets(trick, capacities.at_most if generous else capacities.at_least)
    matching, seconds = engine.search(graph_of(trick, capacity, watch), decision.seed or 0, watch)
    decision.seconds["search"] += seconds
    if matching is None:
        raise CrashError(f"{engine.name} found no strategy where a flow finds one, which is a bug")
    if not generous:
        with timed(decision, "search"):
            table = table_of(trick, matching.codes, capacities, watch)
        table.partial = matching.crowded is not None
        accept_strategy(decision, table, watch)
    if matching.crowded is None:
        if generous:
            decision.reason = UNSETTLED_PACKING
        else:
            played = plural(decision.hands, noun(trick))
            decision.explanation.append(
                f"Found a strategy with {engine.name}, and played all {played}."
            )
    elif capacities.exact or generous:
        _refute(decision, matching, capacity, capacities, watch)
    else:
        decision.served = None
        decide_by_engine(
            decision, choose("auto", len(matching.codes) * trick.width), capacities, watch, True
        )


def _refute(
    decision: Decision, matching: Matching, capacity: Array, capacities: Capacities, watch: Watch
) -> None:
    assert matching.crowded is not None
    displays = int(capacity[matching.crowded].sum(dtype=np.int64))
    unserved = decision.hands - int(np.count_nonzero(matching.codes))
    runs = np.flatnonzero(np.diff(matching.crowded, prepend=False, append=False)).reshape(-1, 2)
    violator = Violator(
        hands=displays + unserved, displays=displays, shown_sets=[(a, b) for a, b in runs.tolist()]
    )
    certificate = Certificate(
        trick=decision.trick.to_dict(),
        claim="impossible",
        violator=violator,
        packings=heckler_proofs(capacities),
    )
    accept_certificate(decision, certificate, watch)
    decision.explanation.append(explain_violator(decision))
