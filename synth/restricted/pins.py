"""Pins and forbidden rows: read them, and build the graph that obeys them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import Any

import numpy as np

from synth.check.constraints import RowDemand
from synth.errors import SynthError, TooLargeError
from synth.files.notation import Notation
from synth.files.typed_cards import as_display, as_situation, read_line
from synth.hands import DOWN, Cards, Display, Order, Situation, as_order
from synth.methods.restrictions import Pin, Restrictions
from synth.model.build import usable_graph
from synth.model.capacity import Capacities
from synth.model.graph import NOWHERE, ListedGraph
from synth.model.matching import turns_in_queue
from synth.model.ranking import Array, shown_sets_of
from synth.model.table import row_of
from synth.runtime.machine import require_memory
from synth.strategies.cards import Conventions
from synth.trick import Trick
from synth.words import plural

MOST_ORDERS = 10**6


@dataclass(frozen=True)
class Constraint:
    """A situation that must (`pin`) or must not (`forbid`) get a display, or else hide some cards."""

    kind: str
    text: str
    situation: Situation
    laid: Order
    hide: Cards = ()

    def allows(self, trick: Trick, hide: Cards, laid: Order | None = None) -> bool:
        """None stands for a display that no constraint names."""
        same = hide == self.hide if self.hide else laid == trick.as_seen(self.laid)
        return same == (self.kind == "pin")


def as_checked(constraints: Iterable[Constraint]) -> list[RowDemand]:
    return [RowDemand(c.kind == "pin", c.situation, c.laid, c.hide) for c in constraints]


def _as_texts(kind: str, lines: Any, notation: Notation) -> Iterator[str]:
    """A row may also be a pair of a hand and a display, each in text or in numbers from 0."""

    def is_cards(cards: Any) -> bool:
        numbers = isinstance(cards, Iterable) and all(
            c is None or hasattr(c, "__index__") for c in cards
        )
        return numbers or isinstance(cards, Display)

    def spelled(cards: Any) -> str:
        if isinstance(cards, str):
            return cards
        if not is_cards(cards):
            raise SynthError(f"{kind}: expected cards, not {cards!r:.60}")
        show, turns = cards if isinstance(cards, Display) else (cards, ())
        return notation.cards([None if card is None else int(card) for card in show], turns)

    rows = (
        [lines]
        if isinstance(lines, str)
        else list(lines.items() if isinstance(lines, Mapping) else lines)
    )
    for row in [rows] if rows and is_cards(rows[0]) else rows:
        if not isinstance(row, str) and not (isinstance(row, Sequence) and len(row) == 2):
            raise SynthError(f"{kind}: a row is a hand and a display, not {row!r:.60}")
        yield row if isinstance(row, str) else ": ".join(map(spelled, row))


def read_constraints(
    kind: str, lines: Iterable[Pin], trick: Trick, conventions: Conventions
) -> list[Constraint]:
    found = []
    for text in _as_texts(kind, lines, Notation.of(trick, conventions)):
        try:
            hand, colon, show = text.partition(":")
            if not colon:
                raise SynthError(
                    'write the hand, a colon and the display, as in "0 1 2: 1 0" or "0 1 2: hide 1"'
                )
            typed, notation = read_line(hand, trick, conventions)
            situation = as_situation(typed, trick, notation)
            show, hides = re.subn(r"(?i)^\s*hide\b", "", show)
            given = read_line(show, trick, conventions)[0]
            cards = [card for card in given.cards if card is not None]
            if hides and not len(cards) == len(given.cards) == trick.hidden:
                raise SynthError(f"this trick hides {plural(trick.hidden, 'card')}")
            laid = () if hides else as_order(as_display(given, trick, notation))
            if not Counter(cards) <= Counter(situation.hand):
                raise SynthError(
                    f"{'that' if hides else 'the display'} has a card from outside the hand"
                )
            row_of(trick, situation)
        except SynthError as error:
            raise SynthError(f"--{kind} {text.strip()!r:.80}: {error}") from None
        found.append(Constraint(kind, text.strip(), situation, laid, tuple(sorted(cards)) * hides))
    return found


def constraints_in(restrictions: Restrictions, trick: Trick) -> list[Constraint]:
    """Read the pins, and then the forbidden rows."""
    conventions = restrictions.conventions
    return [
        *read_constraints("pin", restrictions.pin, trick, conventions),
        *read_constraints("forbid", restrictions.forbid, trick, conventions),
    ]


class Space:
    """A trick's graph written out, and the numbering of each shown set's orders."""

    def __init__(self, capacities: Capacities) -> None:
        self.trick, self.capacities = capacities.trick, capacities
        self.graph = usable_graph(capacities).listed()
        self._numbers = cache(self._number_orders)

    def _number_orders(self, shape: tuple[int, ...]) -> dict[Order, int]:
        listed = islice(self.capacities.orders(shape), MOST_ORDERS + 1)
        numbers = {order: number for number, order in enumerate(listed)}
        if len(numbers) > MOST_ORDERS:
            raise TooLargeError(
                f"too large: a shown set has over {MOST_ORDERS:,} orders to tell apart"
            )
        return numbers

    def locate(self, order: Order) -> tuple[int, int]:
        """A display's shown set, and the number of its order."""
        shown = sorted(card for card, _ in order if card != DOWN)
        face = {DOWN: DOWN} | {card: number for number, card in enumerate(sorted(set(shown)))}
        lowest = self.trick.as_seen(tuple((face[card], turn) for card, turn in order))
        return shown_sets_of(self.trick).rank(shown), self._numbers(
            tuple(map(face.__getitem__, shown))
        )[lowest]


