"""Call the checker, with the helpers that lie outside it."""

from typing import Any

from synth.check.core.claims import Claim
from synth.check.entry import check
from synth.check.forms import Helpers
from synth.errors import CrashError, TooLargeError
from synth.model.strategy import GameStrategy, Strategy
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch

_find_hints = deferred("synth.search.hints.search:find_hints")

LONG_PROOF = 1_000_000
"""A proof of fewer bytes would gain too little to repay starting a child and loading Numba."""


def hints_for(formula: Any, proof: bytes, watch: Watch) -> Any:
    """Return hints for a long proof. There are none if the search fails, as it does without Numba.

    It runs in a child process, so it cannot touch the formula or the proof that the checker reads.
    """
    if len(proof) < LONG_PROOF:
        return {}
    try:
        return in_child(_find_hints, (formula, proof), watch)
    except (CrashError, TooLargeError, OSError):
        return {}


HELPERS = Helpers(hints=hints_for)


def check_strategy(strategy: Strategy, watch: Watch, **request: Any) -> Claim:
    """Check a strategy in memory, by the rules of its own game."""
    form = strategy.form()
    game = strategy.game if isinstance(strategy, GameStrategy) else strategy.trick
    return check(form, watch, game, **request)
