"""Tables in an .npz file, where each row is only the number of a move.

A *move* says which place of the sorted hand lies at each place on the table, and how it is turned.
The rows go through the hands by rank, then through any picks, and then through the secrets. Row r
makes the move `codes[r]`, or none if that is 0.

Theorem. If each move lays out different places of a hand, and each row hides cards that it may,
then the rows keep the rules and serve different situations. So the theorem on tables applies.

Proof. No hand comes twice. A hand that cannot be drawn must have no move, and neither may a pick
that hides the same faces as an earlier one.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from synth.check.core.pacing import Pace
from synth.check.core.tables.arrays import ArrayFile
from synth.check.core.tables.rows import Magician, Row
from synth.check.core.tricks.rules import BLANK, TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.reading import InvalidError, Tick, at_most, require


class CodedMove(NamedTuple):
    """The places of a sorted hand that are laid out, their turns, and the places left hidden."""

    laid: tuple[int, ...]
    turns: tuple[int, ...]
    hidden: tuple[int, ...]


def check_coded_table(rules: TrickRules, file: ArrayFile, partial: bool, tick: Tick) -> int:
    """Play every row of a table, and return how many situations it serves."""
    file.require_just(["codes", "places", "turns"])
    table = CodedTable(rules, file, rules.ranked(rules.hand))
    rows = len(table.codes) - table.codes.count(0)
    magician = Magician(rules, rows)
    hands = hands_in_rank_order(rules, rules.hand, rules.faces)
    for row in table.rows(hands, partial, tick):
        magician.learn(row)
    return rows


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
    """The moves and the codes of a file that has rows for so many hands."""

    def __init__(self, rules: TrickRules, file: ArrayFile, hands: int) -> None:
        """Read the arrays."""
        if rules.face_down:
            raise ValueError("a table of moves is for a trick with no cards face down")
        self.rules = rules
        self.picks: list[tuple[int, ...]] = [()]
        if rules.audience:
            at_most(rules.count_picks(), 50_000, "ways to hide")
            self.picks = list(combinations(rules.may_hide, rules.hidden))
        self.rows_of_a_hand = len(self.picks) * rules.secret
        at_most(hands * self.rows_of_a_hand, 2**30, "rows")
        self.codes: Sequence[int] = file.vector("codes", hands * self.rows_of_a_hand)
        self.moves = read_coded_moves(rules, file)

    def rows(self, hands: Iterable[Cards], partial: bool, tick: Tick) -> Iterator[Row]:
        """Yield the rows that make a move. Unless `partial`, every situation must have one."""
        pace = Pace(f"playing {len(self.codes):,} rows", len(self.codes), tick)
        codes = iter(self.codes)
        for hand in hands:
            for pick in self.picked_cards(hand):
                for secret in range(self.rules.secret):
                    code = next(codes)
                    if code != 0:
                        yield self.row(hand, pick, secret, code)
                    elif pick is not None and not partial:
                        raise InvalidError("missing", f"the hand {hand} is missing", {})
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

    def row(self, hand: Cards, pick: Cards | None, secret: int, code: int) -> Row:
        """Make a move with a hand, and check that it hides what it may."""
        rules = self.rules
        if pick is None or code not in self.moves:
            raise InvalidError("outside", f"{hand} has a row or a move that cannot occur", {})
        move = self.moves[code]
        hide = tuple([hand[place] for place in move.hidden])
        is_allowed = rules.hides_freely or hide in rules.splits(hand)
        if not is_allowed or (rules.audience and hide != pick):
            raise InvalidError("hide", f"{hand} hides a card that it may not", {})
        show = tuple([BLANK if place == BLANK else hand[place] for place in move.laid])
        return Row(hand, hide, secret, show, move.turns)


def read_coded_moves(rules: TrickRules, file: ArrayFile) -> dict[int, CodedMove]:
    """Read the moves by their codes, and check that each is a way to lay out a hand."""
    places = file.rows("places", rules.places)
    turns = file.rows("turns", rules.places)
    if not places or len(places) != len(turns):
        raise ValueError("places and turns must list the same moves")
    require(not any(places[0] + turns[0]), "outside", "move 0 is not a row of zeros")
    moves = {}
    for code in range(1, len(places)):
        hidden = tuple(place for place in range(rules.hand) if place not in places[code])
        is_laid_out = len(hidden) == rules.hidden and places[code].count(BLANK) == len(rules.blanks)
        require(is_laid_out, "outside", f"move {code} does not lay out distinct places of a hand")
        is_turned = all(0 <= turn < rules.rotations for turn in turns[code])
        require(is_turned, "turn", f"move {code} turns a card in a way that the trick lacks")
        moves[code] = CodedMove(places[code], turns[code], hidden)
    return moves
