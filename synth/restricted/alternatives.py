"""`alternatives`: several distinct strategies for one trick."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypedDict

import numpy as np

from synth.check.plays import as_seen
from synth.check.table_rules import TableRules
from synth.commands.judge import judge
from synth.commands.saving import save_strategy
from synth.commands.solve import beside_the_whole_game
from synth.errors import OutOfTimeError, SynthError
from synth.files.disk import PathLike, check_writable, make_folder
from synth.game import Verdict
from synth.methods.evidence import Found
from synth.methods.matching.sizing import require_room
from synth.methods.question import Question
from synth.methods.restrictions import Pin, Restrictions
from synth.methods.sizes import count_situations
from synth.model.ranking import Array, hands_of
from synth.model.table import Table
from synth.restricted.enumeration import Relabellings
from synth.restricted.family import family_of
from synth.restricted.pins import constraints_in
from synth.results import Result
from synth.runtime.watch import Progress, Watch
from synth.strategies.cards import Conventions
from synth.support import MATCHING, ONE_ROW_A_DISPLAY, require_trick
from synth.trick import Trick

MOST_JSON_ROWS = 200_000
PATIENCE = 10
"""After so many repeats in a row, strategies are scarce enough to list."""
MOST_MEASURED, MOST_MEASURED_ROWS = 200, 5 * 10**8


class Distance(TypedDict):
    min: int
    mean: float
    max: int
    strategies: int


@dataclass(frozen=True, kw_only=True)
class Alternatives(Result):
    """`complete` says that there are no others. `distance` is in rows with different displays."""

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
    watch, folder = Watch(time_limit, progress), Path(output)
    question, hands = Question(trick, seed, watch), count_situations(trick)
    restricted = replace(question, restrictions=restrictions, wants_strategy=bool(restrictions))
    whole = beside_the_whole_game(judge("solve", restricted), restricted)
    result = Alternatives(
        command="alternatives",
        trick=trick,
        seed=seed,
        verdict=whole.verdict,
        hands=hands,
        scope=whole.scope,
    )
    if whole.verdict != Verdict.POSSIBLE:
        return replace(
            result,
            complete=whole.reason is None,
            check=whole.check,
            reason=whole.reason,
            explanation=whole.explanation,
            trusted=whole.trusted,
        )
    engine = whole.engine if symmetry else require_room(trick, "auto", listed_bytes=2).name
    group = Relabellings(trick, hands + (whole.displays or 0)) if up_to_relabelling else None
    files: list[Path] = []
    complete, reason = False, None
    make_folder(folder)
    suffix = ".json" if hands <= MOST_JSON_ROWS else ".npz"
    check_writable(folder / f"strategy{suffix}", min(count, 1000) * hands)
    known: set[bytes] = set()
    measured: list[Array] = []

    def keep(table: Table) -> bool:
        prints = _fingerprints(table)
        identity = group.lowest_form(table) if group else hashlib.sha256(prints.data).digest()
        if identity in known:
            return False
        known.add(identity)
        judge(
            "solve",
            replace(question, watch=watch.untimed()),
            lambda _: Found(engine=engine, strategy=table),
        )
        files.append(folder / f"strategy-{len(known):0{len(str(count))}}{suffix}")
        save_strategy(files[-1], table, watch, conventions)
        if len(measured) < min(MOST_MEASURED, max(2, MOST_MEASURED_ROWS // len(prints))):
            measured.append(prints)
        watch.tick("finding strategies", len(known), count)
        return True

    try:
        repeats, family = 0, family_of(question, bool(symmetry), constraints, uniform, count)
        # Classes of relabellings differ in size, so they do not come equally often.
        result = replace(result, uniform=family.uniform and not group)
        while len(known) < count and repeats < PATIENCE * (1 + family.uniform * len(known)):
            repeats = 0 if keep(next(family.draws)) else repeats + 1
        if len(known) < count:
            complete = not any(keep(t) and len(known) == count for t in family.everything())
    except OutOfTimeError as error:
        reason = str(error)
    return replace(
        result,
        engine=engine,
        files=files,
        complete=complete,
        reason=reason,
        count=len(files),
        check="exhaustive",
        distance=_distance(measured),
    )


def _fingerprints(table: Table) -> Array:
    """A hash of each row's display. Tables whose hashes differ are certainly distinct."""
    prints = np.empty(hands_of(table.trick).count * table.trick.slots, np.uint32)
    rules = TableRules(table.trick)
    weights = np.random.default_rng(0).integers(2**63, size=2 * table.trick.places, dtype=np.uint64)
    for start, hands in hands_of(table.trick).blocks(table.trick.slots):
        rows, first = table.rows_of(start, hands), start * table.trick.slots
        laid = (np.array(as_seen(rules, [*rows.show, *rows.turns.astype(int)])) + 1).astype(
            np.uint64
        )
        prints[first : first + len(rows)] = (weights @ laid >> np.uint64(32)) * rows.served
    return prints


def _distance(prints: list[Array]) -> Distance | None:
    apart = [int(np.count_nonzero(a != b)) for i, a in enumerate(prints) for b in prints[:i]]
    if not apart:
        return None
    return {
        "min": min(apart),
        "mean": sum(apart) / len(apart),
        "max": max(apart),
        "strategies": len(prints),
    }
