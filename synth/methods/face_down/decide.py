"""Decide a face-down trick. No matching argument is used here, and a heuristic never refutes."""

from math import comb

from synth.errors import SynthError, TooLargeError
from synth.methods.evidence import accept_certificate, accept_strategy, timed
from synth.methods.face_down.bound import first_refuted
from synth.methods.orbits.decide import count_displays
from synth.model.capacity import Capacities
from synth.model.certificate import Certificate
from synth.model.magician import MagicianTable, displays_of, require_tabulable
from synth.results import Decision
from synth.runtime.child import in_child
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import as_integer, plural, spell

FEW_HANDS = 28
"""SAT refutes a trick of this size at once. Past it, the pigeonholes soon defeat it."""
ATTEMPTS = 4
"""Without a time limit, the layers are built so many times before the answer is unknown."""


def decide_face_down(
    decision: Decision, engine: str, watch: Watch, attempts: int | None = None
) -> None:
    trick = decision.trick
    if engine not in ("auto", "native", "sat"):
        raise SynthError(
            f"--face-down is no matching, so {engine} cannot search it: use native or sat"
        )
    decision.displays = count_displays(trick, Capacities(trick, watch))
    counting = first_refuted(trick)
    refuted = as_integer(counting.deck) <= trick.deck and engine != "sat"
    certificate = Certificate(
        trick=trick.to_dict(), claim="impossible", counting=counting if refuted else None
    )
    if engine == "sat" or (engine == "auto" and decision.hands <= FEW_HANDS and trick.hand == 2):
        from synth.check.covering import Covering
        from synth.methods.face_down.exact import settle

        decision.engine, formula = "sat", Covering(trick)
        require_tabulable(trick)
        with timed(decision, "search"):
            found = in_child(settle, (trick,), watch)
        if not isinstance(found, str):
            _accept(decision, found, watch)
            return
        decision.attachments = {"cnf": formula.dimacs(), "drat": found}
        certificate.cnf, certificate.drat = "cnf", "drat"
        decision.explanation.append("CaDiCaL refuted the covering formula, with a DRAT proof.")
    elif refuted:
        decision.engine = "counting"
    else:
        decision.engine = "native"
        _build(decision, attempts or (ATTEMPTS if watch.time_limit is None else 10**9), watch)
        return
    accept_certificate(decision, certificate, watch)
    if refuted:
        decision.explanation.append(_explain(trick, as_integer(counting.deck), counting.argument))


def _explain(trick: Trick, deck: int, argument: str) -> str:
    cards, clique = deck - displays_of(trick, 0), 2 * displays_of(trick, 1) + 1
    start = f"At deck {spell(deck)}, {spell(cards)} cards are named by no all-down display"
    if argument == "no-cliques":
        return f"{start}. Their displays suffice only if they form cliques of {clique}, which they cannot."
    return f"{start}, and their other displays serve too few of their hands."


def _build(decision: Decision, attempts: int, watch: Watch) -> None:
    from synth.methods.face_down.construct import build

    trick = decision.trick
    require_tabulable(trick)
    groups = trick.deck // (2 * displays_of(trick, 1) + 1) + 1
    sets = comb(groups, trick.hand)
    require_memory(
        30 * sets + 2000 * comb(groups, trick.places), f"layers over {spell(sets)} sets of groups"
    )
    if sets >= 2**30:
        raise TooLargeError(f"too large: {trick} has {spell(sets)} sets of groups")
    with timed(decision, "search"):
        table = in_child(build, (trick, attempts, decision.seed or 0), watch)
    if table is None:
        decision.reason = "the search failed, which proves nothing; --time-limit lets it go on"
    else:
        _accept(decision, table, watch)


def _accept(decision: Decision, table: MagicianTable, watch: Watch) -> None:
    accept_strategy(decision, table, watch)
    how = "played" if decision.check == "exhaustive" else "proved, group by group, that it serves"
    decision.explanation.append(
        f"Found a strategy with {decision.engine}, and {how} all {plural(decision.hands, 'hand')}."
    )
