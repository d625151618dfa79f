"""Decide any Game: by a matching if it is one, and otherwise by counting and then by a solver."""

import contextlib
from dataclasses import replace

import numpy as np

from synth.check.restricted import SolversWord
from synth.engines import choose
from synth.errors import CrashError, OutOfTimeError, SynthError
from synth.game import defines
from synth.guard import Steady
from synth.methods.evidence import Evidence, Question
from synth.methods.general import flows
from synth.methods.general.cover import Cover
from synth.methods.general.listing import Listing, list_game, no_collection
from synth.methods.general.symmetry import FalseSymmetryError, quotient
from synth.model.about import about
from synth.model.certificate import Certificate, Violator
from synth.model.ranking import Array
from synth.runtime.child import in_child
from synth.runtime.machine import require_memory
from synth.values import text_of, to_json
from synth.words import plural, spell


def by_rules(question: Question, symmetric: bool = False) -> Evidence:
    choose(question.engine, 0)
    if symmetric and not defines(question.game, "symmetry"):
        raise SynthError("--symmetry cyclic needs a game with a method symmetry(self, card)")
    with no_collection():
        listing = list_game(question.game, question.watch)
        try:
            evidence = (_symmetric if symmetric else _plain)(question, listing)
        except OutOfTimeError as error:
            evidence = Evidence(None, reason=str(error))
    return replace(evidence, hands=listing.cover.situations, displays=listing.cover.sights)


def _plain(question: Question, listing: Listing) -> Evidence:
    cover = listing.cover
    if cover.is_matching:
        given, crowd, engine = flows.match(cover, question)
        found = _refuted(listing, crowd, engine) if crowd else Evidence(engine)
        return replace(found, strategy=listing.strategy(given))
    _require_solver(question)
    crowd = flows.count_guesses(cover, question.watch)
    evidence = _refuted(listing, crowd, "counting") if crowd else _by_solver(question, listing)
    if question.partial and evidence.certificate:
        with contextlib.suppress(OutOfTimeError):
            return _with_best_partial(question, listing, evidence)
    return evidence


def _require_solver(question: Question) -> None:
    if question.engine not in ("auto", "sat", "cpsat"):
        raise SynthError(
            f"this game is no matching, so {question.engine} cannot search it: use sat or cpsat"
        )


def _refuted(listing: Listing, crowd: flows.Crowd, engine: str) -> Evidence:
    cover, members = listing.cover, [listing.situations[s] for s in crowd.situations.tolist()]
    room = crowd.sights * listing.game.guesses
    violator = Violator(
        hands=len(members), displays=room, needs=crowd.needs, situations=list(map(to_json, members))
    )
    lines: list[str] = []
    for moves, lack in (
        (slice(None), "no move"),
        (cover.usable, "no move that could be answered rightly"),
    ):
        stuck = np.flatnonzero(
            np.bincount(cover.move_situation[moves], minlength=cover.situations) == 0
        )
        if len(stuck) and not lines:
            lines.append(f"The situation {text_of(listing.situations[stuck[0]]):.200} has {lack}.")
    if crowd.needs != len(members):
        lines.append(
            f"By counting: {plural(len(members), 'situation')} need at least {spell(crowd.needs)} "
            f"answers to be given between them, and their sights allow only {spell(room)}."
        )
    certificate = Certificate(
        **about(listing.game), claim="impossible", general=True, violator=violator
    )
    return Evidence(engine, certificate=certificate, explanation=tuple(lines))


def _solve(question: Question, covers: list[Cover]) -> tuple[int, Array | dict[str, str], str]:
    from synth.methods.general import covering

    size = sum(len(c.right_view) + len(c.guess_sight) * c.guesses for c in covers)
    require_memory(1500 * size, f"a formula of about {spell(size)} terms")
    for number in reversed(range(len(covers))) if question.engine == "cpsat" else ():
        given = in_child(
            covering.by_cpsat, (covers[number], False, None, question.seed), question.watch
        )[0]
        if given is not None:
            return number, given, "cpsat"
    # CP-SAT gives no proof, so its "no" is only a hint.
    return *in_child(covering.by_sat, (covers, question.seed), question.watch), "sat"


def _by_solver(question: Question, listing: Listing) -> Evidence:
    # A proof must fit the checker's numbering, which goes by the values in order.
    listing = list_game(
        Steady(listing.game, question.watch, listing.situations).sorted(), question.watch
    )
    covers, orbits, notes = [listing.cover], [np.arange(len(listing.guess_answer))], []
    if defines(listing.game, "symmetry"):
        try:
            cover, orbit = quotient(listing, question.watch)
            covers, orbits = [*covers, cover], [*orbits, orbit]
        except FalseSymmetryError as error:
            notes.append(f"Not used: {error}.")
    number, found, engine = _solve(question, covers)
    if isinstance(found, dict):
        certificate = Certificate(
            **about(listing.game), claim="impossible", general=True, cnf="cnf", drat="drat"
        )
        notes.append("CaDiCaL refuted the game's formula, with a DRAT proof.")
        return Evidence(
            engine, certificate=certificate, attachments=found, explanation=tuple(notes)
        )
    notes += ["It was found among the strategies that commute with the game's symmetry."] * number
    return Evidence(
        engine, strategy=listing.strategy(found[orbits[number]]), explanation=tuple(notes)
    )


def _with_best_partial(question: Question, listing: Listing, evidence: Evidence) -> Evidence:
    from synth.methods.general.covering import by_cpsat

    watch = question.watch
    seconds = watch.time_limit and max(0.8 * watch.left - 1, 0.1)
    given, best = in_child(by_cpsat, (listing.cover, True, seconds, question.seed), watch)
    if given is None:
        return evidence
    if not (strategy := listing.strategy(given)).partial:
        raise CrashError("CP-SAT found a strategy for a game that was refuted, which is a bug")
    if best:
        word = (SolversWord("CP-SAT", "no strategy serves more").as_trusted_step(),)
        return replace(evidence, strategy=strategy, trusted=word)
    said = f"The partial strategy serves {spell(len(strategy.moves))}, and a better one may exist."
    return replace(
        evidence, strategy=strategy, best=False, explanation=(*evidence.explanation, said)
    )


def _symmetric(question: Question, listing: Listing) -> Evidence:
    cover, orbit = quotient(listing, question.watch)
    found: Array | dict[str, str] | None = None
    if cover.is_matching:
        given, crowd, engine = flows.match(cover, question)
        found = None if crowd else given
    else:
        _require_solver(question)
        engine = "counting"
        if not flows.count_guesses(cover, question.watch):
            _, found, engine = _solve(question, [cover])
    if isinstance(found, np.ndarray):
        return Evidence(engine, strategy=listing.strategy(found[orbit]), rows=cover.situations)
    return Evidence(
        engine, none_restricted=SolversWord(engine, "the game of orbits has no strategy")
    )
