"""Results on standard output, progress on standard error."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from synth.errors import Interrupted
from synth.runtime.watch import Progress

if TYPE_CHECKING:
    from synth.results import Result

Shown = TypeVar("Shown", bound="Result")
QUIET_SECONDS = 1.5
LINE_SECONDS = 5.0


def show(result: Shown, as_json: bool, describe: Callable[[Shown], Iterable[str]]) -> int:
    """Print a result, and return its exit status."""
    click.echo(json.dumps(result.to_json()) if as_json else "\n".join(describe(result)))
    return result.exit_status


def run(
    work: Callable[[Progress], Shown], as_json: bool, describe: Callable[[Shown], Iterable[str]]
) -> int:
    """Do long work and show its result, or as much of it as there was at Ctrl-C."""
    try:
        with progress() as report:
            result = work(report)
    except Interrupted as interrupt:
        show(cast(Shown, interrupt.result), as_json, describe)
        raise
    return show(result, as_json, describe)


def headline(word: str, about: object) -> str:
    colours = {"possible": "green", "valid": "green", "unknown": "yellow"}
    return f"{click.style(word, fg=colours.get(word.split()[0], 'red'), bold=True)}: {about}"


def details(result: Any) -> Iterator[str]:
    """The lines that most results end with."""
    yield from (f"  {line}" for line in getattr(result, "explanation", ()))
    yield from (f"  Unchecked: {line}" for line in getattr(result, "trusted", ()))
    if reason := getattr(result, "reason", None):
        yield f"  Not settled: {reason}"
    if output := getattr(result, "output", None):
        yield f"  Saved {output}"


def columns(rows: Sequence[Sequence[object]], left: int = 1) -> Iterator[str]:
    """A plain table that never wraps or cuts a figure. The first `left` columns align left."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            c.ljust(w) if i < left else c.rjust(w)
            for i, (c, w) in enumerate(zip(row, widths, strict=True))
        )
        yield "  ".join(padded).rstrip()


@contextlib.contextmanager
def progress() -> Iterator[Progress]:
    """Silent at first. Then a bar on a terminal, and a line now and then anywhere else."""
    due = time.monotonic() + QUIET_SECONDS
    bar: Any = None
    began = "", 0.0, 0

    def report(doing: str, done: int, total: int) -> None:
        nonlocal due, bar, began
        if doing != began[0] or done < began[2]:
            began = doing, time.monotonic(), done
        if time.monotonic() < due:
            return
        seconds = (time.monotonic() - began[1]) * (total - done) // max(done - began[2], 1)
        left = (
            f", about {timedelta(seconds=seconds)} left"
            if done > began[2] and 3 <= seconds < 1e9
            else ""
        )
        if not sys.stderr.isatty():
            due = time.monotonic() + LINE_SECONDS
            click.echo(f"{doing}: {done / total:.0%}{left}" if total else f"{doing}...", err=True)
            return
        due = time.monotonic() + 0.1
        bar = bar or _start_bar()
        bar.update(
            bar.task_ids[0], description=doing + left, completed=done / total if total else 0
        )

    try:
        yield report
    finally:
        if bar:
            bar.stop()


def _start_bar() -> Any:
    from rich import console, progress

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=1.0001)  # Never finished, so that the clock keeps running.
    bar.start()
    return bar
