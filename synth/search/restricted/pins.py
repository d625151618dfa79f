"""Read the constraints that the user typed: pins, and forbidden rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from synth.check.forms import Restricted
from synth.errors import SynthError
from synth.files.notation import Notation
from synth.files.typed_cards import as_display, as_situation, read_line
from synth.model.listed import shift_cards, shift_order
from synth.model.table import Table, row_of
from synth.rules.hands import Cards, Display, Order, RowDemand, Situation, as_order
from synth.rules.trick import Trick
from synth.search.restrictions import Restrictions
from synth.strategies.cards import Conventions
from synth.words import plural


@dataclass(frozen=True)
class Constraint:
    """A situation that must, or must not, get the display `laid` or hide the cards `hide`.

    One of those two is empty.
    """

    kind: str
    """Either "pin" or "forbid"."""
    text: str
    situation: Situation
    laid: Order = ()
    hide: Cards = ()

    def allows(self, trick: Trick, hide: Cards, laid: Order | None) -> bool:
        """Whether the situation may make this move. None is any display that no constraint names."""
        is_the_one_named = hide == self.hide if self.hide else laid == trick.as_seen(self.laid)
        return is_the_one_named if self.kind == "pin" else not is_the_one_named

    def shifted(self, shift: int, trick: Trick) -> "Constraint":
        """Add a number to every card. A cyclic strategy obeys both constraints or neither."""
        hand, pick, secret = self.situation
        hand, pick, hide = (shift_cards(c, shift, trick.faces) for c in (hand, pick, self.hide))
        laid = shift_order(self.laid, shift, trick.faces)
        return replace(self, situation=Situation(hand, pick, secret), laid=laid, hide=hide)


def as_checked(constraints: Iterable[Constraint]) -> list[RowDemand]:
    """Restate constraints in the checker's own terms."""
    return [RowDemand(c.kind == "pin", c.situation, c.laid, c.hide) for c in constraints]


def claim_to_obey(table: Table, constraints: Iterable[Constraint]) -> Restricted:
    """State, for the checker, that a table obeys these constraints."""
    return Restricted(table.form(), table.encode, table.rows_of, as_checked(constraints))


def constraints_in(restrictions: Restrictions, trick: Trick) -> list[Constraint]:
    """Read the pins, and then the forbidden rows."""
    conventions = restrictions.conventions
    constraints = []
    for kind, given in (("pin", restrictions.pin), ("forbid", restrictions.forbid)):
        for text in _as_texts(kind, given, Notation.of(trick, conventions)):
            try:
                constraints.append(_read(kind, text, trick, conventions))
            except SynthError as error:
                raise SynthError(f"--{kind} {text.strip()!r:.80}: {error}") from None
    return constraints


def _read(kind: str, text: str, trick: Trick, conventions: Conventions) -> Constraint:
    hand_text, colon, move_text = text.partition(":")
    if not colon:
        raise SynthError(
            'write the hand, a colon and the display, as in "0 1 2: 1 0" or "0 1 2: hide 1"'
        )
    typed_hand, notation = read_line(hand_text, trick, conventions)
    situation = as_situation(typed_hand, trick, notation)
    move_text, says_hide = re.subn(r"(?i)^\s*hide\b", "", move_text)
    typed_move, _ = read_line(move_text, trick, conventions)
    cards = [card for card in typed_move.cards if card is not None]

    if says_hide:
        if not len(cards) == len(typed_move.cards) == trick.hidden:
            raise SynthError(f"this trick hides {plural(trick.hidden, 'card')}")
        constraint = Constraint(kind, text.strip(), situation, hide=tuple(sorted(cards)))
    else:
        laid = as_order(as_display(typed_move, trick, notation))
        constraint = Constraint(kind, text.strip(), situation, laid=laid)
    if not Counter(cards) <= Counter(situation.hand):
        culprit = "that" if says_hide else "the display"
        raise SynthError(f"{culprit} has a card from outside the hand")
    row_of(trick, situation)  # This refuses a pick that the audience may not make.
    return constraint


def _as_texts(kind: str, given: Any, notation: Notation) -> Iterator[str]:
    """Yield the text of each row, as it would be typed on the command line.

    From Python, a row may also be a pair of a hand and a display, each in text or in numbers from
    0. The rows may come as a list, as a mapping, or as one row alone.
    """
    if isinstance(given, str):
        given = [given]
    rows = list(given.items() if isinstance(given, Mapping) else given)
    if rows and _is_cards(rows[0]):  # These are the two halves of one row.
        rows = [rows]
    for row in rows:
        if isinstance(row, str):
            yield row
        elif isinstance(row, Sequence) and len(row) == 2:
            yield ": ".join(_spelled(kind, half, notation) for half in row)
        else:
            raise SynthError(f"{kind}: a row is a hand and a display, not {row!r:.60}")


def _is_cards(value: Any) -> bool:
    """Whether this is a Display, or some integers with None for a card that lies face down."""
    if isinstance(value, Display):
        return True
    if not isinstance(value, Iterable):
        return False
    return all(card is None or hasattr(card, "__index__") for card in value)


def _spelled(kind: str, cards: Any, notation: Notation) -> str:
    if isinstance(cards, str):
        return cards
    if not _is_cards(cards):
        raise SynthError(f"{kind}: expected cards, not {cards!r:.60}")
    show, turns = cards if isinstance(cards, Display) else (cards, ())
    return notation.cards([None if card is None else int(card) for card in show], turns)
