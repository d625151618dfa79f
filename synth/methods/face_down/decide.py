"""Decide a face-down trick. No matching argument is used here, and a heuristic never refutes."""

from math import comb

from synth.engines import require_numba
from synth.errors import SynthError, TooLargeError
from synth.methods.evidence import Evidence, Question
from synth.methods.face_down.bound import first_refuted
from synth.model.certificate import Certificate
from synth.model.magician import MagicianTable, displays_of, require_tabulable
from synth.runtime.child import in_child
from synth.runtime.machine import require_memory
from synth.trick import Trick
from synth.words import as_integer, spell

FEW_HANDS = 28
"""SAT refutes a trick of this size at once. Past it, the pigeonholes soon defeat it."""
ATTEMPTS = 4
"""Without a time limit, the layers are built so many times before the answer is unknown."""


def by_covering(question: Question, attempts: int | None = None) -> Evidence:
    trick, engine, watch = question.trick, question.engine, question.watch
    if engine not in ("auto", "native", "sat"):
        raise SynthError(
            f"--face-down is no matching, so {engine} cannot search it: use native or sat"
        )
    counting = first_refuted(trick, watch)
    refuted = as_integer(counting.deck) <= trick.deck and engine != "sat"
    certificate = Certificate(
        trick=trick.to_dict(), claim="impossible", counting=counting if refuted else None
    )
    why = (_explain(trick, as_integer(counting.deck), counting.argument),) * refuted
    if engine == "sat" or (
        engine == "auto" and trick.hand == 2 and comb(trick.deck, 2) <= FEW_HANDS
    ):
        from synth.methods.face_down.exact import settle

        require_tabulable(trick)
        found = in_child(settle, (trick,), watch)
        if isinstance(found, MagicianTable):
            return Evidence("sat", strategy=found)
        certificate.cnf, certificate.drat = "cnf", "drat"
        why = ("CaDiCaL refuted the covering formula, with a DRAT proof.", *why)
        return Evidence("sat", certificate=certificate, attachments=found, explanation=why)
    if refuted:
        return Evidence("counting", certificate=certificate, explanation=why)
    return _build(question, attempts or (ATTEMPTS if watch.time_limit is None else 10**9))


def _explain(trick: Trick, deck: int, argument: str) -> str:
    cards, clique = deck - displays_of(trick, 0), 2 * displays_of(trick, 1) + 1
    start = f"At deck {spell(deck)}, {spell(cards)} cards are named by no all-down display"
    if argument == "no-cliques":
        return f"{start}. Their displays suffice only if they form cliques of {clique}, which they cannot."
    return f"{start}, and their other displays serve too few of their hands."


def _build(question: Question, attempts: int) -> Evidence:
    from synth.methods.face_down.construct import build

    trick = question.trick
    require_numba()
    require_tabulable(trick)
    groups = trick.deck // (2 * displays_of(trick, 1) + 1) + 1
    sets = comb(groups, trick.hand)
    require_memory(
        30 * sets + 2000 * comb(groups, trick.places), f"layers over {spell(sets)} sets of groups"
    )
    if sets >= 2**30:
        raise TooLargeError(f"too large: {trick} has {spell(sets)} sets of groups")
    table = in_child(build, (trick, attempts, question.seed), question.watch)
    reason = "the search failed, which proves nothing; --time-limit lets it go on"
    return Evidence("native", strategy=table, reason=None if table else reason)
