"""`solve` and `prove`: put a question to the judge, and save the answer."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from synth.commands.judge import judge
from synth.commands.results import Decision
from synth.commands.saving import certificate_path, save_certificate, save_strategy
from synth.commands.sources.resolve import Source, resolve_for, resolve_for_game
from synth.errors import SynthError
from synth.files.disk import PathLike, suffix_of
from synth.files.game_strategies import require_format_for
from synth.files.outputs import require_output
from synth.model.strategy import GameStrategy, Strategy
from synth.rules.game import Game, Verdict
from synth.rules.trick import as_trick
from synth.runtime.lazy import deferred
from synth.runtime.watch import Progress, Watch
from synth.search.engines import choose
from synth.search.evidence import Evidence
from synth.search.general.symmetries_in_words import explain_in_full
from synth.search.question import Question
from synth.search.restrictions import Pin, Restrictions
from synth.search.table import find_evidence
from synth.strategies.cards import Conventions

SIDE_QUESTION_SECONDS = 5.0
"""After a restricted search has failed, the general methods get this long for the game itself."""

_verify = deferred("synth.commands.verify:verify")
_export_matching = deferred("synth.search.restricted.constrained:export_formula")
_export_covering = deferred("synth.search.face_down.covering:export_formula")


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
    near: Source | None = None,
    balanced: bool = False,
    dimacs: PathLike | None = None,
    orbits: bool = False,
    explain: bool = False,
    conventions: Conventions | None = None,
    progress: Progress | None = None,
) -> Decision:
    """Find a strategy for a Trick or any other Game and check it, or refute the game.

    `output` gets the table, or else the certificate; with `partial`, the best partial table.
    With `orbits`, it gets one row for each orbit under the strategy's symmetries. With `explain`,
    the explanation also holds a game's strategy, or the cases of a proof.
    A `pin` or `forbid` is a hand and a display, such as "0 1 2: 1 0" or ((0, 1, 2), (1, 0)).

    >>> from synth import Trick
    >>> solve(Trick(deck=28, hand=4)).served
    19656
    """
    restrictions = Restrictions(symmetry, pin, forbid, conventions or Conventions(), near, balanced)
    path = None if output is None else Path(output)
    question = Question(
        trick,
        seed,
        Watch(time_limit, progress),
        engine,
        wants_strategy=True,
        partial=partial,
        restrictions=restrictions,
        destination=path,
    )
    _refuse_what_cannot_work(question, dimacs, orbits)
    inputs = (trick, near, pin, forbid)
    for_a_certificate = certificate_path(path, inputs)
    if path is not None:
        require_output(path, inputs)
    if dimacs is not None:
        require_output(Path(dimacs), inputs)
        if Path(dimacs).resolve() in [each.resolve() for each in (path, for_a_certificate) if each]:
            raise SynthError(f"--dimacs and -o both name {dimacs}")

    def export_and_search(question: Question) -> Evidence:
        if near is not None:
            opened = replace(restrictions, near=_strategy_to_stay_near(near, question))
            question = replace(question, restrictions=opened)
        if dimacs is not None:
            export = _export_covering if question.trick.face_down else _export_matching
            export(Path(dimacs), question)
        return find_evidence(question)

    decision = beside_the_whole_game(judge("solve", question, export_and_search), question)
    if partial and decision.strategy is None:
        why = decision.reason or "none was found"
        said = f"There is no partial table, since {why}."
        decision = replace(decision, explanation=[*decision.explanation, said])
    if explain:
        decision = _explained(decision, question.game)
    if path is None:
        return decision
    if decision.strategy and _holds_a_better_table(path, decision, question):
        said = f"{path} holds a table that serves more, so it is left as it is."
        return replace(decision, explanation=[*decision.explanation, said])
    if decision.strategy:
        save_strategy(path, decision.strategy, question.watch, restrictions.conventions, orbits)
        return replace(decision, output=path)
    return save_certificate(for_a_certificate, decision, question.watch)


def prove(
    trick: Game,
    *,
    engine: str = "auto",
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    explain: bool = False,
    progress: Progress | None = None,
) -> Decision:
    """Decide whether a strategy exists, with a certificate and, where possible, without a table.

    `engine` does any search that is needed. With `explain`, the explanation also holds the
    theorem with its proof, and a game's strategy or the cases of a refutation.

    >>> from synth import Trick
    >>> prove(Trick(deck=125, hand=5)).verdict
    <Verdict.IMPOSSIBLE: 'impossible'>
    """
    choose(engine, 0)  # This refuses a name that is no engine's.
    question = Question(trick, seed, Watch(time_limit, progress), engine)
    path = certificate_path(output, trick)
    decision = judge("prove", question)
    decision = save_certificate(path, decision, question.watch)
    if not explain:
        return decision
    proof = decision.proof().splitlines()
    return _explained(replace(decision, explanation=[*decision.explanation, *proof]), question.game)


def _strategy_to_stay_near(source: Source, question: Question) -> Strategy:
    trick = as_trick(question.game)
    if trick is None:
        conventions = question.restrictions.conventions
        return resolve_for_game(source, question.game, conventions, question.watch)
    near = resolve_for(
        source, trick, question.restrictions.conventions, question.watch, lenient=True
    )
    # Rows are matched up by their hands, so the deck and the places may differ.
    if replace(near.trick, deck=trick.deck, hide=trick.hide) != trick:
        raise SynthError(f"--near {source} is for another trick: {near.trick}")
    return near


def _holds_a_better_table(path: Path, decision: Decision, question: Question) -> bool:
    """Whether an earlier run left a partial table for this game that beats one found in less time."""
    if decision.served is not None or not path.exists():  # No table serves more than that.
        return False
    with contextlib.suppress(SynthError):
        earlier = _verify(path, question.game, partial=True, progress=question.watch.progress)
        is_a_table = earlier.valid and earlier.subject == "strategy"
        return bool(is_a_table and earlier.served / earlier.hands > decision.success_rate)
    return False


def _explained(decision: Decision, game: Game) -> Decision:
    """Add the checked evidence to the explanation, written out in full."""
    lines = list(decision.explanation)
    if decision.certificate:
        lines += decision.certificate.explain_in_full(game)
    if isinstance(decision.strategy, GameStrategy):
        # A short permutation has been given in full already.
        lines += [line for line in explain_in_full(decision.strategy) if line not in lines]
    return replace(decision, explanation=lines)


def _refuse_what_cannot_work(question: Question, dimacs: PathLike | None, orbits: bool) -> None:
    """Find the mistakes in the options of `solve` before any time goes into a search."""
    engine = choose(question.engine, 0)
    if question.partial and not (engine.maximises or question.needs_general_methods):
        raise SynthError(
            f"--partial needs a flow engine: {engine.name} finds only whole strategies"
        )
    question.restrictions.check(
        question.game, question.engine, partial=question.partial, dimacs=dimacs
    )
    restrictions = question.restrictions
    if restrictions.symmetry and restrictions.constrained and not as_trick(question.game):
        raise SynthError("in solve, --symmetry goes with pins only for Cheney's trick")
    if orbits and question.destination is None:
        raise SynthError("--orbits says how to save the strategy, so it needs -o FILE")
    if orbits and not (question.needs_general_methods or question.restrictions.symmetry):
        raise SynthError("--orbits needs --symmetry cyclic for this trick")
    if question.destination is None:
        return
    if question.needs_general_methods:
        require_format_for(question.destination, question.game)
    else:
        suffix_of(question.destination)  # This raises for an extension that is no table's.


def beside_the_whole_game(decision: Decision, question: Question) -> Decision:
    """A restricted "no" says nothing about the game itself, so settle that too, if it is quick."""
    if not question.restrictions or decision.strategy or decision.certificate:
        return decision
    seconds = max(question.watch.left, 0.5)
    if question.needs_general_methods:
        seconds = min(seconds, SIDE_QUESTION_SECONDS)
    unrestricted = replace(
        question,
        watch=Watch(seconds, question.watch.progress),
        engine="auto",
        wants_strategy=False,
        restrictions=Restrictions(),
        destination=None,
    )
    whole = judge(decision.command, unrestricted)
    if whole.verdict == Verdict.IMPOSSIBLE:
        return whole
    sentence = f"The {'trick' if decision.trick else 'game'} itself is {whole.verdict}."
    return replace(
        decision,
        scope="restricted",
        unrestricted=whole.verdict,
        explanation=[*decision.explanation, sentence],
    )
