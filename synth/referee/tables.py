"""Tables: a strategy that is written out, with a row for each situation.

Theorem. If every situation has a row that keeps the rules, and no sight arises from rows with more
different answers than the magician has guesses, then the trick is possible.

Proof. The assistant follows the row. The magician names the answer of every row that could have led
to the sight. A row's *answer* is its own hidden cards and secret, whatever the heckler does.

A *partial* table lacks some rows. It serves those that it has, and proves nothing about the trick.
"""

from collections import Counter, defaultdict
from math import isclose
from typing import NamedTuple

from synth.referee.reading import InvalidError, Json, number, numbers, only, require
from synth.referee.rules import BLANK, Display, Situation, TrickRules
from synth.referee.shapes import Cards


class Row(NamedTuple):
    """What the assistant does in one situation."""

    hand: Cards
    hide: Cards
    secret: int
    show: Cards
    turns: tuple[int, ...]


def check_table(document: Json) -> int:
    """Play every row of a table, and return how many situations it serves."""
    only(document, "format version trick cards partial success_rate rows")
    names_of_cards = document.get("cards", {})  # These change nothing.
    only(names_of_cards, "suit_order major lowest_rank suits ranks")
    rules = TrickRules(document["trick"])
    if rules.hand == 1:
        raise ValueError("a table of rows is not supported with a hand of one")
    served = play_rows(rules, document["rows"])
    partial = document.get("partial", False)
    require(isinstance(partial, bool), "claim", "partial is not true or false")
    if not partial:
        for situation in rules.situations():
            require(situation in served, "missing", f"the hand {situation[0]} is missing")
    if "success_rate" in document:
        rate = len(served) / rules.count_situations()
        complaint = f"the table serves a share of {rate}"
        require(isclose(rate, document["success_rate"]), "claim", complaint)
    return len(served)


def play_rows(rules: TrickRules, rows: Json) -> set[Situation]:
    """Check that the magician can answer every row, and return the situations that they serve."""
    served: set[Situation] = set()
    answers: dict[Display, set[tuple[Cards, int]]] = defaultdict(set)
    for given in rows:
        row = read_row(rules, given)
        is_hand = len(row.hand) == rules.hand and rules.can_draw(row.hand)
        require(is_hand, "hand", f"{row.hand} is no hand")
        require(keeps_the_rules(rules, row), "outside", f"the row for {row.hand} breaks the rules")
        pick = row.hide if rules.audience else ()
        situation = (row.hand, pick, row.secret)
        require(situation not in served, "repeated", f"{row.hand} has two rows")
        served.add(situation)
        display = tuple(zip(row.show, row.turns, strict=True))
        for sight in rules.sights(display):
            answers[sight].add((row.hide, row.secret))
            if len(answers[sight]) > rules.guesses:
                raise InvalidError("collision", f"{row.hand} shares its display", {})
    return served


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


def keeps_the_rules(rules: TrickRules, row: Row) -> bool:
    """Say whether a row hides cards that it may, and lays out the rest as it may."""
    shown_set = rules.splits(row.hand).get(row.hide)
    if shown_set is None:
        return False
    face_up = tuple(sorted(card for card in row.show if card != BLANK))
    return (
        Counter(face_up) <= Counter(shown_set)
        and (rules.face_down or face_up == shown_set)
        and len(row.show) == len(row.turns) == rules.places
        and all(turn < rules.rotations for turn in row.turns)
        and row.secret < rules.secret
    )
