"""Weigh the situations of a card game so that they need more guesses than their sights can give.

`synth/check/core/cards/counting.py` has the theorem. Situations that look alike get one weight between
them, which keeps the programme small.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from synth.rules.cards.patterns import CardSet, Hand, PatternGame, Places
from synth.rules.cards.relabellings import Orbits
from synth.rules.cards.templates import Carrying
from synth.rules.game import Value
from synth.runtime.watch import Watch
from synth.search.cards.classes import guesses_of
from synth.search.cards.programmes import (
    LinearLoad,
    Programme,
    exact_load,
    in_fixed_order,
    linear_load,
)

FINENESS = (1, 12, 10**3, 10**6, 10**12)
"""The heaviest weight is rounded to each of these in turn, since small numbers are easier to read."""
MOST_WEIGHTS = 2000
"""The most weights that a programme chooses."""


class Count(NamedTuple):
    """A refutation. It weighs only the situations that hold so many of the lowest and highest cards."""

    held: tuple[int, int]
    weights: dict[Hand, int]
    situations: int
    needs: int
    supply: int


@dataclass
class Weighing:
    """Both sides of the count, for any weights and any deck."""

    carrying: Carrying
    held: tuple[int, int]
    hands: list[tuple[Hand, int]]
    """Each template, with the number of its weight."""
    demands: Counter[tuple[int, CardSet, int]]
    """How many templates have this weight, cards like these besides the held, and so few sights."""
    sights: list[tuple[CardSet, list[LinearLoad], int]]
    """The cards of some sights besides the held, the loads of their guesses, and how many there are."""

    def refute(self, deck: int) -> Count | None:
        """Find weights for this deck. None proves nothing."""
        between = deck - sum(self.held)
        if between < 0:
            return None
        sizes = [0] * (1 + max(number for _, number in self.hands))
        needs = sizes.copy()
        for (number, cards, fewest), templates in self.demands.items():
            situations = templates * self.carrying.count_like(cards, between)
            sizes[number] += situations
            needs[number] += situations * fewest
        for weights in self._proposals(needs, between):
            need = sum(weight * each for weight, each in zip(weights, needs, strict=True))
            if need > (supply := self._supply(weights, between)):
                situations = sum(
                    size for weight, size in zip(weights, sizes, strict=True) if weight
                )
                weighed = {hand: weights[number] for hand, number in self.hands if weights[number]}
                return Count(self.held, weighed, situations, need, supply)
        return None

    def _supply(self, weights: list[int], deck: int) -> int:
        price = cache(lambda load: exact_load(load, weights, self.carrying, deck))
        return sum(
            count * self.carrying.count_like(cards, deck) * max(map(price, loads))
            for cards, loads, count in self.sights
        )

    def _proposals(self, needs: list[int], deck: int) -> Iterator[list[int]]:
        yield [int(need > 0) for need in needs]
        if not 1 < sum(map(bool, needs)) <= MOST_WEIGHTS or max(needs) > 10**200:
            return
        # Each variable is the share that its situations have in all that is needed.
        programme = Programme([1 / need if need else 0 for need in needs], self.carrying, deck)
        solver = programme.solver
        shares = [
            variable for variable, need in zip(programme.variables, needs, strict=True) if need
        ]
        solver.Add(solver.Sum(shares) == 1)
        supplies = []
        for cards, loads, count in self.sights:
            supplies.append(programme.new_variable())
            guesses = min(count * self.carrying.count_like(cards, deck), 10**250)
            for load in loads:
                solver.Add(programme.bound_on(load, guesses) <= supplies[-1])
        if (found := programme.least(solver.Sum(supplies))) and max(found) > 0:
            heaviest = max(found)
            for most in FINENESS:
                yield [round(most * max(weight, 0) / heaviest) for weight in found]


def weighings_of(game: PatternGame, in_order: bool, watch: Watch) -> list[Weighing]:
    """Prepare the plain count. If the order matters, also prepare one for each way to hold some cards."""
    largest = (
        max(len(hand.cards) for hand in game.hands) if in_order and game.carrying.suits == 1 else 0
    )
    holdings = [
        (lowest, held - lowest) for held in range(max(largest, 1)) for lowest in range(held + 1)
    ]
    guesses = [_guesses_by_sight(game, look) for look in range(len(game.looks))]
    numbers = _numbers_of_weights(game, in_order)
    return [_weighing(game, guesses, numbers, held, watch) for held in holdings]


def _numbers_of_weights(game: PatternGame, in_order: bool) -> list[int]:
    """An orbit has one weight. Where there are none, so have situations with one look and the same suits."""
    if not in_order:
        orbits = Orbits(game.carrying)
        return [orbits.add(hand.template()) for hand in game.hands]
    number_of: dict[Hashable, int] = {}
    kinds = [(hand.look, *sorted(card.suit for card in hand.cards)) for hand in game.hands]
    return [number_of.setdefault(kind, len(number_of)) for kind in kinds]


Guesses = dict[tuple[Places, Places], frozenset[tuple[Value, Value]]]
"""By the places of a sight and of the whole guess, the patterns of both."""


def _guesses_by_sight(game: PatternGame, look: int) -> Guesses:
    found = defaultdict(list)
    for guess in guesses_of(game, look):
        sight, whole = game.part_of(guess[0]), game.part_of(guess)
        found[sight.places, whole.places].append((sight.pattern, whole.pattern))
    return {places: frozenset(patterns) for places, patterns in found.items()}


def _weighing(
    game: PatternGame,
    guesses: list[Guesses],
    numbers: list[int],
    held: tuple[int, int],
    watch: Watch,
) -> Weighing:
    lowest, highest = held
    hands = [
        pair for pair in zip(game.hands, numbers, strict=True) if len(pair[0].cards) >= sum(held)
    ]
    fewest = [min(map(len, moves.values()), default=1) for moves in game.usable]
    demands: Counter[tuple[int, CardSet, int]] = Counter()
    # By the cards of a sight and of its guess, and then by the patterns that are offered on those.
    holders: dict[Hashable, dict[frozenset[tuple[Value, Value]], list[tuple[CardSet, Places, int]]]]
    holders = defaultdict(lambda: defaultdict(list))
    for hand, number in hands:
        watch.tick("counting on the templates")
        size = len(hand.cards)
        drawn = game.cards_at(hand.cards, tuple(range(lowest, size - highest)))
        demands[number, drawn, fewest[hand.look]] += 1
        for both, patterns in guesses[hand.look].items():
            cards = []
            for places in both:
                constants = [place for place in places if place < lowest]
                constants += [place - size for place in places if place >= size - highest]
                free = tuple(place - lowest for place in places if lowest <= place < size - highest)
                cards.append((game.cards_at(drawn, free), *constants))
            holders[tuple(cards)][patterns].append((drawn, free, number))

    loads_of: dict[tuple[Value, Value], set[LinearLoad]] = defaultdict(set)
    for (of_sight, _), offered in holders.items():  # type: ignore[misc]
        load_with = cache(
            lambda users, offered=offered: linear_load(
                each for user in users for each in offered[user]
            )
        )
        for guess in frozenset().union(*offered):
            users = tuple([patterns for patterns in offered if guess in patterns])
            loads_of[of_sight, guess[0]].add(load_with(users))  # type: ignore[has-type]
    alike = Counter((cards[0], frozenset(loads)) for (cards, _), loads in loads_of.items())
    sights = [
        (cards, sorted(loads, key=in_fixed_order), game.guesses * count)
        for (cards, loads), count in alike.items()
    ]
    sights.sort(
        key=lambda each: ([card.number for card in each[0]], list(map(in_fixed_order, each[1])))
    )
    return Weighing(game.carrying, held, hands, demands, sights)
