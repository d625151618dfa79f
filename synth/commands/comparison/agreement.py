"""Play several strategies on every hand, and count what each does and where they agree."""

from itertools import combinations
from math import comb, log2
from typing import NamedTuple, TypedDict

import numpy as np

from synth.check.forms import Rows
from synth.model.ranking import Array, hands_of
from synth.model.trick_strategy import TrickStrategy
from synth.rules.hands import DOWN
from synth.rules.trick import Trick
from synth.runtime.machine import in_parallel
from synth.runtime.watch import Watch


class Measures(TypedDict, total=False):
    """A strategy's row of the comparison. A measure that does not apply is None."""

    name: str
    game: str
    """Only where it plays another game than the trick."""
    valid: bool | None
    check: str | None
    served: int | None
    max_deck: int | None
    displays_used: int | None
    hidden_places: list[int] | None
    size_bytes: int | None
    bits_passed: float | None
    note: str | None
    limit: int | None
    situations: int
    audience_choices: int
    sizes_that_work: list[list[int]]


class Disagreement(TypedDict):
    """A hand, and what each of two strategies shows for it. None says that it is not served."""

    hand: list[int]
    a: list[int | None] | None
    b: list[int | None] | None


class Pair(TypedDict):
    """In how many situations two strategies hide the same cards, and make the same display."""

    a: str
    b: str
    same_hidden: int
    same_display: int
    first_difference: Disagreement | None


class Contestant(NamedTuple):
    """A strategy that can be played, and its row of the comparison."""

    row: Measures
    strategy: TrickStrategy

    @property
    def shares_displays(self) -> bool:
        """Whether several situations may have one display. If not, displays need no counting."""
        trick = self.strategy.trick
        return not self.row["valid"] or trick.face_down or trick.guesses > 1


class _Usage(NamedTuple):
    """What one strategy does on a block of hands."""

    hidden_places: Array
    """How often it hides each place of the sorted hand."""
    displays: Array
    """A number for each display that it uses, if it shares displays."""


class _Agreement(NamedTuple):
    """How far two strategies agree on a block of hands."""

    same_hidden: int
    same_display: int
    first_difference: Disagreement | None


def play_together(trick: Trick, contestants: list[Contestant], watch: Watch) -> list[Pair]:
    """Fill in each contestant's row, and return a row for each pair."""
    if not contestants:
        return []
    hands = hands_of(trick)

    def play(block: tuple[int, Array]) -> tuple[list[_Usage], list[_Agreement]]:
        start, cards = block
        watch.tick("comparing", start, hands.count)
        played = [contestant.strategy.rows_of(start, cards) for contestant in contestants]
        usages = [
            _usage(trick, rows, contestant.shares_displays)
            for contestant, rows in zip(contestants, played, strict=True)
        ]
        return usages, [_agreement(trick, a, b) for a, b in combinations(played, 2)]

    names = [contestant.row["name"] for contestant in contestants]
    pairs = [
        Pair(a=a, b=b, same_hidden=0, same_display=0, first_difference=None)
        for a, b in combinations(names, 2)
    ]
    usages_by_block = []
    for usages, agreements in in_parallel(play, hands.blocks(trick.slots)):
        usages_by_block.append(usages)
        for pair, agreement in zip(pairs, agreements, strict=True):
            pair["same_hidden"] += agreement.same_hidden
            pair["same_display"] += agreement.same_display
            pair["first_difference"] = pair["first_difference"] or agreement.first_difference
    for number, contestant in enumerate(contestants):
        _fill_in(contestant, trick, [usages[number] for usages in usages_by_block])
    return pairs


def _fill_in(contestant: Contestant, trick: Trick, usages: list[_Usage]) -> None:
    row = contestant.row
    row["hidden_places"] = np.sum([usage.hidden_places for usage in usages], axis=0).tolist()
    row["displays_used"] = row["served"]
    if contestant.shares_displays:
        displays = np.concatenate([usage.displays for usage in usages])
        row["displays_used"] = len(_distinct(displays))
    # The checker counts nothing for an invalid table. But it may be right once for each display.
    once_a_display = not (trick.swaps or trick.face_down or trick.guesses > 1)
    if row["served"] is None and row["check"] == "exhaustive" and once_a_display:
        row["served"] = row["displays_used"]
    row["bits_passed"] = round(_bits_passed(trick), 2)


def _bits_passed(trick: Trick) -> float:
    """Measure what the magician learns: one of the answers that distinct shown cards leave open."""
    ways_to_complete = max(comb(trick.faces - trick.shown, trick.hidden), 1)
    return log2(ways_to_complete * trick.secret)


def _usage(trick: Trick, rows: Rows, list_displays: bool) -> _Usage:
    if not rows.served.all():
        rows = rows.select(rows.served)
    places = []
    for earlier, card in enumerate(rows.hide):
        # Of equal cards, the hidden ones count as the lowest.
        lower_cards = (rows.hand < card).sum(axis=0)
        hidden_copies = (rows.hide[:earlier] == card).sum(axis=0)
        places.append(lower_cards + hidden_copies)
    counts = np.bincount(np.concatenate(places), minlength=trick.hand)[: trick.hand]
    displays = _distinct(_display_numbers(trick, rows)) if list_displays else np.zeros(0, np.uint64)
    return _Usage(counts, displays)


def _display_numbers(trick: Trick, rows: Rows) -> Array:
    """Read each display as the digits of a number, modulo 2**64, in the way that gives the least."""
    # The base is odd, since the powers of an even one would soon be 0.
    base = ((trick.faces + 1) * trick.rotations) | 1
    powers = np.array([pow(base, place, 2**64) for place in range(trick.places)], np.uint64)
    numbers = [powers @ (reading + 1).astype(np.uint64) for reading in _readings(trick, rows)]
    return np.asarray(np.min(numbers, axis=0))


def _distinct(numbers: Array) -> Array:
    """Do as `np.unique` does, by a plain sort."""
    numbers = np.sort(numbers)
    is_new = np.ones(len(numbers), bool)
    is_new[1:] = numbers[1:] != numbers[:-1]
    return np.asarray(numbers[is_new])


def _readings(trick: Trick, rows: Rows) -> list[Array]:
    """Return every way to read the displays, with a card and its turn as one number."""
    laid = rows.show
    if trick.rotations > 1:
        laid = laid + (trick.faces + 1) * rows.turns.astype(np.int64)
    if trick.arrangement.unordered:
        return [np.sort(laid, axis=0)]
    _identity, *other_ways = trick.arrangement.group(tuple(range(trick.places)))
    return [laid, *(laid[list(way)] for way in other_ways)]


def _agreement(trick: Trick, a: Rows, b: Rows) -> _Agreement:
    both_serve = a.served & b.served
    same_hidden = both_serve & (a.hide == b.hide).all(axis=0)
    laid = _readings(trick, a)[0]
    matches = [(laid == reading).all(axis=0) for reading in _readings(trick, b)]
    same_display = both_serve & np.any(matches, axis=0)

    differs = (a.served | b.served) & ~(same_display & same_hidden)
    first = None
    if differs.any():
        row = int(differs.argmax())
        first = Disagreement(hand=a.hand[:, row].tolist(), a=_shown(a, row), b=_shown(b, row))
    return _Agreement(
        int(np.count_nonzero(same_hidden)), int(np.count_nonzero(same_display)), first
    )


def _shown(rows: Rows, row: int) -> list[int | None] | None:
    if not rows.served[row]:
        return None
    return [None if card == DOWN else card for card in rows.show[:, row].tolist()]
