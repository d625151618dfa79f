"""`encode` and `decode`: the assistant's part and the magician's."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from strategies.cards import Conventions
from synth.errors import SynthError
from synth.files.notation import Notation, Typed
from synth.model.orders import as_order
from synth.model.strategy import Answer, Display, Situation, Strategy
from synth.model.trick import Trick
from synth.play.procedures import Known
from synth.play.sources import Source, TrickOptions, load
from synth.results import Performance
from synth.words import plural, whole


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
    typed.pick += [whole(card, "a card") for card in pick]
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
    if not isinstance(strategy, Known):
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
    numbers = [None if card is None else whole(card, "a card") for card in cards]
    return Typed(numbers, [0] * len(numbers)), Notation(trick.deck)


def read_line(line: str, trick: Trick, conventions: Conventions) -> tuple[Typed, Notation]:
    """The cards, and the notation in which to answer: names for names, numbers for numbers."""
    typed = Notation(trick.deck, conventions).parse(line)
    return typed, Notation(trick.deck, conventions, typed.named)


def _face_up(typed: Typed, trick: Trick, notation: Notation) -> list[int]:
    cards = [card for card in typed.cards if card is not None]
    for card, count in Counter(cards).items():
        if not 0 <= card < trick.deck:
            span = f"{notation.card(0)} to {notation.card(trick.deck - 1)}"
            raise SynthError(
                f"card {notation.card(card)} is not in the deck, which runs from {span}"
            )
        if count > trick.copies:
            most = f" more than {trick.copies} times" if trick.copies > 1 else ""
            raise SynthError(f"card {notation.card(card)} is repeated{most}")
    return cards


def as_situation(typed: Typed, trick: Trick, notation: Notation) -> Situation:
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
    if not 0 <= (typed.secret or 0) < trick.secret:
        raise SynthError(f"the secret must be from 0 to {trick.secret - 1}, not {typed.secret}")
    return Situation(tuple(sorted(hand)), tuple(sorted(typed.pick)), typed.secret or 0)


def as_display(typed: Typed, trick: Trick, notation: Notation) -> Display:
    if typed.pick or typed.secret is not None:
        raise SynthError("the magician sees neither the pick nor the secret")
    if len(typed.cards) != trick.places or len(typed.turns) != trick.places:
        raise SynthError(f"a display has {plural(trick.places, 'card')}, not {len(typed.cards)}")
    down = trick.places - len(_face_up(typed, trick, notation))
    if not trick.face_down and down != trick.places - trick.shown:
        raise SynthError(f"a display has {trick.places - trick.shown} cards face down, not {down}")
    if not all(0 <= turn < trick.rotations for turn in typed.turns):
        raise SynthError(f"a turn must be from 0 to {trick.rotations - 1} in this trick")
    return Display(tuple(typed.cards), tuple(typed.turns) if trick.rotations > 1 else ())
