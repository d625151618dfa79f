"""Work through a grid of options within one time limit, and the two results that this gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, cast

from synth.commands.results import NOT_IN_JSON, Limit, Result
from synth.errors import GivenEvidenceError, NoGameError, SynthError, TooLargeError
from synth.files.documents import Json
from synth.files.spreadsheets import every_option
from synth.printing.entries import Entry, LimitEntry, VerdictEntry
from synth.printing.formulas import Conjecture, Further
from synth.printing.markup import Section
from synth.printing.pivot import Pivot
from synth.printing.prose import Theorem
from synth.rules.game import Game, Verdict
from synth.rules.grids import choices_of
from synth.rules.notation import text_of
from synth.rules.values import are_values
from synth.runtime.extras import data_frame
from synth.runtime.watch import Watch
from synth.words import spell

MOST_CELLS = 10_000


class Skipped(TypedDict):
    """A cell that was passed over, and why."""

    options: dict[str, Any]
    reason: str


class GridCell(NamedTuple):
    """What became of one cell."""

    options: dict[str, Any]
    """All that were given, as a table shows them."""
    result: Any = None
    reason: str | None = None
    """Why it has no result."""
    is_a_game: bool = True
    is_skipped: bool = False


def over_grid(
    options: Mapping[str, Any],
    axes: Mapping[str, Any],
    make: Callable[[dict[str, Any]], Game],
    work: Callable[[Any, float | None, str | None], Any],
    watch: Watch,
    skips: tuple[type[SynthError], ...] = (TooLargeError, NoGameError),
) -> tuple[list[GridCell], bool]:
    """Work out each cell in turn. Also say whether Ctrl-C was pressed.

    `make` takes a cell's options. `work` takes that game and its seconds, which are half of what
    is left. After Ctrl-C or the time limit, it is given the reason for which no search may start.
    An error among `skips` leaves one cell empty, and any other ends the whole grid.
    """
    count = prod(map(len, axes.values()))
    if count > MOST_CELLS:
        raise TooLargeError(
            f"too large: the grid has {spell(count)} cells, and the most is {MOST_CELLS:,}"
        )
    cells = []
    interrupted = False
    for done, choice in enumerate(choices_of(axes)):
        given = {**options, **choice}
        cell = GridCell({name: as_label(value) for name, value in given.items()})
        stop = "interrupted" if interrupted else None
        if watch.left <= 0:
            stop = stop or f"the time limit of {watch.time_limit:g} s ran out"
        game = None
        try:
            game = make(given)
            watch.untimed().tick("going through the grid", done, count)
            result = work(game, watch.share(1 if done == count - 1 else 1 / 2), stop)
            cell = cell._replace(result=result, reason=None if result is not None else stop)
        except GivenEvidenceError:
            raise
        except skips as error:
            is_a_game = isinstance(error, TooLargeError) or (
                game is not None and not isinstance(error, NoGameError)
            )
            cell = cell._replace(reason=str(error), is_a_game=is_a_game, is_skipped=True)
        except KeyboardInterrupt as interrupt:
            interrupted = True
            result = getattr(interrupt, "result", None)  # An Interrupted holds the bounds so far.
            cell = cell._replace(result=result, reason="interrupted")
        cells.append(cell)
    return cells, interrupted


def as_label(value: Any) -> Any:
    """Give a value as a table and JSON can hold it. In Python a setting may be any object."""
    if isinstance(value, bool | str | float | None):
        return value
    if isinstance(value, Integral):
        return int(value)
    return text_of(value) if are_values([value]) else getattr(value, "__name__", repr(value))


@dataclass(frozen=True, kw_only=True)
class GridResult(Result):
    """What the two kinds of grid share."""

    skipped: list[Skipped]
    """The cells that are too large, or are no game, each with the reason."""
    cells: list[GridCell] = field(metadata=NOT_IN_JSON, repr=False)
    """Every cell, in the grid's order."""
    further: Further | None = field(default=None, metadata=NOT_IN_JSON, repr=False, compare=False)
    """For a card game, it finds more limits, on which a fitted formula is tested."""

    @property
    def results(self) -> list[Any]:
        """The result of each cell that has one."""
        return [cell.result for cell in self.cells if cell.result is not None]

    def to_json(self) -> Json:
        return {**super().to_json(), "results": [each.to_json() for each in self.results]}

    def table(
        self,
        format: str = "markdown",
        *,
        rows: str | Sequence[str] | None = None,
        columns: str | None = None,
    ) -> str:
        """Write the grid as `csv`, `markdown`, `latex` or `bfile`."""
        return self.pivot(rows, columns).written(format)

    def pivot(self, rows: str | Sequence[str] | None = None, columns: str | None = None) -> Pivot:
        game = self.game["name"].rpartition(":")[2] if self.game else None
        return Pivot(list(map(self._entry, self.cells)), rows, columns, game, self.further)

    def theorems(self) -> list[Theorem]:
        return [theorem for result in self.results for theorem in result.theorems()]

    def _entry(self, cell: GridCell) -> Entry:
        raise NotImplementedError

    def _sections(self) -> list[Section]:
        return self.pivot().sections()


