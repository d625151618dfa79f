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


def weigh(game: Any, crowd: Iterable[Value]) -> Fault | tuple[int, int]:
    """Count the guesses that some situations need between them, and those that their sights allow.

    A guess is a sight with an answer. If they need more than are allowed, there is no strategy.
    Situations that a chain of shared guesses links form a class, so no guess helps two classes.
    A class needs the sights that its situations must get right, divided by the most situations
    for which one of its guesses is right, rounded up. In a matching each class is one situation,
    which needs one guess, and this is Hall's condition.
    """
    right_answers = _answers_of(game)
    crowd = set(crowd)
    strangers = crowd.difference(game.situations())
    if strangers:
        return Fault("violator", "{} is no situation of the game", (strangers.pop(),))

    fewest_sights = {}
    guesses_of: dict[Value, set[Value]] = defaultdict(set)
    right_for = defaultdict(set)
    for situation in crowd:
        sight_counts = []
        for move in game.moves(situation):
            sights = game.sights(situation, move)
            right = {sight: list(right_answers(situation, sight, move)) for sight in sights}
            if all(right.values()):  # Otherwise no magician could make this move work.
                sight_counts.append(len(right))
                for sight, answers in right.items():
                    guesses_of[situation].update((sight, answer) for answer in answers)
        fewest_sights[situation] = min(sight_counts, default=1)
        for guess in guesses_of[situation]:
            right_for[guess].add(situation)
    allowed = game.guesses * len({sight for sight, _ in right_for})

    needed = 0
    while crowd:
        members = [crowd.pop()]
        most_served = 1
        for situation in members:  # The list grows as the class is explored.
            for guess in guesses_of[situation]:
                linked = right_for.pop(guess, set())
                most_served = max(most_served, len(linked))
                members += linked & crowd
                crowd -= linked
        sights_to_answer = sum(fewest_sights[situation] for situation in members)
        needed += (sights_to_answer + most_served - 1) // most_served
    return needed, allowed
