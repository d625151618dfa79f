"""`--hide P`: only these places of the sorted hand may be hidden."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from synth.errors import SynthError
from synth.rules.hands import Cards
from synth.rules.variants import Option
from synth.words import unknown

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [
    Option(
        "hide",
        None,
        "Places in the sorted hand that may be hidden: ends, lowest, highest, middle, 1,3, "
        "or a range such as 1..-2, where -1 is the highest.",
    )
]
SHRINKS = True


def _named(hand: int) -> dict[str, Cards]:
    """The sets of places that have names, counted from 0."""
    named: dict[str, Cards] = {"ends": (0, hand - 1), "lowest": (0,), "highest": (hand - 1,)}
    if hand % 2:
        named["middle"] = (hand // 2,)
    return named


def _places(hide: Any, hand: int) -> Cards:
    """Read the option, which is a name or some places counted from 1, as places counted from 0."""
    if isinstance(hide, int):
        hide = [hide]
    if isinstance(hide, list | tuple):
        hide = ",".join(map(str, hide))
    if not isinstance(hide, str):
        raise SynthError(f"hide must be a name or places, not {hide!r:.40}")
    if hide in _named(hand):
        return _named(hand)[hide]
    if hide == "middle":
        low = hand // 2
        high = low + 1
        raise SynthError(
            f"a hand of {hand} has no middle place: use --hide {low}, {high} or {low},{high}"
        )
    places: set[int] = set()
    for text in hide.split(","):
        ends = re.fullmatch(r" *(-?[0-9]{1,9}) *(?:\.\. *(-?[0-9]{1,9}) *)?", text)
        if not ends:
            raise unknown("--hide", hide, [*_named(hand), "places such as 1,3 or 1..-2"])
        first, last = int(ends[1]), int(ends[2] or ends[1])
        if not (0 < abs(first) <= hand and 0 < abs(last) <= hand):
            raise SynthError(f"--hide {hide}: places run from 1 to {hand}, or from -{hand} to -1")
        first, last = (end - 1 if end > 0 else hand + end for end in (first, last))
        if first > last:
            raise SynthError(f"--hide {hide}: in a hand of {hand}, {text.strip()} holds no place")
        places.update(range(first, last + 1))
    return tuple(sorted(places))


def settle(trick: Trick) -> dict[str, str]:
    """Spell equal places alike, so that equal tricks compare equal."""
    places = _places(trick.hide, trick.hand)
    if len(places) < trick.hidden:
        raise SynthError(f"--hide {trick.hide} allows too few places to hide {trick.hidden} cards")
    for name, named in _named(trick.hand).items():
        if named == places:
            return {"hide": name}
    return {"hide": ",".join(str(place + 1) for place in places)}


def hideable(trick: Trick, before: Cards) -> Cards:
    return tuple(place for place in _places(trick.hide, trick.hand) if place in before)
