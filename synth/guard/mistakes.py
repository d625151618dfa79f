"""Say what is wrong with a user's rules: in which file and line, and for which values."""

import contextlib
import inspect
import reprlib
import sysconfig
import traceback
from pathlib import Path
from typing import Any

from synth.errors import SynthError
from synth.game import Game, Value, defines, takes_move
from synth.values import are_values, text_of

_LIBRARIES = (
    str(Path(__file__).parents[1]),
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
    "<frozen",
)
"""The name of a file that is not the user's starts with one of these."""


def place_of(error: BaseException) -> str:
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
    call = f"{first.f_code.co_name}({', '.join(brief(first.f_locals.get(n)) for n in names)})"
    inside = "" if call.startswith("<") else f", in {call}"
    return f"{last.f_code.co_filename}, line {line}{inside}: "


def brief(value: Any) -> str:
    return f"{text_of(value):.200}" if are_values([value]) else reprlib.repr(value)


def mistake(game: Game, rule: str, given: tuple[Value, ...], complaint: str) -> SynthError:
    code = getattr(inspect.unwrap(getattr(game, rule)), "__code__", None)
    place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
    return SynthError(f"{place}{rule}({', '.join(map(brief, given))}) {complaint}")


def require_rules(game: Game) -> None:
    answers_given = 3 if callable(game.answers) and takes_move(game) else 2
    for rule, given in {"situations": 0, "moves": 1, "sights": 2, "answers": answers_given}.items():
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
