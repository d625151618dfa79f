"""Which strategies are the same, up to the orders or up to a relabelling of the cards."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from synth.model.ranking import Array
from synth.model.strategy import Rows
from synth.model.trick_strategy import TrickStrategy
from synth.runtime.watch import Watch
from synth.trick import Trick

MOST_ROWS = 2 * 10**6
"""Of all the strategies together."""


class Likeness(TypedDict):
    """`b` is `a`, once each card c of `a` is called `relabelling[c]`."""

    a: str
    b: str
    up_to: str
    relabelling: list[int] | None


def _mix(numbers: Array) -> Array:
    for _ in range(2):
        numbers = (numbers ^ numbers >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(
            1
        )
    return numbers


class _Shape:
    """A table as lines of cards, in which each card has a role. A reading of a display is a line."""

    def __init__(self, trick: Trick, rows: Rows, ordered: bool) -> None:
        places = tuple(range(trick.places))
        placed = ordered and not trick.arrangement.unordered
        ways = list(map(list, trick.arrangement.group(places))) if placed else [list(places)]
        # Face down, the hand holds more than the display and the hidden card.
        rest = np.vstack([rows.hand, rows.hide])
        self.cards = np.hstack(
            [np.vstack([rows.show[way] if ordered else rows.show * 0 - 1, rest]) for way in ways]
        )
        seats, turns = np.arange(trick.places)[:, None] * placed, rows.turns.astype(int) * ordered
        others = np.repeat([0, 1], [trick.hand, trick.hidden])[:, None] + 2 * rows.secret
        self.roles = np.hstack(
            [np.vstack([-1 - seats - trick.places * turns[way], others]) for way in ways]
        )
        self.hashed, self.faces = _mix(self.roles.astype(np.uint64)), trick.faces
        self.known: dict[tuple[bytes, int], Array] = {}
        self.colours = self.refined(
            np.arange(self.faces + 1).clip(trick.deck - 1).astype(np.uint64)
        )

    def refined(self, colours: Array) -> Array:
        """Colour each card by the lines that it is in, until no class splits. The last is "face down"."""
        while True:
            parts, finer = _mix(colours[self.cards] + self.hashed), _mix(colours)
            np.add.at(
                finer, self.cards.ravel(), _mix(_mix(parts.sum(axis=0)) + self.hashed).ravel()
            )
            if len(np.unique(finer)) <= len(np.unique(colours)):
                return finer
            colours = finer

    def marked(self, colours: Array, card: int) -> Array:
        """Refined with one card set apart. Every pair of strategies asks for the same ones."""
        if (key := (colours.tobytes(), card)) not in self.known:
            self.known[key] = self.refined(colours + (np.arange(len(colours)) == card))
        return self.known[key]

    def lines(self, label: Array) -> Array:
        lines = np.sort(self.roles * (self.faces + 1) + label[self.cards], axis=0)
        return np.asarray(lines[:, np.lexsort(lines)])


def _relabelling(a: _Shape, b: _Shape, ours: Array, theirs: Array, watch: Watch) -> Array | None:
    """Colours only guide this. What it returns has been tried on every row."""
    watch.tick("looking for relabellings")
    if not np.array_equal(np.sort(ours), np.sort(theirs)):
        return None
    label = np.empty(len(ours), int)
    label[ours.argsort(kind="stable")] = theirs.argsort(kind="stable")
    if np.array_equal(a.lines(label), b.lines(np.arange(len(ours)))):
        return label
    tied = [card for card in range(a.faces) if (ours == ours[card]).sum() > 1][:1]
    for card in tied:
        for image in np.flatnonzero(theirs == ours[card]).tolist():
            found = _relabelling(a, b, a.marked(ours, card), b.marked(theirs, image), watch)
            if found is not None:
                return found
    return None


def find_likenesses(
    trick: Trick, named: Sequence[tuple[str, TrickStrategy]], watch: Watch
) -> list[Likeness]:
    """Each strategy that is like an earlier one, in the closest sense, with the first such."""
    shapes, found, same = list[dict[bool, _Shape]](), list[Likeness](), np.arange(trick.faces + 1)
    for _, strategy in named:
        watch.tick("looking for relabellings", len(shapes), len(named))
        rows = Rows(
            *map(
                np.hstack,
                zip(*(list(vars(b).values())[:6] for b in strategy.blocks()), strict=True),
            )
        )
        shapes.append({ordered: _Shape(trick, rows, ordered) for ordered in (True, False)})

    def link(a: _Shape, b: _Shape, relabel: bool) -> Array | None:
        if relabel:
            return _relabelling(a, b, a.colours, b.colours, watch)
        equal = np.array_equal(a.colours, b.colours) and np.array_equal(
            a.lines(same), b.lines(same)
        )
        return same if equal else None

    senses = {
        "nothing": (True, False),
        "orders": (False, False),
        "relabelling": (True, True),
        "relabelling and orders": (False, True),
    }
    for b, (name, _) in enumerate(named):
        links = (
            (a, sense, link(shapes[a][ordered], shapes[b][ordered], relabel))
            for sense, (ordered, relabel) in senses.items()
            for a in range(b)
        )
        for a, sense, label in (each for each in links if each[2] is not None):
            relabelling = None if label is None or label is same else label[:-1].tolist()
            found.append({"a": named[a][0], "b": name, "up_to": sense, "relabelling": relabelling})
            break
    return found
