"""Check the claims about end-picking, by playing it card by card.

The audience takes some cards from a row, each from the left end or the right. Their sum, over the
divisor, is a place among the cards that are left, counted from the left. The row *forces* a card if
every sequence of picks leads to it.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NotRequired, TypedDict

from synth.runtime.watch import Watch

MOST_SEQUENCES = 1 << 16


class Play(TypedDict):
    """One sequence of picks, such as "LRL", and the place and the card that it leads to, if any."""

    picks: str
    taken: list[int]
    sum: int
    place: int | None
    card: int | None
    message: NotRequired[str]


def plays(order: Sequence[int], picks: int, divisor: int) -> Iterator[Play]:
    """Play every sequence of picks or, if they are too many, one for each set of cards taken.

    That is enough, since the outcome depends only on how many cards are taken from each end.
    """
    if 2**picks <= MOST_SEQUENCES:
        sequences = ("".join(sides) for sides in product("LR", repeat=picks))
    else:
        sequences = ("L" * (picks - right) + "R" * right for right in range(picks + 1))
    for sides in sequences:
        row = deque(order)
        taken = [row.popleft() if side == "L" else row.pop() for side in sides]
        place, remainder = divmod(sum(taken), divisor)
        is_in_row = remainder == 0 and 1 <= place <= len(row)
        yield {
            "picks": sides,
            "taken": taken,
            "sum": sum(taken),
            "place": None if remainder else place,
            "card": row[place - 1] if is_in_row else None,
        }


def find_force(order: Sequence[int], picks: int, divisor: int) -> tuple[int | None, Play | None]:
    """Return the card that the row forces, or else a sequence that breaks the force."""
    first = next(plays(order, picks, divisor))
    for play in plays(order, picks, divisor):
        if play["place"] is None:
            terms = " + ".join(map(str, play["taken"]))
            why = f"{terms} = {play['sum']} is no multiple of {divisor}"
        elif play["card"] is None:
            why = f"there is no place {play['place']} among the {len(order) - picks} cards left"
        elif play["card"] != first["card"]:
            why = f"it leads to {play['card']}, but {first['picks']} leads to {first['card']}"
        else:
            continue
        return None, {**play, "message": f"picking {play['picks']}: {why}"}
    return first["card"], None


def can_force(row: int, picks: int, divisor: int | None, card: int, watch: Watch) -> bool:
    """Whether any order of the cards 1 to `row` forces this card, with this divisor or with any.

    The card must be out of the audience's reach. One more pick from the right moves it one place
    on, so that pick must be the card that it replaces plus the divisor. The picks are therefore
    pairs that far apart, and the lower cards sum to the divisor times the card's place.
    """
    places = row - 2 * picks
    if places <= 0:
        return False
    for gap in range(1, row):
        if divisor in (None, gap):
            watch.tick("checking that no row will do", gap, row)
            sums = _sums_of_lower_cards(row, picks, gap, card, most=gap * places)
            if any((sums >> (gap * place)) & 1 for place in range(1, places + 1)):
                return True
    return False


def _sums_of_lower_cards(row: int, pairs: int, gap: int, forced: int, most: int) -> int:
    """Find the sums, up to `most`, of the lower cards of so many disjoint pairs `gap` apart.

    They are returned as the bits of an integer. No pair may hold the forced card. The cards fall
    into chains by their remainder, and pairs are neighbours in a chain, so go up each in turn.
    """
    up_to_most = (2 << most) - 1
    sums = [1] + [0] * pairs  # Bit s of sums[k] says that k pairs so far can have the sum s.
    for first in range(1, gap + 1):
        without_low = sums  # The same, but leaving the latest card of the chain unused.
        for low in range(first, row - gap + 1, gap):
            with_high = list(sums)
            if forced not in (low, low + gap):
                for count in range(pairs):
                    with_high[count + 1] |= (without_low[count] << low) & up_to_most
            without_low = sums
            sums = with_high
    return sums[pairs]
