"""Share each situation of a card game among its options, so that no class gets more than its slots.

`synth/check/core/cards/shares.py` proves that a strategy then exists. Options that look alike get one
share between them, which keeps the programme small.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from math import lcm

from synth.rules.cards.patterns import CardSet, Places
from synth.rules.values import to_json
from synth.search.cards.certificates import SharesRow
from synth.search.cards.classes import MergedGame, Option, SlotClass
from synth.search.cards.programmes import (
    Programme,
    draw_for,
    exact_load,
    in_fixed_order,
    linear_load,
)

FEW_OPTIONS = 500
"""If all the templates together have at most so many options, each gets a share of its own."""
MOST_SHARES = 5000
"""The most shares that a programme chooses."""
DENOMINATORS = (10**2, 10**4, 10**6, 10**9)
"""Where a deck leaves no slot to spare, the shares must be found exactly. They are then simple fractions."""


class Sharing:
    """The shares of a merged game as unknowns, with the load that they put on each class."""

    def __init__(self, merged: MergedGame) -> None:
        self.merged = merged
        self.carrying = merged.game.carrying
        served_by = defaultdict(set)
        for hand, options in zip(merged.game.hands, merged.options, strict=True):
            for places, taker in options:
                served_by[taker].add(draw_for(hand.cards, places))
        are_few = sum(map(len, merged.options)) <= FEW_OPTIONS

        number_of: dict[Hashable, int] = {}
        self.capacities: list[int] = []
        self.shares_of: list[list[int]] = []
        """For each template, the number of the share of each of its options."""
        holders: dict[SlotClass, list[tuple[CardSet, Places, int]]] = defaultdict(list)
        for hand, options in zip(merged.game.hands, merged.options, strict=True):
            kinds = [
                (draw_for(hand.cards, places), to.capacity, frozenset(served_by[to]))
                for places, to in options
            ]
            suits = frozenset(Counter(card.suit for card in hand.cards).items())
            like_hands = (suits, frozenset(Counter(kinds).items()))
            self.shares_of.append([])
            for option, kind in zip(options, kinds, strict=True):
                share = number_of.setdefault(
                    (hand, option) if are_few else (like_hands, kind), len(number_of)
                )
                if share == len(self.capacities):
                    self.capacities.append(option.to.capacity)
                self.shares_of[-1].append(share)
                holders[option.to].append((hand.cards, option.places, share))
        self.wholes = sorted({tuple(sorted(shares)) for shares in self.shares_of if shares})
        """Each of these lists some shares that must add up to 1."""
        loads = {(linear_load(each), taker.capacity) for taker, each in holders.items()}
        self.loads = sorted(loads, key=lambda pair: (in_fixed_order(pair[0]), pair[1]))
        stuck = [
            hand.cards
            for hand, options in zip(merged.game.hands, merged.options, strict=True)
            if not options
        ]
        self.first_stuck = min(map(self.carrying.smallest_deck_with, stuck), default=None)
        """The smallest deck in which some situation has no option."""

    def shares_for(self, deck: int) -> list[Fraction] | None:
        """Find shares that overload no class of this deck. None proves nothing."""
        if self.first_stuck is not None and deck >= self.first_stuck:
            return None
        for amounts in self._proposals(deck):
            shares = self._in_proportion(amounts)
            if shares and all(
                exact_load(load, shares, self.carrying, deck) <= slots for load, slots in self.loads
            ):
                return shares
        return None

    def _proposals(self, deck: int) -> Iterator[Sequence[int | Fraction]]:
        yield self.capacities
        if not len(self.wholes) < len(self.capacities) <= MOST_SHARES:
            return
        programme = Programme([1] * len(self.capacities), self.carrying, deck)
        solver = programme.solver
        for whole in self.wholes:
            solver.Add(solver.Sum([programme.variables[share] for share in whole]) == 1)
        fullest = programme.new_variable()
        for load, slots in self.loads:
            solver.Add(programme.bound_on(load, 1 / min(slots, 10**100)) <= fullest)
        if found := programme.least(fullest):
            for most in DENOMINATORS:
                yield [Fraction(max(share, 0)).limit_denominator(most) for share in found]

    def _in_proportion(self, amounts: Sequence[int | Fraction]) -> list[Fraction] | None:
        """Scale the shares of each situation so that they add up to 1."""
        shares = [Fraction()] * len(amounts)
        for whole in self.wholes:
            total = sum(amounts[share] for share in whole)
            if not total:
                return None
            for share in whole:
                shares[share] = Fraction(amounts[share], total)
        return shares

    def stated(self, shares: list[Fraction], deck: int) -> list[SharesRow]:
        """Write the shares for a certificate. One move stands for each option."""
        merged = self.merged
        situations_with = defaultdict(list)
        for hand, options, numbers in zip(
            merged.game.hands, merged.options, self.shares_of, strict=True
        ):
            if self.carrying.count_like(hand.cards, deck):
                whole = lcm(*(shares[number].denominator for number in numbers))
                amounts = tuple(
                    (self._move_for(hand.look, option), int(shares[number] * whole))
                    for option, number in zip(options, numbers, strict=True)
                    if shares[number]
                )
                situations_with[amounts].append(to_json(hand.template()))
        return [
            SharesRow(
                situations=situations, moves=[(to_json(move), amount) for move, amount in amounts]
            )
            for amounts, situations in situations_with.items()
        ]

    def _move_for(self, look: int, option: Option) -> Hashable:
        reach, _ = option.to.slots[0]
        return self.merged.plays[look][option.places][reach].move  # type: ignore[no-any-return]
