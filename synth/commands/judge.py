"""Run a method, have the checker go over its evidence, and only then give a verdict."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, cast

from synth.check.findings import Checked, FaultError, on_the_word_of
from synth.check.strategies import check_strategy
from synth.commands.results import Decision, ViolatorSize
from synth.errors import CrashError, OutOfTimeError
from synth.model.certificate import HallViolator, SolversProof
from synth.model.strategy import Strategy
from synth.rules.about import about, hand_of, situation_noun
from synth.rules.game import Game, Verdict
from synth.rules.trick import as_trick
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.search.evidence import (
    Certified,
    Evidence,
    Found,
    NoneRestricted,
    PartialStrategy,
    Undecided,
)
from synth.search.question import Question
from synth.search.relabelling.network import has_orbits
from synth.search.sizes import count_displays, count_situations
from synth.search.table import find_evidence
from synth.words import plural, spell

_check_unsaved = deferred("synth.check.certificates:check_unsaved_certificate")
_blame_the_rules = deferred("synth.search.general.listing:require_steady")


class _SearchReport(NamedTuple):
    """What a method found, and the size of the game as far as that became known."""

    evidence: Evidence
    situations: int | None
    sights: int | None
    was_listed: bool


def judge(
    command: str,
    question: Question,
    method: Callable[[Question], Evidence] = find_evidence,
    counts_sizes: bool = True,
) -> Decision:
    """Answer the question. By default the table of methods chooses how.

    Running out of time gives the verdict unknown. Evidence that the checker rejects gives no
    verdict at all, but an error. Without `counts_sizes`, the decision has only the counts that the
    check itself makes.
    """
    name = about(question.game).get("game")
    started = time.perf_counter()
    evidence, situations, sights, was_listed = _search(question, method, counts_sizes)
    searched = time.perf_counter()
    decision = Decision(
        command=command,
        trick=as_trick(question.game),
        game=name,
        cards_drawn=hand_of(question.game),
        engine=evidence.engine,
        seed=question.seed,
        verdict=Verdict.UNKNOWN,
        hands=situations,
        displays=sights,
    )
    try:
        decision = _rule_on(evidence, question, decision)
    except OutOfTimeError as error:
        decision = replace(decision, reason=str(error))
    except FaultError as fault:
        if was_listed:
            _blame_the_rules(question.game, question.watch.untimed())
        raise CrashError(
            f"the checker rejected the search's answer, which is a bug: {fault}"
        ) from fault
    search_seconds = searched - started if evidence.seconds is None else evidence.seconds
    check_seconds = time.perf_counter() - searched
    return replace(decision, seconds={"search": search_seconds, "check": check_seconds})


def _search(
    question: Question, method: Callable[[Question], Evidence], counts_sizes: bool
) -> _SearchReport:
    # The methods get a copy, so that the game that they list is let go before the check.
    question = replace(question)
    situations = None
    sights = None
    try:
        if counts_sizes and (has_orbits(question.game) or not question.needs_general_methods):
            situations = count_situations(question.trick)
            sights = count_displays(question.trick, question.capacities)
        evidence = method(question)
    except OutOfTimeError as error:
        engine = None if question.engine == "auto" else question.engine
        evidence = Undecided(engine=engine, reason=str(error))
    if question.is_listed:
        situations = question.listing.cover.situations
        sights = question.listing.cover.sights
    elif evidence.displays is not None:
        sights = evidence.displays
    return _SearchReport(evidence, situations, sights, question.is_listed)


def _rule_on(evidence: Evidence, question: Question, unknown: Decision) -> Decision:
    """Check each kind of evidence in its own way, and fill in the decision from what was checked."""
    watch = question.watch.extended(question.grace)
    decision = replace(unknown, explanation=list(evidence.notes))
    match evidence:
        case Found():
            decision = _rule_on_strategy(evidence, question, decision, watch)
            return _rule_on_restrictions(evidence, question, decision, watch)
        case Certified():
            decision = _rule_on_certificate(evidence, question, decision, watch)
            return _add_partial(evidence.partial, question, decision, watch)
        case NoneRestricted():
            return _rule_on_none_restricted(evidence, question, decision, watch)
        case Undecided():
            decision = replace(decision, reason=evidence.reason)
            return _add_partial(evidence.partial, question, decision, watch)
    raise AssertionError(f"there is no check for {type(evidence).__name__}")


def _play(strategy: Strategy, decision: Decision, watch: Watch) -> Checked:
    """Have a strategy checked on every situation. A sample will not do for a verdict."""
    played = check_strategy(strategy, watch)
    if played.method == "sampled" or decision.hands not in (None, played.hands):
        raise FaultError("claim", "it counts other hands than the search does")
    return played


def _rule_on_strategy(
    found: Found, question: Question, decision: Decision, watch: Watch
) -> Decision:
    played = _play(found.strategy, decision, watch)
    if played.served != played.hands:
        raise FaultError("missing", "the strategy does not serve every situation")
    return replace(
        decision,
        verdict=Verdict.POSSIBLE,
        check=played.method,
        hands=played.hands,
        served=played.served,
        success_rate=1.0,
        rows=found.orbits,
        strategy=found.strategy,
        explanation=[_say_what_was_found(found, question.game, played), *decision.explanation],
    )


def _say_what_was_found(found: Found, game: Game, played: Checked) -> str:
    if found.engine is None:
        source = "Took the strategy given"
    elif found.orbits:
        source = f"Found a symmetric strategy of {plural(found.orbits, 'row')} with {found.engine}"
    else:
        source = f"Found a strategy with {found.engine}"
    how = "played" if played.method == "exhaustive" else "proved, group by group, that it serves"
    return f"{source}, and {how} all {plural(played.hands, situation_noun(game))}."


def _rule_on_restrictions(
    found: Found, question: Question, decision: Decision, watch: Watch
) -> Decision:
    """Have the strategy checked against any pins, and report its balance and its changes."""
    if found.meets is None:
        if question.restrictions.constrained:
            raise FaultError("constraint", "the strategy does not claim to meet the restrictions")
        return decision
    measured = found.meets.check(question.trick, watch)
    explanation = list(decision.explanation)
    trusted = []
    if measured.hidden_places is not None:
        explanation.append(f"Times that each place is hidden: {measured.hidden_places}.")
    if measured.changed is not None:
        sentence = f"It changes {plural(measured.changed, 'row')} of the given strategy."
        if measured.fewest_is_proved:
            sentence += " Prices on the displays show that no fewer will do."
        else:
            trusted.append(on_the_word_of(str(found.engine), "no fewer will do"))
        explanation.append(sentence)
    return replace(
        decision,
        hidden_places=measured.hidden_places,
        changed=measured.changed,
        explanation=explanation,
        trusted=trusted,
    )


def _rule_on_certificate(
    evidence: Certified, question: Question, decision: Decision, watch: Watch
) -> Decision:
    certificate = evidence.certificate
    document = certificate.to_json()
    if certificate.about != about(question.game):
        raise FaultError("claim", "the certificate is about another game")
    # A certificate states a trick in full, but it can only name any other game.
    named_game = None if "trick" in document else question.game
    checked: Checked = _check_unsaved(document, named_game, evidence.attachments, watch)
    if checked.trusted and isinstance(certificate, SolversProof):
        why = " ".join(checked.trusted)
        return replace(decision, reason=f"the solver's proof could not be checked. {why}")

    situations = decision.hands or checked.hands or None
    served = document.get("served")
    violator = certificate.size() if isinstance(certificate, HallViolator) else None
    return replace(
        decision,
        verdict=Verdict(certificate.claim),
        check=checked.method,
        hands=situations,
        served=served,
        success_rate=None if served is None else served / checked.hands,
        violator=cast(ViolatorSize | None, violator),
        explanation=[*decision.explanation, *certificate.explain(question.game, situations)],
        trusted=list(checked.trusted),
        certificate=certificate,
        attachments=evidence.attachments,
    )


def _rule_on_none_restricted(
    evidence: NoneRestricted, question: Question, decision: Decision, watch: Watch
) -> Decision:
    checked = evidence.argument.check(question.game, watch)
    return replace(
        decision,
        verdict=Verdict.IMPOSSIBLE,
        check=None if checked.trusted else checked.method,
        conflict=evidence.conflict,
        trusted=list(checked.trusted),
    )


def _add_partial(
    partial: PartialStrategy | None, question: Question, decision: Decision, watch: Watch
) -> Decision:
    """Have a partial strategy checked. The decision gives `served` only if none serves more."""
    if partial is None:
        return decision
    played = _play(partial.strategy, decision, watch)
    if played.served == played.hands:
        raise FaultError("claim", "a strategy that was called partial serves every situation")
    trusted = list(decision.trusted)
    if partial.best_by == "violator":
        violator = decision.certificate
        assert isinstance(violator, HallViolator)
        if played.hands - played.served != violator.hands - violator.displays:
            raise FaultError("claim", "the partial strategy is not shown to be the best")
    elif partial.best_by is not None:
        trusted.insert(0, on_the_word_of(partial.best_by, "no strategy serves more"))
    explanation = list(decision.explanation)
    if partial.best_by is None and question.partial:
        explanation.append(
            f"The partial strategy serves {spell(played.served)}, and a better one may exist."
        )
    success_rate = played.served / played.hands
    partial.strategy.success_rate = success_rate
    return replace(
        decision,
        served=played.served if partial.best_by else None,
        success_rate=success_rate,
        explanation=explanation,
        trusted=trusted,
        strategy=partial.strategy if question.partial else None,
    )
