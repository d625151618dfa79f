"""`rules`: strategies that need no table."""

from dataclasses import dataclass, field
from math import factorial
from pathlib import Path
from typing import TypedDict

from synth.errors import Interrupted, OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike, check_writable
from synth.files.tables import save_rule
from synth.methods.hiding_rules import best_rule
from synth.methods.orbits.hall import largest_deck
from synth.model.capacity import Capacities
from synth.model.rule import Family, HidingRule
from synth.results import NOT_IN_JSON, Result
from synth.runtime.watch import Progress, Watch
from synth.trick import Trick

LARGEST_HAND = 7


class FoundRule(TypedDict):
    rule: str
    max_deck: int
    check: str
    family: str
    places: list[int]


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


def rules(
    hand: int,
    *,
    hide: str | None = None,
    secret: int = 1,
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    progress: Progress | None = None,
) -> FoundRules:
    """Synthesise strategies that need no table. `output` gets the best, as a small .json file."""
    trick, watch = Trick(hand, hand, hide=hide, secret=secret), Watch(time_limit, progress)
    trick.require_within("hide secret", "rules")
    if hand > LARGEST_HAND:
        raise TooLargeError(
            f"too large: hand {hand} allows over {factorial(hand):,} cards; the most is hand {LARGEST_HAND}"
        )
    if output is not None:
        if Path(output).suffix.lower() != ".json":
            raise SynthError(f"{output}: a rule is saved as .json")
        check_writable(Path(output))
    ceiling = largest_deck(trick, Capacities(trick, watch).at_most, watch.untimed())
    # The likeliest first, in case time runs out.
    moduli = sorted(range(1, hand + 2), key=lambda modulus: (modulus != hand, modulus))
    families: list[tuple[Family, int]] = [("sum", modulus) for modulus in moduli]
    found, reason = [], None
    try:
        for family, count in [*families, ("gaps", hand**2)]:
            found += list(best_rule(trick, family, count, ceiling, seed, watch))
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
