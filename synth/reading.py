"""Reading numbers and JSON strictly, and the three ways in which a check can stop.

Nothing in a file is believed. A claim that is not proved raises FaultError, a file that makes no
sense raises SynthError, and work too large to finish raises TooLargeError. All arithmetic on which
a verdict rests is in exact integers.
"""

import contextlib
import hashlib
import io
import json
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from math import log10
from pathlib import Path
from typing import IO, Any

from synth.errors import FaultError, SynthError, TooLargeError

Json = Any
Tick = Callable[[str, int, int], None]
"""Long work reports what it is doing, the steps done and the steps in all. The call may raise."""

LONGEST_NUMBER = 10**5


def require(holds: object, fault: str, message: str, **details: Json) -> None:
    """Reject the claim, with this kind of fault, unless a condition holds."""
    if not holds:
        raise FaultError(fault, message, **details)


def digits_in(value: int) -> int:
    """Return about how many decimal digits an integer has, without writing it out."""
    return int(log10(abs(value) + 1)) + 1


def at_most(size: int, limit: int, what: str) -> None:
    """Refuse work whose size is over a limit, and give that size."""
    if size > limit:
        amount = f"{size:,}" if size < 10**18 else f"about 10^{digits_in(size) - 1}"
        raise TooLargeError(f"too large: {amount} {what}, which is over {limit:,}")


def stop_past(count: int, limit: int, what: str) -> None:
    """Refuse work when a running count, whose end is not known, has passed a limit."""
    if count > limit:
        raise TooLargeError(f"too large: over {limit:,} {what}")


def number(value: Json, least: int = 0) -> int:
    """Read a whole number that is at least `least`. A large one may be a string of digits."""
    if isinstance(value, str) and len(value) <= LONGEST_NUMBER:
        digits = value.removeprefix("-")
        if digits.isascii() and digits.isdigit():
            value = int(Decimal(value))  # By itself, int() refuses over 4,300 digits.
    if type(value) is not int or value < least:
        raise SynthError(f"expected a whole number from {least}, not {value!r:.40}")
    return value


def as_list(values: Json) -> Json:
    """Return a JSON list. Anything else is refused, or an empty string might pass for one."""
    if not isinstance(values, list | tuple):
        raise SynthError(f"expected a list, not {values!r:.40}")
    return values


def numbers(values: Json, least: int = 0) -> tuple[int, ...]:
    """Read a list of whole numbers, each at least `least`."""
    return tuple(number(value, least) for value in as_list(values))


def only(given: Json, keys: str) -> Json:
    """Return a JSON object, if it has no keys but these, which are separated by spaces.

    A key that nothing checks could carry a false claim past a reader.
    """
    allowed = keys.split()
    for key in dict.keys(given):  # This raises TypeError if it is no object at all.
        if key not in allowed:
            raise SynthError(f"the key {key!r:.40} has no meaning there")
    return given


def once_each(pairs: list[tuple[str, Json]]) -> Json:
    """Build a JSON object. A key given twice is refused, as readers differ on its value."""
    found = {}
    for key, value in pairs:
        if key in found:
            raise SynthError(f"the key {key!r:.40} is given twice")
        found[key] = value
    return found


def as_number(text: str) -> int | float:
    """Read a JSON number with a point or an exponent, as an integer if it is exactly one."""
    value = float(text)
    if value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value


STRICTLY: Json = {
    "object_pairs_hook": once_each,
    "parse_float": as_number,
    "parse_constant": number,  # It refuses NaN and Infinity.
}


def parse_json(text: str | bytes) -> Json:
    """Parse a JSON document, strictly."""
    return json.loads(text, **STRICTLY)


def stored(value: Json) -> Json:
    """Write data as a file holds it: integers past 2^53 become strings, lest a reader round them."""
    if isinstance(value, dict):
        return {key: stored(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [stored(item) for item in value]
    if isinstance(value, int) and abs(value) > 2**53:
        return f"{Decimal(value):f}"
    return value


def restored(value: Json) -> Json:
    """Undo `stored`, for a value that is known to be no text."""
    is_long_integer = isinstance(value, str) and re.fullmatch("[0-9]{16,}", value)
    return number(value) if is_long_integer else value


def file_in(folder: Path, name: Json) -> Path:
    """Return the path of a file that another one names, which must lie in this very folder."""
    is_plain = isinstance(name, str) and re.fullmatch(r"[^/\\\0]{1,250}", name)
    if not is_plain or name in (".", ".."):
        raise SynthError(f"{name!r:.60} is not the name of a file in the certificate's own folder")
    return folder.joinpath(name)


def as_text(file: io.BufferedReader) -> IO[str]:
    """Decode UTF-8 or UTF-16. A stray byte is harmless in a title, and elsewhere fails to parse."""
    return io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="surrogateescape")


def opened_as_text(path: Path) -> IO[str]:
    """Open a file as text."""
    return as_text(opened(path))


def opened(path: Path) -> io.BufferedReader:
    """Open an ordinary file. A pipe or a device is refused, since it might never end."""
    try:
        if path.exists() and not path.is_file():
            raise SynthError(f"cannot read {path}: it is not an ordinary file")
        return path.open("rb")
    except OSError as error:
        raise SynthError(f"cannot read {path}: {error.strerror}") from None


def bytes_in(path: Path) -> bytes:
    """Read a whole file."""
    with opened(path) as file:
        at_most(path.stat().st_size, 2**30, f"bytes in {path.name}")
        return file.read()


def digest_of_file(path: Path) -> str | None:
    """Return the SHA-256 of a file, or None if there is no such file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of_json(data: Json) -> str:
    """Return the SHA-256 of some data."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


@contextlib.contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Turn whatever Python makes of malformed evidence into the one kind of error."""
    try:
        yield
    except SynthError:
        raise
    except OSError as error:
        raise SynthError(f"cannot read {error.filename}: {error.strerror}") from error
    except KeyError as error:
        raise SynthError(f"{path} lacks the key {error}") from error
    except (
        ValueError,
        TypeError,
        AttributeError,
        LookupError,
        ArithmeticError,
        RecursionError,
    ) as error:
        raise SynthError(f"{path} is malformed: {error}") from error
