"""Decide any Game from its listing: by a matching, by counting guesses, or by a solver."""

from dataclasses import replace

import numpy as np

from synth.check.restricted import SolversWord
from synth.errors import OutOfTimeError, SynthError
from synth.game import defines
from synth.guard import GuardedGame
from synth.methods.bracket import Bracket
from synth.methods.evidence import Certified, Evidence, Found, NoneRestricted, PartialStrategy
from synth.methods.general import flows
from synth.methods.general.certificates import CrowdedSituations, FormulaProof
from synth.methods.general.cover import Cover
from synth.methods.general.listing import Listing, list_game, no_collection
from synth.methods.general.symmetry import FalseSymmetryError, quotient
from synth.methods.question import Question
from synth.model.about import about
from synth.model.ranking import Array
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.machine import require_memory
from synth.values import text_of
from synth.words import spell

BYTES_FOR_A_TERM = 1500

_run_sat = deferred("synth.methods.general.covering:by_sat")
_run_cpsat = deferred("synth.methods.general.covering:by_cpsat")


@no_collection()
def by_matching(question: Question) -> Evidence | None:
    """If the game is a matching, find a whole one, or the largest and a Hall violator."""
    listing = question.listing
    if not listing.cover.is_matching:
        return None
    given, crowd, engine = flows.match(listing.cover, question)
    strategy = listing.strategy(given)
    if crowd is None:
        return Found(engine=engine, strategy=strategy)
    return replace(_refuted(listing, crowd, engine), partial=PartialStrategy(strategy, "violator"))


@no_collection()
def by_counting(question: Question) -> Certified | None:
    """Look for situations that need more guesses than their sights allow."""
    _require_solver(question)
    crowd = flows.count_guesses(question.listing.cover, question.watch)
    if crowd is None:
        return None
    return _with_best_partial(question, _refuted(question.listing, crowd, "counting"))


@no_collection()
def by_solver(question: Question) -> Evidence:
    """Search the game's formula. If the game declares a symmetry, its orbits take turns with it."""
    # A proof must fit the checker's numbering, which goes by the values in order.
    in_order = GuardedGame(question.game, question.watch, question.listing.situations).sorted()
    listing = list_game(in_order, question.watch)
    covers = [listing.cover]
    notes = []
    if defines(listing.game, "symmetry"):
        try:
            orbit_cover, orbit_of_guess = quotient(listing, question.watch)
            covers.append(orbit_cover)
        except FalseSymmetryError as error:
            notes.append(f"Not used: {error}.")
    solved, outcome, engine = _solve(question, covers)
    if isinstance(outcome, dict):
        proof = FormulaProof(about=about(listing.game))
        refuted = Certified(engine=engine, certificate=proof, attachments=outcome, notes=notes)
        return _with_best_partial(question, refuted)
    if covers[solved] is not listing.cover:
        notes.append("It was found among the strategies that commute with the game's symmetry.")
        outcome = outcome[orbit_of_guess]
    return Found(engine=engine, strategy=listing.strategy(outcome), notes=notes)


@no_collection()
def by_declared_symmetry(question: Question) -> Evidence:
    """Search only among the magicians whose answers commute with the game's `symmetry`."""
    if not defines(question.game, "symmetry"):
        raise SynthError("--symmetry cyclic needs a game with a method symmetry(self, card)")
    orbit_cover, orbit_of_guess = quotient(question.listing, question.watch)
    given, engine = _solve_without_proof(question, orbit_cover)
    if given is None:
        argument = SolversWord(engine, "the game of orbits has no strategy")
        return NoneRestricted(engine=engine, argument=argument)
    strategy = question.listing.strategy(given[orbit_of_guess])
    return Found(engine=engine, strategy=strategy, orbits=orbit_cover.situations)


def narrow_card_by_card(bracket: Bracket) -> bool:
    """These methods reach only small decks, so try each in turn."""
    while bracket.try_deck(bracket.question.with_deck(bracket.low + 1)):
        pass
    return True


def _require_solver(question: Question) -> None:
    if question.engine not in ("auto", "sat", "cpsat"):
        raise SynthError(
            f"this game is no matching, so {question.engine} cannot search it: use sat or cpsat"
        )


def _refuted(listing: Listing, crowd: flows.Crowd, engine: str) -> Certified:
    situations = [listing.situations[number] for number in crowd.situations.tolist()]
    certificate = CrowdedSituations(
        about=about(listing.game),
        hands=len(situations),
        displays=crowd.sights * listing.game.guesses,
        needs=crowd.needs,
        situations=situations,
    )
    return Certified(engine=engine, certificate=certificate, notes=_say_who_is_stuck(listing))


def _say_who_is_stuck(listing: Listing) -> list[str]:
    """Name a situation that no strategy can serve, if there is one. That is often a slip in the rules."""
    cover = listing.cover
    for owners, lack in (
        (cover.move_situation, "no move"),
        (cover.move_situation[cover.usable], "no move that could be answered rightly"),
    ):
        stuck = np.flatnonzero(np.bincount(owners, minlength=cover.situations) == 0)
        if len(stuck):
            return [f"The situation {text_of(listing.situations[stuck[0]]):.200} has {lack}."]
    return []


def _solve(question: Question, covers: list[Cover]) -> tuple[int, Array | dict[str, str], str]:
    """Return which cover was settled, its guesses or else the files of a proof, and the engine."""
    terms = sum(len(cover.right_view) + len(cover.guess_sight) * cover.guesses for cover in covers)
    require_memory(BYTES_FOR_A_TERM * terms, f"a formula of about {spell(terms)} terms")
    if question.engine == "cpsat":
        for number, cover in reversed(list(enumerate(covers))):
            given, _ = in_child(_run_cpsat, (cover, False, None, question.seed), question.watch)
            if given is not None:
                return number, given, "cpsat"
    # CP-SAT gives no proof, so its "no" is only a hint.
    number, outcome = in_child(_run_sat, (covers, question.seed), question.watch)
    return number, outcome, "sat"


def _solve_without_proof(question: Question, cover: Cover) -> tuple[Array | None, str]:
    """Return the guesses of a strategy, or None if there is none, and the engine that said so."""
    if cover.is_matching:
        given, crowd, engine = flows.match(cover, question)
        return (given if crowd is None else None), engine
    _require_solver(question)
    if flows.count_guesses(cover, question.watch) is not None:
        return None, "counting"
    _, outcome, engine = _solve(question, [cover])
    return (None if isinstance(outcome, dict) else outcome), engine


def _with_best_partial(question: Question, refuted: Certified) -> Certified:
    """Under `--partial`, add the best partial strategy that CP-SAT finds in the time that is left."""
    if not question.partial:
        return refuted
    watch = question.watch
    seconds = None if watch.time_limit is None else max(0.8 * watch.left - 1, 0.1)
    listing = question.listing
    try:
        given, finished = in_child(_run_cpsat, (listing.cover, True, seconds, question.seed), watch)
    except OutOfTimeError:
        return refuted
    if given is None:
        return refuted
    strategy = listing.strategy(given)
    return replace(refuted, partial=PartialStrategy(strategy, "CP-SAT" if finished else None))
