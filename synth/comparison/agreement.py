"""Play several strategies on every hand, and count what each does and where they agree."""

from dataclasses import dataclass, field
from itertools import combinations
from math import comb, log2
from typing import Any, TypedDict

import numpy as np

from synth.model.ranking import Array, hands_of
from synth.model.strategy import Rows
from synth.model.trick_strategy import TrickStrategy
from synth.runtime.machine import in_parallel
from synth.runtime.watch import Watch
from synth.trick import Trick


class Measures(TypedDict, total=False):
    """A strategy's row of the comparison. A measure that does not apply is None."""

    name: str
    game: str
    """Only where it plays another game than the trick."""
    valid: bool | None
    check: str | None
    served: int | None
    max_deck: int | None
    displays_used: int | None
    hidden_places: list[int] | None
    size_bytes: int | None
    bits_passed: float | None
    note: str | None
    limit: int | None
    situations: int
    audience_choices: int
    sizes_that_work: list[list[int]]


class Difference(TypedDict):
    hand: list[int]
    a: list[int | None] | None
    b: list[int | None] | None


class Pair(TypedDict):
    a: str
    b: str
    same_hidden: int
    same_display: int
    first_difference: Difference | None


@dataclass
class Entry:
    """A strategy, and its row of the comparison."""

    row: Measures
    strategy: TrickStrategy
    hidden_places: Any = 0
    displays: list[Array] = field(default_factory=list)

    @property
    def shares_displays(self) -> bool:
        return (
            not self.row["valid"]
            or self.strategy.trick.face_down
            or self.strategy.trick.guesses > 1
        )


def play_together(trick: Trick, entries: list[Entry], watch: Watch) -> list[Pair]:
    """Fill in each entry's row, and return a row for each pair."""
    hands = hands_of(trick)
    pairs: list[Pair] = [
        {
            "a": a.row["name"],
            "b": b.row["name"],
            "same_hidden": 0,
            "same_display": 0,
            "first_difference": None,
        }
        for a, b in combinations(entries, 2)
    ]

    def play(block: tuple[int, Array]) -> tuple[list[Any], list[Any]]:
        watch.tick("comparing", block[0], hands.count)
        played = [entry.strategy.rows_of(*block) for entry in entries]
        alone = [
            _measure(trick, rows, e.shares_displays)
            for e, rows in zip(entries, played, strict=True)
        ]
        return alone, [_agree(trick, a, b) for a, b in combinations(played, 2)]

    for alone, together in in_parallel(play, hands.blocks(trick.slots) if entries else ()):
        for entry, (places, displays) in zip(entries, alone, strict=True):
            entry.hidden_places = entry.hidden_places + places
            entry.displays.append(displays)
        for pair, (same_hidden, same_display, difference) in zip(pairs, together, strict=True):
            pair["same_hidden"] += same_hidden
            pair["same_display"] += same_display
            pair["first_difference"] = pair["first_difference"] or difference
    for entry in entries:
        row = entry.row
        used = (
            len(_distinct(np.concatenate(entry.displays)))
            if entry.shares_displays
            else row["served"]
        )
        row |= {"hidden_places": entry.hidden_places.tolist(), "displays_used": used}
        if (
            row["served"] is None
            and row["check"] == "exhaustive"
            and not (trick.swaps or trick.face_down or trick.guesses > 1)
        ):
            row["served"] = used  # The magician can be right once for each display.
        row["bits_passed"] = round(_bits(trick), 2)
    return pairs


def _bits(trick: Trick) -> float:
    """What the magician learns: one of the answers that distinct shown cards leave open."""
    return log2(max(comb(trick.faces - trick.shown, trick.hidden), 1) * trick.secret)


def _distinct(keys: Array) -> Array:
    keys = np.sort(keys)
    return np.asarray(keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]])


def _readings(trick: Trick, rows: Rows) -> list[Array]:
    laid = (
        rows.show
        if trick.rotations == 1
        else rows.show + (trick.faces + 1) * rows.turns.astype(np.int64)
    )
    if trick.arrangement.unordered:
        return [np.sort(laid, axis=0)]
    _, *others = trick.arrangement.group(tuple(range(trick.places)))
    return [laid, *(laid[list(way)] for way in others)]


def _measure(trick: Trick, rows: Rows, list_displays: bool) -> tuple[Array, Array]:
    rows = rows if rows.served.all() else rows.select(rows.served)
    # Of equal cards, the hidden ones count as the lowest.
    places = [
        (rows.hand < card).sum(0) + (rows.hide[:i] == card).sum(0)
        for i, card in enumerate(rows.hide)
    ]
    counts = np.bincount(np.concatenate(places), minlength=trick.hand)[: trick.hand]
    if not list_displays:
        return counts, np.zeros(0, np.uint64)
    base = (trick.faces + 1) * trick.rotations | 1  # Odd, so that numbers past 64 bits stay apart.
    units = np.array([pow(base, place, 2**64) for place in range(trick.places)], np.uint64)
    keys = [units @ (laid + 1).astype(np.uint64) for laid in _readings(trick, rows)]
    return counts, _distinct(np.min(keys, axis=0))


def _agree(trick: Trick, a: Rows, b: Rows) -> tuple[int, int, Difference | None]:
    both, laid = a.served & b.served, _readings(trick, a)[0]
    same_hidden = both & (a.hide == b.hide).all(axis=0)
    same_display = both & np.any(
        [(laid == other).all(axis=0) for other in _readings(trick, b)], axis=0
    )
    differs = (a.served | b.served) & ~(same_display & same_hidden)
    difference: Difference | None = None
    if differs[row := int(differs.argmax())]:
        shows = [
            [None if c < 0 else c for c in r.show[:, row].tolist()] if r.served[row] else None
            for r in (a, b)
        ]
        difference = {"hand": a.hand[:, row].tolist(), "a": shows[0], "b": shows[1]}
    return int(np.count_nonzero(same_hidden)), int(np.count_nonzero(same_display)), difference
