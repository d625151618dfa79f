"""The strategy of any Game, as .csv, with values as people type them.

The columns come in groups, and a line may fill any of the groups:

- `situation` and `move`: a row of the assistant's;
- `sight` and `answer`: one guess of the magician's;
- `symmetry`, `permutes`, `from` and `to`: the name of a symmetry, a kind of value, and one such
  value with its image. If there are any of these, every other row stands for its orbit.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import IO

from synth.check.core.games.moves import depth_of
from synth.check.findings import FaultError
from synth.errors import SynthError, TooLargeError
from synth.files.csv_records import Header, Record, find_header, lines_of, records_in
from synth.files.disk import read_text
from synth.files.game_orbits import expanded, stated_symmetry
from synth.files.notation import LONGEST_LINE
from synth.files.spreadsheets import as_csv_cell
from synth.model.strategy import GameStrategy
from synth.rules.about import about
from synth.rules.game import Game, Value
from synth.rules.values import parse_value, text_of

ASSISTANT = ("situation", "move")
MAGICIAN = ("sight", "answer")
SYMMETRY = ("symmetry", "permutes", "from", "to")
COLUMNS = (*ASSISTANT, *MAGICIAN, *SYMMETRY)

DEEPEST = 150
"""Python cannot parse the text of a value that is nested much more deeply."""
STRAY_BYTE = "\ufffd"
"""What a byte that is not in the file's encoding is read as."""
_DRESSED_INTEGER = re.compile(r"'(?P<shielded>-?[0-9]+)|(?P<whole>-?[0-9]{1,15})\.0+")
"""`'-3` is shielded from spreadsheets. `3.0` is what pandas makes of a column with empty cells."""
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3})+")
Cells = dict[str, str]
"""The cells of one line, by their headings."""


# Writing.


def write(file: IO[bytes], strategy: GameStrategy, orbits: bool) -> None:
    """Write the rows. Only with `orbits`, when a row stands for its orbit, are the symmetries stated."""
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS if orbits else ASSISTANT + MAGICIAN, lineterminator="\n")
    writer.writeheader()
    for situation, move in strategy.moves.items():
        writer.writerow({"situation": _cell(situation), "move": _cell(move)})
    for sight, answers in strategy.answers.items():
        writer.writerows({"sight": _cell(sight), "answer": _cell(answer)} for answer in answers)
    if orbits:
        writer.writerows(_symmetry_lines(strategy))
    if any(len(line) + 1 >= LONGEST_LINE for line in text.getvalue().split("\n")):
        raise TooLargeError(f"too large: a row has over {LONGEST_LINE:,} characters, so use .json")
    file.write(text.getvalue().encode(errors="backslashreplace"))


def _symmetry_lines(strategy: GameStrategy) -> Iterator[Cells]:
    for number, symmetry in enumerate(strategy.symmetries, 1):
        for kind, cycles in symmetry.cycles().items():
            for cycle in cycles:
                for value, image in zip(cycle, cycle[1:] + cycle[:1], strict=True):
                    cells = (str(number), kind, _cell(value), _cell(image))
                    yield dict(zip(SYMMETRY, cells, strict=True))


def _cell(value: Value) -> str:
    """Write a value. A string is in quotes, so only an integer can need shielding from a spreadsheet."""
    text = text_of(value)
    if len(text) > DEEPEST and depth_of(value) > DEEPEST:
        raise TooLargeError(
            f"too large: a value is nested over {DEEPEST} levels deep, so use .json"
        )
    return str(as_csv_cell(text.replace(STRAY_BYTE, r"\ufffd")))


# Reading.


def has_moves(path: Path) -> bool:
    """Tell whether a .csv file has the columns situation and move, as a trick's table has not."""
    try:
        with read_text(path) as file:
            find_header(path, lines_of(path, file), ASSISTANT, known=())
    except SynthError:
        return False
    return True


def read(path: Path, game: Game, partial: bool) -> GameStrategy:
    """Read a strategy for this game, and expand it if it lists orbits."""
    reader = _Reader()
    with read_text(path) as file:
        lines = lines_of(path, file)
        header = find_header(path, lines, ASSISTANT + MAGICIAN, COLUMNS)
        for record in records_in(path, header, lines, header.line):
            line, _ = record
            try:
                reader.take(_by_heading(record, header))
            except FaultError as fault:
                kind = fault.counterexample["fault"]
                raise FaultError(kind, f"line {line}: {fault}", line=line) from None
            except SynthError as error:
                raise SynthError(f"{path}, line {line}: {error}") from None
    symmetries = tuple(
        stated_symmetry(f"{path}: permutation {name:.40}", images)
        for name, images in reader.images.items()
    )
    answers = {sight: tuple(given) for sight, given in reader.answers.items()}
    return expanded(
        GameStrategy(reader.moves, answers, about(game), game, partial, symmetries=symmetries)
    )


def _by_heading(record: Record, header: Header) -> Cells:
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


class _Reader:
    """Gathers what the lines say."""

    def __init__(self) -> None:
        self.moves: dict[Value, Value] = {}
        self.answers: dict[Value, dict[Value, None]] = defaultdict(dict)
        """The answers to each sight, each once and in the order of the file."""
        self.images: dict[str, dict[str, list[tuple[Value, Value]]]] = defaultdict(dict)
        """By the name of a symmetry and a kind of value: each value with its image."""
        self._value_of = cache(_value_of)

    def take(self, cells: Cells) -> None:
        if _fills(cells, ASSISTANT):
            situation, move = self._values(cells, ASSISTANT)
            if situation in self.moves:
                message = f"the situation {text_of(situation):.200} is listed twice"
                raise FaultError("repeated", message)
            self.moves[situation] = move
        if _fills(cells, MAGICIAN):
            sight, answer = self._values(cells, MAGICIAN)
            self.answers[sight][answer] = None
        if _fills(cells, SYMMETRY):
            pairs = self.images[cells["symmetry"]].setdefault(cells["permutes"].lower(), [])
            pairs.append(self._values(cells, ("from", "to")))

    def _values(self, cells: Cells, headings: tuple[str, str]) -> tuple[Value, Value]:
        first, second = headings
        return self._value_of(cells[first]), self._value_of(cells[second])


def _fills(cells: Cells, group: tuple[str, ...]) -> bool:
    """Tell whether a line fills a group of columns. It may not fill only some of them."""
    filled = [name for name in group if name in cells]
    empty = [name for name in group if name not in cells]
    if filled and empty:
        raise SynthError(f"the cell under {filled[0]} needs one under {empty[0]}")
    return not empty


def _value_of(cell: str) -> Value:
    if STRAY_BYTE in cell:
        raise SynthError(f"cannot read {cell!r:.80}: save the file as UTF-8")
    if _THOUSANDS.fullmatch(cell):
        raise SynthError(
            f"{cell:.80} may be a number or a tuple: drop its commas, or put it in brackets"
        )
    if integer := _DRESSED_INTEGER.fullmatch(cell):
        cell = integer["shielded"] or integer["whole"]
    return parse_value(cell)
