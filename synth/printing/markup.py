"""A report as HTML, Markdown and LaTeX. All text is escaped, since some of it is the user's."""

import base64
import html
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote

from more_itertools import constrained_batches

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.2rem } img { max-width: 100% } .table { overflow: auto } .note { color: #555 }
table { border-collapse: collapse } th { border-bottom: 2px solid #444 } td { border-bottom: 1px solid #ddd }
th, td { padding: .25rem .7rem; text-align: left; vertical-align: top }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
"""
_LATEX = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "\N{EN DASH}": "--",
        "†": r"\dag{}",
        "≥": r"$\ge$",
    },
}
LINE, PAGE = 66, 38
"""The characters across and the lines down that fit LaTeX's narrowest standard page, at 10 points."""

# pdfLaTeX stops at a character that it has no font for, so that one is written as its code.
_ANY_CHARACTER = (
    r"\providecommand{\synthchar}[2]{\ifdefined\Umathchar#2\else"
    r"\ifcsname u8:\detokenize{#2}\endcsname#2\else{[}U+#1{]}\fi\fi}"
)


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


class Picture(NamedTuple):
    name: str
    section: str
    caption: str
    svg: bytes
    png: bytes


def _one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def as_html(
    title: str, summary: str, sections: list[Section], pictures: list[Picture]
) -> Iterator[str]:
    escape = html.escape
    yield '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width">'
    yield f"<title>{escape(title)}</title><style>{_STYLE}</style>"
    yield f"<h1>{escape(title)}</h1><p>{escape(summary)}</p>"
    tables = {section.title: section for section in sections}
    for heading in dict.fromkeys([*tables, *(picture.section for picture in pictures)]):
        yield f"<h2>{escape(heading)}</h2>"
        for picture in (picture for picture in pictures if picture.section == heading):
            source, caption = base64.b64encode(picture.svg).decode(), escape(picture.caption)
            yield f'<p><img alt="{caption}" src="data:image/svg+xml;base64,{source}"></p>'
            yield f'<p class="note">{caption}</p>'
        if section := tables.get(heading):
            yield from html_table(section)
    yield "</html>"


def html_table(section: Section) -> Iterator[str]:
    yield '<div class="table"><table>'
    for down, row in enumerate([section.heads, *section.rows], -1):
        tag, cells = "th" if down < 0 else "td", []
        for across, text in enumerate(map(html.escape, row)):
            if link := section.links.get((down, across)):
                text = f'<a href="{quote(link)}">{text}</a>'
            kind = ' class="number"' if across in section.numeric else ""
            cells.append(f"<{tag}{kind}>{text}</{tag}>")
        yield f"<tr>{''.join(cells)}</tr>"
    yield "</table></div>"
    yield from (f'<p class="note">{html.escape(note)}</p>' for note in section.notes)


def for_notebook(sections: list[Section]) -> str:
    return "".join(
        f"<p><b>{html.escape(s.title)}</b></p>{''.join(html_table(s))}" for s in sections
    )


def _in_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|$]", r"\\\g<0>", html.escape(_one_line(text), quote=False))


def as_markdown(title: str, summary: str, sections: list[Section]) -> Iterator[str]:
    yield f"# {_in_markdown(title)}\n\n{_in_markdown(summary)}"
    for section in sections:
        yield f"\n## {_in_markdown(section.title)}\n"
        yield from markdown_table(section)


def markdown_table(section: Section) -> Iterator[str]:
    yield f"| {' | '.join(map(_in_markdown, section.heads))} |"
    yield "|" + "".join(
        "--:|" if i in section.numeric else "---|" for i in range(len(section.heads))
    )
    for down, row in enumerate(section.rows):
        cells = (
            (_in_markdown(text), section.links.get((down, across)))
            for across, text in enumerate(row)
        )
        yield f"| {' | '.join(f'[{text}]({quote(link)})' if link else text for text, link in cells)} |"
    yield from (f"\n{_in_markdown(note)}" for note in section.notes)


def _in_latex(text: str) -> str:
    return "".join(
        _LATEX.get(char, char if char.isascii() else f"\\synthchar{{{ord(char):04X}}}{{{char}}}")
        for char in _one_line(text)
    )


def as_latex(title: str, sections: list[Section]) -> Iterator[str]:
    lines = [
        f"% {_in_latex(title)}",
        *(line for section in sections for line in _latex_tables(section)),
    ]
    yield r"% For \input. Needs \usepackage{booktabs}."
    yield from [_ANY_CHARACTER] * any("synthchar" in line for line in lines)
    tables = 0
    for line in lines:
        yield line
        if line.endswith(r"\end{table}") and (tables := tables + 1) % 12 == 0:
            yield r"\clearpage"  # LaTeX stops when too many floats wait for a place.


def _latex_tables(section: Section) -> Iterator[str]:
    """Long text wraps. A table that is still too wide or too long is cut, and repeats its first columns."""
    widths = [
        min(max(map(_width, column)), 32 if at in section.numeric else 22)
        for at, column in enumerate(zip(section.heads, *section.rows, strict=True))
    ]
    heads, *body = (list(map(_wrapped, row, widths)) for row in (section.heads, *section.rows))
    labels = range(min(section.numeric.start or 1, 2) if sum(widths[:2]) < 30 else 1)
    room, rest = LINE - sum(widths[at] + 3 for at in labels), range(len(labels), len(widths))
    batches = constrained_batches(rest, room, get_len=lambda at: widths[at] + 3, strict=False)
    for some in batches if rest else [rest]:
        shown = [*labels, *some]
        shape = "".join("r" if at in section.numeric else "l" for at in shown)
        for rows in constrained_batches(
            ([row[at] for at in shown] for row in body),
            PAGE - len(section.notes) // 2,
            get_len=lambda row: max(map(len, row)),
            strict=False,
        ):
            yield rf"\begin{{table}}[htbp]\centering\small\caption{{{_in_latex(section.title)}}}"
            yield rf"\begin{{tabular}}{{@{{}}{shape}@{{}}}}"
            yield from (r"\toprule", _latex_row([heads[at] for at in shown]), r"\midrule")
            yield from map(_latex_row, rows)
            yield "\\bottomrule\n\\end{tabular}\n\\end{table}"
    yield from (rf"{{\small\noindent\raggedright {_in_latex(note)}\par}}" for note in section.notes)


def _latex_row(cells: list[list[str]]) -> str:
    def stacked(lines: list[str]) -> str:
        text = r" \\ ".join(map(_in_latex, lines))
        return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{text}\end{{tabular}}" if lines[1:] else text

    return " & ".join(map(stacked, cells)) + r" \\"


def _width(text: str) -> int:
    """In digits, at most. A character with no font is printed as its code."""
    return sum(
        9
        if ord(char) > 255 and char not in _LATEX
        else 2
        if char.isupper() or char in "&%#@mw"
        else 1
        for char in text
    )


def _wrapped(text: str, width: int) -> list[str]:
    pieces = (
        "".join(piece)
        for word in _one_line(text).split()
        for piece in constrained_batches(word, width, get_len=_width, strict=False)
    )
    lines = constrained_batches(pieces, width + 1, get_len=lambda p: _width(p) + 1, strict=False)
    return [" ".join(line) for line in lines] or [""]
