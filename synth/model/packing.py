"""The largest set of orders that a heckler cannot confuse: a set packing, for CP-SAT."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from math import floor

from synth.errors import TooLargeError
from synth.hands import Order
from synth.model.orders import Pattern, count_orders, heckled, orders
from synth.runtime.child import in_child
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import spell

MOST_ORDERS = 5040
DEFAULT_EFFORT = 30.0
"""CP-SAT's deterministic seconds when there is no time limit: some packings are open problems."""


@dataclass(frozen=True)
class Packing:
    """Orders of the faces 0, 1, ... that stay apart, and a bound on how many could."""

    orders: list[Order]
    at_most: int
    turnings: int
    """Distinct cards keep their turns through any swap, so each order stands for this many."""


def pack(trick: Trick, pattern: Pattern, watch: Watch) -> Packing:
    distinct = len(pattern) + trick.arrangement.inline == trick.places
    turnings = trick.rotations**trick.places if distinct else 1
    plain = replace(trick, rotations=1) if distinct else trick
    size = count_orders(plain, pattern)
    if size > MOST_ORDERS:
        raise TooLargeError(
            f"too large: --swaps needs a packing of {spell(size)} orders, and the most is {MOST_ORDERS:,}"
        )
    # Leave time for the other patterns, and for the work that wants the capacity.
    seconds = None if watch.time_limit is None else max(watch.left / 3, 0.01)
    arguments = (plain, pattern, seconds)
    chosen, at_most = _pack(*arguments, watch) if size <= 24 else in_child(_pack, arguments, watch)
    return Packing(chosen, at_most, turnings)


def _pack(
    trick: Trick, pattern: Pattern, seconds: float | None, watch: Watch
) -> tuple[list[Order], int]:
    watch.tick("packing orders against the heckler")
    cards = [face for face, count in enumerate(pattern) for _ in range(count)]
    reach = {order: heckled(trick, order) for order in orders(trick, cards)}
    chosen: list[Order] = []
    taken: Counter[Order] = Counter()
    for order, seen in reach.items():
        while max(taken[sight] for sight in seen) < trick.guesses:
            chosen.append(order)
            taken.update(seen)
    at_most = trick.guesses * len(reach) // min(map(len, reach.values()))
    if len(chosen) == at_most:
        return chosen, at_most

    from ortools.sat.python import cp_model

    from synth.runtime.cpsat import new_solver

    model = cp_model.CpModel()
    used = {order: model.new_int_var(0, trick.guesses, "") for order in reach}
    sources = defaultdict(list)
    for order, seen in reach.items():
        model.add_hint(used[order], chosen.count(order))
        for sight in sorted(seen):
            sources[sight].append(used[order])
    for rivals in sources.values():
        model.add(sum(rivals) <= trick.guesses)
    if len(pattern) == trick.places:
        model.add(used[chosen[0]] >= 1)  # Relabelling takes any order to any other.
    model.maximize(sum(used.values()))
    solver = new_solver()
    solver.parameters.linearization_level = 2
    if seconds is None:
        solver.parameters.max_deterministic_time = DEFAULT_EFFORT
    else:
        solver.parameters.max_time_in_seconds = seconds
    if solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        chosen = max(chosen, [o for o in reach for _ in range(solver.value(used[o]))], key=len)
        at_most = min(at_most, floor(solver.best_objective_bound + 1e-3))
    return chosen, at_most
