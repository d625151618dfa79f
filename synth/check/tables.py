"""Play every row of a table, and see that no two leave the magician with the same sight."""

from collections import defaultdict
from collections.abc import Iterator
from threading import Lock
from typing import Any

import numpy as np

from synth.check.findings import Checked, FaultError, listing
from synth.check.hands import Array, all_hands, can_be_drawn, first_pick, real_picks
from synth.check.table_rules import TableRules
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch
from synth.support import MATCHING
from synth.trick import Trick

Block = tuple[int, Array]
MOST_BYTES = 1 << 30
"""Past this, the record of sights has a bit for each and not a byte, which is slower."""


def check_table(
    trick: Trick, codes: Array, places: Array, turns: Array, partial: bool, watch: Watch
) -> Checked:
    """Row r lays out the places `places[codes[r]]` of its hand. Raises the first fault."""
    rules = TableRules(trick, MATCHING)
    if len(codes) != rules.ranked(trick.hand) * rules.rows_per_hand:
        raise FaultError("size", f"{len(codes):,} rows is the wrong number for {trick}")
    return play_all(Player(rules, codes, places, turns, partial, watch))


def play_all(player: "Player") -> Checked:
    seen, guesses, turn = player.blank_record(), player.guesses, Lock()
    listed: list[Array] = []

    def play(block: Block) -> tuple[int, int, int]:
        hands, moves, wanted = player.rows(block)
        keys = player.keys(hands, moves)[0]
        if seen is None:
            listed.append(keys)
        elif player.in_bits:  # A bit that is added twice carries, and so is missed in the count.
            where, bits = keys >> 3, np.uint8(1) << (keys & 7).astype(np.uint8)
            with turn:
                np.add.at(seen, where, bits)
        elif guesses == 1:
            seen[keys] = 1
        else:
            with turn:
                np.add.at(seen, keys, seen.dtype.type(1))
        return len(moves), wanted, len(keys)

    counts = list(in_parallel(play, player.blocks("checking every hand")))
    served, wanted, sights = map(sum, zip(*counts, strict=True))
    if seen is None:
        keys = np.concatenate(listed)
        keys.sort()
        player.examine(np.unique(keys[guesses:][keys[guesses:] == keys[:-guesses]]))
    elif player.in_bits:
        if sum(int(np.bitwise_count(part).sum()) for part in np.array_split(seen, 64)) < sights:
            require_memory(player.space, "finding two rows that share a display")
            player.examine(player.first_repeats(np.zeros(player.space, np.uint8)))
    elif (np.count_nonzero(seen) if guesses == 1 else seen.sum()) < sights or seen.max() > guesses:
        player.examine(player.first_repeats(seen))
    return Checked("exhaustive", served, wanted)


