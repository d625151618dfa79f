"""Keep the two sides of a limit: the largest deck shown to work, and the smallest shown not to."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from synth.check.core.claims import NO_BOUNDS, Claim, figures_of
from synth.check.entry import check
from synth.check.forms import LimitSides
from synth.commands.judge import judge
from synth.commands.results import Decision, Limit
from synth.commands.saving import certificate_of
from synth.commands.sources.given import Lead
from synth.errors import FaultError
from synth.files.documents import write_certificate
from synth.model.certificate import Certificate, LimitCertificate
from synth.rules.about import about_every_deck, hand_of, situation_noun
from synth.rules.game import Verdict
from synth.rules.trick import as_trick
from synth.search.evidence import Certified, Evidence
from synth.search.question import Question
from synth.search.table import find_evidence
from synth.words import plural, spell


def _side_of_limit(evidence: Evidence | None, question: Question) -> Evidence:
    """Take this evidence, or find some. A limit says nothing of partial tables, so none is kept."""
    evidence = evidence or find_evidence(question)
    return replace(evidence, partial=None) if isinstance(evidence, Certified) else evidence


class JudgedBracket:
    """The Bracket that `limit` hands to the methods. Each deck that they try goes to the judge."""

    def __init__(self, question: Question, path: Path | None = None) -> None:
        """`path` gets a certificate for the limit each time that one of its sides improves."""
        self.question = question
        self.path = path
        self.trick = as_trick(question.game)
        # A card game is asked about at its smallest deck, and only if it shrinks.
        self.smallest_deck = self.trick.smallest_deck if self.trick else question.deck
        self.shrinks = self.trick.shrinks if self.trick else True
        self.unbounded = False
        self.low = self.smallest_deck - 1
        self.high: int | None = None
        self.reason: str | None = None
        self._clock = question.watch
        self._files_before = {file.name for file in path.parent.iterdir()} if path else set()
        """Another certificate may name one of these, so they stay even if better evidence is found."""
        self._leads: dict[Verdict, Lead] = {}
        """Where the user's evidence for each side came from, even if it has since been bettered."""
        self._decisions: dict[Verdict, Decision] = {}
        self._certificates: dict[Verdict, Certificate] = {}

    @property
    def sides(self) -> list[Decision]:
        """The decisions on which the bounds rest, the lower first."""
        verdicts = (Verdict.POSSIBLE, Verdict.IMPOSSIBLE)
        return [self._decisions[verdict] for verdict in verdicts if verdict in self._decisions]

    def start_at(self, sides: Sequence[tuple[Lead, Decision]]) -> None:
        """Take the checked sides that the user gave. The time limit is for the search that follows."""
        for lead, side in sides:
            if lead.works:
                self.low = lead.deck
            elif self.shrinks:
                self.high = lead.deck
            else:
                continue
            self._leads[side.verdict] = lead
            self._decisions[side.verdict] = side
            self._certificates[side.verdict] = self._save_evidence(side, lead.deck)
        if any(lead.unbounded for lead, _ in sides):
            with contextlib.suppress(FaultError):
                self._hold_for_every_deck()
        if self.path is not None and self._certificates:
            write_certificate(self.path, self._certificate())
        if sides:
            watch = self._clock.extended(self._clock.elapsed)
            self.question = replace(self.question, watch=watch)

    def try_deck(self, question: Question, evidence: Evidence | None = None) -> bool:
        """Decide the deck of this question, or judge evidence for it. Return whether it works."""
        deck = question.deck
        if deck <= self.low or (self.high is not None and deck >= self.high):
            return deck <= self.low
        decision = judge("prove", question, partial(_side_of_limit, evidence))
        if decision.verdict == Verdict.UNKNOWN:
            self.reason = decision.reason
            question.watch.check_time()
        elif decision.verdict == Verdict.POSSIBLE:
            self.low = deck
            self._keep(decision, deck)
        elif self.shrinks:
            self.high = deck
            self._keep(decision, deck)
        else:
            self.reason = f"deck {deck} is impossible, but a larger one of this variant may not be"
        return decision.verdict == Verdict.POSSIBLE

    def try_every_deck(self, question: Question, evidence: Evidence) -> bool:
        """Judge evidence for a deck above `low`, and then have it checked as a proof for every deck."""
        if not self.try_deck(question, evidence):
            return False
        self._hold_for_every_deck()
        if self.path is not None:
            write_certificate(self.path, self._certificate())
        return True

    def _hold_for_every_deck(self) -> None:
        self._claim(unbounded=True)
        self.unbounded = True

    def _claim(self, unbounded: bool) -> Claim:
        """Have the checker state the limit that follows from the two sides."""
        decks = {Verdict.POSSIBLE: self.low, Verdict.IMPOSSIBLE: self.high or 0}
        sides = {decks[verdict]: side.claim for verdict, side in self._decisions.items()}
        if not sides:  # The rules may not even have been asked yet.
            return NO_BOUNDS
        return check(LimitSides(sides, unbounded), self._clock.untimed(), self.question.game)

    def _keep(self, side: Decision, deck: int) -> None:
        """Save a better side at once, so that a run that is killed loses nothing."""
        replaced = self._certificates.get(side.verdict)
        self._decisions[side.verdict] = side
        self._certificates[side.verdict] = self._save_evidence(side, deck)
        if self.path is None:
            return
        write_certificate(self.path, self._certificate())
        if replaced is None:
            return
        outdated = set(replaced.files.values()) - set(
            self._certificates[side.verdict].files.values()
        )
        for name in outdated - self._files_before:
            self.path.with_name(name).unlink(missing_ok=True)

    def _save_evidence(self, side: Decision, deck: int) -> Certificate:
        """Give a side's certificate, and save the files that it names."""
        return certificate_of(side, self.path, self.question.watch, f"deck{deck}")

    def _given_bounds(self) -> dict[str, str]:
        """Name the file that gave each bound, unless the search has bettered it."""
        files = {}
        for lead in self._leads.values():
            if lead.deck == (self.low if lead.works else self.high):
                files["lower" if lead.works else "upper"] = str(lead.path)
        return files

    def _certificate(self) -> LimitCertificate:
        claim = self._claim(self.unbounded)
        return LimitCertificate(
            about=about_every_deck(self.question.game),
            lower=claim.lower,
            upper=claim.upper,
            possible=self._certificates.get(Verdict.POSSIBLE),
            impossible=self._certificates.get(Verdict.IMPOSSIBLE),
            unbounded=self.unbounded,
        )

    def result(self) -> Limit:
        """Report what has been shown so far."""
        sides = self.sides
        claim = self._claim(self.unbounded)
        settled = claim.lower == claim.upper
        result = Limit(
            command="limit",
            trick=self.trick,
            game=about_every_deck(self.question.game).get("game"),
            cards_drawn=hand_of(self.question.game),
            seed=self.question.seed,
            **figures_of(claim),
            check=None,
            seconds=self._clock.elapsed,
            reason=None if settled or self.unbounded else self.reason,
            given=self._given_bounds(),
            explanation=[self._explain(side) for side in sides],
            trusted=list(claim.unchecked),
            output=None,
            certificate=None,
        )
        if not sides:
            return result
        if self.unbounded:
            result.explanation.append(
                "The same argument serves every deck, so there is no largest."
            )
        elif self.shrinks:
            result.explanation.append("A strategy for one deck serves every smaller deck too.")
        # A table that is not saved has been played, but leaves nothing for another checker to read.
        certified = self.path is not None or all(side.certificate for side in sides)
        return replace(
            result,
            engine=sides[-1].engine,
            check="certificate" if certified else "exhaustive",
            output=self.path,
            certificate=self._certificate() if certified else None,
        )

    def _explain(self, side: Decision) -> str:
        """Give one side's deck, verdict and size, and the last sentence of its argument."""
        deck = self.low if side.verdict == Verdict.POSSIBLE else self.high
        assert deck is not None
        counts = []
        if side.hands is not None:
            counts.append(plural(side.hands, situation_noun(self.question.game)))
        if side.displays is not None:
            counts.append(plural(side.displays, "display"))
        size = f": {', '.join(counts)}" if counts else ""
        return f"Deck {spell(deck)} is {side.verdict}{size}. {side.grounds}".rstrip()
