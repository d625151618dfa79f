"""Run a method, have the checker go over its evidence, and give as the verdict what that returns."""

import time
from collections.abc import Callable
from dataclasses import replace

from synth.check.core.claims import Claim, figures_of
from synth.check.entry import check
from synth.check.forms import Form, NoEvidence
from synth.commands.checking import HELPERS
from synth.commands.results import Decision, naming
from synth.errors import CrashError, FaultError, OutOfTimeError
from synth.reading import Json
from synth.rules.about import about, situation_noun
from synth.rules.game import Game, Verdict
from synth.runtime.lazy import deferred
from synth.search.evidence import (
    Certified,
    Evidence,
    Found,
    NoneRestricted,
    PartialStrategy,
    Undecided,
)
from synth.search.question import Question
from synth.search.table import find_evidence
from synth.words import on_the_word_of, plural, spell

_blame_the_rules = deferred("synth.search.general.listing:require_steady")


def judge(
    command: str, question: Question, method: Callable[[Question], Evidence] = find_evidence
) -> Decision:
    """Answer the question. By default the table of methods chooses how.

    Running out of time gives the verdict unknown. Evidence that the checker rejects gives no
    verdict at all, but an error.
    """
    about(question.game)  # This refuses a game that has changed since it was made.
    started = time.perf_counter()
    evidence, was_listed = _search(question, method)
    seconds = time.perf_counter() - started if evidence.seconds is None else evidence.seconds
    try:
        return rule_on(command, evidence, question, seconds)
    except FaultError as fault:
        if was_listed:
            _blame_the_rules(question.game, question.watch.untimed())
        raise CrashError(
            f"the checker rejected the search's answer, which is a bug: {fault}"
        ) from fault


def rule_on(
    command: str, evidence: Evidence, question: Question, search_seconds: float = 0.0
) -> Decision:
    """Have some evidence checked, and state what it proves. This raises FaultError if it is false."""
    started = time.perf_counter()
    decision = Decision(
        command=command,
        **naming(question.game),
        engine=evidence.engine,
        seed=question.seed,
        verdict=Verdict.UNKNOWN,
        explanation=list(evidence.notes),
    )
    try:
        decision = _rule_on(evidence, question, decision)
    except OutOfTimeError as error:
        decision = _unknown(question, decision, str(error))
    return replace(
        decision, seconds={"search": search_seconds, "check": time.perf_counter() - started}
    )


def _search(question: Question, method: Callable[[Question], Evidence]) -> tuple[Evidence, bool]:
    """Return what the method finds, and whether it listed the game."""
    # The methods get a copy, so that the game that they list is let go before the check.
    question = replace(question)
    try:
        evidence = method(question)
    except OutOfTimeError as error:
        engine = None if question.engine == "auto" else question.engine
        evidence = Undecided(engine=engine, reason=str(error))
    return evidence, question.is_listed


def _checked(evidence: Json | Form, question: Question, unsaved: Json | None = None) -> Claim:
    watch = question.watch.extended(question.grace)
    asked = {"balanced": question.restrictions.balanced}
    return check(
        evidence, watch, question.game, HELPERS, asked=asked, unsaved=unsaved or {}, is_listed=True
    )


def _stating(claim: Claim, decision: Decision) -> Decision:
    """Fill in a decision with the figures of a claim."""
    figures = figures_of(claim) | {"verdict": Verdict(claim.verdict)}
    how = "unchecked" if claim.unchecked and claim.changed is None else claim.check
    return replace(decision, **figures, check=how, trusted=list(claim.unchecked), claim=claim)


def _unknown(question: Question, decision: Decision, reason: str) -> Decision:
    if decision.trick:  # Its sizes follow from its rules.
        decision = _stating(_checked(NoEvidence(), question), decision)
    return replace(decision, check=None, reason=reason)


