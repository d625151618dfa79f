"""Hand the evidence about any Game to the reference checker."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from synth.check import formulas, reference
from synth.check.findings import Checked, FaultError
from synth.game import Game, Value
from synth.guard import Steady, users_code
from synth.referee.check import number, only, require
from synth.referee.drat import check_drat
from synth.runtime.watch import Watch
from synth.values import from_json, text_of


def _counts(outcome: reference.Fault | tuple[int, int]) -> tuple[int, int]:
    if not isinstance(outcome, reference.Fault):
        return outcome
    texts = [f"{text_of(value):.200}" for value in outcome.values]
    details = {} if outcome.kind == "guesses" else {"situation": texts[0]}
    raise FaultError(outcome.kind, outcome.complaint.format(*texts), **details)


def check_moves(
    game: Game,
    moves: Mapping[Value, Value],
    answers: Mapping[Value, Collection[Value]],
    partial: bool,
    watch: Watch,
) -> Checked:
    watch.tick("playing every situation")
    with users_code(watch):
        outcome = reference.play(game, moves, answers, partial)
    return Checked("exhaustive", *_counts(outcome))


def check_refutation(
    game: Game, certificate: Any, read: Callable[[str], bytes], watch: Watch
) -> list[str]:
    """Check a count of guesses or a DRAT proof, and return what had to be left unchecked."""
    by_proof = "drat" in certificate
    only(certificate, "trick game claim general " + ("cnf drat" if by_proof else "violator"))
    refutes = certificate["claim"] == "impossible" and certificate.get("general") is True
    require(
        refutes and (by_proof or "violator" in certificate), "claim", "the claim has no evidence"
    )
    if by_proof:
        steady = Steady(game, watch).sorted()
        with users_code(watch):
            formula = formulas.game_formula(steady)
        cnf = read(certificate["cnf"]) if "cnf" in certificate else None
        return check_drat(formula, cnf, read(certificate["drat"]), watch.tick)
    only(violator := certificate["violator"], "hands displays needs situations")
    crowd = [from_json(situation) for situation in violator["situations"]]
    watch.tick("counting the violator")
    with users_code(watch):
        outcome = reference.weigh(game, crowd)
    needs, displays = _counts(outcome)
    size = {"hands": len(set(crowd)), "displays": displays}
    require(needs > displays, "violator", "the violator violates nothing", **size)
    stated = [len(crowd), *(number(violator[key]) for key in ("hands", "displays", "needs"))]
    true = stated == [size["hands"], size["hands"], displays, needs]
    require(true, "violator", "the violator misstates its size", **size)
    return []
