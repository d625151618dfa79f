"""Check the rows of a table that is written out, as in .json or .csv, and gather them up.

A row is *sound* if its situation can occur and was not listed before, and its display is a legal
move there. The core says what is wrong with a row that seems not to be.

That leaves the question of whether rows clash. Face up, `gather_moves` puts the rows
into the form in which `tables.py` settles it. Face down, `gather_displays` settles it itself.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from synth.check.core.tables.rows import Row, flaw_of
from synth.check.core.tricks.rules import TrickRules
from synth.check.fast.hands import Array, Ranker, can_be_drawn, first_pick
from synth.check.forms import Rows
from synth.check.live.plays import as_seen
from synth.errors import FaultError
from synth.rules.hands import DOWN
from synth.rules.trick import Trick
from synth.runtime.machine import require_memory
from synth.words import listing, spell


class RowChecker:
    """Finds the rows that are not sound, a block at a time."""

    def __init__(
        self,
        trick: Trick,
        unit: str,
        lenient: bool = False,
        whole: bool = True,
        dealt: bool = False,
    ) -> None:
        """`unit` is what a fault calls the position of a row in its file: "row" or "line".

        If `lenient`, rows that are not sound are dropped, and raise no fault.
        Unless `whole`, the rows are few among the hands, and one that repeats a row of an earlier
        block is left to the caller.
        With `dealt`, the displays were not in the user's table, so no fault quotes one.
        """
        self.trick = trick
        self.rules = TrickRules(trick.to_dict())
        self.unit = unit
        self.lenient = lenient
        self.whole = whole
        self.dealt = dealt
        self.size = self.rules.ranked(trick.hand) * self.rules.rows_per_hand
        remembered = self.size if whole else 0
        require_memory(3 * remembered, f"a table of {spell(self.size)} rows ({trick})")
        self.rank = Ranker(self.rules, trick.hand)
        self.met = np.zeros(remembered, bool)

    def admit(self, rows: Rows) -> tuple[Rows, Array, Array]:
        """Return the sound rows, their numbers in a table, and the places that they lay out."""
        rules = self.rules
        hand = _sorted(rows.hand)
        hide = _sorted(rows.hide)
        used = np.concatenate([rows.show, hide])
        places = _places_in(hand, used)
        if rules.audience or not rules.hides_freely:
            pick = first_pick(rules, hand, hide)
        else:
            pick = np.zeros(len(rows), int)

        wrong = self._wrong_cards(hand, hide, used, places) | self._wrong_move(rows, pick)
        within_hand = pick * rules.secret + rows.secret if rules.audience else rows.secret
        numbers = self.rank(np.where(wrong, 0, hand)) * rules.rows_per_hand
        numbers += np.where(wrong, 0, within_hand)
        wrong |= self._repeated(numbers, ~wrong)

        laid = np.where(rows.show == DOWN, DOWN, places[: len(rows.show)])
        if wrong.any():
            if not self.lenient:
                row = int(wrong.argmax())
                columns = [
                    tuple(each[:, row].tolist()) for each in (hand, hide, rows.show, rows.turns)
                ]
                suspect = Row(columns[0], columns[1], int(rows.secret[row]), *columns[2:])
                flaw = flaw_of(rules, suspect) or ("repeated", "is listed twice")
                raise self.fault(rows, row, *flaw)
            rows = rows.select(~wrong)
            numbers = numbers[~wrong]
            laid = laid[:, ~wrong]
        if self.whole:
            self.met[numbers] = True
        return rows, numbers, laid

    def _wrong_cards(self, hand: Array, hide: Array, used: Array, places: Array) -> Any:
        """The deck must hold the hand, and the hand the cards that are shown and then hidden."""
        rules = self.rules
        is_down = used == DOWN
        outside_deck = (hand[0] < 0) | (hand[-1] >= rules.faces)
        card_at_place = np.take_along_axis(hand, np.minimum(places, rules.hand - 1), axis=0)
        has_own_place = (card_at_place == used) & (places < rules.hand)
        are_held = (has_own_place | is_down).all(axis=0) & (hide[:1] >= 0).all(axis=0)
        return outside_deck | ~can_be_drawn(rules, hand) | ~are_held

    def _wrong_move(self, rows: Rows, pick: Array) -> Any:
        """The trick must allow the face-down cards, the pick, the turns and the secret."""
        rules = self.rules
        down = (rows.show == DOWN).sum(axis=0)
        blanks = len(rules.blanks)
        badly_laid = down < blanks if rules.face_down else down != blanks
        badly_turned = ((rows.turns < 0) | (rows.turns >= rules.rotations)).any(axis=0)
        bad_secret = (rows.secret < 0) | (rows.secret >= rules.secret)
        return badly_laid | (pick < 0) | badly_turned | bad_secret

    def _repeated(self, numbers: Array, is_legal: Array) -> Array:
        """For each row, whether it is legal but has the number of an earlier one that is."""
        legal = np.flatnonzero(is_legal)
        firsts = legal[np.unique(numbers[legal], return_index=True)[1]]
        repeated = is_legal.copy()
        repeated[firsts] = self.met[numbers[firsts]] if self.whole else False
        return repeated

    def fault(self, rows: Rows, row: int, fault: str, complaint: str) -> FaultError:
        """Describe a fault in one row of a block, with its position in the file if it has one."""
        hand = rows.hand[:, row].tolist()
        details: dict[str, Any] = {"hand": hand}
        if self.dealt:
            details["hide"] = rows.hide[:, row].tolist()
            move = f"hiding {listing(details['hide'])}"
        else:
            show = rows.show[:, row].tolist()
            details["display"] = [None if card == DOWN else card for card in show]
            move = f"shown as {listing(details['display'])}"
        message = f"the hand {listing(hand)}, {move}, {complaint}"
        if rows.lines is not None:
            details[self.unit] = int(rows.lines[row])
            message = f"{self.unit} {details[self.unit]}: {message}"
        return FaultError(fault, message, **details)

    def hand_at(self, rank: int) -> list[int]:
        hand: list[int] = self.rank.hands_at(np.array([rank]))[:, 0].tolist()
        return hand


def _sorted(cards: Array) -> Array:
    """Sort each column. Most are sorted already, which is far quicker to see."""
    return cards if (cards[1:] >= cards[:-1]).all() else np.sort(cards, axis=0)


def _places_in(hand: Array, used: Array) -> Array:
    """Find where each used card would lie in its sorted hand. Equal cards are taken in turn."""
    places = []
    for position, card in enumerate(used):
        lower_cards = (hand < card).sum(axis=0)
        copies_taken = (used[:position] == card).sum(axis=0)
        places.append(lower_cards + copies_taken)
    return np.array(places)


def gather_moves(checker: RowChecker, blocks: Iterable[Rows]) -> tuple[Array, Array, Array]:
    """Check the rows of a face-up table. Return the codes, places and turns of `tables.py`."""
    length = checker.rules.places
    codes = np.zeros(checker.size, np.uint8)
    code_of: dict[bytes, int] = {}
    for block in blocks:
        rows, numbers, places = checker.admit(block)
        moves = np.concatenate([places, rows.turns]).astype(np.int64)
        examples, which = _group_equal_columns(moves)  # Few differ, so look up each just once.
        found = [code_of.setdefault(move.tobytes(), len(code_of) + 1) for move in examples.T]
        codes = codes.astype(np.min_scalar_type(len(code_of)), copy=False)
        codes[numbers] = np.array(found)[which]
    no_move = np.zeros(2 * length, np.int64).tobytes()
    places, turns = _unpack([no_move, *code_of], length)
    return codes, places.astype(np.int8), turns.astype(np.min_scalar_type(turns.max()))


def _group_equal_columns(columns: Array) -> tuple[Array, Array]:
    """Return some examples of the columns, and for each column the number of one that equals it."""
    weights = np.random.default_rng(0).integers(2**62, size=len(columns))
    hashes = sum(row * weight for row, weight in zip(columns, weights, strict=True))
    _, firsts, which = np.unique(hashes, return_index=True, return_inverse=True)
    examples = columns[:, firsts]
    if np.array_equal(examples[:, which], columns):
        return examples, which
    return columns, np.arange(columns.shape[1])  # Two that differ have the same hash.


def gather_displays(checker: RowChecker, blocks: Iterable[Rows]) -> tuple[Array, Array, Array]:
    """Check a whole face-down table. Return the cards, the turns and the named card of each guess.

    Many hands may share a sight, so long as they hide no more different cards than it has guesses.
    """
    rules = checker.rules
    named_at: dict[bytes, dict[int, int]] = {}  # By sight and card, the first hand that needs it.
    for block in blocks:
        rows, ranks, _ = checker.admit(block)
        sights = _pack(np.array(as_seen(rules, [*rows.show, *rows.turns])))
        hidden = rows.hide[0].tolist()
        for row, (sight, card, rank) in enumerate(zip(sights, hidden, ranks.tolist(), strict=True)):
            named = named_at.setdefault(sight, {})
            named.setdefault(card, rank)
            if len(named) > rules.guesses:
                other_card, other_rank = next(iter(named.items()))
                complaint = (
                    f"hides {listing([card])}, but {listing(checker.hand_at(other_rank))} "
                    f"has that display and hides {listing([other_card])}"
                )
                raise checker.fault(rows, row, "collision", complaint)
    if not checker.met.all():
        hand = checker.hand_at(int(checker.met.argmin()))
        raise FaultError("missing", f"the hand {listing(hand)} is missing", hand=hand)

    sight_of_guess = [sight for sight, named in named_at.items() for _ in named]
    card_of_guess = [card for named in named_at.values() for card in named]
    show, turns = _unpack(sight_of_guess, rules.places)
    return show.T, turns.T, np.array(card_of_guess)


def _pack(columns: Array) -> list[bytes]:
    """Turn each column into bytes, which can be the key of a dict."""
    rows = np.ascontiguousarray(columns.T, np.int64)
    keys: list[bytes] = rows.view(f"V{8 * len(columns)}").ravel().tolist()
    return keys


def _unpack(keys: list[bytes], length: int) -> tuple[Array, Array]:
    """Turn keys back into numbers, with a row for each: its first `length`, and its other half."""
    halves = np.frombuffer(b"".join(keys), np.int64).reshape(-1, 2, length)
    return halves[:, 0], halves[:, 1]