def _rule_on(evidence: Evidence, question: Question, decision: Decision) -> Decision:
    """Hand each kind of evidence to the checker in its own form."""
    match evidence:
        case Found():
            return _rule_on_strategy(evidence, question, decision)
        case Certified():
            return _rule_on_certificate(evidence, question, decision)
        case NoneRestricted():
            decision = _stating(_checked(evidence.argument, question), decision)
            how = None if decision.trusted else decision.check
            return replace(decision, check=how, conflict=evidence.conflict, argument=None)
        case Undecided():
            decision = _unknown(question, decision, evidence.reason)
            if evidence.partial is None:
                return decision
            table = _checked(evidence.partial.strategy.form(), question)
            sizes: Json = {"hands": table.hands, "displays": table.displays}
            decision = replace(decision, **sizes, success_rate=figures_of(table)["success_rate"])
            return _with_partial(evidence.partial, table, question, decision)
    raise AssertionError(f"there is no check for {type(evidence).__name__}")


def _rule_on_strategy(found: Found, question: Question, decision: Decision) -> Decision:
    if question.restrictions.constrained and found.meets is None:
        raise FaultError("constraint", "the strategy does not claim to meet the restrictions")
    claim = _checked(found.meets or found.strategy.form(), question)
    if claim.verdict != "possible" or claim.check == "sampled":
        raise FaultError("missing", "the strategy is not shown to serve every situation")
    explanation = [_say_what_was_found(found, question.game, claim), *decision.explanation]
    if claim.hidden_places is not None:
        explanation.append(f"Times that each place is hidden: {claim.hidden_places}.")
    if claim.changed is not None:
        sentence = f"It changes {plural(claim.changed, 'row')} of the given strategy."
        proof = "" if claim.unchecked else " Prices on the displays show that no fewer will do."
        explanation.append(sentence + proof)
    decision = _stating(claim, decision)
    return replace(
        decision, strategy=found.strategy, explanation=explanation, grounds=explanation[0]
    )


def _say_what_was_found(found: Found, game: Game, claim: Claim) -> str:
    if found.engine is None:
        source = "Took the strategy given"
    elif claim.rows:
        source = f"Found a symmetric strategy of {plural(claim.rows, 'row')} with {found.engine}"
    else:
        source = f"Found a strategy with {found.engine}"
    how = "played" if claim.check == "exhaustive" else "proved, group by group, that it serves"
    return f"{source}, and {how} all {plural(claim.hands or 0, situation_noun(game))}."


def _rule_on_certificate(evidence: Certified, question: Question, decision: Decision) -> Decision:
    certificate = evidence.certificate
    if certificate.about != about(question.game):
        raise FaultError("claim", "the certificate is about another game")
    document = certificate.to_json()
    unsaved: Json = dict(evidence.attachments)
    if evidence.partial:
        document["partial_table"] = "partial"
        unsaved["partial"] = evidence.partial.strategy.form()
    claim = _checked(document, question, unsaved)
    if claim.unchecked and "drat" in document:
        why = " ".join(claim.unchecked)
        return _unknown(question, decision, f"the solver's proof could not be checked. {why}")
    sentences = certificate.explain(question.game, claim.hands)
    decision = replace(
        _stating(claim, decision),
        explanation=[*decision.explanation, *sentences],
        grounds=certificate.grounds(sentences),
        certificate=certificate,
        attachments=evidence.attachments,
    )
    return (
        _with_partial(evidence.partial, claim, question, decision) if evidence.partial else decision
    )


def _with_partial(
    partial: PartialStrategy, claim: Claim, question: Question, decision: Decision
) -> Decision:
    """Add a partial strategy, which has been checked. `served` is given only if none serves more."""
    if claim.served == claim.hands:
        raise FaultError("claim", "a strategy that was called partial serves every situation")
    if decision.served is None and partial.best_by == "violator":
        raise FaultError("claim", "the partial strategy is not shown to be the best")
    if decision.served is None and partial.best_by:
        step = on_the_word_of(partial.best_by, "no strategy serves more")
        decision = replace(decision, served=claim.served, trusted=[step, *decision.trusted])
    elif decision.served is None and question.partial:
        said = (
            f"The partial strategy serves {spell(claim.served or 0)}, and a better one may exist."
        )
        decision = replace(decision, explanation=[*decision.explanation, said])
    partial.strategy.success_rate = decision.success_rate
    strategy = partial.strategy if question.partial else None
    return replace(decision, strategy=strategy, partial_table=partial.strategy)
