"""Check a table that has one row for each orbit under shifts, on its orbits or shift by shift."""

from collections.abc import Iterator
from math import gcd
from typing import Any

import numpy as np

from synth.check.findings import Checked, FaultError, listing
from synth.check.hands import BLOCK, Array, Ranker
from synth.check.table_rules import TableRules
from synth.check.tables import Player, play_all
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch
from synth.support import MATCHING, known
from synth.trick import Trick

KNOWN = MATCHING - known("hide", "jokers")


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
    if served >= hands and not _orbits_stay_apart(rules, orbits, codes, places, turns, watch):
        require_memory(60 * len(codes), f"playing every shift of {len(codes):,} rows")
        served = play_all(_Shifter(rules, orbits, codes, places, turns, watch)).served
    if served != hands:
        raise FaultError("missing", f"the orbits hold {served:,} of the {hands:,} hands")
    return Checked("exhaustive", served, hands)


def _orbits_stay_apart(
    rules: TableRules, orbits: Array, codes: Array, places: Array, turns: Array, watch: Watch
) -> bool:
    """A proof with no shifts played, where none fixes a hand or a sight. False proves nothing.

    Each row then stands for a whole orbit of hands, and uses each sight of one orbit once. So it is
    enough that the rows' hands lie in different orbits, and that their sights do.
    """
    deck, digit = rules.deck, rules.deck * rules.rotations
    free = gcd(deck, rules.hand * (rules.shown if len(rules.group) > 1 else 1)) == 1
    plain = rules.trick.is_within(known("hidden", "layout", "rotations")) and rules.layout not in (
        "inline",
        "pile",
    )
    if not (
        free
        and plain
        and (space := digit**rules.places // deck) <= min(200 * len(codes) + 10**6, 2**33)
    ):
        return False
    if orbits[0] < 0 or orbits[-1] >= rules.ranked(rules.hand) or not codes.all():
        return False
    Player(rules, codes, places, turns, True, watch)  # It refuses a move that breaks the rules.
    require_memory(space, f"checking {len(codes):,} orbits")
    seen, rank = np.zeros(space, bool), Ranker(rules, rules.hand)

    def after(cards: Array, first: Array) -> Array:
        return np.asarray(cards - first + (cards < first) * cards.dtype.type(deck))

    def play(start: int) -> bool:
        watch.tick("checking every orbit", start, len(codes))
        ranks, moves = orbits[start : start + BLOCK], codes[start : start + BLOCK]
        hands = rank.hands_at(ranks)
        shifts = (
            rank(after(np.roll(hands, -place, axis=0), hands[place])) for place in range(rules.hand)
        )
        lowest = all((ranks <= other).all() for other in shifts)
        laid, turned = (
            np.take_along_axis(hands, places[moves].T, axis=0),
            turns[moves].T.astype(np.int64),
        )
        keys = []
        for first, *rest in rules.group:
            keys.append(turned[first])
            for place in rest:
                keys[-1] = keys[-1] * digit + after(laid[place], laid[first]) + turned[place] * deck
        seen[np.minimum.reduce(keys)] = True
        return lowest and bool((np.diff(orbits[start : start + BLOCK + 1]) > 0).all())

    return all(in_parallel(play, range(0, len(codes), BLOCK))) and np.count_nonzero(seen) == len(
        codes
    )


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


def check_fixed_hand(trick: Trick, hand: list[int], pick: list[int], shift: int) -> None:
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
