"""Play a large table in compiled code: one of distinct cards, in which each row has one sight and one guess.

Theorem. Such a table is a strategy if every hand makes a legal move, and no two give the same sight.

A sight is a shown set and an *arrangement*: the way in which that set's lowest card, its next lowest
and so on are seen to lie. The arrangement depends only on the move. Each sight has a bit, which
every row that gives it sets. So the sights all differ if as many bits are set as there are rows.

This only ever confirms a table. Whatever it does not confirm goes to `tables.py`, which finds the suspects.
"""

from queue import SimpleQueue

import numpy as np

from synth.check.core.tricks.rules import BLANK, Display, TrickRules
from synth.check.fast.hands import Array, Ranker
from synth.runtime.jit import kernel, unsigned
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch

ROWS_AT_ONCE = 1 << 23
RECORDS = 2
"""Each thread sets bits in a record of its own, and so many threads work at once."""


def sights_all_differ(
    rules: TrickRules, codes: Array, places: Array, turns: Array, watch: Watch
) -> bool:
    """Whether each row makes one of the listed moves, which must be legal, with a sight of its own.

    The hand with the colex rank r makes the move `codes[r]`, or none if that is 0. Move m lays out the
    places `places[m]` of the sorted hand, turned by `turns[m]`. The caller has seen that there is a
    code for every hand.
    """
    shown, arrangement = _shown_places_and_arrangements(rules, places, turns)
    return no_sight_comes_twice(rules, rules.hand, codes, shown, arrangement, watch)


def no_sight_comes_twice(
    rules: TrickRules, hand_size: int, codes: Array, shown: Array, arrangement: Array, watch: Watch
) -> bool:
    """Do that for moves that are given by the places that they show, in order, and their arrangement."""
    arrangements = int(arrangement.max()) + 1
    size = rules.ranked(shown.shape[1]) * arrangements // 8 + 1
    require_memory(RECORDS * size, f"checking {len(codes):,} rows")
    # A sight's bit is its shown set's rank times the number of arrangements, plus its arrangement.
    terms = Ranker(rules, shown.shape[1]).terms * arrangements
    hand_ranker = Ranker(rules, hand_size)
    free_records: SimpleQueue[Array] = SimpleQueue()
    for _ in range(RECORDS):
        free_records.put(np.zeros(size, np.uint8))

    def play(start: int) -> bool:
        block = codes[start : start + ROWS_AT_ONCE]
        if block.min() < 1 or block.max() >= len(shown):
            return False
        # One more card, beyond the deck, stops the search for the card that can go up.
        hand = np.append(hand_ranker.hands_at(np.array([start])), rules.faces + 1).astype(np.int64)
        record = free_records.get()
        try:
            _mark_sights(block, hand, shown, arrangement, terms, record)
        finally:
            free_records.put(record)
        return True

    starts = range(0, len(codes), ROWS_AT_ONCE)
    for start, has_moves in zip(starts, in_parallel(play, starts), strict=True):
        watch.tick("checking every hand", start, len(codes))
        if not has_moves:
            return False
    seen = free_records.get()
    while not free_records.empty():
        seen |= free_records.get()
    return int(np.bitwise_count(seen, out=seen).sum(dtype=np.int64)) == len(codes)


def _shown_places_and_arrangements(
    rules: TrickRules, places: Array, turns: Array
) -> tuple[Array, Array]:
    """For each move, list the places of the hand that it shows, in order, and number its arrangement."""
    shown = np.zeros((len(places), rules.shown), np.uint8)
    arrangement = np.zeros(len(places), np.int64)
    number_of: dict[Display, int] = {}
    for move in range(1, len(places)):
        laid_out = places[move].tolist()
        face_up = sorted(place for place in laid_out if place != BLANK)
        cards = [BLANK if place == BLANK else face_up.index(place) for place in laid_out]
        sight = rules.as_seen(tuple(zip(cards, turns[move].tolist(), strict=True)))
        shown[move] = face_up
        arrangement[move] = number_of.setdefault(sight, len(number_of))
    return shown, arrangement


@kernel
def _mark_sights(
    codes: Array, hand: Array, shown: Array, arrangement: Array, terms: Array, record: Array
) -> None:
    """Set the bit of each row's sight. `hand` is that of the first row, and steps on in colex order."""
    for move in codes:
        sight = arrangement[unsigned(move)]
        for seat in range(shown.shape[1]):
            card = hand[unsigned(shown[unsigned(move), unsigned(seat)])]
            sight += terms[unsigned(seat), unsigned(card)]
        record[unsigned(sight >> 3)] |= 1 << (sight & 7)

        # The lowest card that can go up does so, and those below it start again.
        place = 0
        while hand[unsigned(place)] + 1 == hand[unsigned(place + 1)]:
            hand[unsigned(place)] = place
            place += 1
        hand[unsigned(place)] += 1
