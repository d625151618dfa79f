"""`encode` and `decode`: the assistant's part and the magician's."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from synth.files.notation import Notation, Typed
from synth.files.procedures import KnownStrategy
from synth.files.sources import Source, TrickOptions, load
from synth.files.typed import as_display, as_situation, read_line
from synth.model.orders import as_order
from synth.model.strategy import Answer, Display, Strategy
from synth.results import Performance
from synth.strategies.cards import Conventions
from synth.trick import Trick
from synth.words import as_integer


def encode(
    strategy: Source,
    hand: str | Sequence[int],
    trick: TrickOptions = None,
    *,
    pick: Sequence[int] = (),
    secret: int | None = None,
    conventions: Conventions | None = None,
) -> Display:
    """Lay out a hand, given in any order, as numbers from 0 or as typed text."""
    player = load(strategy, trick, conventions=conventions)
    typed, notation = _read(hand, player.trick, conventions)
    typed.pick += [as_integer(card, "a card") for card in pick]
    typed.secret = typed.secret if secret is None else secret
    return player.encode(as_situation(typed, player.trick, notation))


def decode(
    strategy: Source,
    display: str | Display | Sequence[int | None],
    trick: TrickOptions = None,
    *,
    conventions: Conventions | None = None,
) -> Answer:
    """Name what is hidden, from the display alone."""
    player = load(strategy, trick, conventions=conventions)
    cards = display.show if isinstance(display, Display) else display
    typed, notation = _read(cards, player.trick, conventions)
    if isinstance(display, Display) and display.turns:
        typed.turns = list(display.turns)
    return player.decode(as_display(typed, player.trick, notation))


def perform(
    command: str, strategy: Strategy, line: str, conventions: Conventions, explain: bool
) -> Performance:
    """Answer one typed line, in the notation that it used."""
    trick = strategy.trick
    typed, notation = read_line(line, trick, conventions)
    if command == "encode":
        situation = as_situation(typed, trick, notation)
        display = strategy.encode(situation)
        unseen = Counter(situation.hand) - Counter(c for c in display.show if c is not None)
        answer = (
            strategy.decode(display)
            if trick.face_down
            else Answer(tuple(unseen.elements()), situation.secret)
        )
        hand, text = list(situation.hand), notation.cards(*display)
    else:
        display = as_display(typed, trick, notation)
        answer = strategy.decode(display)
        hand = sorted(card for card in (*display.show, *answer.hide) if card is not None)
        text = notation.cards(answer.hide) + (
            f" secret={answer.secret}" if trick.secret > 1 else ""
        )
    return Performance(
        command=command,
        trick=trick,
        hand=hand,
        show=list(display.show),
        hide=list(answer.hide),
        turns=list(display.turns),
        secret=answer.secret,
        text=text,
        explanation=working(
            strategy, command, hand if command == "encode" else _as_given(display, trick), notation
        )
        if explain
        else [],
    )


def _as_given(display: Display, trick: Trick) -> tuple[int, ...]:
    """A display as a construction takes it."""
    show, turns = zip(*as_order(display), strict=True)
    return show + turns * trick.face_down


def working(
    strategy: Strategy, command: str, cards: Sequence[Any], notation: Notation
) -> list[str]:
    """The steps from a hand to its display, or from a display to its card."""
    if not isinstance(strategy, KnownStrategy):
        return ["This strategy has no working to show: the answer is looked up or computed whole."]
    rule = strategy.construction
    return (rule.explain_encode if command == "encode" else rule.explain_decode)(
        cards, notation.cards
    )


def _read(
    cards: str | Sequence[int | None], trick: Trick, conventions: Conventions | None
) -> tuple[Typed, Notation]:
    if isinstance(cards, str):
        return read_line(cards, trick, conventions or Conventions())
    numbers = [None if card is None else as_integer(card, "a card") for card in cards]
    return Typed(numbers, [0] * len(numbers)), Notation(trick.deck)
