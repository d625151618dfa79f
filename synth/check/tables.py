"""Play every row of a table, and see that no two leave the magician with the same sight."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from synth.check.findings import Checked, FaultError, listing
from synth.check.hands import Array, all_hands, can_be_drawn, first_pick, real_picks
from synth.check.rules import Rules
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch
from synth.trick import Trick

Block = tuple[int, Array]


def check_table(
    trick: Trick, codes: Array, places: Array, turns: Array, partial: bool, watch: Watch
) -> Checked:
    """Row r lays out the places `places[codes[r]]` of its hand. Raises the first fault."""
    rules = Rules(trick)
    if len(codes) != rules.ranked(trick.hand) * rules.rows_per_hand:
        raise FaultError("size", f"{len(codes):,} rows is the wrong number for {trick}")
    return play_all(Player(rules, codes, places, turns, partial, watch))


def play_all(player: "Player") -> Checked:
    seen = player.blank_record()
    listed: list[Array] = []

    def play(block: Block) -> tuple[int, int, int]:
        hands, moves, wanted = player.rows(block)
        keys = player.keys(hands, moves)[0]
        if seen is None:
            listed.append(keys)
        else:
            seen[keys] = True
        return len(moves), wanted, len(keys)

    counts = list(in_parallel(play, player.blocks("checking every hand")))
    served, wanted, sights = map(sum, zip(*counts, strict=True))
    if seen is None:
        keys = np.concatenate(listed)
        keys.sort()
        player.examine(np.unique(keys[1:][keys[1:] == keys[:-1]]))
    elif np.count_nonzero(seen) < sights:
        player.examine(player.first_repeats(seen))
    return Checked("exhaustive", served, wanted)


class Player:
    def __init__(
        self, rules: Rules, codes: Array, places: Array, turns: Array, partial: bool, watch: Watch
    ) -> None:
        self.rules, self.trick, self.partial, self.watch = rules, rules.trick, partial, watch
        self.codes, self.places, self.turns = codes, places.astype(int), turns
        self.hidden = np.array([self._hidden_by(move) for move in range(len(places))])
        numbers = {pick: number for number, pick in enumerate(rules.picks)}
        self.pick_of = np.array([numbers.get(tuple(hidden), -1) for hidden in self.hidden.tolist()])
        # A sight is read as a number, with one digit for each place on the table.
        self.faces = self.trick.deck + (self.trick.layout == "inline")
        self.space = (self.faces * self.trick.rotations) ** rules.length
        self.kind = np.uint32 if self.space < 2**32 else np.uint64
        self.readings = [[self._weights(way) for way in rules.starts(h)] for h in rules.heckles]

    def _hidden_by(self, move: int) -> list[int]:
        trick, laid, turns = self.trick, self.places[move].tolist(), self.turns[move]
        hidden = sorted(set(range(trick.hand)) - set(laid))
        if move == 0:
            return list(range(trick.hidden))
        down = self.rules.length - self.rules.face_up
        if len(laid) != self.rules.length or laid.count(-1) != down or len(hidden) != trick.hidden:
            raise FaultError(
                "outside", f"move {move} lays out {laid}: not distinct places of a hand"
            )
        if int(turns.min()) < 0 or int(turns.max()) >= trick.rotations:
            raise FaultError("turn", f"move {move} turns a card in a way that the trick lacks")
        return hidden

    def _weights(self, way: tuple[int, ...]) -> Array:
        """What each card of the hand (and, last, the move itself) adds to the number."""
        # Numbers that do not fit wrap round into a hash; `examine` then compares real sights.
        fits = self.space < 2**64
        base = self.faces * self.trick.rotations if fits else 0x9E3779B97F4A7C15
        weights = np.zeros((self.trick.hand + 1, len(self.places)), np.uint64)
        for position, source in enumerate(way):
            unit = np.full(len(self.places), pow(base, position, 2**64), np.uint64)
            down = self.places[:, source] < 0
            for place in range(self.trick.hand):
                weights[place] += unit * (self.places[:, source] == place)
            digit = self.turns[:, source].astype(np.uint64) * np.uint64(self.faces)
            weights[-1] += unit * (digit + down * np.uint64(self.trick.deck))
        return weights.astype(self.kind)

    def blank_record(self) -> Array | None:
        """One flag for each possible sight, unless a sorted list of the real ones is smaller."""
        rows = self.rules.ranked(self.trick.hand) * self.rules.rows_per_hand
        listed = 17 * rows * len(self.readings)
        require_memory(min(self.space, listed), f"checking {rows:,} rows")
        return np.zeros(self.space, bool) if self.space <= max(listed, 1 << 20) else None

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
            if trick.copies > 1:
                picks = first_pick(rules, hands, np.take_along_axis(hands, self.hidden[moves].T, 0))
            asked = np.arange(len(moves)) % each // trick.secret
            wrong = picks != asked if rules.audience else picks < 0
            self._refuse(hands, served & wrong, "hide", "hides a card that it may not")
        if not served.all():
            hands, moves = hands[:, served], moves[served]
        return hands, moves, int(np.count_nonzero(real))

    @staticmethod
    def _refuse(hands: Array, wrong: Array, fault: str, complaint: str) -> None:
        if wrong.any():
            hand = hands[:, wrong.argmax()].tolist()
            raise FaultError(fault, f"the hand {listing(hand)} {complaint}", hand=hand)

    def keys(self, hands: Array, moves: Array) -> tuple[Array, Array | None]:
        """A number for each distinct sight of each row, and its row if a row can have several."""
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
        seen[:] = False
        for block in self.blocks("finding the fault"):
            keys = np.sort(self.keys(*self.rows(block)[:2])[0])
            repeats = np.union1d(keys[seen[keys]], keys[1:][keys[1:] == keys[:-1]])
            if len(repeats):
                return repeats
            seen[keys] = True
        raise AssertionError("a repeat that was counted has gone")

    def examine(self, suspects: Array) -> None:
        """Replay, card by card, the rows with these numbers, and raise the first true clash."""
        first: dict[Any, list[int]] = {}
        for block in self.blocks("finding the fault") if len(suspects) else ():
            hands, moves, _ = self.rows(block)
            keys, owners = self.keys(hands, moves)
            hits = np.flatnonzero(suspects.take(suspects.searchsorted(keys), mode="clip") == keys)
            for row in hits if owners is None else np.unique(owners[hits]):
                hand, move = hands[:, row].tolist(), moves[row]
                cards = [hand[place] if place >= 0 else -1 for place in self.places[move]]
                for sight in sorted(
                    self.rules.sights(list(zip(cards, self.turns[move].tolist(), strict=True)))
                ):
                    if sight in first:
                        raise _clash(first[sight], sorted(hand), sight, self.trick)
                    first[sight] = sorted(hand)


def _clash(
    one: list[int], other: list[int], sight: tuple[tuple[int, int], ...], trick: Trick
) -> FaultError:
    show = [None if card < 0 else card for card, _ in sight]
    turns = {"turns": [turn for _, turn in sight]} if trick.rotations > 1 else {}
    who = f"the hands {listing(one)} and {listing(other)}"
    if one == other:
        who = f"two secrets for the hand {listing(one)}"
    verb = "can both be heckled into" if trick.swaps else "share"
    message = f"{who} {verb} the display {listing(show)}"
    return FaultError("collision", message, hands=[one, other], display=show, **turns)
