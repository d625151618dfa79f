"""Prove that a table of a face-up trick is a strategy, by playing every row.

Theorem. A table is a strategy if every situation has a legal move, and no sight is given by more
rows than the magician has guesses.

Proof. At each sight, the magician names what is hidden in each of the rows that give it.

A table has a row for each hand by rank, then for each pick, then for each secret. Row r makes the
move `codes[r]`, or none if that is 0. Move m lays out the places `places[m]` of the sorted hand,
with -1 for a blank, and turns them by `turns[m]`.

`Player` checks that the rows are legal, and a record counts their sights by number. A number that
comes up too often is only a suspect: its rows are replayed card by card, to name the true clash.
"""

from collections import defaultdict
from collections.abc import Iterator
from importlib.util import find_spec
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from synth.check.core.tricks.rules import BLANK, Display
from synth.check.fast.hands import Array, all_hands, can_be_drawn, first_pick, real_picks
from synth.check.fast.sight_numbers import SightNumbers
from synth.check.findings import Checked, FaultError, listing
from synth.check.table_rules import TableRules
from synth.rules.support import MATCHING
from synth.rules.trick import Trick
from synth.runtime.lazy import deferred
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch

_sights_all_differ = deferred("synth.check.fast.large_tables:sights_all_differ")

MANY_ROWS = 5 * 10**7
MOST_BYTES = 1 << 30
"""Past this, the record of sights has a bit for each and not a byte, which is slower."""
BYTES_A_LISTED_SIGHT = 17
"""The memory that it takes to list a sight's number, join the lists, and compare neighbours."""


def check_table(
    trick: Trick, codes: Array, places: Array, turns: Array, partial: bool, watch: Watch
) -> Checked:
    """Check a table, and raise its first fault. Only a `partial` one may leave situations out."""
    rules = TableRules(trick, MATCHING)
    if len(codes) != rules.ranked(trick.hand) * rules.rows_per_hand:
        raise FaultError("size", f"{len(codes):,} rows is the wrong number for {trick}")
    player = Player(rules, codes, places, turns, partial, watch)
    if _suits_compiled_code(player) and _sights_all_differ(
        rules, codes, player.places, turns, watch
    ):
        return Checked("exhaustive", len(codes), len(codes))
    return play_all(player)


def _suits_compiled_code(player: "Player") -> bool:
    """Whether `large_tables.py` covers this table, and would repay the time that Numba takes to load."""
    rules = player.rules
    one_row_a_hand = rules.rows_per_hand == 1 and not (rules.repeats or rules.audience)
    one_sight_a_row = rules.guesses == 1 and not rules.swaps
    is_covered = one_row_a_hand and one_sight_a_row and not (rules.trick.hide or player.partial)
    # Each listed move may have an arrangement of its own, and each of those takes a bit for every set.
    fits = rules.ranked(rules.shown) * len(player.places) <= 1000 * player.size
    return is_covered and fits and player.size >= MANY_ROWS and find_spec("numba") is not None


def play_all(player: "Player") -> Checked:
    """Play every row, and see that no sight is used more often than it may be."""
    record = _smallest_record(player)

    def play(block: Any) -> tuple[int, int, int]:
        rows = player.rows(block)
        numbers, _ = player.sights.of(rows.hands, rows.moves)
        record.add(numbers)
        return len(rows.moves), rows.situations, len(numbers)

    counts = list(in_parallel(play, player.blocks("checking every hand")))
    served, situations, sights = map(sum, zip(*counts, strict=True))
    suspects = record.suspects(sights)
    if len(suspects):
        _raise_first_clash(player, suspects)
    return Checked("exhaustive", served, situations)


# Every situation has a legal move.


def hidden_places(rules: TableRules, places: Array, turns: Array) -> Array:
    """Check that the listed moves are legal, and return the places of the hand that each hides."""
    if places.shape[1] != rules.places or places[0].any() or turns[0].any():
        raise FaultError("outside", "move 0 is not a row of zeros, one for each place")
    is_shown = (places[:, :, None] == np.arange(rules.hand)).any(axis=1)
    blanks = (places == BLANK).sum(axis=1)
    badly_laid = (is_shown.sum(axis=1) != rules.shown) | (blanks != len(rules.blanks))
    _refuse_moves(badly_laid, "outside", "does not lay out distinct places of a hand")
    badly_turned = ((turns < 0) | (turns >= rules.rotations)).any(axis=1)
    _refuse_moves(badly_turned, "turn", "turns a card in a way that the trick lacks")
    return np.argsort(is_shown, axis=1, kind="stable")[:, : rules.hidden]


