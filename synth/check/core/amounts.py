"""The two comparisons on which every flow and every violator ends."""

from collections.abc import Mapping
from typing import Any

from synth.reading import Json, number, require

Amounts = Mapping[Any, int]


def check_amounts(sent: Amounts, supply: Amounts, received: Amounts, room: Amounts) -> None:
    """See that no orbit sends more than it has, and that none gets more than it has room for."""
    has_enough = all(amount <= supply[orbit] for orbit, amount in sent.items())
    require(has_enough, "flow", "an orbit sends more situations than it has")
    has_room = all(amount <= room[orbit] for orbit, amount in received.items())
    require(has_room, "flow", "an orbit gets more situations than it has room for")


def check_size(violator: Json, **size: Any) -> Json:
    """See that what a violator `needs`, or else its `hands`, is more than its `displays`.

    It must state just this size, which is returned.
    """
    counts = {key: size[key] for key in ("hands", "displays")}
    is_short = size.get("needs", size["hands"]) > size["displays"]
    require(is_short, "violator", "the violator violates nothing", **counts)
    stated = {key: number(violator[key]) for key in size}
    require(stated == size, "violator", "the violator misstates its size", **counts)
    return size
