"""The referee's rules of a trick, with what the checkers on arrays need besides."""

from functools import cached_property
from itertools import combinations

from synth.check.findings import translated
from synth.referee.reading import at_most
from synth.referee.rules import TrickRules
from synth.referee.shapes import Cards
from synth.trick import Trick

MATCHING = "hidden chooser layout rotations secret copies hide swaps swap_kind guesses jokers"
FACE_DOWN = "face_down rotations layout guesses"
KNOWN = f"{MATCHING} face_down one_card"


class TableRules(TrickRules):
    """The rules of a trick whose variants are all among those that a checker has `known`."""

    def __init__(self, trick: Trick, known: str = KNOWN) -> None:
        trick.require_within(known, "this kind of check")
        self.trick = trick
        with translated():
            super().__init__(trick.to_dict())

    @cached_property
    def picks(self) -> list[Cards]:
        """The sets of places that may be hidden."""
        with translated():
            at_most(self.count_picks(), 50_000, "ways to hide")
        return list(combinations(self.may_hide, self.hidden))

    @property
    def rows_per_hand(self) -> int:
        """The situations that a hand of distinct cards gives."""
        picks = self.count_picks() if self.audience else 1
        return picks * self.secret

    @cached_property
    def heckles(self) -> list[Cards]:
        """Every way in which the places on the table can end up rearranged."""
        with translated():
            return sorted(self.sights(tuple(range(self.places))))
