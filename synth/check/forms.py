"""The forms in which a strategy is handed to the checker.

Each is plain data: the arrays of a table, or the two parts of a procedure, which play blocks as
`plays.py` describes. A form says what a strategy is. How that is checked, and how thoroughly, is
for `strategies.py` alone to say.

This is the one module of the checker that the model imports, so it holds no code.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from synth.rules.card_game import DealtGame
from synth.rules.game import Game, Value
from synth.rules.hands import Answer, Display, Situation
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
StatedSymmetry = Mapping[str, Mapping[Value, Value]]
"""The image of each value that is moved: under "integers", or else under its kind, such as "sights"."""


class ListedMoves(NamedTuple):
    """For any game: a move for each situation, and the answers to each sight."""

    game: Game
    moves: Mapping[Value, Value]
    answers: Mapping[Value, Collection[Value]]
    partial: bool
    symmetries: Sequence[StatedSymmetry]


class Play(NamedTuple):
    """A move of a card game, and the answer that the magician gives to each of its sights."""

    move: Value
    answers: Mapping[Value, Value]


class TemplateRows(NamedTuple):
    """The situations of a card game that have one template. Row r makes `plays[chosen[r]]`.

    If that is one past the last play, the row is not served.
    """

    situation: Value
    numbers: Mapping[Any, NDArray[Any]]
    """For each card of the template, the number of the card that stands for it in each row."""
    plays: Sequence[Play]
    chosen: NDArray[Any]


class CardRows(NamedTuple):
    """The table of a card game, template by template."""

    game: DealtGame
    parts: Sequence[TemplateRows]
    partial: bool = False


class CodedRows(NamedTuple):
    """Row r lays out the places `places[codes[r]]` of its hand, turned by `turns[codes[r]]`."""

    trick: Trick
    codes: NDArray[Any]
    places: NDArray[Any]
    turns: NDArray[Any]
    partial: bool


class CyclicRows(NamedTuple):
    """The same, with rows only for the hands whose ranks are `orbits`. Shifts give the others."""

    trick: Trick
    orbits: NDArray[Any]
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
    family: str
    places: list[int]
    then: list[tuple[list[int], int]]
    """The places and the number of candidates of each later step."""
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


TrickForm = CodedRows | CyclicRows | Layers | AffineOrbits | Rule | Construction | UsersCode
Form = ListedMoves | CardRows | TrickForm
