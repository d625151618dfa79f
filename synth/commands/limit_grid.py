"""`limit` over ranges: of the options of a trick, or of the settings of a card game."""

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any, NamedTuple, cast

from synth.commands.limit import limit, limit_card_game, not_tried
from synth.commands.limit_game import Skipped, as_label, row_of_game
from synth.commands.results import NOT_IN_JSON, Limit, Result
from synth.commands.sources.given import Given, read_given
from synth.commands.sources.resolve import Source
from synth.errors import GivenEvidenceError, Interrupted, NoGameError, SynthError, TooLargeError
from synth.files.documents import Json
from synth.files.game_cases import axes_in, family_name
from synth.files.game_source import load_game
from synth.files.spreadsheets import every_option
from synth.printing.entries import LimitEntry
from synth.printing.markup import Section
from synth.printing.pivot import Conjecture, Pivot
from synth.rules.about import GameName
from synth.rules.card_game import CardGame
from synth.rules.game import Game
from synth.rules.trick import Trick
from synth.runtime.extras import data_frame
from synth.runtime.watch import Progress, Watch
from synth.words import spell

MOST_CELLS = 10_000


@dataclass(frozen=True, kw_only=True)
class LimitGrid(Result):
    """The result of `limit_grid`, and of `limit` on a card game with ranges of its settings."""

    axes: dict[str, list[Any]]
    results: list[Limit] = field(metadata=NOT_IN_JSON)
    skipped: list[Skipped]
    """The cells that are no trick, or are too large, each with the reason."""
    entries: list[LimitEntry] = field(metadata=NOT_IN_JSON, repr=False)
    """Every cell, in the grid's order."""
    chosen: list[dict[str, Any]] = field(default_factory=list, metadata=NOT_IN_JSON, repr=False)
    """The options that gave each of the results."""

    @property
    def exit_status(self) -> int:
        return 3 if any(cell.exit_status == 3 for cell in self.results) else 0

    def to_json(self) -> Json:
        results = [cell.to_json() for cell in self.results]
        return {**super().to_json(), "conjectures": self.conjectures, "results": results}

    @property
    def conjectures(self) -> list[Conjecture]:
        """Closed forms that fit a row of limits, each with its hands, and its source if it is known."""
        return pivot_of(self).conjectures()

    def table(
        self,
        format: str = "markdown",
        *,
        rows: str | Sequence[str] | None = None,
        columns: str | None = None,
    ) -> str:
        """Write the grid as `csv`, `markdown`, `latex` or `bfile`."""
        return pivot_of(self, rows, columns).written(format)

    def to_pandas(self) -> Any:
        """Return a DataFrame with a row for each cell that has a result."""
        keys = ("lower", "upper", "max_deck", "tight", "check", "reason")
        if self.game:
            return data_frame(
                row_of_game(settings, {key: getattr(cell, key) for key in (*keys, "unbounded")})
                for settings, cell in zip(self.chosen, self.results, strict=True)
            )
        return data_frame(
            every_option(cell.trick.to_dict(deck=False)) | {key: getattr(cell, key) for key in keys}
            for cell in self.results
            if cell.trick
        )

    def _sections(self) -> list[Section]:
        return pivot_of(self).sections()


def pivot_of(
    grid: LimitGrid, rows: str | Sequence[str] | None = None, columns: str | None = None
) -> Pivot:
    game = grid.game["name"].rpartition(":")[2] if grid.game else None
    return Pivot(grid.entries, rows, columns, game)


class _Cells(NamedTuple):
    """How the cells of one grid are worked out."""

    game: GameName | None
    make: Callable[[dict[str, Any]], Game]
    """Takes the options of a cell."""
    find_limit: Callable[[Any, float | None, Given], Limit]
    """Takes what `make` gave, a time limit, and the evidence that was given about it."""
    skips: tuple[type[SynthError], ...]
    """The errors that leave one cell empty. Any other ends the whole grid."""
    label: Callable[[Any], Any] = lambda value: value
    """Gives the value of an option as the grid shows it."""


