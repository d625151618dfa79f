"""`alternatives`: several distinct strategies for one game."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from math import gcd
from pathlib import Path
from typing import TypedDict

import numpy as np

from synth.check.core.tricks.rules import TrickRules
from synth.check.entry import check
from synth.check.live.plays import as_seen
from synth.commands.judge import judge
from synth.commands.results import Decision, Result, naming
from synth.commands.saving import save_strategy
from synth.commands.solve import beside_the_whole_game
from synth.errors import CrashError, FaultError, OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.files.series import TableSeries
from synth.model.cyclic import CyclicTable
from synth.model.move_numbers import MoveNumbers
from synth.model.ranking import Array, hands_of
from synth.model.strategy import GameStrategy, Strategy
from synth.model.table import Table
from synth.model.tabulated_cards import as_card_table
from synth.rules.card_game import DealtGame
from synth.rules.game import Game, Verdict
from synth.rules.support import has_fast_methods
from synth.rules.trick import Trick, as_trick
from synth.runtime.watch import Progress, Watch
from synth.search.evidence import Found
from synth.search.question import Question
from synth.search.restricted.family import Family, require_a_family
from synth.search.restricted.relabellings import Relabellings
from synth.search.restrictions import Pin, Restrictions
from synth.strategies.cards import Conventions
from synth.words import on_the_word_of

MOST_JSON_ROWS = 200_000
PATIENCE = 10
"""After so many repeats in a row, strategies are scarce enough to list."""
FOR_HARD_GAMES = ("subgroups", "cpsat")
"""If one of these wins the race, a SAT solver that lists the tables would be slow."""
MOST_MEASURED = 200
MOST_MEASURED_ROWS = 5 * 10**8
"""Distances are measured among only so many tables, with so many rows between them."""


class Distance(TypedDict):
    """In how many rows two tables differ, over the pairs among so many strategies."""

    min: int
    mean: float
    max: int
    strategies: int


@dataclass(frozen=True, kw_only=True)
class Alternatives(Result):
    """The strategies that were written. `complete` says that there are no others."""

    verdict: Verdict = Verdict.UNKNOWN
    hands: int | None = None
    count: int = 0
    scope: str = "all"
    complete: bool = False
    uniform: bool = False
    files: list[Path] = field(default_factory=list)
    distance: Distance | None = None
    check: str | None = None
    reason: str | None = None
    explanation: list[str] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        return 3 if self.reason else self.verdict.exit_status


def alternatives(
    trick: Game,
    count: int,
    output: PathLike,
    *,
    up_to_relabelling: bool = False,
    uniform: bool = False,
    symmetry: str | None = None,
    pin: Sequence[Pin] = (),
    forbid: Sequence[Pin] = (),
    conventions: Conventions | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Alternatives:
    """Write `count` distinct, checked strategies into a folder, or all of them if there are fewer.

    `uniform` draws them uniformly wherever `count` can count. The restrictions are those of `solve`.
    """
    if count < 1:
        raise SynthError(f"--count must be at least 1, not {count}")
    restrictions = Restrictions(symmetry, pin, forbid, conventions or Conventions())
    question = Question(trick, seed, Watch(time_limit, progress), restrictions=restrictions)
    require_a_family(question, "alternatives")
    series = TableSeries(Path(output), trick, count)
    result = Alternatives(command="alternatives", **naming(trick), seed=seed)
    try:
        family = Family(question)
        result = replace(result, hands=family.situations)
        relabellings = Relabellings(question) if up_to_relabelling else None
    except OutOfTimeError as error:
        return replace(result, reason=str(error))
    decision = _is_there_any(question)
    result = replace(result, verdict=decision.verdict, scope=decision.scope)
    if decision.verdict != Verdict.POSSIBLE:
        return replace(
            result,
            complete=decision.reason is None,
            check=decision.check,
            reason=decision.reason,
            explanation=decision.explanation,
            trusted=decision.trusted,
        )

    collection = _Collection(question, family, relabellings, series)
    is_coded = has_fast_methods(trick) or (isinstance(trick, DealtGame) and not trick.rules.extra)
    suffix = ".npz" if is_coded and family.situations > MOST_JSON_ROWS else ".json"
    with series.writing(suffix, min(count, 1000) * family.situations):
        try:
            collection.draw(family.draws(count, uniform, decision.engine in FOR_HARD_GAMES))
            if not collection.is_full:
                trusted = collection.list_the_rest()
                result = replace(result, complete=not collection.is_full, trusted=trusted)
        except OutOfTimeError as error:
            result = replace(result, reason=str(error))
        except TooLargeError as error:
            if not series.files:
                raise
            result = replace(result, reason=f"no more were found, and listing them is {error}")
    if result.complete and not series.files:
        result = replace(result, verdict=Verdict.IMPOSSIBLE, scope="restricted")
    return replace(
        result,
        engine=decision.engine,
        # Classes of relabellings differ in size, so they do not come equally often.
        uniform=family.is_uniform and not up_to_relabelling,
        files=series.files,
        count=len(series.files),
        check="exhaustive",
        distance=_distance(collection.measured, collection.rows_for_each),
    )


def _is_there_any(question: Question) -> Decision:
    """For a game that is no trick, `solve` takes a symmetry to be the magician's, so it is left out."""
    restrictions = question.restrictions
    if not as_trick(question.game):
        restrictions = replace(restrictions, symmetry=None)
    question = replace(question, restrictions=restrictions, wants_strategy=bool(restrictions))
    return beside_the_whole_game(judge("solve", question), question)


