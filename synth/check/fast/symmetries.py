"""Confirm on arrays that some symmetries keep the rules. `core/games/symmetries.py` has the argument.

The rules are listed once, with their values numbered. A symmetry then costs one image for each
distinct value, and some arithmetic on arrays.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from synth.check.core.context import Screening
from synth.errors import TooLargeError
from synth.rules.game import Game, Value, answers_by_move
from synth.rules.guard import (
    MOST_ENTRIES,
    playing_rules,
    renew_allowance,
)
from synth.rules.symmetry import KINDS, Symmetry
from synth.runtime.watch import Watch
from synth.words import plural, roughly

BLOCK = 1 << 14
"""The clock and the memory are looked at after about so many moves and sights."""


class _Lines(NamedTuple):
    """The lines of one length. Each adds one value to a shorter line, which is its *parent*."""

    number_of: dict[Value, int]
    keys: NDArray[Any]
    """For each line, its parent's number times `span`, plus its value's. They are in order."""

    @property
    def span(self) -> int:
        """One more than there are values, so that the last number can stand for any stranger."""
        return len(self.number_of) + 1


def screen_symmetries(game: Any, symmetries: Sequence[Symmetry], watch: Watch) -> Screening:
    """Confirm that each symmetry moves only the game's own values, and takes every line to a line."""
    rules = _list_lines(game, watch)
    work = len(symmetries) * sum(len(lines.keys) for lines in rules)
    if work > MOST_ENTRIES:
        raise TooLargeError(
            f"too large: {plural(len(symmetries), 'permutation')} would take "
            f"{roughly(work)} steps to check, and the most is {MOST_ENTRIES:,}"
        )
    return Screening(all(_keeps_the_rules(symmetry, rules, watch) for symmetry in symmetries))


def _keeps_the_rules(symmetry: Symmetry, rules: Sequence[_Lines], watch: Watch) -> bool:
    """Find the image of every line, from the shortest up."""
    watch.tick("checking the symmetries")
    image_of_parent = np.zeros(1, np.int64)  # The parent of every situation is the empty chain.
    for kind, lines in zip(KINDS, rules, strict=True):
        if not symmetry.permutations.get(kind, {}).keys() <= lines.number_of.keys():
            return False
        stranger = lines.span - 1
        images = [symmetry.image(kind, value) for value in lines.number_of]
        image_of_value = np.array(
            [lines.number_of.get(each, stranger) for each in images], np.int64
        )
        parents, values = np.divmod(lines.keys, lines.span)
        wanted = image_of_parent[parents] * lines.span + image_of_value[values]
        image_of_parent = lines.keys.searchsorted(wanted)
        if (lines.keys.take(image_of_parent, mode="clip") != wanted).any():
            return False
    return True


class _Replies:
    """What one rule gave, call after call. A value is numbered when it is first met."""

    def __init__(self) -> None:
        self.number_of: dict[Value, int] = defaultdict(count().__next__)
        self.numbers = array("q")
        self.lengths = array("q")

    def add(self, replies: list[list[Value]]) -> None:
        self.lengths.extend(map(len, replies))
        self.numbers.extend(map(self.number_of.__getitem__, chain.from_iterable(replies)))


def _list_lines(game: Game, watch: Watch) -> list[_Lines]:
    """List the lines of each length. A value that a rule gives twice makes one line."""
    rules = []
    line_of_call = np.zeros(1, np.int64)
    for replies in _ask_every_rule(game, watch):
        span = len(replies.number_of) + 1
        parents = np.repeat(line_of_call, np.asarray(replies.lengths))
        repeated_keys = parents * span + np.asarray(replies.numbers)
        keys, line_of_call = np.unique(repeated_keys, return_inverse=True)
        rules.append(_Lines(dict(replies.number_of), keys))
    return rules


def _ask_every_rule(game: Game, watch: Watch) -> list[_Replies]:
    """Call each rule once for each value that the rule before it gave, in the same order."""
    right_answers = answers_by_move(game)
    situations, moves, sights, answers = replies = [_Replies() for _ in KINDS]
    with playing_rules(watch):
        every_situation = list(game.situations())
        situations.add([every_situation])
        next_look = 0
        for done, situation in enumerate(every_situation):
            offered = list(game.moves(situation))
            seen = [list(game.sights(situation, move)) for move in offered]
            right = [
                list(right_answers(situation, sight, move))
                for move, sights_of_move in zip(offered, seen, strict=True)
                for sight in sights_of_move
            ]
            moves.add([offered])
            sights.add(seen)
            answers.add(right)
            listed = len(moves.numbers) + len(sights.numbers)
            if listed >= next_look:
                next_look = listed + BLOCK
                renew_allowance()
                watch.tick("listing the rules", done, len(every_situation))
    return replies
