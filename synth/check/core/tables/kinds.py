"""Strategy files of a trick, and which check each kind goes to.

A file's *header* is all that it says besides its rows or its arrays. A CSV file has none, so its
trick must be given.
"""

import json
import re
from math import isclose
from pathlib import Path
from typing import NamedTuple

from synth.check.core.tables.affine import check_orbit_table
from synth.check.core.tables.arrays import ArrayFile
from synth.check.core.tables.coded import check_coded_table
from synth.check.core.tables.coded_orbits import check_coded_orbits
from synth.check.core.tables.csv_rows import check_csv_table
from synth.check.core.tables.cyclic import play_orbits
from synth.check.core.tables.hiding_rules import check_hiding_rule
from synth.check.core.tables.layers import check_layer_table
from synth.check.core.tables.rows import json_rows, play_rows
from synth.check.core.tricks.rules import TrickRules
from synth.reading import STRICTLY, Json, Tick, at_most, only, require


class StrategyKind(NamedTuple):
    """The module that checks a kind of file, the keys of its header, and why it is then certain."""

    module: str
    keys: str
    how: str


TABLE_KEYS = "cards partial success_rate"
ROW_BY_ROW = "every row was played"
ORBIT_BY_ORBIT = "one row was played for each orbit under the shifts"
STRATEGY_KINDS = {
    "rows": StrategyKind("tables", f"{TABLE_KEYS} rows", ROW_BY_ROW),
    "cyclic-rows": StrategyKind("cyclic_tables", f"{TABLE_KEYS} rows symmetry", ORBIT_BY_ORBIT),
    "csv": StrategyKind("csv_tables", "partial", ROW_BY_ROW),
    "rule": StrategyKind("hiding_rules", "rule words", "no set leaves too many candidates"),
    "table": StrategyKind("coded_tables", f"{TABLE_KEYS} kind", ROW_BY_ROW),
    "cyclic": StrategyKind("coded_orbits", f"{TABLE_KEYS} kind", ORBIT_BY_ORBIT),
    "face-down": StrategyKind(
        "layers", f"{TABLE_KEYS} kind spares group", "every set of groups was tried"
    ),
    "face-down-orbits": StrategyKind(
        "affine_tables",
        f"{TABLE_KEYS} kind spares group modulus multiplier",
        "no free set sells more guesses than it has",
    ),
}
MODULE_FOR_KIND = {name: kind.module for name, kind in STRATEGY_KINDS.items()}
"""The module that checks each kind of strategy file. Only it and its imports are called."""
ROWS_START = re.compile(r'"rows"\s*:\s*\[\s*(?=\{)')
ROWS_END = re.compile(r"\}(?=\s*\])")


class Played(NamedTuple):
    """What a strategy was found to do. `how` says in a phrase why that is certain."""

    rules: TrickRules
    served: int
    situations: int
    partial: bool
    how: str


class StrategyFile(NamedTuple):
    """A file whose header has been read. `rows` is the text of its rows, if it is JSON."""

    path: Path
    kind: str
    header: Json
    rows: str = ""


def kind_of_strategy(path: Path) -> str:
    """Say which kind of strategy a file holds, as a key of MODULE_FOR_KIND."""
    return open_strategy(path).kind


def open_strategy(path: Path) -> StrategyFile:
    """Read a file's header, and tell its kind."""
    suffix = path.suffix.lower()
    if suffix == ".csv":
        return StrategyFile(path, "csv", {"format": "synth-strategy", "version": 1})
    if suffix == ".npz":
        header = ArrayFile(path).header()
        if header.get("kind") not in ("table", "cyclic", "face-down", "face-down-orbits"):
            raise ValueError(f"{path.name} holds no kind of table that is known")
        return StrategyFile(path, header["kind"], header)
    header, rows = split_off_rows(path)
    if "rule" in header:
        return StrategyFile(path, "rule", header)
    kind = "cyclic-rows" if header.get("symmetry") == "cyclic" else "rows"
    return StrategyFile(path, kind, header, rows)


def split_off_rows(path: Path) -> tuple[Json, str]:
    """Parse a JSON file, but for any list of rows, which is left empty and returned as text.

    Millions of rows would take long to parse at once, and much memory. A row holds no other object,
    so the first `}` with a `]` after it ends the list.
    """
    at_most(path.stat().st_size, 2**30, f"bytes in {path.name}")
    stored = path.read_bytes()
    text = stored.decode(json.detect_encoding(stored))
    start = ROWS_START.search(text)
    end = ROWS_END.search(text, start.end()) if start else None
    if start and end:
        without_rows = text[: start.end()] + text[end.end() :]
        header = json.loads(without_rows, **STRICTLY)
        if without_rows.count('"rows"') == 1 and header.get("rows") == []:
            return header, text[start.end() : end.end()]
    return json.loads(text, **STRICTLY), ""


def check_strategy_file(
    path: Path, options: Json | None, tick: Tick, partial: bool = False
) -> Played:
    """Check a strategy for a trick. `options` and `partial` say what a CSV file does not."""
    file = open_strategy(path)
    header = file.header
    if file.kind == "csv":
        if options is None:
            raise ValueError(f"{path.name} does not state its trick: give --deck, --hand and so on")
        header.update(trick=options, partial=partial)
    version = header["version"]
    if header["format"] != "synth-strategy" or version != 1 or type(version) is not int:
        raise ValueError(f"{path.name} is not a synth-strategy of version 1")
    only(header, f"format version trick {STRATEGY_KINDS[file.kind].keys}")
    names_of_cards = header.get("cards", {})  # These change nothing.
    only(names_of_cards, "suit_order major lowest_rank suits ranks")
    partial = header.get("partial", False)
    require(isinstance(partial, bool), "claim", "partial is not true or false")
    rules = TrickRules(header["trick"])
    if rules.hand == 1:
        raise ValueError("a table or a rule is not supported with a hand of one")

    served, how = play_strategy(rules, file, partial, tick)
    situations = rules.count_situations()
    if "success_rate" in header:
        rate = served / situations
        complaint = f"the table serves a share of {rate}"
        require(isclose(rate, header["success_rate"]), "claim", complaint)
    return Played(rules, served, situations, partial, how)


def play_strategy(
    rules: TrickRules, file: StrategyFile, partial: bool, tick: Tick
) -> tuple[int, str]:
    """Send a file to its check. Return the situations that it serves, and why that is certain."""
    how = STRATEGY_KINDS[file.kind].how
    match file.kind:
        case "csv":
            served, is_cyclic = check_csv_table(rules, file.path, partial, tick)
            return served, ORBIT_BY_ORBIT if is_cyclic else how
        case "rule":
            return check_hiding_rule(rules, file.header, tick), how
        case "table":
            return check_coded_table(rules, ArrayFile(file.path), partial, tick), how
        case "cyclic":
            return check_coded_orbits(rules, ArrayFile(file.path), tick), how
        case "face-down":
            return check_layer_table(rules, file.header, ArrayFile(file.path), partial, tick), how
        case "face-down-orbits":
            return check_orbit_table(rules, file.header, ArrayFile(file.path), tick), how
    if file.header.get("rows") != []:
        raise ValueError(f"{file.path.name} has no list of rows")
    rows = json_rows(rules, file.rows, tick)
    if file.kind == "cyclic-rows":
        return play_orbits(rules, rows), how
    return play_rows(rules, rows, partial), how
