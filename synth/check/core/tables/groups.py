"""The groups of cards in a face-down table, and the hands that need no more than those.

The highest `spares` cards are *spare*. The others form *groups* of g in a row, where g is odd, and
the last group may be short. Some face-up cards have a *capacity*: the guesses of all the displays
that show just them.

Theorem. Suppose that the capacity of no cards is at least `spares`, and that of one card is at least
g div 2. Then every hand is served that holds a spare card, or two cards of one group.

Proof. With no card face up, the first guesses name the spare cards. With one, the first g div 2
name the next cards round its group. Of any two cards of a group, one is that near after the other.
"""

from synth.check.core.tricks.rules import TrickRules
from synth.errors import SynthError
from synth.reading import Json, at_most, number, require

GroupSet = tuple[int, ...]
"""Different groups, which are in rising order wherever a file lists them."""


class CardGroups:
    """The groups that a file's header states, which must meet the theorem's conditions."""

    def __init__(self, rules: TrickRules, header: Json) -> None:
        """Read the groups, and reject any that the theorem does not allow."""
        if not rules.is_plain_face_down():
            raise SynthError(
                "a table in groups is for a face-down trick "
                "with no other options than rotations, layout and guesses"
            )
        spares = number(header["spares"])
        self.size = number(header["group"], least=1)
        self.reserved = {0: spares, 1: self.size // 2}  # By the number of cards face up.
        have_guesses = all(used <= rules.capacity(up) for up, used in self.reserved.items())
        require(have_guesses, "layer", "the spare cards or the groups need too many displays")
        require(self.size % 2 == 1, "layer", "a group must have an odd number of cards")
        require(spares <= rules.deck, "layer", "there are more spare cards than cards")
        at_most(self.size, 10**6, "cards in a group")
        self.grouped_cards = rules.deck - spares
        self.count = (self.grouped_cards + self.size - 1) // self.size

    def cards_of(self, group: int) -> range:
        """Return the cards of one group."""
        return range(group * self.size, min((group + 1) * self.size, self.grouped_cards))
