"""Certificates: evidence for a claim, as the plain data that is written to a file.

Each kind of certificate is a class, which knows its keys in docs/formats.md and can put its
argument into words. The kinds here serve every method. The others lie with the method that finds
them. None of this is trusted: the checker reads only the JSON.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import msgspec

from synth.rules.about import About, situation_noun
from synth.rules.game import Game
from synth.rules.trick import as_trick
from synth.words import plural, spell

Keys = dict[str, Any]
"""Some keys of a certificate's file. One whose value is None is left out of it."""


class CertificateObject(msgspec.Struct, omit_defaults=True, kw_only=True):
    """An object inside a certificate's file."""


@dataclass(frozen=True, kw_only=True)
class Certificate(ABC):
    """The evidence for a claim about a trick or another game."""

    about: About
    files: Mapping[str, str] = field(default_factory=dict)
    """The names of the files that lie beside it, by their keys."""
    claim: ClassVar[str]

    @abstractmethod
    def evidence(self) -> Keys:
        """The keys that this kind of certificate adds to the game and the claim."""

    def explain(self, game: Game, situations: int | None) -> list[str]:
        """Put the argument into sentences. `situations` is how many the game has, if known."""
        return []

    def grounds(self, sentences: list[str]) -> str:
        """Pick from those what `limit` quotes as the reason for the verdict."""
        return sentences[-1] if sentences else ""

    def explain_in_full(self, game: Game) -> list[str]:
        """Write out the whole argument, for `--explain`, if there is more than `explain` says."""
        return []

    def to_json(self) -> Keys:
        keys = {**self.about, "claim": self.claim, **self.evidence(), **self.files}
        return {key: _as_json(value) for key, value in keys.items() if value is not None}


def _as_json(value: Any) -> Any:
    if isinstance(value, Certificate):
        return value.to_json()
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    return msgspec.to_builtins(value)


class Violator(CertificateObject, kw_only=True):
    """The key `violator`: two counts, and one of three ways to say which situations are meant."""

    hands: int
    displays: int
    orbits: list[list[int]] | None = None
    shown_sets: list[tuple[int, int]] | None = None
    needs: int | None = None
    situations: list[Any] | None = None


@dataclass(frozen=True, kw_only=True)
class HallViolator(Certificate):
    """Some situations need more displays than they can use between them.

    Each subclass has its own way to say which situations they are.
    """

    hands: int
    """How many situations there are in the violator."""
    displays: int
    """How many displays they can use, each counted once for every guess."""
    claim = "impossible"

    def size(self) -> Keys:
        """The figures that the key `violator` states."""
        return {"hands": self.hands, "displays": self.displays}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        which = "all " if self.hands == situations else self._which()
        if game.guesses > 1:
            room = "guesses"
        elif as_trick(game):
            room = "displays"
        else:
            room = "sights"
        return [
            f"Hall violator: {which}{plural(self.hands, situation_noun(game))} can use only "
            f"{spell(self.displays)} {room} between them, "
            f"which is {spell(self.hands - self.displays)} too few."
        ]

    def _which(self) -> str:
        """The words that say which situations are meant, where that can be said briefly."""
        return ""


@dataclass(frozen=True, kw_only=True)
class SolversProof(Certificate):
    """A SAT solver's proof, in the format DRAT, that the game's formula has no solution.

    Until the two files are saved, their names are their keys in `Decision.attachments`.
    """

    claim = "impossible"

    def evidence(self) -> Keys:
        return {"cnf": "cnf", "drat": "drat"}


@dataclass(frozen=True, kw_only=True)
class SavedStrategy(Certificate):
    """A strategy is its own evidence. Once it is saved, its file is the `table`."""

    claim = "possible"

    def evidence(self) -> Keys:
        return {}


@dataclass(frozen=True, kw_only=True)
class LimitCertificate(Certificate):
    """The deck `lower` has a strategy, and the deck after `upper` has none."""

    lower: int | None
    upper: int | None
    possible: Certificate | None
    impossible: Certificate | None
    unbounded: bool = False
    """Whether the strategy for `lower` is one for every deck."""
    claim = "limit"

    def evidence(self) -> Keys:
        return {
            "lower": self.lower,
            "upper": self.upper,
            "unbounded": self.unbounded or None,
            "possible": self.possible,
            "impossible": self.impossible,
        }


@dataclass(frozen=True, kw_only=True)
class CaseList(Certificate):
    """A certificate for each choice of a game's settings that was settled."""

    cases: list[Certificate]
    claim = "cases"

    def evidence(self) -> Keys:
        return {"cases": self.cases}
