"""Limits as papers print them: one option across, some down, and a table for each of the rest.

Given limits for several hands and layouts, say, the hand runs across and the layout down.
If the number of hidden cards varies as well, each number gets a table of its own.
"""

import csv
import io
from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, NamedTuple, TypedDict

from synth.errors import SynthError
from synth.files.spreadsheets import as_csv_cell
from synth.printing import markup
from synth.printing.closed_forms import ClosedForm, closed_form
from synth.printing.markup import Section
from synth.trick import OPTIONS
from synth.words import digits, flag, grouped, unknown

FORMATS = ("csv", "markdown", "latex", "bfile")
NOTES = {
    "*": "* Every display is used.",
    "†": "† Some step was not checked.",
    "\N{EN DASH}": "A range is open.",
    "none": "None: no deck works.",
}
"""The note that goes under a table which has this mark in a cell."""
AXES = [name for name in OPTIONS if name != "deck"]
"""The options that can run across or down."""

Key = tuple[Any, ...]
"""The values of some options."""


class LimitEntry(NamedTuple):
    """One cell: the bounds on the limit of one trick."""

    options: dict[str, Any]
    """Those that are left out have their defaults."""
    lower: int | None = None
    """None if the options make no trick, and 0 if no deck is known to work."""
    upper: int | None = None
    tight: bool = False
    trusted: bool = False
    """Whether some step was not checked."""
    link: str | None = None

    def value(self, name: str) -> Any:
        return self.options.get(name, OPTIONS[name].default)

    def key(self, names: Sequence[str]) -> Key:
        return tuple(map(self.value, names))

    @property
    def is_proved(self) -> bool:
        return self.lower is not None and self.lower == self.upper and not self.trusted

    def text(self) -> str:
        """Write the cell for people, with the marks that NOTES explains."""
        if self.lower is None:
            return ""
        if self.upper is None:
            text = f"≥{grouped(self.lower)}"
        elif self.lower != self.upper:
            text = f"{grouped(self.lower)}\N{EN DASH}{grouped(self.upper)}"
        else:
            text = grouped(self.lower) if self.lower else "none"
        if self.tight:
            text += "*"
        if self.trusted:
            text += "†"
        return text

    def plain_text(self) -> str:
        """Write the cell for a spreadsheet, in which a proved limit is a bare number."""
        if self.lower is None:
            return ""
        text = digits(self.lower)
        if self.upper is None:
            text += ".."
        elif self.lower != self.upper:
            text += f"..{digits(self.upper)}"
        if self.trusted:
            text += " unchecked"
        return text


class Conjecture(TypedDict):
    options: dict[str, Any]
    formula: str
    hands: list[int]
    """The first and the last on which it was checked."""


