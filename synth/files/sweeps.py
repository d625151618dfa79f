"""A sweep's folder: one record for each cell, and the tables that gather them."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from synth.errors import SynthError
from synth.files.disk import read_bytes, read_whole, write_text
from synth.files.documents import (
    LARGEST_DOCUMENT,
    Json,
    as_shape,
    parse_document,
    stamped,
    write_document,
)
from synth.trick import OPTIONS, SIZES

INDEX, STATUSES = "synth-sweep", ("done", "unknown", "refused", "crashed")
Record = Json
"""A command's result, with a `cell` that says what was asked and how it went."""


class SweepFolder(NamedTuple):
    title: str
    names: list[str]
    records: list[Record]
    """Those of the cells that have run."""
    digests: dict[str, str]
    """Of the tables and reports made from the records."""


def digest_of(path: Path) -> str:
    with read_bytes(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seal_of(record: Record) -> str:
    cell = {key: value for key, value in record["cell"].items() if key != "digest"}
    return hashlib.sha256(json.dumps(record | {"cell": cell}, sort_keys=True).encode()).hexdigest()


def write_record(folder: Path, record: Record) -> None:
    path = cell_path(folder, record["cell"]["name"])
    record["cell"]["digest"] = seal_of(parse_document(path, json.dumps(record)))
    write_document(path, record)


def evidence_of(record: Record) -> str | None:
    """The file to verify, within the sweep's folder. Any others are those that it names."""
    return next(iter(record["cell"].get("evidence") or {}), None)


def trick_options(record: Record) -> Json:
    """Those of a cell's options that state its trick."""
    return {name: value for name, value in record["cell"]["options"].items() if name in OPTIONS}


def cell_path(folder: Path, name: str) -> Path:
    return folder / "cells" / f"{name}.json"


def read_record(folder: Path, name: str) -> Record | None:
    """None if the cell has no record that this release can use, so that it runs again."""
    path = cell_path(folder, name)
    try:
        record = parse_document(path, read_whole(path, LARGEST_DOCUMENT))
        cell = record["cell"]
        sound = (
            cell["status"] in STATUSES
            and isinstance(cell["options"], dict)
            and cell["name"] == name
        )
        return record if sound and isinstance(cell["time_limit"], int | float | None) else None
    except (SynthError, KeyError, TypeError):
        return None


def write_index(folder: Path, title: str, names: list[str], digests: dict[str, str]) -> None:
    write_document(
        folder / "sweep.json", stamped(INDEX, {"title": title, "cells": names, "files": digests})
    )


def read_index(folder: Path) -> tuple[str, list[str], dict[str, str]]:
    """What `write_index` was given."""
    path = folder / "sweep.json"
    if not path.is_file():
        raise SynthError(f"{folder} holds no sweep: it has no sweep.json")
    index = parse_document(path, read_whole(path, LARGEST_DOCUMENT))
    if index["format"] != INDEX:
        raise SynthError(f"{path} is not the index of a sweep")
    names = as_shape(path, index.get("cells"), list[str])
    digests = as_shape(path, index.get("files", {}), dict[str, str])
    return str(index.get("title")), names, digests


def read_sweep(folder: Path) -> SweepFolder:
    title, names, digests = read_index(folder)
    records = list(filter(None, (read_record(folder, name) for name in names)))
    return SweepFolder(title, names, records, digests)


def add_to_index(folder: Path, files: Iterable[Path]) -> None:
    title, names, digests = read_index(folder)
    write_index(folder, title, names, digests | {path.name: digest_of(path) for path in files})


def as_csv_cell(value: Any) -> Any:
    if isinstance(value, list):
        return json.dumps(value)
    # A spreadsheet would run such text as a formula, round such a number, or see a date.
    risky = isinstance(value, str) and re.match(r"[=+\-@\t\r]|[0-9]+[/,:-][0-9/,:-]+$", value)
    long = isinstance(value, str | int) and re.fullmatch(r"[0-9]{16,}", str(value))
    return f"'{value}" if risky or long else value


def every_option(given: Json) -> Json:
    """With the defaults too, so that no row of a table has a gap there."""
    usual = {name: option.default for name, option in OPTIONS.items() if option not in SIZES}
    stated = {name: given[name] for name in ("deck", "hand") if name in given} | usual | given
    return {name: "none" if value is None else value for name, value in stated.items()}


def _flat(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def flat_rows(records: list[Record]) -> list[Json]:
    rows, used = [], {key for record in records for key in record["cell"]["options"]}
    for record in records:
        cell, command = record["cell"], record["command"]
        usual = {
            name: value
            for name, value in _SOLVE_DEFAULTS.items()
            if name in used and command == "solve"
        }
        options = usual | cell["options"]
        options = every_option(options) if "game" not in options else options
        facts = {
            key: value for key, value in cell.items() if key not in ("options", "name", "digest")
        }
        result = {
            key: value
            for key, value in record.items()
            if key not in ("cell", "trick", "game", "results")
        }
        last = {"evidence": evidence_of(record), "cell": cell["name"]}
        rows.append(
            {"command": command, **dict(_flat(options)), **facts, **dict(_flat(result)), **last}
        )
    return rows


_SOLVE_DEFAULTS = {
    "engine": "auto",
    "symmetry": "none",
    "balanced": False,
    "partial": False,
    "seed": 0,
}


def write_tables(folder: Path, records: list[Record]) -> None:
    rows = flat_rows(records)
    columns = list(dict.fromkeys(key for row in rows for key in row))
    lines = (json.dumps({key: row.get(key) for key in columns}) for row in rows)
    write_text(folder / "results.json", "[\n" + ",\n".join(lines) + "\n]\n")
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([columns, *([as_csv_cell(row.get(key)) for key in columns] for row in rows)])
    write_text(folder / "results.csv", text.getvalue())
    add_to_index(folder, [folder / "results.json", folder / "results.csv"])