@dataclass
class _Collection:
    """The distinct tables that have been judged and saved so far."""

    question: Question
    family: Family
    relabellings: Relabellings | None
    series: TableSeries
    identities: set[bytes] = field(default_factory=set)
    measured: list[Array] = field(default_factory=list)
    """The fingerprints of the first tables."""
    numbers: MoveNumbers | None = None

    @property
    def is_full(self) -> bool:
        return len(self.series.files) == self.series.wanted

    @property
    def rows_for_each(self) -> int:
        """How many rows one entry of a fingerprint stands for."""
        trick = self.family.trick
        return trick.deck if trick and self.family.cyclic and _has_full_orbits(trick) else 1

    def draw(self, tables: Iterator[Strategy]) -> None:
        """Take tables until there are enough, or repeats get frequent."""
        repeats = 0
        for table in tables:
            repeats = 0 if self._add(table) else repeats + 1
            # Uniform draws get more patience, since listing would spoil their uniformity.
            patience = PATIENCE * (1 + len(self.series.files) * self.family.is_uniform)
            if self.is_full or repeats >= patience:
                return

    def list_the_rest(self) -> list[str]:
        """Go through the whole family, and have the checker count it. Return any step that it cannot."""
        met = set()
        for table in self.family.everything():
            self._add(table)
            if self.is_full:
                return []
            met.add(self._digest(table))
        try:
            check(self.family.claim_of_count(len(met)), self.question.watch, self.question.game)
        except FaultError as fault:
            raise CrashError(f"the list of tables is not whole, which is a bug: {fault}") from fault
        except TooLargeError:
            return [on_the_word_of("the search", "there are no others")]
        return []

    def _fingerprints(self, table: Strategy) -> Array:
        if isinstance(table, Table):
            return _hashed_displays(table)
        assert isinstance(table, GameStrategy)
        self.numbers = self.numbers or MoveNumbers(None if table.is_coded else list(table.moves))
        return self.numbers.of(as_card_table(table) if self.numbers.situations is None else table)

    def _digest(self, table: Strategy) -> bytes:
        return hashlib.sha256(self._fingerprints(table).data).digest()

    def _add(self, table: Strategy) -> bool:
        """Have a table judged and save it, unless it is a repeat. Return whether it was new."""
        fingerprints = self._fingerprints(table)
        if self.relabellings is None:
            identity = hashlib.sha256(fingerprints.data).digest()
        else:
            identity = self.relabellings.lowest_form(table)
        if identity in self.identities:
            return False
        self.identities.add(identity)

        watch = self.question.watch
        found = Found(engine=None, strategy=table, meets=self.family.claim_of_member(table))
        judge("solve", replace(self.question, watch=watch.untimed()), lambda _: found)
        conventions = self.question.restrictions.conventions
        self.series.add(
            partial(save_strategy, strategy=table, watch=watch, conventions=conventions)
        )

        if len(self.measured) < min(MOST_MEASURED, max(2, MOST_MEASURED_ROWS // len(fingerprints))):
            self.measured.append(fingerprints)
        watch.tick("finding strategies", len(self.series.files), self.series.wanted)
        return True


def _has_full_orbits(trick: Trick) -> bool:
    """Whether no shift fixes a hand, so that a cyclic table's row stands for as many as there are cards."""
    return not trick.repeats and gcd(trick.deck, trick.hand) == 1


def _hashed_displays(table: Table) -> Array:
    """Hash the display of each row, or of each orbit if those are full.

    Tables whose hashes differ are certainly distinct.
    """
    trick = table.trick
    rules = TrickRules(trick.to_dict())
    weights = np.random.default_rng(0).integers(2**63, size=2 * trick.places, dtype=np.uint64)

    def hashes_of(show: Array, turns: Array) -> Array:
        cards_and_turns = np.array(as_seen(rules, [*show.astype(int), *turns.astype(int)]))
        hashes = (weights @ (cards_and_turns + 1).astype(np.uint64)) >> np.uint64(32)
        return np.asarray(hashes, np.uint32)

    if not trick.repeats and (_has_full_orbits(trick) or not isinstance(table, CyclicTable)):
        # The cards of a hand differ, so its places can stand for them.
        of_moves = hashes_of(table.places.T, table.turns.T)
        of_moves[0] = 0
        return np.asarray(of_moves.take(table.codes))
    hands = hands_of(trick)
    fingerprints = np.empty(hands.count * trick.slots, np.uint32)
    for start, block in hands.blocks(trick.slots):
        rows = table.rows_of(start, block)
        first = start * trick.slots
        fingerprints[first : first + len(rows)] = np.where(
            rows.served, hashes_of(rows.show, rows.turns), 0
        )
    return fingerprints


def _distance(fingerprints: list[Array], rows_for_each: int) -> Distance | None:
    pairs = combinations(fingerprints, 2)
    apart = [rows_for_each * int(np.count_nonzero(one != other)) for one, other in pairs]
    if not apart:
        return None
    return {
        "min": min(apart),
        "mean": sum(apart) / len(apart),
        "max": max(apart),
        "strategies": len(fingerprints),
    }
