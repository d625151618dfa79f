"""Check the rows of a .json or .csv table one by one, and gather them into moves."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from synth.check.findings import FaultError, listing
from synth.check.hands import Array, Ranker, can_be_drawn, first_pick
from synth.check.plays import as_seen
from synth.check.table_rules import TableRules
from synth.model.strategy import Rows
from synth.runtime.machine import require_memory
from synth.trick import Trick
from synth.words import spell


class RowChecker:
    """Finds the rows that are wrong in themselves, whatever the other rows say."""

    def __init__(
        self,
        trick: Trick,
        unit: str,
        lenient: bool = False,
        whole: bool = True,
        dealt: bool = False,
    ) -> None:
        """Unless `whole`, the rows are few among the hands, and a repeated one is left to the caller.

        With `dealt`, the displays were not in the user's table, so no fault quotes one.
        """
        self.dealt = dealt
        self.rules, self.trick, self.unit, self.lenient = TableRules(trick), trick, unit, lenient
        self.size = self.rules.ranked(trick.hand) * self.rules.rows_per_hand
        require_memory(3 * self.size * whole, f"a table of {spell(self.size)} rows ({trick})")
        self.rank = Ranker(self.rules, trick.hand)
        self.met = np.zeros(self.size * whole, bool)

    def admit(self, rows: Rows) -> tuple[Rows, Array, Array]:
        """The sound rows, each with its row number and the places of the hand that it lays out."""
        trick, rules = self.trick, self.rules
        hand, hide = (
            a if (a[1:] >= a[:-1]).all() else np.sort(a, axis=0) for a in (rows.hand, rows.hide)
        )
        used = np.concatenate([rows.show, hide])
        # Equal cards are taken from the hand in turn.
        places = np.array(
            [(hand < card).sum(0) + (used[:i] == card).sum(0) for i, card in enumerate(used)]
        )
        held = np.take_along_axis(hand, np.minimum(places, trick.hand - 1), 0) == used
        held = (held & (places < trick.hand)) | (used == -1)
        down = (rows.show == -1).sum(axis=0)
        pick = first_pick(rules, hand, hide) if rules.audience or trick.hide else down * 0
        foreign = ~(used[:, None] == hand).any(axis=1) & (used != -1)
        faults: list[tuple[str, Any, str]] = [
            (
                "hand",
                (hand[0] < 0) | (hand[-1] >= rules.faces),
                "has a card that is not in the deck",
            ),
            ("hand", ~can_be_drawn(rules, hand), "repeats a card"),
            ("outside", foreign.any(axis=0) | (hide[0] < 0), "uses a card from outside the hand"),
            ("outside", ~held.all(axis=0), "uses one of its cards twice"),
            (
                "layout",
                (np.less if trick.face_down else np.not_equal)(down, rules.places - rules.shown),
                "has the wrong number of cards face down",
            ),
            ("hide", pick < 0, "hides a card that it may not"),
            (
                "turn",
                ((rows.turns < 0) | (rows.turns >= trick.rotations)).any(axis=0),
                "has a turn that the trick lacks",
            ),
            (
                "secret",
                (rows.secret < 0) | (rows.secret >= trick.secret),
                "has a secret that the trick lacks",
            ),
        ]
        wrong = np.logical_or.reduce([mask for _, mask, _ in faults])
        numbers = self.rank(np.where(wrong, 0, hand)) * rules.rows_per_hand
        numbers += np.where(wrong, 0, rows.secret + pick * trick.secret * rules.audience)
        sound = np.flatnonzero(~wrong)
        repeated = ~wrong
        firsts = sound[np.unique(numbers[sound], return_index=True)[1]]
        repeated[firsts] = self.met[numbers[firsts]] if len(self.met) else False
        faults.append(("repeated", repeated, "is listed twice"))
        wrong |= repeated
        if wrong.any() and not self.lenient:
            row = int(wrong.argmax())
            fault, complaint = next((name, words) for name, mask, words in faults if mask[row])
            raise self.fault(rows, row, fault, complaint)
        self.met[numbers[~wrong & bool(len(self.met))]] = True
        laid = np.where(rows.show == -1, -1, places[: len(rows.show)])
        return (
            (rows.select(~wrong), numbers[~wrong], laid[:, ~wrong])
            if wrong.any()
            else (rows, numbers, laid)
        )

    def fault(self, rows: Rows, row: int, fault: str, complaint: str) -> FaultError:
        hand = rows.hand[:, row].tolist()
        where = {} if rows.lines is None else {self.unit: int(rows.lines[row])}
        prefix = "".join(f"{unit} {number}: " for unit, number in where.items())
        if self.dealt:
            hide = rows.hide[:, row].tolist()
            message = f"{prefix}the hand {listing(hand)}, hiding {listing(hide)}, {complaint}"
            return FaultError(fault, message, hand=hand, hide=hide, **where)
        show = [None if card == -1 else card for card in rows.show[:, row].tolist()]
        message = f"{prefix}the hand {listing(hand)}, shown as {listing(show)}, {complaint}"
        return FaultError(fault, message, hand=hand, display=show, **where)


def gather_moves(checker: RowChecker, blocks: Iterable[Rows]) -> tuple[Array, Array, Array]:
    """The codes, places and turns that `check_table` takes."""
    length = checker.rules.places
    codes = np.zeros(checker.size, np.uint8)
    numbers: dict[bytes, int] = {}
    for block in blocks:
        rows, where, places = checker.admit(block)
        moves = np.concatenate([places, rows.turns]).astype(np.int64)
        # Few moves differ, so each is looked up once. Those with one hash are nearly always equal.
        hashes = sum(
            map(np.multiply, moves, np.random.default_rng(0).integers(2**62, size=len(moves)))
        )
        _, examples, which = np.unique(hashes, return_index=True, return_inverse=True)
        if not np.array_equal(moves[:, examples][:, which], moves):
            examples = which = np.arange(len(rows))
        found = [
            numbers.setdefault(move.tobytes(), len(numbers) + 1) for move in moves[:, examples].T
        ]
        codes = codes.astype(np.min_scalar_type(len(numbers)), copy=False)
        codes[where] = np.array(found)[which]
    listed = np.frombuffer(b"".join([bytes(16 * length), *numbers]), np.int64).reshape(
        -1, 2, length
    )
    turns = listed[:, 1]
    return codes, listed[:, 0].astype(np.int8), turns.astype(np.min_scalar_type(turns.max()))


def gather_displays(checker: RowChecker, blocks: Iterable[Rows]) -> tuple[Array, Array, Array]:
    """Face down, many hands may share a guess: the cards, turns and named card of each one."""
    rules, length = checker.rules, checker.rules.places
    named: dict[bytes, dict[int, int]] = {}
    for block in blocks:
        rows, where, _ = checker.admit(block)
        sights = np.ascontiguousarray(
            np.array(as_seen(rules, [*rows.show, *rows.turns])).T, np.int64
        )
        keys = sights.view(f"V{16 * length}").ravel().tolist()
        for row, (card, rank) in enumerate(zip(rows.hide[0].tolist(), where.tolist(), strict=True)):
            (guesses := named.setdefault(keys[row], {})).setdefault(card, rank)
            if len(guesses) > rules.guesses:
                earlier, first = next(iter(guesses.items()))
                other = checker.rank.hands_at(np.array([first]))[:, 0].tolist()
                complaint = (
                    f"hides {listing([card])}, but {listing(other)} has that display "
                    f"and hides {listing([earlier])}"
                )
                raise checker.fault(rows, row, "collision", complaint)
    if not checker.met.all():
        hand = checker.rank.hands_at(np.array([checker.met.argmin()]))[:, 0].tolist()
        raise FaultError("missing", f"the hand {listing(hand)} is missing", hand=hand)
    joined = b"".join(key * len(cards) for key, cards in named.items())
    show, turns = np.frombuffer(joined, np.int64).reshape(-1, 2, length).transpose(1, 2, 0)
    return show, turns, np.array([card for cards in named.values() for card in cards])
