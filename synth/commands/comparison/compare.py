"""`compare`: strategies side by side on one game.

Each strategy is first found or read, and checked, which starts its row of measures. Those that can
be played become contestants. They play every hand together, and the valid ones are then searched
for likenesses. A strategy that fails is no error here: its row says why.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import isqrt
from pathlib import Path
from typing import Any

from synth.commands.comparison.agreement import Pair, play_together
from synth.commands.comparison.arena import Arena, Bounds, Contestant, Measures
from synth.commands.comparison.games import GameArena
from synth.commands.comparison.likeness import Likeness
from synth.commands.comparison.matrix import Matrix, matrix_path, save_matrix
from synth.commands.comparison.tricks import TrickArena, common_trick
from synth.commands.end_picking import scan_end_picking
from synth.commands.judge import judge
from synth.commands.results import Result, naming
from synth.commands.sources.resolve import Source, TrickOptions, is_file, is_named, own_game_in
from synth.errors import OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.files.documents import game_named_in
from synth.files.headers import read_header
from synth.files.outputs import require_output
from synth.files.spreadsheets import every_option
from synth.model.strategy import GameStrategy
from synth.printing.markup import Section
from synth.rules.game import Game
from synth.rules.guard.loading import game_of_file
from synth.rules.loading import is_game_source
from synth.rules.trick import as_trick
from synth.runtime.extras import data_frame
from synth.runtime.watch import Progress, Watch
from synth.search.question import GRACE, Question
from synth.strategies.cards import Conventions

MOST_COMPARED = 3 * 10**8
"""With more situations than this, the strategies are checked but not played together."""
LIMIT_SECONDS = 3.0
"""The limit is a side figure here, so a slow one is left as a bracket."""


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    """The result of `compare`. A measure that does not apply to a strategy is None."""

    hands: int
    limit: Bounds | None
    """None if the game has no largest deck."""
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
        options = self.game["set"] if self.game else every_option(self.to_json()["trick"])
        return data_frame({**row, **options} for row in self.strategies)

    def _sections(self) -> list[Section]:
        heads = ["name", "valid", "served", "max_deck", "note"]
        rows = []
        for measures in self.strategies:
            values = [measures.get(head) for head in heads]
            rows.append(["" if value is None else str(value) for value in values])
        return [Section(f"compare: {self.title}", heads, rows, range(2, 4))]

    def agreement(self) -> Matrix:
        """Return the shares of the hands on which each pair agrees.

        Above the diagonal they make the same display, and below it they hide the same cards, if any.
        """
        if not self.pairs:
            return Matrix([], [])
        # Of n strategies there are n(n-1)/2 pairs, and the first n-1 pair one with all the others.
        count = isqrt(2 * len(self.pairs)) + 1
        names = [self.pairs[0]["a"]] + [pair["b"] for pair in self.pairs[: count - 1]]
        shares = [[1.0] * count for _ in names]
        for (a, b), pair in zip(combinations(range(count), 2), self.pairs, strict=True):
            shares[a][b] = pair["same_display"] / self.hands
            same_hidden = pair["same_hidden"]
            shares[b][a] = shares[a][b] if same_hidden is None else same_hidden / self.hands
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
    """Compare strategies: by default found ones, and every construction that can play the game.

    `output` gets the share of hands on which each pair agrees, as .csv, or as a heat map in
    .png, .svg or .pdf.
    """
    if not isinstance(strategies, Iterable):
        raise SynthError("compare takes a list of strategies first: give a game as trick=")
    path = None if output is None else matrix_path(output)
    if path:
        require_output(path, list(strategies))
    watch = Watch(time_limit, progress)
    conventions = conventions or Conventions()
    arena: Arena
    if game := _own_game(strategies, trick):
        arena = GameArena(game, conventions, seed, watch)
    else:
        arena = TrickArena(common_trick(strategies, trick, conventions), conventions, seed, watch)
    bounds = arena.limit(min(LIMIT_SECONDS, watch.left / 4))
    hands = arena.hands

    rows = []
    contestants = []
    reason = None
    for number, source in enumerate(strategies or arena.defaults(), 1):
        name = str(source) if is_named(source) else f"strategy {number}"
        row = _blank_row(name, hands, bounds["max_deck"] if bounds else None)
        rows.append(row)
        contestant = None
        try:
            if name == "end-picking":
                row |= _end_picking_row()
            elif to_search := arena.game_to_search(name):
                contestant = _enter_by_search(row, to_search, seed, watch)
            else:
                contestant = arena.enter(row, source)
        except OutOfTimeError as error:
            reason = str(error)
            row |= {"valid": None, "note": reason}
        if contestant is not None:
            contestants.append(contestant)

    pairs = []
    same = None
    try:
        if hands <= MOST_COMPARED:
            pairs = play_together(arena, contestants)
        valid = [contestant for contestant in contestants if contestant.row["valid"]]
        same = arena.likenesses(valid, _identical(valid, pairs, hands))
    except OutOfTimeError as error:
        reason = str(error)

    result = Comparison(
        command="compare",
        **naming(arena.game),
        seed=seed,
        hands=hands,
        limit=bounds,
        strategies=rows,
        pairs=pairs,
        same=same,
        reason=reason,
        output=path,
    )
    if path:
        save_matrix(path, result.agreement())
    return result


def _own_game(sources: Sequence[Source], trick: TrickOptions) -> Game | None:
    """Return the game, unless it is Cheney's. The first strategy that states one supplies its settings."""
    if as_trick(trick) or isinstance(trick, Game):
        return own_game_in(trick)
    for source in sources:
        if isinstance(source, GameStrategy) and source.game and not trick:
            return own_game_in(source.game)
        path = is_file(source)
        is_stating = path and path.suffix.lower() != ".csv" and path.is_file()
        if path and is_stating and (stated := game_named_in(path, read_header(path))):
            return game_of_file(path, stated, trick if is_game_source(trick) else None)
        if is_stating:
            break
    return own_game_in(trick)


def _identical(valid: list[Contestant], pairs: list[Pair], hands: int) -> list[Likeness]:
    """Link each valid strategy to the first earlier one that makes all the same moves."""
    names = {contestant.row["name"] for contestant in valid}
    first: dict[str, Likeness] = {}
    for pair in pairs:
        if pair["same_display"] == hands and {pair["a"], pair["b"]} <= names:
            first.setdefault(
                pair["b"], Likeness(a=pair["a"], b=pair["b"], up_to="nothing", relabelling=None)
            )
    return list(first.values())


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


def _enter_by_search(row: Measures, game: Game, seed: int, watch: Watch) -> Contestant | None:
    """Search for the strategy `found`, or for `ends`, which hides only the lowest or highest card."""
    watch.check_time()
    try:
        decision = judge("solve", Question(game, seed, watch, wants_strategy=True, grace=GRACE))
    except TooLargeError as error:
        row |= {"valid": None, "note": str(error)}
        return None
    row |= {"served": decision.served, "check": decision.check}
    if decision.strategy is None:
        watch.check_time()
        row["valid"] = None if decision.reason else False
        row["note"] = decision.reason or "cannot do this deck: no such strategy exists"
        return None
    has_a_deck = decision.trick or decision.cards_drawn
    row |= {"valid": True, "size_bytes": decision.strategy.size() or None}
    row["max_deck"] = getattr(game, "deck", None) if has_a_deck else None
    return Contestant(row, decision.strategy)
