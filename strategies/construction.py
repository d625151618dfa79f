"""What every construction provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import factorial

from .arithmetic import Card
from .cards import Conventions

Spell = Callable[..., str]
"""Writes cards, and any turns, as the user does. None is a face-down card."""


@dataclass(frozen=True)
class CribTable:
    """A list to look things up in. An entry should never be broken across lines."""

    title: str
    entries: list[str]


@dataclass(frozen=True)
class Crib:
    """All that two people need to perform a strategy. Each line of a section is a paragraph."""

    trick: list[str] = field(default_factory=list)
    """What the audience sees happen."""
    words: list[str] = field(default_factory=list)
    """The meaning of each word that the steps use."""
    assistant: list[str] = field(default_factory=list)
    magician: list[str] = field(default_factory=list)
    tables: list[CribTable] = field(default_factory=list)
    """What both roles look up, including the cards' numbers if the steps use them."""
    example: list[str] = field(default_factory=list)
    """One hand, worked for both roles."""

    def lines(self) -> list[str]:
        """Return the whole crib as plain text, with a heading over each section."""
        sections = {
            "The trick": self.trick,
            "Words": self.words,
            "Assistant": _numbered(self.assistant),
            "Magician": _numbered(self.magician),
            "Tables": [f"{table.title}: {', '.join(table.entries)}." for table in self.tables],
            "Example": self.example,
        }
        lines = []
        for heading, section in sections.items():
            if section:
                lines += [f"{heading}:", *(f"  {line}" for line in section)]
        return lines


def _numbered(steps: list[str]) -> list[str]:
    return [f"{number}. {step}" for number, step in enumerate(steps, 1)]


@dataclass
class Construction(ABC):
    """A published strategy, set up for one trick.

    Past its reach it still plays, and gets some hands wrong. `compare` gives its size as the length
    of the source of `encode`, `decode` and their helpers, so comments on those go outside them.
    """

    deck: int
    hand: int
    conventions: Conventions = field(default_factory=Conventions)

    @property
    def orders(self) -> int:
        return factorial(self.hand - 1)

    @property
    @abstractmethod
    def reach(self) -> int:
        """The largest deck on which it never fails."""

    @property
    def places_by_sum(self) -> list[int]:
        """The place, from 1, that it hides for each remainder of the hand's sum, if that decides."""
        return []

    @abstractmethod
    def hardest_hands(self) -> list[list[int]]:
        """Return a few hands of which it gets one wrong, if the deck is past its reach."""

    @abstractmethod
    def encode(self, hand: Sequence[Card]) -> list[Card]:
        """Return the display for a sorted hand."""

    @abstractmethod
    def decode(self, show: Sequence[Card]) -> Card:
        """Return the hidden card."""

    @abstractmethod
    def explain_encode(
        self, hand: Sequence[int], spell: Spell, show: Sequence[int] | None = None
    ) -> list[str]:
        """Return the assistant's working for a sorted hand, a step a line.

        It leads to `show`, a display that the magician reads rightly, or else to that of `encode`.
        """

    @abstractmethod
    def explain_decode(self, show: Sequence[int], spell: Spell) -> list[str]:
        """Return the magician's working."""

    @abstractmethod
    def crib_sections(self, spell: Spell) -> Crib:
        """Return all that the performers need."""

    def spell_display(self, show: Sequence[int], spell: Spell) -> str:
        return spell(show)

    def objection_to(self, show: Sequence[int]) -> str | None:
        """Say why the assistant never lays out these cards, if that is plain at a glance."""
        return None
