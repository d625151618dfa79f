"""Play a table of a face-up trick on arrays. `core/tables/coded.py` has the format and the theorem.

`Player` sees that the rows are legal, and a record counts their sights by number. Whatever looks
wrong makes only a suspect, whose rows the core replays card by card.
"""

from collections.abc import Iterator
from importlib.util import find_spec
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from synth.check.core.context import Screening
from synth.check.core.tables.coded import CodedTable
from synth.check.core.tricks.rules import BLANK, TrickRules
from synth.check.fast.hands import Array, all_hands, can_be_drawn, first_pick, real_picks
from synth.check.fast.sight_numbers import SightNumbers
from synth.runtime.lazy import deferred
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch

_sights_all_differ = deferred("synth.check.fast.large_tables:sights_all_differ")

MANY_ROWS = 5 * 10**7
MOST_SUSPECTS = 100_000
MOST_BYTES = 1 << 30
"""Past this, the record of sights has a bit for each and not a byte, which is slower."""
BYTES_A_LISTED_SIGHT = 17
"""The memory that it takes to list a sight's number, join the lists, and compare neighbours."""


class SuspectsError(Exception):
    """A table is not confirmed. `hands` has a column for each hand that may be to blame."""

    def __init__(self, hands: Array | None = None) -> None:
        columns = [] if hands is None else np.sort(hands[:, :MOST_SUSPECTS], axis=0).T.tolist()
        self.screening = Screening(confirmed=False, suspects=list(map(tuple, columns)))


def screen_table(table: CodedTable, partial: bool, watch: Watch) -> Screening:
    """Confirm a table, or give some suspect hands."""
    try:
        player = Player(table, partial, watch)
        arrays = (player.codes, player.places, player.turns)
        if _suits_compiled_code(player) and _sights_all_differ(table.rules, *arrays, watch):
            return Screening(True, len(player.codes), len(player.codes))
        return play_all(player)
    except SuspectsError as error:
        return error.screening


def _suits_compiled_code(player: "Player") -> bool:
    """Whether `large_tables.py` covers this table, and would repay the time that Numba takes to load."""
    rules = player.rules
    one_row_a_hand = rules.rows_per_hand == 1 and not (rules.repeats or rules.audience)
    one_sight_a_row = rules.guesses == 1 and not rules.swaps
    all_hide_rightly = bool((player.pick_of_move[1:] >= 0).all())
    is_covered = one_row_a_hand and one_sight_a_row and all_hide_rightly and not player.partial
    # Each listed move may have an arrangement of its own, and each of those takes a bit for every set.
    fits = rules.ranked(rules.shown) * len(player.places) <= 1000 * player.size
    return is_covered and fits and player.size >= MANY_ROWS and find_spec("numba") is not None


def play_all(player: "Player") -> Screening:
    """Play every row, and see that no sight is used more often than it may be."""
    record = _smallest_record(player)

    def play(block: Any) -> tuple[int, int, int]:
        rows = player.rows(block)
        numbers, _ = player.sights.of(rows.hands, rows.moves)
        record.add(numbers)
        return len(rows.moves), rows.situations, len(numbers)

    counts = list(in_parallel(play, player.blocks("checking every hand")))
    served, situations, sights = map(sum, zip(*counts, strict=True))
    overused = record.suspects(sights)
    if len(overused):
        raise SuspectsError(_hands_that_give(player, overused))
    return Screening(True, served, situations)


# Every situation has a legal move.


def hidden_places(rules: TrickRules, places: Array, turns: Array) -> Array:
    """See that the listed moves are legal, and return the places of the hand that each hides."""
    if places.shape[1] != rules.places or places[0].any() or turns[0].any():
        raise SuspectsError
    is_shown = (places[:, :, None] == np.arange(rules.hand)).any(axis=1)
    blanks = (places == BLANK).sum(axis=1)
    badly_laid = (is_shown.sum(axis=1) != rules.shown) | (blanks != len(rules.blanks))
    badly_turned = ((turns < 0) | (turns >= rules.rotations)).any(axis=1)
    if (badly_laid | badly_turned)[1:].any():  # Move 0 stands for none.
        raise SuspectsError
    return np.argsort(is_shown, axis=1, kind="stable")[:, : rules.hidden]


