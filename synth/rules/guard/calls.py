"""Call a user's rules, and stop them if they take too long, take too much memory or never end."""

import contextlib
import reprlib
import traceback
from collections.abc import Iterator
from itertools import islice
from typing import Any

from synth.errors import OutOfTimeError, SynthError, TooLargeError
from synth.rules.game import MOST_VALUES, Game, Size, Value
from synth.rules.guard.mistakes import advice_for, mistake, place_of
from synth.rules.mistakes import NO_WEIGHTS, brief, has_weights
from synth.rules.notation import WHAT_VALUES_ARE
from synth.rules.values import MOST_LEVELS, are_values, depth_of
from synth.runtime.allowance import Allowance
from synth.runtime.machine import capped_memory
from synth.runtime.printing import printing_to_stderr
from synth.runtime.watch import Watch
from synth.words import roughly, spell_bytes

MOST_BYTES = 2 << 30
"""What listing the situations may take. `product` fills that before it gives its first item."""
MOST_BYTES_A_CALL = 512 << 20
"""What one call of any other rule may take."""
_ALLOWANCE = Allowance()


@contextlib.contextmanager
def users_code(watch: Watch, most_bytes: int | None = None) -> Iterator[None]:
    """Stop the code within at the time limit or before memory runs out, and explain its errors.

    What it prints goes to standard error, so that it cannot spoil the output of `--json`.
    """
    try:
        with printing_to_stderr(), capped_memory(most_bytes), watch.alarm():
            yield
    except (SynthError, OutOfTimeError):
        raise
    except MemoryError as error:
        most = spell_bytes(most_bytes) if most_bytes else "three quarters of what is free"
        raise _outgrown(error, most) from None
    except (Exception, SystemExit) as error:
        raise SynthError(
            f"{place_of(error)}{type(error).__name__}: {error}{advice_for(error)}"
        ) from None


@contextlib.contextmanager
def playing_rules(watch: Watch) -> Iterator[None]:
    """Act as `users_code` for a long run of calls, and limit the memory of each call too."""
    with users_code(watch):
        try:
            with _ALLOWANCE.of(MOST_BYTES_A_CALL):
                yield
        except MemoryError as error:
            most = f"{spell_bytes(MOST_BYTES_A_CALL)} for one call"
            raise _outgrown(error, f"{most}, and three quarters of what is free in all") from None


def renew_allowance() -> None:
    """Tell `playing_rules` that the memory taken so far belongs to calls that have ended."""
    _ALLOWANCE.renew()


def _outgrown(error: MemoryError, most: str) -> TooLargeError:
    """Make the error for code that needed more than `most` memory, and free what it had built."""
    place = place_of(error)
    traceback.clear_frames(error.__traceback__)
    return TooLargeError(f"too large: {place}the game outgrows the memory set aside for it: {most}")


def listed(game: Game, rule: str, given: tuple[Value, ...], result: Any) -> list[Any]:
    """Turn the `result` of calling a rule into a list, unless it is too long or is no collection."""
    if type(result) is list:
        return result.copy()
    if isinstance(result, str) or not hasattr(result, "__iter__"):
        raise mistake(game, rule, given, f"must give a list, not {brief(result)}")
    if has_weights(result):
        raise mistake(game, rule, given, NO_WEIGHTS)
    values: list[Any] = []
    try:
        values.extend(islice(result, MOST_VALUES + 1))
    except MemoryError:
        if not values:
            raise
        # There may be no memory left in which even to count the values, until one is let go.
        values.pop()
        count = len(values)
        values.clear()
        complaint = (
            f"gives over {count:,} values, and outgrows the memory set aside for it, or never ends"
        )
    else:
        if len(values) <= MOST_VALUES:
            return values
        complaint = f"gives over {MOST_VALUES:,} values, or never ends"
    values.clear()
    raise TooLargeError(f"too large: {mistake(game, rule, given, complaint)}")


def ask(game: Game, rule: str, *given: Value) -> list[Value]:
    """Call a rule, and see that it gives values."""
    values = listed(game, rule, given, getattr(game, rule)(*given))
    _ALLOWANCE.count(len(values))
    if not are_values(values):
        wrong = next(value for value in values if not are_values([value]))
        if depth_of(wrong) > MOST_LEVELS:
            complaint = f"gives a value that is nested over {MOST_LEVELS} levels deep"
            raise TooLargeError(f"too large: {mistake(game, rule, given, complaint)}")
        raise mistake(game, rule, given, f"gives {reprlib.repr(wrong)}, but {WHAT_VALUES_ARE}")
    return values


def require_few_situations(size: Size) -> None:
    """Refuse a game that is known to have more situations than one call may give."""
    if size.situations > MOST_VALUES:
        raise TooLargeError(
            f"too large: the game has {roughly(size.situations)} situations, "
            f"and the most is {MOST_VALUES:,}"
        )
