"""Records of a trick being played: `7S QH 8C 3D: KS` on each line, or a CSV file."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from synth.errors import SynthError
from synth.files.disk import read_whole

LARGEST_FILE = 1 << 20
_SHOW, _HIDE = r"show|shown|display|card|c[0-9]", r"hide|hidden|answer"


class Line(NamedTuple):
    """`cards` is the display and then the hidden card, as they were typed."""

    number: int
    text: str
    cards: str


def read_performances(path: Path) -> list[Line]:
    return list(performances_in(read_whole(path, LARGEST_FILE).splitlines()))


def performances_in(lines: Iterable[str]) -> Iterator[Line]:
    numbered = [
        (n, text)
        for n, line in enumerate(lines, 1)
        if (text := line.partition("#")[0].strip("\ufeff\0\x1a \r\n")).strip(',;\t"')
    ]
    for at, (_, text) in enumerate(numbered):
        for delimiter in ",;\t|":
            names = [cell.strip().lower() for cell in _cells(text, delimiter)]
            shown, hidden = (
                [
                    i
                    for i, name in enumerate(names)
                    if re.fullmatch(rf"({kind})[ _0-9]*(cards?)?", name)
                ]
                for kind in (_SHOW, _HIDE)
            )
            if shown and len(hidden) == 1:
                for number, row in numbered[at + 1 :]:
                    cells = _cells(row, delimiter) + [""] * len(names)
                    yield _line(number, " ".join(cells[i] for i in shown), cells[hidden[0]])
                return
    for number, text in numbered:
        show, *hide = re.split(r":|->|=>|→", text, maxsplit=1)
        yield _line(number, show, hide[0]) if hide else Line(number, text, text)


def _cells(text: str, delimiter: str) -> list[str]:
    try:
        return next(
            csv.reader([text.replace("\0", "")], delimiter=delimiter, skipinitialspace=True)
        )
    except csv.Error as error:
        raise SynthError(f"cannot read {text!r:.40}: {error}") from None


def _line(number: int, show: str, hide: str) -> Line:
    if not hide.strip(' ,;\t"'):
        raise SynthError(f"line {number} gives no hidden card: write it as 7S QH 8C 3D: KS")
    return Line(number, f"{show.strip()}: {hide.strip()}", f"{show} {hide}")
