"""Tables as .csv, read as spreadsheets save them."""

import csv
import io
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
from more_itertools import chunked

from synth.check.findings import FaultError, listing
from synth.errors import SynthError
from synth.files.disk import read_text
from synth.files.notation import LONGEST_LINE, Notation
from synth.files.templates import as_rows, column, fill, plain_numbers, split_columns, widths
from synth.model.dealing import Dealer
from synth.model.ranking import Array
from synth.model.strategy import Rows
from synth.strategies.cards import NAME, Conventions
from synth.trick import Trick

COLUMNS = ("hand", "show", "hide")
TITLE_LINES = 100


def write(
    file: IO[bytes], trick: Trick, blocks: Iterable[Rows], conventions: Conventions, orbits: bool
) -> None:
    turned, secret = trick.rotations > 1, trick.secret > 1
    card = {"hand": "%s", "show": "%s/%d" if turned else "%s", "hide": "%s"}
    cells = [" ".join([card[name]] * widths(trick)[name]) for name in COLUMNS] + ["%d"] * secret
    cells[1] = f"[{cells[1]}]" if turned else cells[1]  # A spreadsheet would read 1/2 as a date.
    # The file has no header that could say how its cards are numbered, so names must do.
    notation = Notation.of(trick, conventions, named=bool(conventions.naming))
    words = np.array([*map(notation.card, range(trick.faces)), "_"], object)
    file.write(",".join([*COLUMNS, *["secret"] * secret, *["symmetry"] * orbits]).encode() + b"\n")
    for rows in filter(len, blocks):
        if any(a.min() < -1 or a.max() >= trick.faces for a in (rows.hand, rows.show, rows.hide)):
            raise FaultError("hand", "a row has a card that is not in the deck")
        show = words[rows.show]
        if turned:
            show = np.stack([show, rows.turns], axis=1).reshape(-1, len(rows))
        columns = [words[rows.hand], show, words[rows.hide], *[rows.secret] * secret]
        file.write(fill(",".join(cells + ["cyclic"] * orbits) + "\n", *columns).encode())


def lists_orbits(path: Path) -> bool:
    with read_text(path) as file:
        lines = _lines(path, file)
        _, delimiter, names = _find_header(path, lines)
        rows = csv.reader(islice(lines, 50), delimiter=delimiter, skipinitialspace=True)
        cells = (dict(zip(names, row, strict=False)).get("symmetry", "") for row in rows)
        return "symmetry" in names and any(cell.strip().lower() == "cyclic" for cell in cells)


def lacks_displays(path: Path) -> bool:
    """Tell whether the rows say only what is hidden, and leave the orders to be dealt."""
    with read_text(path) as file:
        _, _, names = _find_header(path, _lines(path, file))
        return "show" not in names


def has_names(path: Path) -> bool:
    with read_text(path) as file:
        lines = _lines(path, file)
        _, delimiter, names = _find_header(path, lines)
        hands = (
            row[names.index("hand") :][:1]
            for row in csv.reader(islice(lines, 50), delimiter=delimiter)
        )
        return any(NAME.search(cell.upper()) for hand in hands for cell in hand)


def read_rows(
    path: Path, trick: Trick, conventions: Conventions, lenient: bool = False
) -> Iterator[Rows]:
    """Yield the rows in blocks. Unless `lenient`, an overloaded shown set is a fault at the end."""
    with read_text(path) as file:
        title, delimiter, names = _find_header(path, _lines(path, file))
        if trick.secret > 1 and "secret" not in names:
            raise SynthError(f"{path}, line {title}: this trick needs a column named secret")
        block = _Block(path, trick, conventions, names)
        yield from _from_first_card(path, trick, _blocks(file, block, title, delimiter))
    overload = block.dealer.first_overload() if block.dealer else None
    if overload and not lenient:
        shown, load, capacity = overload
        message = (
            f"the shown set {listing(shown)} is overloaded: "
            f"{load:,} rows leave it, and its capacity is {capacity:,}"
        )
        raise FaultError("overloaded", message, cards=list(shown), load=load, capacity=capacity)


def _blocks(file: IO[str], block: "_Block", done: int, delimiter: str) -> Iterator[Rows]:
    """Runs of nothing but plain numbers are read whole. From the first other one, csv takes over."""
    trick, names, first_card = block.trick, block.names, block.notation.conventions.first_card
    template = (
        delimiter.join(" ".join(["%d"] * widths(trick).get(name, 1)) for name in names) + "\n"
    )
    text = ""
    while sorted(names) == sorted(block.wanted) and not block.dealer:
        text = file.read(1 << 19) + file.readline(LONGEST_LINE)
        if (numbers := plain_numbers(text, template)) is None or numbers.min() < first_card:
            break
        columns = split_columns(trick, names, numbers)
        columns |= {name: columns[name] - first_card for name in COLUMNS}
        yield as_rows(columns, done + 1 + np.arange(numbers.shape[1]))
        done += numbers.shape[1]
    lines = _lines(block.path, io.StringIO(text), file, before=done)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    records = ((done + reader.line_num, cells) for cells in reader if "".join(cells).strip())
    try:
        yield from map(block.read, chunked(records, 1 << 14))
    except csv.Error as error:
        raise SynthError(f"{block.path}, line {done + reader.line_num}: {error}") from None


