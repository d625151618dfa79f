"""The largest deck of one trick or card game, with evidence on both sides."""

from dataclasses import replace

from synth.commands.bracket import JudgedBracket
from synth.commands.results import Limit
from synth.commands.saving import certificate_path
from synth.commands.sources.given import read_given
from synth.commands.sources.resolve import Source
from synth.commands.start import start_from
from synth.errors import Interrupted, OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.rules.card_game import DealtGame, rules_of
from synth.rules.game import Game
from synth.rules.guard.templates import templates_of
from synth.rules.trick import Trick
from synth.runtime.watch import Progress, Watch
from synth.search.question import GRACE, Question
from synth.search.table import narrow


def largest_deck(
    game: Trick | DealtGame,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    start: Source | None = None,
    progress: Progress | None = None,
) -> Limit:
    """Find the limit of a game, whatever deck it has now. A trick must have its smallest."""
    question = Question(game, seed, Watch(time_limit, progress), grace=GRACE)
    path = certificate_path(output, rules_of(game))
    if isinstance(game, DealtGame):
        try:
            templates = templates_of(game, question.watch)
        except OutOfTimeError as error:
            return not_tried(game, seed, str(error))
        except KeyboardInterrupt:
            raise Interrupted(not_tried(game, seed, "interrupted")) from None
        if not templates.shrinks():
            raise SynthError(
                f"a strategy for {type(game.rules).__name__} need not serve a smaller deck, since a "
                "move or an answer brings in a card. "
                "So give the decks to try: --deck A..B, or in Python deck=range(A, B + 1)"
            )
        question = question.with_deck(templates.smallest_deck())
    return _narrowed(JudgedBracket(question, path), start)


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
