"""The two tables of a sweep, results.json and results.csv, which have a flat row for each record."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

from synth.check.core.documents import text_in
from synth.check.core.sweeps.records import OPTIONS_OF
from synth.reading import Json, as_list, once_each, parse_json

TABLES = ("results.json", "results.csv")


def flat_rows(records: list[Json], trick_defaults: Json) -> list[Json]:
    """Make a row of each record, with all the columns that any has."""
    used = {name for record in records for name in record["cell"]["options"]}
    # An option of `solve` that some cell gives is filled in for the others.
    of_solve = {name: default for name, default in OPTIONS_OF["solve"].items() if name in used}
    rows = []
    for record in records:
        run = record["cell"]
        options = run["options"]
        if record["command"] == "solve":
            options = with_none_as_word(of_solve) | options
        if "game" not in options:
            sizes = {name: options[name] for name in ("deck", "hand") if name in options}
            options = with_none_as_word(sizes | trick_defaults | options)
        row = {"command": record["command"], **dict(flat_items(options))}
        row |= {key: run[key] for key in run if key not in ("options", "name", "digest", "code")}
        result = {
            key: record[key]
            for key in record
            if key not in ("cell", "trick", "game", "results", "argument")
        }
        row |= flat_items(result)
        rows.append(
            row | {"evidence": next(iter(run.get("evidence", {})), None), "cell": run["name"]}
        )
    columns = dict.fromkeys(column for row in rows for column in row)
    return [columns | row for row in rows]


def with_none_as_word(options: Json) -> Json:
    """Spell out an option that is off, so that no row has a gap there."""
    return {name: "none" if value is None else value for name, value in options.items()}


def flat_items(document: Json, prefix: str = "") -> Iterator[tuple[str, Json]]:
    """Yield each value that is no object, with the keys that lead to it joined by dots."""
    for key, value in document.items():
        if isinstance(value, dict):
            yield from flat_items(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def why_table_differs(path: Path, expected: list[Json]) -> str | None:
    """Hold a table against the rows that it should have."""
    try:
        rows = rows_in_table(path)
    except (ValueError, TypeError, RecursionError, csv.Error) as error:
        return f"it is missing, or is no table: {error}"
    if len(rows) != len(expected):
        return f"it has {len(rows):,} rows, and not {len(expected):,}"
    as_written = as_csv_text if path.suffix == ".csv" else json.dumps
    for row, wanted in zip(rows, parse_json(json.dumps(expected)), strict=True):
        for column in row.keys() ^ wanted.keys():
            return f"the column {column:.60} is missing, or has no meaning there"
        for column, value in wanted.items():
            if as_written(row[column]) != as_written(value):
                return f"{wanted['cell']} has {column} {row[column]!r:.60}, and should have {value!r:.60}"
    return None


def rows_in_table(path: Path) -> list[Json]:
    """Read a table. No column may come twice."""
    text = text_in(path)
    if path.suffix == ".json":
        return list(map(dict, as_list(parse_json(text))))
    heads, *lines = csv_cells(text) or [[]]
    return [once_each(list(zip(heads, cells, strict=True))) for cells in lines]


def csv_cells(text: str) -> list[list[str]]:
    """Split a text into its cells, however long they are."""
    usual = csv.field_size_limit(2**30)
    try:
        return [cells for cells in csv.reader(io.StringIO(text), strict=True) if cells]
    finally:
        csv.field_size_limit(usual)


def as_csv_text(value: Json) -> str:
    """Give a value one form, whether it is a cell of a .csv file or what that should hold."""
    text = "" if value is None else json.dumps(value) if isinstance(value, list) else str(value)
    text = text.removeprefix("'")  # That only keeps a spreadsheet from running or rounding it.
    if not re.fullmatch(r"[0-9]+\.0|\[.*\]", text):
        return text
    try:
        return json.dumps(parse_json(text))  # A record gives 1.0 back as 1.
    except ValueError:
        return text
