"""The cells of a grid: the limit of a trick or a card game, or the verdict on a case of a game."""

from typing import Any, NamedTuple

from synth.rules.game import Verdict
from synth.words import as_integer, digits, grouped

NOTES = {
    "*": "* Every display is used.",
    "†": "† Some step was not checked.",
    "\N{EN DASH}": "A range is open.",
    "none": "None: no deck works.",
    "∞": "∞: every deck works.",
}
"""The note that goes under a table which has this mark in a cell."""


class LimitEntry(NamedTuple):
    """One cell: the bounds on the limit of one trick or card game."""

    options: dict[str, Any]
    """Those that are left out have their defaults."""
    lower: int | None = None
    """None if the options make no trick, and 0 if no deck is known to work."""
    upper: int | None = None
    tight: bool = False
    trusted: bool = False
    """Whether some step was not checked."""
    link: str | None = None
    unbounded: bool = False
    """Whether every deck works."""
    argument: dict[str, Any] | None = None
    """What the checker returned for each side."""

    @property
    def run_and_capacity(self) -> tuple[int, int] | None:
        """Give r and c, if both sides are proved from one capacity c, and one card hidden at r places."""
        sides = [
            (self.argument or {}).get(side, {}).get("even") for side in ("possible", "impossible")
        ]
        works, fails = sides
        if not (
            works and fails and works["hidden"] == 1 and works["capacity"] == fails["capacity"]
        ):
            return None
        run, capacity = len(works["places"]), as_integer(works["capacity"])
        return (run, capacity) if self.lower == run * capacity + works["hand"] - 1 else None

    @property
    def is_proved(self) -> bool:
        return self.lower is not None and self.lower == self.upper and not self.trusted

    def text(self) -> str:
        """Write the cell for people, with the marks that NOTES explains."""
        if self.lower is None:
            return ""
        if self.unbounded:
            text = "∞"
        elif self.upper is None:
            text = f"≥{grouped(self.lower)}"
        elif self.lower != self.upper:
            text = f"{grouped(self.lower)}\N{EN DASH}{grouped(self.upper)}"
        else:
            text = grouped(self.lower) if self.lower else "none"
        if self.tight:
            text += "*"
        if self.trusted:
            text += "†"
        return text

    def plain_text(self) -> str:
        """Write the cell for a spreadsheet, in which a proved limit is a bare number."""
        if self.lower is None:
            return ""
        text = digits(self.lower)
        if self.unbounded:
            text = "unbounded"
        elif self.upper is None:
            text += ".."
        elif self.lower != self.upper:
            text += f"..{digits(self.upper)}"
        if self.trusted:
            text += " unchecked"
        return text

    @property
    def is_empty(self) -> bool:
        return self.lower is None

    @property
    def term(self) -> str | None:
        """The cell as a term of an integer sequence, if it is proved."""
        return self.plain_text() if self.is_proved else None

    @property
    def how_much_is_known(self) -> tuple[int, ...]:
        """Ranks the entries for one cell, of which there are several under several seeds."""
        return self.is_proved or self.unbounded, self.lower or 0, self.upper is not None


class VerdictEntry(NamedTuple):
    """One cell: the verdict on one case of a game. It offers a table what a LimitEntry does."""

    options: dict[str, Any]
    verdict: Verdict | None = None
    """None if the settings make no game."""
    trusted: bool = False
    link: str | None = None

    def text(self) -> str:
        return f"{self.verdict}†" if self.trusted else self.plain_text()

    def plain_text(self) -> str:
        if self.verdict is None:
            return ""
        return f"{self.verdict} unchecked" if self.trusted else str(self.verdict)

    @property
    def is_empty(self) -> bool:
        return self.verdict is None

    @property
    def term(self) -> str | None:
        """1 if the case is proved possible, and 0 if it is proved impossible."""
        if self.trusted or self.verdict in (None, Verdict.UNKNOWN):
            return None
        return "1" if self.verdict == Verdict.POSSIBLE else "0"

    @property
    def how_much_is_known(self) -> tuple[int, ...]:
        return self.term is not None, self.verdict not in (None, Verdict.UNKNOWN)


Entry = LimitEntry | VerdictEntry
