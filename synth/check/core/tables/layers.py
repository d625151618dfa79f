"""Face-down tables in layers.

Layer j lists *entries*. An entry takes `count` guesses, from `first` on, of every j face-up cards
from its `shown` groups. They name the cards of the group `named` that bring the sum of the j + 1
cards to `start`, `start` + 1, and so on, modulo g. Those j + 1 groups are *covered* if their entries
take in every sum. A set of groups is *open* if it holds no covered set.

Theorem. Suppose that no guess is used twice. Then the table serves every hand, except perhaps those
that have one card in each of n groups that are open.

Proof. By the theorem on groups, only a hand with its cards in n different groups is in doubt. Take
its cards in a covered set. Their sum falls to some entry, so the assistant hides the card of its
named group, and turns the rest of those face up.

The hands of an open set are tried one by one, so the hands that are served are counted exactly.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise, product
from math import comb

from synth.check.core.pacing import Pace
from synth.check.core.tables.groups import CardGroups, GroupSet
from synth.check.core.tricks.rules import TrickRules
from synth.errors import FaultError
from synth.reading import Json, Tick, at_most, stop_past
from synth.words import listing


def check_layers(
    rules: TrickRules, header: Json, layers: list[list[tuple[int, ...]]], partial: bool, tick: Tick
) -> int:
    """Check a table, and return how many hands it serves. Unless `partial`, that must be all."""
    table = LayeredTable(rules, CardGroups(rules, header))
    pace = Pace("reading the layers", sum(map(len, layers)), tick)
    for up, entries in enumerate(layers):
        table.add_layer(up, entries, pace)

    served = comb(rules.deck, rules.hand)
    for hand in table.unserved_hands(tick):
        if not partial:
            raise FaultError(
                "missing", f"no entry serves the hand {listing(hand)}", hand=list(hand)
            )
        served -= 1
    return served


class LayeredTable:
    """The sums that the entries serve."""

    def __init__(self, rules: TrickRules, groups: CardGroups) -> None:
        """Refuse more groups than can be held."""
        at_most(groups.count, 10**6, "groups")
        at_most(comb(groups.count, min(rules.hand, groups.count // 2)), 10**12, "sets of groups")
        at_most(rules.hand, 20, "cards in a hand")
        self.rules = rules
        self.groups = groups
        self.sums: dict[GroupSet, list[tuple[int, int]]] = defaultdict(list)  # Starts and stops.
        # The groups that make a covered set when they are added to these lower ones.
        self.completing: dict[GroupSet, set[int]] = defaultdict(set)

    def add_layer(self, up: int, entries: list[tuple[int, ...]], pace: Pace) -> None:
        """Take in the entries for `up` face-up cards, and check that they use no guess twice."""
        capacity = self.rules.capacity(up)
        reserved = self.groups.reserved.get(up, 0)
        guesses = []
        for entry in entries:
            shown = entry[:up]
            named, start, count, first = entry[up:]
            whole = tuple(sorted({*shown, named}))
            are_groups = whole[0] >= 0 and whole[-1] < self.groups.count
            are_in_order = len(whole) == up + 1 and list(shown) == sorted(shown)
            are_sums = 0 <= start < start + count <= self.groups.size
            are_guesses = reserved <= first and first + count <= capacity
            if not (are_groups and are_in_order and are_sums and are_guesses):
                raise FaultError("layer", f"the entry {entry} runs out of bounds")
            guesses.append((shown, first, first + count))
            self.sums[whole].append((start, start + count))
            pace.advance()

        for (shown, _, stop), (next_shown, next_first, _) in pairwise(sorted(guesses)):
            if shown == next_shown and next_first < stop:
                raise FaultError("layer", f"the guesses of the groups {shown} overlap")
        for whole, sums in self.sums.items():
            if len(whole) == up + 1 and least_missing_sum(sums) == self.groups.size:
                self.completing[whole[:-1]].add(whole[-1])

    def unserved_hands(self, tick: Tick) -> Iterator[tuple[int, ...]]:
        """Yield every hand that the table does not serve."""
        pace = Pace("covering the sets of groups", comb(self.groups.count, self.rules.hand), tick)
        uncovered = set(range(self.groups.count)) - self.completing[()]
        for open_set in self.open_sets((), uncovered, pace):
            for tried, hand in enumerate(product(*map(self.groups.cards_of, open_set))):
                stop_past(tried, 10**6, "hands to try in one set of groups")
                if not self.serves(open_set, hand):
                    yield hand

    def open_sets(self, chosen: GroupSet, allowed: set[int], pace: Pace) -> Iterator[GroupSet]:
        """Yield the open sets of n that begin with the groups chosen, which are open.

        `allowed` holds the higher groups of which any one can be added, and leave them open.
        """
        lacking = self.rules.hand - len(chosen)
        parts = [part for size in range(len(chosen) + 1) for part in combinations(chosen, size)]
        lowest = chosen[-1] + 1 if chosen else 0
        for group in range(lowest, self.groups.count):
            still_allowed: set[int] = set()
            if group in allowed and lacking == 1:
                yield (*chosen, group)
            elif group in allowed:
                completing = [self.completing.get((*part, group), ()) for part in parts]
                still_allowed = allowed.difference(range(group + 1), *completing)
            if still_allowed:
                yield from self.open_sets((*chosen, group), still_allowed, pace)
            else:
                pace.advance(comb(self.groups.count - group - 1, lacking - 1))

    def serves(self, groups: GroupSet, hand: tuple[int, ...]) -> bool:
        """Say whether some cards of a hand, from these groups, have a sum that an entry takes in."""
        for size in range(1, len(hand) + 1):
            parts = zip(combinations(groups, size), combinations(hand, size), strict=True)
            for some_groups, cards in parts:
                for start, stop in self.sums.get(some_groups, ()):
                    if start <= sum(cards) % self.groups.size < stop:
                        return True
        return False


def least_missing_sum(sums: list[tuple[int, int]]) -> int:
    """Return the least number from 0 that lies in none of these ranges, each a start and a stop."""
    missing = 0
    for start, stop in sorted(sums):
        if start <= missing:
            missing = max(missing, stop)
    return missing
