"""The reference checker: it plays a strategy for any game, from the game's rules.

Theorem. If each situation has a move that the rules allow, each sight of that move gets a right
answer, and no sight gets too many, then the game is possible. That is the definition.

Every faster checker is tested against this one.
"""

from collections.abc import Collection, Mapping, Set
from typing import Any

from synth.errors import FaultError, NoGameError
from synth.rules.game import Value, answers_by_move
from synth.rules.mistakes import brief


def play(
    game: Any,
    moves: Mapping[Value, Value],
    answers: Mapping[Value, Collection[Value]],
    partial: bool,
    allowed: set[Value] | None = None,
) -> int:
    """Play a strategy in every situation, against every sight that the audience may pick.

    Raise its first fault, or else count the situations. Only a `partial` one may lack some.
    `allowed` gathers every move of the situations that are played, which saves asking again.
    """
    for sight, given in answers.items():
        if len(given) > game.guesses:
            raise FaultError(
                "guesses", f"the sight {brief(sight)} gets more answers than are allowed"
            )
    right_answers = answers_by_move(game)
    unplayed = dict(moves)
    count = 0
    for situation in game.situations():
        count += 1
        if situation not in unplayed:
            if partial:
                continue
            raise fault_in(situation, "missing", "the situation {} has no move")
        move = unplayed.pop(situation)
        choices = game.moves(situation)
        # Most rules give a list, and the test for a Set is slow.
        if type(choices) is not list and not isinstance(choices, Set):
            choices = list(choices)
        if allowed is not None:
            allowed.update(choices)
        if move not in choices:
            raise fault_in(
                situation, "outside", "the situation {} does not allow the move {}", move
            )
        for sight in game.sights(situation, move):
            if set(answers.get(sight, ())).isdisjoint(right_answers(situation, sight, move)):
                complaint = "in the situation {}, the sight {} gets no right answer"
                raise fault_in(situation, "wrong", complaint, sight)
    if unplayed:
        raise fault_in(next(iter(unplayed)), "hand", "{} is no situation of the game")
    if not count:
        raise NoGameError("the game has no situation")
    return count


def fault_in(situation: Value, kind: str, complaint: str, *others: Value) -> FaultError:
    """Describe a fault. The complaint has a {} for the situation, and one for each other value."""
    texts = list(map(brief, [situation, *others]))
    return FaultError(kind, complaint.format(*texts), situation=texts[0])
