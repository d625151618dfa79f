"""The reference checker: it plays any Game from its rules, with only the standard library.

Every faster checker is tested against this one.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

Value = Any


class Fault(NamedTuple):
    kind: str
    complaint: str
    """What is wrong, with a {} for each of the values."""
    values: tuple[Value, ...]


def _answers_of(game: Any) -> Callable[[Value, Value, Value], Iterable[Value]]:
    """`answers` gets the move if it needs a third argument, or has one that is called `move`."""
    parameters = inspect.signature(game.answers).parameters.values()
    third = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD][2:3]
    if any(p.name == "move" or p.default is p.empty for p in third):
        return game.answers  # type: ignore[no-any-return]
    return lambda situation, sight, move: game.answers(situation, sight)


def play(
    game: Any,
    moves: Mapping[Value, Value],
    answers: Mapping[Value, Collection[Value]],
    partial: bool,
) -> Fault | tuple[int, int]:
    """The first fault of a strategy, or the situations that it serves and all that there are."""
    for sight, given in answers.items():
        if len(given) > game.guesses:
            return Fault("guesses", "the sight {} gets more answers than are allowed", (sight,))
    right_answers = _answers_of(game)
    unplayed, count = dict(moves), 0
    for count, situation in enumerate(game.situations(), 1):  # noqa: B007
        if situation not in unplayed:
            if partial:
                continue
            return Fault("missing", "the situation {} has no move", (situation,))
        move = unplayed.pop(situation)
        if move not in game.moves(situation):
            return Fault(
                "outside", "the situation {} does not allow the move {}", (situation, move)
            )
        for sight in game.sights(situation, move):
            given = set(answers.get(sight, ()))
            if given.isdisjoint(right_answers(situation, sight, move)):
                complaint = "in the situation {}, the sight {} gets no right answer"
                return Fault("wrong", complaint, (situation, sight))
    for stranger in unplayed:
        return Fault("hand", "{} is no situation of the game", (stranger,))
    return len(moves), count


def weigh(game: Any, crowd: Iterable[Value]) -> Fault | tuple[int, int]:
    """The guesses that some situations need between them, and those that their sights allow.

    A guess is a sight with an answer. If they need more than are allowed, there is no strategy.
    Situations that a chain of shared guesses links form a class, so no guess helps two classes.
    A class needs the sights that its situations must get right, divided by the most situations
    for which one of its guesses is right, rounded up. In a matching each class is one situation,
    which needs one guess, and this is Hall's condition.
    """
    right_answers = _answers_of(game)
    crowd = set(crowd)
    for stranger in crowd.difference(game.situations()):
        return Fault("violator", "{} is no situation of the game", (stranger,))
    least_sights, right_for = {}, defaultdict(set)
    guesses_of: dict[Value, set[Value]] = defaultdict(set)
    for situation in crowd:
        sizes = []
        for move in game.moves(situation):
            seen = game.sights(situation, move)
            right = {sight: list(right_answers(situation, sight, move)) for sight in seen}
            if all(right.values()):  # Otherwise no magician could make this move work.
                sizes.append(len(right))
                guesses_of[situation] |= {(s, answer) for s in right for answer in right[s]}
        least_sights[situation] = min(sizes, default=1)
        for guess in guesses_of[situation]:
            right_for[guess].add(situation)
    sights = {sight for sight, _ in right_for}
    needed = 0
    while crowd:
        members, most = [crowd.pop()], 1
        for situation in members:  # The list grows as the class is explored.
            for guess in guesses_of[situation]:
                linked = right_for.pop(guess, set())
                most = max(most, len(linked))
                members += linked & crowd
                crowd -= linked
        needed += -(-sum(least_sights[situation] for situation in members) // most)
    return needed, game.guesses * len(sights)
