"""Search under the one subgroup that a game's own `symmetry` generates."""

from synth.check.forms import SolversWord
from synth.errors import SynthError
from synth.model.ranking import Array
from synth.rules.game import defines
from synth.runtime.child import in_child
from synth.runtime.turns import Search, Steps, take_turns
from synth.search.evidence import Evidence, Found, NoneRestricted
from synth.search.general import flows
from synth.search.general.cover import Cover
from synth.search.general.decide import require_solver
from synth.search.general.listing import no_collection
from synth.search.general.race import POSSIBLE, solve_by_cpsat
from synth.search.general.solvers import Cadical
from synth.search.general.symmetry import FalseSymmetryError, Orbits, declared_orbits
from synth.search.question import Question
from synth.search.subgroups.decide import found_under_declared
from synth.search.subgroups.skeleton import Skeleton, merge_declared_orbits


@no_collection()
def by_declared_symmetry(question: Question) -> Evidence:
    """For `--symmetry cyclic`, search only among the magicians who commute with `symmetry`."""
    if not defines(question.game, "symmetry"):
        raise SynthError("--symmetry cyclic needs a game with a method symmetry(self, card)")
    listing = question.listing
    orbits = declared_orbits(listing, question.watch)
    game = merge_declared_orbits(listing.cover, orbits)
    engine = "counting"
    if game is not None:
        given, engine = _solve(question, game.skeleton)
        if given is not None:
            return found_under_declared(listing, game.guesses_behind(given), engine)
    argument = SolversWord(engine, "the game of orbits has no strategy")
    return NoneRestricted(engine=engine, argument=argument)


def _solve(question: Question, skeleton: Skeleton) -> tuple[Array | None, str]:
    """Return the guesses of a strategy, or None if there is none, and the engine that said so."""
    relaxed = skeleton.relaxed()
    if relaxed.situations:
        if skeleton.needs_one_guess_each and relaxed.is_matching:
            given, crowd, engine = flows.match(relaxed, question)
            return (given if crowd is None else None), engine
        require_solver(question)
        if flows.count_guesses(relaxed, question.watch) is not None:
            return None, "counting"
    if question.engine == "cpsat":
        return _run_cpsat(question, skeleton), "cpsat"
    search = Search("searching with sat", _run_sat, (skeleton, question.seed), 0.0, POSSIBLE)
    winner = take_turns([search], question.watch)
    return (None if winner is None else winner[1]), "sat"


@no_collection()
def by_cpsat(question: Question) -> Found | None:
    """Give CP-SAT the small game of orbits first. A false symmetry is reported by a later method."""
    listing = question.listing.in_order
    try:
        game = merge_declared_orbits(listing.cover, declared_orbits(listing, question.watch))
    except FalseSymmetryError:
        return None
    if game is None:
        return None
    given = _run_cpsat(question, game.skeleton)
    if given is None:
        return None
    return found_under_declared(listing, game.guesses_behind(given), "cpsat")


def search_declared(cover: Cover, orbits: Orbits, seed: int) -> Steps[Array]:
    """As one of the searches that take turns, find guesses that are constant on these orbits."""
    game = merge_declared_orbits(cover, orbits)
    if game is None:
        return None
    given = yield from _run_sat(game.skeleton, seed)
    return None if given is None else game.guesses_behind(given)


def _run_sat(skeleton: Skeleton, seed: int) -> Steps[Array]:
    with Cadical(skeleton.formula(), seed) as solver:
        found = yield from solver.run_to_the_end()
        return solver.guesses() if found else None


def _run_cpsat(question: Question, skeleton: Skeleton) -> Array | None:
    arguments = (skeleton.formula, False, None, question.seed)
    given: Array | None = in_child(solve_by_cpsat, arguments, question.watch)[0]
    return given
