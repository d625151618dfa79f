"""How a face-down deck divides into spare cards and groups.

The c(0) all-down displays each name a spare card. The other cards lie round circles, called groups.
A card that lies alone face up names any of the c(1) cards after it in its group. So any two cards
of one group serve every hand that holds them, if a group has at most 2 c(1) + 1 cards.
"""

from synth.model.orders import capacity_of
from synth.rules.trick import Trick


def group_size(trick: Trick) -> int:
    """The number of cards in a full group: one card, the c(1) it names and the c(1) that name it.

    >>> group_size(Trick(52, 4, face_down=True))
    7
    """
    return 2 * capacity_of(trick, 1) + 1


def spares_in(trick: Trick) -> int:
    """Count the spare cards of the deck, which is all of them if the deck is tiny."""
    return min(capacity_of(trick, 0), trick.deck)


def groups_in(trick: Trick) -> int:
    """Count the groups that the deck needs. The last may be short, or even empty."""
    whole, left_over = divmod(trick.deck - spares_in(trick), group_size(trick))
    return whole + 1 if left_over else max(whole, 1)


def deck_of(trick: Trick, groups: int) -> int:
    """The size of the deck that has the spare cards and just so many full groups."""
    return capacity_of(trick, 0) + groups * group_size(trick)
