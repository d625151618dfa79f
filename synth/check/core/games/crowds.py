"""Refute any game by counting the guesses that a crowd of its situations needs.

Two situations of the crowd are in one *class* if a chain of shared helping guesses links them. Each
needs a right guess for every sight of one usable move. One with no such move is counted as needing
one guess, which nothing can give it.

Theorem. Add up what the situations of a class need, divide by the most of them that one guess helps,
and round up. If the sum of this over the classes is more than the crowd's sights may be given, there
is no strategy.

Proof. A strategy makes at least so many guesses that help each class, and no guess helps two classes.

In a matching each class is one situation, which needs one guess, and this is Hall's condition.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from synth.check.core.amounts import check_size
from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.games.moves import helping_guesses, usable_moves
from synth.check.core.games.sizes import sizes_of
from synth.check.core.subjects import Subject
from synth.errors import FaultError
from synth.reading import Json, as_list, only, require
from synth.rules.game import Value
from synth.rules.mistakes import brief
from synth.rules.values import from_json


class Need(NamedTuple):
    """A strategy must make `at_least` so many of these guesses."""

    guesses: list[tuple[Value, Value]]
    at_least: int


def check_crowd(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check that the listed situations need more guesses than they can get."""
    violator = only(certificate["violator"], "hands displays needs situations")
    crowd = set(from_json(as_list(violator["situations"])))
    require(len(crowd) == len(violator["situations"]), "violator", "a situation is listed twice")
    with context.playing(subject.as_game(context), only=crowd) as game:
        situations = set(game.situations())
        for stranger in crowd - situations:
            text = brief(stranger)
            raise FaultError("violator", f"{text} is no situation of the game", situation=text)
        needs = needs_of(game, crowd)
    displays = game.guesses * len({sight for need in needs for sight, _ in need.guesses})
    needed = sum(need.at_least for need in needs)
    size = check_size(violator, hands=len(crowd), displays=displays, needs=needed)
    # If each class is one situation, then each that is served uses up a guess of its own.
    are_single = len(needs) == len(crowd) and all(need.at_least for need in needs)
    excess = max(len(crowd) - displays, 1) if are_single else 1
    sizes = sizes_of(subject, len(situations), context)
    return subject.claim("impossible", violator=size, excess=excess, **sizes)


def needs_of(game: Any, crowd: Iterable[Value]) -> list[Need]:
    """Sort some situations of a game into classes, and count what each class needs."""
    fewest_sights = {}
    guesses_of = {}
    helped_by = defaultdict(list)
    for situation, moves in usable_moves(game, crowd):
        fewest_sights[situation] = min(map(len, moves.values()), default=1)
        guesses_of[situation] = helping_guesses(moves)
        for guess in guesses_of[situation]:
            helped_by[guess].append(situation)

    needs = []
    unsorted = set(guesses_of)
    while unsorted:
        members = [unsorted.pop()]
        guesses = []
        most_helped = 1
        for situation in members:  # The list grows as the class is explored.
            for guess in guesses_of[situation]:
                if helped := helped_by.pop(guess, None):
                    guesses.append(guess)
                    most_helped = max(most_helped, len(helped))
                    members += unsorted.intersection(helped)
                    unsorted.difference_update(helped)
        sights_to_answer = sum(fewest_sights[situation] for situation in members)
        needs.append(Need(guesses, (sights_to_answer + most_helped - 1) // most_helped))
    return needs
