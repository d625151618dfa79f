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

from synth.check.core.games.moves import Value, helping_guesses, usable_moves, value_of
from synth.reading import Json, as_list, number, only, require


class Need(NamedTuple):
    """A strategy must make `at_least` so many of these guesses."""

    guesses: list[tuple[Value, Value]]
    at_least: int


def crowd_in(certificate: Json) -> list[Value]:
    """Read the situations that a certificate lists."""
    only(certificate, "trick game claim general violator")
    refutes = certificate["claim"] == "impossible" and certificate.get("general") is True
    require(refutes and "violator" in certificate, "claim", "the claim has no evidence")
    violator = only(certificate["violator"], "hands displays needs situations")
    return [value_of(situation) for situation in as_list(violator["situations"])]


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


def check_crowd(crowd: list[Value], needs: list[Need], guesses: int, violator: Json) -> None:
    """Check that a crowd with these needs has too few sights, and by the sums that are stated."""
    needed = sum(need.at_least for need in needs)
    displays = guesses * len({sight for need in needs for sight, _ in need.guesses})
    size = {"hands": len(set(crowd)), "displays": displays}
    require(needed > displays, "violator", "the violator violates nothing", **size)
    stated = [number(violator[key]) for key in ("hands", "displays", "needs")]
    is_true = len(crowd) == size["hands"] and stated == [len(crowd), displays, needed]
    require(is_true, "violator", "the violator misstates its size", **size)
