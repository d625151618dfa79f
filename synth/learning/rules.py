"""`rules`: search for hiding rules, and report the best of each family."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypedDict

from synth.commands.checking import check_strategy
from synth.commands.results import NOT_IN_JSON, Result
from synth.commands.sources.resolve import load
from synth.errors import (
    CrashError,
    FaultError,
    Interrupted,
    OutOfTimeError,
    SynthError,
    TooLargeError,
)
from synth.files.disk import PathLike, check_writable
from synth.files.documents import Json, plain
from synth.files.outputs import document_at
from synth.files.tables import save_rule
from synth.model.hiding_rules.rule import HidingRule
from synth.model.hiding_rules.text import require_playable
from synth.rules.trick import Trick
from synth.runtime.watch import Progress, Watch
from synth.search.capacities import searched_capacities
from synth.search.hiding_rules.search import RuleSearch
from synth.search.relabelling.hall import largest_deck
from synth.words import spell

MOST_CARDS = 5046
"""The limit of the classic trick for a hand of seven."""
LARGEST_HAND = 12


class FoundRule(TypedDict):
    """A hiding rule in words, its deck, how it was checked, and its text."""

    rule: str
    max_deck: int
    check: str
    family: str
    places: list[int]
    then: list[Json]


@dataclass(frozen=True, kw_only=True)
class FoundRules(Result):
    """The best hiding rule of each family, best first.

    `limit` bounds strategies of any kind, and `reason` says why the search stopped early, if it did.
    """

    trick: Trick
    limit: int
    rules: list[FoundRule]
    reason: str | None = None
    output: Path | None = None
    strategy: HidingRule | None = field(default=None, metadata=NOT_IN_JSON, repr=False)
    has_deck: bool = field(default=False, metadata=NOT_IN_JSON, repr=False)

    @property
    def exit_status(self) -> int:
        if self.rules:
            return 0
        return 3 if self.reason else 1


def rules(
    hand: int,
    *,
    hide: str | None = None,
    secret: int = 1,
    hidden: int = 1,
    layout: str = "row",
    rotations: int = 1,
    chooser: str = "assistant",
    guesses: int = 1,
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    progress: Progress | None = None,
) -> FoundRules:
    """Synthesise strategies that need no table. `output` gets the best, as a small .json file."""
    trick = Trick(
        hand, hand, hidden, chooser, layout, rotations, secret, hide=hide, guesses=guesses
    )
    require_playable(trick, "rules")
    watch = Watch(time_limit, progress)
    ceiling = largest_deck(trick, searched_capacities(trick, watch).at_most, watch.untimed())
    if ceiling > MOST_CARDS or hand > LARGEST_HAND:
        raise TooLargeError(
            f"too large: {trick.describe(deck=False)} allows up to {spell(ceiling)} cards; "
            f"rules searches up to {MOST_CARDS:,}, and a hand of {LARGEST_HAND}"
        )
    path = None if output is None else Path(output)
    if path:
        if path.suffix.lower() != ".json":
            raise SynthError(f"{output}: a rule is saved as .json")
        check_writable(path)
    found, reason = _run(RuleSearch(trick, ceiling, seed, watch))
    best = found[0].rule if found else None
    if path and best and (earlier := _deck_of_saved_rule(path, best, watch)):
        kept = f"{path} holds a rule for {spell(earlier)} cards, so it is left as it is"
        reason = f"{reason}; {kept}" if reason and reason != "interrupted" else reason or kept
        path = None
    if path and best:
        save_rule(path, best)
    result = FoundRules(
        command="rules",
        trick=trick,
        engine="cpsat",
        seed=seed,
        limit=ceiling if ceiling >= hand else 0,
        rules=[_record(rule, check) for rule, check in found],
        reason=reason,
        output=path if best else None,
        strategy=best,
    )
    if reason == "interrupted":
        raise Interrupted(result)
    return result


def _deck_of_saved_rule(path: Path, best: HidingRule, watch: Watch) -> int | None:
    """Return the deck of a proved rule for this trick in the file, if it beats the best just found."""
    with contextlib.suppress(SynthError):
        if "rule" in document_at(path):
            saved = load(path)
            deck = saved.trick.deck if saved.trick else 0
            is_better = deck > best.trick.deck and saved.trick == best.trick.with_deck(deck)
            if is_better and not check_strategy(saved, watch.untimed()).unchecked:
                return deck
    return None


class CheckedRule(NamedTuple):
    rule: HidingRule
    check: str
    """How the checker confirmed it."""


def _checked(rule: HidingRule, search: RuleSearch) -> CheckedRule:
    try:
        claim = check_strategy(rule, search.watch, seed=search.seed)
    except FaultError as fault:
        raise CrashError(
            f"the checker rejected the search's rule, which is a bug: {fault}"
        ) from fault
    if claim.unchecked:
        raise CrashError(f"a rule could not be proved, which is a bug: {claim.unchecked[0]}")
    return CheckedRule(rule, claim.check)


def _run(search: RuleSearch) -> tuple[list[CheckedRule], str | None]:
    """Return the finds, by largest deck and then shortest text, and why the search stopped early."""
    found = []
    reason = None
    try:
        for best in search.best_of_each_family():
            found.append(_checked(best, search))
    except OutOfTimeError as error:
        reason = str(error)
    except KeyboardInterrupt:
        reason = "interrupted"
    found.sort(key=lambda each: (-each.rule.trick.deck, each.rule.size()))
    return found, reason


def _record(rule: HidingRule, check: str) -> FoundRule:
    return {
        "rule": rule.words(),
        "max_deck": rule.trick.deck,
        "check": check,
        "family": rule.text.family,
        "places": rule.text.places,
        "then": plain(rule.text.then),
    }
