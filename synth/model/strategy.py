"""Strategies: one for a trick, which the fast methods can read in blocks, and one for any Game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from synth import words
from synth.errors import SynthError
from synth.game import Game, Value
from synth.hands import Answer, Display, Row, Situation, as_order, display_of, order_and_hidden
from synth.model.about import About
from synth.runtime.machine import require_memory
from synth.trick import Trick, as_trick
from synth.values import text_of

if TYPE_CHECKING:
    from synth.model.ranking import Array

NO_WORKING = "This strategy has no working to show: the answer is looked up or computed whole."
Spell = Callable[..., str]
"""Writes cards, and any turns, as the user does."""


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


class _Listable(ABC):
    """What a notebook wants of any strategy."""

    @abstractmethod
    def rows(self) -> Iterator[Any]: ...

    def _records(self) -> Iterator[dict[str, Any]]:
        trick = getattr(self, "trick", None)
        unused = {"turns": trick.rotations == 1, "secret": trick.secret == 1} if trick else {}
        return (
            {k: v for k, v in row._asdict().items() if not unused.get(k)} for row in self.rows()
        )

    def to_pandas(self) -> Any:
        """`rows` as a DataFrame, with `turns` and `secret` only where the trick has them."""
        from synth.runtime.extras import data_frame

        if trick := getattr(self, "trick", None):
            count = comb(trick.faces, trick.hand) * trick.slots
            require_memory(
                700 * count,
                f"a DataFrame of {words.spell(count)} rows",
                "Iterate over rows() instead.",
            )
        return data_frame(self._records())

    def __repr__(self) -> str:
        return f"<strategy for {getattr(self, 'trick', None) or 'a game'}>"


class Move(NamedTuple):
    situation: Value
    move: Value


class Strategy(_Listable):
    """A way to play one trick."""

    trick: Trick
    name = "this strategy"
    reach: int | None = None
    """For a construction, the largest deck on which it never fails."""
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

    def require_reach(self) -> None:
        """Refuse to play a deck that it is known to fail on."""
        if self.reach is not None and self.trick.deck > self.reach:
            trick = (
                self.trick.describe(deck=False)
                if self.kind == "rule"
                else f"a hand of {self.trick.hand}"
            )
            raise SynthError(
                f"{self.name} reaches only {words.spell(self.reach)} cards for {trick}"
            )

    def working(self, given: Situation | Display, spell: Spell) -> list[str]:
        """The steps from a situation to its display, or from a display to its answer."""
        return [NO_WORKING]

    def crib(self, spell: Spell) -> list[str]:
        """The whole rule in words, if there is one."""
        return []

    def guesses(self, display: Display) -> tuple[Answer, ...]:
        """The magician's part, where several answers may be given."""
        return (self.decode(display),)

    def rows_of(self, start: int, hands: "Array") -> Rows:
        """Every row, served or not, of a block of hands whose first has rank `start`."""
        from synth.model.playing import rows_by_playing

        return rows_by_playing(self, hands)

    def displays_for(self, situation: Situation) -> list[Display]:
        """Every display of the situation that the magician would read rightly."""
        from synth.model.playing import displays_read_rightly

        return displays_read_rightly(self, situation)

    @abstractmethod
    def size(self) -> int:
        """The bytes that it takes to describe this strategy."""

    def rows(self) -> Iterator[Row]:
        """Each hand that it serves, with its display and what that hides, in colex order."""
        for block in self.blocks():
            parts = (block.hand, block.show, block.hide, block.turns, block.secret)
            for hand, show, hide, turns, secret in zip(
                *(part.T.tolist() for part in parts), strict=True
            ):
                display = display_of(tuple(zip(show, turns, strict=True)), self.trick.rotations)
                yield Row(tuple(hand), display.show, tuple(hide), display.turns, secret)

    def blocks(self) -> Iterator[Rows]:
        """The rows that it serves, in colex order."""
        from synth.model.ranking import hands_of

        for start, hands in hands_of(self.trick).blocks(self.trick.slots):
            rows = self.rows_of(start, hands)
            yield rows if rows.served.all() else rows.select(rows.served)


@dataclass(frozen=True, eq=False, repr=False)
class GameStrategy(_Listable):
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

    def working(self, given: Situation | Display, spell: Spell) -> list[str]:
        return [NO_WORKING]

    def crib(self, spell: Spell) -> list[str]:
        return []

    def rows(self) -> Iterator[Row | Move]:
        from synth.model.playing import right_answer

        for situation, move in self.moves.items():
            if self.trick:
                display = self.encode(situation := Situation(*situation))
                yield Row(
                    situation.hand,
                    display.show,
                    right_answer(self, situation, display).hide,
                    display.turns,
                    situation.secret,
                )
            else:
                yield Move(situation, move)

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
        order, _ = order_and_hidden(self.move_in(situation))
        return display_of(order, self.trick.rotations)

    def guesses(self, display: Display) -> tuple[Answer, ...]:
        assert self.trick
        return tuple(Answer(*a) for a in self.answers_to(self.trick.as_seen(as_order(display))))

    def displays_for(self, situation: Situation) -> list[Display]:
        from synth.model.playing import displays_read_rightly

        return displays_read_rightly(self, situation)

    @property
    def trick(self) -> Trick | None:
        return as_trick(self.game)
