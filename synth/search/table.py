"""The table of methods. `solve`, `prove` and `limit` all go down it from the top.

To add a method, write its package and add a row. A method is imported only when its turn comes, so
that an answer by arithmetic does not wait for NumPy or a solver to load.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from synth.errors import TooLargeError
from synth.rules.card_game import DealtGame
from synth.rules.game import defines
from synth.rules.support import FACE_DOWN, MATCHING, known
from synth.rules.trick import ONE_CARD, as_trick
from synth.runtime.lazy import deferred
from synth.search.bracket import Bracket
from synth.search.engines import choose
from synth.search.evidence import Evidence, Passed
from synth.search.question import Question

ANY_GAME = None

_shift_is_a_symmetry = deferred("synth.search.cards.sizes:shift_is_a_symmetry")


@dataclass(frozen=True)
class Method:
    """One way to decide a game. Its functions are named as `package.module:function`."""

    name: str
    knows: frozenset[str] | None
    """The options of Trick that it knows, or ANY_GAME. It is never asked about another."""
    applies: Callable[[Question], bool]
    """Whether it should be tried on a game that it knows."""
    decide: str
    """Takes the Question. Returns Evidence, or else None or Passed to leave the game to the methods below."""
    narrow: str | None = None
    """For `limit`: takes the Bracket, and tries decks. Returns whether the search is over."""
    takes_turns: bool = False
    """If so, `decide` returns an Entry: searches that run beside those of the other such methods."""

    def is_for(self, question: Question) -> bool:
        if self.knows is not ANY_GAME:
            trick = as_trick(question.game)
            if trick is None or question.part is not None or not trick.is_within(self.knows):
                return False
        return self.applies(question)


def _always(question: Question) -> bool:
    return True


def _a_proof_will_do(question: Question) -> bool:
    return not question.wants_strategy


def _a_floor_will_do(question: Question) -> bool:
    return question.trick.face_down and not question.wants_strategy


def _hides_some_distinct_cards(question: Question) -> bool:
    return not (question.trick.relabelling_preserves or question.trick.repeats)


def _search_would_not_refute(question: Question) -> bool:
    """SAT solvers drown in pigeonholes, and a restricted search says nothing about the game."""
    return bool(question.restrictions) or not choose(question.engine, 0).maximises


def _orbits_come_before_search(question: Question) -> bool:
    """A flow engine that the user names, or that must find a partial table, refutes by itself."""
    left_to_the_engine = question.partial or question.engine != "auto"
    return question.wants_strategy and (
        _search_would_not_refute(question) or not left_to_the_engine
    )


def _only_a_flow_can_refute(question: Question) -> bool:
    """Under `--hide` the orbits miss some violators."""
    return not question.trick.relabelling_preserves and _search_would_not_refute(question)


def _is_symmetric(question: Question) -> bool:
    return question.restrictions.symmetry is not None


def _is_constrained(question: Question) -> bool:
    return question.restrictions.constrained


def _is_symmetric_and_constrained(question: Question) -> bool:
    return _is_symmetric(question) and _is_constrained(question)


def _is_face_down(question: Question) -> bool:
    return not question.needs_general_methods and question.trick.face_down


def _is_face_down_for_sat(question: Question) -> bool:
    """For a hand of two and few cards, SAT is instant, and its proof needs no theory."""
    tiny = question.trick.hand == 2 and question.trick.deck <= 8
    asked = question.engine == "sat" or (question.engine == "auto" and tiny)
    return _is_face_down(question) and asked


def _is_a_card_game(question: Question) -> bool:
    return isinstance(question.game, DealtGame) and question.part is None


def _declares_a_symmetry(question: Question) -> bool:
    if _is_a_card_game(question):
        return bool(_shift_is_a_symmetry(question))
    return defines(question.game, "symmetry") and question.part is None


def _is_for_cpsat(question: Question) -> bool:
    return question.engine == "cpsat"


def _is_for_cpsat_with_symmetry(question: Question) -> bool:
    return _is_for_cpsat(question) and _declares_a_symmetry(question)


def _any_engine_will_do(question: Question) -> bool:
    return question.engine == "auto"


def _may_be_split(question: Question) -> bool:
    """A best partial strategy must count every situation, so nothing may be merged for it."""
    return _any_engine_will_do(question) and not question.partial


METHODS = (
    # Proofs that hold at any deck size.
    Method(
        "face-down floors",
        knows=MATCHING | known("face_down", ONE_CARD),
        applies=_a_floor_will_do,
        decide="synth.search.face_down.floors:by_floors",
        narrow="synth.search.face_down.floors:raise_to_the_floor",
    ),
    Method(
        "the places that may be hidden",
        knows=MATCHING,
        applies=_hides_some_distinct_cards,
        decide="synth.search.relabelling.places:by_places",
        narrow="synth.search.relabelling.places:narrow_by_places",
    ),
    Method(
        "flow between orbits",
        knows=MATCHING | known(ONE_CARD),
        applies=_a_proof_will_do,
        decide="synth.search.relabelling.decide:by_orbits",
        narrow="synth.search.relabelling.decide:narrow_by_orbits",
    ),
    # Where a strategy is wanted, first see that the search for it would not be in vain.
    Method(
        "refutation on the orbits",
        knows=MATCHING,
        applies=_orbits_come_before_search,
        decide="synth.search.relabelling.decide:refute_before_search",
    ),
    Method(
        "refutation by a flow",
        knows=MATCHING,
        applies=_only_a_flow_can_refute,
        decide="synth.search.matching.decide:refute_by_flow",
    ),
    # Tables for the tricks that are matchings.
    Method(
        "cyclic matching under pins",
        knows=MATCHING,
        applies=_is_symmetric_and_constrained,
        decide="synth.search.restricted.cyclic:by_pinned_cyclic_matching",
    ),
    Method(
        "cyclic matching",
        knows=MATCHING,
        applies=_is_symmetric,
        decide="synth.search.restricted.cyclic:by_cyclic_matching",
    ),
    Method(
        "constrained matching",
        knows=MATCHING,
        applies=_is_constrained,
        decide="synth.search.restricted.constrained:by_constraints",
    ),
    Method(
        "matching",
        knows=MATCHING,
        applies=_always,
        decide="synth.search.matching.decide:by_matching",
        narrow="synth.search.matching.limit:narrow_by_matchings",
    ),
    # Face-down tricks, which are no matchings.
    Method(
        "face-down SAT",
        knows=FACE_DOWN,
        applies=_is_face_down_for_sat,
        decide="synth.search.face_down.decide:by_sat",
    ),
    Method(
        "face-down upper bounds",
        knows=FACE_DOWN,
        applies=_is_face_down,
        decide="synth.search.face_down.decide:by_upper_bounds",
    ),
    Method(
        "face-down search",
        knows=FACE_DOWN,
        applies=_is_face_down,
        decide="synth.search.face_down.decide:by_search",
        narrow="synth.search.face_down.climb:climb",
    ),
    # Card games, which their templates show at every deck size.
    Method(
        "flow between the orbits of a card game",
        knows=ANY_GAME,
        applies=_is_a_card_game,
        decide="synth.search.cards.by_flow:by_flow",
        narrow="synth.search.cards.by_flow:narrow_by_flow",
    ),
    Method(
        "counting on the templates",
        knows=ANY_GAME,
        applies=_is_a_card_game,
        decide="synth.search.cards.by_counting:by_counting",
        narrow="synth.search.cards.by_counting:narrow_by_counting",
    ),
    Method(
        "shares among the classes",
        knows=ANY_GAME,
        applies=_is_a_card_game,
        decide="synth.search.cards.by_counting:by_shares",
        narrow="synth.search.cards.by_counting:narrow_by_shares",
    ),
    Method(
        "magicians on the templates",
        knows=ANY_GAME,
        applies=_is_a_card_game,
        decide="synth.search.cards.by_magician:by_magicians",
        narrow="synth.search.cards.by_magician:narrow_by_magicians",
    ),
    Method(
        "matching of a card game",
        knows=ANY_GAME,
        applies=_is_a_card_game,
        decide="synth.search.cards.by_matching:by_matching_if_it_fits",
        narrow="synth.search.cards.by_matching:narrow_by_matching",
    ),
    # Pins make a game with fewer moves, which goes down this table in its turn.
    Method(
        "a game with fewer moves",
        knows=ANY_GAME,
        applies=_is_constrained,
        decide="synth.search.restricted.pinned_games:by_fewer_moves",
    ),
    # The general methods, which list the game from its rules.
    Method(
        "the size of a card game",
        knows=ANY_GAME,
        applies=_is_a_card_game,
        decide="synth.search.cards.sizes:refuse_a_giant",
    ),
    Method(
        "the game's own symmetry",
        knows=ANY_GAME,
        applies=_is_symmetric,
        decide="synth.search.subgroups.declared:by_declared_symmetry",
    ),
    Method(
        "matching of guesses",
        knows=ANY_GAME,
        applies=_always,
        decide="synth.search.general.decide:by_matching",
    ),
    Method(
        "counting guesses",
        knows=ANY_GAME,
        applies=_always,
        decide="synth.search.general.decide:by_counting",
    ),
    Method(
        "pieces",
        knows=ANY_GAME,
        applies=_may_be_split,
        decide="synth.search.general.pieces:by_pieces",
    ),
    Method(
        "CP-SAT under the game's own symmetry",
        knows=ANY_GAME,
        applies=_is_for_cpsat_with_symmetry,
        decide="synth.search.subgroups.declared:by_cpsat",
    ),
    Method(
        "CP-SAT",
        knows=ANY_GAME,
        applies=_is_for_cpsat,
        decide="synth.search.general.by_solver:by_cpsat",
    ),
    # The rest take turns.
    Method(
        "SAT",
        knows=ANY_GAME,
        applies=_always,
        decide="synth.search.general.by_solver:enter_sat",
        narrow="synth.search.general.decide:narrow_card_by_card",
        takes_turns=True,
    ),
    Method(
        "SAT under the game's own symmetry",
        knows=ANY_GAME,
        applies=_declares_a_symmetry,
        decide="synth.search.subgroups.decide:enter_declared",
        takes_turns=True,
    ),
    Method(
        "parts",
        knows=ANY_GAME,
        applies=_any_engine_will_do,
        decide="synth.search.parts.decide:enter_parts",
        takes_turns=True,
    ),
    Method(
        "subgroups",
        knows=ANY_GAME,
        applies=_any_engine_will_do,
        decide="synth.search.subgroups.decide:enter_subgroups",
        takes_turns=True,
    ),
    Method(
        "CP-SAT's local search",
        knows=ANY_GAME,
        applies=_any_engine_will_do,
        decide="synth.search.general.by_solver:enter_local_search",
        takes_turns=True,
    ),
)

_race = deferred("synth.search.general.race:race")


def methods_for(question: Question) -> Iterator[Method]:
    return (method for method in METHODS if method.is_for(question))


def find_evidence(question: Question) -> Evidence:
    """Find evidence, and put before its notes the reasons for which earlier methods passed."""
    reasons: list[str] = []
    try:
        evidence = _first_answer(question, reasons)
    except TooLargeError as error:
        if not reasons:
            raise
        raise TooLargeError(f"{str(error).rstrip('.')}. {' '.join(reasons)}") from None
    return replace(evidence, notes=[*reasons, *evidence.notes])


def _first_answer(question: Question, reasons: list[str]) -> Evidence:
    """Try each method that applies, until one has an answer. Then let the rest take turns."""
    taking_turns = []
    for method in methods_for(question):
        if method.takes_turns:
            taking_turns.append(deferred(method.decide))
            continue
        outcome: Evidence | Passed | None = deferred(method.decide)(question)
        if isinstance(outcome, Passed):
            reasons.append(outcome.reason)
        elif outcome is not None:
            return outcome
    winner: Evidence = _race(question, taking_turns)
    return winner


def narrow(bracket: Bracket) -> None:
    """Let each method that applies try decks, until one ends the search for the limit."""
    for method in methods_for(bracket.question):
        if method.narrow is not None and deferred(method.narrow)(bracket):
            return
