"""The orbit of a value: all that some maps, applied again and again, make of it."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Member = TypeVar("Member")


def orbit_of(
    first: Member,
    images: Callable[[Member], Iterable[Member]],
    key: Callable[[Member], Hashable] | None = None,
) -> Iterator[Member]:
    """Give the members breadth first. Of those with one `key`, only the first is kept.

    >>> list(orbit_of(0, lambda x: [(x + 4) % 6]))
    [0, 4, 2]
    """
    orbit = [first]
    seen = {key(first) if key else first}
    for member in orbit:  # The list grows as the orbit is explored.
        yield member
        for image in images(member):
            name = key(image) if key else image
            if name not in seen:
                seen.add(name)
                orbit.append(image)
