"""Decide a face-down trick. No matching argument is used here, and a heuristic never refutes."""

from math import comb

from synth.engines import require_numba
from synth.errors import SynthError, TooLargeError
from synth.methods.evidence import Evidence, Question
from synth.methods.face_down import plans, squares
from synth.methods.face_down.bound import first_refuted
from synth.model.certificate import Certificate, Counting, Squares
from synth.model.displays import require_tabulable
from synth.model.magician import Magician, MagicianTable
from synth.model.orders import capacity_of
from synth.runtime.child import in_child
from synth.runtime.machine import require_memory
from synth.trick import Trick
from synth.words import as_integer, spell

FEW_HANDS = 28
"""SAT refutes a trick of this size at once. Past it, the pigeonholes soon defeat it."""
SOME_HANDS = 2000
"""Up to here, SAT is worth a try where the layers have failed."""
ATTEMPTS = 4
"""Without a time limit, a strategy is built so many times before the answer is unknown."""


def by_covering(question: Question) -> Evidence:
    trick, engine, watch = question.trick, question.engine, question.watch
    if engine not in ("auto", "native", "sat"):
        raise SynthError(
            f"--face-down is no matching, so {engine} cannot search it: use native or sat"
        )
    refuted = None if engine == "sat" else by_counting(question)
    if engine == "sat" or (
        engine == "auto" and trick.hand == 2 and comb(trick.deck, 2) <= FEW_HANDS
    ):
        return _by_sat(question, refuted)
    if refuted := refuted or by_squares(question):
        return refuted
    few = engine == "auto" and comb(trick.deck, trick.hand) <= SOME_HANDS
    found = by_search(question, ATTEMPTS if few or watch.time_limit is None else 10**9)
    return _by_sat(question, None) if few and not found.strategy else found


def by_counting(question: Question) -> Evidence | None:
    for plain in (True, False):
        counting = first_refuted(question.trick, question.watch, plain)
        if as_integer(counting.deck) <= question.trick.deck:
            return refutation(question.trick, counting)
    return None


def by_squares(question: Question) -> Evidence | None:
    trick = question.trick
    worth_it = squares.applies(trick, trick.deck) and trick.deck > 0.97 * squares.conjectured(trick)
    found = in_child(squares.refute, (trick,), question.watch) if worth_it else None
    return refutation(trick, found) if found else None


def refutation(trick: Trick, argument: Counting | Squares) -> Evidence:
    deck, clique = as_integer(argument.deck), 2 * capacity_of(trick, 1) + 1
    cards = deck - capacity_of(trick, 0)
    said = f"At deck {spell(deck)}, {spell(cards)} cards are named by no all-down display"
    certificate = Certificate(trick=trick.to_dict(), claim="impossible")
    if isinstance(argument, Squares):
        certificate.squares, engine = argument, "squares"
        said += (
            f". A sum of {len(argument.forms)} squares shows that some hand of them is not served."
        )
    else:
        certificate.counting, engine = argument, "counting"
        cliques = (
            f". Their displays suffice only if they form cliques of {clique}, which they cannot."
        )
        said += (
            cliques
            if argument.argument == "no-cliques"
            else ", and their other displays serve too few of their hands."
        )
    said += f" This rests on a published theorem: {argument.theorem}." if argument.theorem else ""
    return Evidence(engine, certificate=certificate, explanation=(said,))


def _by_sat(question: Question, counted: Evidence | None) -> Evidence:
    from synth.methods.face_down.exact import settle

    require_tabulable(question.trick)
    found = in_child(settle, (question.trick,), question.watch)
    if isinstance(found, MagicianTable):
        return Evidence("sat", strategy=found)
    counted = counted or Evidence("sat")
    certificate = counted.certificate or Certificate(
        trick=question.trick.to_dict(), claim="impossible"
    )
    certificate.cnf, certificate.drat = "cnf", "drat"
    why = ("CaDiCaL refuted the covering formula, with a DRAT proof.", *counted.explanation)
    return Evidence("sat", certificate=certificate, attachments=found, explanation=why)


def by_search(question: Question, attempts: int) -> Evidence:
    trick = question.trick
    require_numba()
    require_tabulable(trick)
    table: Magician | None
    if plans.suits_orbits(trick):
        plans.maps_for(trick)
        table = in_child(plans.search, (trick, attempts, question.seed), question.watch)
    else:
        from synth.methods.face_down.construct import build

        _require_room_for_layers(trick)
        table = in_child(build, (trick, attempts, question.seed), question.watch)
    reason = "the search failed, which proves nothing; --time-limit lets it go on"
    return Evidence("native", strategy=table, reason=None if table else reason)


def _require_room_for_layers(trick: Trick) -> None:
    groups = plans.groups_in(trick)
    sets = comb(groups, trick.hand)
    require_memory(
        30 * sets + 2000 * comb(groups, trick.shown), f"layers over {spell(sets)} sets of groups"
    )
    if sets >= 2**30:
        raise TooLargeError(f"too large: {trick} has {spell(sets)} sets of groups")
