"""`--chooser audience`: the audience picks what is hidden."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from synth.rules.hands import Situation
from synth.rules.variants import Option

if TYPE_CHECKING:
    from synth.rules.trick import Trick

OPTIONS = [
    Option("chooser", "assistant", "Who picks what is hidden.", choices=("assistant", "audience"))
]
SHRINKS = True


def situations(trick: Trick, before: Iterable[Situation]) -> Iterator[Situation]:
    for situation in before:
        yield from (situation._replace(pick=hidden) for hidden in trick.splits(situation))
