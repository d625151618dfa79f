"""Bound the cost of every strategy that obeys some constraints, by putting prices on the displays.

A *constraint* pins a display to a situation, or forbids it there. Under `--near` a strategy is given,
and another *costs* so much for each row in which it differs from that. Otherwise nothing costs.
Let each display have a price that is not negative, and let each situation *pay* the least, over its
allowed moves, of the move's cost and its display's price together.

Theorem (weak duality). Every strategy costs at least what the situations pay, less the prices of
all the displays.

Proof. Each situation's own move comes to at least what it pays, and no display is used twice.

Where the cost is the rows changed, this shows that no fewer will do. Where nothing costs anything,
a positive bound shows that there is no strategy: prices of 0 and 1 are then a Hall violator.

There are too many displays to price one by one, so those of one shown set share a price. The
exceptions are the displays that a constraint names, and those that the given strategy uses.

Under `--balanced`, hiding a place has a price too, of either sign. A balanced strategy hides each
place an equal share of the time, rounded up or down, so the dearer of those two totals is taken off.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from math import comb
from typing import NamedTuple

import numpy as np

from synth.check.core.tricks.as_games import TrickGame
from synth.check.core.tricks.recount import obeys, shown_set
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards, Shape, shape_of
from synth.check.fast.hands import Array, Ranker, all_hands, can_be_drawn, real_picks
from synth.check.fast.violators import totals_by_shape
from synth.check.forms import Prices, Rows, RowsOf
from synth.errors import FaultError
from synth.rules.hands import Order, RowDemand, Situation
from synth.rules.trick import Trick
from synth.runtime.watch import Watch

BARRED = 1 << 40
"""The price of what is not allowed. It ought to be infinite, so this errs on the safe side."""


class _Wish(NamedTuple):
    display_key: int
    surcharge: int


def display_keys(rules: TrickRules, show: Array, turns: Array) -> Array:
    """Give each display a number, which it shares with just those that look like it.

    Its places are the digits of a numeral. A circle can be read in several ways: the least counts.
    """
    base = (rules.faces + 1) * rules.rotations
    kind = np.int64 if base**rules.places < 2**63 else object
    digits = ((show.astype(np.int64) + 1) * rules.rotations + turns).astype(kind)
    if rules.layout == "pile":
        digits = np.sort(digits, axis=0)
    numerals = (
        sum(digits[place] * base**power for power, place in enumerate(reading))
        for reading in rules.group
    )
    return np.asarray(reduce(np.minimum, numerals))


def count_changes(trick: Trick, given: RowsOf, found: RowsOf) -> int:
    """Count the rows of the found strategy for which the given one has another display, or none."""
    rules = TrickRules(trick.to_dict())
    changes = 0
    for start, hands in all_hands(rules, rules.hand, rules.rows_per_hand):
        old = given(start, hands)
        new = found(start, hands)
        same = display_keys(rules, old.show, old.turns) == display_keys(rules, new.show, new.turns)
        changes += int(np.count_nonzero(new.served & ~(old.served & same)))
    return changes


def least_cost(
    trick: Trick, rows: Sequence[RowDemand], given: RowsOf | None, prices: Prices, watch: Watch
) -> int:
    """Return the theorem's bound on the cost of any strategy that obeys the constraints `rows`."""
    _require_in_range(prices)
    rules = TrickRules(trick.to_dict())
    market = _Market(rules, rows, prices)
    constrained = {_row_number(rules, row.situation): row.situation for row in rows}
    paid = 0
    wished_keys = []
    wished_surcharges = []
    for start, hands in all_hands(rules, rules.hand, rules.rows_per_hand):
        watch.tick("checking the prices", start, rules.ranked(rules.hand))
        to_change, can_occur = market.cheapest_changes(hands)
        first_row = start * rules.rows_per_hand
        pays = np.minimum(to_change, BARRED)
        has_wish = np.zeros(len(can_occur), bool)

        if given is not None and prices.wishes is not None:
            old = given(start, hands)
            has_wish = old.served
            keys = display_keys(rules, old.show, old.turns)
            surcharges = prices.wishes[first_row : first_row + len(can_occur)]
            to_keep = market.price_of_rows(old, keys) + surcharges
            pays = np.where(has_wish, np.minimum(to_change, to_keep), pays)
            wished_keys.append(keys[has_wish])
            wished_surcharges.append(surcharges[has_wish])

        for number, situation in constrained.items():
            row = number - first_row
            if 0 <= row < len(can_occur):
                wish = _Wish(keys[row], int(surcharges[row])) if has_wish[row] else None
                pays[row] = market.cheapest_allowed(situation, wish)
        paid += int(pays[can_occur].sum())

    all_displays = market.price_of_all_displays() + _all_surcharges(wished_keys, wished_surcharges)
    return paid - all_displays - _most_paid_for_places(rules, prices.places)


def _require_in_range(prices: Prices) -> None:
    wishes = () if prices.wishes is None else prices.wishes
    for some in (prices.sets, prices.named, wishes, [prices.change], np.abs(prices.places)):
        if np.min(some, initial=0) < 0 or np.max(some, initial=0) >= BARRED:
            raise FaultError("prices", "a price is negative, or too high")


def _rank_of(rank: Ranker, cards: Cards) -> int:
    return int(rank(np.array(cards)[:, None])[0])


def _row_number(rules: TrickRules, situation: Situation) -> int:
    """Find the row of a table that is for this situation."""
    hand, pick, secret = situation
    picks = [tuple(hand[place] for place in places) for places in rules.picks]
    pick_number = picks.index(pick) if pick else 0
    rank = sum(rules.ranked(place + 1, card) for place, card in enumerate(hand))  # As in Ranker.
    return rank * rules.rows_per_hand + pick_number * rules.secret + secret


