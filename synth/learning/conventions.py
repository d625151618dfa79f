"""Hold performances against every construction, under every convention that the options can state.

Most conventions only number the cards differently. So the performances are renumbered in every way,
and a construction's magician decodes all the results at once. The arrays for that are indexed by
place, then by renumbering, then by line. Cheney's pigeonhole has conventions of its own as well.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import compress, permutations, product
from math import factorial
from typing import Any, NamedTuple

import numpy as np

from synth.errors import SynthError
from synth.learning.performances import Performances
from synth.model.constructions import KnownStrategy
from synth.model.ranking import Array
from synth.rules.hands import DOWN
from synth.rules.trick import Trick
from synth.runtime.lazy import deferred
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.arithmetic import order_number
from synth.strategies.cards import RANKS, Conventions

linear_sum_assignment = deferred("scipy.optimize:linear_sum_assignment")

HANDS_WITH_OFFSETS = range(4, 8)
"""In a smaller hand `--offsets` has nothing to choose, and in a larger it lists too many orders."""


class Renumbering(NamedTuple):
    """`numbers[card]` is what these conventions call a card that was read as `card`.

    The last entry is DOWN, which is -1, so a face-down card stays face down.
    """

    conventions: Conventions
    numbers: Array


@dataclass(frozen=True)
class Fit:
    """A construction under some conventions, and the lines on which it names the right card."""

    strategy: str
    trick: Trick
    renumbering: Renumbering
    right: Array
    options: dict[str, Any] = field(default_factory=dict)
    """The pigeonhole's own conventions, except for its offsets."""
    offsets: dict[int, int] | None = None
    """For each order that the lines use, the steps that it means. Both count from 0."""

    @property
    def lines_right(self) -> int:
        return int(self.right.sum())

    @property
    def has_unusual_offsets(self) -> bool:
        return any(order != step for order, step in (self.offsets or {}).items())

    def performers(self) -> Iterator["Performer"]:
        """Yield one for each way to fill in the offsets that no line uses, the plainest first."""
        conventions = replace(self.renumbering.conventions, **self.options)
        if self.offsets is None:
            yield Performer(self, conventions)
            return
        heights = "LMH" if self.trick.hand == 5 else "123456789"[: self.trick.hand - 2]
        words = ["".join(order) for order in permutations(heights)]
        known = {step: words[order] for order, step in self.offsets.items()}
        open_steps = [step for step in range(len(words)) if step not in known]
        unused = [word for order, word in enumerate(words) if order not in self.offsets]
        for filling in permutations(unused):
            word_for = known | dict(zip(open_steps, filling, strict=True))
            listed = [word_for[step] for step in range(len(words))]
            offsets = None if listed == words else ",".join(listed)
            yield Performer(self, replace(conventions, offsets=offsets))


class Performer(NamedTuple):
    """A fit with every convention settled."""

    fit: Fit
    conventions: Conventions

    def load(self) -> KnownStrategy:
        return KnownStrategy(self.fit.strategy, self.fit.trick, self.conventions)


def fits(trick: Trick, performances: Performances) -> Iterator[Fit]:
    """Yield a fit for each construction and convention that can play these cards at all."""
    for renumberings, cards in _renumbered(trick, performances):
        yield from _fits_under(renumberings, cards, trick, performances)


def _renumbered(
    trick: Trick, performances: Performances
) -> Iterator[tuple[list[Renumbering], Array]]:
    """Yield the renumberings that keep every card in the deck, with the cards under each."""
    notation = performances.notation
    if notation.named:
        renumberings = _of_names(notation.conventions, trick.deck)
    else:
        renumberings = _of_numbers(notation.conventions, trick.deck)
    face_down = performances.cards == DOWN
    # A construction sees only numbers, but the pigeonhole needs `major` to find their suits.
    for major in ("rank", "suit"):
        alike = [each for each in renumberings if each.conventions.major == major]
        if not alike:
            continue
        cards = np.stack([each.numbers[performances.cards] for each in alike], axis=1)
        in_deck = (cards >= 0) & (cards < trick.deck)
        possible = (in_deck | face_down[:, None]).all(axis=(0, 2))
        if possible.any():
            yield list(compress(alike, possible)), cards[:, possible]


def _of_numbers(base: Conventions, deck: int) -> list[Renumbering]:
    """Return the two readings of cards that were typed as numbers: from 0, and from 1."""
    typed = np.arange(deck + 1)
    return [
        Renumbering(replace(base, first_card=first), np.append(typed - first, DOWN))
        for first in (0, 1)
    ]


def _of_names(base: Conventions, deck: int) -> list[Renumbering]:
    """Return one renumbering for each order of the pack that the options can state."""
    names = base.names(deck)
    by_pack: dict[tuple[str, ...], Renumbering] = {}
    for conventions in _orders_of_pack(base):
        number_of = {name: number for number, name in enumerate(conventions.names(deck))}
        numbers = [number_of[name] for name in names]
        by_pack.setdefault(conventions.pack, Renumbering(conventions, np.array([*numbers, DOWN])))
    return list(by_pack.values())


def _orders_of_pack(base: Conventions) -> Iterator[Conventions]:
    """Vary what is compared first, the order of the suits, and the lowest rank."""
    ranks = base.ranks.split(",") if base.ranks else RANKS
    suit_orders = map("".join, permutations(base.suits or "CDHS"))
    for major, suits, lowest in product(("rank", "suit"), suit_orders, range(len(ranks))):
        chosen: dict[str, Any] = {"major": major}
        chosen["suits" if base.suits else "suit_order"] = suits
        if base.ranks:
            chosen["ranks"] = ",".join([*ranks[lowest:], *ranks[:lowest]])
        else:
            chosen["lowest_rank"] = ranks[lowest]
        yield replace(base, **chosen)


