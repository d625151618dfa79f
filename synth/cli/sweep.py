"""`synth sweep` and `synth report`."""

from collections.abc import Iterator
from typing import Any

import click

import synth
from synth.cli import console, options
from synth.runtime.lazy import deferred

_require_room_for_report = deferred("synth.sweeps.report:require_room_for_report")


@click.command()
@click.argument("spec", metavar="SPEC.toml", type=options.PATH)
@options.output(
    "The folder for the results. With the same folder, a stopped sweep resumes.", required=True
)
@click.option(
    "--jobs", type=int, metavar="N", help="Cells to run at a time.  [default: one for each core]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@click.option("--report", "then_report", is_flag=True, help="Run `synth report` afterwards.")
@options.as_json
def sweep(then_report: bool, as_json: bool, **settings: Any) -> int:
    """Run solve, prove, limit, count or compare over a grid.

    SPEC.toml names the commands and the values of their options. Each combination is one cell.

    \b
    Example:
      synth sweep experiments/served.toml -o served
    """
    if then_report:
        _require_room_for_report(settings["output"])
    with console.progress() as progress:
        result = synth.sweep(progress=progress, **settings)
    written = describe_report(synth.report(result.output)) if then_report else ()
    return console.show(result, as_json, lambda done: [*describe_sweep(done), *written])


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@options.output(
    "The folder to write in, if not DIR. With --format, the file for the grid of limits."
)
@options.printing
@click.option("--sequence", metavar="NAME", help="With --format bfile, the row to print.")
@options.as_json
def report(printing: options.Settings, as_json: bool, **settings: Any) -> int:
    """Turn a sweep into a web page, tables and plots.

    DIR is the folder that `synth sweep` wrote. The tables are in Markdown and LaTeX.

    \b
    Example:
      synth report served
    """
    return console.show(synth.report(**settings, **printing), as_json, describe_report)


def describe_sweep(result: "synth.Sweep") -> Iterator[str]:
    counts = [f"{count:,} {status}" for status, count in result.statuses.items() if count]
    statuses = ", ".join(counts)
    yield f"{result.cells:,} cells ({result.ran:,} run now): {statuses}"
    yield f"Saved {result.output / 'results.json'} and {result.output / 'results.csv'}"
    yield from result.explanation
    if result.statuses["crashed"]:
        yield "The column `reason` says why a cell crashed. Run the sweep again to retry."


def describe_report(result: "synth.Report") -> Iterator[str]:
    if result.text is not None:
        for warning in result.explanation:
            console.warn(warning)
        yield f"Saved {result.files[0]}" if result.files else result.text.rstrip("\n")
        return
    yield f"Saved {result.files[0]}, with {', '.join(path.name for path in result.files[1:])}"
    yield from console.details(result)
