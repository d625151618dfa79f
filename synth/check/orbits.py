"""Check a table that has one row for each orbit under shifts, by playing every shift of every row."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from synth.check.findings import Checked, FaultError, listing
from synth.check.hands import BLOCK, Array, Ranker
from synth.check.table_rules import TableRules
from synth.check.tables import Player, play_all
from synth.runtime.watch import Watch
from synth.trick import Trick

KNOWN = "hidden chooser layout rotations secret copies swaps swap_kind guesses"


def check_cyclic(
    trick: Trick, orbits: Array, codes: Array, places: Array, turns: Array, watch: Watch
) -> Checked:
    if trick.hide:
        raise FaultError("hide", "shifting a hand changes its places, so --hide cannot be kept")
    rules = TableRules(trick, KNOWN)
    served, hands = (
        int(np.count_nonzero(codes)) * trick.deck,
        sum(rules.situations_by_orbit().values()),
    )
    if served >= hands:
        served = play_all(_Shifter(rules, orbits, codes, places, turns, watch)).served
    if served != hands:
        raise FaultError("missing", f"the orbits hold {served:,} of the {hands:,} hands")
    return Checked("exhaustive", served, hands)


class _Shifter(Player):
    def __init__(
        self,
        rules: TableRules,
        orbits: Array,
        codes: Array,
        places: Array,
        turns: Array,
        watch: Watch,
    ) -> None:
        super().__init__(rules, codes, places, turns, True, watch)
        trick, self.rank = rules.trick, Ranker(rules, rules.trick.hand)
        if (np.diff(orbits) <= 0).any() or orbits[0] < 0 or orbits[-1] >= rules.ranked(trick.hand):
            raise FaultError("repeated", "the orbits are not distinct hands in rising order")
        self.hands, self.moves, _ = super().rows((0, self.rank.hands_at(orbits)))
        self.periods = self._periods(np.flatnonzero(codes) % trick.secret)

    def _periods(self, secrets: Array) -> Array:
        """How many situations each row stands for. No two rows may stand for the same."""
        deck, hands, own = self.trick.deck, self.hands, self.rank(self.hands)
        hidden = np.take_along_axis(hands, self.hidden[self.moves].T, axis=0)
        rank_of_pick = Ranker(self.rules, self.trick.hidden)

        def pick_after(shift: Array | int) -> Array:
            return (
                rank_of_pick(np.sort((hidden - shift) % deck, axis=0))
                if self.rules.audience
                else own * 0
            )

        periods, lowest_pick = np.full(len(own), deck), pick_after(0)
        for shift in hands[::-1]:
            self.watch.tick("checking the orbits")
            moved = self.rank(np.sort((hands - shift) % deck, axis=0))
            self._refuse(hands, moved < own, "repeated", "is not the lowest of its orbit")
            same = (moved == own) & (shift > 0)
            periods = np.where(same & (pick_after(shift) == pick_after(0)), shift, periods)
            lowest_pick = np.where(same, np.minimum(lowest_pick, pick_after(shift)), lowest_pick)
        if self.rules.audience and np.unique([own, lowest_pick, secrets], axis=1).shape[1] < len(
            own
        ):
            raise FaultError("repeated", "two rows are shifts of one situation")
        return periods

    def blocks(self, doing: str) -> Iterator[Any]:
        for shift in range(self.trick.deck):
            for start in range(0, len(self.moves), BLOCK):
                self.watch.tick(doing, shift, self.trick.deck)
                yield slice(start, start + BLOCK), shift

    def rows(self, block: Any) -> tuple[Array, Array, int]:
        span, shift = block
        hands, moves, fresh = (
            self.hands[:, span] + shift,
            self.moves[span],
            self.periods[span] > shift,
        )
        hands -= (hands >= self.trick.deck) * hands.dtype.type(self.trick.deck)
        return (hands, moves, 0) if fresh.all() else (hands[:, fresh], moves[fresh], 0)


def check_fixed_hand(trick: Trick, hand: list[int], pick: list[int], shift: int) -> str:
    """A situation that a shift leaves alone would need a display that it leaves alone too."""
    fixed = all(
        sorted((card + shift) % trick.deck for card in cards) == cards for cards in (hand, pick)
    )
    legal = len(hand) == trick.hand and all(hand.count(card) <= trick.copies for card in hand)
    picked = len(pick) == (trick.hidden if trick.chooser == "audience" else 0)
    ordered = TableRules(trick, KNOWN).layout in ("row", "inline")
    if not (fixed and legal and picked and 0 < shift < trick.deck) or not ordered:
        raise FaultError(
            "violator", f"adding {shift} proves nothing about the hand {listing(hand)}"
        )
    return f"Adding {shift} fixes the hand {listing(hand)}, but moves each of its displays."
