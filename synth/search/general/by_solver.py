"""Decide any Game by handing its formula to a solver."""

from functools import partial

from synth.model.ranking import Array
from synth.rules.about import about
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.turns import Search
from synth.search.evidence import Certified, Evidence, Found
from synth.search.general.certificates import FormulaProof
from synth.search.general.formulas import formula_of_cover
from synth.search.general.listing import no_collection
from synth.search.general.race import (
    IMPOSSIBLE,
    POSSIBLE,
    Entry,
    require_room_for_formula,
    solve_by_cpsat,
)
from synth.search.general.solvers import Proof, solve_game, verdict_of
from synth.search.question import Question

LOCAL_START = 3.0
"""The local search starts with its clock so far on, since the others settle most games sooner."""

_search_locally = deferred("synth.search.general.cpsat:search_locally")


@no_collection()
def by_cpsat(question: Question) -> Found | None:
    """Have CP-SAT search the game's formula. It gives no proof, so its "no" is left to CaDiCaL."""
    require_room_for_formula(question)
    listing = question.listing.in_order
    arguments = (partial(formula_of_cover, listing.cover), False, None, question.seed)
    given, _ = in_child(solve_by_cpsat, arguments, question.watch)
    return None if given is None else Found(engine="cpsat", strategy=listing.strategy(given))


def enter_sat(question: Question) -> Entry:
    """Have CaDiCaL search the game's formula, for a strategy or a proof that there is none."""
    listing = question.listing.in_order

    def conclude(outcome: Array | Proof) -> Evidence:
        if isinstance(outcome, Proof):
            proof = FormulaProof(about=about(listing.game))
            return Certified(engine="sat", certificate=proof, attachments=outcome._asdict())
        return Found(engine="sat", strategy=listing.strategy(outcome))

    arguments = (listing.cover, question.seed)
    aims = POSSIBLE | IMPOSSIBLE
    search = Search("searching with sat", solve_game, arguments, 0.0, aims, verdict_of)
    return Entry([search], conclude)


def enter_local_search(question: Question) -> Entry:
    """Have CP-SAT's local search try a few times. It suits large games that have room to spare."""
    listing = question.listing.in_order

    def conclude(given: Array) -> Evidence:
        return Found(engine="cpsat", strategy=listing.strategy(given))

    arguments = (listing.cover, question.seed)
    doing = "searching locally with cpsat"
    return Entry([Search(doing, _search_locally, arguments, LOCAL_START, POSSIBLE)], conclude)
