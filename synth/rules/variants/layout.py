"""`--layout L`: a group of permutations of the places, which the magician cannot tell apart."""

from collections.abc import Callable, Iterable
from itertools import permutations
from typing import Any, NamedTuple

from synth.rules.variants import Option

Places = tuple[Any, ...]
"""Whatever lies at each place, or its number."""


class Layout(NamedTuple):
    group: Callable[[Places], Iterable[Places]]
    """Every way to read these places."""
    ring: bool = False
    """Whether the two ends are neighbours."""
    inline: bool = False
    """Whether the hidden cards lie on the table too, face down."""

    @property
    def unordered(self) -> bool:
        """Whether all orders look alike. That group is too large to list, so callers sort instead."""
        return self.group is permutations


def _round_the_circle(places: Places) -> list[Places]:
    """Read the places from each starting point. An empty table has one reading too."""
    return [places[start:] + places[:start] for start in range(len(places) or 1)]


def _round_either_way(places: Places) -> list[Places]:
    return _round_the_circle(places) + _round_the_circle(places[::-1])


LAYOUTS = {
    "row": Layout(lambda places: [places]),
    "circle": Layout(_round_the_circle, ring=True),
    "inline": Layout(lambda places: [places], inline=True),
    "necklace": Layout(_round_either_way, ring=True),
    "reversible": Layout(lambda places: [places, places[::-1]]),
    "pile": Layout(permutations),
}
OPTIONS = [Option("layout", "row", "How the cards are laid out.", choices=tuple(LAYOUTS))]
SHRINKS = True
