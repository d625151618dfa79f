"""Say what is wrong with a user's rules: in which file and line, and for which values."""

import inspect
import sysconfig
import traceback
from pathlib import Path

from synth.errors import SynthError
from synth.rules.card_game import CardGame, rules_of
from synth.rules.cards.definition import require_sizes
from synth.rules.game import Game, Value, defines, takes_move
from synth.rules.mistakes import RuleError, about_call, about_class, call_text
from synth.rules.mistakes import brief as brief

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


def require_rules(game: Game) -> None:
    """Refuse a game that lacks a rule, or has one that cannot take its arguments."""
    game = rules_of(game)
    argument_counts = {"situations": 0, "moves": 1, "sights": 2, "answers": 2}
    if callable(game.answers) and takes_move(game):
        argument_counts["answers"] = 3
    for rule, count in argument_counts.items():
        parameters = inspect.signature(getattr(Game, rule)).parameters
        usage = f"{rule}({', '.join(parameters)})"
        try:
            inspect.signature(getattr(game, rule)).bind(*range(count))
        except TypeError:
            raise SynthError(f"{_class_of(game)}: {rule} must be a method {usage}") from None
        if rule != "sights" and not defines(game, rule):
            raise SynthError(f"{_class_of(game)} lacks the method {usage}")
    if type(game.guesses) is not int or game.guesses < 1:
        raise SynthError(f"{_class_of(game)}: guesses must be 1 or more, not {game.guesses!r:.40}")
    if isinstance(game, CardGame):
        _require_no_deck(game)


def _require_no_deck(game: CardGame) -> None:
    """Refuse a card game that brings a deck of its own, or does not state its sizes."""
    if hasattr(game, "cards"):
        raise SynthError(f"{_class_of(game)} must not set `cards`: the tool does that")
    refuse_deck_setting(type(game))
    try:
        require_sizes(game)
    except RuleError as error:
        raise SynthError(str(error)) from None


def refuse_deck_setting(kind: type[CardGame]) -> None:
    """Refuse a card game whose class asks for the deck size."""
    if "deck" in inspect.signature(kind.__init__).parameters:
        raise SynthError(
            f"{about_class(kind)} takes a deck, but a CardGame is never told its deck size. "
            "Leave that argument out, and give --deck"
        )


def _class_of(game: Game) -> str:
    return about_class(type(game))
