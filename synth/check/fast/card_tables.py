"""Confirm the table of a card game on arrays, or give some suspect rows.

A sight is numbered by its pattern and the rank of its cards, and so is an answer. The table is confirmed
if every row has a code that its look allows, and no sight has more different answers than guesses.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from math import comb

import numpy as np

from synth.check.core.cards.hands import DealtHands
from synth.check.core.cards.tables import CheckedSection
from synth.check.core.context import Screening
from synth.check.fast.card_hands import NO_LOOK, HandBlocks
from synth.check.fast.hands import Array
from synth.rules.cards.patterns import Part
from synth.rules.game import Value
from synth.runtime.lazy import deferred
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch

_no_sight_comes_twice = deferred("synth.check.fast.large_tables:no_sight_comes_twice")

MANY_ROWS = 20_000_000
"""From so many rows, compiled code repays the time that Numba takes to load."""
MOST_SUSPECTS = 1000
BYTES_FOR_A_SIGHT = 20


def screen_card_table(
    hands: DealtHands, table: Sequence[CheckedSection], watch: Watch
) -> Screening:
    """Confirm a table, or give suspects as the number of a section and some positions."""
    sets = HandBlocks(hands)
    if _is_confirmed_by_compiled_code(sets, table, watch):
        return Screening(True, len(table[0].codes))
    views = sum(len(section.codes) * max(map(len, section.guesses)) for section in table)
    require_memory(BYTES_FOR_A_SIGHT * views, f"checking {views:,} sights")
    sight_numbers, answer_numbers = _Numbering(sets), _Numbering(sets)
    sections = [_Section(sets, section, sight_numbers, answer_numbers) for section in table]
    if max(sight_numbers.count, answer_numbers.count) >= 2**56:
        return Screening(confirmed=False)
    for number, section in enumerate(sections):
        for block in in_parallel(section.misplayed, section.blocks(watch)):
            if block.shape[1]:
                return Screening(False, suspects=[(number, *block[:, 0].tolist())])

    def numbers_of(part: int) -> Array:
        """List the sights of all the rows, or else the answers to those."""
        return np.concatenate(
            [
                numbers
                for section in sections
                for numbers in in_parallel(partial(section.numbers, part), section.blocks(watch))
            ]
        )

    guesses = min(hands.game.guesses, views + 1)
    sights = numbers_of(0)
    overused = _coming_more_often(np.sort(sights), guesses)
    if len(overused):  # Several rows may give a sight the same answer.
        answers = numbers_of(1)
        order = np.lexsort((answers, sights))
        sights, answers = sights[order], answers[order]
        is_new = np.append(True, (sights[1:] != sights[:-1]) | (answers[1:] != answers[:-1]))
        overused = _coming_more_often(sights[is_new], guesses)
    if len(overused):
        suspects = [
            (number, *positions)
            for number, section in enumerate(sections)
            for block in section.blocks(watch)
            for positions in section.rows_giving(overused[0], block)
        ]
        return Screening(False, suspects=suspects[:MOST_SUSPECTS])
    return Screening(True, sum(int(np.count_nonzero(section.codes)) for section in sections))


def _coming_more_often(rising: Array, times: int) -> Array:
    return np.asarray(rising[times:][rising[times:] == rising[:-times]])


def _is_confirmed_by_compiled_code(
    sets: HandBlocks, table: Sequence[CheckedSection], watch: Watch
) -> bool:
    """That takes a large table with one look, in which each row has one sight with equally many cards."""
    section, *others = table
    hands = sets.hands
    if (
        others
        or hands.game.carrying.suits > 1
        or len(section.codes) < MANY_ROWS
        or not find_spec("numba")
    ):
        return False
    [look] = hands.looks[section.pattern].values()
    guesses = section.guesses[1:]
    sizes = {len(guess.sight.places) for play in guesses for guess in play}
    is_covered = set(map(len, guesses)) == {1} and len(sizes) == 1 and sizes != {0}
    if not is_covered or any(section.complaint(look, code) for code in range(1, len(guesses) + 1)):
        return False
    sights = [guess.sight for [guess] in [guesses[0], *guesses]]  # No row may have the code 0.
    number_of: dict[Value, int] = {}
    patterns = np.array([number_of.setdefault(sight.pattern, len(number_of)) for sight in sights])
    shown = np.array([sight.places for sight in sights], np.uint8)
    return bool(
        _no_sight_comes_twice(
            sets.plain, section.size, np.asarray(section.codes), shown, patterns, watch
        )
    )


class _Numbering:
    """Gives each pattern a stretch of numbers, with one for each set of cards."""

    def __init__(self, sets: HandBlocks) -> None:
        self.deck = sets.hands.deck
        self.first_of: dict[Value, int] = {}
        self.count = 0

    def first(self, part: Part) -> int:
        if part.pattern not in self.first_of:
            self.first_of[part.pattern] = min(self.count, 2**56)
            self.count += comb(self.deck, len(part.places))
        return self.first_of[part.pattern]


class _Section:
    """One section of a table, as arrays."""

    def __init__(self, sets: HandBlocks, section: CheckedSection, *numberings: _Numbering) -> None:
        self.sets = sets
        self.section = section
        self.codes = np.asarray(section.codes)
        codes = range(len(section.guesses))
        looks = sorted(set(sets.hands.looks[section.pattern].values()))
        self.is_allowed = np.zeros((looks[-1] + 2, len(codes)), bool)
        for look in (*looks, None):
            allowed = [not section.complaint_about(look, code) for code in codes]
            self.is_allowed[NO_LOOK if look is None else look] = allowed

        # For the sight and then the answer of each view of each code: the first number of its
        # pattern, and which row of `terms` each place of the hand adds to that. The last row is 0.
        self.views = np.array(list(map(len, section.guesses)))
        self.firsts = np.zeros((2, self.views.max(), len(codes)), np.int64)
        self.seats = np.full((2, self.views.max(), section.size, len(codes)), section.size)
        for code, guesses in enumerate(section.guesses):
            for view, guess in enumerate(guesses):
                for part, numbering in enumerate(numberings):
                    self.firsts[part, view, code] = numbering.first(guess[part])
                    places = list(guess[part].places)
                    self.seats[part, view, places, code] = range(len(places))
        self.terms = np.zeros((section.size + 1, sets.hands.deck), np.int64)
        if section.size:
            self.terms[:-1] = sets.ranker(section.size).terms

    def blocks(self, watch: Watch) -> Iterator[tuple[Array, Array]]:
        """Yield the sets of positions with their codes."""
        for start, block in self.sets.blocks(self.section.size):
            watch.tick("playing every situation", start, len(self.codes))
            yield block, self.codes[start : start + block.shape[1]].astype(np.intp)

    def misplayed(self, rows: tuple[Array, Array]) -> Array:
        """Keep the sets whose look does not allow their code."""
        block, codes = rows
        is_listed = (codes >= 0) & (codes < len(self.views))
        looks = self.sets.looks(self.section.pattern, block)
        return block[:, ~(is_listed & self.is_allowed[looks, codes * is_listed])]

    def _numbers_in_view(self, part: int, view: int, block: Array, codes: Array) -> Array:
        numbers: Array = self.firsts[part, view].take(codes)
        for seats, positions in zip(self.seats[part, view], block, strict=True):
            numbers += self.terms.take((seats * self.terms.shape[1]).take(codes) + positions)
        return numbers

    def numbers(self, part: int, rows: tuple[Array, Array]) -> Array:
        """Number the sights of some rows, or the answers, in an order that is the same for both."""
        block, codes = rows
        views = self.views.take(codes)
        found = [
            self._numbers_in_view(part, view, block, codes)[views > view]
            for view in range(views.max())
        ]
        return np.concatenate([np.zeros(0, np.int64), *found])

    def rows_giving(self, sight: int, rows: tuple[Array, Array]) -> list[list[int]]:
        """List the sets that give the sight with this number."""
        block, codes = rows
        gives_it = np.zeros(len(codes), bool)
        for view in range(self.views.max()):
            gives_it |= (self._numbers_in_view(0, view, block, codes) == sight) & (
                self.views.take(codes) > view
            )
        return list(block[:, gives_it].T.tolist())
