"""The JSON documents of this tool: strategies, certificates and results.

Each states its `format` and `version`, and most state a trick or a game. The functions that read
one take its path only to name it in their errors.
"""

import enum
import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from synth.check.core.documents import of_known_version, parts_of_certificate
from synth.errors import SynthError
from synth.files.disk import write_text
from synth.model.certificate import Certificate
from synth.reading import STRICTLY, stored
from synth.rules.about import GameName
from synth.rules.trick import Trick
from synth.words import unknown

STRATEGY = "synth-strategy"
CERTIFICATE = "synth-certificate"
RESULT = "synth-result"
KEYS_OF_VERSION_2 = {"partial_table", "places", "by_order", "shares", "weights", "sights", "among"}
"""A certificate with none of these is of version 1."""
LARGEST_DOCUMENT = 32 << 20
Model = TypeVar("Model")
Json = dict[str, Any]
"""A document as it is read or written."""


def plain(value: Any) -> Any:
    """Turn a value into JSON data. Integers past 2**53 become strings, lest a reader round them."""
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, msgspec.Struct):
        return plain(msgspec.to_builtins(value))
    return str(value) if isinstance(value, Path) else stored(value)


def stamped(kind: str, body: Json, version: int = 1) -> Json:
    """Make a document of this format. It is of this version, or of a later one if it needs that."""
    settings = (body.get("game") or {}).get("set", {}).values()
    if any(isinstance(setting, dict) and "python" in setting for setting in settings):
        version = 2
    return {"format": kind, "version": version, **plain(body)}


def write_document(path: Path, document: Json) -> None:
    """Write a document with each of its keys on a line of its own."""
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


def write_certificate(path: Path, certificate: Certificate) -> None:
    body = certificate.to_json()
    has_later_key = any(part.keys() & KEYS_OF_VERSION_2 for part in parts_of_certificate(body))
    write_document(path, stamped(CERTIFICATE, body, 2 if has_later_key else 1))


def parse_document(path: Path, text: str | bytes) -> Json:
    """Parse a document, and refuse it unless it is ours and of a version that we can read."""
    try:
        document = json.loads(text, **STRICTLY)
    except RecursionError:
        raise SynthError(f"{path} is nested too deeply") from None
    except ValueError as error:
        raise SynthError(f"{path} is not valid JSON: {error}") from None
    return cast(Json, of_known_version(document, path))


def as_shape(path: Path, data: Any, model: type[Model]) -> Model:
    """Convert JSON data to a Python type, or say where it does not fit."""
    try:
        return msgspec.convert(data, model)
    except (msgspec.ValidationError, RecursionError) as error:
        raise SynthError(f"{path}: {error}") from None


def refuse_other_keys(path: Path, document: Mapping[str, Any], keys: Collection[str]) -> None:
    """Refuse a document that has any key but these, its format and its version."""
    others = document.keys() - {"format", "version", *keys}
    if others:
        raise SynthError(f"{path}: {unknown('key', min(others), keys)}")


def has_deck(document: Json) -> bool:
    """Tell whether the trick has a deck. It does in every file but the certificate of a limit."""
    return document["format"] != CERTIFICATE or document.get("claim") in ("possible", "impossible")


def game_named_in(path: Path, document: Json) -> GameName | None:
    """Return the game that a document states, or None if it states none."""
    if "game" not in document:
        return None
    game = document["game"]
    if "trick" in document or not isinstance(game, dict) or set(game) != {"name", "set"}:
        raise SynthError(f'{path} must state a trick, or else a game with its "name" and "set"')
    return as_shape(path, game, GameName)


def trick_in(path: Path, document: Json) -> Trick:
    """Return the trick that a document must state."""
    if "game" in document:
        raise SynthError(f"{path} is for a game, and only a trick will do here")
    if not isinstance(document.get("trick"), dict):
        raise SynthError(f"{path} does not state its trick")
    try:
        return Trick.from_dict(document["trick"], has_deck(document))
    except SynthError as error:
        raise SynthError(f"{path}: {error}") from None
