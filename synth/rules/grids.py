"""A *grid* has a cell for each choice of one value from each of its *axes*."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any


def choices_of(axes: Mapping[str, Iterable[Any]]) -> Iterator[dict[str, Any]]:
    """Give every choice, with the last axis running fastest.

    >>> list(choices_of({"hand": [3, 4], "copies": [2]}))
    [{'hand': 3, 'copies': 2}, {'hand': 4, 'copies': 2}]
    """
    for values in product(*axes.values()):
        yield dict(zip(axes, values, strict=True))
