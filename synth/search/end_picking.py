"""Search with CP-SAT for a row of cards, and a divisor, with which end-picking forces a given card.

The card must lie out of the audience's reach. With all the picks from the left, their sum is the
divisor times the card's place in what remains. Each pick that is made from the right instead leaves
one more card on the left, and so must add the divisor to the sum.
"""

from typing import Any

from ortools.sat.python import cp_model

from synth.runtime.cpsat import new_solver, satisfy
from synth.runtime.watch import Watch

TIDYING_EFFORT = 3.0
"""In CP-SAT's deterministic seconds. Tidiness is only a preference."""


def search_for_row(
    row: int, picks: int, divisor: int | None, card: int, watch: Watch
) -> tuple[list[int], int] | None:
    """Return an order of the cards 1..row and its divisor, or None if there is none."""
    watch.tick("searching for a row")
    # Dividing by 1 is a poor show, so it is the last resort.
    ranges = [(divisor, divisor)] if divisor else [(2, row), (1, 1)]
    for least, most in ranges:
        if least >= row:  # No two cards differ by so much.
            continue
        model = cp_model.CpModel()
        order = [model.new_int_var(1, row, "") for _ in range(row)]
        step = model.new_int_var(least, most, "")
        first_place = model.new_int_var(1, row - 2 * picks, "")
        model.add_all_different(order)
        model.add_element(first_place + picks - 1, order, card)
        model.add_multiplication_equality(sum(order[:picks]), [step, first_place])
        for taken in range(picks):
            model.add(order[row - 1 - taken] == order[picks - 1 - taken] + step)
        solver = satisfy(model)
        if solver is not None:
            solver = _tidied(model, order, solver)
            return [solver.value(variable) for variable in order], solver.value(step)
    return None


def _tidied(model: Any, order: list[Any], solver: Any) -> Any:
    """Starting from the solver's row, look for one with more cards in their counting places."""
    in_place = [model.new_bool_var("") for _ in order]
    for place, variable in enumerate(order):
        model.add(variable == place + 1).only_enforce_if(in_place[place])
        model.add_hint(variable, solver.value(variable))
    model.maximize(sum(in_place))
    tidier = new_solver()
    tidier.parameters.max_deterministic_time = TIDYING_EFFORT
    if tidier.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return tidier
    return solver
