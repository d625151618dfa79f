"""Face-down tables in orbits, whose entries are computed from a list of free sets.

The groups 0 to v - 1 are the *points* on which the maps x -> ax + b act, modulo v, where a is a power
of the file's multiplier. Up to g *extra* cards form one more group. The file lists one set of 2 to
n - 1 points from each orbit of *free* sets, with a price. A *facet* of a set lacks one of its points.
A *buyer* is a set that is not free, though all its facets are. Each facet offers it guesses at rising
costs, and it buys the g cheapest, with any that tie.

Theorem. The table is a strategy if every pair is free, and no free set sells more guesses than its
capacity. A free set of n - 1 must also keep one guess for each extra card.

Proof. By the theorem on groups, only a hand with its cards in n different groups is in doubt. No n
points are free, so a smallest set of the hand's points that is not free is a buyer. Its cards can
have g different sums modulo g, and it has bought a guess for each: the guess of a facet that names
the card of the missing group which brings about that sum. If the hand has an extra card, then either
its other n - 1 groups hold a buyer, or they are free and keep a guess for that card.

No map changes whether a set is free, or the costs that a buyer meets. So it is enough to count the
sales of the listed sets.

To look a set up, take two of its points in order. Just one map takes the first to 0 and the second
to a *base*: the least of the multiples of their difference. The base and the rank of the images of
the other points make up a *code*. The sets of one orbit have the same codes, and no other set has any.
"""

from array import array
from collections.abc import Sequence
from itertools import chain, pairwise, permutations
from math import comb, gcd
from operator import getitem

from synth.check.core.context import Context
from synth.check.core.pacing import Pace
from synth.check.core.tables.groups import CardGroups, GroupSet
from synth.check.core.tricks.rules import TrickRules
from synth.reading import Json, at_most, number, require

COST_STEP = 4096
"""Each further guess of a facet costs so much more than the one before."""
NOT_FREE = -1
"""The price under a code that no listed set has."""


def check_free_sets(
    rules: TrickRules, header: Json, free: Json, prices: Json, context: Context
) -> None:
    """Check a table. `free[k]` lists the free sets of k points, and `prices[k]` their prices."""
    groups = CardGroups(rules, header)
    modulus = number(header["modulus"], least=rules.hand)
    at_most(modulus, 2000, "groups")
    extra = max(groups.grouped_cards - groups.size * modulus, 0)
    require(extra <= groups.size, "layer", "the spare cards and the groups do not make up the deck")
    powers = powers_of_multiplier(modulus, number(header["multiplier"], least=1))
    for_sale = {size: rules.capacity(size) for size in range(2, rules.hand)}
    for_sale[rules.shown] -= extra
    screening = context.screen("affine", modulus, powers, groups.size, for_sale, free, prices)
    if screening.confirmed:
        return

    market = Market(modulus, powers, range(2, rules.hand))
    # A step is about the time of one look-up, and offering a set to one more point takes several.
    steps_to_sell = 4 * modulus
    steps = sum(len(free[size]) * (size * (size - 1) + steps_to_sell) for size in for_sale)
    pace = Pace("counting the sales of the free sets", steps, context.tick)
    listed = {size: [tuple(map(int, points)) for points in free[size]] for size in for_sale}
    for size in for_sale:
        for points, price in zip(listed[size], prices[size].tolist(), strict=True):
            market.enter(points, price)
            pace.advance(size * (size - 1))
    require(NOT_FREE not in market.prices[2], "layer", "some pair of groups is not free")
    for points in chain(screening.suspects, *listed.values()):
        sold = market.sales(points, groups.size)
        complaint = f"the groups {points} need {sold} guesses, and have {for_sale[len(points)]}"
        require(sold <= for_sale[len(points)], "layer", complaint, groups=list(points))
        pace.advance(steps_to_sell)


def powers_of_multiplier(modulus: int, multiplier: int) -> set[int]:
    """Return the powers of a multiplier, if no map but the identity fixes two points."""
    powers = {pow(multiplier, exponent, modulus) for exponent in range(modulus)}
    is_unit = multiplier < modulus and gcd(multiplier, modulus) == 1
    moves_every_pair = all(gcd(power - 1, modulus) == 1 for power in powers - {1})
    complaint = "the multiplier is no unit, or a map fixes two groups"
    require(is_unit and moves_every_pair, "layer", complaint)
    return powers


