"""Write tables as LaTeX that needs only booktabs, and so wrap and split them here.

A section becomes one float, unless it is too tall for a page. A table that is too wide is first
set closer, and then has its text wrapped. Only if that fails are its columns shared among
several *panels*, which stand one above another and each repeat the labels of the rows.

Widths are measured in digits, and heights in lines. They are those of the class `article`.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from more_itertools import constrained_batches

from synth.printing.markup import FormulaNote, Section, one_line

ESCAPES = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\N{EN DASH}": "--",
    "†": r"\dag{}",
    "≥": r"$\ge$",
    "∞": r"$\infty$",
}
PAGE_WIDTH = 74
PAGE_LINES = 48
USUAL_GAP = 2.6
CLOSE_GAP = 1.4
"""The room between two columns: as LaTeX leaves it, and after SET_CLOSE."""
SET_CLOSE = r"\setlength{\tabcolsep}{.35em}"
NARROWEST_TEXT = 20
"""No text is wrapped to less than this."""
RULE_LINES = 2
"""The height of a panel's three rules, with the space around it."""
MOST_FLOATS = 12
"""LaTeX stops when too many tables wait for a place, so a page is cleared after so many."""

# pdfLaTeX stops at a character that it has no font for, so that one is written as its code.
_ANY_CHARACTER = (
    r"\providecommand{\synthchar}[2]{\ifdefined\Umathchar#2\else"
    r"\ifcsname u8:\detokenize{#2}\endcsname#2\else{[}U+#1{]}\fi\fi}"
)
_CHARACTER_WIDTHS = {
    **dict.fromkeys("0123456789*$/aceogsvxyz†\N{EN DASH}", 1.0),
    **dict.fromkeys(",.:;!'`[]|il", 0.56),
    **dict.fromkeys(" -()fjrtI", 0.79),
    **dict.fromkeys("bdhknpqu", 1.12),
    **dict.fromkeys("MW∞≥", 2.12),
}
"""In Computer Modern, rounded up. Any other character of ASCII is at most 1.67 wide."""

_MATHEMATICS = (
    (r"\^\((.*?)\)", r"^{\1}"),
    (r"(?<=[0-9]),(?=[0-9])", "{,}"),
    (r"(?<=[0-9]) (?=[0-9])", r"\\cdot"),
    (r"C\(([^()]*), ([^()]*)\)", r"\\binom{\1}{\2}"),
    (r"(?<![-+=<>*]) (?![-+=<>*])", r"\\,"),
    (r"floor\((.*)\)(?= \+)", r"\\lfloor \1\\rfloor"),
    ("<=", r"\\le"),
    (r"\*", r"\\cdot"),
)
"""How our notation is set, step by step."""

WrappedRow = list[list[str]]
"""The lines of each cell of a row."""


class _Layout(NamedTuple):
    widths: list[float]
    panels: list[list[int]]
    """The columns of each panel."""
    is_close: bool


def as_latex(title: str, sections: list[Section]) -> Iterator[str]:
    """Write the floats of all the sections, each with a caption and a label of its own."""
    lines = []
    uses: Counter[str] = Counter()
    for section in sections:
        bodies = list(_float_bodies(section))
        name = _label(section)
        for part, body in enumerate(bodies, 1):
            caption = section.title
            if len(bodies) > 1:
                caption += f" (part {part} of {len(bodies)})"
            uses[name] += 1
            label = name if uses[name] == 1 else f"{name}-{uses[name]}"
            lines.append(r"\begin{table}[htbp]\centering\small")
            lines.append(rf"\caption{{{in_latex(caption)}}}\label{{{label}}}\smallskip")
            lines += [*body, r"\end{table}"]
    return as_input_file(title, lines)