def _all_surcharges(keys: list[Array], surcharges: list[Array]) -> int:
    """Add up the surcharges. Each display is charged once, at the highest that any row states."""
    if not keys:
        return 0
    distinct, which = np.unique(np.concatenate(keys), return_inverse=True)
    highest = np.zeros(len(distinct), np.int64)
    np.maximum.at(highest, which, np.concatenate(surcharges))
    total: int = sum(highest.tolist())
    return total


def _most_paid_for_places(rules: TrickRules, prices: Sequence[int]) -> int:
    """Return the most that a balanced strategy can pay for the places that it hides."""
    hidings = comb(rules.faces, rules.hand) * rules.secret * rules.hidden
    fewest, remainder = divmod(hidings, len(rules.may_hide))
    most = fewest + 1 if remainder else fewest
    return sum(max(price * fewest, price * most) for price in prices)


class _Market:
    """What each display and each move costs, under some prices and constraints."""

    def __init__(self, rules: TrickRules, rows: Sequence[RowDemand], prices: Prices) -> None:
        can_be_balanced = not (rules.repeats or rules.audience)
        if prices.places and not (can_be_balanced and len(prices.places) == len(rules.may_hide)):
            raise FaultError("prices", "the places have no prices in this trick")
        self.rules = rules
        self.prices = prices
        self.rows = rows
        self.rank = Ranker(rules, rules.shown)
        self.place_price = np.zeros(rules.hand, np.int64)
        if prices.places:
            self.place_price[rules.may_hide] = prices.places

        self.named_price: dict[Order, int] = {}
        self.pinned: set[Order] = set()  # Only their own situations may use these displays.
        for row, price in zip(rows, prices.named, strict=True):
            if row.laid:
                display = rules.as_seen(row.laid)
                self.named_price[display] = price
                if row.pinned:
                    self.pinned.add(display)

        # For each shown set, the price of its cheapest display that is not pinned.
        self.lowest_price = prices.sets.astype(np.int64)
        named_by_set: dict[Cards, list[Order]] = defaultdict(list)
        for display in self.named_price:
            named_by_set[shown_set(display)].append(display)
        for shown, named in named_by_set.items():
            offers = [self.named_price[display] for display in named if display not in self.pinned]
            if self._count_displays(shape_of(shown)) > len(named):
                offers.append(self._unnamed_price(shown))
            self.lowest_price[_rank_of(self.rank, shown)] = min(offers, default=BARRED)

    def _count_displays(self, shape: Shape) -> int:
        """Count the displays of a shown set with this shape. Any cards that it lacks are jokers."""
        rules = self.rules
        jokers = rules.shown - sum(shape)
        counts = tuple(count for count in (*shape, jokers, len(rules.blanks)) if count)
        return rules.count_orders(counts, rules.rotations)

    def _unnamed_price(self, shown: Cards) -> int:
        return int(self.prices.sets[_rank_of(self.rank, shown)])

    def _key(self, display: Order) -> int:
        show, turns = np.array(display).T[:, :, None]
        return int(display_keys(self.rules, show, turns)[0])

    def price_of_all_displays(self) -> int:
        """Add up the prices as if no display were named, and then correct for those that are."""
        total = 0
        for shape, prices in totals_by_shape(self.rules, self.prices.sets).items():
            total += prices * self._count_displays(shape)
        for display, price in self.named_price.items():
            total += price - self._unnamed_price(shown_set(display))
        return total

    def cheapest_changes(self, hands: Array) -> tuple[Array, Array]:
        """For each row of a block, find the least that a change comes to, and whether it can occur."""
        rules = self.rules
        by_pick = []
        for pick in rules.picks:
            shown = self.rank(np.delete(hands, pick, axis=0))
            by_pick.append(self.lowest_price[shown] + self.place_price[list(pick)].sum())
        if rules.audience:
            cheapest = np.array(by_pick).T
            real = real_picks(rules, hands)
        else:
            cheapest = np.min(by_pick, axis=0)
            real = can_be_drawn(rules, hands)
        return np.repeat(cheapest + self.prices.change, rules.secret), np.repeat(real, rules.secret)

    def price_of_rows(self, rows: Rows, keys: Array) -> Array:
        """Price the rows' own displays and hidden places, for situations with no constraint."""
        shown = np.sort(rows.show, axis=0)[len(self.rules.blanks) :]
        ranks = self.rank(np.where(rows.served, shown, 0))
        price = self.prices.sets.take(ranks, mode="clip").astype(np.int64)
        for display, own_price in self.named_price.items():
            price[keys == self._key(display)] = BARRED if display in self.pinned else own_price
        if self.prices.places:
            for card in rows.hide:
                price += self.place_price[(rows.hand < card).sum(axis=0)]
        return price

    def cheapest_allowed(self, situation: Situation, wish: _Wish | None) -> int:
        """Find what a situation with constraints pays, by trying each of its moves."""
        rules = self.rules
        constraints = [row for row in self.rows if row.situation == situation]
        has_pinned_display = any(row.pinned and row.laid for row in constraints)
        cheapest = BARRED
        for display in set(map(rules.as_seen, TrickGame(rules).moves(situation))):
            if not all(obeys(rules, row, display) for row in constraints):
                continue
            if display in self.pinned and not has_pinned_display:
                continue
            shown = shown_set(display)
            hidden = [place for place, card in enumerate(situation.hand) if card not in shown]
            price = self.named_price.get(display, self._unnamed_price(shown))
            price += int(self.place_price[hidden].sum())
            if wish is not None and wish.display_key == self._key(display):
                price += min(wish.surcharge, self.prices.change)
            else:
                price += self.prices.change
            cheapest = min(cheapest, price)
        return cheapest
