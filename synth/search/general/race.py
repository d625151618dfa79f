"""The general methods that search take turns, since none knows beforehand which will succeed."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from synth.errors import OutOfTimeError
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.machine import require_memory
from synth.runtime.turns import Search, take_turns
from synth.search.evidence import Certified, Evidence, PartialStrategy
from synth.search.general.listing import no_collection
from synth.search.question import Question
from synth.words import spell

POSSIBLE = frozenset({"possible"})
IMPOSSIBLE = frozenset({"impossible"})
BYTES_FOR_A_TERM = 1500

_formula_of_cover = deferred("synth.search.general.formulas:formula_of_cover")
solve_by_cpsat = deferred("synth.search.general.cpsat:solve")


@dataclass(frozen=True)
class Entry:
    """What one method enters in the race."""

    searches: Sequence[Search]
    conclude: Callable[[Any], Evidence]
    """Turns the outcome of one of its searches into evidence."""
    notes: Sequence[str] = ()
    """What the user should hear, whichever method wins."""


@no_collection()
def race(question: Question, methods: Sequence[Callable[[Question], Entry]]) -> Evidence:
    """Let the searches of these methods take turns. The first must be one that never gives up."""
    require_room_for_formula(question)
    entries = [enter(question) for enter in methods]
    searches = [search for entry in entries for search in entry.searches]
    entry_of = [entry for entry in entries for _ in entry.searches]
    winner = take_turns(searches, question.watch)
    assert winner is not None
    number, outcome = winner
    evidence = entry_of[number].conclude(outcome)
    notes = [note for entry in entries for note in entry.notes]
    evidence = replace(evidence, notes=[*notes, *evidence.notes])
    return with_best_partial(question, evidence) if isinstance(evidence, Certified) else evidence


def require_room_for_formula(question: Question) -> None:
    cover = question.listing.cover
    terms = len(cover.right_view) + len(cover.guess_sight) * cover.guesses
    require_memory(BYTES_FOR_A_TERM * terms, f"a formula of about {spell(terms)} terms")


def with_best_partial(question: Question, refuted: Certified) -> Certified:
    """Under `--partial`, add the best partial strategy that is found in the time that is left."""
    if not question.partial:
        return refuted
    watch = question.watch
    seconds = None if watch.time_limit is None else max(0.8 * watch.left - 1, 0.1)
    listing = question.listing
    arguments = (partial(_formula_of_cover, listing.cover), True, seconds, question.seed)
    given, finished = None, False
    with contextlib.suppress(OutOfTimeError):
        given, finished = in_child(solve_by_cpsat, arguments, watch)
    cover = listing.cover
    if not finished:
        # CP-SAT may not even have loaded the game in that time.
        found = [] if given is None else [given]
        given = max([*found, cover.greedy_guesses()], key=cover.count_served)
    assert given is not None
    strategy = listing.strategy(given)
    return replace(refuted, partial=PartialStrategy(strategy, "CP-SAT" if finished else None))
