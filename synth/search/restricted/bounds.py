"""Bounds on the number of strategies, which is the permanent of a matrix of rows and displays."""

from decimal import Decimal, localcontext
from math import lgamma, log, log1p
from typing import TypedDict

from synth.model.capacity import Capacities


class Bound(TypedDict):
    side: str
    by: str
    value: str


def bounds(capacities: Capacities, rows: int, tight: bool) -> list[Bound]:
    """List the bounds that apply. All need each row to have the same number of displays, d.

    A trick is `tight` if it has as many displays as rows. If the graph is regular as well, each row
    gives a factor of at least (d-1)^(d-1) / d^(d-2) by Schrijver, and at most d!^(1/d) by Bregman.
    """
    trick = capacities.trick
    if trick.repeats:
        return []
    options = 1 if trick.chooser == "audience" else trick.width
    degree = options * capacities.at_least((1,) * trick.shown)
    if degree > 10**15:
        return []
    if tight and trick.relabelling_preserves and degree > 1:
        return [
            _bound("lower", "Schrijver", rows, (degree - 1) * log1p(-1 / degree) + log(degree)),
            _bound("upper", "Bregman", rows, lgamma(degree + 1) / degree),
        ]
    return [_bound("upper", "each row choosing freely", rows, log(degree))]


def _bound(side: str, source: str, rows: int, log_of_factor: float) -> Bound:
    """Write out the product of one factor for each row, rounded outwards."""
    rounding = "ROUND_CEILING" if side == "upper" else "ROUND_FLOOR"
    margin = Decimal("1e-13") if side == "upper" else Decimal("-1e-13")  # For errors in floats.
    with localcontext(rounding=rounding):
        exponent = rows * Decimal(log_of_factor / log(10)) * (1 + margin)
        if exponent > 10**6:
            value = f"10^({exponent:.4e})"
        else:
            value = f"{Decimal(10) ** (exponent % 1):.2f}e{int(exponent)}"
    return {"side": side, "by": source, "value": value}
