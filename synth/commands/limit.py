"""`limit`: the largest deck, with evidence on both sides."""

from dataclasses import replace
from typing import Any

from synth.commands.bracket import JudgedBracket
from synth.commands.limit_game import also_for_games
from synth.commands.results import Limit
from synth.commands.saving import certificate_path
from synth.commands.sources.given import read_given
from synth.commands.sources.resolve import Source
from synth.commands.start import start_from
from synth.errors import Interrupted, OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.rules.card_game import CardGame
from synth.rules.game import Game
from synth.rules.trick import Trick
from synth.runtime.lazy import deferred
from synth.runtime.watch import Progress, Watch
from synth.search.question import GRACE, Question
from synth.search.table import narrow

_templates_of = deferred("synth.rules.guard.templates:templates_of")


@also_for_games
def limit(
    hand: int,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    start: Source | None = None,
    progress: Progress | None = None,
    **variant: Any,
) -> Limit:
    """Find the largest deck for which a strategy exists. `variant` takes the options of Trick.

    `start` is evidence to improve on: a strategy, a certificate, a folder of them, or a list of those.
    The best on each side is rechecked first. `output` gets each improvement.

    A CardGame, or its class with settings, may stand in place of the hand. Settings that are ranges
    then give a LimitGrid. Given a `deck` too, or any other game, decide each case of the ranges.

    A setting may have any name. If it is one of the names above, the game gets it when it cannot
    do without it, or when the value is of no use to `limit`: so `seed=[3]` is the game's.

    >>> limit(5).max_deck, limit(5, copies=2).max_deck
    (124, 110)
    >>> limit("coins", n=range(1, 6)).possible
    [1, 2, 4]
    """
    if "deck" in variant:
        raise SynthError("limit finds the deck: leave out --deck")
    trick = Trick.from_dict({"hand": hand, **variant}, deck=False)
    question = Question(trick, seed, Watch(time_limit, progress), grace=GRACE)
    return _narrowed(JudgedBracket(question, certificate_path(output)), start)


def limit_card_game(
    rules: CardGame,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    start: Source | None = None,
    progress: Progress | None = None,
) -> Limit:
    """Find the largest deck of a card game, in which a strategy must serve every smaller deck."""
    question = Question(rules.with_deck(1), seed, Watch(time_limit, progress), grace=GRACE)
    path = certificate_path(output, rules)
    try:
        templates = _templates_of(question.game, question.watch)
    except OutOfTimeError as error:
        return not_tried(question.game, seed, str(error))
    except KeyboardInterrupt:
        raise Interrupted(not_tried(question.game, seed, "interrupted")) from None
    if not templates.shrinks():
        raise SynthError(
            f"a strategy for {type(rules).__name__} need not serve a smaller deck, since a move or "
            "an answer brings in a card. "
            "So give the decks to try: --deck A..B, or in Python deck=range(A, B + 1)"
        )
    return _narrowed(JudgedBracket(question.with_deck(templates.smallest_deck()), path), start)


def _narrowed(bracket: JudgedBracket, start: Source | None) -> Limit:
    """Let the methods narrow the bracket. If they are stopped, the bounds so far are the result."""
    try:
        start_from(read_given(start), bracket)
        if not bracket.unbounded:
            narrow(bracket)
    except OutOfTimeError as error:
        bracket.reason = str(error)
    except TooLargeError as error:
        if not bracket.sides:
            raise
        bracket.reason = str(error)
    except KeyboardInterrupt:
        bracket.reason = "interrupted"
        raise Interrupted(bracket.result()) from None
    return bracket.result()


def not_tried(game: Game, seed: int, reason: str) -> Limit:
    """The result for a limit on which no work was done."""
    bracket = JudgedBracket(Question(game, seed, Watch()))
    return replace(bracket.result(), reason=reason)
