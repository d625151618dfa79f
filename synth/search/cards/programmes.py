"""Loads that are linear in some weights, and the linear programmes that choose those weights.

The *load* of some cards is the total weight of the situations that hold them. The bound that is used
here has a term for each choice of the suits of the other cards: the number of ways to draw them, times
the most weight on any one set of cards. `synth/check/core/cards/loads.py` proves it.

A programme is solved in floating point, so whatever it gives is tried again in exact numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import comb, prod
from typing import Any

from synth.rules.cards.patterns import CardSet, Places
from synth.rules.cards.templates import Carrying

Draw = tuple[tuple[int, int, int], ...]
"""For each suit of the other cards: the suit, how many of it are given, and how many are drawn."""
Sum = tuple[int, ...]
"""The numbers of some weights, which are added up."""
LinearLoad = frozenset[tuple[Draw, frozenset[Sum]]]


def linear_load(holders: Iterable[tuple[CardSet, Places, int]]) -> LinearLoad:
    """Each holder is a situation's cards, the places of the given ones, and the number of its weight."""
    on_cards = defaultdict(list)
    for cards, places, weight in holders:
        on_cards[cards, places].append(weight)
    sums = defaultdict(set)
    for (cards, places), weights in on_cards.items():
        sums[draw_for(cards, places)].add(tuple(sorted(weights)))
    return frozenset((draw, frozenset(each)) for draw, each in sums.items())


def draw_for(cards: CardSet, places: Places) -> Draw:
    given = Counter(cards[place].suit for place in places)
    drawn = Counter(card.suit for card in cards) - given
    return tuple((suit, given[suit], count) for suit, count in sorted(drawn.items()))


def count_draws(draw: Draw, carrying: Carrying, deck: int) -> int:
    return prod(
        comb(max(carrying.cards_of_suit(suit, deck) - given, 0), count)
        for suit, given, count in draw
    )


def exact_load(load: LinearLoad, weights: Sequence[Any], carrying: Carrying, deck: int) -> Any:
    return sum(
        count_draws(draw, carrying, deck) * max(sum(weights[each] for each in one) for one in sums)
        for draw, sums in load
    )


def in_fixed_order(load: LinearLoad) -> list[tuple[Draw, list[Sum]]]:
    """A solver's answer depends on the order of its rows."""
    return sorted((draw, sorted(sums)) for draw, sums in load)


class Programme:
    """A linear programme in some weights, none of which is negative."""

    def __init__(self, units: Sequence[float], carrying: Carrying, deck: int) -> None:
        """Weight i is its variable times `units[i]`. Good units keep the variables alike in size."""
        from ortools.linear_solver import pywraplp

        self.solver = pywraplp.Solver.CreateSolver("GLOP")
        self.units = units
        self.carrying = carrying
        self.deck = deck
        self.variables = [self.new_variable() for _ in units]

    def new_variable(self) -> Any:
        return self.solver.NumVar(0, self.solver.infinity(), "")

    def bound_on(self, load: LinearLoad, scale: float) -> Any:
        """Return an expression that is at least the load, times `scale`."""
        terms = []
        for draw, sums in in_fixed_order(load):
            ways = count_draws(draw, self.carrying, self.deck) * scale
            choices = [
                self.solver.Sum([ways * self.units[each] * self.variables[each] for each in one])
                for one in sums
            ]
            terms.append(choices[0] if len(choices) == 1 else self.new_variable())
            for choice in choices if len(choices) > 1 else ():
                self.solver.Add(terms[-1] >= choice)
        return self.solver.Sum(terms)

    def least(self, objective: Any) -> list[float] | None:
        """Return the weights that minimise the objective, unless that is clearly more than 1."""
        self.solver.Minimize(objective)
        if self.solver.Solve() != self.solver.OPTIMAL or self.solver.Objective().Value() > 1 + 1e-7:
            return None
        return [
            unit * variable.solution_value()
            for unit, variable in zip(self.units, self.variables, strict=True)
        ]
