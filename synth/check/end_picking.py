"""Play end-picking card by card."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NotRequired, TypedDict

from synth.runtime.watch import Watch

MOST_SEQUENCES = 1 << 16


class Play(TypedDict):
    picks: str
    taken: list[int]
    sum: int
    place: int | None
    card: int | None
    message: NotRequired[str]


def plays(order: Sequence[int], picks: int, divisor: int) -> Iterator[Play]:
    """Every sequence of picks or, if they are too many, one for each set of cards taken."""
    sequences = ("L" * (picks - right) + "R" * right for right in range(picks + 1))
    if 2**picks <= MOST_SEQUENCES:
        sequences = ("".join(sides) for sides in product("LR", repeat=picks))
    for sides in sequences:
        row = deque(order)
        taken = [row.popleft() if side == "L" else row.pop() for side in sides]
        place, remainder = divmod(sum(taken), divisor)
        card = row[place - 1] if not remainder and 1 <= place <= len(row) else None
        yield {
            "picks": sides,
            "taken": taken,
            "sum": sum(taken),
            "place": None if remainder else place,
            "card": card,
        }


def find_force(order: Sequence[int], picks: int, divisor: int) -> tuple[int | None, Play | None]:
    """The card that every sequence leads to, or else a sequence that breaks the force."""
    first: Play | None = None
    for play in plays(order, picks, divisor):
        first = first or play
        if play["place"] is None:
            why = (
                f"{' + '.join(map(str, play['taken']))} = {play['sum']} is no multiple of {divisor}"
            )
        elif play["card"] is None:
            why = f"there is no place {play['place']} among the {len(order) - picks} cards left"
        elif play["card"] != first["card"]:
            why = f"it leads to {play['card']}, but {first['picks']} leads to {first['card']}"
        else:
            continue
        return None, {**play, "message": f"picking {play['picks']}: {why}"}
    return first["card"] if first else None, None


def can_force(row: int, picks: int, divisor: int | None, card: int, watch: Watch) -> bool:
    """Whether any order and divisor force the card, by listing the sums that the left picks can have.

    The card must be out of the audience's reach. One more pick from the right moves it one place
    on, so that pick must be the card that it replaces plus the divisor. The picks are therefore
    pairs that far apart, and the lower cards sum to the divisor times the card's place.
    """
    places = row - 2 * picks
    steps = (step for step in range(1, row) if divisor in (None, step) and places > 0)
    for step in steps:
        watch.tick("checking that no row will do", step, row)
        # Bit s of sums[k] says that k pairs can have lower cards with the sum s.
        sums, mask = [1] + [0] * picks, (2 << step * places) - 1
        for first in range(1, step + 1):
            before = sums
            for high in range(first + step, row + 1, step):
                free = card not in (high - step, high)
                paired = [0, *((bits << high - step & mask) * free for bits in before[:-1])]
                before, sums = sums, list(map(int.__or__, sums, paired))
        if any(sums[picks] >> step * place & 1 for place in range(1, places + 1)):
            return True
    return False
