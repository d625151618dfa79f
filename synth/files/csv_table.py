"""Tables as .csv, read as spreadsheets save them.

`csv_records` finds the header, which names the columns hand and hide, and the lines after it.
A cell lists its cards in the words of `notation`. A file with no column named show says only what
is hidden, and the orders are then dealt to its rows.
"""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from more_itertools import chunked

from synth.check.core.csv_records import (
    LONGEST_LINE,
    Header,
    Record,
    columns_in,
    csv_lines,
    find_header,
    records_in,
)
from synth.check.forms import Rows
from synth.errors import FaultError, SynthError
from synth.files.card_words import read_words
from synth.files.columns import (
    ALL_COLUMNS,
    CARD_COLUMNS,
    HUGE_SECRET,
    Columns,
    as_rows,
    lines_after,
)
from synth.files.disk import read_text
from synth.files.notation import Notation, Typed
from synth.files.templates import fill, plain_numbers
from synth.model.capacity import Capacities
from synth.model.dealing import Dealer
from synth.model.ranking import Array
from synth.rules.hands import DOWN
from synth.rules.trick import Trick
from synth.runtime.machine import in_parallel
from synth.strategies.cards import NAME, Conventions
from synth.words import listing

SAMPLE_LINES = 50
"""So many lines after the header decide whether the file has card names, or lists orbits."""
CHARACTERS_AT_ONCE = 1 << 19
ROWS_AT_ONCE = 1 << 14


# Writing.


def write(
    file: IO[bytes], trick: Trick, blocks: Iterable[Rows], conventions: Conventions, orbits: bool
) -> None:
    """Write the header and the rows. With `orbits`, each row says that it stands for its shifts."""
    columns = Columns(trick)
    templates = _cell_templates(columns)
    if orbits:
        templates["symmetry"] = "cyclic"
    row_template = ",".join(templates.values()) + "\n"
    # The file has no header that could say how its cards are numbered, so names must do.
    notation = Notation.of(trick, conventions, named=bool(conventions.naming))

    @cache
    def word(card: int) -> str:
        return notation.card(None if card == DOWN else card)

    def text_of(rows: Rows) -> bytes:
        for cards in (rows.hand, rows.show, rows.hide):
            if cards.min(initial=0) < DOWN or cards.max(initial=0) >= trick.faces:
                raise FaultError("hand", "a row has a card that is not in the deck")
        show = rows.show
        if "turns" in columns.needed:  # Each card is followed by its turn.
            show = np.stack([show, rows.turns], axis=1).reshape(-1, len(rows))
        entries = [rows.hand, show, rows.hide]
        if "secret" in columns.needed:
            entries.append(rows.secret)
        return fill(row_template, *entries, word=word)

    file.write(",".join(templates).encode() + b"\n")
    file.writelines(in_parallel(text_of, filter(len, blocks)))


def _cell_templates(columns: Columns) -> dict[str, str]:
    """Return the template of each cell, by its heading. Turns are written in the cell of show."""
    templates = {name: columns.template(name, "%s") for name in CARD_COLUMNS}
    if "turns" in columns.needed:
        # Without the brackets, a spreadsheet would read 1/2 as a date.
        templates["show"] = "[" + columns.template("show", "%s/%d") + "]"
    if "secret" in columns.needed:
        templates["secret"] = columns.template("secret")
    return templates


# What the first lines tell.


class Opening(NamedTuple):
    """What the header and the first few lines of a file show."""

    lists_orbits: bool
    """Whether each row stands for all its shifts."""
    has_names: bool
    """Whether the cards are written by name, such as 7S, and not by number."""
    lacks_displays: bool
    """Whether the rows say only what is hidden, and leave the orders to be dealt."""


def opening_of(path: Path) -> Opening:
    with read_text(path) as file:
        lines = csv_lines(path, file)
        header = _find_header(path, lines)
        sample = csv.reader(
            islice(lines, SAMPLE_LINES), delimiter=header.delimiter, skipinitialspace=True
        )
        rows = [dict(zip(header.names, cells, strict=False)) for cells in sample]
    return Opening(
        lists_orbits=any(row.get("symmetry", "").strip().lower() == "cyclic" for row in rows),
        has_names=any(NAME.search(row.get("hand", "").upper()) for row in rows),
        lacks_displays="show" not in header.names,
    )


