"""Tables in a .csv file. This only reads their rows, for the theorems on tables.

The file must be as `synth` writes it. Its columns are hand, show and hide; then secret, if the trick
has one; and then symmetry, if every row stands for all its shifts. Cards are numbers from 0, with a
space between them, and _ is a card that lies face down. If the cards can be turned, the cell of show
is like [7/0 _/1], with a turn after each card.
"""

import csv
import re
from collections.abc import Iterable, Iterator

from synth.check.core.pacing import Pace
from synth.check.core.tables.rows import Row
from synth.check.core.tricks.rules import BLANK, TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.errors import SynthError

CSV_NUMBERS = re.compile(r"[0-9]{1,100}(?: [0-9]{1,100})*")
CSV_FACES = re.compile(r"(?:[0-9]{1,100}|_)(?: (?:[0-9]{1,100}|_))*")


class CsvTable:
    """The lines of a file, of which the headings have been read."""

    def __init__(self, rules: TrickRules, name: str, lines: Iterable[str]) -> None:
        """Read the headings."""
        self.rules = rules
        self.name = name
        self.lines = csv.reader(lines)
        self.has_card_zero = False
        self.headings = next(self.lines, [])
        self.is_cyclic = "symmetry" in self.headings
        if "secret" in self.headings and rules.secret == 1:
            raise SynthError(f"{name} has a column of secrets: give their number, as --secret K")
        if "hand" in self.headings and "secret" not in self.headings and rules.secret > 1:
            raise SynthError(f"{name} has no column named secret, so its trick has no --secret")
        expected = ["hand", "show", "hide"]
        if rules.secret > 1:
            expected.append("secret")
        if self.is_cyclic:
            expected.append("symmetry")
        if self.headings != expected:
            found = ",".join(self.headings)
            raise self.other_style(f"the headings are {found!r:.60}, and not {','.join(expected)}")

    def other_style(self, cause: str, further_options: str = "") -> SynthError:
        """Return the error for a table that is not written as it must be here."""
        return SynthError(
            f"{self.name}, line {self.lines.line_num}: {cause}. If it is a table in another style, "
            f"`synth convert {self.name} table.json` rewrites it for this checker, "
            f"given the options of the trick{further_options}"
        )

    def rows(self, pace: Pace) -> Iterator[Row]:
        """Yield the row of each line that is not empty."""
        for cells in filter(any, self.lines):
            if len(cells) != len(self.headings):
                raise self.other_style(
                    f"{len(cells)} cells are under {len(self.headings)} headings"
                )
            yield self.row(dict(zip(self.headings, cells, strict=True)))
            pace.advance(sum(map(len, cells)) + len(cells))

    def row(self, cells: dict[str, str]) -> Row:
        """Read the cells of one line, by their headings."""
        if cells.get("symmetry", "cyclic") != "cyclic":
            raise self.other_style(f"the symmetry is {cells['symmetry']!r:.40}, and not cyclic")
        hand = tuple(sorted(self.cards(cells["hand"])))
        self.has_card_zero |= hand[0] == 0
        if hand[-1] == self.rules.faces and not self.has_card_zero:
            raise self.other_style("the cards seem to run from 1", " and --first-card 1")
        secrets = self.cards(cells.get("secret", "0"))
        if len(secrets) != 1:
            raise SynthError(f"{self.name}, line {self.lines.line_num}: a secret is one number")
        show, turns = self.display(cells["show"])
        return Row(hand, tuple(sorted(self.cards(cells["hide"]))), secrets[0], show, turns)

    def display(self, cell: str) -> tuple[Cards, tuple[int, ...]]:
        """Read the cards on the table, and their turns."""
        if self.rules.rotations == 1:
            if "/" in cell:
                raise SynthError(f"{self.name} turns cards: give the ways to, as --rotations R")
            show = self.cards(cell, CSV_FACES)
            return show, (0,) * len(show)
        places = [place.partition("/") for place in cell.strip("[]").split(" ")]
        faces, slashes, turns = zip(*places, strict=True)
        if not all(slashes):
            raise self.other_style(f"a card of {cell!r:.40} has no turn, though it can be turned")
        return self.cards(" ".join(faces), CSV_FACES), self.cards(" ".join(turns))

    def cards(self, cell: str, pattern: re.Pattern[str] = CSV_NUMBERS) -> Cards:
        """Read a cell that must match a pattern."""
        if not pattern.fullmatch(cell):
            cause = f"{cell!r:.40} is not numbers with a space between them"
            raise self.other_style(cause, " and any that say how its cards are named")
        return tuple([BLANK if word == "_" else int(word) for word in cell.split(" ")])
