"""`alternatives`: several distinct strategies for one trick."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TypedDict

import numpy as np

from synth.check.core.tricks.rules import TrickRules
from synth.check.live.plays import as_seen
from synth.commands.judge import judge
from synth.commands.results import Result
from synth.commands.saving import save_strategy
from synth.commands.solve import beside_the_whole_game
from synth.errors import OutOfTimeError, SynthError
from synth.files.disk import PathLike
from synth.files.series import TableSeries
from synth.model.ranking import Array, hands_of
from synth.model.table import Table
from synth.rules.game import Verdict
from synth.rules.support import MATCHING, ONE_ROW_A_DISPLAY, require_trick
from synth.rules.trick import Trick
from synth.runtime.watch import Progress, Watch
from synth.search.evidence import Found
from synth.search.matching.sizing import require_room
from synth.search.question import Question
from synth.search.restricted.enumeration import Relabellings
from synth.search.restricted.family import Family, family_of
from synth.search.restricted.pins import Constraint, claim_to_obey, constraints_in
from synth.search.restrictions import Pin, Restrictions
from synth.search.sizes import count_situations
from synth.strategies.cards import Conventions

MOST_JSON_ROWS = 200_000
PATIENCE = 10
"""After so many repeats in a row, strategies are scarce enough to list."""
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

    trick: Trick
    verdict: Verdict
    hands: int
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
    trick: Trick,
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
    require_trick(trick, MATCHING - {"guesses"}, "alternatives")
    restrictions = Restrictions(symmetry, pin, forbid, conventions or Conventions())
    restrictions.check(trick, "auto")
    constraints = constraints_in(restrictions, trick)
    if symmetry:
        trick.require_within(ONE_ROW_A_DISPLAY, "alternatives with --symmetry")
    if up_to_relabelling and not trick.relabelling_preserves:
        raise SynthError(
            "--up-to-relabelling is not supported with --hide, which relabelling breaks"
        )
    series = TableSeries(Path(output), trick, count)
    watch = Watch(time_limit, progress)
    question = Question(trick, seed, watch, restrictions=restrictions)
    hands = count_situations(trick)
    is_there_any = replace(question, wants_strategy=bool(restrictions))
    decision = beside_the_whole_game(judge("solve", is_there_any), is_there_any)
    result = Alternatives(
        command="alternatives",
        trick=trick,
        seed=seed,
        verdict=decision.verdict,
        hands=hands,
        scope=decision.scope,
    )
    if decision.verdict != Verdict.POSSIBLE:
        return replace(
            result,
            complete=decision.reason is None,
            check=decision.check,
            reason=decision.reason,
            explanation=decision.explanation,
            trusted=decision.trusted,
        )

    engine = decision.engine if symmetry else require_room(trick, "auto", listed_bytes=2).name
    relabellings = None
    if up_to_relabelling:
        relabellings = Relabellings(trick, hands + (decision.displays or 0))
    suffix = ".json" if hands <= MOST_JSON_ROWS else ".npz"
    with series.writing(suffix, min(count, 1000) * hands):
        collection = _Collection(question, constraints, engine, relabellings, series)
        try:
            family = family_of(question, bool(symmetry), constraints, uniform, count)
            # Classes of relabellings differ in size, so they do not come equally often.
            result = replace(result, uniform=family.uniform and not up_to_relabelling)
            collection.fill_from(family)
            result = replace(result, complete=not collection.is_full)
        except OutOfTimeError as error:
            result = replace(result, reason=str(error))
    return replace(
        result,
        engine=engine,
        files=series.files,
        count=len(series.files),
        check="exhaustive",
        distance=_distance(collection.measured),
    )


@dataclass
class _Collection:
    """The distinct tables that have been judged and saved so far."""

    question: Question
    constraints: list[Constraint]
    engine: str | None
    relabellings: Relabellings | None
    series: TableSeries
    identities: set[bytes] = field(default_factory=set)
    measured: list[Array] = field(default_factory=list)
    """The fingerprints of the first tables."""

    @property
    def is_full(self) -> bool:
        return len(self.series.files) == self.series.wanted

    def fill_from(self, family: Family) -> None:
        """Draw tables until repeats get frequent, and then go through the whole family."""
        repeats = 0
        while not self.is_full:
            # Uniform draws get more patience, since listing would spoil their uniformity.
            patience = PATIENCE * (1 + len(self.series.files)) if family.uniform else PATIENCE
            if repeats >= patience:
                break
            was_new = self._add(next(family.draws))
            repeats = 0 if was_new else repeats + 1
        if self.is_full:
            return
        for table in family.everything():
            self._add(table)
            if self.is_full:
                return

    def _add(self, table: Table) -> bool:
        """Have a table judged and save it, unless it is a repeat. Return whether it was new."""
        fingerprints = _fingerprints(table)
        if self.relabellings is None:
            identity = hashlib.sha256(fingerprints.data).digest()
        else:
            identity = self.relabellings.lowest_form(table)
        if identity in self.identities:
            return False
        self.identities.add(identity)

        watch = self.question.watch
        meets = claim_to_obey(table, self.constraints)
        found = Found(engine=self.engine, strategy=table, meets=meets)
        judge("solve", replace(self.question, watch=watch.untimed()), lambda _: found)
        conventions = self.question.restrictions.conventions
        self.series.add(
            partial(save_strategy, strategy=table, watch=watch, conventions=conventions)
        )

        if len(self.measured) < min(MOST_MEASURED, max(2, MOST_MEASURED_ROWS // len(fingerprints))):
            self.measured.append(fingerprints)
        watch.tick("finding strategies", len(self.series.files), self.series.wanted)
        return True


def _fingerprints(table: Table) -> Array:
    """Hash each row's display. Tables whose hashes differ are certainly distinct."""
    trick = table.trick
    hands = hands_of(trick)
    rules = TrickRules(trick.to_dict())
    weights = np.random.default_rng(0).integers(2**63, size=2 * trick.places, dtype=np.uint64)
    fingerprints = np.empty(hands.count * trick.slots, np.uint32)
    for start, block in hands.blocks(trick.slots):
        rows = table.rows_of(start, block)
        cards_and_turns = np.array(as_seen(rules, [*rows.show, *rows.turns.astype(int)]))
        hashes = (weights @ (cards_and_turns + 1).astype(np.uint64)) >> np.uint64(32)
        first = start * trick.slots
        fingerprints[first : first + len(rows)] = np.where(rows.served, hashes, 0)
    return fingerprints


def _distance(fingerprints: list[Array]) -> Distance | None:
    apart = [int(np.count_nonzero(one != other)) for one, other in combinations(fingerprints, 2)]
    if not apart:
        return None
    return {
        "min": min(apart),
        "mean": sum(apart) / len(apart),
        "max": max(apart),
        "strategies": len(fingerprints),
    }
