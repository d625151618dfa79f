"""Check the symmetries that a strategy states: each keeps the rules, and the magician commutes with it.

A *fact* is a situation; or a situation with a move of it; or those with a sight of the move; or
those with a right answer. The facts are the whole of the rules. A permutation that takes every fact
to a fact is one-to-one on a finite set, so it takes the rules to themselves.

The rules are listed once, with their values numbered. A symmetry then costs one image for each
distinct value, and some arithmetic on arrays.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from synth.check.findings import FaultError
from synth.check.forms import ListedMoves, StatedSymmetry
from synth.errors import TooLargeError
from synth.rules.game import Game, Value, answers_by_move
from synth.rules.guard import (
    MOST_ENTRIES,
    GuardedGame,
    playing_rules,
    renew_allowance,
    require_room,
)
from synth.rules.values import text_of
from synth.runtime.watch import Watch
from synth.words import plural, roughly

KINDS = ("situations", "moves", "sights", "answers")
NO_FACT = ("no situation", "no move there", "no sight of that move", "no right answer there")
"""What the last value of a chain of each length is, if the chain is no fact."""
BLOCK = 1 << 14
"""The clock and the memory are looked at after about so many moves and sights."""


class _Facts(NamedTuple):
    """The facts of one length. Each adds one value to a shorter fact, which is its *parent*."""

    number_of: dict[Value, int]
    keys: NDArray[Any]
    """For each fact, its parent's number times `span`, plus its value's. They are in order."""

    @property
    def span(self) -> int:
        """One more than there are values, so that the last number can stand for any stranger."""
        return len(self.number_of) + 1


def check_symmetries(strategy: ListedMoves, watch: Watch) -> None:
    """Raise a FaultError for the first stated symmetry that is false."""
    require_room(strategy.game, watch)
    rules = _list_facts(strategy.game, watch)
    entries = len(strategy.answers) + sum(len(facts.keys) for facts in rules)
    work = len(strategy.symmetries) * entries
    if work > MOST_ENTRIES:
        raise TooLargeError(
            f"too large: {plural(len(strategy.symmetries), 'permutation')} would take "
            f"{roughly(work)} steps to check, and the most is {MOST_ENTRIES:,}"
        )
    for number, symmetry in enumerate(strategy.symmetries, 1):
        watch.tick("checking the symmetries", number - 1, len(strategy.symmetries))
        complaint = (
            _why_no_permutation(symmetry, rules)
            or _why_rules_change(symmetry, rules)
            or _why_magician_differs(symmetry, strategy.answers)
        )
        if complaint:
            raise FaultError("symmetry", f"permutation {number} {complaint}")


def _image(symmetry: StatedSymmetry, kind: str, value: Value) -> Value:
    if "integers" not in symmetry:
        return symmetry.get(kind, {}).get(value, value)
    if isinstance(value, tuple):
        return tuple([_image(symmetry, kind, item) for item in value])
    if isinstance(value, frozenset):
        return frozenset([_image(symmetry, kind, member) for member in value])
    return symmetry["integers"].get(value, value)


def _why_no_permutation(symmetry: StatedSymmetry, rules: Sequence[_Facts]) -> str | None:
    if set(symmetry) != {"integers"} and not set(symmetry) <= set(KINDS):
        return f"must move either the integers, or else the {', '.join(KINDS)}"
    for kind, moved in symmetry.items():
        if set(moved) != set(moved.values()):
            return f"is not one-to-one on the {kind}"
    for kind, facts in zip(KINDS, rules, strict=True):
        for value in symmetry.get(kind, ()):
            if value not in facts.number_of:
                return f"moves {_brief(value)}, which is none of the game's {kind}"
    return None


def _why_rules_change(symmetry: StatedSymmetry, rules: Sequence[_Facts]) -> str | None:
    """Find the image of every fact, from the shortest up, and name one whose image is no fact."""
    image_of_parent = np.zeros(1, np.int64)  # The parent of every situation is the empty chain.
    for length, (kind, facts) in enumerate(zip(KINDS, rules, strict=True), 1):
        stranger = facts.span - 1
        images = [_image(symmetry, kind, value) for value in facts.number_of]
        image_of_value = np.array(
            [facts.number_of.get(each, stranger) for each in images], np.int64
        )
        parents, values = np.divmod(facts.keys, facts.span)
        wanted = image_of_parent[parents] * facts.span + image_of_value[values]
        found = facts.keys.searchsorted(wanted)
        lost = np.flatnonzero(facts.keys.take(found, mode="clip") != wanted)
        if len(lost):
            before = _values_of(int(lost[0]), rules[:length])
            after = [_image(symmetry, *pair) for pair in zip(KINDS, before, strict=False)]
            return (
                f"does not keep the rules: it takes the situation {_as_chain(before)} "
                f"to {_as_chain(after)}, and {_brief(after[-1])} is {NO_FACT[length - 1]}"
            )
        image_of_parent = found
    return None


def _why_magician_differs(
    symmetry: StatedSymmetry, answers: Mapping[Value, Collection[Value]]
) -> str | None:
    for sight, given in answers.items():
        image = _image(symmetry, "sights", sight)
        expected = {_image(symmetry, "answers", answer) for answer in given}
        if set(answers.get(image, ())) != expected:
            return (
                f"does not commute with the magician: it takes the sight {_brief(sight)} to "
                f"{_brief(image)}, but does not take the answers of the one to those of the other"
            )
    return None


def _values_of(fact: int, rules: Sequence[_Facts]) -> list[Value]:
    """Spell out a fact, given its number among the longest of these."""
    values: list[Value] = []
    for facts in reversed(rules):
        fact, value = divmod(int(facts.keys[fact]), facts.span)
        values.insert(0, list(facts.number_of)[value])
    return values


def _as_chain(values: Sequence[Value]) -> str:
    return " -> ".join(map(_brief, values))


def _brief(value: Value) -> str:
    return f"{text_of(value):.100}"


class _Replies:
    """What one rule gave, call after call. A value is numbered when it is first met."""

    def __init__(self) -> None:
        self.number_of: dict[Value, int] = defaultdict(count().__next__)
        self.numbers = array("q")
        self.lengths = array("q")

    def add(self, replies: list[list[Value]]) -> None:
        self.lengths.extend(map(len, replies))
        self.numbers.extend(map(self.number_of.__getitem__, chain.from_iterable(replies)))


def _list_facts(game: Game, watch: Watch) -> list[_Facts]:
    """List the facts of each length. A value that a rule gives twice makes one fact."""
    rules = []
    fact_of_call = np.zeros(1, np.int64)
    for replies in _ask_every_rule(game, watch):
        span = len(replies.number_of) + 1
        parents = np.repeat(fact_of_call, np.asarray(replies.lengths))
        repeated_keys = parents * span + np.asarray(replies.numbers)
        keys, fact_of_call = np.unique(repeated_keys, return_inverse=True)
        rules.append(_Facts(dict(replies.number_of), keys))
    return rules


def _ask_every_rule(game: Game, watch: Watch) -> list[_Replies]:
    """Call each rule once for each value that the rule before it gave, in the same order."""
    # The guard would ask everything twice, and has already watched the strategy being played.
    if isinstance(game, GuardedGame):
        game = game.game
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
