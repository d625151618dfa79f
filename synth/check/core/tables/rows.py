"""Tables: a strategy that is written out, with a row for each situation.

Theorem. If every situation has a row that keeps the rules, and no sight arises from rows with more
different answers than the magician has guesses, then the trick is possible.

Proof. The assistant follows the row. The magician names the answer of every row that could have led
to the sight. A row's *answer* is its own hidden cards and secret, whatever the heckler does.

If no shown card lies face down, a sight and an answer make up the whole situation. Different rows
with one sight then have different answers, so it is enough to count the rows.

A *partial* table lacks some rows. It serves those that it has, and proves nothing about the trick.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from synth.check.core.pacing import Pace
from synth.check.core.tricks.rules import BLANK, Display, Situation, TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.reading import (
    STRICTLY,
    InvalidError,
    Json,
    Tick,
    at_most,
    number,
    numbers,
    only,
    require,
    stop_past,
)

MOST_REMEMBERED = 20_000_000
"""So many situations or sights take a few gigabytes, if each is remembered by itself."""
JSON_ROW = re.compile(r"\s*(\{[^{}]*\})\s*(?:,|\Z)")


class Row(NamedTuple):
    """What the assistant does in one situation."""

    hand: Cards
    hide: Cards
    secret: int
    show: Cards
    turns: tuple[int, ...]

    def display(self) -> Display:
        """Return the face and the turn at each place."""
        return tuple(zip(self.show, self.turns, strict=True))


class Magician:
    """Counts the guesses that the rows use up at each sight."""

    def __init__(self, rules: TrickRules, rows: int = 0) -> None:
        """If very many `rows` are to come, a byte for every possible sight takes less memory."""
        self.rules = rules
        self.base = (rules.faces + 1) * rules.rotations
        self.face_down_guesses: set[tuple[int, Cards, int]] = set()
        self.used: bytearray | dict[int, int]
        possible_sights = self.base**rules.places
        if possible_sights <= min(100 * rows, 2**31) and rules.guesses < 255:
            self.used = bytearray(possible_sights)
        else:
            at_most(rows, MOST_REMEMBERED, "rows whose sights must be remembered")
            self.used = defaultdict(int)

    def numeral(self, sight: Display) -> int:
        """Read a sight as a number, with a digit for each place. No two sights get the same."""
        value = 0
        for face, turn in sight:
            value = value * self.base + (face - BLANK) * self.rules.rotations + turn
        return value

    def learn(self, row: Row) -> None:
        """Use up a guess at each sight of a row. Its situation must be a new one."""
        for sight in self.rules.sights(row.display()):
            numeral = self.numeral(sight)
            if self.rules.face_down:
                guess = (numeral, row.hide, row.secret)
                if guess in self.face_down_guesses:
                    continue
                self.face_down_guesses.add(guess)
            self.used[numeral] += 1
            if self.used[numeral] > self.rules.guesses:
                raise InvalidError("collision", f"{row.hand} shares its display", {})
        if isinstance(self.used, dict):
            stop_past(len(self.used), MOST_REMEMBERED, "sights to remember")


def play_rows(rules: TrickRules, rows: Iterable[Row], partial: bool) -> int:
    """Play every row of a table, and return how many situations it serves."""
    served: set[Situation] = set()
    magician = Magician(rules)
    for row in rows:
        situation = situation_of_row(rules, row)
        require(situation not in served, "repeated", f"{row.hand} has two rows")
        served.add(situation)
        stop_past(len(served), MOST_REMEMBERED, "rows to remember")
        magician.learn(row)
    if not partial:
        for situation in rules.situations():
            if situation not in served:
                raise InvalidError("missing", f"the hand {situation[0]} is missing", {})
    return len(served)


def situation_of_row(rules: TrickRules, row: Row) -> Situation:
    """Check that a row keeps the rules, and return the situation that it serves."""
    if len(row.hand) != rules.hand or not rules.can_draw(row.hand):
        raise InvalidError("hand", f"{row.hand} is no hand", {})
    if not keeps_the_rules(rules, row):
        raise InvalidError("outside", f"the row for {row.hand} breaks the rules", {})
    pick = row.hide if rules.audience else ()
    return row.hand, pick, row.secret


def keeps_the_rules(rules: TrickRules, row: Row) -> bool:
    """Say whether a row hides cards that it may, and lays out the rest as it may."""
    if len(row.hide) != rules.hidden:
        return False
    if not rules.hides_freely and row.hide not in rules.splits(row.hand):
        return False
    used = sorted([*row.hide, *(card for card in row.show if card != BLANK)])
    uses_the_hand = tuple(used) == row.hand
    return (
        (uses_the_hand or (rules.face_down and Counter(used) <= Counter(row.hand)))
        and len(row.show) == len(row.turns) == rules.places
        and max(row.turns) < rules.rotations
        and row.secret < rules.secret
    )


def json_rows(rules: TrickRules, text: str, tick: Tick) -> Iterator[Row]:
    """Read the rows of a JSON list from the text between its brackets, one row at a time."""
    decoder = json.JSONDecoder(**STRICTLY)
    pace = Pace("playing the rows", len(text), tick)
    position = 0
    while position < len(text):
        found = JSON_ROW.match(text, position)
        if not found:
            raise ValueError(f"expected a row, not {text[position : position + 40]!r}")
        yield read_row(rules, decoder.decode(found[1]))
        pace.advance(found.end() - position)
        position = found.end()


def read_row(rules: TrickRules, given: Json) -> Row:
    """Read a row. Its turns and its secret are 0 unless it gives them."""
    only(given, "hand show hide turns secret")
    return Row(
        hand=tuple(sorted(numbers(given["hand"]))),
        hide=tuple(sorted(numbers(given["hide"]))),
        secret=number(given.get("secret", 0)),
        show=tuple(BLANK if card is None else number(card) for card in given["show"]),
        turns=numbers(given.get("turns", [0] * rules.places)),
    )
