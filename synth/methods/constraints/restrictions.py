"""The options of `solve` that restrict the family of strategies, and which of them go together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.runtime.watch import Watch
from synth.strategies.cards import Conventions
from synth.trick import Trick
from synth.words import unknown

if TYPE_CHECKING:
    from synth.files.sources import Source
    from synth.methods.constraints.decide import Demands

_NOT_WITH = {
    "symmetry": "hide partial pin forbid near balanced dimacs face_down",
    "pin": "swaps partial face_down",
    "forbid": "swaps partial face_down",
    "near": "swaps partial face_down",
    "balanced": "swaps partial face_down copies chooser",
    "dimacs": "swaps",
    "partial": "face_down",
}


@dataclass(frozen=True)
class Restrictions:
    symmetry: str | None
    pin: Sequence[str]
    forbid: Sequence[str]
    near: "Source | None"
    balanced: bool

    @property
    def constrained(self) -> bool:
        return bool(self.pin or self.forbid or self.near or self.balanced)

    def check(self, trick: Trick, engine: str, **others: object) -> None:
        if self.symmetry not in (None, "cyclic"):
            raise unknown("symmetry", self.symmetry, ["cyclic"])
        used = {name for name, value in (vars(self) | others | trick.variants()).items() if value}
        for name, rivals in _NOT_WITH.items():
            for rival in rivals.split():
                if {name, rival} <= used:
                    raise SynthError(f"--{name} is not supported with --{rival.replace('_', '-')}")
        able = "cpsat" if self.balanced else "ortools"
        if self.near and engine not in ("auto", able):
            raise SynthError(f"--near needs the {able} engine here, not {engine}")

    def demands(self, trick: Trick, conventions: Conventions, watch: Watch) -> "Demands":
        from synth.check.rows import RowChecker
        from synth.files.sources import resolve_for
        from synth.files.tables import tabulate
        from synth.methods.constraints.decide import Demands
        from synth.methods.constraints.pins import read_constraints
        from synth.model.table import Table

        constraints = read_constraints("pin", self.pin, trick, conventions)
        constraints += read_constraints("forbid", self.forbid, trick, conventions)
        near = None
        if self.near is not None:
            near = resolve_for(self.near, trick, conventions, watch, lenient=True)
            # Rows are matched up by their hands, so the deck and the places may differ.
            if replace(near.trick, deck=trick.deck, hide=trick.hide) != trick:
                raise SynthError(f"--near {self.near} is for another trick: {near.trick}")
            if type(near) is not Table or near.trick != trick:
                near = tabulate(RowChecker(trick, "row", lenient=True), near.rows())
        return Demands(constraints, near if isinstance(near, Table) else None, self.balanced)
