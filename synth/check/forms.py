"""The forms in which evidence in memory is handed to the checker.

Each is plain data: the arrays of a table, or the two parts of a procedure, which play blocks as
`plays.py` describes. A form says what a strategy is. How that is checked, and how thoroughly, is
for the checker alone to say.

This is the one module of the checker that the model and the search import, so it holds no code.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from synth.rules.game import Value
from synth.rules.hands import Answer, Display, RowDemand, Situation
from synth.rules.narrowed import MoveDemand
from synth.rules.symmetry import Symmetry
from synth.rules.trick import Trick
from synth.runtime.watch import Watch

if TYPE_CHECKING:
    from numpy.typing import NDArray

Block = Any
"""A two-dimensional array, or a list of its rows."""
Performer = Callable[[Block], Block]
"""An encoder, from situations to displays, or a decoder, from sights to guesses."""
Loader = Callable[[str], Performer]
"""Given "encode" or "decode", it loads a user's code afresh and returns that part."""


@dataclass
class Rows:
    """Rows of a table, side by side: the last axis of each array runs over the rows."""

    hand: NDArray[Any]
    show: NDArray[Any]
    """A face-down card is -1."""
    hide: NDArray[Any]
    turns: NDArray[Any]
    secret: NDArray[Any]
    served: NDArray[Any]
    lines: NDArray[Any] | None = None
    """Where each row stood in its file."""

    def __len__(self) -> int:
        return len(self.served)

    def select(self, which: NDArray[Any]) -> Rows:
        """Return the rows that a mask or a list of indices picks."""
        arrays = [array for array in vars(self).values() if array is not None]
        return Rows(*(array[..., which] for array in arrays))


class ListedMoves(NamedTuple):
    """For any game: a move for each situation, and the answers to each sight."""

    moves: Mapping[Value, Value]
    answers: Mapping[Value, tuple[Value, ...]]
    partial: bool
    symmetries: Sequence[Symmetry]


class Play(NamedTuple):
    """A move of a card game, and the answer to each of its sights, written on the places of a hand."""

    move: Value
    answers: Mapping[Value, Value]


class Section(NamedTuple):
    """The rows for one pattern of a situation. The set of cards with the rank r makes play `codes[r]`.

    The plays are counted from 1, and the code 0 means none.
    """

    situation: Value
    plays: Sequence[Play]
    codes: NDArray[Any]


class CardRows(NamedTuple):
    """The table of a card game (see docs/formats.md)."""

    sections: Sequence[Section]
    by_suit: int
    partial: bool


class CardRuleText(NamedTuple):
    """A hiding rule for a card game, as its file states it."""

    header: Any


class CodedRows(NamedTuple):
    """Row r lays out the places `places[codes[r]]` of its hand, turned by `turns[codes[r]]`."""

    trick: Trick
    codes: NDArray[Any]
    places: NDArray[Any]
    turns: NDArray[Any]
    partial: bool


class CyclicRows(NamedTuple):
    """The same, with rows only for the hands whose ranks are the running sums of `steps`."""

    trick: Trick
    steps: NDArray[Any]
    codes: NDArray[Any]
    places: NDArray[Any]
    turns: NDArray[Any]


class Layers(NamedTuple):
    """A face-down table in layers (see docs/formats.md), and the code that plays it."""

    trick: Trick
    spares: int
    group: int
    layers: list[NDArray[Any]]
    encode: Performer
    decode: Performer


class AffineOrbits(NamedTuple):
    """A face-down table of orbits (see docs/formats.md), and the code that plays it."""

    trick: Trick
    spares: int
    group: int
    modulus: int
    multiplier: int
    free: dict[int, NDArray[Any]]
    prices: dict[int, NDArray[Any]]
    encode: Performer
    decode: Performer


class Rule(NamedTuple):
    """A hiding rule (see docs/learning.md), and the code that plays one case of it."""

    trick: Trick
    text: Any
    """The rule as its file states it."""
    encode: Callable[[Situation], Display]
    guesses: Callable[[Display], Sequence[Answer]]
    tabulate: Callable[[Watch], CodedRows] | None
    """Writes the hiding rule out as a table, if it has one step."""


class Construction(NamedTuple):
    """One of the published constructions, which is proved to work up to the deck `reach`."""

    trick: Trick
    name: str
    reach: int
    hardest_hands: list[list[int]]
    """Past its reach, it gets one of these wrong."""
    places: list[int]
    """If it is a hiding rule on sums, the place that it hides for each sum."""
    encode: Performer
    decode: Performer