def _fits_under(
    renumberings: list[Renumbering], cards: Array, trick: Trick, performances: Performances
) -> Iterator[Fit]:
    face_down = performances.cards == DOWN
    for name in CONSTRUCTIONS:
        if face_down.any() and name not in FACE_DOWN:
            continue
        played = replace(trick, face_down=name in FACE_DOWN)
        try:
            magician = KnownStrategy(name, played, renumberings[0].conventions)
            magician.require_reach()
        except SynthError:
            continue
        if name == "pigeonhole":
            yield from _pigeonhole_fits(played, renumberings, cards)
            continue
        displays = list(cards[:-1])
        if played.face_down:
            displays += [np.broadcast_to(turns, cards[0].shape) for turns in performances.turns]
        rights = magician.decode_all(displays) == cards[-1]
        for renumbering, right in zip(renumberings, rights, strict=True):
            yield Fit(name, played, renumbering, right)


def _pigeonhole_fits(trick: Trick, renumberings: list[Renumbering], cards: Array) -> Iterator[Fit]:
    """Try each place of the key and each direction. The offsets are read off the lines."""
    shown = cards[:-1]
    hidden = cards[-1]
    for key_place, subtract in product(range(trick.shown), (False, True)):
        options: dict[str, Any] = {"key_position": key_place + 1, "subtract": subtract}
        conventions = replace(renumberings[0].conventions, **options)
        magician = KnownStrategy("pigeonhole", trick, conventions)
        if trick.hand not in HANDS_WITH_OFFSETS:
            rights = magician.decode_all(list(shown)) == hidden
            for renumbering, right in zip(renumberings, rights, strict=True):
                yield Fit("pigeonhole", trick, renumbering, right, options)
            continue
        orders = order_number(list(np.delete(shown, key_place, axis=0))).tolist()
        steps = _steps_needed(magician, key_place, shown[key_place], hidden).tolist()
        for renumbering, laid, needed in zip(renumberings, orders, steps, strict=True):
            pairs = list(zip(laid, needed, strict=True))
            offsets = _best_offsets(pairs, factorial(trick.hand - 2))
            right = np.array([offsets.get(order) == step for order, step in pairs])
            yield Fit("pigeonhole", trick, renumbering, right, options, offsets)


def _steps_needed(magician: KnownStrategy, key_place: int, keys: Array, hidden: Array) -> Array:
    """Return the steps, from 0, that lead from each key to its hidden card, or -1 if none do.

    The magician is shown the key with each order of the other cards in turn. Only their order
    counts, so 0, 1, 2... can stand in for them.
    """
    steps = np.full(keys.shape, -1)
    for step, others in enumerate(permutations(range(magician.trick.hand - 2))):
        displays = [np.full_like(keys, card) for card in others]
        displays.insert(key_place, keys)
        steps[(magician.decode_all(displays) == hidden) & (steps < 0)] = step
    return steps


def _best_offsets(pairs: list[tuple[int, int]], order_count: int) -> dict[int, int]:
    """Match orders to steps, one to one, so as to agree with the most of these pairs."""
    usable = [(order, step) for order, step in pairs if step >= 0]
    offsets = dict(usable)
    without_conflict = len(set(usable)) == len(offsets) == len(set(offsets.values()))
    if without_conflict:
        return offsets
    votes = np.zeros((order_count, order_count))
    np.add.at(votes, tuple(np.transpose(usable)), 1)
    orders, steps = linear_sum_assignment(votes, maximize=True)
    matched = zip(orders.tolist(), steps.tolist(), strict=True)
    return {order: step for order, step in matched if votes[order, step]}


def fits_with_a_free_key(trick: Trick, performances: Performances) -> Iterator[Fit]:
    """Yield the pigeonhole's conventions that fit every line, if its key may lie anywhere in each."""
    if trick.hand not in HANDS_WITH_OFFSETS or (performances.cards == DOWN).any():
        return
    order_count = factorial(trick.hand - 2)
    every_way = permutations(range(order_count)) if order_count <= 6 else [range(order_count)]
    ways = np.array(list(every_way))
    for renumberings, cards in _renumbered(trick, performances):
        for subtract in (False, True):
            conventions = replace(renumberings[0].conventions, subtract=subtract)
            try:
                magician = KnownStrategy("pigeonhole", trick, conventions)
                magician.require_reach()
            except SynthError:
                continue
            # These two are indexed by the place of the key, and then as the cards are.
            shown = cards[:-1]
            steps = np.array([_steps_needed(magician, 0, keys, cards[-1]) for keys in shown])
            orders = np.array(
                [order_number(list(np.delete(shown, at, axis=0))) for at in range(len(shown))]
            )
            for each in np.flatnonzero(steps.max(axis=0).min(axis=1) >= 0).tolist():
                fitting = ways
                for laid, needed in zip(orders[:, each].T, steps[:, each].T, strict=True):
                    fitting = fitting[(fitting[:, laid] == needed).any(axis=1)]
                right = np.ones(cards.shape[2], bool)
                for way in fitting.tolist():
                    options = {"subtract": subtract}
                    yield Fit(
                        "pigeonhole",
                        trick,
                        renumberings[each],
                        right,
                        options,
                        dict(enumerate(way)),
                    )
