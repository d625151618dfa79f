"""Tables in an .npz file, where each row is only the number of a move.

A *move* says which place of the sorted hand lies at each place on the table, and how it is turned.
The rows go through the hands by rank, then through any picks, and then through the secrets. Row r
makes the move `codes[r]`, or none if that is 0.

Theorem. If each move lays out different places of a hand, and each row hides cards that it may,
then the rows keep the rules and serve different situations. So the theorem on tables applies.

Proof. No hand comes twice. A hand that cannot be drawn must have no move, and neither may a pick
that hides the same faces as an earlier one.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from synth.check.core.context import Context
from synth.check.core.pacing import Pace
from synth.check.core.tables.rows import Magician, Row, fault_of_hand
from synth.check.core.tricks.rules import BLANK, TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.errors import SynthError
from synth.reading import Tick, require


class CodedMove(NamedTuple):
    """The places of a sorted hand that are laid out, their turns, and the places left hidden."""

    laid: tuple[int, ...]
    turns: tuple[int, ...]
    hidden: tuple[int, ...]


def play_coded_table(table: "CodedTable", partial: bool, context: Context) -> tuple[int, int]:
    """Play every row. Return how many situations the table serves, and how many there are."""
    rules = table.rules
    table.require_rows_for(rules.ranked(rules.hand))
    screening = context.screen("coded", table, partial)
    if screening.confirmed:
        return screening.served, screening.situations
    suspects = sorted({(rank_of(rules, hand), hand) for hand in screening.suspects})
    magician = Magician(rules)
    for row in table.rows(suspects, partial, context.tick):
        magician.learn(row)

    served = sum(map(bool, table.codes))
    magician = Magician(rules, served)
    hands = enumerate(hands_in_rank_order(rules, rules.hand, rules.faces))
    for row in table.rows(hands, partial, context.tick):
        magician.learn(row)
    return served, rules.count_situations()


def count_hidden_places(table: "CodedTable") -> list[int]:
    """Count how often a table hides each place that it may. No two counts may differ by over 1."""
    times = dict.fromkeys(table.rules.may_hide, 0)
    for code, rows in Counter(table.codes.tolist()).items():
        for place in times.keys() & (table.moves[code].hidden if code else ()):
            times[place] += rows
    counts = list(times.values())
    require(max(counts) - min(counts) <= 1, "constraint", f"the places are hidden {counts} times")
    return counts


def rank_of(rules: TrickRules, hand: Cards) -> int:
    """Return the number of hands that come before this sorted one."""
    return sum(rules.ranked(size, card) for size, card in enumerate(hand, 1))


def hands_in_rank_order(rules: TrickRules, size: int, faces: int) -> Iterator[Cards]:
    """Yield the sets of cards among the lowest `faces`, by their highest card, and so on."""
    if size == 0:
        yield ()
        return
    lowest = 0 if rules.repeats else size - 1
    for highest in range(lowest, faces):
        faces_left = highest + 1 if rules.repeats else highest
        for rest in hands_in_rank_order(rules, size - 1, faces_left):
            yield (*rest, highest)


class CodedTable:
    """The codes of some rows, and the places and the turns of the moves that they stand for."""

    def __init__(self, rules: TrickRules, codes: Any, places: Any, turns: Any) -> None:
        """These may be arrays of Python's or of NumPy's."""
        if rules.face_down:
            raise SynthError("a table of moves is for a trick with no cards face down")
        if not len(places) or len(places) != len(turns):
            raise SynthError("places and turns must list the same moves")
        self.rules = rules
        self.codes = codes
        self.places = places
        self.turns = turns
        self.picks = rules.picks if rules.audience else [()]

    def require_rows_for(self, hands: int) -> None:
        """See that there is a code for each row of so many hands."""
        complaint = f"{len(self.codes):,} rows is the wrong number for this table"
        require(len(self.codes) == hands * self.rules.rows_per_hand, "size", complaint)

    @cached_property
    def moves(self) -> dict[int, CodedMove]:
        """The moves by their codes. Each must be a way to lay out a hand."""
        rules = self.rules
        is_blank = len(self.places[0]) == rules.places and not any(
            [*self.places[0], *self.turns[0]]
        )
        require(is_blank, "outside", "move 0 is not a row of zeros, one for each place")
        moves = {}
        for code in range(1, len(self.places)):
            laid = tuple(map(int, self.places[code]))
            turns = tuple(map(int, self.turns[code]))
            hidden = tuple(place for place in range(rules.hand) if place not in laid)
            is_laid_out = len(hidden) == rules.hidden and laid.count(BLANK) == len(rules.blanks)
            require(
                is_laid_out, "outside", f"move {code} does not lay out distinct places of a hand"
            )
            is_turned = all(0 <= turn < rules.rotations for turn in turns)
            require(is_turned, "turn", f"move {code} turns a card in a way that the trick lacks")
            moves[code] = CodedMove(laid, turns, hidden)
        return moves

    def rows(self, hands: Iterable[tuple[int, Cards]], partial: bool, tick: Tick) -> Iterator[Row]:
        """Yield the rows of some hands, each with its number in the table, that make a move.

        Unless `partial`, every situation must have one.
        """
        moves = self.moves
        pace = Pace(f"playing {len(self.codes):,} rows", len(self.codes), tick)
        for position, hand in hands:
            index = position * self.rules.rows_per_hand
            for pick in self.picked_cards(hand):
                for secret in range(self.rules.secret):
                    if code := self.codes[index]:
                        yield self.row(hand, pick, secret, moves.get(code))
                    elif pick is not None and not partial:
                        raise fault_of_hand(hand, "missing", "is missing")
                    index += 1
                    pace.advance()

    def picked_cards(self, hand: Cards) -> list[Cards | None]:
        """List the cards that each pick hides, or None where it makes no new situation."""
        # Unless faces can repeat, every hand that has a rank can be drawn.
        if self.rules.repeats and not self.rules.can_draw(hand):
            return [None] * len(self.picks)
        listed: list[Cards | None] = []
        earlier = set()
        for pick in self.picks:
            cards = tuple([hand[place] for place in pick])
            listed.append(None if cards in earlier else cards)
            earlier.add(cards)
        return listed

    def row(self, hand: Cards, pick: Cards | None, secret: int, move: CodedMove | None) -> Row:
        """Make a move with a hand, and check that it hides what it may."""
        rules = self.rules
        if move is None:
            raise fault_of_hand(hand, "outside", "makes a move that is not listed")
        if pick is None:
            raise fault_of_hand(hand, "hand", "is served in a row that cannot occur")
        hide = tuple([hand[place] for place in move.hidden])
        is_allowed = rules.hides_freely or hide in rules.splits(hand)
        if not is_allowed or (rules.audience and hide != pick):
            raise fault_of_hand(hand, "hide", "hides a card that it may not")
        show = tuple([BLANK if place == BLANK else hand[place] for place in move.laid])
        return Row(hand, hide, secret, show, move.turns)
