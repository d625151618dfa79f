"""The two tables of a sweep, results.json and results.csv, which have a flat row for each record."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from synth.files.documents import Json
from synth.files.spreadsheets import as_csv_cell, every_option
from synth.files.sweep_folder import digests_of, read_index, write_index
from synth.files.sweep_records import Record
from synth.reading import STRICTLY
from synth.sweeps.ownership import folder_of_outputs

TABLES = ("results.json", "results.csv")
SOLVE_DEFAULTS = {
    "engine": "auto",
    "symmetry": "none",
    "balanced": False,
    "partial": False,
    "seed": 0,
}
_LONG_INTEGER = re.compile(r"[1-9][0-9]{15,}")


def flat_rows(records: list[Record]) -> list[Json]:
    """Make a row of each record. An option that some cell gives is filled in for the others."""
    used = {name for record in records for name in record.cell.options}
    defaults = {name: value for name, value in SOLVE_DEFAULTS.items() if name in used}
    return [_row(record, defaults) for record in records]


def _row(record: Record, solve_defaults: Json) -> Json:
    cell = record.cell
    options = solve_defaults | cell.options if cell.command == "solve" else cell.options
    if not cell.is_of_a_game:
        options = every_option(options)
    return {
        "command": cell.command,
        **dict(_flattened(options)),
        **_without(record.document["cell"], "options", "name", "digest", "code"),
        **dict(_flattened(_without(record.document, "cell", "trick", "game", "results"))),
        "evidence": record.certificate,
        "cell": record.run.name,
    }


def _without(document: Json, *keys: str) -> Json:
    return {key: value for key, value in document.items() if key not in keys}


def _flattened(document: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each value that is no object, with the keys that lead to it joined by dots."""
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def table_texts(records: list[Record]) -> dict[str, str]:
    """Make the text of each table, by the name of its file."""
    rows = flat_rows(records)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    full_rows = [{column: row.get(column) for column in columns} for row in rows]

    as_json = "[\n" + ",\n".join(map(json.dumps, full_rows)) + "\n]\n"
    as_csv = io.StringIO()
    writer = csv.writer(as_csv, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(_written_csv_cell, row.values()) for row in full_rows)
    return {"results.json": as_json, "results.csv": as_csv.getvalue()}


def _written_csv_cell(value: Any) -> Any:
    """Write a number plainly, though a record may hold it as a string, and guard any text."""
    if isinstance(value, int | str) and _LONG_INTEGER.fullmatch(str(value)):
        return value
    return as_csv_cell(value)


def read_table(name: str, text: str) -> Any:
    """Read the text of a table, so that two which say the same are equal.

    A resumed sweep writes 1 where it first wrote 1.0, so numbers and lists are read as JSON.
    """
    if name.endswith(".json"):
        return json.loads(text, **STRICTLY)
    heads, *rows = csv.reader(io.StringIO(text), strict=True)
    named = [dict(zip(heads, map(_read_csv_cell, row), strict=True)) for row in rows]
    return [{"columns": heads}, *named]


def _read_csv_cell(text: str) -> Any:
    if _LONG_INTEGER.fullmatch(text.removeprefix("'")):  # Release 0.1.0 wrote the apostrophe.
        return text.removeprefix("'")
    is_number_or_list = re.fullmatch(r"[0-9]+(\.0)?|\[.*\]", text)
    try:
        return json.loads(text, **STRICTLY) if is_number_or_list else text
    except ValueError:
        return text


def write_tables(folder: Path, records: list[Record]) -> None:
    """Write both tables, and then enter their digests in the index."""
    folder_of_outputs(folder).write(
        {name: text.encode(errors="replace") for name, text in table_texts(records).items()}
    )
    index = read_index(folder)
    index.files |= digests_of(folder / name for name in TABLES)
    write_index(folder, index)