def as_input_file(title: str, floats: list[str]) -> Iterator[str]:
    """Put before the lines of some floats what they need, and clear the page now and then."""
    lines = [f"% {escaped(title)}", *floats]
    yield r"% For \input. Needs \usepackage{booktabs}."
    yield from character_macro_for(lines)
    tables = 0
    for line in lines:
        yield line
        if line.endswith(r"\end{table}"):
            tables += 1
            if tables % MOST_FLOATS == 0:
                yield r"\clearpage"


def character_macro_for(lines: list[str]) -> list[str]:
    return [_ANY_CHARACTER] if any("synthchar" in line for line in lines) else []


def _label(section: Section) -> str:
    """Name a table after its title and its headings, so that a better bound changes no label."""
    words = re.findall(r"[a-z0-9]+", section.title.lower()[:60])
    row_labels = [row[: max(section.numeric.start, 1)] for row in section.rows]
    asked = json.dumps([section.title, section.heads, row_labels])
    digest = hashlib.sha256(asked.encode()).hexdigest()[:4]
    return "tab:" + "-".join([*words, digest])


def _float_bodies(section: Section) -> Iterator[list[str]]:
    """Share a section among floats. Each has the notes that concern its rows."""
    layout = _layout(section)
    heads = _wrapped_row(section.heads, layout.widths)
    rows = [_wrapped_row(row, layout.widths) for row in section.rows]
    panel_top = height(heads) + RULE_LINES
    caption_lines = _paragraph_lines(f"Table 00: {section.title} (part 00 of 00)") + 2
    room = PAGE_LINES - caption_lines - sum(map(_paragraph_lines, section.notes))

    def formula_lines(number: int) -> int:
        return sum(_paragraph_lines(note.text()) for note in section.formulas.get(number, ()))

    heights = [height(row) + formula_lines(number) for number, row in enumerate(rows)]
    for numbers in _even_batches(range(len(rows)), heights, room - panel_top):
        body = [rows[number] for number in numbers]
        formulas = [note for number in numbers for note in section.formulas.get(number, ())]
        notes = [*map(in_latex, section.notes), *map(_formula_note, formulas)]
        panel_heights = [panel_top + sum(map(height, body))] * len(layout.panels)
        room_for_panels = room - sum(map(formula_lines, numbers))
        for panels in _even_batches(range(len(layout.panels)), panel_heights, room_for_panels):
            lines = [SET_CLOSE] if layout.is_close else []
            for panel in panels:
                lines += tabular(section, layout.panels[panel], heads, body, in_latex)
                lines.append(r"\par\medskip")
            yield lines + [rf"{{\raggedright {note}\par}}" for note in notes]


def _layout(section: Section) -> _Layout:
    """Do the least that makes a table fit the width of the page."""
    columns = zip(section.heads, *section.rows, strict=True)
    natural = [max(map(_width, texts)) for texts in columns]
    whole = [list(range(len(natural)))]
    if _fits(natural, USUAL_GAP):
        return _Layout(natural, whole, is_close=False)
    for widest_text in range(PAGE_WIDTH, NARROWEST_TEXT - 1, -1):
        widths = [
            width if column in section.numeric else min(width, widest_text)
            for column, width in enumerate(natural)
        ]
        if _fits(widths, CLOSE_GAP):
            return _Layout(widths, whole, is_close=True)

    labels = list(range(max(section.numeric.start, 1)))
    while len(labels) > 1 and sum(widths[: len(labels)]) > PAGE_WIDTH / 2:
        labels.pop()
    room = PAGE_WIDTH - sum(widths[column] + CLOSE_GAP for column in labels)
    others = range(len(labels), len(widths))
    widths = [min(width, room) for width in widths]
    sizes = [widths[column] + CLOSE_GAP for column in others]
    panels = [[*labels, *batch] for batch in _even_batches(others, sizes, room + CLOSE_GAP)]
    return _Layout(widths, panels or [labels], is_close=True)


def _fits(widths: list[float], gap: float) -> bool:
    return sum(widths) + gap * (len(widths) - 1) <= PAGE_WIDTH


