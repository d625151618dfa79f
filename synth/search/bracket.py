"""What a method sees of the search for the limit of a trick or a card game."""

from typing import Protocol

from synth.search.evidence import Evidence
from synth.search.question import Question


class Bracket(Protocol):
    """The largest deck that is shown to work, and the smallest that is shown not to.

    A method chooses which decks to try. Only checked evidence moves the two ends.
    """

    question: Question
    smallest_deck: int
    low: int
    """The largest deck that works, or one less than the smallest deck."""
    high: int | None
    """The smallest deck that is refuted, once there is one."""
    reason: str | None
    """Why the two have not met."""

    def try_deck(self, question: Question, evidence: Evidence | None = None) -> bool:
        """Decide the deck of this question, or judge evidence for it. Return whether it works."""

    def try_every_deck(self, question: Question, evidence: Evidence) -> bool:
        """Judge evidence for this deck that is claimed to hold for all the others too."""
