"""Limits as papers print them: one option across, some down, and a table for each of the rest."""

import csv
import io
from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, NamedTuple, TypedDict

from synth.errors import SynthError
from synth.files.spreadsheets import as_csv_cell
from synth.printing import markup
from synth.printing.closed_forms import closed_form
from synth.printing.markup import Section
from synth.trick import OPTIONS
from synth.words import digits, flag, grouped, unknown

FORMATS = ("csv", "markdown", "latex", "bfile")
Key = tuple[Any, ...]


class Entry(NamedTuple):
    """One cell. `options` leaves out those that have their defaults. With no `lower`, it is no trick."""

    options: dict[str, Any]
    lower: int | None = None
    upper: int | None = None
    tight: bool = False
    trusted: bool = False
    link: str | None = None

    def key(self, names: Sequence[str]) -> Key:
        return tuple(self.options.get(name, OPTIONS[name].default) for name in names)

    @property
    def is_proved(self) -> bool:
        return self.lower is not None and self.lower == self.upper and not self.trusted

    def text(self, plain: bool = False) -> str:
        if self.lower is None:
            return ""
        spelled = digits if plain else grouped
        lower, upper = spelled(self.lower), "" if self.upper is None else spelled(self.upper)
        if plain:
            return (lower if lower == upper else f"{lower}..{upper}") + " unchecked" * self.trusted
        span = f"{lower}\N{EN DASH}{upper}" if upper else f"≥{lower}"
        return (
            (span if lower != upper else lower if self.lower else "none")
            + "*" * self.tight
            + "†" * self.trusted
        )


class Conjecture(TypedDict):
    options: dict[str, Any]
    formula: str
    hands: list[int]
    """The first and the last on which it was checked."""


def _word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool | None) else str(value)


def _described(options: dict[str, Any]) -> str:
    words = (name if value is True else f"{name} {_word(value)}" for name, value in options.items())
    return ", ".join(words).replace("_", " ")


def _unusual(names: Sequence[str], key: Key) -> dict[str, Any]:
    return {
        name: value
        for name, value in zip(names, key, strict=True)
        if value != OPTIONS[name].default
    }


