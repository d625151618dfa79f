"""Start the search for a limit from evidence that the user gives, once the judge has rechecked it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from synth.commands.bracket import JudgedBracket
from synth.commands.judge import rule_on
from synth.commands.results import Decision
from synth.commands.sources.given import Given, Lead, invalid, leads_in_output
from synth.commands.sources.resolve import load
from synth.errors import GivenEvidenceError, SynthError, TooLargeError
from synth.files.disk import read_whole
from synth.files.headers import read_header
from synth.model.certificate import Certificate, Keys
from synth.model.strategy import GameStrategy
from synth.rules.about import about
from synth.rules.game import Game
from synth.rules.guard.loading import is_about
from synth.search.evidence import Certified, Found
from synth.search.question import Question

LARGEST_PROOF = 1 << 30
"""The most characters in a formula or a proof that a certificate names."""


@dataclass(frozen=True, kw_only=True)
class GivenCertificate(Certificate):
    """A certificate of any kind, with its keys as they were read. They include its claim."""

    keys: Keys
    claim = ""

    def evidence(self) -> Keys:
        return self.keys

    def explain(self, game: Game, situations: int | None) -> list[str]:
        arguments = [self.keys.get(kind, {}) for kind in ("counting", "squares")]
        theorems = [argument["theorem"] for argument in arguments if "theorem" in argument]
        cited = "".join(f" It rests on a published theorem: {name}." for name in theorems)
        return [f"Took the certificate given, and rechecked it from the rules.{cited}"]


def start_from(given: Given, bracket: JudgedBracket) -> None:
    """Recheck the best lead on each side, and move the bracket to it. No time limit cuts this short.

    An earlier limit in the output file counts as given too, so that it is never replaced by less.
    Nothing is saved until both sides have passed.
    """
    game = bracket.question.game
    given.require_use([game])
    given = given.about(game)
    if bracket.path is not None:
        _require_safe_output(bracket.path, given)
        earlier = Given(leads_in_output(bracket.path, "limit")).about(game)
        given = replace(given, leads=[*given.leads, *earlier.leads])
    best = [_best_that_is_proved(given, works, bracket.question) for works in (True, False)]
    bracket.start_at([side for side in best if side is not None])


def earlier_case(leads: Sequence[Lead], question: Question) -> Decision | None:
    """Recheck what an earlier list of cases in the output file says about this game, if anything."""
    for lead in leads:
        if lead.is_about(question.game):
            decision = _recheck_or_drop(lead, replace(question, watch=question.watch.untimed()))
            if decision is not None and decision.check is not None and not decision.trusted:
                return decision
    return None


def _require_safe_output(output: Path, given: Given) -> None:
    """Refuse to write over a given file, unless it is this same limit, which can only improve."""
    if output.resolve() not in given.files:
        return
    is_about_this_game = any(lead.path.resolve() == output.resolve() for lead in given.leads)
    if not is_about_this_game or read_header(output).get("claim") != "limit":
        raise GivenEvidenceError(f"-o {output} would replace a file given with --from")


def _best_that_is_proved(
    given: Given, works: bool, asked: Question
) -> tuple[Lead, Decision] | None:
    """Recheck the best lead on one side. One with a step that cannot be checked gives way to the next."""
    for lead in given.best_first(works):
        question = Question(asked.with_deck(lead.deck).game, asked.seed, asked.watch.untimed())
        decision = _recheck_or_drop(lead, question)
        if decision is None:
            continue
        if decision.check is not None and not decision.trusted:
            return lead, decision
        has_other_leads = sum(other.path == lead.path for other in given.leads) > 1
        if lead.path in given.named and not lead.is_earlier_output and not has_other_leads:
            why = decision.reason or " ".join(decision.trusted)
            raise GivenEvidenceError(f"--from {lead.path} cannot be rechecked in full: {why}")
    return None


def _recheck_or_drop(lead: Lead, question: Question) -> Decision | None:
    """An earlier output may be false by now, if the rules have been edited. Then it is dropped."""
    try:
        return _recheck(lead, question)
    except GivenEvidenceError as error:
        if not lead.is_earlier_output:
            raise
        if isinstance(error.__cause__, TooLargeError):
            raise GivenEvidenceError(
                f"-o {lead.path} holds evidence that cannot be rechecked here, and would be lost"
            ) from None
        return None


def _recheck(lead: Lead, question: Question) -> Decision:
    try:
        evidence = (
            _open_certificate(lead, question)
            if lead.certificate
            else _open_strategy(lead, question)
        )
        return rule_on("prove", evidence, question)
    except TooLargeError as error:
        raise GivenEvidenceError(f"--from {lead.path} cannot be rechecked: {error}") from error
    except SynthError as error:
        raise invalid(lead.path, error) from None


def _open_strategy(lead: Lead, question: Question) -> Found:
    strategy = load(lead.strategy, question.game, progress=question.watch.progress)
    if isinstance(strategy, GameStrategy):  # It must be played by the rules that were asked about.
        stated = strategy.about.get("game")
        if stated and not is_about(lead.path, stated, question.game):
            raise SynthError("its strategy is for another game")
        strategy = strategy.with_game(question.game, about(question.game))
    elif strategy.trick != question.game:
        raise SynthError("its strategy is for another trick")
    if strategy.partial:
        raise SynthError("its strategy is partial")
    return Found(engine=None, strategy=strategy)


def _open_certificate(lead: Lead, question: Question) -> Certified:
    """Read a certificate and its proof, which will be saved again. Any partial table is left out."""
    assert lead.certificate is not None
    left_out = ("trick", "game", "partial_table")
    keys = {key: value for key, value in lead.certificate.items() if key not in left_out}
    texts = {key: read_whole(path, LARGEST_PROOF) for key, path in lead.attachments.items()}
    certificate = GivenCertificate(
        about=about(question.game), keys=keys | {key: key for key in texts}
    )
    return Certified(engine=None, certificate=certificate, attachments=texts)