def suspect_hands(hands: Array, is_wrong: Array) -> None:
    """Give up on the table if some hand of a block looks wrong."""
    if is_wrong.any():
        raise SuspectsError(hands[:, is_wrong])


class ServedRows(NamedTuple):
    """The rows of a block that make a move."""

    hands: Array
    moves: Array
    situations: int
    """How many the block has, whether they are served or not."""


class Player:
    """Goes through a table a block at a time, and stops at any row that breaks the rules."""

    def __init__(self, table: CodedTable, partial: bool, watch: Watch) -> None:
        self.rules = rules = table.rules
        self.codes = np.asarray(table.codes)
        self.places = np.asarray(table.places).astype(int)
        self.turns = turns = np.asarray(table.turns)
        self.partial = partial
        self.watch = watch
        self.size = rules.ranked(rules.hand) * rules.rows_per_hand
        self.guesses: int = min(rules.guesses, self.size)  # More could not be used.
        self.hidden = hidden_places(rules, self.places, turns)
        picks = {pick: number for number, pick in enumerate(rules.picks)}
        self.pick_of_move = np.array([picks.get(tuple(hide), -1) for hide in self.hidden.tolist()])
        self.sights = SightNumbers(rules, self.places, turns)

    def blocks(self, doing: str) -> Iterator[Any]:
        """Yield the pieces of work that `rows` takes: a block of hands, with the first one's rank."""
        rules = self.rules
        for start, hands in all_hands(rules, rules.hand, rules.rows_per_hand * len(rules.heckles)):
            self.watch.tick(doing, start * rules.rows_per_hand, len(self.codes))
            yield start, hands

    def rows(self, block: Any) -> ServedRows:
        """Check each row of a block by itself, and return those that are served."""
        rules = self.rules
        start, hands = block
        stop = start + hands.shape[1]
        moves = self.codes[start * rules.rows_per_hand : stop * rules.rows_per_hand].astype(np.intp)
        real = real_picks(rules, hands).ravel() if rules.audience else can_be_drawn(rules, hands)
        if rules.rows_per_hand > 1:
            hands = np.repeat(hands, rules.rows_per_hand, axis=1)
            real = np.repeat(real, rules.secret)

        served = moves != 0
        suspect_hands(hands, (moves < 0) | (moves >= len(self.places)))
        suspect_hands(hands, served & ~real if self.partial else served != real)
        if rules.audience or not rules.hides_freely:
            suspect_hands(hands, served & self._hides_wrongly(hands, moves))

        if not served.all():
            hands = hands.compress(served, axis=1)
            moves = moves.compress(served)
        return ServedRows(hands, moves, int(np.count_nonzero(real)))

    def hidden_cards(self, hands: Array, moves: Array) -> Array:
        return np.take_along_axis(hands, self.hidden[moves].T, axis=0)

    def _hides_wrongly(self, hands: Array, moves: Array) -> Array:
        """For each row, whether it hides other cards than the audience picks, or `--hide` allows."""
        rules = self.rules
        if rules.repeats:  # Then it is the faces that count, and not their places.
            picks = first_pick(rules, hands, self.hidden_cards(hands, moves))
        else:
            picks = self.pick_of_move[moves]
        if not rules.audience:
            return picks < 0
        picked = np.arange(len(moves)) % rules.rows_per_hand // rules.secret
        return np.asarray(picks != picked)


# No sight is used too often. Several threads `add` the numbers of sights to a record. Then
# `suspects` is told how many were added, and returns some that came too often, if any did, sorted.


class _ListOfSights:
    """Lists the numbers that occur. This suits a table that uses few of the possible sights."""

    def __init__(self, player: Player) -> None:
        self.guesses = player.guesses
        self.lists: list[Array] = []

    def add(self, numbers: Array) -> None:
        self.lists.append(numbers)

    def suspects(self, added: int) -> Array:
        numbers = np.concatenate(self.lists)
        numbers.sort()
        later = numbers[self.guesses :]
        earlier = numbers[: -self.guesses]
        return np.unique(later[later == earlier])


