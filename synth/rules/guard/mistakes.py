"""Say what is wrong with a user's rules: in which file and line, and for which values."""

import sysconfig
import traceback
from pathlib import Path

from synth.errors import SynthError
from synth.rules.card_game import CardGame, rules_of
from synth.rules.game import Game, Value
from synth.rules.mistakes import about_call, call_text

_LIBRARIES = (
    str(Path(__file__).parents[2]),
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
    "<frozen",
)
"""The name of a file that is not the user's starts with one of these."""


def mistake(game: Game, rule: str, given: tuple[Value, ...], complaint: str) -> SynthError:
    """Make the error for a rule that was `given` some values, and returned something wrong."""
    return SynthError(f"{about_call(rules_of(game), rule, given)} {complaint}")


def place_of(error: BaseException) -> str:
    """Name the last line of the user's own code that ran, and the call that the tool had made.

    The text starts a message. It is empty if no code of the user's was running.
    """
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if _is_users(frame.f_code.co_filename)
    ]
    if not frames:
        return ""
    innermost, line = frames[-1]
    place = f"{innermost.f_code.co_filename}, line {line}"
    outermost, _ = frames[0]
    rule = outermost.f_code
    if rule.co_name.startswith("<"):  # A module, a lambda or a generator expression.
        return f"{place}: "
    parameters = rule.co_varnames[1 : rule.co_argcount]  # All but `self`.
    call = call_text(rule.co_name, map(outermost.f_locals.get, parameters))
    return f"{place}, in {call}: "


def advice_for(error: BaseException) -> str:
    """Add to Python's own message, if it comes from a plain Game that was meant as a CardGame."""
    is_about_cards = isinstance(error, AttributeError) and error.name == "cards"
    owner = getattr(error, "obj", None)
    if is_about_cards and isinstance(owner, Game) and not isinstance(owner, CardGame):
        return ". To be given self.cards, subclass synth.CardGame in place of synth.Game"
    return ""


def _is_users(file: str) -> bool:
    """Whether a user wrote this file. The games of the gallery count as a user's."""
    return not file.startswith(_LIBRARIES) or Path(file).parent.match("rules/games")
