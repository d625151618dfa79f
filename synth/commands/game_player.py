"""Play the strategy of a game that is no trick. A card game with four suits takes the names of real cards."""

import re
from collections.abc import Callable
from numbers import Integral

from synth.errors import SynthError
from synth.files.notation import NamedCard
from synth.files.typed_values import CARD_NAME, number_of_card
from synth.model.strategy import GameStrategy
from synth.rules.cards.tokens import like
from synth.rules.game import Value
from synth.rules.notation import WHAT_VALUES_ARE, text_of, typed_value
from synth.rules.values import are_values, from_json
from synth.strategies import cards
from synth.strategies.cards import Conventions


class GamePlayer:
    """One part of a strategy: `encode` gives a situation its move, and `decode` a sight its answers."""

    def __init__(self, command: str, strategy: GameStrategy, conventions: Conventions) -> None:
        self.strategy = strategy
        self.conventions = conventions
        is_assistant = command == "encode"
        self.known = strategy.moves if is_assistant else strategy.answers
        self.reply: Callable[..., Value] = strategy.move_in if is_assistant else strategy.answers_to

    def play_line(self, line: str) -> tuple[Value, Value]:
        """Return the value of a typed line, and the reply. One of the game's own strings needs no quotes."""
        text = line.strip()
        try:
            value = typed_value(text)
        except SynthError:
            if not (text in self.known or CARD_NAME.search(text)):
                raise
            value = text
        for reading in (self._as_known(value), text):
            if reading in self.known:
                return reading, self.reply(reading)
        if not CARD_NAME.search(text):
            return value, self.reply(value)
        return self._play_named(typed_value(CARD_NAME.sub(self._number_of, text)))

    def play_value(self, given: Value) -> Value:
        """Return the reply to a program's value, in which a string may be the name of a card."""
        if isinstance(given, list | set) and self.strategy.suits_of_cards():
            given = tuple(given) if isinstance(given, list) else frozenset(given)
        if not are_values([given]):
            raise SynthError(f"{given!r:.80} is no value: {WHAT_VALUES_ARE}")
        is_named = self.strategy.suits_of_cards() and _holds_a_name(given)
        if not is_named or (given in self.known and not _holds_a_name(given, only_tagged=True)):
            return self.reply(self._as_known(given))
        if isinstance(given, str):
            return self.play_line(given)[1]
        return self._play_named(self._with_numbers(given))[1]

    def _as_known(self, value: Value) -> Value:
        """A hand of cards may be given as a plain row of them."""
        is_a_hand = (
            isinstance(value, tuple) and value not in self.known and self.strategy.has_a_deck()
        )
        if is_a_hand and len(set(value)) == len(value) and frozenset(value) in self.known:
            return frozenset(value)
        return value

    def _play_named(self, value: Value) -> tuple[Value, Value]:
        value = self._as_known(value)
        return value, self.reply(value, self._pack())

    def _pack(self) -> list[NamedCard]:
        """Card k has the rank k div 4 and the suit k mod 4, so the deck is the start of a real pack."""
        if self.strategy.suits_of_cards() != len(cards.SYMBOLS):
            raise SynthError(
                "cards have names only in a card game with suits = 4. "
                "If its values hold other integers too, its table must be an .npz file"
            )
        names = self.conventions.pack
        if self.conventions.major != "rank" or len({name[-1] for name in names}) != len(
            cards.SYMBOLS
        ):
            raise SynthError(
                "the cards of a card game rise by rank, and then through all four suits"
            )
        deck = from_json(self.strategy.about["game"]["set"]["deck"])
        if deck > len(names):
            raise SynthError(
                f"a deck of {deck:,} has no names, since the pack has {len(names)} cards"
            )
        return [NamedCard.called(name, number) for number, name in enumerate(names)]

    def _number_of(self, name: re.Match[str]) -> str:
        self._pack()
        return number_of_card(name, self.conventions)

    def _with_numbers(self, value: Value) -> Value:
        if isinstance(value, tuple | frozenset):
            return like(value, list(map(self._with_numbers, value)))
        name = isinstance(value, str) and CARD_NAME.fullmatch(value)
        return int(self._number_of(name)) if name else value


def _holds_a_name(value: Value, only_tagged: bool = False) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(_holds_a_name(part, only_tagged) for part in value)
    is_text = isinstance(value, str) and not only_tagged
    return isinstance(value, NamedCard) or bool(is_text and CARD_NAME.search(value))


def spelled(value: Value) -> str:
    """Write a value as it is typed, with the names of any cards that have them."""
    if not _holds_a_name(value, only_tagged=True):
        return text_of(value)
    if isinstance(value, frozenset):
        members = sorted(
            value, key=lambda part: (0, part) if isinstance(part, Integral) else (1, text_of(part))
        )
        return "{" + ", ".join(map(spelled, members)) + "}"
    if isinstance(value, tuple):
        return f"({', '.join(map(spelled, value))}{',' if len(value) == 1 else ''})"
    return repr(value)
