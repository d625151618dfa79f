"""Let the proofs for any game play a game that has fewer situations or moves.

Theorem. If some of a game's situations have no strategy, then the game has none.

Proof. A strategy for the game serves those too.
"""

from collections.abc import Collection, Sequence
from typing import Any

from synth.check.core.context import Context
from synth.check.core.subjects import Subject
from synth.rules.game import Value
from synth.rules.narrowed import MoveDemand, NarrowedGame


class NarrowedSubject(Subject):
    """Its claims are about the narrowed game, so the caller must restate them."""

    def __init__(
        self,
        whole: Subject,
        among: Collection[Value] | None = None,
        demands: Sequence[MoveDemand] = (),
    ) -> None:
        """Keep the situations `among` some, and the moves that the demands allow."""
        self.whole = whole
        self.about = whole.about
        self.title = whole.title
        self.among = among
        self.demands = demands

    def as_game(self, context: Context) -> Any:
        """Return the narrowed game."""
        return NarrowedGame(self.whole.as_game(context), self.among, self.demands)
