"""Prove that a magician's table in groups serves every hand, by going through the sets of groups.

A hand with a spare card, or with two cards of one group, is served by the format itself. Any other
has its cards in different groups, and is served if, for some of those groups, the entries take in
every sum of cards mod the group size.
"""

from math import comb

import numpy as np

from synth.check.findings import Checked, FaultError, listing
from synth.check.formulas import displays_with
from synth.check.hands import Array, Ranker, all_hands
from synth.check.table_rules import TableRules
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.trick import Trick


def check_layers(
    trick: Trick, spares: int, size: int, layers: list[Array], watch: Watch
) -> Checked:
    trick.require_within("face_down rotations", "a check of layers")
    reserved = {0: spares, 1: size // 2}
    if size % 2 == 0 or any(used > displays_with(trick, up) for up, used in reserved.items()):
        raise FaultError("layer", "the spare cards or the groups need more displays than there are")
    groups, hands = -(-(trick.deck - spares) // size), comb(trick.deck, trick.hand)
    if groups < trick.hand:
        return Checked("certificate", hands, hands)
    require_memory(2 * comb(groups, min(trick.hand, groups // 2)), f"checking {groups:,} groups")
    rules, served = TableRules(Trick(groups, trick.hand)), np.zeros(1, bool)
    for up, layer in enumerate(layers):
        shown, (named, start, count, first) = layer[:up].astype(int), layer[up:].astype(int)
        together = np.sort(np.vstack([shown, named]), axis=0)
        if (np.diff(shown, axis=0) <= 0).any() or (np.diff(together, axis=0) == 0).any():
            raise FaultError(
                "layer", f"an entry of layer {up} does not list different groups in order"
            )
        rank_shown = Ranker(rules, up) if up else lambda sets: np.zeros(sets.shape[1], int)
        owner, whole_set = rank_shown(shown), Ranker(rules, up + 1)(together)
        _check_apart(
            owner,
            first,
            count,
            reserved.get(up, 0),
            displays_with(trick, up),
            f"displays in layer {up}",
        )
        _check_apart(whole_set, start, count, 0, size, f"sums in layer {up}")
        _check_apart(owner, named, named * 0 + 1, 0, groups, f"named groups in layer {up}")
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
            "missing", f"no layer serves all the hands from the groups {listing(lost)}", groups=lost
        )
    return Checked("certificate", hands, hands)


def _check_apart(owner: Array, start: Array, count: Array, low: int, high: int, what: str) -> None:
    """The ranges of each owner lie within the bounds, and do not overlap."""
    order = np.lexsort([start, owner])
    owner, start, stop = owner[order], start[order], (start + count)[order]
    overlap = (owner[1:] == owner[:-1]) & (start[1:] < stop[:-1])
    if overlap.any() or (start < low).any() or (stop > high).any() or (stop <= start).any():
        raise FaultError("layer", f"the {what} overlap, or run out of bounds")
