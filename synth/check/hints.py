"""Ask a compiled search for hints, with which the referee checks a long DRAT proof much sooner.

The search is not trusted. It runs in a child process, so it cannot touch the formula or the proof
that the referee reads, and the time limit or Ctrl-C ends it at once.
"""

from collections.abc import Callable

from synth.check.core.drat.hints import Hints
from synth.check.core.drat.proofs import Clauses
from synth.errors import CrashError, TooLargeError
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch

_find_hints: Callable[..., Hints] = deferred("synth.search.hints.search:find_hints")

LONG_PROOF = 1_000_000
"""A proof of fewer bytes would gain too little to repay starting a child and loading Numba."""


def hints_for(formula: Clauses, proof: bytes, watch: Watch) -> Hints:
    """Return hints for a long proof. There are none if the search fails, as it does without Numba."""
    if len(proof) < LONG_PROOF:
        return {}
    try:
        return in_child(_find_hints, (formula, proof), watch)
    except (CrashError, TooLargeError, OSError):
        return {}
