"""Limits as papers print them: one option across, some down, and a table for each of the rest.

Given limits for several hands and layouts, say, the hand runs across and the layout down.
If the number of hidden cards varies as well, each number gets a table of its own.
The options of a game are its settings, and the verdicts on its cases are laid out like limits.
"""

import csv
import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod
from operator import attrgetter
from typing import Any, NamedTuple

from synth.errors import SynthError
from synth.files.spreadsheets import as_csv_cell
from synth.printing import latex, markup
from synth.printing.definitions import AS_USUAL, option_in_words
from synth.printing.entries import NOTES, Entry, LimitEntry, VerdictEntry
from synth.printing.formulas import Conjecture, Further, Row, RowFormulas
from synth.printing.markup import Section
from synth.rules.trick import OPTIONS
from synth.words import digits, flag, plural, unknown

FORMATS = ("csv", "markdown", "latex", "bfile")
DECK_NOTES = {
    "copies": "With copies, a deck counts faces: deck d with c copies of each has c times d cards.",
    "jokers": "A deck does not count its jokers.",
}
"""The note that goes under a table in which some trick has this option."""
AXES = [name for name in OPTIONS if name != "deck"]
"""The options of a trick that can run across or down."""

Key = tuple[Any, ...]
"""The values of some options."""


class Family(NamedTuple):
    """What the cells of a grid have in common: they are of tricks, or of one game."""

    game: str | None
    defaults: dict[str, Any]
    """Every option with its default, in the order in which they are preferred to run across."""
    numbers: list[str]
    """The options whose values are integers."""
    size: str | None
    """The option that stands in the place of the hand. Closed forms and plots are in terms of it."""
    has_verdicts: bool = False
    """Whether the cells hold verdicts, and not largest decks."""

    @classmethod
    def of_game(cls, game: str, entries: Sequence[Entry]) -> "Family":
        """Learn the settings of a game from the entries."""
        given = dict.fromkeys(name for entry in entries for name in entry.options)
        names = sorted(given, key=lambda name: (name != "hand", name != "game"))
        values = {name: {entry.options.get(name) for entry in entries} for name in names}
        numbers = [name for name in names if all(type(value) is int for value in values[name])]
        size = next((name for name in numbers if len(values[name]) > 1), None)
        defaults = dict.fromkeys(names, "default")
        defaults.setdefault("game", game)  # It runs across when there is nothing else to do so.
        has_verdicts = any(isinstance(entry, VerdictEntry) for entry in entries)
        return cls(game, defaults, numbers, size, has_verdicts)

    @property
    def title(self) -> str:
        subject = "Verdicts" if self.has_verdicts else "Largest decks"
        return f"{subject} for {self.game}" if self.game else subject

    def value(self, options: dict[str, Any], name: str) -> Any:
        return options.get(name, self.defaults[name])

    def key(self, options: dict[str, Any], names: Sequence[str]) -> Key:
        return tuple(self.value(options, name) for name in names)

    def unusual(self, names: Sequence[str], key: Key) -> dict[str, Any]:
        """Return those of these options that do not have their defaults."""
        options = zip(names, key, strict=True)
        return {name: value for name, value in options if value != self.defaults[name]}

    def in_words(self, name: str) -> str:
        """Write the name of an option for people. A game's settings stay as its author wrote them."""
        return name if self.game else name.replace("_", " ")

    def as_typed(self, name: str) -> str:
        return name if self.game else flag(name)

    def describe(self, options: dict[str, Any]) -> str:
        return ", ".join(self._option(name, value) for name, value in options.items())

    def _option(self, name: str, value: Any) -> str:
        if not self.game:
            return option_in_words(name, value)
        if name == "game":
            return str(value)
        return name if value is True else f"{name} {as_word(value)}"

    def word_for(self, name: str, value: Any) -> str:
        """Write a value under or beside the name of its option."""
        is_off = not self.game and name in AS_USUAL and (value is None or value is False)
        return AS_USUAL[name] if is_off else as_word(value)

    def read_names(self, given_for: str, spelled: str | Sequence[str] | None) -> list[str]:
        """Read the names of options, which may be written as flags."""
        if isinstance(spelled, str):
            spelled = spelled.split(",") if spelled else []
        names = [name.strip().removeprefix("--").replace("-", "_") for name in spelled or []]
        for name in names:
            if name not in self.defaults:
                raise unknown(f"option for {given_for}:", name, self.defaults)
        return list(dict.fromkeys(names))


TRICKS = Family(
    game=None,
    defaults={name: OPTIONS[name].default for name in AXES},
    numbers=[name for name in AXES if OPTIONS[name].is_number],
    size="hand",
)


