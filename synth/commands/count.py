"""`count`: the number of strategies, by two methods that must agree."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from synth.check.entry import check
from synth.commands.judge import judge
from synth.commands.results import NOT_IN_JSON, Decision, Result, naming
from synth.errors import CrashError, FaultError, Interrupted, OutOfTimeError, TooLargeError
from synth.reading import Json
from synth.rules.game import Game, Verdict
from synth.runtime.watch import Progress, Watch
from synth.search.evidence import Evidence, Undecided
from synth.search.question import Question
from synth.search.relabelling.decide import by_orbits
from synth.search.restricted.family import Family, require_a_family
from synth.search.restrictions import Pin, Restrictions
from synth.search.table import find_evidence
from synth.strategies.cards import Conventions
from synth.words import digits

REFUTING_SECONDS = 2.0
"""A game that is refuted in so long needs no counting."""


@dataclass(frozen=True, kw_only=True)
class Count(Result):
    """The number of strategies. It is None if that is out of reach (`refused`) or time ran out."""

    scope: str = "all"
    count: int | None = None
    check: str | None = None
    bounds: list[Json] = field(default_factory=list)
    refused: bool = False
    reason: str | None = None
    seconds: float = 0.0
    refutation: Decision | None = field(default=None, metadata=NOT_IN_JSON, repr=False)
    """The evidence for a count of 0, if the game is impossible."""

    @property
    def exit_status(self) -> int:
        if self.count is not None:
            return 0
        return 2 if self.refused else 3


def count(
    trick: Game,
    *,
    symmetry: str | None = None,
    pin: Sequence[Pin] = (),
    forbid: Sequence[Pin] = (),
    conventions: Conventions | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Count:
    """Count the tables of any game exactly, or those that meet the restrictions of `solve`.

    >>> from synth import Trick
    >>> count(Trick(4, 3)).count, count(Trick(8, 3), symmetry="cyclic").count
    (876, 2400)
    """
    restrictions = Restrictions(symmetry, pin, forbid, conventions or Conventions())
    watch = Watch(time_limit, progress)
    question = Question(trick, 0, watch, restrictions=restrictions)
    require_a_family(question, "count")
    scope = "restricted" if restrictions else "all"
    result = Count(command="count", **naming(trick), engine="loads", scope=scope)

    def checked(found: int | None) -> Count:
        """Have the checker count again, or give only its bounds."""
        try:
            claim = check(family.claim_of_count(found), watch, trick)
        except FaultError as fault:
            raise CrashError(
                f"two methods give different counts, which is a bug: {fault}"
            ) from fault
        how = None if found is None else claim.check
        return replace(result, count=claim.strategies, check=how, bounds=list(claim.bounds))

    found = None
    try:
        family = Family(question)
        if (no := _refutation(question, family.has_formulas)) is not None:
            return replace(result, engine=no.engine, count=0, check=no.check, refutation=no)
        result = checked(None)
        found = family.count()
        result = checked(found)
    except TooLargeError as error:
        size = str(error).removeprefix("too large: ")
        reason = f"too large: an exact count of {result.title} has {size}"
        return replace(_stopped(result, reason, found, watch), refused=True)
    except OutOfTimeError as error:
        return _stopped(result, str(error), found, watch)
    except KeyboardInterrupt as error:
        raise Interrupted(_stopped(result, str(error) or "interrupted", found, watch)) from None
    return replace(result, seconds=watch.elapsed)


def _refutation(question: Question, has_formulas: bool) -> Decision | None:
    """Refute the whole game, if that is quick: a trick on its orbits, and any other by any method."""
    watch = Watch(
        min(REFUTING_SECONDS, question.watch.share(1 / 2) or REFUTING_SECONDS),
        question.watch.progress,
    )
    whole = Question(question.game, 0, question.watch if has_formulas else watch)
    with contextlib.suppress(TooLargeError):
        decision = judge("prove", whole, _on_the_orbits if has_formulas else find_evidence)
        if decision.verdict == Verdict.IMPOSSIBLE and not decision.trusted:
            return decision
    return None


def _stopped(result: Count, reason: str, unconfirmed: int | None, watch: Watch) -> Count:
    if unconfirmed is not None:
        reason += f"; one method gave {digits(unconfirmed)}, unconfirmed"
    return replace(result, reason=reason, seconds=watch.elapsed)


def _on_the_orbits(question: Question) -> Evidence:
    """Try the orbit network alone: a trick that it refutes needs no counting."""
    return by_orbits(question) or Undecided(engine=None, reason="the orbits do not settle it")
