"""`--layout L`: a group of permutations of the places, which the magician cannot tell apart."""

from collections.abc import Callable, Iterable
from itertools import permutations
from typing import Any, NamedTuple

from synth.variants import Option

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
        """Then sorting stands in for a group that is too large to list."""
        return self.group is permutations


def _shifts(places: Places) -> list[Places]:
    return [places[start:] + places[:start] for start in range(len(places) or 1)]


LAYOUTS = {
    "row": Layout(lambda places: [places]),
    "circle": Layout(_shifts, ring=True),
    "inline": Layout(lambda places: [places], inline=True),
    "necklace": Layout(lambda places: _shifts(places) + _shifts(places[::-1]), ring=True),
    "reversible": Layout(lambda places: [places, places[::-1]]),
    "pile": Layout(permutations),
}
OPTIONS = [Option("layout", "row", "How the cards are laid out.", choices=tuple(LAYOUTS))]
SHRINKS = True
