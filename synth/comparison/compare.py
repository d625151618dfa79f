"""`compare`: strategies side by side on one trick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import isqrt
from pathlib import Path
from typing import Any, TypedDict, cast

from synth.check.findings import FaultError
from synth.check.strategies import check_strategy
from synth.commands.end_picking import scan_end_picking
from synth.commands.judge import judge
from synth.commands.limit import limit
from synth.comparison.agreement import Entry, Measures, Pair, play_together
from synth.comparison.likeness import MOST_ROWS, Likeness, find_likenesses
from synth.comparison.matrix import Matrix, matrix_path, save_matrix
from synth.errors import OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.files.documents import trick_in
from synth.files.mappings import pairs_in, sizes_in
from synth.files.sources import (
    Source,
    TrickOptions,
    given,
    header_of,
    is_file,
    is_named,
    resolve_for,
    trick_for,
)
from synth.files.spreadsheets import every_option
from synth.files.user_strategy import UserStrategy
from synth.methods.question import GRACE, Question
from synth.methods.sizes import count_situations
from synth.model.procedure import Procedure
from synth.model.trick_strategy import TrickStrategy
from synth.printing.markup import Section
from synth.results import Result
from synth.runtime.extras import data_frame
from synth.runtime.watch import Progress, Watch
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import Conventions
from synth.support import has_fast_methods
from synth.trick import Trick
from synth.words import spell

MOST_COMPARED = 3 * 10**8
LIMIT_SECONDS = 3.0
"""The limit is a side figure here, so a slow one is left as a bracket."""


class Bounds(TypedDict):
    lower: int
    upper: int | None
    max_deck: int | None


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    """A measure that does not apply to a strategy is None."""

    trick: Trick
    hands: int
    limit: Bounds
    strategies: list[Measures]
    pairs: list[Pair]
    same: list[Likeness] | None
    """None if the valid strategies have too many rows to look."""
    reason: str | None
    output: Path | None = None

    @property
    def exit_status(self) -> int:
        return 3 if self.reason else 0

    def to_pandas(self) -> Any:
        """A row for each strategy."""
        return data_frame({**row, **every_option(self.trick.to_dict())} for row in self.strategies)

    def _sections(self) -> list[Section]:
        heads = ["name", "valid", "served", "max_deck", "note"]
        rows = [
            ["" if (value := row.get(head)) is None else str(value) for head in heads]
            for row in self.strategies
        ]
        return [Section(f"compare: {self.title}", heads, rows, range(2, 4))]

    def agreement(self) -> Matrix:
        """Above the diagonal, the share of hands with the same display; below, the same hidden cards."""
        count = (1 + isqrt(1 + 8 * len(self.pairs))) // 2 if self.pairs else 0
        names = [pair["a"] for pair in self.pairs[:1]] + [
            pair["b"] for pair in self.pairs[: count - 1]
        ]
        shares = [[1.0] * count for _ in names]
        for (a, b), pair in zip(combinations(range(count), 2), self.pairs, strict=True):
            shares[a][b], shares[b][a] = (
                pair["same_display"] / self.hands,
                pair["same_hidden"] / self.hands,
            )
        return Matrix(names, shares)


def compare(
    strategies: Sequence[Source] = (),
    trick: TrickOptions = None,
    *,
    conventions: Conventions | None = None,
    output: PathLike | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Compare strategies: by default two found ones, `found` and `ends`, and every construction.

    `output` gets the share of hands on which each pair agrees, as .csv, or as a .png, .svg or .pdf heat map.
    """
    path = None if output is None else matrix_path(output)
    watch, game = (
        Watch(time_limit, progress),
        _common_trick(strategies, trick, conventions or Conventions()),
    )
    if not has_fast_methods(game):
        raise SynthError(f"compare is not supported with {game}: it has only the general methods")
    seconds = min(LIMIT_SECONDS, watch.left / 4)
    bounds, hands = limit(game.hand, time_limit=seconds, **game.variants()), count_situations(game)
    rows, entries, pairs, same, reason = [], [], [], None, None
    for number, source in enumerate(strategies or _defaults(game), 1):
        name = str(source) if is_named(source) else f"strategy {number}"
        rows.append(row := _blank_row(name, hands, bounds.max_deck))
        try:
            if name == "end-picking":
                row |= _end_picking_row()
            elif name in ("found", "ends"):
                entries += _found(row, game, seed, watch)
            else:
                entries += _named(row, source, game, conventions or Conventions(), seed, watch)
        except OutOfTimeError as error:
            row |= {"valid": None, "note": (reason := str(error))}
    try:
        pairs = play_together(game, entries, watch) if hands <= MOST_COMPARED else []
        valid = [(entry.row["name"], entry.strategy) for entry in entries if entry.row["valid"]]
        same = find_likenesses(game, valid, watch) if hands * len(valid) <= MOST_ROWS else None
    except OutOfTimeError as error:
        reason = str(error)
    result = Comparison(
        command="compare",
        trick=game,
        seed=seed,
        hands=hands,
        limit={"lower": bounds.lower, "upper": bounds.upper, "max_deck": bounds.max_deck},
        strategies=rows,
        pairs=pairs,
        same=same,
        reason=reason,
        output=path,
    )
    if path:
        save_matrix(path, result.agreement())
    return result


