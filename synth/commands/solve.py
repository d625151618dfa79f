"""`solve` and `prove`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from synth.engines import choose
from synth.errors import OutOfTimeError, SynthError
from synth.files.disk import PathLike, check_writable
from synth.methods.constraints.restrictions import Restrictions
from synth.methods.evidence import save_evidence
from synth.methods.matching.sizing import require_room
from synth.methods.orbits import decide as by_orbits
from synth.model.capacity import Capacities
from synth.results import Decision, Verdict
from synth.runtime.watch import Progress, Watch
from synth.strategies.cards import Conventions
from synth.trick import Trick

if TYPE_CHECKING:
    from synth.files.sources import Source

MOST_FLOWED = 10**7


def solve(
    trick: Trick,
    *,
    engine: str = "auto",
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    partial: bool = False,
    symmetry: str | None = None,
    pin: Sequence[str] = (),
    forbid: Sequence[str] = (),
    near: "Source | None" = None,
    balanced: bool = False,
    dimacs: PathLike | None = None,
    conventions: Conventions | None = None,
    progress: Progress | None = None,
) -> Decision:
    """Find a strategy and check it on every hand, or refute the trick.

    `output` gets the table, or else the certificate; with `partial`, the best partial table.
    A `pin` or `forbid` is a hand and a display, such as "0 1 2: 1 0".

    >>> solve(Trick(deck=28, hand=4)).served
    19656
    """
    from synth.files.tables import check_room, save, suffix_of

    watch, path = Watch(time_limit, progress), None if output is None else Path(output)
    if partial and not choose(engine, 0).maximises:
        raise SynthError(f"--partial needs a flow engine: {engine} finds only whole strategies")
    restrictions = Restrictions(symmetry, pin, forbid, near, balanced)
    restrictions.check(trick, engine, partial=partial, dimacs=dimacs)
    conventions = conventions or Conventions()
    if path:
        suffix_of(path)
        check_writable(path)
    decision = open_decision("solve", trick, seed)
    try:
        capacities = Capacities(trick, watch)
        decision.displays = by_orbits.count_displays(trick, capacities)
        if dimacs is not None:
            _export(Path(dimacs), restrictions, capacities, conventions, watch)
        if trick.face_down:
            _cover(decision, engine, watch)
        elif symmetry or restrictions.constrained:
            _solve_restricted(decision, restrictions, engine, capacities, conventions, watch)
        elif partial or not _refuted_first(decision, engine, capacities, watch):
            decision.engine = require_room(trick, engine).name
            if path:
                check_room(path, trick)
            _match(decision, decision.engine, capacities, watch)
    except OutOfTimeError as error:
        decision.reason = str(error)
    if not partial and decision.verdict != Verdict.POSSIBLE:
        decision.strategy = None
    if path and decision.strategy:
        save(path, decision.strategy, watch.untimed(), conventions.first_card)
        decision.output = path
    elif path and decision.certificate:
        save_evidence(decision, path, watch)
    return decision


def prove(
    trick: Trick,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    progress: Progress | None = None,
) -> Decision:
    """Decide whether a strategy exists, with a certificate and, where possible, without a table.

    >>> prove(Trick(deck=125, hand=5)).verdict
    <Verdict.IMPOSSIBLE: 'impossible'>
    """
    watch = Watch(time_limit, progress)
    if output is not None:
        check_writable(Path(output))
    decision = decide(trick, Capacities(trick, watch), seed, watch)
    if output is not None and decision.verdict != Verdict.UNKNOWN:
        save_evidence(decision, Path(output), watch)
    return decision


def decide(trick: Trick, capacities: Capacities, seed: int, watch: Watch) -> Decision:
    """`prove`, for a caller that keeps the clock and the capacities."""
    decision = open_decision("prove", trick, seed)
    try:
        decision.displays = by_orbits.count_displays(trick, capacities)
        if trick.face_down:
            _cover(decision, "auto", watch)
        elif by_orbits.decide_by_orbits(decision, capacities, watch):
            decision.engine = "orbits"
        elif trick.relabelling_preserves:
            decision.reason = by_orbits.UNSETTLED_PACKING
        else:
            decision.engine = require_room(trick, "auto").name
            _match(decision, decision.engine, capacities, watch)
    except OutOfTimeError as error:
        decision.reason = str(error)
    if decision.verdict != Verdict.POSSIBLE:
        decision.strategy = None
    return decision


def open_decision(command: str, trick: Trick, seed: int) -> Decision:
    if seed < 0:
        raise SynthError(f"the seed must be at least 0, not {seed}")
    return Decision(
        command=command, trick=trick, seed=seed, hands=by_orbits.count_situations(trick)
    )


def _match(decision: Decision, engine: str, capacities: Capacities, watch: Watch) -> None:
    # Imported late, so that `prove` starts without NumPy.
    from synth.methods.matching.decide import decide_by_engine

    decide_by_engine(decision, choose(engine, 0), capacities, watch)


def _cover(decision: Decision, engine: str, watch: Watch) -> None:
    from synth.methods.face_down.decide import decide_face_down

    decide_face_down(decision, engine, watch)


def _export(
    path: Path,
    restrictions: Restrictions,
    capacities: Capacities,
    conventions: Conventions,
    watch: Watch,
) -> None:
    from synth.methods.constraints.decide import export_cnf
    from synth.methods.face_down.exact import export_covering

    trick = capacities.trick
    if trick.face_down:
        export_covering(path, trick)
    else:
        require_room(trick, "sat")
        export_cnf(path, restrictions.demands(trick, conventions, watch), capacities, watch)


def _refuted_first(decision: Decision, engine: str, capacities: Capacities, watch: Watch) -> bool:
    """Refute by counting or flow, unless a named engine can find its own violator."""
    trick, maximises = decision.trick, choose(engine, 0).maximises
    if engine != "auto" and maximises:
        return False
    # Under --hide the orbits cannot tell how many are served, so a small trick is left to a flow.
    worth_a_flow = not trick.relabelling_preserves and decision.hands <= MOST_FLOWED
    fits = trick.copies == 1 and decision.hands <= (decision.displays or 0)  # There is one orbit.
    if not (worth_a_flow or fits) and by_orbits.decide_by_orbits(
        decision, capacities, watch, only_refute=True
    ):
        decision.engine = "orbits"
        return True
    if trick.relabelling_preserves or maximises:
        return False
    trial = open_decision("solve", trick, decision.seed or 0)
    trial.engine, trial.displays = require_room(trick, "auto").name, decision.displays
    _match(trial, trial.engine, capacities, watch)
    if trial.verdict != Verdict.POSSIBLE:
        vars(decision).update(vars(trial))
    return trial.verdict != Verdict.POSSIBLE


def _solve_restricted(
    decision: Decision,
    restrictions: Restrictions,
    engine: str,
    capacities: Capacities,
    conventions: Conventions,
    watch: Watch,
) -> None:
    from synth.methods.constraints.decide import decide_constrained
    from synth.methods.matching.cyclic import decide_cyclic

    trick = decision.trick
    whole = decide(trick, capacities, decision.seed or 0, watch)
    if whole.verdict == Verdict.IMPOSSIBLE:
        vars(decision).update(vars(whole), command=decision.command)
        return
    if restrictions.symmetry:
        chosen = require_room(trick, engine, listed_bytes=60, shrink=trick.deck)
        decision.engine = chosen.name
        decide_cyclic(decision, chosen, capacities, watch)
    else:
        chosen = require_room(trick, engine, listed_bytes=200 if restrictions.near else 50)
        decide_constrained(
            decision, restrictions.demands(trick, conventions, watch), chosen, capacities, watch
        )
    if decision.verdict != Verdict.POSSIBLE:
        decision.scope, decision.unrestricted = "restricted", whole.verdict
        decision.explanation.append(f"The trick itself is {whole.verdict}.")
