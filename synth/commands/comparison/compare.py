"""`compare`: strategies side by side on one trick.

Each strategy is first found or read, and checked, which starts its row of measures. Those that can
be played become contestants. They play every hand together, and the valid ones are then searched
for likenesses. A strategy that fails is no error here: its row says why.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import isqrt
from pathlib import Path
from typing import Any, TypedDict

from synth.commands.checking import check_strategy
from synth.commands.comparison.agreement import Contestant, Measures, Pair, play_together
from synth.commands.comparison.likeness import MOST_ROWS, Likeness, find_likenesses
from synth.commands.comparison.matrix import Matrix, matrix_path, save_matrix
from synth.commands.end_picking import scan_end_picking
from synth.commands.judge import judge
from synth.commands.limit import limit
from synth.commands.results import Result
from synth.commands.sources.mappings import pairs_in, sizes_in
from synth.commands.sources.resolve import (
    Source,
    TrickOptions,
    given,
    header_of,
    is_file,
    is_named,
    resolve_for,
    trick_for,
)
from synth.commands.sources.user_strategy import UserStrategy
from synth.errors import FaultError, OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.files.documents import trick_in
from synth.files.outputs import require_output
from synth.files.spreadsheets import every_option
from synth.model.procedure import Procedure
from synth.model.trick_strategy import TrickStrategy
from synth.printing.markup import Section
from synth.rules.support import has_fast_methods
from synth.rules.trick import Trick
from synth.runtime.extras import data_frame
from synth.runtime.watch import Progress, Watch
from synth.search.question import GRACE, Question
from synth.search.sizes import count_situations
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import Conventions
from synth.words import spell

MOST_COMPARED = 3 * 10**8
"""With more situations than this, the strategies are checked but not played together."""
LIMIT_SECONDS = 3.0
"""The limit is a side figure here, so a slow one is left as a bracket."""


class Bounds(TypedDict):
    lower: int
    upper: int | None
    max_deck: int | None


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    """The result of `compare`. A measure that does not apply to a strategy is None."""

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
        """Return a DataFrame with a row for each strategy."""
        return data_frame({**row, **every_option(self.trick.to_dict())} for row in self.strategies)

    def _sections(self) -> list[Section]:
        heads = ["name", "valid", "served", "max_deck", "note"]
        rows = []
        for measures in self.strategies:
            values = [measures.get(head) for head in heads]
            rows.append(["" if value is None else str(value) for value in values])
        return [Section(f"compare: {self.title}", heads, rows, range(2, 4))]

    def agreement(self) -> Matrix:
        """Return the shares of the hands on which each pair agrees.

        Above the diagonal they make the same display, and below it they hide the same cards.
        """
        if not self.pairs:
            return Matrix([], [])
        # Of n strategies there are n(n-1)/2 pairs, and the first n-1 pair one with all the others.
        count = isqrt(2 * len(self.pairs)) + 1
        names = [self.pairs[0]["a"]] + [pair["b"] for pair in self.pairs[: count - 1]]
        shares = [[1.0] * count for _ in names]
        for (a, b), pair in zip(combinations(range(count), 2), self.pairs, strict=True):
            shares[a][b] = pair["same_display"] / self.hands
            shares[b][a] = pair["same_hidden"] / self.hands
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

    `output` gets the share of hands on which each pair agrees, as .csv, or as a heat map in
    .png, .svg or .pdf.
    """
    path = None if output is None else matrix_path(output)
    if path:
        require_output(path, list(strategies))
    watch = Watch(time_limit, progress)
    conventions = conventions or Conventions()
    game = _common_trick(strategies, trick, conventions)
    if not has_fast_methods(game):
        raise SynthError(f"compare is not supported with {game}: it has only the general methods")
    bounds = limit(game.hand, time_limit=min(LIMIT_SECONDS, watch.left / 4), **game.variants())
    hands = count_situations(game)

    rows = []
    contestants = []
    reason = None
    for number, source in enumerate(strategies or _defaults(game), 1):
        name = str(source) if is_named(source) else f"strategy {number}"
        row = _blank_row(name, hands, bounds.max_deck)
        rows.append(row)
        contestant = None
        try:
            if name == "end-picking":
                row |= _end_picking_row()
            elif name in ("found", "ends"):
                contestant = _enter_by_search(row, game, seed, watch)
            else:
                strategy = _read(row, source, game, conventions, watch)
                if strategy is not None:
                    contestant = _enter_by_check(row, strategy, game, seed, watch)
        except OutOfTimeError as error:
            reason = str(error)
            row |= {"valid": None, "note": reason}
        if contestant is not None:
            contestants.append(contestant)

    pairs = []
    same = None
    try:
        if hands <= MOST_COMPARED:
            pairs = play_together(game, contestants, watch)
        valid = [(row["name"], strategy) for row, strategy in contestants if row["valid"]]
        if hands * len(valid) <= MOST_ROWS:
            same = find_likenesses(game, valid, watch)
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
    can_hide_ends = trick.hide is None and trick.chooser == "assistant" and trick.hidden <= 2
    searches = ["found", "ends"] if can_hide_ends and not trick.face_down else ["found"]
    return [*searches, *CONSTRUCTIONS, "end-picking"]


