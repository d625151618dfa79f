"""Guess a formula in n for a row of limits. It is only ever a conjecture."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import factorial
from typing import NamedTuple

LEADS: dict[str, Callable[[int], int]] = {
    "n!": factorial,
    "(n-1)!": lambda n: factorial(n - 1),
    "n n!": lambda n: n * factorial(n),
    "n (n-2)!": lambda n: n * factorial(n - 2),
    "(n-2)!": lambda n: factorial(n - 2),
    "2^(n-1) n!": lambda n: 2 ** (n - 1) * factorial(n),
    "2^(n-1) (n-1)!": lambda n: 2 ** (n - 1) * factorial(n - 1),
    "3^(n-1) n!": lambda n: 3 ** (n - 1) * factorial(n),
    "n^2": lambda n: n * n,
}
SLOPES, LARGEST = (1, 0, 2, -1, 3), 6
"""Coefficients must be small, or anything would fit."""


class ClosedForm(NamedTuple):
    formula: str
    first: int
    last: int


def closed_form(values: Mapping[int, int]) -> ClosedForm | None:
    """For the whole row, or all but its first one or two values.

    >>> closed_form({3: 6, 4: 25, 5: 122})
    ClosedForm(formula='n! + n - 3', first=3, last=5)
    """
    hands = sorted(n for n in values if n > 1)
    for some in (hands[skipped:] for skipped in range(3)):
        # Two values go to fix the formula. A slope other than 1, or a late start, costs one more.
        if len(some) < 3 + (some != hands) or some[-1] - some[0] >= len(some):
            break
        for slope in SLOPES if len(some) > 3 else SLOPES[:1]:
            for name, lead in LEADS.items():
                rest, first, last = {n: values[n] - slope * n for n in some}, some[0], some[-1]
                scale = Fraction(rest[last] - rest[first], lead(last) - lead(first))
                constants = {rest[n] - scale * lead(n) for n in some}
                sizes = (scale.numerator, scale.denominator, abs(int(min(constants))))
                if (
                    len(constants) == 1
                    and scale >= 0
                    and max(sizes) <= LARGEST
                    and min(constants) % 1 == 0
                ):
                    return ClosedForm(
                        _written(scale, name, slope, int(min(constants))), first, last
                    )
    return None


def _written(scale: Fraction, lead: str, slope: int, constant: int) -> str:
    over = f"/{scale.denominator}" * (scale.denominator > 1)
    terms = [
        (f"{scale.numerator} " * (scale.numerator > 1) + lead + over) * bool(scale),
        {0: "", 1: "n", -1: "-n"}.get(slope, f"{slope}n"),
        str(constant or ""),
    ]
    return " + ".join(filter(None, terms)).replace("+ -", "- ") or "0"
