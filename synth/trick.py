"""The rules of one trick, as data."""

import re
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields, replace
from itertools import combinations
from math import comb
from typing import Any

from synth.errors import SynthError, TooLargeError
from synth.words import as_integer, digits, plural, spell, unknown

LARGEST_HAND = 60
MOST_OPTIONS = 1 << 15
LARGEST_NUMBER = 10**1000
CHOICES = {
    "chooser": ("assistant", "audience"),
    "layout": ("row", "circle", "inline"),
    "swap_kind": ("adjacent", "any"),
}
_LEAST = {"hand": 2, "deck": 1, "hidden": 1, "rotations": 1, "secret": 1, "copies": 1, "swaps": 0}
_MOST = {"hand": LARGEST_HAND, "rotations": 10**6}


@dataclass(frozen=True)
class Trick:
    """A deck, a hand size, and any departures from the classic rules.

    >>> print(Trick(13, 6, hidden=3))
    deck 13, hand 6, hidden 3
    """

    deck: int
    hand: int
    hidden: int = 1
    chooser: str = "assistant"
    layout: str = "row"
    rotations: int = 1
    secret: int = 1
    copies: int = 1
    hide: str | None = None
    swaps: int = 0
    swap_kind: str = "adjacent"
    face_down: bool = False

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            value = as_integer(getattr(self, name), name)
            most = _MOST.get(name, LARGEST_NUMBER)
            if not least <= value <= most:
                bound = f"at least {least}" if value < least else f"at most {spell(most)}"
                raise SynthError(f"{name} must be {bound}, not {spell(value)}")
            object.__setattr__(self, name, value)
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise unknown(name.replace("_", " "), getattr(self, name), choices)
        if self.hidden >= self.hand:
            raise SynthError(f"hiding {self.hidden} of a hand of {self.hand} leaves none to show")
        if self.deck < self.smallest_deck:
            cards = plural(self.deck * self.copies, "card")
            raise SynthError(f"a hand of {self.hand} cannot be drawn from a deck of {cards}")
        if self.swap_kind != "adjacent" and not self.swaps:
            raise SynthError("--swap-kind means nothing without --swaps")
        self._settle_hide()
        self._check_face_down()

    def _settle_hide(self) -> None:
        hide: Any = self.hide
        if isinstance(hide, list | tuple | int):
            hide = ",".join(map(str, [hide] if isinstance(hide, int) else hide))
        if hide is not None and not isinstance(hide, str):
            raise SynthError(f"hide must be a name or places, not {hide!r:.40}")
        object.__setattr__(self, "hide", hide)
        places = self.hideable
        if len(places) < self.hidden:
            raise SynthError(f"--hide {hide} allows too few places to hide {self.hidden} cards")
        if hide is not None:
            names = [name for name, named in self._named_places().items() if named == places]
            spelled = ",".join(str(place + 1) for place in places)
            object.__setattr__(self, "hide", names[0] if names else spelled)

    def _check_face_down(self) -> None:
        if not isinstance(self.face_down, bool):
            raise SynthError(f"face_down must be true or false, not {self.face_down!r:.40}")
        others = sorted(self.variants().keys() - {"face_down", "rotations"})
        if self.face_down and others:
            raise SynthError(f"--face-down is not supported with --{others[0].replace('_', '-')}")

    def _named_places(self) -> dict[str, tuple[int, ...]]:
        last = self.hand - 1
        middle = {"middle": (last // 2,)} if self.hand % 2 else {}
        return {"ends": (0, last), "lowest": (0,), "highest": (last,), **middle}

    @property
    def hideable(self) -> tuple[int, ...]:
        """The places of the sorted hand, from 0, that may be hidden."""
        if self.hide is None:
            return tuple(range(self.hand))
        if self.hide in self._named_places():
            return self._named_places()[self.hide]
        if self.hide == "middle":
            low, high = self.hand // 2, self.hand // 2 + 1
            raise SynthError(
                f"a hand of {self.hand} has no middle place: use --hide {low}, {high} or {low},{high}"
            )
        if not re.fullmatch(r" *[0-9]{1,9} *(, *[0-9]{1,9} *)*", self.hide):
            raise unknown("--hide", self.hide, [*self._named_places(), "places such as 1,3"])
        places = sorted({int(place) - 1 for place in self.hide.split(",")})
        if places[0] < 0 or places[-1] >= self.hand:
            raise SynthError(f"--hide {self.hide}: places run from 1 to {self.hand}")
        return tuple(places)

    @property
    def shown(self) -> int:
        """How many cards the assistant lays out."""
        return self.hand - self.hidden

    @property
    def places(self) -> int:
        """How many cards lie on the table, face up or not."""
        return self.hand if self.layout == "inline" else self.shown

    @property
    def smallest_deck(self) -> int:
        return -(-self.hand // self.copies)

    @property
    def relabelling_preserves(self) -> bool:
        return len(self.hideable) == self.hand

    @property
    def width(self) -> int:
        """How many options there are."""
        return comb(len(self.hideable), self.hidden)

    @property
    def slots(self) -> int:
        """Rows of a table for each hand: one for each thing that the audience can choose."""
        return self.secret * (self.width if self.chooser == "audience" else 1)

    def options(self) -> list[tuple[int, ...]]:
        """The sets of places that may be hidden, in lexicographic order."""
        if self.width > MOST_OPTIONS:
            raise TooLargeError(
                f"too large: a table for {self} has {spell(self.width)} ways to hide"
            )
        return list(combinations(self.hideable, self.hidden))

    def with_deck(self, deck: int) -> "Trick":
        return replace(self, deck=deck)

    def variants(self) -> dict[str, Any]:
        """The options that differ from the classic trick."""
        optional = (field for field in fields(self) if field.default is not MISSING)
        return {
            f.name: getattr(self, f.name) for f in optional if getattr(self, f.name) != f.default
        }

    def to_dict(self, deck: bool = True) -> dict[str, Any]:
        return {**({"deck": self.deck} if deck else {}), "hand": self.hand, **self.variants()}

    @classmethod
    def from_dict(cls, options: Mapping[str, Any], deck: bool = True) -> "Trick":
        """Read a trick. Without `deck` it gets the smallest deck that holds a hand."""
        for name in options.keys() - set(OPTIONS):
            raise unknown("trick option", name, OPTIONS)
        for name in ("deck", "hand") if deck else ("hand",):
            if name not in options:
                raise SynthError(f"the trick needs --{name}")
        if deck:
            return cls(**options)
        trick = cls(**{**options, "deck": LARGEST_HAND})
        return trick.with_deck(trick.smallest_deck)

    def describe(self, deck: bool = True) -> str:
        words = (
            name
            if value is True
            else f"{name} {digits(value) if isinstance(value, int) else value}"
            for name, value in self.to_dict(deck).items()
        )
        return ", ".join(words).replace("_", " ")

    def __str__(self) -> str:
        return self.describe()


OPTIONS = tuple(field.name for field in fields(Trick))
