"""`solve` and `prove`: choose the method. Heavy ones are imported late, so that `prove` starts fast."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from synth.commands.judge import judge
from synth.commands.saving import certificate_of, certificate_path, save_strategy
from synth.engines import choose
from synth.errors import SynthError
from synth.files.disk import PathLike, check_writable, suffix_of, write_text
from synth.files.documents import write_certificate
from synth.files.game_table import require_json
from synth.game import Game, Verdict
from synth.methods import is_fast
from synth.methods.constraints.restrictions import Pin, Restrictions
from synth.methods.evidence import Evidence, Question
from synth.methods.matching.sizing import require_room
from synth.methods.orbits.decide import (
    UNSETTLED_PACKING,
    by_orbits,
    count_displays,
    count_situations,
)
from synth.results import Decision
from synth.runtime.watch import Progress, Watch
from synth.strategies.cards import Conventions
from synth.trick import Trick, as_trick  # noqa: F401 (the examples use Trick)

if TYPE_CHECKING:
    from synth.files.sources import Source

MOST_FLOWED = 10**7
SIDE_SECONDS = 5.0


def solve(
    trick: Game,
    *,
    engine: str = "auto",
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    partial: bool = False,
    symmetry: str | None = None,
    pin: Sequence[Pin] = (),
    forbid: Sequence[Pin] = (),
    near: "Source | None" = None,
    balanced: bool = False,
    dimacs: PathLike | None = None,
    conventions: Conventions | None = None,
    progress: Progress | None = None,
) -> Decision:
    """Find a strategy for a Trick or any other Game and check it, or refute the game.

    `output` gets the table, or else the certificate; with `partial`, the best partial table.
    A `pin` or `forbid` is a hand and a display, such as "0 1 2: 1 0" or ((0, 1, 2), (1, 0)).

    >>> solve(Trick(deck=28, hand=4)).served
    19656
    """
    question = Question(trick, seed, Watch(time_limit, progress), engine, partial)
    if partial and question.is_fast and not choose(engine, 0).maximises:
        raise SynthError(f"--partial needs a flow engine: {engine} finds only whole strategies")
    restrictions = Restrictions(symmetry, pin, forbid, conventions or Conventions(), near, balanced)
    restrictions.check(trick, engine, partial=partial, dimacs=dimacs)
    if path := None if output is None else Path(output):
        (suffix_of if question.is_fast else require_json)(path)
        check_writable(path)

    def method(question: Question) -> Evidence:
        if dimacs is not None:
            _export(Path(dimacs), question, restrictions)
        if symmetry or restrictions.constrained:
            return _restricted(question, restrictions)
        return _unrestricted(question, path)

    decision = judge("solve", question, method)
    if symmetry or restrictions.constrained:
        decision = _beside_the_whole_game(decision, question)
    if path and decision.strategy:
        save_strategy(path, decision.strategy, question.watch, restrictions.conventions)
        return replace(decision, output=path)
    return (
        _saved(decision, certificate_path(path), question.watch)
        if decision.certificate
        else decision
    )


def prove(
    trick: Game,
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
    question = Question(trick, seed, Watch(time_limit, progress))
    path = certificate_path(output)
    decision = decide(question)
    return (
        decision if decision.verdict == Verdict.UNKNOWN else _saved(decision, path, question.watch)
    )


def decide(question: Question) -> Decision:
    """`prove`, for a caller that keeps the clock."""
    return judge("prove", question, _briefest)


def decide_within(question: Question, restrictions: Restrictions) -> Decision:
    decision = judge("solve", question, lambda asked: _restricted(asked, restrictions))
    return _beside_the_whole_game(decision, question)


def search(question: Question) -> Decision:
    """`solve`, for a caller that keeps the clock."""
    return judge("solve", question, lambda asked: _unrestricted(asked, None))


def _saved(decision: Decision, path: Path | None, watch: Watch) -> Decision:
    if path:
        write_certificate(path, certificate_of(decision, path, watch))
    return replace(decision, output=path)


def _briefest(question: Question) -> Evidence:
    if (trick := as_trick(question.game)) and trick.face_down:
        from synth.methods.face_down.floors import by_floors

        return by_floors(question) or _search(question)
    if evidence := by_orbits(question):
        return evidence
    if question.is_fast and question.trick.relabelling_preserves:
        return Evidence(None, reason=UNSETTLED_PACKING)
    return _search(question)


def _search(question: Question, path: Path | None = None) -> Evidence:
    if not question.is_fast:
        from synth.methods.general.decide import by_rules

        return by_rules(question)
    if question.trick.face_down:
        from synth.methods.face_down.decide import by_covering

        return by_covering(question)
    engine = require_room(question.trick, question.engine)
    engine.get_ready("listed" if question.trick.chooser == "audience" else "hands")
    from synth.methods.matching.decide import by_matching

    if path:
        from synth.files.tables import check_room

        check_room(path, question.trick)
    return by_matching(question, engine)


def _unrestricted(question: Question, path: Path | None) -> Evidence:
    """Refute by counting or flow first, unless a named engine can find its own violator."""
    maximises = choose(question.engine, 0).maximises
    finds_its_own = question.partial or (question.engine != "auto" and maximises)
    if finds_its_own or not is_fast(question.game) or (trick := question.trick).face_down:
        return _search(question, path)
    hands = count_situations(trick)
    # Under --hide the orbits cannot tell how many are served, so a small trick is left to a flow.
    worth_a_flow = not trick.relabelling_preserves and hands <= MOST_FLOWED
    one_orbit_fits = not trick.repeats and hands <= count_displays(trick, question.capacities)
    evidence = None if worth_a_flow or one_orbit_fits else by_orbits(question)
    if not (_refutes(evidence) or trick.relabelling_preserves or maximises):
        evidence = _search(replace(question, engine="auto"))
    return evidence if evidence and _refutes(evidence) else _search(question, path)


def _refutes(evidence: Evidence | None) -> bool:
    return bool(evidence and evidence.certificate and evidence.certificate.claim == "impossible")


def _restricted(question: Question, restrictions: Restrictions) -> Evidence:
    if not is_fast(question.game):
        from synth.methods.general.decide import by_rules

        return by_rules(question, symmetric=True)
    trick = question.trick
    if _refutes(whole := _briefest(replace(question, engine="auto"))):
        return whole
    if restrictions.symmetry and restrictions.constrained:
        from synth.methods.matching.pools import by_pools

        return by_pools(question, restrictions.constraints(trick))
    if restrictions.symmetry:
        from synth.methods.matching.cyclic import by_cyclic_matching

        return by_cyclic_matching(question)
    from synth.methods.constraints.decide import by_constraints

    engine = require_room(trick, question.engine, listed_bytes=200 if restrictions.near else 50)
    engine.get_ready("listed")
    return by_constraints(question, restrictions.demands(trick, question.watch), engine)


def _beside_the_whole_game(decision: Decision, question: Question) -> Decision:
    """A restricted "no" says nothing about the game, so settle that too, if it is quick."""
    if decision.strategy or decision.certificate:
        return decision
    watch = question.watch
    seconds = min(max(watch.left, 0.5), float("inf") if is_fast(question.game) else SIDE_SECONDS)
    whole = decide(replace(question, engine="auto", watch=Watch(seconds, watch.progress)))
    if whole.verdict == Verdict.IMPOSSIBLE:
        return replace(whole, command=decision.command)
    said = f"The {'trick' if decision.trick else 'game'} itself is {whole.verdict}."
    explanation = [*decision.explanation, said]
    return replace(
        decision, scope="restricted", unrestricted=whole.verdict, explanation=explanation
    )


def _export(path: Path, question: Question, restrictions: Restrictions) -> None:
    from synth.methods.constraints.decide import export_cnf
    from synth.methods.face_down.exact import covering_dimacs

    if (trick := question.trick).face_down:
        write_text(path, covering_dimacs(trick))
    else:
        require_room(trick, "sat", listed_bytes=20_000)  # Counters in clauses take room.
        export_cnf(
            path, restrictions.demands(trick, question.watch), question.capacities, question.watch
        )
