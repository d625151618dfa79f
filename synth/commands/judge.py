"""Run a method, have the checker go over its evidence, and only then build the Decision."""

import time
from collections.abc import Callable
from dataclasses import replace

import msgspec

from synth.check.certificates import NamedFiles, check_certificate
from synth.check.findings import Checked, FaultError
from synth.check.strategies import check_strategy
from synth.errors import CrashError, OutOfTimeError
from synth.game import Game, Verdict
from synth.methods.evidence import Evidence, Question
from synth.methods.orbits.decide import count_displays, count_situations, noun
from synth.model.about import about
from synth.model.certificate import Violator
from synth.model.strategy import GameStrategy
from synth.results import Decision, ViolatorSize
from synth.runtime.watch import Watch
from synth.trick import as_trick
from synth.words import as_integer, plural, spell


def judge(command: str, question: Question, method: Callable[[Question], Evidence]) -> Decision:
    started = time.perf_counter()
    try:
        evidence = _evidence(question, method)
        searched = time.perf_counter()
        watch = question.watch.extended(question.grace)
        played, argued = _checked(question.game, evidence, watch)
        met = evidence.meets.check(question.trick, watch) if evidence.meets else None
    except OutOfTimeError as error:
        played = argued = met = None
        evidence = Evidence(
            evidence.engine, None, evidence.hands, evidence.displays, reason=str(error)
        )
    except FaultError as fault:
        if not question.is_fast:
            from synth.methods.general.listing import require_steady

            require_steady(question.game, question.watch.untimed())
        raise CrashError(
            f"the checker rejected the search's answer, which is a bug: {fault}"
        ) from fault
    strategy, certificate, hands = evidence.strategy, evidence.certificate, evidence.hands
    verdict, check, served = Verdict.UNKNOWN, None, None
    explanation = list(evidence.explanation)
    trusted = [*evidence.trusted, *(argued.trusted if argued else ())]
    if met and met.hidden_places is not None:
        explanation.append(f"Times that each place is hidden: {met.hidden_places}.")
    if met and met.changed is not None:
        explanation.append(f"It changes {plural(met.changed, 'row')} of the given strategy.")
        if met.fewest_is_proved:
            explanation[-1] += " Prices on the displays show that no fewer will do."
        else:
            trusted.append(f"That no fewer will do rests on {evidence.engine}'s word.")
    if argued:
        verdict = Verdict(certificate.claim if certificate else "impossible")
        check = argued.method if certificate or not argued.trusted else None
        served = (
            None
            if not certificate or certificate.served is None
            else as_integer(certificate.served)
        )
    if strategy and played:
        served = played.served if evidence.best else None
        if not strategy.partial:
            verdict, check = Verdict.POSSIBLE, played.method
            explanation.insert(0, _found(question.game, evidence, played))
    violator = certificate.violator if certificate else None
    if violator and violator.needs in (None, violator.hands):
        explanation.append(_hall(question.game, violator, hands))
    rate = (
        played.served / played.hands
        if played
        else None
        if served is None
        else served / (hands or 1)
    )
    if isinstance(strategy, GameStrategy):
        strategy = replace(strategy, success_rate=rate if strategy.partial else None)
    elif strategy and strategy.partial:
        strategy.success_rate = rate
    return Decision(
        command=command,
        trick=as_trick(question.game),
        game=about(question.game).get("game"),
        engine=evidence.engine,
        seed=question.seed,
        verdict=verdict,
        hands=hands,
        displays=evidence.displays,
        served=served,
        check=check,
        seconds={
            "search": searched - started if evidence.seconds is None else evidence.seconds,
            "check": time.perf_counter() - searched,
        },
        violator=_size_of(violator) if violator else None,
        success_rate=rate,
        rows=evidence.rows,
        changed=met.changed if met else None,
        hidden_places=met.hidden_places if met else None,
        attachments=evidence.attachments,
        conflict=evidence.conflict,
        reason=evidence.reason,
        explanation=explanation,
        trusted=trusted,
        strategy=strategy if question.partial or verdict == Verdict.POSSIBLE else None,
        certificate=certificate,
    )


def _evidence(question: Question, method: Callable[[Question], Evidence]) -> Evidence:
    hands = displays = None
    try:
        if question.is_fast:
            hands = count_situations(question.trick)
            displays = count_displays(question.trick, question.capacities)
        evidence = method(question)
    except OutOfTimeError as error:
        evidence = Evidence(
            None if question.engine == "auto" else question.engine, reason=str(error)
        )
    return replace(evidence, hands=hands, displays=displays) if hands else evidence


def _checked(game: Game, evidence: Evidence, watch: Watch) -> tuple[Checked | None, Checked | None]:
    """What the checker makes of the strategy, and of the refutation or other argument."""

    def no_table(name: str, game: Game) -> Checked:
        raise FaultError("claim", f"{name} has not been written")

    played = None
    argued = evidence.none_restricted.check(game, watch) if evidence.none_restricted else None
    if evidence.strategy:
        played = check_strategy(evidence.strategy, watch)
        if evidence.hands not in (None, played.hands) or played.method == "sampled":
            raise FaultError("claim", "it counts other hands than the search does")
    if certificate := evidence.certificate:
        files = NamedFiles(no_table, lambda name: evidence.attachments[name].encode())
        other = None if certificate.trick else game
        argued = check_certificate(msgspec.to_builtins(certificate), other, files, watch)
        v = certificate.violator if evidence.best and not evidence.trusted else None
        if (
            played
            and v
            and played.hands - played.served != as_integer(v.hands) - as_integer(v.displays)
        ):
            raise FaultError("claim", "the partial strategy is not shown to be the best")
    return played, argued


def _size_of(violator: Violator) -> ViolatorSize:
    size: ViolatorSize = {"hands": violator.hands, "displays": violator.displays}
    if violator.orbits:
        size["orbits"] = violator.orbits
    if violator.needs is not None:
        size["needs"] = violator.needs
    return size


def _found(game: Game, evidence: Evidence, played: Checked) -> str:
    kind = f"symmetric strategy of {plural(evidence.rows, 'row')}" if evidence.rows else "strategy"
    how = "played" if played.method == "exhaustive" else "proved, group by group, that it serves"
    source = (
        f"Found a {kind} with {evidence.engine}" if evidence.engine else "Took the strategy given"
    )
    return f"{source}, and {how} all {plural(played.hands, noun(game))}."


def _hall(game: Game, violator: Violator, everyone: int | None) -> str:
    hands, displays = as_integer(violator.hands), as_integer(violator.displays)
    which = "all " if hands == everyone else ""
    if violator.orbits and not which:
        which = f"with face multiplicities {', '.join(map(str, violator.orbits))}, the "
    room = "guesses" if game.guesses > 1 else "displays" if as_trick(game) else "sights"
    return (
        f"Hall violator: {which}{plural(hands, noun(game))} can use only "
        f"{spell(displays)} {room} between them, which is {spell(hands - displays)} too few."
    )