def _even_batches(items: range, sizes: Sequence[float], room: float) -> list[tuple[int, ...]]:
    """Cut items into as few runs as fit the room, and as evenly, so that none is a stray end."""

    def size_of(item: int) -> int:
        return ceil(100 * sizes[item - items.start])

    def cut(most: int) -> list[tuple[int, ...]]:
        return list(constrained_batches(items, max(most, 1), get_len=size_of, strict=False))

    batches = cut(int(100 * room))
    while len(batches) > 1:
        largest = max(sum(map(size_of, batch)) for batch in batches)
        closer = cut(min(largest, int(100 * room)) - 1)
        if len(closer) > len(batches) or closer == batches:
            break
        batches = closer
    return batches


def tabular(
    section: Section,
    columns: list[int],
    heads: WrappedRow,
    rows: Sequence[WrappedRow],
    escape: Callable[[str], str],
) -> Iterator[str]:
    """Write these columns of these rows."""
    alignments = "".join("r" if column in section.numeric else "l" for column in columns)
    yield rf"\begin{{tabular}}{{@{{}}{alignments}@{{}}}}"
    yield r"\toprule"
    yield _row([heads[column] for column in columns], escape)
    yield r"\midrule"
    for row in rows:
        yield _row([row[column] for column in columns], escape)
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _row(row: WrappedRow, escape: Callable[[str], str]) -> str:
    cells = []
    for lines in row:
        cell = r" \\ ".join(map(escape, lines))
        if len(lines) > 1:
            cell = rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{cell}\end{{tabular}}"
        cells.append(cell)
    return " & ".join(cells) + r" \\"


def _formula_note(note: FormulaNote) -> str:
    return note.text(in_latex, as_mathematics)


def as_mathematics(formula: str) -> str:
    r"""Set one of our own formulas. No user's text may come here.

    >>> print(as_mathematics("2^(n-1) n! + n - 1"))
    $2^{n-1}\,n! + n - 1$
    """
    for pattern, replacement in _MATHEMATICS:
        formula = re.sub(pattern, replacement, formula)
    return f"${formula}$"


def in_latex(text: str) -> str:
    """Escape text, and keep TeX from joining two characters into one, as it would in `--jobs`."""
    pieces = re.split(r"(?<=-)(?=-)|(?<=[!?`])(?=`)|(?<=')(?=')", text)
    return "{}".join(map(escaped, pieces))


def escaped(text: str) -> str:
    return "".join(map(_character, one_line(text)))


def _character(char: str) -> str:
    if char in ESCAPES:
        return ESCAPES[char]
    if char.isascii():
        return char
    return rf"\synthchar{{{ord(char):04X}}}{{{char}}}"


def height(row: WrappedRow) -> int:
    return max(map(len, row))


def _paragraph_lines(text: str) -> int:
    return len(wrapped(text, 100 * PAGE_WIDTH, _hundredths))


def _width(text: str) -> float:
    return _hundredths(text) / 100


def _hundredths(text: str) -> int:
    """Return the most room that this text can take, in hundredths of a digit."""
    width = 0.0
    for char in text:
        # Beyond ASCII it may have no font, and be printed as its code.
        width += _CHARACTER_WIDTHS.get(char, 1.67 if char.isascii() else 10)
    return round(100 * width)


def _wrapped_row(row: list[str], widths: list[float]) -> WrappedRow:
    cells = zip(row, widths, strict=True)
    return [wrapped(text, round(100 * width), _hundredths) for text, width in cells]


def wrapped(text: str, width: int, measure: Callable[[str], int]) -> list[str]:
    """Break text into lines of this width. A word is cut only if it is wider than a line."""
    words = []
    for word in one_line(text).split():
        pieces = constrained_batches(word, width, get_len=measure, strict=False)
        words += ["".join(piece) for piece in pieces]
    lines = constrained_batches(
        words, width + measure(" "), get_len=lambda word: measure(word + " "), strict=False
    )
    return [" ".join(line) for line in lines] or [""]
