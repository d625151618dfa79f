"""What the assistant and the magician are given, what they answer, and a strategy for both."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from synth.errors import SynthError
from synth.trick import Trick

if TYPE_CHECKING:
    from synth.model.ranking import Array


class Situation(NamedTuple):
    """Everything that the audience decides."""

    hand: tuple[int, ...]
    pick: tuple[int, ...] = ()
    secret: int = 0


class Display(NamedTuple):
    """What the magician sees: None is a face-down card, and `turns` is empty if none can turn."""

    show: tuple[int | None, ...]
    turns: tuple[int, ...] = ()


class Answer(NamedTuple):
    """What the magician names."""

    hide: tuple[int, ...]
    secret: int = 0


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


def refuse_variants(player: str, trick: Trick, *allowed: str) -> None:
    for option in sorted(trick.variants().keys() - set(allowed)):
        raise SynthError(f"{player} does not play tricks with --{option.replace('_', '-')}")


class Strategy(ABC):
    """A way to play one trick."""

    trick: Trick
    partial: bool = False
    """Whether it is meant to serve only some of the hands."""
    success_rate: float | None = None
    """The share that it serves, if that has been stated."""
    kind: ClassVar[str]

    @abstractmethod
    def encode(self, situation: Situation) -> Display:
        """The assistant's part. The situation is legal, and its cards are sorted."""

    @abstractmethod
    def decode(self, display: Display) -> Answer:
        """The magician's part."""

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
