"""Guess a formula in the hand size n for a row of numbers.

A formula has the form scale * lead(n) + a small term + constant. It is only a conjecture.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import comb, factorial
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
    "n(n-1)/2": lambda n: comb(n, 2),
}
TERMS: dict[str, Callable[[int], int]] = {
    "n": lambda n: n,
    "": lambda n: 0,
    "2n": lambda n: 2 * n,
    "-n": lambda n: -n,
    "3n": lambda n: 3 * n,
    "-n(n-1)/2": lambda n: -comb(n, 2),
    "n(n-1)/2": lambda n: comb(n, 2),
}
"""In the order in which they are tried."""
LARGEST = 6
"""Coefficients must be small, or anything would fit."""


class ClosedForm(NamedTuple):
    """It fits every hand from `first` to `last`."""

    scale: Fraction
    lead: str
    term: str
    constant: int
    first: int
    last: int

    def at(self, n: int) -> Fraction:
        return self.scale * LEADS[self.lead](n) + TERMS[self.term](n) + self.constant

    @property
    def formula(self) -> str:
        terms = []
        if self.scale:
            scale = self.scale / 2 if self.lead.endswith("/2") else self.scale
            times = f"{scale.numerator} " if scale.numerator > 1 else ""
            over = f"/{scale.denominator}" if scale.denominator > 1 else ""
            terms.append(f"{times}{self.lead.removesuffix('/2')}{over}")
        terms += [self.term, str(self.constant or "")]
        return " + ".join(filter(None, terms)).replace("+ -", "- ") or "0"


def closed_forms(values: Mapping[int, int], is_a_capacity: bool = False) -> Iterator[ClosedForm]:
    """Yield the formulas that fit the whole row, and then those that fit all but its first one or two.

    >>> next(closed_forms({3: 6, 4: 25, 5: 122})).formula
    'n! + n - 3'
    """
    hands = sorted(n for n in values if n > 1)
    usual_term = "" if is_a_capacity else "n"
    for skipped in range(3):
        fitted = hands[skipped:]
        # Two values go to fix the formula. A late start, or an unusual term, needs one more.
        needed = 4 if skipped else 3
        if len(fitted) < needed or fitted != list(range(fitted[0], fitted[0] + len(fitted))):
            return
        terms = dict.fromkeys([usual_term, *(TERMS if len(fitted) >= 4 else ())])
        for term, lead in product(terms, LEADS):
            if form := _fit({n: values[n] for n in fitted}, lead, term):
                yield form


def _fit(values: dict[int, int], lead_name: str, term: str) -> ClosedForm | None:
    """Solve for the scale and the constant. Return the formula if it is simple and fits them all."""
    lead = LEADS[lead_name]
    first = min(values)
    last = max(values)
    rest = {n: value - TERMS[term](n) for n, value in values.items()}
    scale = Fraction(rest[last] - rest[first], lead(last) - lead(first))
    constant = rest[first] - scale * lead(first)
    if scale < 0 or constant.denominator != 1:
        return None
    if max(scale.numerator, scale.denominator, abs(constant.numerator)) > LARGEST:
        return None
    form = ClosedForm(scale, lead_name, term, int(constant), first, last)
    return form if all(form.at(n) == value for n, value in values.items()) else None