class Constrained:
    """The graph in which each display that a constraint names is a node of its own."""

    def __init__(self, space: Space, constraints: Sequence[Constraint]) -> None:
        self.space, self.constraints, free = space, constraints, space.graph
        self.rows = [row_of(space.trick, c.situation) for c in constraints]
        displays = [space.locate(c.laid) for c in constraints if c.laid]
        self.node_of = {d: len(free.capacity) + n for n, d in enumerate(sorted(set(displays)))}
        dead_end = len(free.capacity) + len(self.node_of)
        self.nodes = [
            self.node_of[space.locate(c.laid)] if c.laid else dead_end for c in constraints
        ]
        self.named = np.array(list(self.node_of), np.int64).reshape(-1, 2)
        """For each such node, its shown set and its order."""
        pooled = free.capacity - np.bincount(self.named[:, 0], minlength=len(free.capacity))
        capacity = np.concatenate([pooled, np.ones(len(self.named), int), [0]])
        self.graph = ListedGraph(self._connect(dead_end), capacity)
        self._rule_out_hidings(dead_end)

    def _connect(self, dead_end: int) -> Array:
        free = self.space.graph
        pins: dict[int, set[int]] = defaultdict(set)
        banned: dict[int, set[int]] = defaultdict(set)
        for constraint, row, node in zip(self.constraints, self.rows, self.nodes, strict=True):
            if constraint.laid:
                (pins if constraint.kind == "pin" else banned)[row].add(node)
        unpinned = set(self.nodes).difference(*pins.values())
        in_set: dict[int, list[int]] = defaultdict(list)
        extra: dict[int, list[int]] = defaultdict(list)
        for (shown, _), node in self.node_of.items():
            in_set[shown] += [node] * (node in unpinned)
        open_sets = [shown for shown, nodes in in_set.items() if nodes]
        for row, option in np.argwhere(np.isin(free.ends, open_sets)).tolist():
            extra[row] += [
                node for node in in_set[free.ends[row, option]] if node not in banned[row]
            ]
        for row, nodes in pins.items():
            node = min(nodes)
            allowed = (
                self.named[node - len(free.capacity), 0] in free.ends[row]
                and node not in banned[row]
            )
            extra[row] = [node if allowed and len(nodes) == 1 else dead_end]
        width = free.width + max(map(len, extra.values()), default=0)
        require_memory(
            16 * free.rows * width, f"a graph of {free.rows:,} rows with {width} options each"
        )
        ends = np.full((free.rows, width), NOWHERE, np.int32)
        ends[:, : free.width] = free.ends
        ends[list(pins)] = NOWHERE
        for row, nodes_open in extra.items():
            ends[row, free.width : free.width + len(nodes_open)] = nodes_open
        return ends

    def _rule_out_hidings(self, dead_end: int) -> None:
        ends, sets = self.graph.ends, shown_sets_of(self.space.trick)
        for constraint, row in zip(self.constraints, self.rows, strict=True):
            if constraint.hide:
                left = Counter(constraint.situation.hand) - Counter(constraint.hide)
                leads_there = self._set_of[ends[row]] == sets.rank(sorted(left.elements()))
                ends[row, leads_there != (constraint.kind == "pin")] = NOWHERE
                if (ends[row] == NOWHERE).all():
                    ends[row, 0] = dead_end

    @cached_property
    def _set_of(self) -> Array:
        return np.concatenate(
            [np.arange(len(self.space.graph.capacity)), self.named[:, 0], [NOWHERE]]
        )

    def options(self, rows: Array, nodes: Array) -> Array:
        """The trick's own option behind each of these edges."""
        sets = self._set_of[nodes]
        return np.asarray((self.space.graph.ends[rows] == sets[:, None]).argmax(axis=1))

    def codes(self, nodes: Array, kept: Array | None = None) -> Array:
        """Codes for the trick's graph, from each row's node and any order (else -1) that it keeps."""
        free = self.space.graph
        rows = np.flatnonzero(nodes != NOWHERE)
        nodes, options = nodes[rows], self.options(rows, nodes[rows])
        sets = free.ends[rows, options].astype(np.int64)
        order = np.full(len(rows), -1) if kept is None else kept[rows]
        named = nodes >= len(free.capacity)
        order[named] = self.named[nodes[named] - len(free.capacity), 1]
        # The other rows take, in turn, the orders that are neither named nor kept.
        span = 2 * MOST_ORDERS + len(rows)
        taken = np.sort(
            np.append(self.named @ [span, 1], (sets * span + order)[(order >= 0) & ~named])
        )
        free_below = taken - turns_in_queue(taken // span)
        start, turn = sets[order < 0] * span, turns_in_queue(sets[order < 0])
        order[order < 0] = (
            turn + free_below.searchsorted(start + turn, "right") - free_below.searchsorted(start)
        )
        codes = np.zeros(free.rows, np.int64)
        codes[rows] = 1 + order * free.width + options
        return codes
