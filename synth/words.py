"""Numbers and names in words. Decimal avoids Python's limit of 4,300 digits."""

import difflib
import re
from collections.abc import Iterable
from decimal import Decimal

from synth.errors import SynthError

MOST_DIGITS = 100_000
LONGEST_RANGE = 10_000
StoredInteger = int | str
"""An integer in a file: past 2**53 it is a string of digits."""


def digits(number: int) -> str:
    return f"{Decimal(number):f}"


def grouped(number: int) -> str:
    return f"{Decimal(number):,f}"


def as_integer(value: object, name: str = "a count") -> int:
    """Read an integer in either of its forms."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) <= MOST_DIGITS:
        return int(Decimal(value))
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        return int(value.__index__())
    raise SynthError(f"{name} must be a whole number, not {value!r:.40}")


def spell(number: int) -> str:
    """A count for people.

    >>> spell(20475), spell(10**60)
    ('20,475', 'about 1.000e+60')
    """
    return f"{number:,}" if abs(number) < 10**42 else f"about {Decimal(number):.3e}"


def roughly(count: int) -> str:
    """An estimate, for people."""
    return f"about {spell(count).removeprefix('about ')}"


def spell_bytes(size: int) -> str:
    for power, unit in enumerate(("MiB", "GiB", "TiB", "PiB"), 2):
        if size < 1024 ** (power + 1):
            return f"{size / 1024**power:.1f} {unit}"
    return f"{Decimal(size):.1e} bytes"


def plural(number: int, noun: str) -> str:
    return f"{spell(number)} {noun}{'' if number == 1 else 's'}"


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def unknown(kind: str, name: object, known: Iterable[str]) -> SynthError:
    """The error for a misspelt name, with the nearest real one."""
    known = list(known)
    nearest = difflib.get_close_matches(str(name)[:100], known, n=1)
    hint = (
        f"did you mean {nearest[0]!r}?"
        if nearest
        else f"choose from {', '.join(known)}"
        if known
        else "there is none"
    )
    return SynthError(f"unknown {kind} {name!r:.60}: {hint}")


def number_range(text: str, name: str) -> list[int]:
    """
    >>> number_range("2..4", "--hand"), number_range("7", "--hand")
    ([2, 3, 4], [7])
    """
    first, dots, last = (part.strip() for part in text.partition(".."))
    low, high = as_integer(first, name), as_integer(last if dots else first, name)
    if not 0 <= high - low < LONGEST_RANGE:
        raise SynthError(
            f"{name} {text}: a range runs upwards, over at most {LONGEST_RANGE:,} values"
        )
    return list(range(low, high + 1))


def read_setting(text: str) -> int | str | list[int]:
    """A value of `--set`.

    >>> read_setting("-3"), read_setting("1..3"), read_setting("red")
    (-3, [1, 2, 3], 'red')
    """
    if re.fullmatch(r" *[0-9]+ *\.\. *[0-9]+ *", text):
        return number_range(text, "--set")
    return int(text) if re.fullmatch(r" *[-+]?[0-9]{1,4000} *", text) else text
