"""Cyclic tables, which have one row for each orbit of situations under the shifts.

A *shift* adds one number to every card, modulo the deck. A row stands for all the shifts of its
situation, each with the same shift of its display. If some shift fixes the situation, its orbit is
*short*. The row is then moved to the lowest hand of its orbit, and shifted upwards until the
situation first returns.

Theorem. Such a table is a strategy if its rows keep the rules and lie in different orbits, those
orbits hold all the situations, and no sight is used more often than the magician has guesses.

Proof. Its shifts make up a table with one row for each situation, and no card lies face down.

The uses of a sight are counted without playing every shift. If k shifts fix a sight, then all the
shifts together take it k times to each sight of its orbit. So one count for each orbit of sights
does for the rows whose orbits are full. The few rows with short orbits are played shift by shift.
"""

from collections import Counter
from collections.abc import Iterable

from synth.check.core.tables.rows import (
    MOST_REMEMBERED,
    Magician,
    Row,
    fault_of_hand,
    situation_of_row,
)
from synth.check.core.tricks.rules import BLANK, Display, PlainSituation, TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.errors import FaultError, SynthError
from synth.reading import require, stop_past
from synth.words import listing


def require_shifts_keep(rules: TrickRules) -> None:
    """Refuse a trick whose rules a shift does not keep."""
    require(
        rules.hides_freely, "hide", "shifting a hand changes its places, so --hide cannot be kept"
    )
    if rules.face_down or rules.jokers:
        raise SynthError("a cyclic table is not supported with --face-down or --jokers")


def play_orbits(rules: TrickRules, rows: Iterable[Row], whole: bool = True) -> int:
    """Check and count the rows of a cyclic table: the `whole` table, or only some."""
    require_shifts_keep(rules)
    uses = UsesOfSights(rules)
    orbits: set[PlainSituation] = set()
    served = 0
    for row in rows:
        lowest, shifts = lowest_situation(rules, situation_of_row(rules, row))
        if lowest in orbits:
            raise fault_of_hand(row.hand, "repeated", "is a shift of an earlier row's")
        orbits.add(lowest)
        stop_past(len(orbits), MOST_REMEMBERED, "rows to remember")
        size = rules.deck // len(shifts)
        served += size
        for sight in rules.sights(row.display()):
            if size == rules.deck:
                uses.add_every_shift(sight)
            else:
                for step in range(size):
                    uses.add_one(shifted_sight(rules, sight, shifts[0] - step))
    situations = rules.count_situations()
    complaint = f"the orbits hold {served:,} of the {situations:,} hands"
    require(served == situations or not whole, "missing", complaint)
    return len(orbits)


def shifted_cards(rules: TrickRules, cards: Cards, shift: int) -> Cards:
    """Subtract a number from each of some cards, and sort them again."""
    return tuple(sorted([(card - shift) % rules.deck for card in cards]))


def shifted_sight(rules: TrickRules, sight: Display, shift: int) -> Display:
    """Subtract a number from each card of a sight."""
    deck = rules.deck
    shifted = [(BLANK if face == BLANK else (face - shift) % deck, turn) for face, turn in sight]
    return rules.as_seen(tuple(shifted))


def lowest_situation(
    rules: TrickRules, situation: PlainSituation
) -> tuple[PlainSituation, list[int]]:
    """Return the lowest situation of an orbit, and all the numbers whose subtraction gives it.

    Hands are compared by rank, which is from the highest card down. The lowest holds the card 0, so
    only the hand's own cards need be tried.
    """
    hand, pick, secret = situation
    images = {
        shift: (shifted_cards(rules, hand, shift)[::-1], shifted_cards(rules, pick, shift))
        for shift in hand
    }
    lowest = min(images.values())
    shifts = [shift for shift, image in images.items() if image == lowest]
    falling_hand, lowest_pick = lowest
    return (falling_hand[::-1], lowest_pick, secret), shifts


class UsesOfSights:
    """Counts the guesses that are used up at each sight, and allows no more than there are."""

    def __init__(self, rules: TrickRules) -> None:
        """No guess is used yet."""
        self.rules = rules
        self.numeral = Magician(rules).numeral
        self.throughout: Counter[int] = Counter()  # By orbit, the uses of each one of its sights.
        self.singly: Counter[int] = Counter()  # By sight, its further uses.
        self.most_singly: Counter[int] = Counter()  # By orbit, the largest of those.

    def orbit_of(self, sight: Display) -> tuple[int, int]:
        """Return a number that names a sight's orbit, and how many shifts fix the sight."""
        faces = {face for face, _ in sight if face != BLANK}
        images = [shifted_sight(self.rules, sight, face) for face in faces]
        lowest = min(images)
        return self.numeral(lowest), images.count(lowest)

    def add_every_shift(self, sight: Display) -> None:
        """Use a guess at each of the shifts of a sight."""
        orbit, fixing_shifts = self.orbit_of(sight)
        self.throughout[orbit] += fixing_shifts
        self.require_room(orbit, sight)

    def add_one(self, sight: Display) -> None:
        """Use a guess at just this sight."""
        orbit, _ = self.orbit_of(sight)
        numeral = self.numeral(sight)
        self.singly[numeral] += 1
        self.most_singly[orbit] = max(self.most_singly[orbit], self.singly[numeral])
        self.require_room(orbit, sight)

    def require_room(self, orbit: int, sight: Display) -> None:
        """Reject the table if some sight of this orbit is now used too often."""
        stop_past(len(self.throughout) + len(self.singly), MOST_REMEMBERED, "sights to remember")
        if self.throughout[orbit] + self.most_singly[orbit] > self.rules.guesses:
            show = [None if face == BLANK else face for face, _ in sight]
            complaint = f"too many hands share a shift of the display {listing(show)}"
            raise FaultError("collision", complaint, display=show)
