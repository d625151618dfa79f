"""`report`: a sweep's results as one HTML page, and as Markdown and LaTeX tables."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from synth.errors import SynthError
from synth.files.disk import PathLike, make_folder, write_atomically, write_text
from synth.results import Result
from synth.study import markup
from synth.study.findings import sections
from synth.study.records import read_sweep
from synth.words import plural


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    """The files that were written."""

    files: list[Path]
    explanation: list[str]


def report(folder: PathLike, output: PathLike | None = None) -> Report:
    """Write report.html, report.md and report.tex, and plots if Matplotlib is installed."""
    title, records, cells = read_sweep(Path(folder))
    files, notes, target = [], [], Path(folder if output is None else output)
    summary = f"{plural(cells, 'cell')}, computed by cardtrick-synth."
    if len(records) < cells:
        summary += f" The sweep is unfinished: {cells - len(records):,} of them have not run."
    try:
        tables, pictures = sections(records), []
        if find_spec("matplotlib"):
            from synth.study import plots

            pictures = plots.pictures(records)
        else:
            notes.append("No plots: install the extra `plot` to get them.")
        pages = {
            "report.html": list(markup.as_html(title, summary, tables, pictures)),
            "report.md": list(markup.as_markdown(title, summary, tables)),
            "report.tex": list(markup.as_latex(title, tables)),
        }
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
    return Report(command="report", files=files, explanation=notes)
