"""Write tables as HTML and Markdown. All text is escaped, since some of it is the user's.

Each writer yields lines, which its caller joins.
"""

import base64
import html
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, cycle
from typing import NamedTuple
from urllib.parse import quote

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.2rem } img { max-width: 100% } .table { overflow: auto } .note { color: #555 }
table { border-collapse: collapse } th { border-bottom: 2px solid #444 } td { border-bottom: 1px solid #ddd }
th, td { padding: .25rem .7rem; text-align: left; vertical-align: top }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
body { overflow-wrap: anywhere } th, td { overflow-wrap: break-word }
dt { font-weight: 600 } dd { margin: 0 0 .4rem 1.2rem }
.proof { border-top: 1px solid #ddd } .proof:target { background: #fff8dc }
"""
_STACKED = """
.{name} table, .{name} tbody {{ display: block }} .{name} th {{ display: none }}
.{name} tr {{ display: flex; flex-wrap: wrap }} .{name} tr + tr {{ border-bottom: 1px solid #ddd }}
.{name} td {{ display: block; border: 0; text-align: left; white-space: normal; overflow-wrap: anywhere }}
.{name} td:empty {{ display: none }}
.{name} td[data-label]::before {{ content: attr(data-label); display: block; font-size: .8em; color: #555 }}
"""
"""A table that is too wide for the screen puts each heading above its cell, and wraps its rows."""
_STYLE += f"@media screen and (max-width: 64rem) {{{_STACKED.format(name='wider')}}}"
_STYLE += f"@media screen and (max-width: 40rem) {{{_STACKED.format(name='wide')}}}"
_STACKED_PAST = {"wide": 32, "wider": 66}
"""The characters in a row past which a table has each of these classes."""


class FormulaNote(NamedTuple):
    """A note that gives a formula in n for one row of a table."""

    kind: str
    """Such as Theorem or Conjecture."""
    row: str
    """The name of the row, or nothing if the table has only one."""
    source: str | None
    """Where a theorem was published."""
    before: str
    formula: str
    scope: str
    """For which n it holds, or was tested."""

    def text(
        self, escape: Callable[[str], str] = str, mathematics: Callable[[str], str] = str
    ) -> str:
        """Write the note, given the ways to write words and to write a formula."""

        def in_words(text: str) -> str:
            pieces = re.split(r"\b([ncd])\b", text)
            is_variable = cycle((False, True))
            return "".join(
                mathematics(piece) if is_it else with_spaces(piece, escape)
                for piece, is_it in zip(pieces, is_variable, strict=False)
            )

        subject = f"{self.kind} for {self.row}" if self.row else self.kind
        if self.source:
            subject += f" ({self.source})"
        formula = in_words(self.before) + mathematics(self.formula)
        return f"{escape(subject)}: {formula}, {in_words(self.scope)}."


def with_spaces(text: str, escape: Callable[[str], str]) -> str:
    """Escape some words, and keep the spaces at their ends, which an escape may strip."""
    words = text.strip(" ")
    return text.replace(words, escape(words), 1) if words else text


class Section(NamedTuple):
    """One table."""

    title: str
    heads: list[str]
    rows: list[list[str]]
    numeric: range
    """The columns that align right."""
    notes: tuple[str, ...] = ()
    links: Mapping[tuple[int, int], str] = {}
    """For a row and a column, the file with its evidence."""
    formulas: Mapping[int, Sequence[FormulaNote]] = {}
    """The formulas for each row that has any. These come after the other notes."""
    is_a_grid: bool = False


class Picture(NamedTuple):
    name: str
    section: str
    """The title under which it stands."""
    caption: str
    svg: bytes
    png: bytes


def one_line(text: str) -> str:
    printable = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(printable.split())


# HTML


def as_html(
    title: str,
    opening: Iterable[str],
    sections: list[Section],
    pictures: list[Picture],
    closing: Iterable[str],
) -> Iterator[str]:
    """Write a page that needs no other file. Under each title come its pictures, then its table.

    `opening` and `closing` are HTML already.
    """
    yield '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width">'
    yield f"<title>{html.escape(title)}</title><style>{_STYLE}</style>"
    yield f"<h1>{html.escape(title)}</h1>"
    yield from opening
    tables = {section.title: section for section in sections}
    headings = dict.fromkeys([*tables, *(picture.section for picture in pictures)])
    for heading in headings:
        yield f"<h2>{html.escape(heading)}</h2>"
        for picture in pictures:
            if picture.section == heading:
                yield from _html_picture(picture)
        if heading in tables:
            yield from html_table(tables[heading])
    yield from closing
    yield "</html>"


def for_notebook(sections: list[Section]) -> str:
    parts = []
    for section in sections:
        parts.append(f"<p><b>{html.escape(section.title)}</b></p>")
        parts.extend(html_table(section))
    return "".join(parts)


def _html_picture(picture: Picture) -> Iterator[str]:
    source = base64.b64encode(picture.svg).decode()
    caption = html.escape(picture.caption)
    yield f'<p><img alt="{caption}" src="data:image/svg+xml;base64,{source}"></p>'
    yield f'<p class="note">{caption}</p>'


def html_table(section: Section) -> Iterator[str]:
    columns = zip(section.heads, *section.rows, strict=True)
    width = sum(max(map(len, texts)) + 3 for texts in columns)
    classes = ["table", *(name for name, most in _STACKED_PAST.items() if width > most)]
    yield f'<div class="{" ".join(classes)}"><table>'
    yield _html_row("th", map(html.escape, section.heads), section)
    for cells in _linked_rows(section, html.escape, '<a href="{link}">{text}</a>'):
        yield _html_row("td", cells, section)
    yield "</table></div>"
    for note in section.notes:
        yield f'<p class="note">{html.escape(note)}</p>'
    for formula in chain(*section.formulas.values()):
        yield f'<p class="note">{formula.text(html.escape, html_formula)}</p>'


def html_formula(formula: str) -> str:
    raised = re.sub(r"\^(?:\((.*?)\)|([0-9n]))", r"<sup>\1\2</sup>", html.escape(formula))
    with_dots = re.sub(r"(?<=[0-9]) (?=[0-9])", "\N{MIDDLE DOT}", raised)
    with_signs = with_dots.replace("&lt;=", "&le;").replace("*", "&times;").replace("-", "&minus;")
    return re.sub(r"(?<![a-z&])[ncd](?![a-z])", r"<var>\g<0></var>", with_signs)


def _html_row(tag: str, cells: Iterable[str], section: Section) -> str:
    written = []
    for column, cell in enumerate(cells):
        attributes = ' class="number"' if column in section.numeric else ""
        if tag == "td" and (label := _label_of(section, column)):
            attributes += f' data-label="{html.escape(label)}"'
        written.append(f"<{tag}{attributes}>{cell}</{tag}>")
    return f"<tr>{''.join(written)}</tr>"


def _label_of(section: Section, column: int) -> str:
    """Name a cell's column, for a narrow screen. In a grid, the corner says what runs across."""
    corner = section.heads[max(section.numeric.start - 1, 0)]
    down, is_a_grid, across = corner.partition(" / ")
    if section.is_a_grid and column in section.numeric:
        return f"{across or down} {section.heads[column]}"
    if section.is_a_grid and not is_a_grid:
        return ""
    return section.heads[column].partition(" / ")[0]


def _linked_rows(section: Section, escape: Callable[[str], str], link_form: str) -> list[list[str]]:
    """Escape every cell of the body, and write those that have a link in the given form."""
    rows = [[escape(text) for text in row] for row in section.rows]
    for (row, column), link in section.links.items():
        rows[row][column] = link_form.format(text=rows[row][column], link=quote(link, safe="/#"))
    return rows


# Markdown


def as_markdown(
    title: str, opening: Iterable[str], sections: list[Section], closing: Iterable[str]
) -> Iterator[str]:
    """`opening` and `closing` are Markdown already."""
    yield f"# {in_markdown(title)}"
    yield from opening
    for section in sections:
        yield f"\n## {in_markdown(section.title)}\n"
        yield from markdown_table(section)
    yield from closing


def markdown_table(section: Section) -> Iterator[str]:
    yield f"| {' | '.join(map(in_markdown, section.heads))} |"
    columns = range(len(section.heads))
    alignments = ["--:" if column in section.numeric else "---" for column in columns]
    yield f"|{'|'.join(alignments)}|"
    for cells in _linked_rows(section, in_markdown, "[{text}]({link})"):
        yield f"| {' | '.join(cells)} |"
    for note in section.notes:
        yield f"\n{in_markdown(note)}"
    for formula in chain(*section.formulas.values()):
        yield f"\n{formula.text(in_markdown)}"


def in_markdown(text: str) -> str:
    without_tags = html.escape(one_line(text), quote=False)
    return re.sub(r"[\\`*_\[\]|$]", r"\\\g<0>", without_tags)
