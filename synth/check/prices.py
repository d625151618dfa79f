"""One bound for every constraint on a strategy: put prices on the displays and the places.

A strategy uses each display at most once. So what it costs is at least what each situation would
pay for its cheapest move, prices included, less the prices of all the displays. Where the cost is
the rows changed, that shows that no fewer will do. Where nothing costs anything, a positive bound
shows that there is no strategy: prices of 0 and 1 are then a Hall violator.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from synth.check.constraints import RowDemand
from synth.check.findings import FaultError
from synth.check.hands import Array, Ranker, all_hands, can_be_drawn, real_picks
from synth.check.table_rules import TableRules
from synth.check.violators import totals_by_shape
from synth.hands import Order, Situation
from synth.model.strategy import Rows
from synth.referee.shapes import Cards, shape_of
from synth.runtime.watch import Watch
from synth.support import ONE_ROW_A_DISPLAY
from synth.trick import Trick

BARRED = 1 << 40
"""The price of what is not allowed. It ought to be infinite, so this errs on the safe side."""
RowsOf = Callable[[int, Array], Rows]


class Prices(NamedTuple):
    change: int
    """The cost of changing a row."""
    sets: Array
    """By rank, for each display of a shown set that no constraint names."""
    named: Sequence[int]
    """For the display of each constraint."""
    wishes: Array | None = None
    """For each row, a surcharge on the display that the given strategy has there."""
    places: Sequence[int] = ()
    """For hiding each place that may be, under `--balanced`. These may be negative."""


def display_keys(rules: TableRules, show: Array, turns: Array) -> Array:
    """A number for each display, the same exactly for those that look alike."""
    digits = (show.astype(np.int64) + 1) * rules.rotations + turns
    base = (rules.faces + 1) * rules.rotations
    units = np.array(
        [base**p for p in range(rules.places)], np.int64 if base**rules.places < 2**63 else object
    )
    readings = (
        [np.sort(digits, axis=0)]
        if rules.layout == "pile"
        else (digits[list(way)] for way in rules.group)
    )
    return np.asarray(
        np.minimum.reduce(
            [sum(map(np.multiply, units, laid.astype(units.dtype))) for laid in readings]
        )
    )


def count_changes(trick: Trick, given: RowsOf, found: RowsOf) -> int:
    rules, changes = TableRules(trick, ONE_ROW_A_DISPLAY), 0
    for block in all_hands(rules, rules.hand, rules.rows_per_hand):
        old, new = given(*block), found(*block)
        same = display_keys(rules, old.show, old.turns) == display_keys(rules, new.show, new.turns)
        changes += int(np.count_nonzero(new.served & ~(old.served & same)))
    return changes


def least_cost(
    trick: Trick, rows: Sequence[RowDemand], given: RowsOf | None, prices: Prices, watch: Watch
) -> int:
    """A lower bound on what any strategy that obeys these rows costs."""
    parts = (
        prices.sets,
        prices.named,
        () if prices.wishes is None else prices.wishes,
        [prices.change],
    )
    if any(
        np.min(p, initial=0) < 0 or np.max(p, initial=0) >= BARRED
        for p in (*parts, np.abs(prices.places))
    ):
        raise FaultError("prices", "a price is negative, or too high")
    market = _Market(TableRules(trick, ONE_ROW_A_DISPLAY), rows, prices)
    rules, paid, wished, surcharges = market.rules, 0, [], []
    for start, hands in all_hands(rules, rules.hand, rules.rows_per_hand):
        watch.tick("checking the prices", start, rules.ranked(rules.hand))
        first = start * rules.rows_per_hand
        cheapest, real = market.cheapest_moves(hands)
        keeping = np.full(len(real), BARRED)
        if given is not None and prices.wishes is not None:
            old, extra = given(start, hands), prices.wishes[first : first + len(real)]
            keys = display_keys(rules, old.show, old.turns)
            keeping[old.served] = (market.price_of(old, keys) + extra)[old.served]
            wished.append(keys[old.served])
            surcharges.append(extra[old.served])
        for number, situation in market.constrained.items():
            if 0 <= (at := number - first) < len(real):
                wish = (keys[at], int(extra[at])) if wished and old.served[at] else None
                cheapest[at], keeping[at] = market.cheapest_allowed(situation, wish), BARRED
        paid += int(np.minimum(cheapest, keeping)[real].sum())
    if wished:  # Each display is charged once, at the highest surcharge that any row states.
        distinct, which = np.unique(np.concatenate(wished), return_inverse=True)
        highest = np.zeros(len(distinct), np.int64)
        np.maximum.at(highest, which, np.concatenate(surcharges))
        paid -= sum(highest.tolist())
    hidings = comb(rules.faces, rules.hand) * rules.secret * rules.hidden
    shares = (hidings // len(rules.may_hide), -(-hidings // len(rules.may_hide)))
    return (
        paid - market.all_displays - sum(max(price * n for n in shares) for price in prices.places)
    )


class _Market:
    def __init__(self, rules: TableRules, rows: Sequence[RowDemand], prices: Prices) -> None:
        if prices.places and (
            rules.repeats or rules.audience or len(prices.places) != len(rules.may_hide)
        ):
            raise FaultError("prices", "the places have no prices in this trick")
        self.rules, self.prices, self.rank = rules, prices, Ranker(rules, rules.shown)
        self.place_price = np.zeros(rules.hand, np.int64)
        self.place_price[rules.may_hide] = prices.places or 0
        self.rows = [row._replace(laid=row.laid and rules.as_seen(row.laid)) for row in rows]
        self.named = {
            row.laid: price for row, price in zip(self.rows, prices.named, strict=True) if row.laid
        }
        self.taken = {row.laid for row in self.rows if row.pinned and row.laid}
        self.in_set: dict[Cards, list[Order]] = defaultdict(list)
        for laid in self.named:
            self.in_set[tuple(sorted(card for card, _ in laid if card >= 0))].append(laid)
        totals = totals_by_shape(rules, prices.sets).items()
        self.all_displays = sum(
            n * self._orders((*shape, rules.shown - sum(shape))) for shape, n in totals
        )
        self.open_price = prices.sets.astype(np.int64)
        for shown, named in self.in_set.items():
            self.all_displays += sum(self.named[laid] - self._pooled_price(shown) for laid in named)
            self.open_price[self._rank(shown)] = min(
                (p for p, d in self._offers(shown) if d not in self.taken), default=BARRED
            )
        rank_hand = Ranker(rules, rules.hand)
        self.constrained = {}
        for hand, pick, secret in (row.situation for row in rows):
            picks = [tuple(hand[p] for p in places) for places in rules.picks]
            first = int(rank_hand(np.array(hand)[:, None])[0]) * rules.rows_per_hand
            self.constrained[first + (picks.index(pick) if pick else 0) * rules.secret + secret] = (
                Situation(hand, pick, secret)
            )

    def _orders(self, shape: Cards) -> int:
        return self.rules.count_orders(
            (*filter(None, shape), *shape_of(self.rules.blanks)), self.rules.rotations
        )

    def _rank(self, shown: Cards) -> int:
        return int(self.rank(np.array(shown)[:, None])[0])

    def _pooled_price(self, shown: Cards) -> int:
        return int(self.prices.sets[self._rank(shown)])

    def _offers(self, shown: Cards) -> list[tuple[int, Order]]:
        """The named displays of a shown set, and one that stands for the rest, if there are any."""
        named = self.in_set.get(shown, [])
        rest = [(self._pooled_price(shown), ())] * (self._orders(shape_of(shown)) > len(named))
        return [*rest, *((self.named[laid], laid) for laid in named)]

    def _key(self, laid: Order) -> int:
        return int(display_keys(self.rules, *np.array(laid).T[:, :, None])[0])

    def cheapest_moves(self, hands: Array) -> tuple[Array, Array]:
        """What each row of a block would pay to change, and which rows can occur."""
        rules = self.rules
        costs = np.array(
            [
                self.open_price[self.rank(np.delete(hands, pick, axis=0))]
                + self.place_price[list(pick)].sum()
                for pick in rules.picks
            ]
        )
        costs, real = (
            (costs.T, real_picks(rules, hands))
            if rules.audience
            else (costs.min(axis=0), can_be_drawn(rules, hands))
        )
        return np.repeat(costs + self.prices.change, rules.secret), np.repeat(real, rules.secret)

    def price_of(self, rows: Rows, keys: Array) -> Array:
        """Of the rows' own displays and hidden places, to a situation with no constraint."""
        shown = np.sort(rows.show, axis=0)[len(self.rules.blanks) :] * rows.served
        price = self.prices.sets.take(self.rank(shown), mode="clip").astype(np.int64)
        for laid, own in self.named.items():
            price[keys == self._key(laid)] = BARRED if laid in self.taken else own
        for card in rows.hide if self.prices.places else ():
            price += self.place_price[(rows.hand < card).sum(axis=0)]
        return price

    def cheapest_allowed(self, situation: Situation, wish: tuple[int, int] | None) -> int:
        """What a situation with constraints would pay, trying each of its moves."""
        rules, least = self.rules, BARRED
        own = [row for row in self.rows if row.situation == situation]
        pinned = any(row.pinned and row.laid for row in own)
        for laid in set(map(rules.as_seen, rules.trick.moves(situation))):
            if all(row.is_obeyed_by(rules, laid) for row in own) and (
                pinned or laid not in self.taken
            ):
                shown = tuple(sorted(card for card, _ in laid if card >= 0))
                hidden = [place for place, card in enumerate(situation.hand) if card not in shown]
                price = self.named.get(laid, self._pooled_price(shown)) + int(
                    self.place_price[hidden].sum()
                )
                kept = wish is not None and wish[0] == self._key(laid)
                least = min(
                    least,
                    price
                    + (min(wish[1], self.prices.change) if wish and kept else self.prices.change),
                )
        return least
