"""Check a certificate's claims about the orders that survive a heckler."""

from itertools import permutations, product

from synth.check.counts import Counts, layouts
from synth.check.findings import FaultError
from synth.check.rules import Rules
from synth.errors import TooLargeError
from synth.model.certificate import HecklerProof
from synth.runtime.child import in_child
from synth.runtime.watch import Watch

Order = tuple[tuple[int, int], ...]
SECOND_OPINION = 5.0
"""CP-SAT's deterministic seconds for trying to beat a claimed bound."""


class Bounds:
    """The least and the most situations that one shown set can serve."""

    def __init__(self, rules: Rules, proofs: list[HecklerProof] | None, watch: Watch) -> None:
        self.rules, self.watch = rules, watch
        self.proofs = {tuple(proof.shown): proof for proof in proofs or []}
        self.trusted: list[str] = []
        self._known: dict[tuple[Counts, bool], int] = {}

    def __call__(self, shown: Counts, most: bool) -> int:
        if (shown, most) not in self._known:
            self._known[shown, most] = self._find(shown, most)
        return self._known[shown, most]

    def _find(self, shown: Counts, most: bool) -> int:
        rules = self.rules
        if not rules.trick.swaps:
            return layouts(rules, shown)
        if shown not in self.proofs:
            raise FaultError("packing", f"no packing is given for the pattern {list(shown)}")
        proof = self.proofs[shown]
        cards = [-1] * (rules.length - rules.face_up)
        cards += [face for face, count in enumerate(shown) for _ in range(count)]
        # Cards that all differ carry their turns along, so the packing is stated without turns.
        turns = 1 if len(set(cards)) == len(cards) else rules.trick.rotations
        factor = int((rules.trick.rotations // turns) ** len(cards))
        if layouts(rules, shown) > 5040 * factor or len(cards) > 10:
            raise TooLargeError(f"too large: the pattern {list(shown)} has too many orders to pack")
        taken: set[Order] = set()
        for order in proof.orders:
            if sorted(f for f, _ in order) != cards or not all(0 <= t < turns for _, t in order):
                raise FaultError("packing", f"{order} is no order of the pattern {list(shown)}")
            if not taken.isdisjoint(sights := rules.sights(order)):
                raise FaultError("packing", f"a heckler can confuse {order} with an earlier order")
            taken |= sights
        if proof.at_most < len(proof.orders):
            raise FaultError("packing", f"the packing of {list(shown)} beats its own bound")
        if most:
            self._check_bound(proof, cards, turns)
        return factor * (proof.at_most if most else len(proof.orders))

    def _check_bound(self, proof: HecklerProof, cards: list[int], turns: int) -> None:
        orders = {
            min(self.rules.starts(list(zip(faces, turned, strict=True))))
            for faces in set(permutations(cards))
            for turned in product(range(turns), repeat=len(cards))
        }
        number = {order: n for n, order in enumerate(sorted(orders))}
        reach = [sorted(number[sight] for sight in self.rules.sights(order)) for order in number]
        if proof.at_most >= len(reach) // min(map(len, reach)):
            return  # Each order uses up at least that many sights.
        if len(reach) <= 30:
            beaten = _largest(reach) > proof.at_most
        else:
            beaten = in_child(_beaten, (reach, proof.at_most), self.watch)
            self.trusted.append(
                f"That at most {proof.at_most} orders of the pattern {proof.shown} survive the "
                "heckler rests on CP-SAT's word."
            )
        if beaten:
            raise FaultError(
                "packing", f"more than {proof.at_most} orders of {proof.shown} survive"
            )


def _largest(reach: list[list[int]]) -> int:
    """The largest packing, by trying each order in and out."""
    if not reach:
        return 0
    apart = [other for other in reach[1:] if set(reach[0]).isdisjoint(other)]
    if len(apart) == len(reach) - 1:
        return 1 + _largest(apart)
    return max(1 + _largest(apart), _largest(reach[1:]))


def _beaten(reach: list[list[int]], bound: int, watch: Watch) -> bool:
    from ortools.sat.python import cp_model

    from synth.runtime.cpsat import new_solver

    watch.tick("trying to beat the packing")
    model = cp_model.CpModel()
    chosen = [model.new_bool_var("") for _ in reach]
    for sources in reach:  # Swaps undo themselves: a sight comes from the orders that it leads to.
        model.add_at_most_one(chosen[order] for order in sources)
    model.maximize(sum(chosen))
    solver = new_solver()
    solver.parameters.max_deterministic_time = SECOND_OPINION
    solved = solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return bool(solved and solver.objective_value > bound)
