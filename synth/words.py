"""Write numbers and names for messages, and read the numbers that users and files give.

Python refuses to convert an integer of over 4,300 digits, so long ones go through Decimal.
"""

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
    """Write an integer in full, however long it is."""
    return f"{Decimal(number):f}"


def grouped(number: int) -> str:
    """Write an integer in full, with commas between the thousands."""
    return f"{Decimal(number):,f}"


def as_integer(value: object, name: str = "a count") -> int:
    """Read an integer, or a string of digits. An error calls it by `name`."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) <= MOST_DIGITS:
        return int(Decimal(value))
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        return int(value.__index__())
    raise SynthError(f"{name} must be a whole number, not {value!r:.40}")


def spell(number: int) -> str:
    """Write a count for people, rounded if it is very long.

    >>> spell(20475), spell(10**60)
    ('20,475', 'about 1.000e+60')
    """
    return f"{number:,}" if abs(number) < 10**42 else f"about {Decimal(number):.3e}"


def roughly(count: int) -> str:
    """Write a count that is only an estimate, as in "about 20,475"."""
    return f"about {spell(count).removeprefix('about ')}"


def spell_bytes(size: int) -> str:
    for power, unit in enumerate(("MiB", "GiB", "TiB", "PiB"), 2):
        if size < 1024 ** (power + 1):
            return f"{size / 1024**power:.1f} {unit}"
    return f"{Decimal(size):.1e} bytes"


def plural(number: int, noun: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{spell(number)} {noun}{ending}"


def listing(cards: Iterable[int | None]) -> str:
    """Write cards for a message, as in [3 _ 7]. None is a card that lies face down."""
    return "[" + " ".join("_" if card is None else str(card) for card in cards) + "]"


def on_the_word_of(engine: str, claim: str) -> str:
    """Word a step that only a solver vouches for, as a result lists it under `trusted`."""
    return f"That {claim} rests on {engine}'s word."


def flag(name: str) -> str:
    """Spell an option as on the command line: `face_down` is `--face-down`."""
    return f"--{name.replace('_', '-')}"


def unknown(kind: str, name: object, known: Iterable[str]) -> SynthError:
    """The error for a misspelt name, with the nearest real one."""
    known = list(known)
    nearest = difflib.get_close_matches(str(name)[:100], known, n=1)
    if nearest:
        hint = f"did you mean {nearest[0]!r}?"
    elif known:
        hint = f"choose from {', '.join(known)}"
    else:
        hint = "there is none"
    return SynthError(f"unknown {kind} {name!r:.60}: {hint}")


def number_range(text: str, name: str) -> list[int]:
    """Read one number, or a range that includes both its ends.

    >>> number_range("2..4", "--hand"), number_range("7", "--hand")
    ([2, 3, 4], [7])
    """
    first, dots, last = (part.strip() for part in text.partition(".."))
    low = as_integer(first, name)
    high = as_integer(last, name) if dots else low
    if not 0 <= high - low < LONGEST_RANGE:
        raise SynthError(
            f"{name} {text}: a range runs upwards, over at most {LONGEST_RANGE:,} values"
        )
    return list(range(low, high + 1))


def read_setting(text: str) -> int | str | list[int]:
    """Read a value of `--set`: an integer, a range of them, or else text.

    >>> read_setting("-3"), read_setting("1..3"), read_setting("red")
    (-3, [1, 2, 3], 'red')
    """
    if re.fullmatch(r" *[0-9]+ *\.\. *[0-9]+ *", text):
        return number_range(text, "--set")
    return int(text) if re.fullmatch(r" *[-+]?[0-9]{1,4000} *", text) else text