def _find_header(path: Path, lines: Iterator[str]) -> Header:
    return find_header(path, lines, ("hand", "hide"), ALL_COLUMNS)


# Reading the rows.


def read_rows(
    path: Path, capacities: Capacities, conventions: Conventions, lenient: bool = False
) -> Iterator[Rows]:
    """Yield the rows in blocks. Unless `lenient`, an overloaded shown set is a fault at the end."""
    with read_text(path) as file:
        header = _find_header(path, csv_lines(path, file))
        reader = _RowReader(path, capacities, conventions, header)
        yield from _refusing_cards_from_one(path, capacities.trick, reader.blocks(file))
    overload = reader.dealer.first_overload() if reader.dealer else None
    if overload and not lenient:
        shown, load, capacity = overload
        message = (
            f"the shown set {listing(shown)} is overloaded: "
            f"{load:,} rows leave it, and its capacity is {capacity:,}"
        )
        raise FaultError("overloaded", message, cards=list(shown), load=load, capacity=capacity)


def _refusing_cards_from_one(path: Path, trick: Trick, blocks: Iterable[Rows]) -> Iterator[Rows]:
    """Pass the blocks on, unless their cards run from 1: that table is misread, and not invalid."""
    lowest = trick.faces
    for rows in blocks:
        lowest = min(lowest, int(rows.hand.min()))
        if lowest == 1 and rows.hand.max() == trick.faces and rows.lines is not None:
            line = rows.lines[rows.hand.max(axis=0).argmax()]
            raise SynthError(
                f"{path}, line {line}: the cards seem to run from 1 to {trick.faces}. "
                "If so, give --first-card 1"
            )
        yield rows


