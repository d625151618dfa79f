"""`rules`: strategies that need no table."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from synth.check.strategies import check_strategy
from synth.errors import Interrupted, OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike, check_writable
from synth.files.documents import Json, plain
from synth.files.tables import save_rule
from synth.learning.hiding_rule import HidingRule, HidingRuleText, require_rules_fit
from synth.learning.rule_search import best_rule, best_steps, moduli_for
from synth.methods.relabelling.hall import largest_deck
from synth.model.capacity import Capacities
from synth.results import NOT_IN_JSON, Result
from synth.runtime.watch import Progress, Watch
from synth.trick import Trick
from synth.words import spell

MOST_CARDS, LARGEST_HAND = 5046, 12


class FoundRule(TypedDict):
    rule: str
    max_deck: int
    check: str
    family: str
    places: list[int]
    then: list[Json]


@dataclass(frozen=True, kw_only=True)
class FoundRules(Result):
    """The best rule of each family, best first. `limit` is the bound for strategies of any kind."""

    trick: Trick
    limit: int
    rules: list[FoundRule]
    reason: str | None = None
    output: Path | None = None
    strategy: HidingRule | None = field(default=None, metadata=NOT_IN_JSON, repr=False)
    has_deck: bool = field(default=False, metadata=NOT_IN_JSON, repr=False)

    @property
    def exit_status(self) -> int:
        return 0 if self.rules else 3 if self.reason else 1


def _best_of_each_family(
    trick: Trick, ceiling: int, seed: int, watch: Watch
) -> Iterator[tuple[HidingRule, str]]:
    if ceiling < trick.hand:
        return
    if trick.chooser == "audience":
        rule = HidingRule(trick.with_deck(ceiling), HidingRuleText("picked", []))
        yield rule, check_strategy(rule, watch, seed).method
    elif trick.hidden > 1:
        yield from best_steps(trick, ceiling, seed, watch)
    else:
        for modulus in moduli_for(trick.hand):
            yield from best_rule(trick, "sum", modulus, ceiling, seed, watch)
        yield from best_rule(trick, "gaps", trick.hand**2, ceiling, seed, watch)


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
    require_rules_fit(trick, "rules")
    watch = Watch(time_limit, progress)
    ceiling = largest_deck(trick, Capacities(trick, watch).at_most, watch.untimed())
    if ceiling > MOST_CARDS or hand > LARGEST_HAND:
        raise TooLargeError(
            f"too large: {trick.describe(deck=False)} allows up to {spell(ceiling)} cards; "
            f"rules searches up to {MOST_CARDS:,}, and a hand of {LARGEST_HAND}"
        )
    if output is not None:
        if Path(output).suffix.lower() != ".json":
            raise SynthError(f"{output}: a rule is saved as .json")
        check_writable(Path(output))
    found, reason = [], None
    try:
        for best in _best_of_each_family(trick, ceiling, seed, watch):
            found.append(best)
    except OutOfTimeError as error:
        reason = str(error)
    except KeyboardInterrupt:
        reason = "interrupted"
    found.sort(key=lambda pair: (-pair[0].trick.deck, pair[0].size()))
    if path := Path(output) if output is not None and found else None:
        save_rule(path, found[0][0])
    result = FoundRules(
        command="rules",
        trick=trick,
        engine="cpsat",
        seed=seed,
        limit=ceiling * (ceiling >= hand),
        rules=[
            {
                "rule": rule.words(),
                "max_deck": rule.trick.deck,
                "check": check,
                "family": rule.text.family,
                "places": rule.text.places,
                "then": plain(rule.text.then),
            }
            for rule, check in found
        ],
        reason=reason,
        output=path,
        strategy=found[0][0] if found else None,
    )
    if reason == "interrupted":
        raise Interrupted(result)
    return result
