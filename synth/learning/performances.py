"""Read records of a trick being played: `7S QH 8C 3D: KS` on each line, or a CSV file.

`performances_in` finds the lines that hold a performance, and `read_cards` turns them into numbers.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from synth.errors import SynthError, TooLargeError
from synth.files.disk import read_whole
from synth.files.notation import Notation, Typed
from synth.model.ranking import Array
from synth.rules.hands import DOWN
from synth.strategies.cards import JOKERS, Conventions
from synth.words import plural

LARGEST_FILE = 1 << 20
MOST_CARDS = 10**5
LARGEST_HAND = 10
SHOWN_HEADING = re.compile(r"(show|shown|display|card|c[0-9])[ _0-9]*(cards?)?")
HIDDEN_HEADING = re.compile(r"(hide|hidden|answer)[ _0-9]*(cards?)?")


class Line(NamedTuple):
    """One performance. `cards` is the display and then the hidden card, as they were typed."""

    number: int
    text: str
    cards: str


@dataclass(frozen=True)
class Performances:
    """The cards of some lines. Each array has a row for each place, and a column for each line."""

    lines: list[Line]
    notation: Notation
    """What the cards were read under."""
    cards: Array
    """The display, with DOWN for a face-down card, and then the hidden card."""
    turns: Array
    """The turns of the display."""

    def display(self, index: int) -> str:
        """Write out the display of one line."""
        faces = [None if card == DOWN else card for card in self.cards[:-1, index].tolist()]
        return self.notation.cards(faces, self.turns[:, index].tolist())


def read_performances(path: Path) -> list[Line]:
    return list(performances_in(read_whole(path, LARGEST_FILE).splitlines()))


def performances_in(lines: Iterable[str]) -> Iterator[Line]:
    """Yield the rows below a CSV header, if some line is one, and otherwise every line."""
    numbered = list(_without_comments(lines))
    for index, (_, text) in enumerate(numbered):
        if header := _as_header(text):
            for number, row in numbered[index + 1 :]:
                yield header.read(number, row)
            return
    for number, text in numbered:
        parts = re.split(r":|->|=>|→", text, maxsplit=1)
        yield _line(number, *parts) if len(parts) == 2 else Line(number, text, text)


def _without_comments(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each line that holds more than a comment and empty cells, with its number."""
    for number, line in enumerate(lines, 1):
        text = line.partition("#")[0].strip("\ufeff\0\x1a \r\n")
        if text.strip(',;\t"'):
            yield number, text


class _Header(NamedTuple):
    """Which columns of a CSV file hold the display, and which the hidden card."""

    delimiter: str
    shown: list[int]
    hidden: int

    def read(self, number: int, row: str) -> Line:
        cells = dict(enumerate(_cells(row, self.delimiter)))
        show = " ".join(cells.get(column, "") for column in self.shown)
        return _line(number, show, cells.get(self.hidden, ""))


def _as_header(text: str) -> _Header | None:
    for delimiter in ",;\t|":
        names = [cell.strip().lower() for cell in _cells(text, delimiter)]
        shown = [column for column, name in enumerate(names) if SHOWN_HEADING.fullmatch(name)]
        hidden = [column for column, name in enumerate(names) if HIDDEN_HEADING.fullmatch(name)]
        if shown and len(hidden) == 1:
            return _Header(delimiter, shown, hidden[0])
    return None


def _cells(text: str, delimiter: str) -> list[str]:
    rows = csv.reader([text.replace("\0", "")], delimiter=delimiter, skipinitialspace=True)
    try:
        return next(rows)
    except csv.Error as error:
        raise SynthError(f"cannot read {text!r:.40}: {error}") from None


def _line(number: int, show: str, hide: str) -> Line:
    if not hide.strip(' ,;\t"'):
        raise SynthError(f"line {number} gives no hidden card: write it as 7S QH 8C 3D: KS")
    return Line(number, f"{show.strip()}: {hide.strip()}", f"{show} {hide}")


def read_cards(lines: list[Line], conventions: Conventions, deck: int | None) -> Performances:
    """Number the cards. With no deck given, take the pack and as many jokers as the lines need."""
    if deck:
        return _read_under(Notation(deck, conventions), lines)
    pack = len(conventions.pack)
    most_jokers = len(JOKERS) - 1
    for jokers in range(most_jokers):
        try:
            return _read_under(Notation(pack + jokers, conventions), lines)
        except SynthError as error:
            if "is a joker" not in str(error):
                raise
    return _read_under(Notation(pack + most_jokers, conventions), lines)


def _read_under(notation: Notation, lines: list[Line]) -> Performances:
    parsed: list[Typed] = []
    for line in lines:
        try:
            parsed.append(notation.parse(line.cards))
            _require_performance(parsed[-1], parsed[0], lines[0].number, notation.deck)
        except SynthError as error:
            raise type(error)(f"line {line.number}: {error}") from None
    cards = [[DOWN if card is None else card for card in typed.cards] for typed in parsed]
    turns = [typed.turns[:-1] for typed in parsed]
    as_written = Notation(notation.deck, notation.conventions, parsed[0].named)
    return Performances(lines, as_written, np.array(cards).T, np.array(turns).T)


def _require_performance(typed: Typed, first: Typed, first_number: int, deck: int) -> None:
    """Refuse cards that are not a display and a hidden card, written like those of the first line."""
    size = len(typed.cards)
    if size < 2 or typed.cards[-1] is None or typed.pick or typed.secret is not None:
        raise SynthError("write the display, a colon and the hidden card, as in 7S QH 8C 3D: KS")
    if size != len(first.cards) or typed.named != first.named:
        raise SynthError(
            f"it must have {plural(len(first.cards), 'card')}, written as in line {first_number}"
        )
    faces = [card for card in typed.cards if card is not None]
    if len(set(faces)) < len(faces):
        raise SynthError("a card is repeated")
    if max(*faces, deck) > MOST_CARDS or size > LARGEST_HAND:
        raise TooLargeError(
            f"too large: identify takes {MOST_CARDS:,} cards, and a hand of {LARGEST_HAND}"
        )