class _RowReader:
    """Reads the lines that follow the header."""

    def __init__(
        self, path: Path, capacities: Capacities, conventions: Conventions, header: Header
    ) -> None:
        trick = capacities.trick
        self.path = path
        self.header = header
        self.columns = Columns(trick)
        self.notation = Notation.of(trick, conventions)
        self.wanted = [name for name in ALL_COLUMNS if name in header.names]
        """The file's columns that mean something. Any others are passed over."""
        if "secret" in self.columns.needed and "secret" not in header.names:
            raise SynthError(f"{path}, line {header.line}: this trick needs a column named secret")
        self.dealer = None if "show" in header.names else Dealer(capacities)
        # Orders under another name must not pass for a table that leaves them open.
        others = set(header.names) - {"hand", "hide", "secret", ""}
        if self.dealer and others:
            raise SynthError(f"{path} has a column named {min(others)!r:.40}, but none named show")

    def blocks(self, file: IO[str]) -> Iterator[Rows]:
        """Read long runs of lines at once while they are regular, and parse the rest line by line."""
        done = self.header.line
        may_be_plain = len(self.wanted) == len(self.header.names)
        while text := file.read(CHARACTERS_AT_ONCE) + file.readline(LONGEST_LINE):
            rows = self._plain_block(text, done) if may_be_plain else None
            if rows is None:
                may_be_plain = False
                rows = self._regular_block(text, done)
            if rows is None:
                break
            yield rows
            done += len(rows)
        lines = csv_lines(self.path, io.StringIO(text), file, done=done)
        records = records_in(self.path, self.header, lines, done)
        yield from map(self._parsed_block, chunked(records, ROWS_AT_ONCE))

    def _plain_block(self, text: str, done: int) -> Rows | None:
        """Read lines that are laid out as this tool writes numbers. Return None for any others."""
        names = self.header.names
        first_card = self.notation.conventions.first_card
        template = self.header.delimiter.join(map(self.columns.template, names)) + "\n"
        numbers = plain_numbers(text, template)
        if numbers is None or numbers.min() < first_card:
            return None
        arrays = self.columns.split(names, numbers)
        for name in arrays.keys() & CARD_COLUMNS:
            arrays[name] = arrays[name] - first_card
        return self._as_rows(arrays, lines_after(done, numbers.shape[1]))

    def _regular_block(self, text: str, done: int) -> Rows | None:
        """Read lines whose columns can each be read at once. Return None for any others."""
        cells = columns_in(text, self.header)
        if cells is None:
            return None
        arrays: dict[str, Array] = {}
        for name in self.wanted:
            column = self._read_at_once(name, cells[name])
            if column is None:
                return None
            arrays |= column
        return self._as_rows(arrays, lines_after(done, len(cells["hand"])))

    def _parsed_block(self, records: list[Record]) -> Rows:
        """Make a block of records, each a line's number and its cells."""
        self._require_cells_under_headings(records)
        lines = np.array([line for line, _ in records])
        arrays: dict[str, Array] = {}
        for name in self.wanted:
            index = self.header.names.index(name)
            column = [cells[index] for _, cells in records]
            arrays |= self._read_at_once(name, column) or self._read_one_by_one(name, column, lines)
        return self._as_rows(arrays, lines)

    def _as_rows(self, arrays: dict[str, Array], lines: Array) -> Rows:
        """Make a block of the file's columns, and deal its orders if the file has none."""
        if self.dealer:
            arrays["show"], arrays["turns"] = self.dealer.deal(arrays["hand"], arrays["hide"])
        return as_rows(arrays, lines)

    def _require_cells_under_headings(self, records: list[Record]) -> None:
        """Refuse a line that stops before a wanted column, or has text beyond the last heading."""
        fewest = 1 + max(map(self.header.names.index, self.wanted))
        most = len(self.header.names)
        for line, cells in records:
            spills_over = len(cells) > most and "".join(cells[most:]).strip()
            if len(cells) < fewest or spills_over:
                raise SynthError(
                    f"{self.path}, line {line}: {len(cells)} cells under {most} headings "
                    "(cards within a cell are separated by spaces)"
                )

    def _notation_of(self, name: str) -> Notation:
        """Turns and secrets have no names, and count from 0 whatever the first card is."""
        return self.notation if name in CARD_COLUMNS else Notation(0)

    def _read_at_once(self, name: str, cells: Sequence[str]) -> dict[str, Array] | None:
        """Read the cells under one heading, if they hold plain numbers or one word for each card."""
        notation = self._notation_of(name)
        first = notation.conventions.first_card
        template = self.columns.template(name) + ","
        if plain_numbers(cells[0] + ",", template) is not None:
            numbers = plain_numbers(",".join(cells) + ",", template)
            if numbers is not None and numbers.shape[1] == len(cells) and numbers.min() >= first:
                return self.columns.split([name], numbers - first)
        if name not in CARD_COLUMNS:
            return None
        read = read_words(cells, self.columns.widths[name], notation)
        if read is None:
            return None
        cards, turns = read
        return {name: cards, "turns": turns} if name == "show" else {name: cards}

    def _read_one_by_one(self, name: str, cells: list[str], lines: Array) -> dict[str, Array]:
        """Parse the cells under one heading. Those of show may give the turns as well."""
        notation = self._notation_of(name)
        typed = [
            self._parse_cell(name, cell, line, notation)
            for line, cell in zip(lines, cells, strict=True)
        ]
        if name == "secret":
            return {name: np.array([min(cell.cards[0] or 0, HUGE_SECRET) for cell in typed])}
        cards = [cell.cards for cell in typed]
        arrays = {name: self.columns.from_cells(name, cards, lines, "line")}
        if name == "show":
            turns = [cell.turns for cell in typed]
            arrays["turns"] = self.columns.from_cells("turns", turns, lines, "line")
        return arrays

    def _parse_cell(self, name: str, cell: str, line: int, notation: Notation) -> Typed:
        try:
            typed = notation.parse(cell)
            if name == "secret" and (len(typed.cards) != 1 or None in typed.cards):
                raise SynthError("the secret must be one number")
        except SynthError as error:
            raise SynthError(f"{self.path}, line {line}, {name}: {error}") from None
        return typed
