"""`limit` over ranges of its options."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

from synth.commands.limit import limit, not_tried
from synth.commands.limit_game import Skipped
from synth.errors import Interrupted, SynthError, TooLargeError
from synth.files.documents import Json
from synth.files.spreadsheets import every_option
from synth.printing.markup import Section
from synth.printing.pivot import Conjecture, Entry, Pivot
from synth.results import NOT_IN_JSON, Limit, Result
from synth.runtime.extras import data_frame
from synth.runtime.watch import Progress, Watch
from synth.trick import Trick
from synth.words import spell

MOST_CELLS = 10_000


@dataclass(frozen=True, kw_only=True)
class LimitGrid(Result):
    """`skipped` holds the cells that are no trick, or are too large, each with the reason."""

    axes: dict[str, list[Any]]
    results: list[Limit] = field(metadata=NOT_IN_JSON)
    skipped: list[Skipped]
    entries: list[Entry] = field(metadata=NOT_IN_JSON, repr=False)
    """Every cell, in the grid's order."""

    @property
    def exit_status(self) -> int:
        return 3 if any(cell.max_deck is None for cell in self.results) else 0

    def to_json(self) -> Json:
        results = [cell.to_json() for cell in self.results]
        return {**super().to_json(), "conjectures": self.conjectures, "results": results}

    @property
    def conjectures(self) -> list[Conjecture]:
        """Closed forms that fit a row of limits, each with the hands on which it was checked."""
        return Pivot(self.entries).conjectures()

    def table(
        self,
        format: str = "markdown",
        *,
        rows: str | Sequence[str] | None = None,
        columns: str | None = None,
    ) -> str:
        """The grid as `csv`, `markdown`, `latex` or `bfile`."""
        return Pivot(self.entries, rows, columns).written(format)

    def to_pandas(self) -> Any:
        """A row for each cell that is a trick."""
        keys = ("lower", "upper", "max_deck", "tight", "check", "reason")
        return data_frame(
            every_option(cell.trick.to_dict(deck=False)) | {key: getattr(cell, key) for key in keys}
            for cell in self.results
        )

    def _sections(self) -> list[Section]:
        return Pivot(self.entries).sections()


def limit_grid(
    *,
    seed: int = 0,
    time_limit: float | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> LimitGrid:
    """`limit` for each combination of the options that are ranges or lists.

    The time limit is for all the cells together. Each in turn may take half of what is left.

    >>> [cell.max_deck for cell in limit_grid(hand=range(3, 6), hidden=2).results]
    [4, 7, 14]
    """
    axes = {
        k: list(v) for k, v in options.items() if isinstance(v, Iterable) and not isinstance(v, str)
    }
    if (cells := prod(map(len, axes.values()))) > MOST_CELLS:
        raise TooLargeError(
            f"too large: the grid has {spell(cells)} cells, and the most is {MOST_CELLS:,}"
        )
    results, skipped, watch, stop = (
        list[Limit](),
        list[Skipped](),
        Watch(time_limit, progress),
        None,
    )
    entries = []
    for done, values in enumerate(product(*axes.values())):
        watch.untimed().tick("finding limits", done, cells)
        cell, before, trick = options | dict(zip(axes, values, strict=True)), len(results), None
        try:
            trick = Trick.from_dict(cell, deck=False)
            if stop or watch.left <= 0:
                results.append(
                    not_tried(trick, seed, stop or f"the time limit of {time_limit:g} s ran out")
                )
            else:
                seconds = watch.share(1 / min(cells - done, 2))
                results.append(limit(trick.hand, seed=seed, time_limit=seconds, **trick.variants()))
        except SynthError as error:
            skipped.append({"options": cell, "reason": str(error)})
        except KeyboardInterrupt as interrupt:
            stop = "interrupted"
            results += [r] if isinstance(r := getattr(interrupt, "result", None), Limit) else []
        found = [(r.lower, r.upper, r.tight, bool(r.trusted)) for r in results[before:]]
        entries.append(Entry(cell, *found[0]) if found else Entry(cell, 0 if trick else None))
    if not (results or stop):
        raise SynthError(skipped[0]["reason"] if skipped else "the grid is empty")
    grid = LimitGrid(
        command="limit", axes=axes, seed=seed, results=results, skipped=skipped, entries=entries
    )
    if stop:
        raise Interrupted(grid)
    return grid