def _common_trick(
    sources: Sequence[Source], trick: TrickOptions, conventions: Conventions
) -> Trick:
    """Return the trick given. If that lacks a size, the first strategy that has one supplies it."""
    options = given(trick)
    if "deck" not in options or "hand" not in options:
        for source in sources:
            if isinstance(source, TrickStrategy):
                return Trick.from_dict(given(source.trick) | options)
            if isinstance(source, Mapping):
                return trick_for(sizes_in(pairs_in(source)) | options, conventions)
            if path := is_file(source):
                stated = trick_in(path, header_of(path, trick))
                return Trick.from_dict(given(stated) | options)
    return trick_for(trick, conventions)


def _blank_row(name: str, hands: int, largest: int | None) -> Measures:
    return Measures(
        name=name,
        valid=False,
        check=None,
        served=None,
        max_deck=None,
        displays_used=None,
        hidden_places=None,
        size_bytes=None,
        bits_passed=None,
        note=None,
        limit=largest,
        situations=hands,
        audience_choices=hands,
    )


def _end_picking_row() -> Measures:
    """Describe the standard game, with nine cards.

    Its audience has many choices, but only the number of picks from the right makes a situation.
    """
    works = scan_end_picking(range(2, 31), range(1, 15)).works
    standard = next(game for game in works if game["row"] == 9)
    picks = standard["picks"]
    force = f"{picks} picks from 9 cards force the {standard['forced']}"
    return {
        "valid": None,
        "game": "end-picking",
        "check": "exhaustive",
        "limit": None,
        "situations": picks + 1,
        "audience_choices": 2**picks,
        "bits_passed": 0.0,
        "sizes_that_work": [[game["row"], game["picks"]] for game in works],
        "note": f"another game, with no assistant: {force}",
    }


def _enter_by_search(row: Measures, trick: Trick, seed: int, watch: Watch) -> Contestant | None:
    """Search for the strategy `found`, or for `ends`, which hides only the lowest or highest card."""
    if row["name"] == "ends":
        trick = replace(trick, hide="ends")
    watch.check_time()
    try:
        decision = judge("solve", Question(trick, seed, watch, wants_strategy=True, grace=GRACE))
    except TooLargeError as error:
        row |= {"valid": None, "note": str(error)}
        return None
    row |= {"served": decision.served, "check": decision.check}
    if not isinstance(decision.strategy, TrickStrategy):
        watch.check_time()
        row["valid"] = None if decision.reason else False
        row["note"] = decision.reason or "cannot do this deck: no such strategy exists"
        return None
    row |= {"valid": True, "max_deck": trick.deck, "size_bytes": decision.strategy.size()}
    return Contestant(row, decision.strategy)


def _read(
    row: Measures, source: Source, trick: Trick, conventions: Conventions, watch: Watch
) -> TrickStrategy | None:
    """Read a strategy, leniently if it has a fault. Note in its row what is wrong with it."""
    try:
        try:
            return resolve_for(source, trick, conventions, watch)
        except FaultError as fault:
            row["note"] = str(fault)
            return resolve_for(source, trick, conventions, watch, lenient=True)
    except FaultError:
        return None
    except SynthError as error:
        # A construction may well be for another variant. Anything else is the user's mistake.
        name = row["name"]
        if name in CONSTRUCTIONS and (trick.variants() or name in FACE_DOWN):
            row["note"] = str(error)
            return None
        raise


def _enter_by_check(
    row: Measures, strategy: TrickStrategy, trick: Trick, seed: int, watch: Watch
) -> Contestant | None:
    """Check a strategy that was given. Even an invalid one is entered, if it can be played."""
    row["size_bytes"] = strategy.size() or None
    row["max_deck"] = strategy.largest_deck
    if not _is_for(strategy, trick):
        row["note"] = f"cannot do this trick: it is for {strategy.trick}"
        return None
    try:
        checked = check_strategy(strategy, watch, seed=seed, tally=True)
    except FaultError as fault:
        row |= {"check": "exhaustive", "note": row["note"] or str(fault)}
        runs_code = isinstance(strategy, Procedure | UserStrategy)
        return None if runs_code else Contestant(row, strategy)
    row["valid"] = checked.served == checked.hands and not row["note"]
    row["check"] = checked.check
    row["served"] = None if checked.check == "sampled" else checked.served
    if checked.unchecked and row["valid"]:
        row |= {"valid": None, "note": checked.unchecked[0]}
    reach = row["max_deck"]
    if reach is not None and reach < trick.deck:
        row |= {"valid": False, "note": f"cannot do this deck: it reaches {spell(reach)} cards"}
    return Contestant(row, strategy)


def _is_for(strategy: TrickStrategy, trick: Trick) -> bool:
    """One that hides only some places is still a strategy where the assistant may hide any."""
    if trick.hide is None and trick.chooser == "assistant":
        return replace(strategy.trick, hide=None) == trick
    return strategy.trick == trick
