"""Reading numbers and files, and the three ways in which a check can stop.

Nothing in a file is believed. A claim that is not proved raises InvalidError, a file that makes no
sense raises ValueError or the like, and work too large to finish raises OverflowError. All
arithmetic on which a verdict rests is in exact integers.
"""

import json
from collections.abc import Callable
from decimal import Decimal
from math import log10
from pathlib import Path
from typing import Any

Json = Any
Tick = Callable[[str, int, int], None]
"""Long work reports what it is doing, the steps done and the steps in all. The call may raise."""

LONGEST_NUMBER = 10**5


class InvalidError(Exception):
    """The claim is not proved. The arguments are the kind of fault, a message and details."""


def require(holds: object, fault: str, message: str, **details: Json) -> None:
    """Reject the claim, with this kind of fault, unless a condition holds."""
    if not holds:
        raise InvalidError(fault, message, details)


def digits_in(value: int) -> int:
    """Return about how many decimal digits an integer has, without writing it out."""
    return int(log10(abs(value) + 1)) + 1


def at_most(size: int, limit: int, what: str) -> None:
    """Refuse work whose size is over a limit, and give that size."""
    if size > limit:
        amount = f"{size:,}" if size < 10**18 else f"about 10^{digits_in(size) - 1}"
        raise OverflowError(f"too large: {amount} {what}, which is over {limit:,}")


def stop_past(count: int, limit: int, what: str) -> None:
    """Refuse work when a running count, whose end is not known, has passed a limit."""
    if count > limit:
        raise OverflowError(f"too large: over {limit:,} {what}")


def number(value: Json, least: int = 0) -> int:
    """Read a whole number that is at least `least`. A large one may be a string of digits."""
    if isinstance(value, str) and len(value) <= LONGEST_NUMBER:
        digits = value.removeprefix("-")
        if digits.isascii() and digits.isdigit():
            value = int(Decimal(value))  # By itself, int() refuses over 4,300 digits.
    if type(value) is not int or value < least:
        raise ValueError(f"expected a whole number from {least}, not {value!r:.40}")
    return value


def as_list(values: Json) -> Json:
    """Return a JSON list. Anything else is refused, or an empty string might pass for one."""
    if not isinstance(values, list | tuple):
        raise ValueError(f"expected a list, not {values!r:.40}")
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
            raise ValueError(f"the key {key!r:.40} has no meaning there")
    return given


def once_each(pairs: list[tuple[str, Json]]) -> Json:
    """Build a JSON object. A key given twice is refused, as readers differ on its value."""
    found = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r:.40} is given twice")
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


def parse_json(text: bytes) -> Json:
    """Parse a JSON document, strictly."""
    return json.loads(text, **STRICTLY)


def file_in(folder: Path, name: str) -> Path:
    """Return the path of a file that a certificate names, which must lie in its own folder."""
    if Path(name).name != name or "\\" in name:
        raise ValueError(f"{name!r:.60} is not the name of a file in the certificate's own folder")
    return folder / name
