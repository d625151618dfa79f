"""A report as HTML, Markdown and LaTeX. All text is escaped, since some of it is the user's."""

import base64
import html
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from synth.study.findings import Section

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
    },
}

# pdfLaTeX stops at a character that it has no font for, so that one is written as its code.
_ANY_CHARACTER = (
    r"\providecommand{\synthchar}[2]{\ifdefined\Umathchar#2\else"
    r"\ifcsname u8:\detokenize{#2}\endcsname#2\else{[}U+#1{]}\fi\fi}"
)


class Picture(NamedTuple):
    name: str
    section: str
    caption: str
    svg: bytes
    png: bytes


def as_csv_cell(value: Any) -> Any:
    if isinstance(value, list):
        return json.dumps(value)
    # A spreadsheet would run such text as a formula, round such a number, or see a date.
    risky = isinstance(value, str) and re.match(r"[=+\-@\t\r]|[0-9]+[/,:-][0-9/,:-]+$", value)
    long = isinstance(value, str | int) and re.fullmatch(r"[0-9]{16,}", str(value))
    return f"'{value}" if risky or long else value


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
            yield '<div class="table"><table>'
            for tag, row in [("th", section.heads), *(("td", row) for row in section.rows)]:
                kinds = (' class="number"' * (i in section.numeric) for i in range(len(row)))
                cells = (
                    f"<{tag}{kind}>{escape(cell)}</{tag}>"
                    for kind, cell in zip(kinds, row, strict=True)
                )
                yield f"<tr>{''.join(cells)}</tr>"
            yield f'</table></div><p class="note">{escape(section.note)}</p>'
    yield "</html>"


def as_markdown(title: str, summary: str, sections: list[Section]) -> Iterator[str]:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]|$]", r"\\\g<0>", html.escape(_one_line(text), quote=False))

    yield f"# {escape(title)}\n\n{escape(summary)}"
    for section in sections:
        yield f"\n## {section.title}\n\n| {' | '.join(section.heads)} |"
        yield "|" + "".join(
            "--:|" if i in section.numeric else "---|" for i in range(len(section.heads))
        )
        yield from (f"| {' | '.join(map(escape, row))} |" for row in section.rows)
        yield from [f"\n{section.note}"] * bool(section.note)


def as_latex(title: str, sections: list[Section]) -> Iterator[str]:
    def escape(text: str) -> str:
        return "".join(
            _LATEX.get(char, char)
            if char.isascii()
            else f"\\synthchar{{{ord(char):04X}}}{{{char}}}"
            for char in _one_line(text)
        )

    yield f"% {escape(title)}\n% For \\input. Needs \\usepackage{{booktabs,longtable}}."
    yield _ANY_CHARACTER
    for section in sections:
        widths = (max(map(len, column)) for column in zip(*section.rows, strict=True))
        shape = "".join(
            "r" if i in section.numeric else r"p{0.26\linewidth}" if w > 24 else "l"
            for i, w in enumerate(widths)
        )
        yield f"\n\\begin{{longtable}}{{{shape}}}\n\\caption{{{section.title}}}\\\\\n\\toprule"
        yield " & ".join(map(escape, section.heads)) + " \\\\\n\\midrule\n\\endhead"
        yield from (" & ".join(map(escape, row)) + r" \\" for row in section.rows)
        yield "\\bottomrule\n\\end{longtable}"
