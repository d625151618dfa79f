"""Decide a face-down trick. No matching argument is used here, and a heuristic never refutes."""

from math import comb

from synth.errors import SynthError, TooLargeError
from synth.model.face_down.displays import require_tabulable
from synth.model.face_down.groups import groups_in
from synth.model.face_down.layer_table import LayerTable
from synth.rules.about import about
from synth.rules.trick import Trick
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.machine import require_memory
from synth.search.engines import require_numba
from synth.search.evidence import Certified, Evidence, Found, Undecided
from synth.search.face_down import affine_settings, squares
from synth.search.face_down.certificates import CountingBound, CoveringProof, SumOfSquares
from synth.search.face_down.counting import first_refuted
from synth.search.question import Question
from synth.words import spell

MOST_HANDS_FOR_SAT = 2000
"""Up to here, SAT is worth a try where the heuristic has failed."""
ATTEMPTS = 4
"""Without a time limit, a strategy is built so many times before the answer is unknown."""
ATTEMPTS_UNTIL_TIME_RUNS_OUT = 10**9
NEAR_THE_CONJECTURE = 0.97
"""Squares are not tried on a deck below this share of the conjectured limit."""

_build_in_layers = deferred("synth.search.face_down.layer_search:build")
_settle_by_sat = deferred("synth.search.face_down.covering:settle")


def by_sat(question: Question) -> Evidence:
    """Have CaDiCaL find a strategy, or prove that there is none."""
    trick = question.trick
    require_tabulable(trick)
    outcome = in_child(_settle_by_sat, (trick,), question.watch)
    if isinstance(outcome, LayerTable):
        return Found(engine="sat", strategy=outcome)
    bound = None if question.engine == "sat" else _counting_bound(question)
    proof = CoveringProof(about=about(trick), bound=bound)
    return Certified(engine="sat", certificate=proof, attachments=outcome)


def by_upper_bounds(question: Question) -> Certified | None:
    """Refute the trick by counting, or else by a sum of squares."""
    trick = question.trick
    if question.engine not in ("auto", "native"):
        raise SynthError(
            f"--face-down is no matching, so {question.engine} cannot search it: use native or sat"
        )
    bound = _counting_bound(question)
    if bound is not None:
        return Certified(engine="counting", certificate=bound)
    if not squares.applies(trick, trick.deck):
        return None
    if trick.deck <= NEAR_THE_CONJECTURE * squares.conjectured(trick):
        return None
    found = in_child(squares.refute, (trick,), question.watch)
    if found is None:
        return None
    return Certified(engine="squares", certificate=SumOfSquares(about=about(trick), squares=found))


def _counting_bound(question: Question) -> CountingBound | None:
    """Refute the deck by counting. An argument that cites no deep theorem is preferred."""
    trick = question.trick
    for elementary in (True, False):
        counting = first_refuted(trick, question.watch, elementary)
        if counting.deck <= trick.deck:
            return CountingBound(about=about(trick), counting=counting)
    return None


def by_search(question: Question) -> Evidence:
    """Build a strategy by a heuristic. If that fails on a small trick, SAT takes over."""
    trick = question.trick
    sat_can_follow = (
        question.engine == "auto" and comb(trick.deck, trick.hand) <= MOST_HANDS_FOR_SAT
    )
    if sat_can_follow or question.watch.time_limit is None:
        attempts = ATTEMPTS
    else:
        attempts = ATTEMPTS_UNTIL_TIME_RUNS_OUT
    evidence = by_heuristic(question, attempts)
    if isinstance(evidence, Undecided) and sat_can_follow:
        return by_sat(question)
    return evidence


def by_heuristic(question: Question, attempts: int) -> Found | Undecided:
    """Search on orbits if the trick suits that, and otherwise in layers."""
    trick = question.trick
    require_numba()
    require_tabulable(trick)
    if affine_settings.suits_orbits(trick):
        affine_settings.maps_for(trick)  # This raises if the search would be too large.
        build = affine_settings.search
    else:
        _require_room_for_layers(trick)
        build = _build_in_layers
    table = in_child(build, (trick, attempts, question.seed), question.watch)
    if table is None:
        reason = "the search failed, which proves nothing; --time-limit lets it go on"
        return Undecided(engine="native", reason=reason)
    return Found(engine="native", strategy=table)


def _require_room_for_layers(trick: Trick) -> None:
    groups = groups_in(trick)
    sets = comb(groups, trick.hand)
    size = 30 * sets + 2000 * comb(groups, trick.shown)
    require_memory(size, f"layers over {spell(sets)} sets of groups")
    if sets >= 2**30:
        raise TooLargeError(f"too large: {trick} has {spell(sets)} sets of groups")