def _refuse_moves(is_wrong: Any, fault: str, complaint: str) -> None:
    """Raise a fault for the first wrong move. Move 0 stands for none, and so is passed over."""
    if is_wrong[1:].any():
        raise FaultError(fault, f"move {1 + is_wrong[1:].argmax()} {complaint}")


def refuse_hands(hands: Array, is_wrong: Array, fault: str, complaint: str) -> None:
    """Raise a fault for the first wrong hand of a block, if it has one."""
    if is_wrong.any():
        hand = hands[:, is_wrong.argmax()].tolist()
        raise FaultError(fault, f"the hand {listing(hand)} {complaint}", hand=hand)


class ServedRows(NamedTuple):
    """The rows of a block that make a move."""

    hands: Array
    moves: Array
    situations: int
    """How many the block has, whether they are served or not."""


class Player:
    """Goes through a table a block at a time, and refuses any row that breaks the rules."""

    def __init__(
        self,
        rules: TableRules,
        codes: Array,
        places: Array,
        turns: Array,
        partial: bool,
        watch: Watch,
    ) -> None:
        self.rules = rules
        self.codes = codes
        self.places = places.astype(int)
        self.turns = turns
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
        refuse_hands(hands, moves >= len(self.places), "outside", "makes a move that is not listed")
        refuse_hands(hands, served & ~real, "hand", "is served in a row that cannot occur")
        if not self.partial:
            refuse_hands(hands, real & ~served, "missing", "is missing")
        if rules.audience or rules.trick.hide:
            wrong = served & self._hides_wrongly(hands, moves)
            refuse_hands(hands, wrong, "hide", "hides a card that it may not")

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


# Naming the fault.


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


def _raise_first_clash(player: Player, suspects: Array) -> None:
    """Replay, card by card, the rows that give these numbers. Only hashes can prove innocent."""
    hands_by_sight: dict[Display, list[list[int]]] = defaultdict(list)
    for hand, move in _rows_that_give(player, suspects):
        cards = [BLANK if place == BLANK else hand[place] for place in player.places[move]]
        display = tuple(zip(cards, player.turns[move].tolist(), strict=True))
        for sight in sorted(player.rules.sights(display)):
            hands_by_sight[sight].append(sorted(hand))
            if len(hands_by_sight[sight]) > player.guesses:
                raise _clash(hands_by_sight[sight], sight, player.rules)


def _rows_that_give(player: Player, suspects: Array) -> Iterator[tuple[list[int], int]]:
    """Yield the hand and the move of each row that has a sight among these sorted numbers."""
    for block in player.blocks("finding the fault"):
        hands, moves, _ = player.rows(block)
        numbers, owners = player.sights.of(hands, moves)
        nearest = suspects.take(suspects.searchsorted(numbers), mode="clip")
        hits = np.flatnonzero(nearest == numbers)
        rows = hits if owners is None else np.unique(owners[hits])
        for row in rows:
            yield hands[:, row].tolist(), int(moves[row])


def _clash(hands: list[list[int]], sight: Display, rules: TableRules) -> FaultError:
    """Describe a sight that these hands share."""
    show = [None if card == BLANK else card for card, _ in sight]
    details: dict[str, Any] = {"hands": hands, "display": show}
    if rules.rotations > 1:
        details["turns"] = [turn for _, turn in sight]
    if len(hands) == 2 and hands[0] == hands[1]:
        who = f"two secrets for the hand {listing(hands[0])}"
    else:
        who = "the hands " + " and ".join(map(listing, hands[:5]))
        if len(hands) > 5:
            who += " and others"
    verb = "can be heckled into" if rules.swaps else "share"
    return FaultError("collision", f"{who} {verb} the display {listing(show)}", **details)
