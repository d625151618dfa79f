"""The strategy of any Game, as .csv, with values as people type them.

The columns come in groups, and a line may fill any of the groups:

- `situation` and `move`: a row of the assistant's;
- `sight` and `answer`: one guess of the magician's;
- `symmetry`, `permutes`, `from` and `to`: the name of a symmetry, a kind of value, and one such
  value with its image. If there are any of these, every other row stands for its orbit.
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from synth.check.core.csv_records import Header, Record, csv_lines, find_header, records_in
from synth.check.core.games.symmetries import symmetry_of_pairs
from synth.errors import FaultError, SynthError
from synth.reading import Json, opened_as_text
from synth.rules.game import Value
from synth.rules.notation import text_of, typed_value
from synth.rules.symmetry import Symmetry

ASSISTANT = ("situation", "move")
MAGICIAN = ("sight", "answer")
SYMMETRY = ("symmetry", "permutes", "from", "to")
COLUMNS = (*ASSISTANT, *MAGICIAN, *SYMMETRY)

DRESSED_INTEGER = re.compile(r"'(?P<shielded>-?[0-9]+)|(?P<whole>-?[0-9]{1,15})\.0+")
"""`'-3` is shielded from spreadsheets. `3.0` is what pandas makes of a column with empty cells."""
THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3})+")
Cells = dict[str, str]
"""The cells of one line, by their headings."""


def lists_moves(path: Path) -> bool:
    """Tell whether a .csv file has the columns situation and move, as a trick's table has not."""
    try:
        with opened_as_text(path) as file:
            find_header(path, csv_lines(path, file), ASSISTANT, known=())
    except SynthError:
        return False
    return True


def rows_in_csv(path: Path) -> tuple[Json, Json, list[Symmetry]]:
    """Read the moves, the answers and the symmetries."""
    reader = CsvRows()
    with opened_as_text(path) as file:
        lines = csv_lines(path, file)
        header = find_header(path, lines, ASSISTANT + MAGICIAN, COLUMNS)
        for record in records_in(path, header, lines, header.line):
            line, _ = record
            try:
                reader.take(cells_by_heading(record, header))
            except FaultError as fault:
                kind = fault.counterexample["fault"]
                raise FaultError(kind, f"line {line}: {fault}", line=line) from None
            except SynthError as error:
                raise SynthError(f"{path}, line {line}: {error}") from None
    symmetries = [
        symmetry_of_pairs(f"{path}: permutation {name:.40}", images)
        for name, images in reader.images.items()
    ]
    answers = {sight: tuple(given) for sight, given in reader.answers.items()}
    return reader.moves, answers, symmetries


def cells_by_heading(record: Record, header: Header) -> Cells:
    """Name the cells that are not empty. A line may stop early, but not run on."""
    _, cells = record
    most = len(header.names)
    if "".join(cells[most:]).strip():
        raise SynthError(
            f"{len(cells)} cells under {most} headings "
            f"(a value with {header.delimiter!r} in it needs double quotes round it)"
        )
    named = zip(header.names, map(str.strip, cells), strict=False)
    return {name: cell for name, cell in named if cell}


class CsvRows:
    """Gathers what the lines say."""

    def __init__(self) -> None:
        self.moves: dict[Value, Value] = {}
        self.answers: dict[Value, dict[Value, None]] = defaultdict(dict)
        """The answers to each sight, each once and in the order of the file."""
        self.images: dict[str, dict[str, list[tuple[Value, Value]]]] = defaultdict(dict)
        """By the name of a symmetry and a kind of value: each value with its image."""
        self.read = cache(value_in_cell)

    def take(self, cells: Cells) -> None:
        if fills_group(cells, ASSISTANT):
            situation, move = self.pair(cells, ASSISTANT)
            if situation in self.moves:
                message = f"the situation {text_of(situation):.200} is listed twice"
                raise FaultError("repeated", message)
            self.moves[situation] = move
        if fills_group(cells, MAGICIAN):
            sight, answer = self.pair(cells, MAGICIAN)
            self.answers[sight][answer] = None
        if fills_group(cells, SYMMETRY):
            pairs = self.images[cells["symmetry"]].setdefault(cells["permutes"].lower(), [])
            pairs.append(self.pair(cells, ("from", "to")))

    def pair(self, cells: Cells, headings: tuple[str, str]) -> tuple[Value, Value]:
        first, second = headings
        return self.read(cells[first]), self.read(cells[second])


def fills_group(cells: Cells, group: tuple[str, ...]) -> bool:
    """Tell whether a line fills a group of columns. It may not fill only some of them."""
    filled = [name for name in group if name in cells]
    empty = [name for name in group if name not in cells]
    if filled and empty:
        raise SynthError(f"the cell under {filled[0]} needs one under {empty[0]}")
    return not empty


def value_in_cell(cell: str) -> Value:
    """Read a value as a spreadsheet may have saved it."""
    if THOUSANDS.fullmatch(cell):
        raise SynthError(
            f"{cell:.80} may be a number or a tuple: drop its commas, or put it in brackets"
        )
    if integer := DRESSED_INTEGER.fullmatch(cell):
        cell = integer["shielded"] or integer["whole"]
    return typed_value(cell)