@dataclass(frozen=True, kw_only=True)
class LimitGrid(GridResult):
    """The result of `limit_grid`, and of `limit` on a card game with ranges of its settings."""

    axes: dict[str, list[Any]]

    @property
    def exit_status(self) -> int:
        return 3 if any(cell.exit_status == 3 for cell in self.results) else 0

    def to_json(self) -> Json:
        return {
            **super().to_json(),
            "conjectures": self.conjectures,
            "inequalities": self.pivot().inequalities(),
        }

    @property
    def conjectures(self) -> list[Conjecture]:
        """The formula of each row of limits that has one, with its hands, and whether it is proved."""
        return self.pivot().conjectures()

    def to_pandas(self) -> Any:
        """Return a DataFrame with a row for each cell that has a result."""
        keys = ("lower", "upper", "max_deck", "tight", "check", "reason")
        if self.game:
            return data_frame(
                _row_of_game(
                    cell.options, {key: getattr(cell.result, key) for key in (*keys, "unbounded")}
                )
                for cell in self.cells
                if cell.result is not None
            )
        return data_frame(
            every_option(limit.trick.to_dict(deck=False))
            | {key: getattr(limit, key) for key in keys}
            for limit in self.results
        )

    def _entry(self, cell: GridCell) -> Entry:
        limit = cell.result
        if limit is None:
            return LimitEntry(cell.options, lower=0 if cell.is_a_game else None)
        return entry_of(cell.options, limit)


def entry_of(options: dict[str, Any], limit: Limit) -> LimitEntry:
    bounds = (limit.lower, limit.upper, limit.tight, bool(limit.trusted))
    return LimitEntry(options, *bounds, unbounded=limit.unbounded, argument=limit.argument)


@dataclass(frozen=True, kw_only=True)
class GameLimit(GridResult):
    """The cases of a game, sorted by their verdicts.

    A case is given as the value of the setting that `varies`, or as a dict if several do.
    """

    varies: list[str]
    possible: list[Any]
    impossible: list[Any]
    unknown: list[Any]
    seconds: float
    output: Path | None

    @property
    def exit_status(self) -> int:
        return 3 if self.unknown else 0

    def to_pandas(self) -> Any:
        """Return a DataFrame with a row for each case that is a game."""
        rows = []
        for cell in self.cells:
            found = {
                key: getattr(cell.result, key, None)
                for key in ("hands", "displays", "served", "check")
            }
            reason = cell.reason if cell.result is None else cell.result.reason
            if cell.is_a_game:
                rows.append(
                    _row_of_game(
                        cell.options, {"verdict": str(verdict_of(cell)), **found, "reason": reason}
                    )
                )
        return data_frame(rows)

    def _entry(self, cell: GridCell) -> Entry:
        trusted = cell.result is not None and bool(cell.result.trusted)
        return VerdictEntry(cell.options, verdict_of(cell), trusted)


def verdict_of(case: GridCell) -> Verdict | None:
    """Give the verdict on a case, or None if its settings make no game."""
    if case.result is None:
        return Verdict.UNKNOWN if case.is_a_game else None
    return cast(Verdict, case.result.verdict)


def _row_of_game(settings: dict[str, Any], answer: Json) -> Json:
    """Make a row of a DataFrame. A setting that is named like a key gets the prefix `set.`."""
    row = {f"set.{name}" if name in answer else name: value for name, value in settings.items()}
    return row | answer
