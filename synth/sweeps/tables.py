"""The two tables of a sweep, results.json and results.csv, which have a flat row for each record."""

import csv
import io
import json
import re
from pathlib import Path
from typing import Any

from synth.check.core.sweeps.tables import TABLES, flat_rows
from synth.files.documents import Json
from synth.files.spreadsheets import as_csv_cell
from synth.files.sweep_folder import digests_of, read_index, write_index
from synth.files.sweep_records import Record
from synth.rules.trick import DEFAULTS
from synth.sweeps.ownership import folder_of_outputs

_LONG_INTEGER = re.compile(r"[1-9][0-9]{15,}")


def rows_of(records: list[Record]) -> list[Json]:
    return flat_rows([record.document for record in records], DEFAULTS)


def table_texts(records: list[Record]) -> dict[str, str]:
    """Make the text of each table, by the name of its file."""
    full_rows = rows_of(records)
    columns = list(full_rows[0]) if full_rows else []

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


def write_tables(folder: Path, records: list[Record]) -> None:
    """Write both tables, and then enter their digests in the index."""
    folder_of_outputs(folder).write(
        {name: text.encode(errors="replace") for name, text in table_texts(records).items()}
    )
    index = read_index(folder)
    index.files |= digests_of(folder / name for name in TABLES)
    write_index(folder, index)
