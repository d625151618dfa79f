"""`--secret K`: the audience also picks one of K values, which the magician must name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from synth.rules.hands import Situation
from synth.rules.variants import Option

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [
    Option(
        "secret",
        1,
        "The audience also picks one of N secrets, which the magician must name.",
        least=1,
    )
]
SHRINKS = True


def situations(trick: Trick, before: Iterable[Situation]) -> Iterator[Situation]:
    for situation in before:
        for secret in range(trick.secret):
            yield situation._replace(secret=secret)
