"""Strategies: one for a trick, which the fast methods can read in blocks, and one for any Game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from synth.errors import SynthError
from synth.game import Game, Value
from synth.hands import Answer, Display, Situation, as_order, display_of
from synth.model.about import About
from synth.trick import Trick, as_trick
from synth.values import text_of

if TYPE_CHECKING:
    from synth.model.ranking import Array

NO_WORKING = "This strategy has no working to show: the answer is looked up or computed whole."


@dataclass
class Rows:
    """Rows of a table, side by side: the last axis of each array runs over the rows."""

    hand: "Array"
    show: "Array"
    """A face-down card is -1."""
    hide: "Array"
    turns: "Array"
    secret: "Array"
    served: "Array"
    lines: "Array | None" = None
    """Where each row stood in its file."""

    def __len__(self) -> int:
        return len(self.served)

    def select(self, which: "Array") -> "Rows":
        return Rows(*(None if a is None else a[..., which] for a in vars(self).values()))  # type: ignore[arg-type]


class Strategy(ABC):
    """A way to play one trick."""

    trick: Trick
    partial: bool = False
    """Whether it is meant to serve only some of the hands."""
    success_rate: float | None = None
    """The share that it serves, if that has been stated."""
    naming: Mapping[str, str] = {}
    """The conventions for the names of cards that its file states."""
    kind: ClassVar[str]

    @abstractmethod
    def encode(self, situation: Situation) -> Display:
        """The assistant's part. The situation is legal, and its cards are sorted."""

    @abstractmethod
    def decode(self, display: Display) -> Answer:
        """The magician's part."""

    def require_reach(self) -> None:  # noqa: B027
        """Refuse to play a deck that it is known to fail on."""

    def working(self, command: str, cards: Sequence[int], spell: Callable[..., str]) -> list[str]:
        """The steps from a hand to its display (`encode`), or from a display to its card."""
        return [NO_WORKING]

    def guesses(self, display: Display) -> tuple[Answer, ...]:
        """The magician's part, where several answers may be given."""
        return (self.decode(display),)

    @abstractmethod
    def rows_of(self, start: int, hands: "Array") -> Rows:
        """Every row, served or not, of a block of hands whose first has rank `start`."""

    @abstractmethod
    def size(self) -> int:
        """The bytes that it takes to describe this strategy."""

    def rows(self) -> Iterator[Rows]:
        """The rows that it serves, in colex order."""
        from synth.model.ranking import hands_of

        for start, hands in hands_of(self.trick).blocks(self.trick.slots):
            rows = self.rows_of(start, hands)
            yield rows if rows.served.all() else rows.select(rows.served)


@dataclass(frozen=True, eq=False, repr=False)
class GameStrategy:
    """A move for each situation and the answers to each sight, as the general methods find them."""

    moves: Mapping[Value, Value]
    answers: Mapping[Value, tuple[Value, ...]]
    about: "About"
    game: Game | None
    """None if it was read from a file without the user's code."""
    partial: bool = False
    success_rate: float | None = None
    naming: ClassVar[Mapping[str, str]] = {}
    kind: ClassVar[str] = "general"

    def require_reach(self) -> None:
        pass

    def working(self, command: str, cards: Sequence[int], spell: Callable[..., str]) -> list[str]:
        return [NO_WORKING]

    def move_in(self, situation: Value) -> Value:
        if situation not in self.moves:
            raise SynthError(
                f"this strategy has no move for the situation {text_of(situation):.200}"
            )
        return self.moves[situation]

    def answers_to(self, sight: Value) -> tuple[Value, ...]:
        if not self.answers.get(sight):
            raise SynthError(f"this strategy has no answer to the sight {text_of(sight):.200}")
        return self.answers[sight]

    # For a trick, it plays cards as a Strategy does.

    def encode(self, situation: Situation) -> Display:
        assert self.trick
        return display_of(self.move_in(situation), self.trick.rotations)

    def guesses(self, display: Display) -> tuple[Answer, ...]:
        assert self.trick
        return tuple(Answer(*a) for a in self.answers_to(self.trick.as_seen(as_order(display))))

    @property
    def trick(self) -> Trick | None:
        return as_trick(self.game)
