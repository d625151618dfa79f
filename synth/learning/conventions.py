"""Hold performances against every construction, under every convention that the options can state."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import permutations, product
from math import factorial
from typing import NamedTuple

import numpy as np

from synth.errors import SynthError
from synth.hands import DOWN
from synth.model.constructions import KnownStrategy
from synth.model.ranking import Array
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.arithmetic import order_number
from synth.strategies.cards import RANKS, Conventions
from synth.trick import Trick

LARGEST_OFFSETS = 7
"""Past this hand, `--offsets` lists too many orders to infer."""


class Numbering(NamedTuple):
    conventions: Conventions
    numbers: Array
    """For each card as it was read, its number here. The last entry is for a face-down card."""


@dataclass(frozen=True)
class Fit:
    """A construction under some conventions, and the lines on which it names the right card."""

    strategy: str
    trick: Trick
    numbering: Numbering
    right: Array
    own: dict[str, int | bool] = field(default_factory=dict)
    """The pigeonhole's own options, but for its offsets."""
    steps: dict[int, int] | None = None
    """For each order that the lines use, the steps that it means, less one."""

    def conventions(self) -> Iterator[Conventions]:
        """With each way to fill in the offsets, the plainest first."""
        base, size = replace(self.numbering.conventions, **self.own), self.trick.hand - 2  # type: ignore[arg-type]
        if self.steps is None:
            yield base
            return
        words = [
            "".join(order) for order in permutations("LMH" if size == 3 else "123456789"[:size])
        ]
        known = {step: order for order, step in self.steps.items()}
        for rest in map(
            iter, permutations(order for order in range(len(words)) if order not in self.steps)
        ):
            orders = [known[step] if step in known else next(rest) for step in range(len(words))]
            yield (
                base
                if orders == sorted(orders)
                else replace(base, offsets=",".join(words[o] for o in orders))
            )


def numberings(base: Conventions, deck: int, named: bool) -> list[Numbering]:
    """Cards were read under `base`, as numbers from 0."""
    if not named:
        return [
            Numbering(replace(base, first_card=first), np.append(np.arange(deck + 1) - first, DOWN))
            for first in (0, 1)
        ]
    names, ranks, found = (
        base.names(deck),
        (base.ranks or ",".join(RANKS)).split(","),
        dict[object, Numbering](),
    )
    for major, suits, low in product(
        ("rank", "suit"), permutations(base.suits or "CDHS"), range(len(ranks))
    ):
        chosen = {"suits" if base.suits else "suit_order": "".join(suits), "major": major}
        chosen |= (
            {"ranks": ",".join(ranks[low:] + ranks[:low])}
            if base.ranks
            else {"lowest_rank": ranks[low]}
        )
        conventions = replace(base, **chosen)  # type: ignore[arg-type]
        number = {name: at for at, name in enumerate(conventions.names(deck))}
        found.setdefault(
            conventions.pack, Numbering(conventions, np.array([*map(number.get, names), DOWN]))
        )
    return list(found.values())


def fits(trick: Trick, ways: list[Numbering], cards: Array, turns: Array) -> Iterator[Fit]:
    """`cards` has a row for each place, the hidden card last, and a column for each line."""
    for major in ("rank", "suit"):  # The pigeonhole finds suits by it.
        some = [way for way in ways if way.conventions.major == major]
        numbers = (
            np.array([way.numbers[cards] for way in some], int)
            .reshape(-1, *cards.shape)
            .transpose(1, 0, 2)
        )
        possible = ((numbers < trick.deck) & ((numbers >= 0) | (cards[:, None] == DOWN))).all(
            axis=(0, 2)
        )
        some, numbers = (
            [way for way, fit in zip(some, possible, strict=True) if fit],
            numbers[:, possible],
        )
        for name in CONSTRUCTIONS if some else ():
            asked = replace(trick, face_down=name in FACE_DOWN)
            with contextlib.suppress(SynthError):
                (player := KnownStrategy(name, asked, some[0].conventions)).require_reach()
                if name == "pigeonhole" and (cards != DOWN).all():
                    yield from _pigeonholes(asked, some, numbers)
                elif asked.face_down or (cards != DOWN).all():
                    laid = [
                        *numbers[:-1],
                        *(
                            np.broadcast_to(turn, numbers[0].shape)
                            for turn in turns
                            if asked.face_down
                        ),
                    ]
                    right = player.decode_all(laid) == numbers[-1]
                    yield from (Fit(name, asked, *each) for each in zip(some, right, strict=True))


def _pigeonholes(trick: Trick, ways: list[Numbering], numbers: Array) -> Iterator[Fit]:
    """The offsets are read off the lines, and not tried in turn."""
    orders = factorial(trick.hand - 2)
    for key, subtract in product(range(trick.hand - 1), (False, True)):
        own = {"key_position": key + 1, "subtract": subtract}
        player = KnownStrategy(
            "pigeonhole",
            trick,
            replace(ways[0].conventions, key_position=key + 1, subtract=subtract),
        )
        if not 4 <= trick.hand <= LARGEST_OFFSETS:
            right = player.decode_all(list(numbers[:-1])) == numbers[-1]
            yield from (
                Fit("pigeonhole", trick, way, each, own)
                for way, each in zip(ways, right, strict=True)
            )
            continue
        order, steps = (
            order_number(list(np.delete(numbers[:-1], key, axis=0))),
            np.full(numbers[0].shape, -1),
        )
        for step, rest in enumerate(permutations(range(trick.hand - 2))):
            laid = [
                numbers[key] if place == key else numbers[key] * 0 + rest[place - (place > key)]
                for place in range(trick.hand - 1)
            ]
            steps[(player.decode_all(laid) == numbers[-1]) & (steps < 0)] = step
        for way, said, meant in zip(ways, order.tolist(), steps.tolist(), strict=True):
            table = _best_table(list(zip(said, meant, strict=True)), orders)
            right = np.array([table.get(a) == b for a, b in zip(said, meant, strict=True)])
            yield Fit("pigeonhole", trick, way, right, own, table)


def _best_table(pairs: list[tuple[int, int]], orders: int) -> dict[int, int]:
    """Steps for the orders, no two the same, that agree with the most lines."""
    distinct = {pair for pair in pairs if pair[1] >= 0}
    if len(table := dict(distinct)) == len(distinct) == len(set(table.values())):
        return table
    from scipy.optimize import linear_sum_assignment

    votes = np.zeros((orders, orders + 1))
    np.add.at(votes, tuple(zip(*pairs, strict=True)), 1)
    best = zip(
        *(side.tolist() for side in linear_sum_assignment(votes[:, :-1], maximize=True)),
        strict=True,
    )
    return {order: step for order, step in best if votes[order, step]}
