"""`rules`: search for hiding rules, and report the best of each family."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypedDict

from synth.commands.checking import check_strategy
from synth.commands.limit import limit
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
from synth.files.card_rules import save_card_rule
from synth.files.disk import PathLike, check_writable
from synth.files.documents import Json, plain
from synth.files.outputs import document_at
from synth.files.tables import save_rule
from synth.model.card_rule import CardRule
from synth.model.hiding_rules.rule import HidingRule
from synth.model.hiding_rules.text import require_playable
from synth.rules.about import about, about_every_deck
from synth.rules.card_game import CardGame, rules_of
from synth.rules.game import Game
from synth.rules.trick import DEFAULTS, Trick
from synth.runtime.watch import Progress, Watch
from synth.search.capacities import searched_capacities
from synth.search.cards.like_a_trick import like_a_trick
from synth.search.hiding_rules.search import RuleSearch
from synth.search.question import Question
from synth.search.relabelling.hall import largest_deck
from synth.words import flag, spell

MOST_CARDS = 5046
"""The limit of the classic trick for a hand of seven."""
LARGEST_HAND = 12
LIMIT_SECONDS = 1.0
"""The limit of a card game is a side figure here."""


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

    limit: int | None
    rules: list[FoundRule]
    reason: str | None = None
    output: Path | None = None
    strategy: HidingRule | CardRule | None = field(default=None, metadata=NOT_IN_JSON, repr=False)
    has_deck: bool = field(default=False, metadata=NOT_IN_JSON, repr=False)

    @property
    def exit_status(self) -> int:
        if self.rules:
            return 0
        return 3 if self.reason else 1


def rules(
    hand: int | CardGame,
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
    """Synthesise strategies that need no table. `output` gets the best, as a small .json file.

    A CardGame may stand in place of the hand, if every set of shown cards has the same orders.
    """
    watch = Watch(time_limit, progress)
    variants = {"hidden": hidden, "chooser": chooser, "layout": layout, "rotations": rotations}
    variants |= {"secret": secret, "hide": hide, "guesses": guesses}
    task = _task_for(hand, variants, watch)
    trick = task.trick
    ceiling = largest_deck(trick, searched_capacities(trick, watch).at_most, watch.untimed())
    if ceiling > MOST_CARDS or trick.hand > LARGEST_HAND:
        title = Result(command="rules", **task.naming, has_deck=False).title
        raise TooLargeError(
            f"too large: {title} allows up to {spell(ceiling)} cards; "
            f"rules searches up to {MOST_CARDS:,}, and a hand of {LARGEST_HAND}"
        )
    path = None if output is None else Path(output)
    if path:
        if path.suffix.lower() != ".json":
            raise SynthError(f"{output}: a rule is saved as .json")
        check_writable(path)
    found, reason = _run(RuleSearch(trick, ceiling, seed, watch), task)
    best = found[0].strategy if found else None
    if path and best and (earlier := _deck_of_saved_rule(path, found[0], watch)):
        kept = f"{path} holds a rule for {spell(earlier)} cards, so it is left as it is"
        reason = f"{reason}; {kept}" if reason and reason != "interrupted" else reason or kept
        path = None
    if path and best:
        save: Callable[..., None] = save_card_rule if isinstance(best, CardRule) else save_rule
        save(path, best)
    result = FoundRules(
        command="rules",
        **task.naming,
        engine="cpsat",
        seed=seed,
        limit=task.upper_bound(ceiling if ceiling >= trick.hand else 0),
        rules=[_record(rule, check) for rule, _, check in found],
        reason=reason,
        output=path if best else None,
        strategy=best,
    )
    if reason == "interrupted":
        raise Interrupted(result)
    return result


class _Task(NamedTuple):
    """The trick whose hiding rules are sought, and how they play the game that was asked about."""

    trick: Trick
    naming: Json
    strategy_of: Callable[[HidingRule], HidingRule | CardRule]
    upper_bound: Callable[[int], int | None]
    """Given the largest deck of the trick, it bounds that of the game."""


def _task_for(game: int | Game, variants: Json, watch: Watch) -> _Task:
    if not isinstance(game, Game):
        trick = Trick(game, game, **variants)
        require_playable(trick, "rules")
        return _Task(trick, {"trick": trick}, lambda rule: rule, lambda ceiling: ceiling)
    card_game = rules_of(game)
    if not isinstance(card_game, CardGame):
        raise SynthError("rules needs a CardGame, since a hiding rule works on the cards of a hand")
    for name in (name for name, value in variants.items() if value != DEFAULTS[name]):
        raise SynthError(f"{flag(name)} is for Cheney's trick, and not for this game")
    dealt = card_game.with_deck(MOST_CARDS)
    trick, orders = like_a_trick(Question(dealt, 0, watch.untimed()))

    def strategy_of(rule: HidingRule) -> CardRule:
        game = dealt.with_deck(rule.trick.deck)
        return CardRule(rule.text, trick.hand, orders, card_game.suits, about(game), game)

    def upper_bound(ceiling: int) -> int | None:
        upper: int | None = limit(card_game, time_limit=LIMIT_SECONDS).upper
        return upper

    naming = {**about_every_deck(dealt), "cards_drawn": trick.hand}
    return _Task(trick, naming, strategy_of, upper_bound)


class CheckedRule(NamedTuple):
    rule: HidingRule
    strategy: HidingRule | CardRule
    check: str
    """How the checker confirmed it."""


def _deck_of_saved_rule(path: Path, best: CheckedRule, watch: Watch) -> int | None:
    """Return the deck of a proved rule for this game in the file, if it beats the best just found."""
    with contextlib.suppress(SynthError):
        if "rule" in document_at(path):
            game = best.strategy.game if isinstance(best.strategy, CardRule) else None
            saved = load(path, game and rules_of(game))
            trick = saved.rule.trick if isinstance(saved, CardRule) else saved.trick
            deck = trick.deck if trick else 0
            is_for_it = (
                isinstance(saved, CardRule) if game else trick == best.rule.trick.with_deck(deck)
            )
            is_better = is_for_it and deck > best.rule.trick.deck
            if is_better and not check_strategy(saved, watch.untimed()).unchecked:
                return deck
    return None


def _checked(rule: HidingRule, search: RuleSearch, task: _Task) -> CheckedRule:
    strategy = task.strategy_of(rule)
    try:
        claim = check_strategy(strategy, search.watch, seed=search.seed)
    except FaultError as fault:
        raise CrashError(
            f"the checker rejected the search's rule, which is a bug: {fault}"
        ) from fault
    if claim.unchecked:
        raise CrashError(f"a rule could not be proved, which is a bug: {claim.unchecked[0]}")
    return CheckedRule(rule, strategy, claim.check)


def _run(search: RuleSearch, task: _Task) -> tuple[list[CheckedRule], str | None]:
    """Return the finds, by largest deck and then shortest text, and why the search stopped early."""
    found = []
    reason = None
    try:
        for best in search.best_of_each_family():
            found.append(_checked(best, search, task))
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
