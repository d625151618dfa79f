"""Play end-picking card by card."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NotRequired, TypedDict

from synth.check.findings import Method

MOST_SEQUENCES = 1 << 16


class Play(TypedDict):
    picks: str
    taken: list[int]
    sum: int
    place: int | None
    card: int | None
    message: NotRequired[str]


def method_for(picks: int) -> Method:
    return "exhaustive" if 2**picks <= MOST_SEQUENCES else "certificate"


def plays(order: Sequence[int], picks: int, divisor: int) -> Iterator[Play]:
    """Every sequence of picks or, if they are too many, one for each set of cards taken."""
    sequences = ("L" * (picks - right) + "R" * right for right in range(picks + 1))
    if method_for(picks) == "exhaustive":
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
