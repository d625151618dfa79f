"""Start the search for a limit from evidence that the user gives, once the judge has rechecked it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from synth.check.findings import FaultError
from synth.check.table_rules import TableRules
from synth.commands.bracket import JudgedBracket
from synth.commands.judge import judge
from synth.commands.results import Decision
from synth.commands.sources.given import Given, Lead, invalid, leads_in_output
from synth.commands.sources.resolve import load
from synth.errors import CrashError, GivenEvidenceError, SynthError, TooLargeError
from synth.files.disk import read_whole
from synth.files.game_source import is_about
from synth.files.headers import read_header
from synth.model.certificate import Certificate, Keys, SolversProof
from synth.model.strategy import GameStrategy
from synth.rules.about import about
from synth.rules.game import Game
from synth.runtime.lazy import deferred
from synth.search.evidence import Certified, Found
from synth.search.question import Question

_card_figures = deferred("synth.check.card_figures:CardFigures")
_trick_sizes = deferred("synth.check.sizes:TrickSizes")

LARGEST_PROOF = 1 << 30
"""The most characters in a formula or a proof that a certificate names."""


@dataclass(frozen=True, kw_only=True)
class GivenRefutation(Certificate):
    """A certificate of any kind, with its keys as they were read."""

    keys: Keys
    claim = "impossible"

    def evidence(self) -> Keys:
        return self.keys

    def explain(self, game: Game, situations: int | None) -> list[str]:
        arguments = [self.keys.get(kind, {}) for kind in ("counting", "squares")]
        theorems = [argument["theorem"] for argument in arguments if "theorem" in argument]
        cited = "".join(f" It rests on a published theorem: {name}." for name in theorems)
        return [f"Took the certificate given, and rechecked it from the rules.{cited}"]


class GivenProofOfStrategy(GivenRefutation):
    """The same for a flow, a construction or anything else that shows that a deck works."""

    claim = "possible"


@dataclass(frozen=True, kw_only=True)
class GivenSolversProof(GivenRefutation, SolversProof):
    """The same for a refutation that names files, which are saved again beside the limit."""

    def evidence(self) -> Keys:
        names = {"cnf": self.cnf, "drat": self.drat}
        return self.keys | {key: name for key, name in names.items() if key in self.keys}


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
        if lead.certificate is None:
            found = _open_strategy(lead, question)
            return judge("prove", question, lambda _: found)
        certified = _open_certificate(lead, question.game)
        # To count a heckler's displays would start the very search that the certificate spares.
        decision = judge("prove", question, lambda _: certified, counts_sizes=False)
        return _with_displays(decision, lead.certificate, question)
    except CrashError as error:
        if not isinstance(error.__cause__, FaultError):
            raise
        raise invalid(lead.path, error.__cause__) from None
    except TooLargeError as error:
        raise GivenEvidenceError(f"--from {lead.path} cannot be rechecked: {error}") from error
    except SynthError as error:
        raise invalid(lead.path, error) from None


def _with_displays(decision: Decision, certificate: Keys, question: Question) -> Decision:
    """Count the displays of a flow from its own packings, since they show whether a limit is tight."""
    if "orbits" in certificate:
        figures = _card_figures(question.game, question.watch)
        slots = figures.slots_of(certificate["orbits"]["blocks"])
        return replace(decision, engine="orbits", displays=slots)
    if "flow" in certificate and certificate["claim"] == "possible":
        packings = certificate.get("packings", [])
        sizes = _trick_sizes(TableRules(question.trick), packings, question.watch)
        return replace(decision, displays=sizes.displays())
    return decision


def _open_strategy(lead: Lead, question: Question) -> Found:
    strategy = load(lead.strategy, question.game, progress=question.watch.progress)
    if isinstance(strategy, GameStrategy):  # It must be played by the rules that were asked about.
        stated = strategy.about.get("game")
        if stated and not is_about(lead.path, stated, question.game):
            raise SynthError("its strategy is for another game")
        strategy = replace(strategy, game=question.game, about=about(question.game))
    elif strategy.trick != question.game:
        raise SynthError("its strategy is for another trick")
    if strategy.partial:
        raise SynthError("its strategy is partial")
    return Found(engine=None, strategy=strategy)


def _open_certificate(lead: Lead, game: Game) -> Certified:
    assert lead.certificate is not None
    heading = ("trick", "game", "claim")
    keys = {key: value for key, value in lead.certificate.items() if key not in heading}
    texts = {key: read_whole(path, LARGEST_PROOF) for key, path in lead.attachments.items()}
    kind: type[GivenRefutation]
    if lead.works:
        kind = GivenProofOfStrategy
    elif texts:
        kind = GivenSolversProof
    else:
        kind = GivenRefutation
    return Certified(engine=None, certificate=kind(about=about(game), keys=keys), attachments=texts)
