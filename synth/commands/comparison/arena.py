"""What `compare` asks of a game: to enter its strategies, and to play them side by side."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple, TypedDict

from synth.commands.comparison.likeness import Likeness
from synth.commands.sources.resolve import Source
from synth.model.ranking import Array
from synth.model.strategy import Strategy
from synth.rules.game import Game
from synth.runtime.watch import Watch
from synth.strategies.cards import Conventions


class Measures(TypedDict, total=False):
    """A strategy's row of the comparison. A measure that does not apply is None."""

    name: str
    game: str
    """Only where it plays another game than the trick."""
    valid: bool | None
    check: str | None
    served: int | None
    max_deck: int | None
    displays_used: int | None
    hidden_places: list[int] | None
    size_bytes: int | None
    bits_passed: float | None
    note: str | None
    limit: int | None
    situations: int
    audience_choices: int
    sizes_that_work: list[list[int]]


class Bounds(TypedDict):
    lower: int
    upper: int | None
    max_deck: int | None


class Contestant(NamedTuple):
    """A strategy that can be played, and its row of the comparison."""

    row: Measures
    strategy: Strategy


class Played(NamedTuple):
    """What one strategy does in a block of situations. The last axis of each array runs over them."""

    has_move: Array
    displays: Array
    """A number for each move."""
    hides: Array | None
    """The hidden cards, or numbers for them, if the game hides any."""
    hidden_places: Array | None
    """How often it hides each place of the sorted hand."""
    source: Any
    """Whatever the arena needs to describe a row."""


class Arena(ABC):
    """One game, with all that its strategies share."""

    hands: int

    def __init__(self, game: Game, conventions: Conventions, seed: int, watch: Watch) -> None:
        self.game = game
        self.conventions = conventions
        self.seed = seed
        self.watch = watch

    @abstractmethod
    def limit(self, seconds: float) -> Bounds | None:
        """Bound the largest deck, if the game has one."""

    @abstractmethod
    def defaults(self) -> list[str]:
        """Name the strategies that are compared if the user names none."""

    @abstractmethod
    def game_to_search(self, name: str) -> Game | None:
        """Return the game to solve for a strategy of this name, or None if it is not searched for."""

    @abstractmethod
    def enter(self, row: Measures, source: Source) -> Contestant | None:
        """Read and check a strategy, and start its row. An invalid one is entered too, if it can play."""

    @abstractmethod
    def blocks(self, contestants: list[Contestant]) -> Iterator[Any]:
        """Split the situations into blocks."""

    @abstractmethod
    def play(self, contestant: Contestant, block: Any) -> Played:
        """Play one of those."""

    @abstractmethod
    def describe(self, played: Played, row: int) -> tuple[Any, Any]:
        """Give the situation of a row and its move, as JSON has them."""

    @abstractmethod
    def fill_in(self, contestant: Contestant, displays: Array) -> None:
        """Finish a row. `displays` has the distinct numbers of its moves, if it `shares_displays`."""

    def shares_displays(self, contestant: Contestant) -> bool:
        """Whether its displays must be listed to be counted."""
        return False

    def likenesses(
        self, valid: list[Contestant], identical: list[Likeness]
    ) -> list[Likeness] | None:
        """Say which valid strategies are alike. Those that are `identical` are known."""
        return identical