class IntegerSequence(NamedTuple):
    """One row of a grid that has numbers across: the values of the option `across`."""

    name: str
    across: str
    cells: dict[int, Entry]

    def as_bfile(self, warn: Callable[[str], object]) -> str:
        """List the terms as the OEIS does: from the first, with no gap, while each is proved."""
        asked = [n for n, entry in self.cells.items() if not entry.is_empty]
        lines = []
        n = min(asked, default=0)
        while n in self.cells and self.cells[n].term is not None:
            lines.append(f"{n} {self.cells[n].term}\n")
            n += 1
        if left_out := len(asked) - len(lines):
            cause = "has no proved value" if n in self.cells else "is not in the grid"
            warn(
                f"the b-file leaves out {plural(left_out, 'cell')}: "
                f"it may have no gap, and {self.across} {n} {cause}"
            )
        return "".join(lines)


def warn_the_caller(message: str) -> None:
    """Warn at the line that called a result's `table`."""
    warnings.warn(message, stacklevel=5)


class Pivot:
    """Entries arranged in tables. `rows` and `columns` name the options that run down and across.

    The entries are all of the game that is called `game`, or else of tricks.
    `tables[table][row][head]` is an entry. There `table` has the values of the options `apart`,
    `row` those of the options `down`, and `head` the value of the option `across`.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        rows: str | Sequence[str] | None = None,
        columns: str | None = None,
        game: str | None = None,
        further: Further | None = None,
    ) -> None:
        self.entries = entries
        self.further = further
        self.family = family = Family.of_game(game, entries) if game else TRICKS
        counts = {name: len(self._values(name)) for name in family.defaults}
        varying = [name for name in counts if counts[name] > 1]

        self.down = family.read_names("--rows", rows)
        self.across = self._choose_across(columns, varying)
        self.ragged = False
        """Whether most combinations of the options are missing, so that one long table suits."""
        if not self.down:
            others = [name for name in varying if name != self.across]
            present = {family.key(entry.options, others) for entry in entries}
            self.ragged = "game" in others or 2 * len(present) < prod(
                counts[name] for name in others
            )
            most_values_first = sorted(others, key=lambda name: -counts[name])
            self.down = others if self.ragged else most_values_first[:1]
        self.apart = [name for name in counts if name not in (*self.down, self.across)]
        self.varying_apart = [name for name in self.apart if name in varying]
        self.heads = self._values(self.across)

        self.tables: dict[Key, dict[Key, dict[Any, Entry]]] = {}
        for entry in entries:
            table = self.tables.setdefault(family.key(entry.options, self.apart), {})
            cells = table.setdefault(family.key(entry.options, self.down), {})
            head = family.value(entry.options, self.across)
            cells[head] = max(cells.get(head, entry), entry, key=attrgetter("how_much_is_known"))

    def _choose_across(self, columns: str | None, varying: list[str]) -> str:
        """Return the option that the user named, or else by preference a number that varies."""
        family = self.family
        if columns:
            (across,) = family.read_names("--columns", [columns])
        else:
            numbers = [name for name in varying if name in family.numbers]
            free = [
                name for name in (*numbers, *varying, *family.defaults) if name not in self.down
            ]
            if not free:
                raise SynthError("--rows names every option, and leaves none to run across")
            across = free[0]
        if across in self.down:
            raise SynthError(f"{family.as_typed(across)} cannot run both across and down")
        return across

    def _values(self, name: str) -> list[Any]:
        """List the values that an option takes: numbers in order, and others as they come."""
        values = dict.fromkeys(self.family.value(entry.options, name) for entry in self.entries)
        return sorted(values) if name in self.family.numbers else list(values)

    def _rows(self) -> Iterator[tuple[dict[str, Any], dict[Any, Entry]]]:
        """Yield every row of every table, as its unusual options and its cells."""
        for table, rows in self.tables.items():
            for row, cells in rows.items():
                yield self.family.unusual([*self.apart, *self.down], table + row), cells

    def _under_each_head(self, cells: dict[Any, Entry]) -> list[Entry]:
        return [cells.get(head, LimitEntry({})) for head in self.heads]

    def _formulas(self, table: Key, row: Key) -> RowFormulas:
        """Find what can be said of a row as a formula."""
        cells = self.tables[table][row]
        limits = {n: cell for n, cell in cells.items() if isinstance(cell, LimitEntry)}
        if self.across != self.family.size or not limits:
            return RowFormulas()
        name = self.family.describe(dict(zip(self.down, row, strict=True)))
        options = self.family.unusual([*self.apart, *self.down], table + row)
        limits_in_a_row = Row(
            self._label(row)[0] if self.ragged else name, options, self.across, limits
        )
        return limits_in_a_row.formulas(not self.family.game, self.further)

    def _all_formulas(self) -> list[RowFormulas]:
        return [self._formulas(table, row) for table, rows in self.tables.items() for row in rows]

    def conjectures(self) -> list[Conjecture]:
        return [each.conjecture for each in self._all_formulas() if each.conjecture]

    def inequalities(self) -> list[Conjecture]:
        return [each.inequality for each in self._all_formulas() if each.inequality]

    # The tables for people.

    def sections(self) -> list[Section]:
        return [self._section(table) for table in self.tables]

    def _section(self, table: Key) -> Section:
        corner = self._corner()
        heads = corner + [self.family.word_for(self.across, head) for head in self.heads]
        lines = []
        links = {}
        formulas = {}
        cell_texts = []
        options = []
        for number, (row, cells) in enumerate(self.tables[table].items()):
            entries = self._under_each_head(cells)
            texts = [entry.text() for entry in entries]
            lines.append(self._label(row) + texts)
            cell_texts += texts
            options += [entry.options for entry in entries]
            if notes_of_row := self._formulas(table, row).notes:
                formulas[number] = notes_of_row
            for column, entry in enumerate(entries, len(corner)):
                if entry.link:
                    links[number, column] = entry.link
        notes = [note for mark, note in NOTES.items() if any(mark in text for text in cell_texts)]
        if not self.family.game:
            notes += deck_notes(options).values()
        numeric = range(len(corner), len(heads))
        return Section(
            self._title(table), heads, lines, numeric, tuple(notes), links, formulas, True
        )

    def _title(self, table: Key) -> str:
        """State the options that tell this table from the others, and any that are unusual."""
        values = dict(zip(self.apart, table, strict=True))
        stated = {name: values[name] for name in self.varying_apart}
        stated |= self.family.unusual(self.apart, table)
        title = self.family.title
        return f"{title}: {self.family.describe(stated)}" if stated else title

    def _corner(self) -> list[str]:
        """Head the columns of labels. The last also names the option across: "layout / hand"."""
        names = ["game" if "game" in self.down else "variant"] if self.ragged else list(self.down)
        if names:
            names[-1] += f" / {self.across}"
        else:
            names = [self.across]
        return list(map(self.family.in_words, names))

    def _label(self, row: Key) -> list[str]:
        if not self.down:
            return ["verdict" if self.family.has_verdicts else "largest deck"]
        if self.ragged:
            return [self.family.describe(self.family.unusual(self.down, row)) or "classic"]
        return list(map(self.family.word_for, self.down, row))

    # The formats.

    def written(self, format: str, warn: Callable[[str], object] = warn_the_caller) -> str:
        """Write the grid in one of the FORMATS. If that leaves values out, tell `warn`."""
        if format not in FORMATS:
            raise unknown("format", format, FORMATS)
        if format == "bfile":
            return self._only_sequence().as_bfile(warn)
        writers = {"csv": self._as_csv, "markdown": self._as_markdown, "latex": self._as_latex}
        return "\n".join(writers[format]()) + "\n"

    def _as_markdown(self) -> Iterator[str]:
        for number, section in enumerate(self.sections()):
            if number > 0:
                yield ""
            yield f"**{markup.in_markdown(section.title)}**\n"
            yield from markup.markdown_table(section._replace(links={}))

    def _as_latex(self) -> Iterator[str]:
        return latex.as_latex(f"{self.family.title}, computed by cardtrick-synth", self.sections())

    def _as_csv(self) -> Iterator[str]:
        """Write all the tables as one, with a first column for each option that would part them."""
        names = [*self.varying_apart, *self.down]
        heads = names + [f"{self.across} {as_word(head)}" for head in self.heads]
        lines = [list(map(as_csv_cell, heads))]
        for options, cells in self._rows():
            labels = list(map(_csv_label, self.family.key(options, names)))
            lines.append(labels + [entry.plain_text() for entry in self._under_each_head(cells)])
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(lines)
        yield text.getvalue().rstrip("\n")

    def sequences(self) -> list[IntegerSequence]:
        """Give each row as a sequence, named by its game and its unusual options."""
        if self.across not in self.family.numbers:
            across = self.family.as_typed(self.across)
            raise SynthError(f"a b-file needs numbers across, and {across} has none")
        found = []
        for options, cells in self._rows():
            parts = [self.family.game, self.family.describe(options)]
            name = markup.one_line(", ".join(filter(None, parts))) or "classic"
            found.append(IntegerSequence(name, self.across, cells))
        return found

    def _only_sequence(self) -> IntegerSequence:
        first, *others = self.sequences()
        if not others:
            return first
        varying = [name for name in (*self.apart, *self.down) if len(self._values(name)) > 1]
        names = " and ".join(map(self.family.as_typed, varying))
        spelling = "--set {}={}" if self.family.game else "{} {}"
        example = " ".join(
            spelling.format(self.family.as_typed(name), as_word(self._values(name)[0]))
            for name in varying
        )
        raise SynthError(
            "a b-file holds one sequence, and this grid has several rows: "
            f"choose one by giving a single value to {names}, as in {example}"
        )


def deck_notes(tricks: Iterable[dict[str, Any]]) -> dict[str, str]:
    """Pick the DECK_NOTES that are needed by the tricks with these options."""
    used = {
        name
        for options in tricks
        for name in DECK_NOTES
        if TRICKS.value(options, name) != TRICKS.defaults[name]
    }
    return {name: note for name, note in DECK_NOTES.items() if name in used}


def _csv_label(value: Any) -> Any:
    """Write a number plainly, and guard anything else, which may be the user's text."""
    if type(value) is int:
        return digits(value)
    return value if type(value) is float else as_csv_cell(as_word(value))


def as_word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool | None) else str(value)
