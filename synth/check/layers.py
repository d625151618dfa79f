"""Prove that a face-down table in layers serves every hand, by going through the sets of groups.

Layer j lists *entries*. An entry takes `count` guesses, from `first` on, of every j face-up cards
from its `shown` groups. They name the cards of the group `named` that bring the sum of the j + 1
cards to `start`, `start` + 1, and so on, modulo the size of a group. Those j + 1 groups are
*covered* if their entries take in every sum.

Theorem. The table is a strategy if no guess is used twice, and every n groups hold a covered set.

Proof. The format itself serves a hand with a spare card, or with two cards of one group. Any other
has its cards in n different groups. Take its cards in a covered set. Their sum falls to some entry,
so the assistant hides the card of its named group, and turns the rest of those face up.
"""

from collections.abc import Callable
from math import comb
from typing import NamedTuple

import numpy as np

from synth.check.fast.hands import Array, Ranker, all_hands
from synth.check.findings import Checked, FaultError
from synth.check.table_rules import TableRules
from synth.rules.support import FACE_DOWN
from synth.rules.trick import Trick
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch


class _Entries(NamedTuple):
    """The entries of one layer, side by side."""

    shown: Array
    named: Array
    start: Array
    count_of_guesses: Array
    first: Array


def _entries(layer: Array, up: int) -> _Entries:
    return _Entries(layer[:up].astype(int), *layer[up:].astype(int))


def check_entries(trick: Trick, spares: int, group: int, layers: list[Array]) -> None:
    """Check that the entries make sense, and use no guess twice, nor one that the format reserves."""
    rules = TableRules(trick, FACE_DOWN)
    reserved = {0: spares, 1: group // 2}
    if group % 2 == 0 or any(used > rules.capacity(up) for up, used in reserved.items()):
        raise FaultError("layer", "the spare cards or the groups need more displays than there are")
    for up, layer in enumerate(layers):
        if layer.max(initial=0) >= 2**31 or layer.min(initial=0) < 0:
            raise FaultError("layer", f"a number in layer {up} is out of bounds")
        shown, named, start, count, first = _entries(layer, up)
        if (np.diff(shown, axis=0) <= 0).any() or (shown == named).any():
            message = f"an entry of layer {up} does not list different groups in order"
            raise FaultError("layer", message)
        if (start + count > group).any():
            raise FaultError("layer", f"the sums in layer {up} run out of bounds")
        guesses = range(reserved.get(up, 0), rules.capacity(up))
        _check_apart(shown, first, count, guesses, f"displays in layer {up}")


def check_layers(
    trick: Trick, spares: int, group: int, layers: list[Array], watch: Watch
) -> Checked:
    """Check the entries, and that every n groups hold a covered set. `group` is a group's size."""
    check_entries(trick, spares, group, layers)
    hands = comb(trick.deck, trick.hand)
    groups = (trick.deck - spares + group - 1) // group
    if groups < trick.hand:
        return Checked("certificate", hands, hands)
    require_memory(2 * comb(groups, min(trick.hand, groups // 2)), f"checking {groups:,} groups")
    rules = TableRules(Trick(groups, trick.hand))  # Its "cards" are the groups.

    # A set is served if it is covered, or one of its facets is served. The empty set is not.
    served = np.zeros(1, bool)
    for up, layer in enumerate(layers):
        facet_is_served = served
        rank_facet = _ranker(rules, up)
        served = _covered_sets(rules, _entries(layer, up), group)
        for start, sets in all_hands(rules, up + 1):
            watch.tick("checking the layers", start, len(served))
            for left_out in range(up + 1):
                facets = rank_facet(np.delete(sets, left_out, axis=0))
                served[start : start + sets.shape[1]] |= facet_is_served[facets]

    if not served.all():
        lost = Ranker(rules, trick.hand).hands_at(np.array([served.argmin()]))[:, 0].tolist()
        message = f"no layer serves all the hands from the groups {tuple(lost)}"
        raise FaultError("missing", message, groups=lost)
    return Checked("certificate", hands, hands)


def _covered_sets(rules: TableRules, entries: _Entries, group: int) -> Array:
    """For each set of groups by rank, whether the entries of this layer cover it.

    No two entries of a set may share a sum. So they take in every sum if their counts add up.
    """
    shown, named, start, count, _ = entries
    up = len(shown)
    whole_sets = _ranker(rules, up + 1)(np.sort(np.vstack([shown, named]), axis=0))
    _check_apart(whole_sets[None], start, count, range(group), f"sums in layer {up}")
    shown_sets = _ranker(rules, up)(shown)
    what = f"named groups in layer {up}"
    _check_apart(shown_sets[None], named, np.ones_like(named), range(rules.deck), what)

    covered = np.zeros(comb(rules.deck, up + 1), bool)
    distinct, which = np.unique(whole_sets, return_inverse=True)
    covered[distinct] = np.bincount(which, weights=count, minlength=len(distinct)) == group
    return covered


def _ranker(rules: TableRules, size: int) -> Callable[[Array], Array]:
    """Return a function that ranks a block of sets of this size, even if they are empty."""
    if size == 0:
        return lambda sets: np.zeros(sets.shape[1], int)
    return Ranker(rules, size)


def _check_apart(owners: Array, start: Array, count: Array, bounds: range, what: str) -> None:
    """Check that these ranges are not empty, lie within bounds, and do not overlap for one owner.

    The owner of a range is its column of `owners`.
    """
    order = np.lexsort([start, *owners])
    owners = owners[:, order]
    start = start[order]
    stop = start + count[order]
    same_owner = (owners[:, 1:] == owners[:, :-1]).all(axis=0)
    overlaps = same_owner & (start[1:] < stop[:-1])
    fits = (bounds.start <= start) & (start < stop) & (stop <= bounds.stop)
    if overlaps.any() or not fits.all():
        raise FaultError("layer", f"the {what} overlap, or run out of bounds")
