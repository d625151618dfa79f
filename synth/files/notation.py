"""Hands and displays as text: `7`, `7S`, `_` for a face-down card, `7/1` for a turned one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal

from synth.check.core.csv_records import LONGEST_LINE
from synth.errors import SynthError
from synth.rules.trick import Trick
from synth.strategies import cards
from synth.strategies.cards import Conventions
from synth.words import digits

REMEMBERED_CARDS = 1 << 15
"""How many cards a notation remembers, once it has read or written them."""

# The parts of a line, which is put in upper case first.
_GAP = re.compile(r"""[\s,;\[\](){}<>"'\ufeff\u200b]*""")
"""What may stand between cards: spaces, punctuation, and invisible marks that came with pasting."""
_LABEL = re.compile(r"(SECRET|PICK)\s*=\s*")
_NUMBER_OR_DOWN = re.compile(r"(?:(?P<number>[0-9]{1,1001})(?:\.0+)?|_|NULL)(?![\w.+-])")
"""A spreadsheet may write 7 as 7.0, and JSON writes a face-down card as null."""
_JOKER = re.compile(
    r"(?:(?P<red>RJ|RED[ _-]?JOKER)|(?P<black>BJ|BLACK[ _-]?JOKER)|JOKER|🃏|🃟|🂿)\ufe0f?(?!\w)"
)
_TURN = re.compile(r"/([0-9]{1,18})(?![\w.])")
_WORD = re.compile(r"[^\s,;\[\](){}]{1,30}")
"""As much of an unknown card as an error quotes."""

_PLAIN_NUMBERS = re.compile(r"[0-9 ,\t\r\n]{0,1000}")
"""A line with nothing in it but numbers, none of which is too long to read."""

_LISTED_CARD = r"(?:_|-?[0-9]{1,1001})"
_LISTING = re.compile(rf"\[({_LISTED_CARD}(?: {_LISTED_CARD})*)\]")
"""Cards as the checker lists them in a message, such as [3 _ 7]."""

Spelling = Literal["name", "number", "either"]
"""How a card was written. `_` may stand among names or numbers, and so may the jokers of --jokers."""


class NamedCard(int):
    """A card's number, which shows as its name at the prompt."""

    name = ""
    __str__ = int.__repr__

    @classmethod
    def called(cls, name: str, card: int) -> "NamedCard":
        named = cls(card)
        named.name = name
        return named

    def __repr__(self) -> str:
        return self.name


@dataclass(slots=True)
class Typed:
    """One line of cards, numbered from 0."""

    cards: list[int | None] = field(default_factory=list)
    turns: list[int] = field(default_factory=list)
    pick: list[int] = field(default_factory=list)
    secret: int | None = None
    named: bool = False
    """Whether the cards were written by name."""


