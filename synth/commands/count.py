"""`count`: the number of strategies, by two methods that must agree."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from synth.check import forms
from synth.check.entry import check
from synth.commands.judge import judge
from synth.commands.results import Result
from synth.errors import CrashError, FaultError, Interrupted, OutOfTimeError
from synth.reading import Json
from synth.rules.game import Verdict
from synth.rules.support import ONE_ROW_A_DISPLAY, require_trick
from synth.rules.trick import Trick
from synth.runtime.watch import Progress, Watch
from synth.search.evidence import Evidence, Undecided
from synth.search.question import Question
from synth.search.relabelling.decide import by_orbits
from synth.search.restricted.counting import MOST_ROWS, CountingPlan
from synth.search.restricted.pins import as_checked, constraints_in
from synth.search.restricted.pools import Pools, count_rows
from synth.search.restrictions import Pin, Restrictions
from synth.strategies.cards import Conventions
from synth.words import digits, plural, spell


@dataclass(frozen=True, kw_only=True)
class Count(Result):
    """The number of strategies. It is None if that is out of reach (`refused`) or time ran out."""

    trick: Trick
    scope: str = "all"
    count: int | None = None
    check: str | None = None
    bounds: list[Json] = field(default_factory=list)
    refused: bool = False
    reason: str | None = None
    seconds: float = 0.0

    @property
    def exit_status(self) -> int:
        if self.count is not None:
            return 0
        return 2 if self.refused else 3


def count(
    trick: Trick,
    *,
    symmetry: str | None = None,
    pin: Sequence[Pin] = (),
    forbid: Sequence[Pin] = (),
    conventions: Conventions | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Count:
    """Count the strategies exactly, or those that meet the restrictions of `solve`.

    >>> count(Trick(4, 3)).count, count(Trick(8, 3), symmetry="cyclic").count
    (876, 2400)
    """
    require_trick(trick, ONE_ROW_A_DISPLAY, "count")
    restrictions = Restrictions(symmetry, pin, forbid, conventions or Conventions())
    restrictions.check(trick, "auto")
    cyclic = bool(symmetry)
    constraints = constraints_in(restrictions, trick)
    watch = Watch(time_limit, progress)
    question = Question(trick, 0, watch)
    scope = "restricted" if cyclic or constraints else "all"
    result = Count(command="count", trick=trick, engine="loads", scope=scope)

    def checked(found: int | None) -> Count:
        """Have the checker count again, or give only its bounds."""
        try:
            claim = check(forms.Count(found, cyclic, as_checked(constraints)), watch, trick)
        except FaultError as fault:
            raise CrashError(
                f"two methods give different counts, which is a bug: {fault}"
            ) from fault
        how = None if found is None else claim.check
        return replace(result, count=claim.strategies, check=how, bounds=list(claim.bounds))

    decision = judge("count", question, _on_the_orbits)
    if decision.verdict == Verdict.IMPOSSIBLE:
        return replace(result, engine="orbits", count=0, check=decision.check)
    result = checked(None)

    found = None
    try:
        rows = count_rows(trick, cyclic)
        if rows > MOST_ROWS or trick.width > MOST_ROWS:
            size = f"{plural(rows, 'row')} and {plural(trick.width, 'way')} to hide"
            return _refused(result, size)
        pools = Pools(trick, cyclic, constraints, watch)
        if all(pools.edges):
            plan = CountingPlan(pools)
            if not plan.is_in_reach:
                return _refused(result, f"up to {spell(plan.states)} states")
            found = plan.run(watch)
        else:  # Some row can get no display at all.
            found = 0
        result = checked(found)
    except OutOfTimeError as error:
        return _stopped(result, str(error), found, watch)
    except KeyboardInterrupt as error:
        raise Interrupted(_stopped(result, str(error) or "interrupted", found, watch)) from None
    return replace(result, seconds=watch.elapsed)


def _stopped(result: Count, reason: str, unconfirmed: int | None, watch: Watch) -> Count:
    if unconfirmed is not None:
        reason += f"; one method gave {digits(unconfirmed)}, unconfirmed"
    return replace(result, reason=reason, seconds=watch.elapsed)


def _on_the_orbits(question: Question) -> Evidence:
    """Try the orbit network alone: a trick that it refutes needs no counting."""
    return by_orbits(question) or Undecided(engine=None, reason="the orbits do not settle it")


def _refused(result: Count, size: str) -> Count:
    return replace(
        result, refused=True, reason=f"too large: an exact count of {result.trick} has {size}"
    )