class _CountOfEachSight:
    """Keeps a count for each possible number.

    A count stops at 1 if there is one guess, and otherwise wraps round when it overflows. Either
    way the counts then add up to less than what was added.
    """

    def __init__(self, player: Player) -> None:
        self.player = player
        self.counts = np.zeros(player.sights.space, np.min_scalar_type(player.guesses))
        self.lock = Lock()

    def add(self, numbers: Array) -> None:
        if self.player.guesses == 1:
            self.counts[numbers] = 1
        else:
            with self.lock:
                np.add.at(self.counts, numbers, self.counts.dtype.type(1))

    def suspects(self, added: int) -> Array:
        guesses = self.player.guesses
        counted = np.count_nonzero(self.counts) if guesses == 1 else self.counts.sum()
        if counted == added and self.counts.max() <= guesses:
            return np.zeros(0, int)
        self.counts[:] = 0
        return _first_overused(self.player, self.counts)


class _BitForEachSight:
    """Keeps a bit for each possible number, where there is one guess.

    A bit that is added twice carries, and then fewer bits are set than were added.
    """

    def __init__(self, player: Player) -> None:
        self.player = player
        self.bytes = np.zeros(player.sights.space // 8 + 1, np.uint8)
        self.lock = Lock()

    def add(self, numbers: Array) -> None:
        which_byte = numbers >> 3
        bits = np.uint8(1) << (numbers & 7).astype(np.uint8)
        with self.lock:
            np.add.at(self.bytes, which_byte, bits)

    def suspects(self, added: int) -> Array:
        parts = np.array_split(self.bytes, 64)  # Counting all at once would double the memory.
        if sum(int(np.bitwise_count(part).sum()) for part in parts) == added:
            return np.zeros(0, int)
        space = self.player.sights.space
        require_memory(space, "finding two rows that share a display")
        return _first_overused(self.player, np.zeros(space, np.uint8))


def _smallest_record(player: Player) -> _ListOfSights | _CountOfEachSight | _BitForEachSight:
    """Choose a record by the memory that it needs. Any of them gives the same verdict."""
    space = player.sights.space
    in_bits = player.guesses == 1 and space > MOST_BYTES
    list_bytes = BYTES_A_LISTED_SIGHT * player.size * len(player.rules.heckles)
    count_bytes = space * np.min_scalar_type(player.guesses).itemsize
    array_bytes = space // 8 + 1 if in_bits else count_bytes
    require_memory(min(array_bytes, list_bytes), f"checking {player.size:,} rows")
    if count_bytes > max(list_bytes, 1 << 20):
        return _ListOfSights(player)
    return _BitForEachSight(player) if in_bits else _CountOfEachSight(player)


# Finding the suspects.


def _first_overused(player: Player, counts: Array) -> Array:
    """Count again, from these zeros, up to the first block in which some numbers come too often."""
    for block in player.blocks("finding the fault"):
        rows = player.rows(block)
        numbers, _ = player.sights.of(rows.hands, rows.moves)
        distinct, times = np.unique(numbers, return_counts=True)
        overused = distinct[counts[distinct] + times > player.guesses]
        if len(overused):
            return np.asarray(overused)
        counts[distinct] += times.astype(counts.dtype)
    raise AssertionError("a repeat that was counted has gone")


def _hands_that_give(player: Player, overused: Array) -> Array:
    """Find the hands of the rows that have a sight with one of the first of these sorted numbers."""
    overused = overused[:10]
    found = []
    for block in player.blocks("finding the fault"):
        hands, moves, _ = player.rows(block)
        numbers, owners = player.sights.of(hands, moves)
        hits = np.flatnonzero(overused.take(overused.searchsorted(numbers), mode="clip") == numbers)
        found.append(hands[:, hits if owners is None else owners[hits]])
    return np.hstack(found)
