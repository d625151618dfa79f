"""The options of `solve` that restrict the family of strategies, and which of them go together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.game import Game
from synth.hands import Display
from synth.methods import is_fast
from synth.runtime.watch import Watch
from synth.strategies.cards import Conventions
from synth.trick import Trick, as_trick
from synth.words import flag, unknown

if TYPE_CHECKING:
    from synth.files.sources import Source
    from synth.methods.constraints.decide import Demands
    from synth.methods.constraints.pins import Constraint

Pin = str | tuple[Sequence[int], Sequence[int | None] | Display]
_SETS = "hidden layout rotations secret"
_ROWS = f"{_SETS} chooser copies jokers hide pin forbid near balanced dimacs"
_GOES_WITH = {
    "symmetry": f"{_SETS} chooser copies swaps swap_kind guesses pin forbid",
    "pin": f"{_ROWS} symmetry",
    "forbid": f"{_ROWS} symmetry",
    "near": _ROWS,
    "balanced": f"{_SETS} hide pin forbid near dimacs",
    "dimacs": f"{_ROWS} guesses face_down partial",
}


@dataclass(frozen=True)
class Restrictions:
    symmetry: str | None
    pin: Sequence[Pin]
    forbid: Sequence[Pin]
    conventions: Conventions
    near: "Source | None" = None
    balanced: bool = False

    @property
    def constrained(self) -> bool:
        return bool(self.pin or self.forbid or self.near is not None or self.balanced)

    def check(self, game: Game, engine: str, **others: object) -> None:
        if self.symmetry not in (None, "cyclic"):
            raise unknown("symmetry", self.symmetry, ["cyclic"])
        trick = as_trick(game)
        asked = {name for name, value in (vars(self) | others).items() if value} - {"conventions"}
        used = asked | (trick.variants().keys() if trick else set())
        for name in sorted(asked & _GOES_WITH.keys()):
            for rival in sorted(used - {name, *_GOES_WITH[name].split()}):
                raise SynthError(f"{flag(name)} is not supported with {flag(rival)}")
            if name != "symmetry" and not is_fast(game):
                raise SynthError(f"{flag(name)} is not supported with this game")
        able = "cpsat" if self.balanced else "ortools"
        if self.near and engine not in ("auto", able):
            raise SynthError(f"--near needs the {able} engine here, not {engine}")

    def constraints(self, trick: Trick) -> list["Constraint"]:
        from synth.methods.constraints.pins import read_constraints

        kinds = (("pin", self.pin), ("forbid", self.forbid))
        return [
            c for kind, rows in kinds for c in read_constraints(kind, rows, trick, self.conventions)
        ]

    def demands(self, trick: Trick, watch: Watch) -> "Demands":
        from synth.check.rows import RowChecker
        from synth.files.sources import resolve_for
        from synth.files.tables import tabulate
        from synth.methods.constraints.decide import Demands
        from synth.model.table import Table

        near = None
        if self.near is not None:
            near = resolve_for(self.near, trick, self.conventions, watch, lenient=True)
            # Rows are matched up by their hands, so the deck and the places may differ.
            if replace(near.trick, deck=trick.deck, hide=trick.hide) != trick:
                raise SynthError(f"--near {self.near} is for another trick: {near.trick}")
            if type(near) is not Table or near.trick != trick:
                near = tabulate(RowChecker(trick, "row", lenient=True), near.blocks())
        return Demands(
            self.constraints(trick), near if isinstance(near, Table) else None, self.balanced
        )
