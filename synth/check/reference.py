"""The reference checker: it plays any Game from its rules, with only the standard library.

Every faster checker is tested against this one.
"""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

Value = Any


class Fault(NamedTuple):
    kind: str
    complaint: str
    """What is wrong, with a {} for each of the values."""
    values: tuple[Value, ...]


def _answers_of(game: Any) -> Callable[[Value, Value, Value], Iterable[Value]]:
    """Return the game's `answers`, as a function of the situation, the sight and the move.

    The method gets the move only if it needs a third argument, or has one that is called `move`.
    """
    parameters = inspect.signature(game.answers).parameters.values()
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    if len(positional) >= 3:
        third = positional[2]
        if third.name == "move" or third.default is third.empty:
            return game.answers  # type: ignore[no-any-return]
    return lambda situation, sight, move: game.answers(situation, sight)


def play(
    game: Any,
    moves: Mapping[Value, Value],
    answers: Mapping[Value, Collection[Value]],
    partial: bool,
) -> Fault | tuple[int, int]:
    """Play a strategy in every situation, against every sight that the audience may pick.

    Return its first fault, or else count the situations that it serves and all that there are.
    """
    for sight, given in answers.items():
        if len(given) > game.guesses:
            return Fault("guesses", "the sight {} gets more answers than are allowed", (sight,))
    right_answers = _answers_of(game)
    unplayed = dict(moves)
    count = 0
    for situation in game.situations():
        count += 1
        if situation not in unplayed:
            if partial:
                continue
            return Fault("missing", "the situation {} has no move", (situation,))
        move = unplayed.pop(situation)
        if move not in game.moves(situation):
            complaint = "the situation {} does not allow the move {}"
            return Fault("outside", complaint, (situation, move))
        for sight in game.sights(situation, move):
            given = set(answers.get(sight, ()))
            if given.isdisjoint(right_answers(situation, sight, move)):
                complaint = "in the situation {}, the sight {} gets no right answer"
                return Fault("wrong", complaint, (situation, sight))
    if unplayed:
        return Fault("hand", "{} is no situation of the game", (next(iter(unplayed)),))
    return len(moves), count