class Player:
    def __init__(
        self,
        rules: TableRules,
        codes: Array,
        places: Array,
        turns: Array,
        partial: bool,
        watch: Watch,
    ) -> None:
        self.rules, self.trick, self.partial, self.watch = rules, rules.trick, partial, watch
        self.codes, self.places, self.turns = codes, places.astype(int), turns
        self.size = rules.ranked(rules.hand) * rules.rows_per_hand
        self.guesses: int = min(rules.guesses, self.size)
        self.hidden = self._hidden_places()
        numbers = {pick: number for number, pick in enumerate(rules.picks)}
        self.pick_of = np.array([numbers.get(tuple(hidden), -1) for hidden in self.hidden.tolist()])
        # A sight is read as a number, with one digit for each place on the table.
        self.faces = rules.faces + bool(rules.blanks)
        base = self.faces * rules.rotations
        self.space = base**rules.places
        self.in_bits = self.guesses == 1 and self.space > MOST_BYTES
        self.kind = np.uint32 if self.space < 2**32 else np.uint64
        # Numbers that do not fit wrap round into a hash; `examine` then compares real sights.
        base = base if self.space < 2**64 else 0x9E3779B97F4A7C15
        self.units = np.array([pow(base, p, 2**64) for p in range(rules.places)], np.uint64)
        ways = len(rules.heckles) * len(rules.group)
        require_memory(8 * ways * len(places) * (rules.hand + 1), f"checking {len(places):,} moves")
        self.readings = [
            [self._weights([heckle[place] for place in way]) for way in rules.group]
            for heckle in rules.heckles
        ]

    def _hidden_places(self) -> Array:
        rules, laid, turns = self.rules, self.places, self.turns
        if laid.shape[1] != rules.places or laid[0].any() or turns[0].any():
            raise FaultError("outside", "move 0 is not a row of zeros, one for each place")
        shown = (laid[:, :, None] == np.arange(rules.hand)).any(axis=1)
        blanks = (laid == -1).sum(axis=1)
        wrong: Any
        for fault, wrong, complaint in (
            (
                "outside",
                (shown.sum(axis=1) != rules.shown) | (blanks != len(rules.blanks)),
                "does not lay out distinct places of a hand",
            ),
            (
                "turn",
                ((turns < 0) | (turns >= rules.rotations)).any(axis=1),
                "turns a card in a way that the trick lacks",
            ),
        ):
            if wrong[1:].any():
                raise FaultError(fault, f"move {1 + wrong[1:].argmax()} {complaint}")
        return np.argsort(shown, axis=1, kind="stable")[:, : rules.hidden]

    def _weights(self, way: list[int]) -> Array:
        """What each card of the hand (and, last, the move itself) adds to the number."""
        laid, turns = self.places[:, way], self.turns[:, way].astype(np.uint64)
        weights = np.zeros((self.rules.hand + 1, len(laid)), np.uint64)
        weights[laid, np.arange(len(laid))[:, None]] = self.units
        down = (laid < 0) * np.uint64(self.rules.faces)
        weights[-1] = (turns * np.uint64(self.faces) + down) @ self.units
        return weights.astype(self.kind)

    def blank_record(self) -> Array | None:
        """A count for each possible sight, unless a sorted list of the real ones is smaller."""
        listed, kind = 17 * self.size * len(self.readings), np.min_scalar_type(self.guesses)
        length = self.space // 8 + 1 if self.in_bits else self.space
        require_memory(min(length * kind.itemsize, listed), f"checking {self.size:,} rows")
        return (
            np.zeros(length, kind) if self.space * kind.itemsize <= max(listed, 1 << 20) else None
        )

    def blocks(self, doing: str) -> Iterator[Block]:
        each = self.rules.rows_per_hand
        for start, hands in all_hands(self.rules, self.trick.hand, each * len(self.readings)):
            self.watch.tick(doing, start * each, len(self.codes))
            yield start, hands

    def rows(self, block: Block) -> tuple[Array, Array, int]:
        """The hand and move of each served row, and the number of rows that ought to be served."""
        (start, hands), rules, trick = block, self.rules, self.trick
        each = rules.rows_per_hand
        moves = self.codes[start * each : (start + hands.shape[1]) * each].astype(np.intp)
        real = real_picks(rules, hands) if rules.audience else can_be_drawn(rules, hands)
        if each > 1:
            hands, real = np.repeat(hands, each, axis=1), np.repeat(real, trick.secret)
        served = moves != 0
        self._refuse(hands, moves >= len(self.places), "outside", "makes a move that is not listed")
        self._refuse(hands, served & ~real.ravel(), "hand", "is served in a row that cannot occur")
        if not self.partial:
            self._refuse(hands, real.ravel() & ~served, "missing", "is missing")
        if rules.audience or trick.hide:
            picks = self.pick_of[moves]
            if rules.repeats:
                picks = first_pick(rules, hands, np.take_along_axis(hands, self.hidden[moves].T, 0))
            asked = np.arange(len(moves)) % each // trick.secret
            wrong = picks != asked if rules.audience else picks < 0
            self._refuse(hands, served & wrong, "hide", "hides a card that it may not")
        if not served.all():
            hands, moves = hands.compress(served, axis=1), moves.compress(served)
        return hands, moves, int(np.count_nonzero(real))

    @staticmethod
    def _refuse(hands: Array, wrong: Array, fault: str, complaint: str) -> None:
        if wrong.any():
            hand = hands[:, wrong.argmax()].tolist()
            raise FaultError(fault, f"the hand {listing(hand)} {complaint}", hand=hand)

    def keys(self, hands: Array, moves: Array) -> tuple[Array, Array | None]:
        """A number for each distinct sight of each row, and its row if a row can have several."""
        if self.rules.layout == "pile":
            faces = np.take_along_axis(hands, self.places[moves].T, axis=0)
            digits = np.sort(self.turns[moves].T.astype(int) * self.faces + faces, axis=0)
            return self.units @ digits.astype(np.uint64), None
        cards = hands.astype(self.kind)

        def read(weights: Array) -> Array:
            key = weights[-1].take(moves)
            for weight, card in zip(weights, cards, strict=False):
                term = weight.take(moves)
                term *= card
                key += term
            return np.asarray(key)

        keys = [
            np.minimum.reduce([read(w) for w in ways]) if ways[1:] else read(ways[0])
            for ways in self.readings
        ]
        if len(keys) == 1:
            return keys[0], None
        ordered = np.sort(np.stack(keys, axis=1), axis=1)
        fresh = np.ones(ordered.shape, bool)
        fresh[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
        return ordered[fresh], np.nonzero(fresh)[0]

    def first_repeats(self, seen: Array) -> Array:
        seen[:] = 0
        for block in self.blocks("finding the fault"):
            keys, counts = np.unique(self.keys(*self.rows(block)[:2])[0], return_counts=True)
            if len(repeats := keys[seen[keys] + counts > self.guesses]):
                return np.asarray(repeats)
            seen[keys] += counts.astype(seen.dtype)
        raise AssertionError("a repeat that was counted has gone")

    def examine(self, suspects: Array) -> None:
        """Replay, card by card, the rows with these numbers, and raise the first true clash."""
        sharing: dict[Any, list[list[int]]] = defaultdict(list)
        for block in self.blocks("finding the fault") if len(suspects) else ():
            hands, moves, _ = self.rows(block)
            keys, owners = self.keys(hands, moves)
            hits = np.flatnonzero(suspects.take(suspects.searchsorted(keys), mode="clip") == keys)
            for row in hits if owners is None else np.unique(owners[hits]):
                hand, move = hands[:, row].tolist(), moves[row]
                cards = [hand[place] if place >= 0 else -1 for place in self.places[move]]
                for sight in sorted(
                    self.rules.sights(tuple(zip(cards, self.turns[move].tolist(), strict=True)))
                ):
                    sharing[sight].append(sorted(hand))
                    if len(sharing[sight]) > self.guesses:
                        raise _clash(sharing[sight], sight, self.trick)


def _clash(hands: list[list[int]], sight: tuple[tuple[int, int], ...], trick: Trick) -> FaultError:
    show = [None if card < 0 else card for card, _ in sight]
    turns = {"turns": [turn for _, turn in sight]} if trick.rotations > 1 else {}
    who = f"the hands {' and '.join(map(listing, hands[:5]))}{' and others' * (len(hands) > 5)}"
    if hands == hands[:1] * 2:
        who = f"two secrets for the hand {listing(hands[0])}"
    verb = "can be heckled into" if trick.swaps else "share"
    message = f"{who} {verb} the display {listing(show)}"
    return FaultError("collision", message, hands=hands, display=show, **turns)