class Market:
    """The prices of the free sets. A negative index wraps round, which reduces it modulo v."""

    def __init__(self, modulus: int, powers: set[int], sizes: range) -> None:
        """No set is free yet."""
        self.modulus = modulus
        multiples = {power: [power * x % modulus for x in range(modulus)] for power in powers}
        # scaled[d][x] is ax, for the power a that takes d to its base.
        self.scaled = [
            min(multiples.values(), key=lambda images: images[difference])
            for difference in range(modulus)
        ]
        bases = [self.scaled[difference][difference] for difference in range(modulus)]
        number_of_base = {base: index for index, base in enumerate(sorted(set(bases[1:])))}
        self.bases = len(number_of_base)
        self.base_number = [number_of_base.get(base, 0) for base in bases]
        self.rank_terms = [
            [comb(x, place) for x in range(modulus)] for place in range(1, sizes[-1])
        ]

        codes = {size: self.bases * comb(modulus, size - 2) for size in sizes}
        at_most(sum(codes.values()), 2**28, "codes of sets of groups")
        self.prices = {size: array("i", [NOT_FREE]) * count for size, count in codes.items()}

    def code(self, points: Sequence[int]) -> int:
        """Return the code of a set, by its first two points."""
        origin = points[0]
        difference = points[1] - origin
        scaled = self.scaled[difference]
        others = sorted([scaled[point - origin] for point in points[2:]])
        rank: int = sum(map(getitem, self.rank_terms, others))
        return rank * self.bases + self.base_number[difference]

    def enter(self, points: GroupSet, price: int) -> None:
        """Write the price of a listed set under all its codes."""
        are_rising = all(low < high for low, high in pairwise((-1, *points, self.modulus)))
        complaint = f"the free set {points}, or its price, is out of bounds"
        require(are_rising and 0 <= price < 2**30, "layer", complaint)
        require(self.price(points) == NOT_FREE, "layer", f"the orbit of {points} is listed twice")
        for pair in permutations(points, 2):
            others = [point for point in points if point not in pair]
            self.prices[len(points)][self.code([*pair, *others])] = price

    def price(self, points: GroupSet) -> int:
        """Return the price of a set, or NOT_FREE."""
        if len(points) not in self.prices:
            return NOT_FREE
        return self.prices[len(points)][self.code(points)]

    def sales(self, free_set: GroupSet, wanted: int) -> int:
        """Count the guesses that a free set sells, to buyers that each want so many."""
        sold = 0
        for added in range(self.modulus):
            if added not in free_set and (offers := self.first_offers((*free_set, added))):
                sold += bought_from_last(offers, wanted)
        return sold

    def first_offers(self, points: GroupSet) -> list[int]:
        """Return the cost of the first guess of the facet without each point, if this is a buyer."""
        if self.price(points) != NOT_FREE:
            return []
        facets = []
        for place, missing in enumerate(points):
            facet = points[:place] + points[place + 1 :]
            price = self.price(facet)
            if price == NOT_FREE:
                return []
            facets.append((facet, missing, price))
        return [price + self.tie_break(facet, missing) for facet, missing, price in facets]

    def tie_break(self, facet: GroupSet, missing: int) -> int:
        """Return the small sum of squares that a facet adds to its price. No map changes it."""
        differences = [point - missing for point in facet]
        squares = [self.scaled[one][other] ** 2 for one, other in permutations(differences, 2)]
        return sum(squares) % COST_STEP


def bought_from_last(first_offers: list[int], wanted: int) -> int:
    """Count the last facet's offers that are bought: those that fewer than `wanted` undercut."""
    for bought in range(wanted):
        offer = first_offers[-1] + bought * COST_STEP
        cheaper = sum([len(range(first, offer, COST_STEP)) for first in first_offers])
        if cheaper >= wanted:
            return bought
    return wanted