@dataclass(frozen=True)
class Notation:
    """Reads the cards of one deck, by name or by number, and writes them."""

    deck: int
    conventions: Conventions = field(default_factory=Conventions)
    named: bool = False
    """Whether it writes names."""
    jokers: bool = False
    """Whether the face after the deck's last is the joker."""

    @classmethod
    def of(cls, trick: Trick, conventions: Conventions, named: bool = False) -> "Notation":
        return _shared_notation(trick.deck, conventions, named, bool(trick.jokers))

    def parse(self, line: str) -> Typed:
        """Read a line of cards, with any turns, `pick=CARD` and `secret=NUMBER`.

        >>> Notation(52).parse("[ace of clubs; 2♦/1, _]")
        Typed(cards=[0, 5, None], turns=[0, 1, 0], pick=[], secret=None, named=True)
        """
        if len(line) > LONGEST_LINE:
            raise SynthError(f"a line of cards may have at most {LONGEST_LINE:,} characters")
        return self._parse_plain(line) or self._parse_any(line)

    def _parse_plain(self, line: str) -> Typed | None:
        """Quickly read a line of bare numbers, or of names such as 7S. Return None for any other."""
        words = line.upper().replace(",", " ").split()
        if _PLAIN_NUMBERS.fullmatch(line):
            return Typed(list(map(self._numbered, words)), [0] * len(words), [])
        cards = list(map(self._cards_by_name.get, words))
        if not cards or None in cards:
            return None
        return Typed(cards, [0] * len(words), [], named=True)

    @cached_property
    def _numbered(self) -> Callable[[str], int]:
        """The card that some digits stand for. Streams repeat their cards, so it is remembered."""
        return lru_cache(REMEMBERED_CARDS)(lambda word: self._by_number(int(word)))

    @cached_property
    def _cards_by_name(self) -> dict[str, int]:
        pack = self.conventions.pack if self.names else ()
        return {name: card for card, name in enumerate(pack)}

    def _parse_any(self, line: str) -> Typed:
        text = line.upper()
        typed = Typed()
        spellings = set()
        at = _skip_gap(text, 0)
        while at < len(text):
            label = _LABEL.match(text, at)
            if label:
                at = label.end()
            if label and label[1] == "SECRET":
                secret = _NUMBER_OR_DOWN.match(text, at)
                if not secret or not secret["number"] or typed.secret is not None:
                    raise SynthError("give one secret, as a number, such as secret=1")
                typed.secret = int(secret["number"])
                at = _skip_gap(text, secret.end())
                continue
            card, spelling, at = self._read_card(line, text, at)
            spellings.add(spelling)
            turn = _TURN.match(text, at)
            if label and card is not None:
                typed.pick.append(card)
            else:
                typed.cards.append(card)
                typed.turns.append(int(turn[1]) if turn else 0)
            at = _skip_gap(text, turn.end() if turn else at)
        typed.named = "name" in spellings
        if typed.named and "number" in spellings:
            raise SynthError("names and numbers are mixed: does a card lack its suit?")
        return typed

    def _read_card(self, line: str, text: str, at: int) -> tuple[int | None, Spelling, int]:
        """Return the card that starts at this point of the text, its spelling, and where it ends."""
        if joker := _JOKER.match(text, at):
            if self.jokers:
                return self.deck, "either", joker.end()
            return self._joker_of_pack(joker), "name", joker.end()
        if name := cards.NAME.match(text, at):
            return self._by_name(name), "name", name.end()
        if plain := _NUMBER_OR_DOWN.match(text, at):
            if plain["number"]:
                return self._by_number(int(plain["number"])), "number", plain.end()
            return None, "either", plain.end()
        # Quote the user's own letters, unless upper case has moved them, as ß becomes SS.
        word = _WORD.match(line if len(line) == len(text) else text, at)
        raise SynthError(f"unknown card {word[0] if word else ''!r}")

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.conventions.names(self.deck)

    def _require_names(self, word: str) -> None:
        if not self.names:
            raise SynthError(
                f"{word} is a card's name, but a deck of {digits(self.deck)} has none: "
                f"--suits and --ranks give a pack of {len(self.conventions.pack)}, "
                "and two jokers may follow"
            )

    def _joker_of_pack(self, match: re.Match[str]) -> int:
        """Return the number of a joker that is an ordinary card, after those of the pack."""
        self._require_names(match[0])
        name = {"red": "RJ", "black": "BJ", None: "JOKER"}[match.lastgroup]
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

    def _by_number(self, number: int) -> int:
        if number < self.conventions.first_card:
            raise SynthError("card 0 is not in the deck, since --first-card is 1")
        return number - self.conventions.first_card

    def card(self, card: int | None) -> str:
        """Write one card. None is a face-down card."""
        if card is None:
            return "_"
        if self.jokers and card == self.deck and self.named:
            return "JOKER"
        if self.named and 0 <= card < len(self.names):
            return self.names[card]
        return digits(card + self.conventions.first_card)

    def cards(self, cards: Sequence[int | None], turns: Sequence[int] = ()) -> str:
        """Write a line of cards, which `parse` reads back."""
        words = map(self._written, cards)
        if not any(turns):
            return " ".join(words)
        turned = zip(words, turns, strict=True)
        return " ".join(f"{word}/{turn}" if turn else word for word, turn in turned)

    @cached_property
    def _written(self) -> Callable[[int | None], str]:
        return lru_cache(REMEMBERED_CARDS)(self.card)

    def tagged(self, cards: Sequence[int | None]) -> tuple[Any, ...]:
        """Return the cards' numbers, which show as names at the prompt if this notation has names."""
        return tuple(map(self._tag, cards))

    def _tag(self, card: int | None) -> int | None:
        if card is None or not self.named:
            return card
        return NamedCard.called(self.card(card), card)

    def respell(self, message: str) -> str:
        """Rewrite in this notation the cards of a checker's message, which numbers them from 0."""

        def respelt(listing: re.Match[str]) -> str:
            listed = [None if word == "_" else int(word) for word in listing[1].split()]
            return f"[{self.cards(listed)}]"

        return _LISTING.sub(respelt, message)


_shared_notation = lru_cache(maxsize=8)(Notation)
"""Makes a notation, or returns an equal one with all that it remembers."""


def _skip_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
