"""Read and write the folder of a sweep: its index, sweep.json, and a record for each cell."""

import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from synth.check.core.sweeps.tables import TABLES
from synth.errors import SynthError
from synth.files.disk import digest_of, read_whole
from synth.files.documents import (
    LARGEST_DOCUMENT,
    as_shape,
    parse_document,
    refuse_other_keys,
    stamped,
    write_document,
)
from synth.files.sweep_records import Record

INDEX = "synth-sweep"
FILE_NAME = r"[\w-][\w.-]{0,250}"
"""The form of every name in an index or a record, so that none leads out of the folder."""


class Index(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What sweep.json holds."""

    title: str
    cells: list[str]
    """The names of all the cells, whether or not they have run."""
    files: dict[str, str] = {}
    """The digest of each table and report that is up to date."""
    rows: str | None = None
    columns: str | None = None
    """With `rows`, the layout that was asked of the report."""


def read_index(folder: Path) -> Index:
    path = folder / "sweep.json"
    if not path.is_file():
        raise SynthError(f"{folder} holds no sweep: it has no sweep.json")
    document = parse_document(path, read_whole(path, LARGEST_DOCUMENT))
    if document["format"] != INDEX:
        raise SynthError(f"{path} is not the index of a sweep")
    refuse_other_keys(path, document, Index.__struct_fields__)
    index = as_shape(path, document, Index)
    for name in index.cells:
        if not re.fullmatch(FILE_NAME, name):
            raise SynthError(f"{path}: {name!r:.60} is not the name of a cell")
    if document["version"] == 1:  # The pages of an earlier release are out of date.
        index.files = {name: digest for name, digest in index.files.items() if name in TABLES}
    return index


def write_index(folder: Path, index: Index) -> None:
    body = msgspec.to_builtins(index) | {"files": index.files}
    write_document(folder / "sweep.json", stamped(INDEX, body, version=2))


def digests_of(paths: Iterable[Path]) -> dict[str, str]:
    """Give the digest of each file by its name, as an index holds them."""
    return {path.name: digest_of(path) for path in paths}


def record_path(folder: Path, name: str) -> Path:
    return folder / "cells" / f"{name}.json"


def read_record(folder: Path, name: str) -> Record | None:
    """Read the record of a cell. If it is missing or damaged the answer is None, and it runs again."""
    path = record_path(folder, name)
    try:
        record = Record(parse_document(path, read_whole(path, LARGEST_DOCUMENT)))
    except SynthError:
        return None
    return record if record.run.name == name else None


def read_records(folder: Path) -> list[Record]:
    """Read the records of the cells that have run, in the order of the index."""
    records = (read_record(folder, name) for name in read_index(folder).cells)
    return [record for record in records if record is not None]


def write_record(folder: Path, record: Record) -> None:
    write_document(record_path(folder, record.run.name), record.document)
