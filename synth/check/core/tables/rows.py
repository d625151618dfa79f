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
from synth.check.core.tricks.rules import BLANK, Display, PlainSituation, TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.errors import FaultError, SynthError
from synth.reading import STRICTLY, Json, Tick, at_most, number, numbers, only, stop_past
from synth.words import listing

MOST_REMEMBERED = 20_000_000
"""So many situations or sights take a few gigabytes, if each is remembered by itself."""
MOST_NAMED = 100_000
"""The hands that give a sight are remembered, to name them in a fault, for only so many sights."""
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
        self.hands: dict[int, list[Cards]] = defaultdict(list)  # For messages, by sight.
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
            if len(self.hands) < MOST_NAMED:
                self.hands[numeral].append(row.hand)
            if self.used[numeral] > self.rules.guesses:
                hands = self.hands[numeral] if len(self.hands) < MOST_NAMED else [row.hand]
                raise clash(self.rules, hands, sight)
        if isinstance(self.used, dict):
            stop_past(len(self.used), MOST_REMEMBERED, "sights to remember")


def clash(rules: TrickRules, hands: list[Cards], sight: Display) -> FaultError:
    """Describe a sight that gets too many guesses, from these hands and perhaps others."""
    show = [None if card == BLANK else card for card, _ in sight]
    details: Json = {"hands": list(map(list, hands)), "display": show}
    if rules.rotations > 1:
        details["turns"] = [turn for _, turn in sight]
    if len(hands) == 2 and hands[0] == hands[1]:
        who = f"two secrets for the hand {listing(hands[0])}"
    else:
        who = "the hands " + " and ".join(map(listing, hands[:5]))
        if not 1 < len(hands) <= 5:
            who += " and others"
    verb = "can be heckled into" if rules.swaps else "share"
    return FaultError("collision", f"{who} {verb} the display {listing(show)}", **details)


def fault_of_hand(hand: Cards, kind: str, complaint: str) -> FaultError:
    """Describe a fault of one hand."""
    return FaultError(kind, f"the hand {listing(hand)} {complaint}", hand=list(hand))


def play_rows(rules: TrickRules, rows: Iterable[Row], partial: bool) -> int:
    """Play every row of a table, and return how many situations it serves."""
    served: set[PlainSituation] = set()
    magician = Magician(rules)
    for row in rows:
        situation = situation_of_row(rules, row)
        if situation in served:
            raise fault_of_hand(row.hand, "repeated", "is listed twice")
        served.add(situation)
        stop_past(len(served), MOST_REMEMBERED, "rows to remember")
        magician.learn(row)
    if not partial:
        for situation in rules.situations():
            if situation not in served:
                raise fault_of_hand(situation[0], "missing", "is missing")
    return len(served)


def situation_of_row(rules: TrickRules, row: Row) -> PlainSituation:
    """Check that a row keeps the rules, and return the situation that it serves."""
    if flaw := flaw_of(rules, row):
        raise fault_of_hand(row.hand, *flaw)
    pick = row.hide if rules.audience else ()
    return row.hand, pick, row.secret


def flaw_of(rules: TrickRules, row: Row) -> tuple[str, str] | None:
    """Give the kind and the words of the first way in which a row breaks the rules, if it does."""
    lengths = (len(row.hand), len(row.hide), len(row.show), len(row.turns))
    if lengths != (rules.hand, rules.hidden, rules.places, rules.places):
        raise SynthError(f"the row for {listing(row.hand)} has the wrong number of cards or turns")
    if row.hand[0] < 0 or row.hand[-1] >= rules.faces:
        return "hand", "has a card that is not in the deck"
    if not rules.can_draw(row.hand):
        return "hand", "repeats a card"
    used = sorted([*row.hide, *(card for card in row.show if card != BLANK)])
    if tuple(used) != row.hand:
        if not set(used) <= set(row.hand):
            return "outside", "uses a card from outside the hand"
        if not Counter(used) <= Counter(row.hand):
            return "outside", "uses one of its cards twice"
        if not rules.face_down:
            return "layout", "has the wrong number of cards face down"
    if not rules.hides_freely and row.hide not in rules.splits(row.hand):
        return "hide", "hides a card that it may not"
    if not 0 <= min(row.turns) <= max(row.turns) < rules.rotations:
        return "turn", "has a turn that the trick lacks"
    if not 0 <= row.secret < rules.secret:
        return "secret", "has a secret that the trick lacks"
    return None


def json_rows(rules: TrickRules, text: str, tick: Tick) -> Iterator[Row]:
    """Read the rows of a JSON list from the text between its brackets, one row at a time."""
    decoder = json.JSONDecoder(**STRICTLY)
    pace = Pace("playing the rows", len(text), tick)
    position = 0
    while position < len(text):
        found = JSON_ROW.match(text, position)
        if not found:
            raise SynthError(f"expected a row, not {text[position : position + 40]!r}")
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
