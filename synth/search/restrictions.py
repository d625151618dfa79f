"""The options of `solve` that restrict the family of strategies, and which of them go together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from synth.errors import SynthError
from synth.rules.game import Game
from synth.rules.support import HECKLER, ONE_ROW_A_DISPLAY, has_fast_methods, known
from synth.rules.trick import as_trick
from synth.strategies.cards import Conventions
from synth.words import flag, unknown

Pin = str | tuple[Any, Any]
"""A situation and a move, as in "0 1 2: 1 0" or ((0, 1, 2), (1, 0))."""

_PINS = {"pin", "forbid"}
_FOR_ANY_GAME = _PINS | {"symmetry", "near"}
_ON_ANY_ROWS = ONE_ROW_A_DISPLAY | _PINS | {"near", "balanced", "dimacs"}
_GOES_WITH = {
    "symmetry": (ONE_ROW_A_DISPLAY - known("hide", "jokers")) | HECKLER | known("guesses") | _PINS,
    "pin": _ON_ANY_ROWS | {"symmetry"},
    "forbid": _ON_ANY_ROWS | {"symmetry"},
    "near": _ON_ANY_ROWS,
    "balanced": _ON_ANY_ROWS - known("chooser", "copies", "jokers"),
    "dimacs": _ON_ANY_ROWS | known("guesses", "face_down") | {"partial"},
}
"""For each option, the variants and the other options of `solve` with which it can be used."""


@dataclass(frozen=True)
class Restrictions:
    """What the user asks of a strategy, as it was typed. By default, nothing."""

    symmetry: str | None = None
    pin: Sequence[Pin] = ()
    forbid: Sequence[Pin] = ()
    conventions: Conventions = field(default_factory=Conventions)
    """How the cards in pins and in `near` are named."""
    near: Any = None
    """A source of a strategy, which is to be changed as little as possible."""
    balanced: bool = False

    @property
    def constrained(self) -> bool:
        """Whether anything but a symmetry is asked."""
        return bool(self.pin or self.forbid or self.near is not None or self.balanced)

    def __bool__(self) -> bool:
        return bool(self.symmetry) or self.constrained

    def check(self, game: Game, engine: str, **other_options: object) -> None:
        """Refuse options that do not go together, or with this game or engine."""
        if self.symmetry not in (None, "cyclic"):
            raise unknown("symmetry", self.symmetry, ["cyclic"])
        options = vars(self) | other_options
        asked = {name for name, value in options.items() if value and name != "conventions"}
        trick = as_trick(game)
        in_use = asked.union(trick.variants() if trick else ())
        for name in sorted(asked & _GOES_WITH.keys()):
            rivals = in_use - _GOES_WITH[name] - {name}
            if rivals:
                raise SynthError(f"{flag(name)} is not supported with {flag(min(rivals))}")
            is_for_any_game = name in _FOR_ANY_GAME and (name == "symmetry" or not trick)
            if not (is_for_any_game or has_fast_methods(game)):
                raise SynthError(f"{flag(name)} is not supported with this game")
        able_engine = "cpsat" if self.balanced else "ortools"
        if self.near and engine not in ("auto", able_engine):
            raise SynthError(f"--near needs the {able_engine} engine here, not {engine}")
