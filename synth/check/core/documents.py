"""Reading a file's *document*, which is all that it says besides a table's rows or its arrays."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from synth.check.core.context import Context
from synth.check.core.games.csv_rows import lists_moves
from synth.check.core.tables.arrays import ArrayFile
from synth.errors import ForeignFileError, SynthError
from synth.reading import STRICTLY, Json, bytes_in
from synth.rules.loading import about_given

LATEST_VERSION = 2
ROWS_START = re.compile(r'"rows"\s*:\s*\[\s*(?=\{)')
ROWS_END = re.compile(r"\}(?=\s*\])")


def document_in(context: Context, about: Json = None) -> Json:
    """Read the file that is being checked. A .csv file does not say what it is `about`."""
    path = context.path
    if path.suffix.lower() == ".csv":
        with context.running_code():
            about = about or subject_asked_for(path, context.games, context.options)
        return csv_document(path, about, context.partial)
    if path.suffix.lower() == ".npz":
        return of_known_version(ArrayFile(context).header(), path)
    return of_known_version(context.faster.get("header", json_in)(path), path)


def is_of_a_sweep(context: Context) -> bool:
    """Say whether the path is a folder, a sweep's index, or the record of a cell."""
    path = context.path
    if path.resolve().parent.name == "cells" and path.suffix == ".json":
        return "cell" in document_in(context)
    return path.is_dir() or path.name == "sweep.json"


def json_in(path: Path) -> Json:
    """Parse a JSON file. Any list of rows is left empty."""
    text = text_in(path)
    return split_off_rows(text)[0] if ROWS_START.search(text) else json.loads(text, **STRICTLY)


def text_in(path: Path) -> str:
    """Read a text in UTF-8 or UTF-16."""
    content = bytes_in(path)
    return content.decode(json.detect_encoding(content), errors="surrogateescape")


def of_known_version(document: Json, path: Path) -> Json:
    """Return a document, if it is one of this tool's and this release can read it."""
    if not isinstance(document, dict) or not str(document.get("format")).startswith("synth-"):
        raise ForeignFileError(
            f'{path} is not a file of this tool: it has no "format": "synth-..."'
        )
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise SynthError(f"{path} has no valid format version")
    if version > LATEST_VERSION:
        raise SynthError(
            f"{path} has format version {version}, and this release reads up to {LATEST_VERSION}: "
            "upgrade"
        )
    return document


def split_off_rows(text: str) -> tuple[Json, str]:
    """Parse a text, but for any list of rows, which is left empty and returned as text.

    Millions of rows would take long to parse at once, and much memory. A row holds no other object,
    so the first `}` with a `]` after it ends the list.
    """
    start = ROWS_START.search(text)
    end = ROWS_END.search(text, start.end()) if start else None
    if start and end:
        without_rows = text[: start.end()] + text[end.end() :]
        header = json.loads(without_rows, **STRICTLY)
        if without_rows.count('"rows"') == 1 and header.get("rows") == []:
            return header, text[start.end() : end.end()]
    return json.loads(text, **STRICTLY), ""


def subject_asked_for(path: Path, games: Sequence[Any], options: Json) -> Json:
    """Say which trick or game the user has stated for a .csv file."""
    if len(games) == 1:
        return about_given(path, games[0], options)
    if options.keys() >= {"deck", "hand"} and not games:
        return {"trick": options}
    if games or lists_moves(path):
        raise SynthError(
            f"a .csv file does not state its game: give --game, or --deck and --hand, for {path}"
        )
    raise SynthError(f"a .csv file does not state its trick: give --deck and --hand for {path}")


def csv_document(path: Path, about: Json, partial: bool) -> Json:
    """Make up the document that a .csv file lacks."""
    content = "moves" if "game" in about or lists_moves(path) else "rows"
    return {"format": "synth-strategy", "version": 1, **about, "partial": partial, content: []}


def files_named_in(certificate: Json) -> list[str]:
    """List the files that a certificate, or any part of it, names."""
    keys = ("table", "partial_table", "cnf", "drat")
    return [part[key] for part in parts_of_certificate(certificate) for key in keys if key in part]


def parts_of_certificate(certificate: Json) -> list[Json]:
    """List a certificate, and all those within it."""
    inner = [certificate.get(key) for key in ("possible", "impossible", "face_up")]
    inner += certificate.get("cases", [])
    nested = [parts_of_certificate(part) for part in inner if isinstance(part, dict)]
    return [certificate, *(part for parts in nested for part in parts)]
