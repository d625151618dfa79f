"""Hands and displays as text: `7`, `7S`, `_` for a face-down card, `7/1` for a turned one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from synth.errors import SynthError
from synth.strategies import cards
from synth.strategies.cards import Conventions
from synth.trick import Trick
from synth.words import digits

LONGEST_LINE = 1 << 16
_GAP = re.compile(r"""[\s,;\[\](){}<>"'\ufeff\u200b]*""")
_LABEL = re.compile(r"(SECRET|PICK)\s*=\s*")
_PLAIN = re.compile(r"(?:([0-9]{1,1001})(?:\.0+)?|_|NULL)(?![\w.+-])")
_JOKER = re.compile(r"(?:(RJ|RED[ _-]?JOKER)|(BJ|BLACK[ _-]?JOKER)|JOKER|🃏|🃟|🂿)\ufe0f?(?!\w)")
_TURN = re.compile(r"/([0-9]{1,18})(?![\w.])")
_WORD = re.compile(r"[^\s,;\[\](){}]{1,30}")


class NamedCard(int):
    """A card's number, which shows as its name at the prompt."""

    name = ""
    __str__ = int.__repr__

    def __repr__(self) -> str:
        return self.name


@dataclass
class Typed:
    """One line of cards, numbered from 0."""

    cards: list[int | None] = field(default_factory=list)
    turns: list[int] = field(default_factory=list)
    pick: list[int] = field(default_factory=list)
    secret: int | None = None
    named: bool = False


@dataclass(frozen=True)
class Notation:
    deck: int
    conventions: Conventions = field(default_factory=Conventions)
    named: bool = False
    jokers: bool = False
    """Whether the face after the deck's last is the joker."""

    @classmethod
    def of(cls, trick: Trick, conventions: Conventions, named: bool = False) -> "Notation":
        return cls(trick.deck, conventions, named, bool(trick.jokers))

    def parse(self, line: str) -> Typed:
        """
        >>> Notation(52).parse("[ace of clubs; 2♦/1, _]")
        Typed(cards=[0, 5, None], turns=[0, 1, 0], pick=[], secret=None, named=True)
        """
        if len(line) > LONGEST_LINE:
            raise SynthError(f"a line of cards may have at most {LONGEST_LINE:,} characters")
        text, typed, numbered = line.upper(), Typed(), False
        at = _skip(text, 0)
        card: int | None
        while at < len(text):
            label = _LABEL.match(text, at)
            at = label.end() if label else at
            plain = _PLAIN.match(text, at)
            if label and label[1] == "SECRET":
                if not plain or not plain[1] or typed.secret is not None:
                    raise SynthError("give one secret, as a number, such as secret=1")
                typed.secret, at = int(plain[1]), _skip(text, plain.end())
                continue
            if joker := _JOKER.match(text, at):
                card, at = self.deck if self.jokers else self._joker(joker), joker.end()
                typed.named |= not self.jokers
            elif name := cards.NAME.match(text, at):
                card, at, typed.named = self._by_name(name), name.end(), True
            elif plain:
                card, at = self._by_number(plain[1]), plain.end()
                numbered |= card is not None
            else:
                word = _WORD.match(line if len(line) == len(text) else text, at)
                raise SynthError(f"unknown card {word[0] if word else ''!r}")
            turn = _TURN.match(text, at)
            if label and card is not None:
                typed.pick.append(card)
            else:
                typed.cards.append(card)
                typed.turns.append(int(turn[1]) if turn else 0)
            at = _skip(text, turn.end() if turn else at)
        if typed.named and numbered:
            raise SynthError("names and numbers are mixed: does a card lack its suit?")
        return typed

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.conventions.names(self.deck)

    def _require_names(self, word: str) -> None:
        if not self.names:
            raise SynthError(
                f"{word} is a card's name, but a deck of {digits(self.deck)} has none: --suits and --ranks "
                f"give a pack of {len(self.conventions.pack)}, and two jokers may follow"
            )

    def _joker(self, match: re.Match[str]) -> int:
        self._require_names(match[0])
        name = "RJ" if match[1] else "BJ" if match[2] else "JOKER"
        if name not in self.names:
            known = " or ".join(self.names[len(self.conventions.pack) :]) or "none"
            raise SynthError(f"{match[0]} is a joker, and a deck of {self.deck} has {known}")
        return self.names.index(name)

    def _by_name(self, match: re.Match[str]) -> int | None:
        self._require_names(match[0])
        try:
            return self.conventions.number(*cards.read_name(match))
        except ValueError as error:
            raise SynthError(str(error)) from None

    def _by_number(self, number: str | None) -> int | None:
        if number and int(number) < self.conventions.first_card:
            raise SynthError("card 0 is not in the deck, since --first-card is 1")
        return int(number) - self.conventions.first_card if number else None

    def card(self, card: int | None) -> str:
        if card is None:
            return "_"
        if self.jokers and card == self.deck and self.named:
            return "JOKER"
        if self.named and 0 <= card < len(self.names):
            return self.names[card]
        return digits(card + self.conventions.first_card)

    def tagged(self, cards: Sequence[int | None]) -> tuple[Any, ...]:
        tagged = [NamedCard(card) if self.named and card is not None else card for card in cards]
        for card in tagged:
            if isinstance(card, NamedCard):
                card.name = self.card(card)
        return tuple(tagged)

    def respell(self, message: str) -> str:
        """The checker lists cards in brackets, as numbers from 0."""

        def listed(match: re.Match[str]) -> str:
            return (
                f"[{self.cards([None if word == '_' else int(word) for word in match[1].split()])}]"
            )

        return re.sub(r"\[((?:_|-?[0-9]{1,1001})(?: (?:_|-?[0-9]{1,1001}))*)\]", listed, message)

    def cards(self, cards: Sequence[int | None], turns: Sequence[int] = ()) -> str:
        suffixes = [f"/{turn}" if turn else "" for turn in turns] or [""] * len(cards)
        return " ".join(self.card(c) + suffix for c, suffix in zip(cards, suffixes, strict=True))


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
