"""A theorem with its proof, and how it is written as text, Markdown, HTML or LaTeX.

Its sentences may hold formulas, which `math` marks. They are in the notation of the docs, with C(a, b)
for a binomial. Only our own formulas are marked, so a user's text is always escaped.
"""

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from synth.errors import SynthError
from synth.printing import latex, markup
from synth.printing.markup import Section

OPENS, CLOSES = "\x02", "\x03"
FORMATS = ("text", "markdown", "latex")
_DEFINITIONS = (
    r"% For \input. It defines the environments only if the document lacks them.",
    r"\ifcsname theorem\endcsname\else\newtheorem{theorem}{Theorem}\fi",
    r"\ifcsname proof\endcsname\else\newenvironment{proof}{\par\noindent\emph{Proof.}}{\par\medskip}\fi",
    r"\providecommand{\binom}[2]{{#1\choose#2}}",
)


class Theorem(NamedTuple):
    statement: str
    proof: list[str | Section]
    """Its paragraphs and tables."""


def math(formula: str) -> str:
    return f"{OPENS}{formula}{CLOSES}"


def _written(text: str, words: Callable[[str], str], formula: Callable[[str], str]) -> str:
    pieces = re.split(f"[{OPENS}{CLOSES}]", text)
    return "".join(
        formula(piece) if number % 2 else markup.with_spaces(piece, words)
        for number, piece in enumerate(pieces)
    )


def plain(text: str) -> str:
    return _written(text, str, str)


def _with_cells(table: Section, write: Callable[[str], str]) -> Section:
    return table._replace(rows=[list(map(write, row)) for row in table.rows])


def lines_of(theorems: list[Theorem], format: str) -> Iterator[str]:
    if format not in FORMATS:
        raise SynthError(f"a proof is written as {', '.join(FORMATS)}, and not as {format}")
    if format == "latex":
        lines = [line for theorem in theorems for line in _as_latex(theorem)]
        yield from _DEFINITIONS
        yield from latex.character_macro_for(lines)
        yield from lines
        return
    for number, theorem in enumerate(theorems):
        if number:
            yield ""
        yield from as_markdown(theorem) if format == "markdown" else as_text(theorem)


def as_text(theorem: Theorem) -> Iterator[str]:
    yield f"Theorem. {plain(theorem.statement)}"
    for number, part in enumerate(theorem.proof):
        if isinstance(part, str):
            yield f"{'' if number else 'Proof. '}{plain(part)}"
            continue
        rows = [part.heads, *_with_cells(part, plain).rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = enumerate(zip(row, widths, strict=True))
            padded = (
                cell.rjust(wide) if at in part.numeric else cell.ljust(wide)
                for at, (cell, wide) in cells
            )
            yield f"    {'  '.join(padded)}".rstrip()


def as_markdown(theorem: Theorem) -> Iterator[str]:
    yield f"**Theorem.** {markup.in_markdown(plain(theorem.statement))}"
    for number, part in enumerate(theorem.proof):
        yield ""
        if isinstance(part, str):
            yield f"{'' if number else '*Proof.* '}{markup.in_markdown(plain(part))}"
        else:
            yield from markup.markdown_table(_with_cells(part, plain))


def as_html(theorem: Theorem) -> Iterator[str]:
    def in_html(text: str) -> str:
        return _written(text, html.escape, markup.html_formula)

    yield f"<p><b>Theorem.</b> {in_html(theorem.statement)}</p>"
    for number, part in enumerate(theorem.proof):
        if isinstance(part, str):
            yield f"<p>{'' if number else '<i>Proof.</i> '}{in_html(part)}</p>"
        else:
            yield from markup.html_table(_with_cells(part, plain))


def _as_latex(theorem: Theorem) -> Iterator[str]:
    def in_latex(text: str) -> str:
        return _written(text, latex.in_latex, latex.as_mathematics)

    yield from (r"\begin{theorem}", in_latex(theorem.statement), r"\end{theorem}", r"\begin{proof}")
    for number, part in enumerate(theorem.proof):
        if number:
            yield ""
        if isinstance(part, str):
            yield in_latex(part)
            continue
        alignments = "".join("r" if at in part.numeric else "l" for at in range(len(part.heads)))
        yield rf"\begin{{center}}\footnotesize\begin{{tabular}}{{{alignments}}}"
        yield " & ".join(map(in_latex, part.heads)) + r" \\ \hline"
        yield from (" & ".join(map(in_latex, row)) + r" \\" for row in part.rows)
        yield r"\end{tabular}\end{center}"
    yield r"\end{proof}"
