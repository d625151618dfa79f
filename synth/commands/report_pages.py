"""The pages and the pictures of a sweep's report, from its records."""

from importlib.util import find_spec

from synth.files.sweep_folder import Index
from synth.files.sweep_records import Record
from synth.printing import latex, markup
from synth.printing.findings import sections
from synth.runtime.lazy import deferred
from synth.words import plural

ABOUT_LINKS = "Each linked number or verdict leads to its certificate, in the folder evidence."

_draw_pictures = deferred("synth.commands.plots:pictures")
"""It needs Matplotlib, which is an extra."""


def can_plot() -> bool:
    return find_spec("matplotlib") is not None


def report_files(
    index: Index, records: list[Record], way_back: str, with_plots: bool
) -> dict[str, bytes]:
    """Make the content of each file of a report. `way_back` leads from it to the sweep's folder."""
    summary = f"{plural(len(index.cells), 'cell')}, computed by cardtrick-synth."
    if missing := len(index.cells) - len(records):
        summary += f" The sweep is unfinished: {missing:,} of them have not run."
    tables = sections(records, index.rows, index.columns, way_back)
    pictures = _draw_pictures(records) if with_plots else []
    paragraphs = [summary]
    if any(table.links for table in tables):
        paragraphs.append(ABOUT_LINKS)
    pages = {
        "report.html": markup.as_html(index.title, paragraphs, tables, pictures),
        "report.md": markup.as_markdown(index.title, paragraphs, tables),
        "report.tex": latex.as_latex(index.title, tables),
    }
    contents = {name: ("\n".join(lines) + "\n").encode() for name, lines in pages.items()}
    for picture in pictures:
        contents[f"{picture.name}.svg"] = picture.svg
        contents[f"{picture.name}.png"] = picture.png
    return contents
