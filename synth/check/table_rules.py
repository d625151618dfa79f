"""The referee's rules of a trick, with what the checkers on arrays need besides."""

from functools import cached_property
from itertools import combinations

from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.check.findings import translated
from synth.reading import at_most
from synth.rules.support import MATCHING, known
from synth.rules.trick import Trick

KNOWN = MATCHING | known("face_down", "one_card")
"""The variants that the referee's rules cover."""


class TableRules(TrickRules):
    """The rules of a trick. It is refused if it has a variant outside the checker's `options`."""

    def __init__(self, trick: Trick, options: frozenset[str] = KNOWN) -> None:
        trick.require_within(options, "this kind of check")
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
