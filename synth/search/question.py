"""What a method is asked."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.model.capacity import Capacities
from synth.rules.card_game import CardGame, DealtGame
from synth.rules.game import Game
from synth.rules.support import has_fast_methods
from synth.rules.trick import Trick
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.search.capacities import searched_capacities
from synth.search.restrictions import Restrictions

if TYPE_CHECKING:
    from synth.search.general.listing import Listing

GRACE = 0.7
"""The seconds that a check may run over, in a command whose time limit holds for its checks too."""

_list_game = deferred("synth.search.general.listing:list_game")
_list_card_game = deferred("synth.search.cards.listing:list_card_game")


@dataclass(frozen=True)
class Question:
    """Has this game a strategy? It also keeps what one method works out and the next can use."""

    game: Game
    seed: int
    watch: Watch
    engine: str = "auto"
    wants_strategy: bool = False
    """Whether "possible" must come with a strategy, as in `solve`. Otherwise a proof will do."""
    partial: bool = False
    """Whether an impossible game should get the strategy that serves the most situations."""
    restrictions: Restrictions = field(default_factory=Restrictions)
    destination: Path | None = None
    """Where a strategy will be saved, so that a search can first see that the disk has room."""
    grace: float = math.inf
    """How long the check may run past the time limit."""
    part: "Listing | None" = None
    """Some situations or moves of the game, which the general methods then take for the whole."""
    wants_variety: bool = False
    """Whether each seed should give a very different table, even if that costs more."""
    _capacities: list[Capacities] = field(default_factory=list, repr=False)
    """Empty until they are needed. Copies of the question share this list."""

    def __post_init__(self) -> None:
        if not isinstance(self.game, Game):
            raise SynthError(f"expected a Trick or an instance of a Game, not {self.game!r:.60}")
        if isinstance(self.game, CardGame):
            raise SynthError(
                f"{type(self.game).__name__} is a CardGame, so it needs a deck: "
                "give --deck N, or in Python use with_deck(N)"
            )
        if self.seed < 0:
            raise SynthError(f"the seed must be at least 0, not {self.seed}")

    @property
    def trick(self) -> Trick:
        """The game, for a method that takes only tricks."""
        assert isinstance(self.game, Trick)
        return self.game

    @property
    def card_game(self) -> DealtGame:
        """The game, for a method that takes only card games."""
        assert isinstance(self.game, DealtGame)
        return self.game

    @property
    def deck(self) -> int:
        assert isinstance(self.game, Trick | DealtGame)
        return self.game.deck

    def with_deck(self, deck: int) -> "Question":
        assert isinstance(self.game, Trick | DealtGame)
        return replace(self, game=self.game.with_deck(deck))

    def on_part(self, part: "Listing") -> "Question":
        return replace(self, part=part, restrictions=Restrictions(), partial=False)

    @property
    def needs_general_methods(self) -> bool:
        """Whether a strategy can be found only by listing the game from its rules."""
        if self.part is not None or not has_fast_methods(self.game):
            return True
        # The face-down methods find only whole strategies, and none by CP-SAT.
        return self.trick.face_down and (self.partial or self.engine == "cpsat")

    @property
    def capacities(self) -> Capacities:
        """The capacities of the trick's shown sets. A heckler's take long, and hold at any deck."""
        if not self._capacities:
            self._capacities.append(searched_capacities(self.trick, self.watch))
        return self._capacities[0]

    @cached_property
    def listing(self) -> "Listing":
        """The whole game, written out for the general methods."""
        if self.part is not None:
            return self.part
        list_it = _list_card_game if isinstance(self.game, DealtGame) else _list_game
        listing: Listing = list_it(self.game, self.watch)
        return listing

    @property
    def is_listed(self) -> bool:
        return "listing" in vars(self)