def limit_grid(
    *,
    seed: int = 0,
    time_limit: float | None = None,
    start: Source | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> LimitGrid:
    """Run `limit` for each combination of the options that are ranges or lists.

    The time limit is for all the cells together. Each in turn may take half of what is left.
    Each starts from the evidence in `start` that is about it, even when no time is left.

    >>> [cell.max_deck for cell in limit_grid(hand=range(3, 6), hidden=2).results]
    [4, 7, 14]
    """

    def find_limit(trick: Trick, seconds: float | None, given: Given) -> Limit:
        return limit(trick.hand, seed=seed, time_limit=seconds, start=given, **trick.variants())

    cells = _Cells(None, lambda cell: Trick.from_dict(cell, deck=False), find_limit, (SynthError,))
    axes = {name: list(values) for name, values in options.items() if _is_axis(values)}
    return _fill(cells, options, axes, seed, time_limit, progress, read_given(start))


def card_game_grid(
    kind: type[CardGame],
    settings: Mapping[str, Any],
    seed: int = 0,
    time_limit: float | None = None,
    progress: Progress | None = None,
    start: Source | None = None,
) -> LimitGrid:
    """Find the largest deck of a card game for each combination of the settings that are ranges."""

    def make(cell: dict[str, Any]) -> Game:
        return cast(CardGame, load_game(kind, **cell)).with_deck(1)

    def find_limit(game: Any, seconds: float | None, given: Given) -> Limit:
        return limit_card_game(
            game.rules, seed=seed, time_limit=seconds, start=given, progress=progress
        )

    skips = (TooLargeError, NoGameError)
    cells = _Cells(family_name(kind, settings), make, find_limit, skips, as_label)
    return _fill(
        cells, dict(settings), axes_in(settings), seed, time_limit, progress, read_given(start)
    )


def _fill(
    cells: _Cells,
    options: dict[str, Any],
    axes: dict[str, Any],
    seed: int,
    time_limit: float | None,
    progress: Progress | None,
    given: Given,
) -> LimitGrid:
    """Work out each cell in turn. After Ctrl-C or the time limit, the rest are left open."""
    count = prod(map(len, axes.values()))
    if count > MOST_CELLS:
        raise TooLargeError(
            f"too large: the grid has {spell(count)} cells, and the most is {MOST_CELLS:,}"
        )
    choices = [options | dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    if given.named:
        given.require_use(_games_of(cells, choices))
    watch = Watch(time_limit, progress)
    grid = LimitGrid(
        command="limit",
        game=cells.game,
        axes={name: list(map(cells.label, values)) for name, values in axes.items()},
        seed=seed,
        results=[],
        skipped=[],
        entries=[],
    )
    interrupted = False
    for done, cell in enumerate(choices):
        labels = {name: cells.label(value) for name, value in cell.items()}
        game = None
        result = None
        try:
            game = cells.make(cell)
            share = given.about(game)
            if interrupted:
                result = not_tried(game, seed, "interrupted")
            elif watch.left <= 0 and not share.leads:
                result = not_tried(game, seed, f"the time limit of {time_limit:g} s ran out")
            else:
                watch.untimed().tick("finding limits", done, count)
                is_last = done == count - 1
                result = cells.find_limit(game, watch.share(1 if is_last else 1 / 2), share)
        except GivenEvidenceError:
            raise
        except cells.skips as error:
            grid.skipped.append(Skipped(options=labels, reason=str(error)))
            if isinstance(error, NoGameError):
                game = None
        except KeyboardInterrupt as interrupt:
            interrupted = True
            result = getattr(interrupt, "result", None)  # An Interrupted holds the bounds so far.
        if isinstance(result, Limit):
            grid.results.append(result)
            grid.chosen.append(labels)
            grid.entries.append(_entry_for(labels, result))
        else:
            grid.entries.append(LimitEntry(labels, lower=None if game is None else 0))

    if interrupted:
        raise Interrupted(grid)
    if not grid.results:
        raise SynthError(grid.skipped[0]["reason"] if grid.skipped else "the grid is empty")
    return grid


def _games_of(cells: _Cells, choices: Iterable[dict[str, Any]]) -> list[Game]:
    """Make the game of each cell that has one."""
    games = []
    for cell in choices:
        with contextlib.suppress(*cells.skips):
            games.append(cells.make(cell))
    return games


def _entry_for(options: dict[str, Any], cell: Limit) -> LimitEntry:
    trusted = bool(cell.trusted)
    return LimitEntry(
        options, cell.lower, cell.upper, cell.tight, trusted, unbounded=cell.unbounded
    )


def _is_axis(values: object) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str)
