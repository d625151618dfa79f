"""From typed cards to a situation or a display of one trick."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from synth.errors import SynthError
from synth.files.notation import NamedCard, Notation, Typed
from synth.rules.hands import Display, Situation
from synth.rules.trick import Trick
from synth.strategies.cards import Conventions
from synth.words import as_integer, plural


def read_line(line: str, trick: Trick, conventions: Conventions) -> tuple[Typed, Notation]:
    """Return the cards, and the notation to answer in: names for names, numbers for numbers."""
    typed = Notation.of(trick, conventions).parse(line)
    return typed, Notation.of(trick, conventions, typed.named)


def read_cards(cards: Any, trick: Trick, conventions: Conventions) -> tuple[Typed, Notation]:
    """Do as `read_line` does, with cards that a program gives.

    They may be a line, a list of names or of numbers from 0, a Situation or a Display.
    """
    if isinstance(cards, str):
        return read_line(cards, trick, conventions)
    if isinstance(cards, Situation):
        typed, notation = read_cards(cards.hand, trick, conventions)
        return replace(typed, pick=list(cards.pick), secret=cards.secret), notation
    cards, turns = cards if isinstance(cards, Display) else (cards, ())
    cards = list(cards) if isinstance(cards, Iterable) else [cards]
    if any(isinstance(card, str) for card in cards):
        line = " ".join("_" if card is None else str(card) for card in cards)
        typed, notation = read_line(line, trick, conventions)
    else:
        numbers = [None if card is None else as_integer(card, "a card") for card in cards]
        named = any(isinstance(card, NamedCard) for card in cards)
        typed = Typed(numbers, turns=[0] * len(numbers))
        if conventions.first_card:
            conventions = replace(conventions, first_card=0)
        notation = Notation.of(trick, conventions, named)
    typed.turns = list(turns) or typed.turns
    return typed, notation


def _face_up(typed: Typed, trick: Trick, notation: Notation) -> list[int]:
    """Return the cards that are face up, sorted, and refuse any that the deck cannot supply."""
    cards: list[Any] = typed.cards
    if None in cards:
        cards = [card for card in cards if card is not None]
    rising = sorted(cards)
    # Every deck has at least one of each of its faces, so the usual line needs no counting.
    if rising and rising[0] >= 0 and rising[-1] < trick.deck and len(set(cards)) == len(cards):
        return rising
    for card, count in Counter(cards).items():
        if not 0 <= card < trick.faces:
            span = f"{notation.card(0)} to {notation.card(trick.faces - 1)}"
            raise SynthError(
                f"card {notation.card(card)} is not in the deck, which runs from {span}"
            )
        copies = trick.copies_of(card)
        if count > copies:
            most = f" more than {copies} times" if copies > 1 else ""
            raise SynthError(f"card {notation.card(card)} is repeated{most}")
    return rising


def as_situation(typed: Typed, trick: Trick, notation: Notation) -> Situation:
    """Read typed cards as a hand, with whatever else the audience chooses in this trick."""
    if len(typed.cards) != trick.hand:
        raise SynthError(f"a hand has {trick.hand} cards, not {len(typed.cards)}")
    hand = _face_up(typed, trick, notation)
    if len(hand) < trick.hand or any(typed.turns):
        raise SynthError("the cards of a hand are neither face down nor turned")
    if trick.chooser == "assistant" and typed.pick:
        raise SynthError("the assistant picks what is hidden, unless --chooser is audience")
    if trick.chooser == "audience" and len(typed.pick) != trick.hidden:
        raise SynthError(
            f"the audience picks {plural(trick.hidden, 'card')}: add pick=CARD for each"
        )
    if typed.secret is None and trick.secret > 1:
        raise SynthError(f"add the audience's secret, from secret=0 to secret={trick.secret - 1}")
    secret = typed.secret or 0
    if not 0 <= secret < trick.secret:
        raise SynthError(f"the secret must be from 0 to {trick.secret - 1}, not {typed.secret}")
    return Situation(tuple(hand), tuple(sorted(typed.pick)), secret)


def as_display(typed: Typed, trick: Trick, notation: Notation) -> Display:
    """Read typed cards as what the magician sees in this trick."""
    if typed.pick or typed.secret is not None:
        raise SynthError("the magician sees neither the pick nor the secret")
    places = trick.places
    if len(typed.cards) != places or len(typed.turns) != places:
        raise SynthError(f"a display has {plural(places, 'card')}, not {len(typed.cards)}")
    down = places - len(_face_up(typed, trick, notation))
    hidden_on_table = places - trick.shown
    if down < hidden_on_table or (down > hidden_on_table and not trick.face_down):
        raise SynthError(f"a display has {hidden_on_table} cards face down, not {down}")
    if any(typed.turns) and not all(0 <= turn < trick.rotations for turn in typed.turns):
        raise SynthError(f"a turn must be from 0 to {trick.rotations - 1} in this trick")
    return Display(tuple(typed.cards), tuple(typed.turns) if trick.rotations > 1 else ())
