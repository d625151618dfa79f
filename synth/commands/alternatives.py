"""`alternatives`: several distinct strategies for one trick. The sample is not uniform."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypedDict

import numpy as np

from synth.commands.judge import judge
from synth.commands.saving import save_strategy
from synth.commands.solve import decide
from synth.errors import CrashError, OutOfTimeError, SynthError
from synth.files.disk import PathLike, check_writable, make_folder
from synth.game import Verdict
from synth.methods import require_trick
from synth.methods.evidence import Evidence, Question
from synth.methods.matching.enumeration import Relabellings, every_strategy
from synth.methods.matching.sizing import require_room
from synth.methods.orbits.decide import count_situations
from synth.model.build import table_of, usable_graph
from synth.model.capacity import Capacities
from synth.model.ranking import Array, hands_of
from synth.model.table import Table
from synth.results import Result
from synth.runtime.watch import Progress, Watch
from synth.trick import Trick

MOST_JSON_ROWS, MOST_LISTED_ROWS = 200_000, 20_000_000
KNOWN = "hidden chooser layout rotations secret copies hide swaps swap_kind jokers"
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
    complete: bool = False
    files: list[Path] = field(default_factory=list)
    distance: Distance | None = None
    check: str | None = None
    reason: str | None = None

    @property
    def exit_status(self) -> int:
        return 3 if self.reason else self.verdict.exit_status


def alternatives(
    trick: Trick,
    count: int,
    output: PathLike,
    *,
    up_to_relabelling: bool = False,
    seed: int = 0,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Alternatives:
    """Write `count` distinct, checked strategies into a folder, or all of them if there are fewer."""
    if count < 1:
        raise SynthError(f"--count must be at least 1, not {count}")
    require_trick(trick, KNOWN, "alternatives")
    if up_to_relabelling and not trick.relabelling_preserves:
        raise SynthError(
            "--up-to-relabelling is not supported with --hide, which relabelling breaks"
        )
    watch, folder = Watch(time_limit, progress), Path(output)
    question = Question(trick, seed, watch)
    whole, hands = decide(question), count_situations(trick)
    result = Alternatives(
        command="alternatives", trick=trick, seed=seed, verdict=whole.verdict, hands=hands
    )
    if whole.verdict != Verdict.POSSIBLE:
        return replace(
            result, complete=whole.reason is None, check=whole.check, reason=whole.reason
        )
    engine, capacities = require_room(trick, "auto", listed_bytes=2).name, question.capacities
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
            lambda _: Evidence(engine, strategy=table),
        )
        files.append(folder / f"strategy-{len(known):0{len(str(count))}}{suffix}")
        save_strategy(files[-1], table, watch)
        if len(measured) < min(MOST_MEASURED, max(2, MOST_MEASURED_ROWS // len(prints))):
            measured.append(prints)
        watch.tick("finding strategies", len(known), count)
        return True

    try:
        repeats, draws = 0, _draws(trick, capacities, seed, watch)
        while len(known) < count and repeats < PATIENCE:
            repeats = 0 if keep(next(draws)) else repeats + 1
        if len(known) < count:
            complete = not any(
                keep(t) and len(known) == count for t in every_strategy(trick, watch)
            )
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


def _draws(trick: Trick, capacities: Capacities, seed: int, watch: Watch) -> Iterator[Table]:
    engine, random = require_room(trick, "auto"), np.random.default_rng(seed)
    graph = usable_graph(capacities)
    ends = graph.listed().ends if graph.rows <= MOST_LISTED_ROWS else None
    while True:
        matching = engine.search(graph, int(random.integers(2**31)), watch)[0]
        if matching is None or matching.crowded is not None:
            raise CrashError("an engine found no strategy for a possible trick, which is a bug")
        codes = matching.codes.astype(np.int64) if ends is not None else matching.codes
        if ends is not None:
            # Engines deal out the first orders, so turn each shown set's orders round at random.
            rows = np.flatnonzero(codes)
            order, option = np.divmod(codes[rows] - 1, graph.width)
            orders = np.clip(graph.capacity, 1, max(720, int(order.max()) + 1))
            sets = ends[rows, option]
            codes[rows] = (
                1 + (order + random.integers(orders)[sets]) % orders[sets] * graph.width + option
            )
        yield table_of(trick, codes, capacities, watch)


def _fingerprints(table: Table) -> Array:
    """A hash of each row's display. Tables whose hashes differ are certainly distinct."""
    prints = np.empty(len(table.codes), np.uint32)
    weights = np.random.default_rng(0).integers(2**63, size=2 * table.trick.places, dtype=np.uint64)
    for start, hands in hands_of(table.trick).blocks(table.trick.slots):
        rows, first = table.rows_of(start, hands), start * table.trick.slots
        laid = np.vstack([rows.show + 1, rows.turns.astype(int)]).astype(np.uint64)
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