class UsersCode(NamedTuple):
    """A user's encoder and decoder, of which nothing is assumed."""

    trick: Trick
    load: Loader
    in_file: bool
    """Whether another process can load it too."""


RowsOf = Callable[[int, Any], Rows]
"""A strategy's rows for a block of hands, given the rank of the first."""


class Prices(NamedTuple):
    """The evidence of `live/prices.py`. A display is *named* if some constraint gives it."""

    change: int
    """The cost of changing a row."""
    sets: NDArray[Any]
    """For each shown set by rank, the price of each of its displays that is not named."""
    named: Sequence[int]
    """For each constraint, the price of its display."""
    wishes: NDArray[Any] | None = None
    """For each row, a surcharge on its *wish*: the display that the given strategy has there."""
    places: Sequence[int] = ()
    """Under `--balanced`, the price of hiding each place that may be. These may be negative."""


class Restricted(NamedTuple):
    """A table that is said to obey some pins and forbidden rows, and perhaps to be the nearest."""

    table: CodedRows | CyclicRows
    encode: Callable[[Situation], Display]
    rows_of: RowsOf
    demands: Sequence[RowDemand]
    near: RowsOf | None = None
    prices: Prices | None = None
    """With `near`, the prices that bound the number of changes from below."""
    engine: str = ""
    """Whose word it is that no fewer changes will do, if the prices do not show that."""


class ObeyingMoves(NamedTuple):
    """The same claim for the table of any game. It may also commute with the game's `symmetry`."""

    table: ListedMoves | CardRows
    moves: Mapping[Value, Value]
    demands: Sequence[MoveDemand]
    is_cyclic: bool = False
    near: Mapping[Value, Value] | None = None
    prices: Mapping[Value, int] = {}
    """With `near`, the price of each sight that has one."""
    payers: Collection[Value] = ()
    """With `near`, the situations that pay anything at those prices."""


# That no strategy meets some restrictions, though the game may have one.


class SolversWord(NamedTuple):
    """A solver says so, and gives nothing that could be recomputed."""

    engine: str
    claim: str


class FixedHand(NamedTuple):
    """Adding `shift` to every card leaves this hand and pick alone, but moves each display."""

    hand: list[int]
    pick: list[int]
    shift: int


class PricedConflict(NamedTuple):
    """Prices on the displays under which any strategy that obeys `rows` would cost more than 0.

    Prices cannot show what only whole numbers rule out, and then the claim rests on the engine.
    """

    rows: Sequence[RowDemand]
    prices: Prices | None
    engine: str


class RefutedPins(NamedTuple):
    """A certificate that any game is impossible once these demands have struck out some of its moves."""

    demands: Sequence[MoveDemand]
    certificate: Any
    attachments: Mapping[str, str]
    is_local: bool = False
    """If so, it refutes a card game from just the situations that the demands name."""


# Other things that a result states.


class NoEvidence(NamedTuple):
    """The claim then has only the sizes that follow from the rules."""


class LimitSides(NamedTuple):
    """The claims that the checker has returned for some decks, from which a limit follows."""

    sides: Mapping[int, Any]
    unbounded: bool = False


class Count(NamedTuple):
    """The number of strategies that a search has found, or None to get only the bounds."""

    found: int | None
    cyclic: bool
    constraints: Sequence[RowDemand | MoveDemand]


class Helpers(NamedTuple):
    """Work that lies outside the checker. Whatever they give is checked."""

    header: Callable[[Path], Any] | None = None
    """Reads a JSON file of any size, but for its rows."""
    table: Callable[[Path, Any], Form] | None = None
    """Reads a trick's table or rule in text, given its header."""
    hints: Callable[..., Any] | None = None
    """Finds hints for a long DRAT proof."""


Procedure = Layers | AffineOrbits | Rule | Construction | UsersCode
TrickForm = CodedRows | CyclicRows | Procedure
NoRestrictedStrategy = SolversWord | FixedHand | PricedConflict | RefutedPins
Form = (
    ListedMoves
    | CardRows
    | CardRuleText
    | TrickForm
    | Restricted
    | ObeyingMoves
    | NoRestrictedStrategy
    | NoEvidence
    | LimitSides
    | Count
)
