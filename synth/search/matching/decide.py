"""Decide a trick by a real matching of its situations into its shown sets."""

from dataclasses import replace

from synth.runtime.lazy import deferred
from synth.search.evidence import Certified, Evidence, refutation_in
from synth.search.matching.sizing import require_room
from synth.search.question import Question

_search = deferred("synth.search.matching.search:search")


def by_matching(question: Question) -> Evidence:
    """Choose an engine that has room for the trick, and search with it."""
    engine = require_room(question.trick, question.engine)
    # The engine loads in another process, while this one loads NumPy and builds the graph.
    engine.get_ready("listed" if question.trick.chooser == "audience" else "hands")
    evidence: Evidence = _search(question, engine)
    return evidence


def refute_by_flow(question: Question) -> Certified | None:
    """Run a plain matching only to see whether the trick is impossible."""
    return refutation_in(by_matching(replace(question, engine="auto", destination=None)))
