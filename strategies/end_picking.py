"""End-picking: a force with no assistant.

Cards lie in a row. The audience takes a card from either end, k times, and divides their sum by a
divisor. That place in what is left, from the left, should always hold the same card. Only the
number of picks from the right matters, so there are k + 1 outcomes.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Outcome(NamedTuple):
    from_right: int
    total: int
    place: int | None
    """None if the divisor does not divide the total."""
    card: int | None
    """None if there is no such place."""


def outcomes(order: Sequence[int], picks: int, divisor: int) -> list[Outcome]:
    """Return what happens for each number of picks from the right, from none to all.

    >>> [outcome.card for outcome in outcomes(range(1, 10), 3, 6)]
    [4, 4, 4, 4]
    """
    found = []
    total = sum(order[:picks])
    for from_right in range(picks + 1):
        from_left = picks - from_right
        place = None if total % divisor else total // divisor
        card = None
        if place is not None and 1 <= place <= len(order) - picks:
            card = order[from_left + place - 1]
        found.append(Outcome(from_right, total, place, card))
        # Trade the last pick from the left for one more from the right.
        total += order[-1 - from_right] - order[from_left - 1]
    return found


def forced_card(order: Sequence[int], picks: int, divisor: int) -> int | None:
    """Return the card that every outcome gives, if there is one."""
    cards = {outcome.card for outcome in outcomes(order, picks, divisor)}
    return cards.pop() if len(cards) == 1 else None
