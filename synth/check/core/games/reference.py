"""The reference checker: it plays a strategy for any game, from the game's rules.

Theorem. If each situation has a move that the rules allow, each sight of that move gets a right
answer, and no sight gets too many, then the game is possible. That is the definition.

Every faster checker is tested against this one.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from synth.check.core.games.moves import Value, right_answers_of


class Fault(NamedTuple):
    """The first thing that is wrong with a strategy."""

    kind: str
    complaint: str
    """What is wrong, with a {} for each of the values."""
    values: tuple[Value, ...]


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
    right_answers = right_answers_of(game)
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
