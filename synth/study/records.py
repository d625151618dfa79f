"""A sweep's folder: one record for each cell, and the tables that gather them."""

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from synth.errors import SynthError
from synth.files.disk import read_whole, write_text
from synth.files.documents import LARGEST_DOCUMENT, parse_document, stamped, write_document
from synth.study.cells import Record
from synth.study.markup import as_csv_cell

INDEX, STATUSES = "synth-sweep", ("done", "unknown", "refused", "crashed")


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


def write_index(folder: Path, title: str, names: list[str]) -> None:
    write_document(folder / "sweep.json", stamped(INDEX, {"title": title, "cells": names}))


def read_sweep(folder: Path) -> tuple[str, list[Record], int]:
    """The title, the records so far, and the number of cells."""
    path = folder / "sweep.json"
    if not path.is_file():
        raise SynthError(f"{folder} holds no sweep: it has no sweep.json")
    index = parse_document(path, read_whole(path, LARGEST_DOCUMENT))
    names = index.get("cells")
    if index["format"] != INDEX or not isinstance(names, list):
        raise SynthError(f"{path} is not the index of a sweep")
    records = (read_record(folder, str(name)) for name in names)
    return str(index.get("title")), [record for record in records if record], len(names)


def _flat(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def write_tables(folder: Path, records: list[Record]) -> None:
    rows = []
    for record in records:
        facts = {
            key: value for key, value in record["cell"].items() if key not in ("options", "name")
        }
        result = {
            key: value
            for key, value in record.items()
            if key not in ("cell", "trick", "game", "results")
        }
        options = dict(_flat(record["cell"]["options"]))
        rows.append(
            {
                "command": record["command"],
                **options,
                **facts,
                **dict(_flat(result)),
                "cell": record["cell"]["name"],
            }
        )
    columns = list(dict.fromkeys(key for row in rows for key in row))
    lines = (json.dumps({key: row.get(key) for key in columns}) for row in rows)
    write_text(folder / "results.json", "[\n" + ",\n".join(lines) + "\n]\n")
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([columns, *([as_csv_cell(row.get(key)) for key in columns] for row in rows)])
    write_text(folder / "results.csv", text.getvalue())
