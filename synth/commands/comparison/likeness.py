"""Which strategies are the same, up to the orders or up to a relabelling of the cards.

Finding a relabelling is a problem of isomorphism, and is solved in the usual way. Each card gets a
colour that sums up how the table uses it, and a relabelling must keep the colours. Where several
cards have one colour, one of them is marked, each possible image is tried, and the colours are
refined again. Colours are hashes and only guide the search: its result is tried on every row.
"""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from synth.check.forms import Rows
from synth.model.ranking import Array, scrambled
from synth.model.trick_strategy import TrickStrategy
from synth.rules.hands import DOWN
from synth.rules.trick import Trick
from synth.runtime.watch import Watch

MOST_ROWS = 2 * 10**6
"""The most rows that all the strategies may have together."""

SENSES = (
    # What may differ; whether the orders must agree; whether the cards may be relabelled.
    ("nothing", True, False),
    ("orders", False, False),
    ("relabelling", True, True),
    ("relabelling and orders", False, True),
)
"""The senses in which two strategies can be alike, the closest first."""


class Likeness(TypedDict):
    """`b` is `a`, once each card c of `a` is called `relabelling[c]`."""

    a: str
    b: str
    up_to: str
    relabelling: list[int] | None


class _Lines:
    """A table in a form that does not depend on the order of its rows, or on how they are read.

    A line is a row with one reading of its display: the cards on the table, then those of the hand,
    then the hidden ones. Each card has a role there, which is a number. On the table the role is
    negative, and gives the place and the turn. Elsewhere it gives the secret, and says whether the
    card is hidden. `cards` and `roles` have a column for each line.

    Arrays of colours and labels have an entry for each face, and a last one, at index DOWN.
    """

    def __init__(self, trick: Trick, rows: Rows, ordered: bool) -> None:
        """Unless `ordered`, forget what lies on the table, so that only the hidden cards count."""
        show = rows.show if ordered else np.full_like(rows.show, DOWN)
        turns = rows.turns.astype(int) if ordered else np.zeros(rows.turns.shape, int)
        if ordered and not trick.arrangement.unordered:
            readings = [list(way) for way in trick.arrangement.group(tuple(range(trick.places)))]
            places = np.arange(trick.places)[:, None]
        else:
            readings = [list(range(trick.places))]
            places = np.zeros((trick.places, 1), int)
        is_hidden = np.repeat([0, 1], [trick.hand, trick.hidden])[:, None]

        cards = []
        roles = []
        for reading in readings:
            # The whole hand is listed, since face down it holds more than is shown or hidden.
            cards.append(np.vstack([show[reading], rows.hand, rows.hide]))
            on_table = -1 - places - trick.places * turns[reading]
            roles.append(np.vstack([on_table, is_hidden + 2 * rows.secret]))
        self.cards = np.hstack(cards)
        self.roles = np.hstack(roles)
        self.faces = trick.faces
        self._hashed_roles = scrambled(self.roles.astype(np.uint64))
        self._marked: dict[tuple[bytes, int], Array] = {}
        # At first the cards of the deck have one colour. The joker and DOWN each have their own.
        first_colours = np.maximum(np.arange(trick.faces + 1), trick.deck - 1)
        self.colours = self._refined(first_colours.astype(np.uint64))

    def _refined(self, colours: Array) -> Array:
        """Colour each card by the lines that it is in and its roles there, until no class splits."""
        while True:
            line_colours = scrambled(
                scrambled(colours[self.cards] + self._hashed_roles).sum(axis=0)
            )
            appearances = scrambled(line_colours + self._hashed_roles)
            finer = scrambled(colours)
            np.add.at(finer, self.cards.ravel(), appearances.ravel())
            if len(np.unique(finer)) <= len(np.unique(colours)):
                return finer
            colours = finer

    def marked(self, colours: Array, card: int) -> Array:
        """Give one card a colour of its own, and refine. Many pairs of strategies ask the same."""
        key = (colours.tobytes(), card)
        if key not in self._marked:
            is_marked = np.arange(len(colours)) == card
            self._marked[key] = self._refined(colours + is_marked)
        return self._marked[key]

    def becomes(self, other: "_Lines", label: Array) -> bool:
        """Whether calling each card c `label[c]` turns these lines into the other's."""
        return np.array_equal(self._sorted(label), other._sorted(np.arange(len(label))))

    def _sorted(self, label: Array) -> Array:
        lines = np.sort(self.roles * (self.faces + 1) + label[self.cards], axis=0)
        return np.asarray(lines[:, np.lexsort(lines)])


def find_likenesses(
    trick: Trick, named: Sequence[tuple[str, TrickStrategy]], watch: Watch
) -> list[Likeness]:
    """For each strategy that is like an earlier one, give the closest sense and the first such."""
    earlier: list[tuple[str, dict[bool, _Lines]]] = []
    found = []
    for name, strategy in named:
        watch.tick("looking for relabellings", len(earlier), len(named))
        rows = _all_rows(strategy)
        lines = {ordered: _Lines(trick, rows, ordered) for ordered in (True, False)}
        if likeness := _closest_likeness(name, lines, earlier, watch):
            found.append(likeness)
        earlier.append((name, lines))
    return found


def _all_rows(strategy: TrickStrategy) -> Rows:
    blocks = list(strategy.blocks())
    fields = ("hand", "show", "hide", "turns", "secret", "served")
    return Rows(*(np.hstack([getattr(block, name) for block in blocks]) for name in fields))


def _closest_likeness(
    name: str,
    lines: dict[bool, _Lines],
    earlier: list[tuple[str, dict[bool, _Lines]]],
    watch: Watch,
) -> Likeness | None:
    for sense, ordered, may_relabel in SENSES:
        b = lines[ordered]
        for earlier_name, earlier_lines in earlier:
            a = earlier_lines[ordered]
            if may_relabel:
                label = _relabelling(a, b, a.colours, b.colours, watch)
                if label is not None:
                    relabelling = label[: a.faces].tolist()
                    return Likeness(a=earlier_name, b=name, up_to=sense, relabelling=relabelling)
            elif np.array_equal(a.colours, b.colours) and a.becomes(b, np.arange(a.faces + 1)):
                return Likeness(a=earlier_name, b=name, up_to=sense, relabelling=None)
    return None


def _relabelling(
    a: _Lines, b: _Lines, a_colours: Array, b_colours: Array, watch: Watch
) -> Array | None:
    """Find a relabelling that keeps these colours and turns `a` into `b`, if there is one."""
    watch.tick("looking for relabellings")
    if not np.array_equal(np.sort(a_colours), np.sort(b_colours)):
        return None
    label = np.empty(len(a_colours), int)
    label[a_colours.argsort(kind="stable")] = b_colours.argsort(kind="stable")
    if a.becomes(b, label):
        return label
    tied = [card for card in range(a.faces) if (a_colours == a_colours[card]).sum() > 1]
    if not tied:
        return None
    card = tied[0]
    for image in np.flatnonzero(b_colours == a_colours[card]).tolist():
        found = _relabelling(a, b, a.marked(a_colours, card), b.marked(b_colours, image), watch)
        if found is not None:
            return found
    return None