def _defaults(trick: Trick) -> list[str]:
    has_ends = trick.hide is None and trick.chooser == "assistant" and trick.hidden <= 2
    ends = ["ends"] if has_ends and not trick.face_down else []
    return ["found", *ends, *CONSTRUCTIONS, "end-picking"]


def _common_trick(
    sources: Sequence[Source], trick: TrickOptions, conventions: Conventions
) -> Trick:
    if not {"deck", "hand"} <= given(trick).keys():
        for source in sources:
            if isinstance(source, TrickStrategy):
                return Trick.from_dict(given(source.trick) | given(trick))
            if isinstance(source, Mapping):
                return trick_for(sizes_in(pairs_in(source)) | given(trick), conventions)
            if path := is_file(source):
                return Trick.from_dict(given(trick_in(path, header_of(path, trick))) | given(trick))
    return trick_for(trick, conventions)


def _blank_row(name: str, hands: int, largest: int | None) -> Measures:
    unmeasured = "check served max_deck displays_used hidden_places size_bytes bits_passed note"
    row = cast(Measures, {"name": name, "valid": False, **dict.fromkeys(unmeasured.split())})
    return row | {"limit": largest, "situations": hands, "audience_choices": hands}


def _end_picking_row() -> Measures:
    """The standard game: nine cards and three picks. Its audience's choices lead to fewer situations."""
    works = scan_end_picking(range(2, 31), range(1, 15)).works
    standard = next(game for game in works if game["row"] == 9)
    picks = standard["picks"]
    return {
        "valid": None,
        "game": "end-picking",
        "check": "exhaustive",
        "limit": None,
        "situations": picks + 1,
        "audience_choices": 2**picks,
        "bits_passed": 0.0,
        "sizes_that_work": [[game["row"], game["picks"]] for game in works],
        "note": f"another game, with no assistant: {picks} picks from 9 cards force the {standard['forced']}",
    }


def _found(row: Measures, trick: Trick, seed: int, watch: Watch) -> list[Entry]:
    try:
        trick = replace(trick, hide="ends") if row["name"] == "ends" else trick
        watch.check_time()
        decision = judge("solve", Question(trick, seed, watch, wants_strategy=True, grace=GRACE))
    except TooLargeError as error:
        row |= {"valid": None, "note": str(error)}
        return []
    row |= {"served": decision.served, "check": decision.check}
    if not isinstance(decision.strategy, TrickStrategy):
        watch.check_time()
        row["valid"] = None if decision.reason else False
        row["note"] = decision.reason or "cannot do this deck: no such strategy exists"
        return []
    row |= {"valid": True, "max_deck": trick.deck, "size_bytes": decision.strategy.size()}
    return [Entry(row, decision.strategy)]


def _named(
    row: Measures,
    source: Source,
    trick: Trick,
    conventions: Conventions,
    seed: int,
    watch: Watch,
) -> list[Entry]:
    try:
        try:
            strategy = resolve_for(source, trick, conventions, watch)
        except FaultError as fault:
            row["note"] = str(fault)
            strategy = resolve_for(source, trick, conventions, watch, lenient=True)
    except FaultError:
        return []
    except SynthError as error:
        if row["name"] not in CONSTRUCTIONS or not (trick.variants() or row["name"] in FACE_DOWN):
            raise
        row["note"] = str(error)
        return []
    row["size_bytes"] = strategy.size() or None
    row["max_deck"] = strategy.largest_deck
    # A table that hides only some places is still a strategy where any place may be hidden.
    freer = trick.hide is None and trick.chooser == "assistant"
    if (replace(strategy.trick, hide=None) if freer else strategy.trick) != trick:
        row["note"] = f"cannot do this trick: it is for {strategy.trick}"
        return []
    try:
        checked = check_strategy(strategy, watch, seed, tally=True)
    except FaultError as fault:
        row |= {"check": "exhaustive", "note": row["note"] or str(fault)}
        return [] if isinstance(strategy, Procedure | UserStrategy) else [Entry(row, strategy)]
    row |= {"valid": checked.served == checked.hands and not row["note"], "check": checked.method}
    if checked.trusted and row["valid"]:
        row |= {"valid": None, "note": checked.trusted[0]}
    row["served"] = None if checked.method == "sampled" else checked.served
    if row["max_deck"] is not None and row["max_deck"] < trick.deck:
        row |= {
            "valid": False,
            "note": f"cannot do this deck: it reaches {spell(row['max_deck'])} cards",
        }
    return [Entry(row, strategy)]