class Pivot:
    """Entries arranged in tables. `rows` and `columns` name the options that run down and across.

    `tables[table][row][head]` is an entry. There `table` has the values of the options `apart`,
    `row` those of the options `down`, and `head` the value of the option `across`.
    """

    def __init__(
        self,
        entries: Sequence[LimitEntry],
        rows: str | Sequence[str] | None = None,
        columns: str | None = None,
    ) -> None:
        self.entries = entries
        counts = {name: len(self._values(name)) for name in AXES}
        varying = [name for name in AXES if counts[name] > 1]

        if isinstance(rows, str):
            rows = rows.split(",")
        self.down = _option_names("--rows", rows or [])
        self.across = _choose_across(columns, varying, self.down)
        self.ragged = False
        """Whether most combinations of the options are missing, so that one long table suits."""
        if not self.down:
            others = [name for name in varying if name != self.across]
            present = {entry.key(others) for entry in entries}
            self.ragged = 2 * len(present) < prod(counts[name] for name in others)
            most_values_first = sorted(others, key=lambda name: -counts[name])
            self.down = others if self.ragged else most_values_first[:1]
        self.apart = [name for name in AXES if name not in (*self.down, self.across)]
        self.varying_apart = [name for name in self.apart if name in varying]
        self.heads = self._values(self.across)

        self.tables: dict[Key, dict[Key, dict[Any, LimitEntry]]] = {}
        for entry in entries:
            table = self.tables.setdefault(entry.key(self.apart), {})
            cells = table.setdefault(entry.key(self.down), {})
            head = entry.value(self.across)
            cells[head] = max(cells.get(head, entry), entry, key=_how_much_is_known)

    def _values(self, name: str) -> list[Any]:
        """List the values that an option takes: numbers in order, and others as they come."""
        values = list(dict.fromkeys(entry.value(name) for entry in self.entries))
        return sorted(values) if OPTIONS[name].is_number else values

    def _rows(self) -> Iterator[tuple[dict[str, Any], dict[Any, LimitEntry]]]:
        """Yield every row of every table, as its unusual options and its cells."""
        for table, rows in self.tables.items():
            for row, cells in rows.items():
                yield _unusual(self.apart, table) | _unusual(self.down, row), cells

    def _under_each_head(self, cells: dict[Any, LimitEntry]) -> list[LimitEntry]:
        return [cells.get(head, LimitEntry({})) for head in self.heads]

    def _closed_form(self, cells: dict[Any, LimitEntry]) -> ClosedForm | None:
        if self.across != "hand":
            return None
        proved = {hand: cell.lower for hand, cell in cells.items() if cell.is_proved and cell.lower}
        return closed_form(proved)

    def conjectures(self) -> list[Conjecture]:
        found = []
        for options, cells in self._rows():
            if form := self._closed_form(cells):
                hands = [form.first, form.last]
                found.append(Conjecture(options=options, formula=form.formula, hands=hands))
        return found

    # The tables for people.

    def sections(self) -> list[Section]:
        return [self._section(table) for table in self.tables]

    def _section(self, table: Key) -> Section:
        corner = self._corner()
        heads = corner + [_word(head) for head in self.heads]
        lines = []
        links = {}
        cell_texts = []
        for number, (row, cells) in enumerate(self.tables[table].items()):
            entries = self._under_each_head(cells)
            texts = [entry.text() for entry in entries]
            lines.append(self._label(row) + texts)
            cell_texts += texts
            for column, entry in enumerate(entries, len(corner)):
                if entry.link:
                    links[number, column] = entry.link
        notes = [note for mark, note in NOTES.items() if any(mark in text for text in cell_texts)]
        notes += self._conjecture_notes(table)
        numeric = range(len(corner), len(heads))
        return Section(self._title(table), heads, lines, numeric, tuple(notes), links)

    def _title(self, table: Key) -> str:
        """State the options that tell this table from the others, and any that are unusual."""
        values = dict(zip(self.apart, table, strict=True))
        stated = {name: values[name] for name in self.varying_apart} | _unusual(self.apart, table)
        return f"Largest decks: {_described(stated)}" if stated else "Largest decks"

    def _corner(self) -> list[str]:
        """Head the columns of labels. The last also names the option across: "layout / hand"."""
        names = ["variant"] if self.ragged else list(self.down)
        if names:
            names[-1] += f" / {self.across}"
        else:
            names = [self.across]
        return [name.replace("_", " ") for name in names]

    def _label(self, row: Key) -> list[str]:
        if not self.down:
            return ["largest deck"]
        if self.ragged:
            return [_described(_unusual(self.down, row)) or "classic"]
        return [_word(value) for value in row]

    def _conjecture_notes(self, table: Key) -> Iterator[str]:
        for row, cells in self.tables[table].items():
            form = self._closed_form(cells)
            if form is None:
                continue
            subject = "Conjecture"
            if self.ragged:
                subject += f" for {self._label(row)[0]}"
            elif self.down:
                subject += f" for {_described(dict(zip(self.down, row, strict=True)))}"
            yield f"{subject}: {form.formula}, checked for hands n from {form.first} to {form.last}."

    # The formats.

    def written(self, format: str) -> str:
        if format not in FORMATS:
            raise unknown("format", format, FORMATS)
        writers = {
            "csv": self._as_csv,
            "markdown": self._as_markdown,
            "latex": self._as_latex,
            "bfile": self._as_bfile,
        }
        return "\n".join(writers[format]()) + "\n"

    def _as_markdown(self) -> Iterator[str]:
        for number, section in enumerate(self.sections()):
            if number > 0:
                yield ""
            yield f"**{section.title}**\n"
            yield from markup.markdown_table(section._replace(links={}))

    def _as_latex(self) -> Iterator[str]:
        return markup.as_latex("Largest decks, computed by cardtrick-synth", self.sections())

    def _as_csv(self) -> Iterator[str]:
        """Write all the tables as one, with a first column for each option that would part them."""
        names = [*self.varying_apart, *self.down]
        lines = [names + [f"{self.across} {_word(head)}" for head in self.heads]]
        for options, cells in self._rows():
            labels = [_word(value) for value in LimitEntry(options).key(names)]
            lines.append(labels + [entry.plain_text() for entry in self._under_each_head(cells)])
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(as_csv_cell, line) for line in lines)
        yield text.getvalue().rstrip("\n")

    def _as_bfile(self) -> Iterator[str]:
        """Write each row as the OEIS lists a sequence: from its first trick, while each is proved."""
        if not OPTIONS[self.across].is_number:
            raise SynthError(f"a b-file needs numbers across, and {flag(self.across)} has none")
        rows = list(self._rows())
        for number, (options, cells) in enumerate(rows):
            if number > 0:
                yield ""
            if len(rows) > 1:
                yield f"# {_described(options) or 'classic'}"
            n = min((n for n, entry in cells.items() if entry.lower is not None), default=-1)
            while n in cells and cells[n].is_proved:
                yield f"{n} {cells[n].plain_text()}"
                n += 1


def _choose_across(columns: str | None, varying: list[str], down: list[str]) -> str:
    """Return the option that the user named, or else by preference a number that varies."""
    if columns:
        (across,) = _option_names("--columns", [columns])
    else:
        numbers = [name for name in varying if OPTIONS[name].is_number]
        free = [name for name in (*numbers, *varying, *AXES) if name not in down]
        if not free:
            raise SynthError("--rows names every option, and leaves none to run across")
        across = free[0]
    if across in down:
        raise SynthError(f"{flag(across)} cannot run both across and down")
    return across


def _option_names(given_for: str, spelled: Sequence[str]) -> list[str]:
    """Read the names of options, which may be written as flags."""
    names = [name.strip().removeprefix("--").replace("-", "_") for name in spelled]
    for name in names:
        if name not in AXES:
            raise unknown(f"option for {given_for}:", name, AXES)
    return list(dict.fromkeys(names))


def _how_much_is_known(entry: LimitEntry) -> tuple[bool, int, bool]:
    """Rank the entries for one trick, of which there are several if it ran under several seeds."""
    return entry.is_proved, entry.lower or 0, entry.upper is not None


def _unusual(names: Sequence[str], key: Key) -> dict[str, Any]:
    """Return those of these options that do not have their defaults."""
    options = zip(names, key, strict=True)
    return {name: value for name, value in options if value != OPTIONS[name].default}


def _described(options: dict[str, Any]) -> str:
    words = (name if value is True else f"{name} {_word(value)}" for name, value in options.items())
    return ", ".join(words).replace("_", " ")


def _word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool | None) else str(value)
