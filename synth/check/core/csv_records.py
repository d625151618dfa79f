"""The header and the records of a .csv file, read as spreadsheets save them.

A file may start with a title. Its *header* is the first line that names the columns which the
reader asks for, and that line also shows the delimiter. A *record* is a later line that is not
empty: its number, and its cells.
"""

import csv
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from synth.errors import SynthError

LONGEST_LINE = 1 << 16
DELIMITERS = ",;\t|"
TITLE_LINES = 100
"""The header is looked for in so many lines."""
Record = tuple[int, list[str]]


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def csv_lines(path: Path, *files: IO[str], done: int = 0) -> Iterator[str]:
    """Yield the lines of these files in turn. One that is too long is refused, and not read whole."""
    lines = chain.from_iterable(iter(partial(file.readline, LONGEST_LINE), "") for file in files)
    for number, line in enumerate(lines, done + 1):
        if len(line) == LONGEST_LINE:
            raise SynthError(f"{path}, line {number}: over {LONGEST_LINE:,} characters")
        yield line


def find_header(
    path: Path, lines: Iterator[str], needed: Sequence[str], known: Iterable[str]
) -> Header:
    """Read up to the line that has the `needed` headings. None that is `known` may come twice."""
    for number, line in enumerate(islice(lines, TITLE_LINES), 1):
        for delimiter in DELIMITERS:
            names = headings_in(line, delimiter)
            if not set(needed) <= set(names):
                continue
            for name in known:
                if names.count(name) > 1:
                    raise SynthError(f"{path}, line {number}: two columns are named {name}")
            return Header(number, delimiter, names)
    *others, last = needed
    raise SynthError(f"{path} has no header with the columns {', '.join(others)} and {last}")


def headings_in(line: str, delimiter: str) -> list[str]:
    """Split a line into names in lower case, free of quotes."""
    cells = next(csv.reader([line], delimiter=delimiter), [])
    return [cell.strip("\ufeff ").strip().strip("\"'").lower() for cell in cells]


def records_in(path: Path, header: Header, lines: Iterator[str], done: int) -> Iterator[Record]:
    """Yield the records among these lines, which follow the first `done` of the file."""
    reader = reader_of(header, lines)
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield done + reader.line_num, cells
    except csv.Error as error:
        raise SynthError(f"{path}, line {done + reader.line_num}: {error}") from None


def columns_in(text: str, header: Header) -> dict[str, tuple[str, ...]] | None:
    """Return the cells under each heading, or None unless every line has just one under each.

    This is quicker than `records_in`, but it words no error, and leaves out no empty line.
    """
    *lines, unfinished = text.split("\n")
    if unfinished or not lines or max(map(len, lines)) + 1 >= LONGEST_LINE:
        return None
    try:
        rows = list(reader_of(header, lines))
    except csv.Error:
        return None
    if len(rows) != len(lines) or set(map(len, rows)) != {len(header.names)}:
        return None
    return dict(zip(header.names, zip(*rows, strict=True), strict=True))


def reader_of(header: Header, lines: Iterable[str]) -> Any:
    return csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
