"""Run a user's Game, and turn its mistakes into messages that name the line or the value."""

import contextlib
import inspect
import reprlib
import sys
import sysconfig
import traceback
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from synth.errors import NoGameError, OutOfTimeError, SynthError, TooLargeError
from synth.game import Game, Value, defines
from synth.runtime.machine import capped_memory
from synth.runtime.watch import Watch
from synth.values import KINDS, are_values, in_order, text_of

MOST_VALUES = 10**7
"""The most that one call of a rule may give."""
MOST_BYTES = 2 << 30
"""What listing the situations may take. `product` fills that before it gives its first item."""
_LIBRARIES = (
    str(Path(__file__).parent),
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
)


@contextlib.contextmanager
def users_code(watch: Watch, most_bytes: int | None = None) -> Iterator[None]:
    """Stop the code within at the time limit or before memory runs out, and explain its errors."""
    try:
        with contextlib.redirect_stdout(sys.stderr), capped_memory(most_bytes), watch.alarm():
            yield
    except (SynthError, OutOfTimeError):
        raise
    except MemoryError as error:
        place = _place_of(error)
        traceback.clear_frames(error.__traceback__)
        raise TooLargeError(
            f"too large: {place}the game outgrows the memory set aside for it"
        ) from None
    except (Exception, SystemExit) as error:
        raise SynthError(f"{_place_of(error)}{type(error).__name__}: {error}") from None


def _place_of(error: BaseException) -> str:
    """The last line of the user's own code, and the values that the rule was given."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith((*_LIBRARIES, "<frozen"))
        or Path(frame.f_code.co_filename).parent.name == "games"
    ]
    if not frames:
        return ""
    (first, _), (last, line) = frames[0], frames[-1]
    names = first.f_code.co_varnames[1 : first.f_code.co_argcount]
    call = f"{first.f_code.co_name}({', '.join(_brief(first.f_locals.get(n)) for n in names)})"
    inside = "" if call.startswith("<") else f", in {call}"
    return f"{last.f_code.co_filename}, line {line}{inside}: "


def _brief(value: Any) -> str:
    return f"{text_of(value):.200}" if are_values([value]) else reprlib.repr(value)


def mistake(game: Game, rule: str, given: tuple[Value, ...], complaint: str) -> SynthError:
    code = getattr(inspect.unwrap(getattr(game, rule)), "__code__", None)
    place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
    return SynthError(f"{place}{rule}({', '.join(map(_brief, given))}) {complaint}")


def listed(game: Game, rule: str, given: tuple[Value, ...], result: Any) -> list[Any]:
    """What a rule returned, as a list."""
    if type(result) is list:
        return result.copy()
    if isinstance(result, str) or not hasattr(result, "__iter__"):
        raise mistake(game, rule, given, f"must give a list, not {_brief(result)}")
    values = list(islice(result, MOST_VALUES + 1))
    if len(values) > MOST_VALUES:
        place = mistake(game, rule, given, f"gives over {MOST_VALUES:,} values, or never ends")
        raise TooLargeError(f"too large: {place}")
    return values


def ask(game: Game, rule: str, *given: Value) -> list[Value]:
    """Call a rule, and see that it gives values."""
    values = listed(game, rule, given, getattr(game, rule)(*given))
    if not are_values(values):
        wrong = next(value for value in values if not are_values([value]))
        raise mistake(game, rule, given, f"gives {reprlib.repr(wrong)}, but {KINDS}")
    return values


def require_rules(game: Game) -> None:
    for rule, given in {"situations": 0, "moves": 1, "sights": 2, "answers": 2}.items():
        usage = f"{rule}({', '.join(inspect.signature(getattr(Game, rule)).parameters)})"
        try:
            inspect.signature(getattr(game, rule)).bind(*range(given))
        except TypeError:
            raise SynthError(f"{_class_of(game)}: {rule} must be a method {usage}") from None
        if rule != "sights" and not defines(game, rule):
            raise SynthError(f"{_class_of(game)} lacks the method {usage}")
    if type(game.guesses) is not int or game.guesses < 1:
        raise SynthError(f"{_class_of(game)}: guesses must be 1 or more, not {game.guesses!r:.40}")


def _class_of(game: Game) -> str:
    kind = type(game)
    with contextlib.suppress(OSError, TypeError):
        return f"{inspect.getfile(kind)}, line {inspect.getsourcelines(kind)[1]}: {kind.__name__}"
    return kind.__name__


def situations_of(game: Game, watch: Watch) -> list[Value]:
    require_rules(game)
    watch.tick("listing the situations")
    with users_code(watch, MOST_BYTES):
        situations = ask(game, "situations")
        if len(set(situations)) < len(situations):
            twice = Counter(situations).most_common(1)[0][0]
            raise mistake(game, "situations", (), f"lists {_brief(twice)} twice")
    if not situations:
        raise NoGameError(str(mistake(game, "situations", (), "gives none")))
    return situations


class Steady(Game):
    """A game that raises if a rule gives no values, or other ones when asked again."""

    def __init__(self, game: Game, watch: Watch, situations: list[Value] | None = None) -> None:
        self.game, self.watch, self.guesses = game, watch, game.guesses
        self._situations, self._sorts = situations or situations_of(game, watch), False

    def situations(self) -> Iterator[Value]:
        for done, situation in enumerate(self._situations):
            self.watch.tick("playing the game", done, len(self._situations))
            yield situation

    def sorted(self) -> "Steady":
        """From now on it gives each value once, in an order that is the same in every process."""
        self._situations, self._sorts = in_order(self._situations), True
        return self

    def _ask(self, rule: str, *given: Value) -> list[Value]:
        values = ask(self.game, rule, *given)
        if set(values) != set(ask(self.game, rule, *given)):
            raise mistake(self.game, rule, given, "changes from one call to the next")
        return in_order(values) if self._sorts and len(values) > 1 else values

    def moves(self, situation: Value) -> list[Value]:
        return self._ask("moves", situation)

    def sights(self, situation: Value, move: Value) -> list[Value]:
        return self._ask("sights", situation, move)

    def answers(self, situation: Value, sight: Value) -> list[Value]:
        return self._ask("answers", situation, sight)
