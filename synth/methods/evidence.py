"""What a method is asked, and what it hands to the checker."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.game import Game
from synth.methods import is_fast
from synth.model.capacity import Capacities
from synth.model.certificate import Certificate
from synth.model.strategy import GameStrategy, Strategy
from synth.results import ConflictingRow
from synth.runtime.watch import Watch
from synth.trick import Trick

if TYPE_CHECKING:
    from synth.check.restricted import MeetsRestrictions, NoRestrictedStrategy

GRACE = 0.7
"""For commands whose time limit holds for their checks too."""


@dataclass(frozen=True)
class Question:
    game: Game
    seed: int
    watch: Watch
    engine: str = "auto"
    partial: bool = False
    grace: float = math.inf
    """How long the check may run past the time limit."""
    _capacities: list[Capacities] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not isinstance(self.game, Game):
            raise SynthError(f"expected a Trick or an instance of a Game, not {self.game!r:.60}")
        if self.seed < 0:
            raise SynthError(f"the seed must be at least 0, not {self.seed}")

    @property
    def trick(self) -> Trick:
        assert isinstance(self.game, Trick)
        return self.game

    @property
    def is_fast(self) -> bool:
        """The face-down methods find only whole strategies, and none by CP-SAT."""
        general = self.partial or self.engine == "cpsat"
        return is_fast(self.game) and not (self.trick.face_down and general)

    @property
    def capacities(self) -> Capacities:
        """Packings take long, so the questions about other decks share them."""
        if not self._capacities:
            self._capacities.append(Capacities(self.trick, self.watch))
        return self._capacities[0]

    def with_deck(self, deck: int) -> "Question":
        return replace(self, game=self.trick.with_deck(deck))


@dataclass(frozen=True)
class Evidence:
    """A whole strategy, or a refutation and perhaps a partial strategy, or the reason for neither."""

    engine: str | None
    seconds: float | None = None
    """Of search, if that was less than all the time that the method took."""
    hands: int | None = None
    displays: int | None = None
    strategy: Strategy | GameStrategy | None = None
    best: bool = True
    """Whether no strategy serves more."""
    certificate: Certificate | None = None
    attachments: dict[str, str] = field(default_factory=dict)
    none_restricted: "NoRestrictedStrategy | None" = None
    meets: "MeetsRestrictions | None" = None
    reason: str | None = None
    explanation: tuple[str, ...] = ()
    trusted: tuple[str, ...] = ()
    rows: int | None = None
    conflict: list[ConflictingRow] | None = None
