"""Derive the largest deck of a trick as a formula in the hand size n. docs/theorems.md has the proofs.

Let all the cards differ, and let every shown set have c displays. With G guesses, K secrets, and one card
hidden at any of r consecutive places, the largest deck is floor(r c G / K) + n - 1. If the audience picks,
r is 1. No limit is ever found from this.
"""

import contextlib
from collections.abc import Callable
from fractions import Fraction
from math import comb, factorial
from typing import Any, NamedTuple

from synth.errors import SynthError
from synth.rules.support import known
from synth.rules.trick import LARGEST_HAND, Trick

KLEBER = "M. Kleber, The best card trick, Mathematical Intelligencer 24, 2002"
OPTIONS = known("layout", "rotations", "guesses", "secret", "chooser", "hide", "hidden")


class Layout(NamedTuple):
    """s shown cards have (s - `fixed`)! orders, and half as many if `mirrored`, from s = `fewest` on."""

    fixed: int | None
    """None if there is only one order."""
    mirrored: bool = False
    fewest: int = 1


LAYOUTS = {
    "row": Layout(0),
    "circle": Layout(1),
    "reversible": Layout(0, mirrored=True, fewest=2),
    "necklace": Layout(1, mirrored=True, fewest=3),
    "pile": Layout(None),
}


class Product(NamedTuple):
    """A fraction, times some factors in n."""

    scale: Fraction
    factors: list[str]
    value_of_factors: Callable[[int], int]

    def at(self, n: int) -> Fraction:
        return self.scale * self.value_of_factors(n)

    def written(self) -> str:
        numerator = [str(self.scale.numerator)] * (self.scale.numerator > 1 or not self.factors)
        over = f"/{self.scale.denominator}" if self.scale.denominator > 1 else ""
        return " ".join([*numerator, *self.factors]) + over


class HandTheorem(NamedTuple):
    """It holds for every hand from `first` on for which the options make a trick."""

    formula: str
    first: int
    source: str | None
    works: Callable[[int, int], bool]
    """Whether it says that a hand and a deck are possible."""
    is_an_inequality: bool = False


def theorem_for(options: dict[str, Any]) -> HandTheorem | None:
    """Return the theorem for the tricks with these options, besides their hand, if there is one."""
    tricks = {}
    for n in range(2, LARGEST_HAND + 1):
        with contextlib.suppress(SynthError):
            tricks[n] = Trick.from_dict(options | {"hand": n}, deck=False)
    if len(tricks) < 3 or not all(
        each.is_within(OPTIONS) and each.hidden for each in tricks.values()
    ):
        return None
    *_, before, last = tricks
    trick = tricks[last]
    runs = {n: _run_in(each) for n, each in tricks.items()}
    run_before, run = runs[before], runs[last]
    if run is None or run_before is None:
        return None
    grows = run > run_before
    layout = LAYOUTS.get(trick.layout, LAYOUTS["row"])

    def fits(n: int) -> bool:
        return runs[n] == run - grows * (last - n) and n - trick.hidden >= layout.fewest

    first = 1 + max((n for n in tricks if not fits(n)), default=min(tricks) - 1)
    short_of_n = last - run if grows else None
    displays = _displays(trick)
    if trick.hidden > 1:
        return _inequality(trick, displays, run, short_of_n, first)
    room = _times_run(displays._replace(scale=displays.scale / trick.secret), run, short_of_n)
    hands = [n for n in tricks if n >= first and room.at(n) >= 1]
    if not hands:
        return None
    if not room.factors:
        formula = f"n + {int(room.scale) - 1}".removesuffix(" + 0")
    elif all(room.at(n).denominator == 1 for n in range(hands[0], hands[0] + LARGEST_HAND)):
        formula = f"{room.written()} + n - 1".replace("n + n", "2n", room.written() == "n")
    else:
        formula = f"floor({room.written()}) + n - 1"
    source = None if trick.variants() else KLEBER
    return HandTheorem(formula, hands[0], source, lambda n, deck: deck - n + 1 <= room.at(n))


def _run_in(trick: Trick) -> int | None:
    """Count the places among which the assistant chooses, or give None if they are not consecutive."""
    places = trick.hideable
    if trick.chooser == "audience":
        is_a_run = places[trick.hidden - 1] - places[0] == trick.hidden - 1
        return trick.hidden if is_a_run else None
    return len(places) if places[-1] - places[0] == len(places) - 1 else None


def _less(amount: int) -> str:
    return f"(n-{amount})" if amount else "n"


def _displays(trick: Trick) -> Product:
    """Write c G: the displays of one shown set, times the guesses."""
    turned = 0 if trick.arrangement.inline else trick.hidden
    scale = Fraction(trick.guesses)
    short: int | None = 0
    if trick.arrangement.inline:
        scale /= factorial(trick.hidden)  # The face-down cards look alike.
    else:
        layout = LAYOUTS[trick.layout]
        short = None if layout.fixed is None else trick.hidden + layout.fixed
        scale /= 1 + layout.mirrored
    factors = [f"{trick.rotations}^{_less(turned)}"] * (trick.rotations > 1)
    factors += [] if short is None else [f"{_less(short)}!"]

    def value(n: int) -> int:
        return int(trick.rotations ** (n - turned) * (1 if short is None else factorial(n - short)))

    return Product(scale, factors, value)


def _times_run(product: Product, run: int, short_of_n: int | None) -> Product:
    """Multiply by a number of places, which is constant, or else falls so far short of n."""
    if short_of_n is None:
        return product._replace(scale=product.scale * run)
    powers = [factor for factor in product.factors if "^" in factor]
    rest = [_less(short_of_n), *product.factors[len(powers) :]]
    if rest[1:] == [f"{_less(short_of_n + 1)}!"]:
        rest = [f"{rest[0]}!"]
    return Product(
        product.scale, powers + rest, lambda n: (n - short_of_n) * product.value_of_factors(n)
    )


def _inequality(
    trick: Trick, displays: Product, run: int, short_of_n: int | None, first: int
) -> HandTheorem:
    hidden = trick.hidden
    if short_of_n is None:
        room = displays._replace(scale=displays.scale * comb(run, hidden))
    else:
        choices = f"C({_less(short_of_n).strip('()')}, {hidden})"
        room = Product(
            displays.scale,
            [choices, *displays.factors],
            lambda n: comb(n - short_of_n, hidden) * displays.value_of_factors(n),
        )
    secrets = f"{trick.secret} " if trick.secret > 1 else ""
    formula = f"{secrets}C(d - n + {hidden}, {hidden}) <= {room.written()}"

    def works(n: int, deck: int) -> bool:
        return trick.secret * comb(deck - n + hidden, hidden) <= room.at(n)

    return HandTheorem(formula, first, None, works, is_an_inequality=True)
