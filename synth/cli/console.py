"""Results on standard output, progress on standard error."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import Any, TypeVar, cast

import click

import synth
from synth.errors import Interrupted, SynthError
from synth.runtime.watch import Progress

Shown = TypeVar("Shown", bound="synth.Result")
COLOURS = {"possible": "green", "valid": "green", "partial": "yellow", "unknown": "yellow"}

QUIET_SECONDS = 1.5
"""Work that ends sooner than this shows no progress."""
SECONDS_BETWEEN_LINES = 5.0
SECONDS_BETWEEN_REDRAWS = 0.1


def show(result: Shown, as_json: bool, describe: Callable[[Shown], Iterable[str]]) -> int:
    """Print a result, and return its exit status."""
    if as_json:
        click.echo(json.dumps(result.to_json()))
    else:
        click.echo("\n".join(describe(result)))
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


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def headline(verdict: str, about: object) -> str:
    """Write "verdict: about". The verdict's first word sets its colour, which is red for a no."""
    colour = COLOURS.get(verdict.split()[0], "red")
    return f"{click.style(verdict, fg=colour, bold=True)}: {about}"


def scope(result: "synth.Decision | synth.Count | synth.Alternatives") -> str:
    """Give the words to add when a result speaks only of the strategies that the user allowed."""
    return "" if result.scope == "all" else " under these restrictions"


def details(result: Any) -> Iterator[str]:
    """Give the lines that most results end with. A result may lack any of these fields."""
    for line in getattr(result, "explanation", ()):
        yield f"  {line}"
    for step in getattr(result, "trusted", ()):
        yield f"  Unchecked: {step}"
    if reason := getattr(result, "reason", None):
        yield f"  Not settled: {reason}"
    if output := getattr(result, "output", None):
        yield f"  Saved {output}"


def columns(rows: Sequence[Sequence[object]], left: int = 1) -> Iterator[str]:
    """Lay out a table that never wraps or cuts a figure. The first `left` columns align left."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = [
            cell.ljust(widths[column]) if column < left else cell.rjust(widths[column])
            for column, cell in enumerate(row)
        ]
        yield "  ".join(padded).rstrip()


@contextlib.contextmanager
def progress() -> Iterator[Progress]:
    """Provide the function to which the library reports its progress."""
    reporter = _Reporter()
    try:
        yield reporter.report
    finally:
        if reporter.bar:
            reporter.bar.stop()


class _Reporter:
    """Stays silent at first. Then it draws a bar on a terminal, or else writes occasional lines."""

    def __init__(self) -> None:
        self.next_report = time.monotonic() + QUIET_SECONDS
        self.bar: Any = None
        self.last_line = ""
        self.stage = ""
        self.stage_began = 0.0
        self.done_at_start = 0

    def report(self, stage: str, done: int, total: int) -> None:
        """Note that `done` of `total` steps are done. A total of 0 means that it is not known."""
        now = time.monotonic()
        if stage != self.stage or done < self.done_at_start:
            self.stage = stage
            self.stage_began = now
            self.done_at_start = done
        if now < self.next_report:
            return
        share = done / total if total else 0
        time_left = self._time_left(now, done, total)
        if sys.stderr.isatty():
            self.next_report = now + SECONDS_BETWEEN_REDRAWS
            if self.bar is None:
                self.bar = _start_bar()
            self.bar.update(self.bar.task_ids[0], description=stage + time_left, completed=share)
        else:
            self.next_report = now + SECONDS_BETWEEN_LINES
            line = f"{stage}: {share:.0%}{time_left}" if total else f"{stage}..."
            if line != self.last_line:  # Said again, it would read as work that is done twice.
                click.echo(line, err=True)
            self.last_line = line

    def _time_left(self, now: float, done: int, total: int) -> str:
        """Estimate from this stage's pace. Say nothing if the estimate is tiny or absurd."""
        steps = done - self.done_at_start
        if steps == 0:
            return ""
        seconds = (now - self.stage_began) * (total - done) // steps
        return f", about {timedelta(seconds=seconds)} left" if 3 <= seconds < 1e9 else ""


def _start_bar() -> Any:
    # Rich takes longer to load than a quick command takes to run.
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(
        rich.progress.SpinnerColumn(),
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TimeElapsedColumn(),
        console=rich.console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=1.0001)  # Never finished, so that the clock keeps running.
    bar.start()
    return bar


def require_format_of_proofs(format: str | None) -> None:
    if format not in (None, "markdown", "latex"):
        raise SynthError(f"--explain prints a proof as markdown or latex, and not as {format}")


def as_proof(
    format: str, otherwise: Callable[[Any], Iterable[str]]
) -> Callable[[Any], Iterable[str]]:
    """Describe a result by its theorems alone. One that proves nothing is described in the usual way."""
    return lambda result: (
        result.proof(format).splitlines() if result.theorems() else otherwise(result)
    )
