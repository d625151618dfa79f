"""Playing cards: their numbers under a convention, and their names as people type them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
DECK = len(RANKS) * len(SYMBOLS)
JOKERS = ((), ("JOKER",), ("RJ", "BJ"))
"""The names of the jokers, in a deck that has none, one or two."""

_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANK_OF = {
    **dict(zip(_WORDS.upper().split(), RANKS, strict=True)),
    **{rank: rank for rank in RANKS},
    **{"1": "A", "T": "10", "DEUCE": "2"},
}
_SIGNS = {"C": "C♣♧", "D": "D♦♢", "H": "H♥♡❤", "S": "S♠♤"}
_SUIT_OF = {sign: suit for suit, signs in _SIGNS.items() for sign in signs}
_RANK = "|".join(sorted(_RANK_OF, key=len, reverse=True))
_SYMBOL = "[♣♦♥♠♧♢♡♤❤][\ufe0e\ufe0f]?"
_SUIT_WORD = "(?:CLUBS?|DIAMONDS?|HEARTS?|SPADES?|[CDHS])(?![A-Z0-9])"
_JOIN = r"[\s_-]{0,3}"

NAME = re.compile(
    rf"(?:THE{_JOIN})?(?P<rank>{_RANK}){_JOIN}(?:OF{_JOIN})?(?P<suit>{_SYMBOL}|{_SUIT_WORD})"
    rf"|(?P<suit_first>{_SYMBOL}{_JOIN}|(?:CLUB|DIAMOND|HEART|SPADE)S?{_JOIN}|[CDHS][_-]?)(?P<rank_last>{_RANK})(?![A-Z0-9])"
    r"|(?P<glyph>[\U0001f0a0-\U0001f0ff])[\ufe0e\ufe0f]?"
)
"""One card's name, in upper case: the rank and then the suit, the reverse, or a Unicode card."""


def read_name(match: re.Match[str]) -> tuple[str, str]:
    """Return the rank and suit of a match of NAME."""
    if not match["glyph"]:
        suit = match["suit"] or match["suit_first"]
        return _RANK_OF[match["rank"] or match["rank_last"]], _SUIT_OF[suit[0]]
    # Unicode gives each suit a row of 16: a back, ace to jack, a knight, queen, king and a joker.
    row, column = divmod(ord(match["glyph"]) - 0x1F0A0, 16)
    if row > 3 or column in (0, 12, 15):
        what = "a knight" if row <= 3 and column == 12 else "a joker, a trump or a card's back"
        raise ValueError(f"{match['glyph']} is {what}, which the 52-card deck does not have")
    rank = column - 1 if column < 12 else column - 2
    return RANKS[rank], "SHDC"[row]


def _read_suits(text: str) -> str:
    return "".join(_SUIT_OF.get(s, s) for s in re.sub("[ ,\ufe0f]", "", text.upper()))


def _ranks_from(lowest: str) -> tuple[str, ...]:
    start = RANKS.index(lowest)
    return RANKS[start:] + RANKS[:start]


def _read_ranks(text: str) -> list[str]:
    """Read a list of ranks and ranges. A range may run on from the king to the ace.

    >>> _read_ranks("7..9, Q..A"), _read_ranks("9TJ")
    (['7', '8', '9', 'Q', 'K', 'A'], ['9', '10', 'J'])
    """
    ranks: list[str] = []
    range_or_other = rf"({_RANK})(?:(?:\.\.|-)({_RANK}))?|([^\s,])"
    for first, last, other in re.findall(range_or_other, text.upper()):
        if other:
            raise ValueError(f"--ranks takes ranks and ranges, such as 7..A, not {text!r}")
        onwards = _ranks_from(_RANK_OF[first])
        ranks += onwards[: onwards.index(_RANK_OF[last or first]) + 1]
    if not ranks or len(set(ranks)) < len(ranks):
        raise ValueError(f"--ranks must list some ranks once each, not {text!r}")
    return ranks


@dataclass(frozen=True)
class Conventions:
    """What performers must agree on beforehand.

    >>> Conventions().name(0), Conventions(major="suit", lowest_rank="2").name(12)
    ('AC', 'AC')
    """

    suit_order: str = "CDHS"
    major: str = "rank"
    """Whether cards are compared first by `rank` or by `suit`."""
    lowest_rank: str = "A"
    first_card: int = 0
    """The number of the first card, in typed cards and in .csv files."""
    key_position: int = 1
    offsets: str | None = None
    """The orders that mean 1, 2, 3... steps, such as `LMH,LHM,MLH,MHL,HLM,HML`."""
    subtract: bool = False
    suits: str | None = None
    """The suits of a smaller pack, lowest first, in place of `suit_order`."""
    ranks: str | None = None
    """Its ranks, in place of `lowest_rank`, such as `7..A` or `9,J,Q,K,10,A`."""

    def __post_init__(self) -> None:
        if self.suits is not None:
            some = _read_suits(self.suits)
            if not some or len(set(some) & set(SYMBOLS)) < len(some):
                raise ValueError(
                    f"--suits must list some of C, D, H and S once each, not {self.suits!r}"
                )
            object.__setattr__(self, "suits", some)
        if self.ranks is not None:
            object.__setattr__(self, "ranks", ",".join(_read_ranks(self.ranks)))
        suits = _read_suits(self.suit_order)
        if sorted(suits) != sorted(SYMBOLS):
            raise ValueError(
                f"--suit-order must list C, D, H and S once each, not {self.suit_order!r}"
            )
        if self.major not in ("rank", "suit"):
            raise ValueError(f"--major must be rank or suit, not {self.major!r}")
        if self.lowest_rank.upper() not in _RANK_OF:
            raise ValueError(
                f"--lowest-rank must be one of {' '.join(RANKS)}, not {self.lowest_rank!r}"
            )
        if self.first_card not in (0, 1):
            raise ValueError(f"--first-card must be 0 or 1, not {self.first_card}")
        object.__setattr__(self, "suit_order", suits)
        object.__setattr__(self, "lowest_rank", _RANK_OF[self.lowest_rank.upper()])

    @property
    def naming(self) -> dict[str, str]:
        """The conventions that number the cards, unless all are the usual ones."""
        own = {
            name: getattr(self, name)
            for name in ("suit_order", "major", "lowest_rank", "suits", "ranks")
        }
        if all(value == getattr(Conventions, name) for name, value in own.items()):
            return {}
        return {name: value for name, value in own.items() if value}

    def or_naming(self, naming: Mapping[str, Any]) -> "Conventions":
        """Adopt a file's numbering of the cards, unless these conventions ask for their own."""
        return self if self.naming or not naming else replace(self, **naming)

    @cached_property
    def pack(self) -> tuple[str, ...]:
        """The names of the cards, lowest first."""
        suits = self.suits or self.suit_order
        ranks = self.ranks.split(",") if self.ranks else _ranks_from(self.lowest_rank)
        if self.major == "suit":
            return tuple(rank + suit for suit in suits for rank in ranks)
        return tuple(rank + suit for rank in ranks for suit in suits)

    def names(self, deck: int) -> tuple[str, ...]:
        """Return the names of a deck's cards. It has them if it is the pack and up to two jokers."""
        jokers = deck - len(self.pack)
        return self.pack + JOKERS[jokers] if 0 <= jokers < len(JOKERS) else ()

    def number(self, rank: str, suit: str) -> int:
        if rank + suit not in self.pack:
            raise ValueError(f"{rank}{suit} is not in a pack of these --suits and --ranks")
        return self.pack.index(rank + suit)

    def name(self, card: int) -> str:
        return self.pack[card]