class Pivot:
    def __init__(
        self,
        entries: Sequence[Entry],
        rows: str | Sequence[str] | None = None,
        columns: str | None = None,
    ) -> None:
        self.entries = entries
        values = {name: self._keys([name]) for name in OPTIONS if name != "deck"}
        axes = [name for name in values if len(values[name]) > 1]
        down = _names("--rows", rows.split(",") if isinstance(rows, str) else rows or (), values)
        free = [name for name in axes if name not in down]
        numbers = [name for name in free if OPTIONS[name].is_number]
        usual = [*numbers, *free, *(name for name in values if name not in down)]
        (self.across,) = _names("--columns", [columns], values) if columns else usual[:1]
        if self.across in down:
            raise SynthError(f"{flag(self.across)} cannot run both across and down")
        others = [name for name in free if name != self.across]
        # Several grids in one sweep leave most combinations out. One long table suits them.
        self.ragged = not down and 2 * len(self._keys(others)) < prod(
            len(values[name]) for name in others
        )
        self.down = down or (
            others if self.ragged else sorted(others, key=lambda name: -len(values[name]))[:1]
        )
        self.apart = [name for name in values if name not in (*self.down, self.across)]
        self.heads = [key[0] for key in values[self.across]]
        self.varying = [name for name in self.apart if name in axes]
        self.tables: dict[Key, dict[Key, dict[Any, Entry]]] = {}
        for entry in entries:
            row = self.tables.setdefault(entry.key(self.apart), {}).setdefault(
                entry.key(self.down), {}
            )
            known = row.get(head := entry.key([self.across])[0], entry)
            row[head] = _closest(known, entry)

    def _keys(self, names: Sequence[str]) -> list[Key]:
        keys = list(dict.fromkeys(entry.key(names) for entry in self.entries))
        return sorted(keys) if all(OPTIONS[name].is_number for name in names) else keys

    def _options(self, table: Key, row: Key) -> dict[str, Any]:
        return _unusual(self.apart, table) | _unusual(self.down, row)

    def _conjectures(self, table: Key) -> Iterator[tuple[Key, Conjecture]]:
        for row, cells in self.tables[table].items() if self.across == "hand" else ():
            if form := closed_form(
                {n: e.lower for n, e in cells.items() if e.is_proved and e.lower}
            ):
                yield (
                    row,
                    {
                        "options": self._options(table, row),
                        "formula": form.formula,
                        "hands": [form.first, form.last],
                    },
                )

    def conjectures(self) -> list[Conjecture]:
        return [conjecture for table in self.tables for _, conjecture in self._conjectures(table)]

    def _label(self, row: Key) -> list[str]:
        if self.ragged or not self.down:
            return [
                _described(_unusual(self.down, row)) or ("classic" if self.down else "largest deck")
            ]
        return list(map(_word, row))

    def sections(self) -> list[Section]:
        sections = []
        for table, rows in self.tables.items():
            stated = {
                n: v for n, v in zip(self.apart, table, strict=True) if n in self.varying
            } | _unusual(self.apart, table)
            names = (
                ["variant"]
                if self.ragged
                else [name.replace("_", " ") for name in self.down] or [""]
            )
            names[-1] += f"{' / ' * bool(names[-1])}{self.across.replace('_', ' ')}"
            cells = [[row.get(head, Entry({})) for head in self.heads] for row in rows.values()]
            texts = [[entry.text() for entry in row] for row in cells]
            notes = [
                note
                for mark, note in _NOTES.items()
                if any(mark in text for row in texts for text in row)
            ]
            for row, found in self._conjectures(table):
                which = f" for {_described(dict(zip(self.down, row, strict=True)))}" * bool(
                    self.down
                )
                which = f" for {self._label(row)[0]}" if self.ragged else which
                notes.append(
                    f"Conjecture{which}: {found['formula']}, checked for hands n from "
                    f"{found['hands'][0]} to {found['hands'][1]}."
                )
            links = {
                (down, len(names) + across): entry.link
                for down, row in enumerate(cells)
                for across, entry in enumerate(row)
                if entry.link
            }
            lines = [self._label(row) + text for row, text in zip(rows, texts, strict=True)]
            title = f"Largest decks{': ' * bool(stated)}{_described(stated)}"
            numeric = range(len(names), len(lines[0]))
            sections.append(
                Section(
                    title, names + list(map(_word, self.heads)), lines, numeric, tuple(notes), links
                )
            )
        return sections

    def written(self, format: str) -> str:
        if format not in FORMATS:
            raise unknown("format", format, FORMATS)
        return "\n".join(getattr(self, f"_as_{format}")()) + "\n"

    def _as_markdown(self) -> Iterator[str]:
        for number, section in enumerate(self.sections()):
            yield "\n" * bool(number) + f"**{section.title}**\n"
            yield from markup.markdown_table(section._replace(links={}))

    def _as_latex(self) -> Iterator[str]:
        return markup.as_latex("Largest decks, computed by cardtrick-synth", self.sections())

    def _as_csv(self) -> Iterator[str]:
        """One rectangle: the options that would part the tables come first."""
        names, text = [*self.varying, *self.down], io.StringIO()
        lines = [[*names, *(f"{self.across} {_word(head)}" for head in self.heads)]]
        for row in (row for rows in self.tables.values() for row in rows.values()):
            cells = (row.get(head, Entry({})).text(plain=True) for head in self.heads)
            lines.append([*map(_word, next(iter(row.values())).key(names)), *cells])
        csv.writer(text, lineterminator="\n").writerows(
            [list(map(as_csv_cell, line)) for line in lines]
        )
        yield text.getvalue().rstrip("\n")

    def _as_bfile(self) -> Iterator[str]:
        """From the first trick, for as long as each next value is proved."""
        if not OPTIONS[self.across].is_number:
            raise SynthError(f"a b-file needs numbers across, and {flag(self.across)} has none")
        rows = [
            (self._options(table, key), row)
            for table, rows in self.tables.items()
            for key, row in rows.items()
        ]
        for number, (options, row) in enumerate(rows):
            yield from ["\n" * bool(number) + f"# {_described(options) or 'classic'}"] * (
                len(rows) > 1
            )
            n = min((n for n, entry in row.items() if entry.lower is not None), default=-1)
            while n in row and row[n].is_proved:
                yield f"{n} {digits(row[n].lower or 0)}"
                n += 1


_NOTES = {
    "*": "* Every display is used.",
    "†": "† Some step was not checked.",
    "\N{EN DASH}": "A range is open.",
    "none": "None: no deck works.",
}


def _names(option: str, names: Sequence[str], known: dict[str, Any]) -> list[str]:
    names = [name.strip().removeprefix("--").replace("-", "_") for name in names]
    for name in set(names) - known.keys():
        raise unknown(f"option for {option}:", name, known)
    return list(dict.fromkeys(names))


def _closest(a: Entry, b: Entry) -> Entry:
    """Of two runs of one trick, as under two seeds."""
    return max(a, b, key=lambda entry: (entry.is_proved, entry.lower or 0, entry.upper is not None))
