"""`report`: a sweep's results as one HTML page, and as Markdown and LaTeX tables."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from synth.errors import SynthError
from synth.files.disk import PathLike, make_folder, write_atomically, write_text
from synth.files.sweeps import Record, add_to_index, read_sweep
from synth.printing import markup
from synth.printing.pivot import Pivot
from synth.results import Result
from synth.sweeps.findings import limits_in, sections
from synth.words import plural


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    """The files that were written or, given a format, the `text` of the grid of limits."""

    files: list[Path]
    explanation: list[str]
    text: str | None = None


def report(
    folder: PathLike,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    rows: str | None = None,
    columns: str | None = None,
) -> Report:
    """Write report.html, report.md and report.tex, and plots if Matplotlib is installed.

    With a `format`, only give the grid of limits as text, and save that as `output`, if any.
    """
    title, names, records, _ = read_sweep(Path(folder))
    cells, way = len(names), Path(os.path.relpath(folder, output or folder)).as_posix()
    files, notes, target = [], [], Path(folder if output is None else output)
    summary = f"{plural(cells, 'cell')}, computed by cardtrick-synth."
    if len(records) < cells:
        summary += f" The sweep is unfinished: {cells - len(records):,} of them have not run."
    try:
        if format:
            return _grid(records, format, rows, columns, output)
        tables, pictures = sections(records, rows, columns, "" if way == "." else f"{way}/"), []
        if find_spec("matplotlib"):
            from synth.sweeps import plots

            pictures = plots.pictures(records)
        else:
            notes.append("No plots: install the extra `plot` to get them.")
        pages = {
            "report.html": list(markup.as_html(title, summary, tables, pictures)),
            "report.md": list(markup.as_markdown(title, summary, tables)),
            "report.tex": list(markup.as_latex(title, tables)),
        }
    except SynthError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise SynthError(f"a cell in {folder} is not as the sweep wrote it: {error!r}") from None
    make_folder(target)
    for name, lines in pages.items():
        write_text(target / name, "\n".join(lines) + "\n")
        files.append(target / name)
    for picture in pictures:
        for kind, content in (("svg", picture.svg), ("png", picture.png)):
            with write_atomically(target / f"{picture.name}.{kind}") as file:
                file.write(content)
            files.append(target / f"{picture.name}.{kind}")
    if target.resolve() == Path(folder).resolve():
        add_to_index(target, files)
    return Report(command="report", files=files, explanation=notes)


def _grid(
    records: list[Record],
    format: str,
    rows: str | None,
    columns: str | None,
    output: PathLike | None,
) -> Report:
    if not (limits := limits_in(records)):
        raise SynthError(
            "--format prints a grid of limits, and this sweep has none: see its results.csv"
        )
    text, files = (
        Pivot(limits, rows, columns).written(format),
        [] if output is None else [Path(output)],
    )
    for path in files:
        write_text(path, text)
    return Report(command="report", files=files, explanation=[], text=text)
