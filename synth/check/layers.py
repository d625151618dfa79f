"""Prove that a magician's table in groups serves every hand, by going through the sets of groups.

A hand with a spare card, or with two cards of one group, is served by the format itself. Any other
has its cards in different groups, and is served if, for some of those groups, the entries take in
every sum of cards mod the group size.
"""

from math import comb

import numpy as np

from synth.check.findings import Checked, FaultError
from synth.check.hands import Array, Ranker, all_hands
from synth.check.table_rules import TableRules
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.support import FACE_DOWN
from synth.trick import Trick


def check_entries(trick: Trick, spares: int, size: int, layers: list[Array]) -> None:
    """Whatever it serves, the table must say one thing about each display."""
    capacity = TableRules(trick, FACE_DOWN).capacity
    reserved = {0: spares, 1: size // 2}
    if size % 2 == 0 or any(used > capacity(up) for up, used in reserved.items()):
        raise FaultError("layer", "the spare cards or the groups need more displays than there are")
    for up, layer in enumerate(layers):
        if layer.max(initial=0) >= 2**31 or layer.min(initial=0) < 0:
            raise FaultError("layer", f"a number in layer {up} is out of bounds")
        shown, (named, start, count, first) = layer[:up].astype(int), layer[up:].astype(int)
        if (np.diff(shown, axis=0) <= 0).any() or (shown == named).any():
            raise FaultError(
                "layer", f"an entry of layer {up} does not list different groups in order"
            )
        if (start + count > size).any():
            raise FaultError("layer", f"the sums in layer {up} run out of bounds")
        most = capacity(up)
        _check_apart(shown, first, count, reserved.get(up, 0), most, f"displays in layer {up}")


def check_layers(
    trick: Trick, spares: int, size: int, layers: list[Array], watch: Watch
) -> Checked:
    check_entries(trick, spares, size, layers)
    groups, hands = -(-(trick.deck - spares) // size), comb(trick.deck, trick.hand)
    if groups < trick.hand:
        return Checked("certificate", hands, hands)
    require_memory(2 * comb(groups, min(trick.hand, groups // 2)), f"checking {groups:,} groups")
    rules, served = TableRules(Trick(groups, trick.hand)), np.zeros(1, bool)
    for up, layer in enumerate(layers):
        shown, (named, start, count, _) = layer[:up].astype(int), layer[up:].astype(int)
        rank_shown = Ranker(rules, up) if up else lambda sets: np.zeros(sets.shape[1], int)
        whole_set = Ranker(rules, up + 1)(np.sort(np.vstack([shown, named]), axis=0))
        _check_apart(whole_set[None], start, count, 0, size, f"sums in layer {up}")
        _check_apart(
            rank_shown(shown)[None], named, named * 0 + 1, 0, groups, f"named groups in layer {up}"
        )
        smaller, served = served, np.zeros(comb(groups, up + 1), bool)
        distinct, which = np.unique(whole_set, return_inverse=True)
        served[distinct] = np.bincount(which, count, len(distinct)) == size
        for at, sets in all_hands(rules, up + 1):
            watch.tick("checking the layers", at, len(served))
            for left_out in range(up + 1):
                served[at : at + sets.shape[1]] |= smaller[
                    rank_shown(np.delete(sets, left_out, axis=0))
                ]
    if not served.all():
        lost = Ranker(rules, trick.hand).hands_at(np.flatnonzero(~served)[:1])[:, 0].tolist()
        raise FaultError(
            "missing", f"no layer serves all the hands from the groups {tuple(lost)}", groups=lost
        )
    return Checked("certificate", hands, hands)


def _check_apart(owner: Array, start: Array, count: Array, low: int, high: int, what: str) -> None:
    """The ranges of each owner, a column, lie within the bounds, and do not overlap."""
    order = np.lexsort([start, *owner])
    owner, start, stop = owner[:, order], start[order], (start + count)[order]
    overlap = (owner[:, 1:] == owner[:, :-1]).all(axis=0) & (start[1:] < stop[:-1])
    if overlap.any() or (start < low).any() or (stop > high).any() or (stop <= start).any():
        raise FaultError("layer", f"the {what} overlap, or run out of bounds")
