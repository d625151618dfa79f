"""Certificates, as the plain data that is written to a file."""

from typing import Any, Literal

from msgspec import Struct

from synth.model.about import GameName
from synth.words import StoredInteger


class _Part(Struct, omit_defaults=True, kw_only=True):
    pass


class Flow(_Part, kw_only=True):
    """`amount` situations of one orbit go to the displays of one orbit of shown sets."""

    orbit: list[int]
    shown: list[int]
    amount: StoredInteger


class Violator(_Part, kw_only=True):
    """Situations that outnumber the displays that they can use."""

    hands: StoredInteger
    displays: StoredInteger
    orbits: list[list[int]] | None = None
    shown_sets: list[tuple[int, int]] | None = None
    """Runs of colex ranks. The violator is every situation that can leave no other set."""
    needs: int | None = None
    """The guesses that the listed `situations` need."""
    situations: list[Any] | None = None


class SearchTree(_Part, kw_only=True):
    """Bounds the packings of cards with these multiplicities."""

    cards: list[int]
    nodes: list[int | list[int]]


class HecklerProof(_Part, kw_only=True):
    """Orders of one pattern that a heckler cannot confuse, and how many there could be."""

    shown: list[int]
    orders: list[list[tuple[int, int]]]
    at_most: int
    trees: list[SearchTree] | None = None


class Counting(_Part, kw_only=True):
    """A face-down trick fails by counting at this deck, and so at every larger one."""

    deck: StoredInteger
    argument: str
    part: StoredInteger | None = None
    """For `triangles`, the size of a part in Razborov's graph, in millionths of a card."""
    theorem: str | None = None


class Squares(_Part, kw_only=True):
    """Weights for inequalities about free sets, whose sum fails at this deck."""

    deck: StoredInteger
    points: int
    capacity: list[StoredInteger]
    cliques: list[StoredInteger]
    forms: list[list[StoredInteger | None]]
    flags: dict[str, list[StoredInteger]] | None = None
    theorem: str | None = None


class Certificate(_Part, kw_only=True):
    """The evidence for a claim about a trick or another game."""

    trick: dict[str, Any] | None = None
    game: GameName | None = None
    claim: Literal["possible", "impossible", "limit", "cases"]
    general: bool = False
    """Whether the evidence is that of the general methods, which the reference checker reads."""
    served: StoredInteger | None = None
    flow: list[Flow] | None = None
    violator: Violator | None = None
    packings: list[HecklerProof] | None = None
    table: str | None = None
    """The name of a strategy file in the same folder."""
    counting: Counting | None = None
    squares: Squares | None = None
    construction: str | None = None
    face_up: "Certificate | None" = None
    cnf: str | None = None
    drat: str | None = None
    lower: StoredInteger | None = None
    upper: StoredInteger | None = None
    possible: "Certificate | None" = None
    impossible: "Certificate | None" = None
    cases: "list[Certificate] | None" = None