def _from_first_card(path: Path, trick: Trick, blocks: Iterable[Rows]) -> Iterator[Rows]:
    """A table numbered from 1 is not invalid, only misread."""
    lowest = trick.faces
    for rows in blocks:
        lowest = min(lowest, int(rows.hand.min()))
        if lowest == 1 and rows.hand.max() == trick.faces and rows.lines is not None:
            raise SynthError(
                f"{path}, line {rows.lines[rows.hand.max(axis=0).argmax()]}: the cards seem to run from 1 "
                f"to {trick.faces}. If so, give --first-card 1"
            )
        yield rows


def _lines(path: Path, *files: IO[str], before: int = 0) -> Iterator[str]:
    lines = (line for file in files for line in iter(partial(file.readline, LONGEST_LINE), ""))
    for number, line in enumerate(lines, before + 1):
        if len(line) == LONGEST_LINE:
            raise SynthError(f"{path}, line {number}: over {LONGEST_LINE:,} characters")
        yield line


def _find_header(path: Path, lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """The header's line number, its delimiter and its names."""
    for number, line in zip(range(1, TITLE_LINES + 1), lines, strict=False):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line.replace("\0", "")], delimiter=delimiter), [])
            names = [cell.replace("\ufeff", "").strip().strip("\"'").lower() for cell in cells]
            if {"hand", "hide"} <= set(names):
                for name in (*COLUMNS, "turns", "secret"):
                    if names.count(name) > 1:
                        raise SynthError(f"{path}, line {number}: two columns are named {name}")
                return number, delimiter, names
    raise SynthError(f"{path} has no header with the columns hand and hide")


class _Block:
    def __init__(
        self, path: Path, trick: Trick, conventions: Conventions, names: list[str]
    ) -> None:
        self.path, self.trick, self.names = path, trick, names
        self.notation = Notation.of(trick, conventions)
        self.dealer = None if "show" in names else Dealer(trick)
        # Orders under another name must not pass for a table that leaves them open.
        for name in sorted({*names} - {"hand", "hide", "secret", ""}) if self.dealer else ():
            raise SynthError(f"{path} has a column named {name!r:.40}, but none named show")
        self.wanted = [name for name in (*COLUMNS, "turns", "secret") if name in names]

    def read(self, records: list[tuple[int, list[str]]]) -> Rows:
        lines = np.array([line for line, _ in records])
        least, most = max(map(self.names.index, self.wanted)) + 1, len(self.names)
        for line, cells in records:
            if len(cells) < least or (len(cells) > most and "".join(cells[most:]).strip()):
                raise SynthError(
                    f"{self.path}, line {line}: {len(cells)} cells under {most} headings "
                    "(cards within a cell are separated by spaces)"
                )
        columns: dict[str, Array] = {}
        for name in self.wanted:
            index = self.names.index(name)
            columns |= self._column(name, [cells[index] for _, cells in records], lines)
        if self.dealer:
            columns["show"], columns["turns"] = self.dealer.deal(columns["hand"], columns["hide"])
        return as_rows(columns, lines)

    def _column(self, name: str, cells: list[str], lines: Array) -> dict[str, Array]:
        is_cards = name in COLUMNS
        notation = self.notation if is_cards else Notation(0)
        width, text = widths(self.trick).get(name, 1), ",".join(cells) + ","
        numbers = plain_numbers(text, " ".join(["%d"] * width) + ",")
        if (
            numbers is not None
            and numbers.shape[1] == len(cells)
            and numbers.min() >= notation.conventions.first_card
        ):
            return split_columns(self.trick, [name], numbers - notation.conventions.first_card)
        typed = []
        for line, cell in zip(lines, cells, strict=True):
            try:
                typed.append(notation.parse(cell))
                if name == "secret" and (len(typed[-1].cards) != 1 or None in typed[-1].cards):
                    raise SynthError("the secret must be one number")
            except SynthError as error:
                raise SynthError(f"{self.path}, line {line}, {name}: {error}") from None
        if name == "secret":
            return {name: np.array([min(t.cards[0] or 0, 2**62) for t in typed])}
        found = {name: column(self.trick, name, [t.cards for t in typed], lines, "line")}
        if name == "show":
            found["turns"] = column(self.trick, "turns", [t.turns for t in typed], lines, "line")
        return found
