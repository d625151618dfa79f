"""JSON documents: their format and version, and integers that other readers would round."""

import enum
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from synth.errors import SynthError
from synth.files.disk import write_text
from synth.model.about import GameName
from synth.model.certificate import Certificate
from synth.referee.reading import STRICTLY
from synth.trick import Trick
from synth.words import digits, unknown

VERSION = 1
STRATEGY, CERTIFICATE, RESULT = "synth-strategy", "synth-certificate", "synth-result"
LARGEST_DOCUMENT = 32 << 20
Shape = TypeVar("Shape")
Json = dict[str, Any]
"""A document as it is read or written."""


def plain(value: Any) -> Any:
    """The value as JSON data, with integers past 2**53 as strings."""
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, int) and abs(value) > 2**53:
        return digits(value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, msgspec.Struct):
        return plain(msgspec.to_builtins(value))
    return str(value) if isinstance(value, Path) else value


def stamped(kind: str, body: Json) -> Json:
    return {"format": kind, "version": VERSION, **plain(body)}


def write_document(path: Path, document: Json) -> None:
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


def write_certificate(path: Path, certificate: Certificate) -> None:
    write_document(path, stamped(CERTIFICATE, certificate.to_json()))


def parse_document(path: Path, text: str | bytes) -> Json:
    """A document of ours, of a version that this release can read."""
    try:
        document = json.loads(text, **STRICTLY)
    except RecursionError:
        raise SynthError(f"{path} is nested too deeply") from None
    except ValueError as error:
        raise SynthError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(document, dict) or not str(document.get("format")).startswith("synth-"):
        raise SynthError(f'{path} is not a file of this tool: it has no "format": "synth-..."')
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise SynthError(f"{path} has no valid format version")
    if version > VERSION:
        raise SynthError(
            f"{path} has format version {version}, and this release reads up to {VERSION}: upgrade"
        )
    return document


def as_shape(path: Path, data: Any, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(data, shape)
    except (msgspec.ValidationError, RecursionError) as error:
        raise SynthError(f"{path}: {error}") from None


def refuse_other_keys(path: Path, document: Mapping[str, Any], keys: str) -> None:
    for key in document.keys() - {"format", "version", *keys.split()}:
        raise SynthError(f"{path}: {unknown('key', key, keys.split())}")


def has_deck(document: Json) -> bool:
    """Every file's trick has one, except that of a certificate for a limit."""
    return document["format"] != CERTIFICATE or document.get("claim") in ("possible", "impossible")


def game_named_in(path: Path, document: Json) -> GameName | None:
    if "game" not in document:
        return None
    if (
        "trick" in document
        or not isinstance(document["game"], dict)
        or set(document["game"]) != {"name", "set"}
    ):
        raise SynthError(f'{path} must state a trick, or else a game with its "name" and "set"')
    return as_shape(path, document["game"], GameName)


def trick_in(path: Path, document: Json) -> Trick:
    if "game" in document:
        raise SynthError(f"{path} is for a game, and only a trick will do here")
    if not isinstance(document.get("trick"), dict):
        raise SynthError(f"{path} does not state its trick")
    try:
        return Trick.from_dict(document["trick"], has_deck(document))
    except SynthError as error:
        raise SynthError(f"{path}: {error}") from None
