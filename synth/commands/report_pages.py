"""The pages and the pictures of a sweep's report, from its records."""

from importlib.util import find_spec

from synth.files.sweep_folder import Index
from synth.files.sweep_records import Record
from synth.printing import latex, markup
from synth.printing.findings import sections
from synth.printing.framing import Framing
from synth.runtime.lazy import deferred
from synth.words import plural

_draw_pictures = deferred("synth.commands.plots:pictures")
"""It needs Matplotlib, which is an extra."""


def can_plot() -> bool:
    return find_spec("matplotlib") is not None


def report_files(
    index: Index, records: list[Record], way_back: str, with_plots: bool
) -> dict[str, bytes]:
    """Make the content of each file of a report. `way_back` leads from it to the sweep's folder."""
    summary = f"This report has {plural(len(index.cells), 'cell')}, computed by cardtrick-synth."
    if missing := len(index.cells) - len(records):
        summary += f" The sweep is unfinished: {missing:,} of them have not run."
    tables = sections(records, index.rows, index.columns, way_back)
    pictures = _draw_pictures(records) if with_plots else []
    framing = Framing(summary, records, tables, way_back)
    pages = {
        "report.html": markup.as_html(
            index.title, framing.html_opening(), tables, pictures, framing.html_closing()
        ),
        "report.md": markup.as_markdown(
            index.title, framing.markdown_opening(), tables, framing.markdown_closing()
        ),
        "report.tex": latex.as_latex(index.title, tables),
    }
    contents = {name: ("\n".join(lines) + "\n").encode() for name, lines in pages.items()}
    for picture in pictures:
        contents[f"{picture.name}.svg"] = picture.svg
        contents[f"{picture.name}.png"] = picture.png
    return contents
