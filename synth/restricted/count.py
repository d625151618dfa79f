"""`count`: the number of strategies, by two methods that must agree."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from synth.check.recount import recount
from synth.commands.judge import judge
from synth.errors import CrashError, Interrupted, OutOfTimeError
from synth.game import Verdict
from synth.methods.evidence import Evidence, Undecided
from synth.methods.question import Question
from synth.methods.relabelling.decide import by_orbits
from synth.methods.restrictions import Pin, Restrictions
from synth.restricted.counting import MOST_ROWS, Bound, Plan, bounds
from synth.restricted.pins import as_checked, constraints_in
from synth.restricted.pools import Pools, count_rows
from synth.results import Result
from synth.runtime.watch import Progress, Watch
from synth.strategies.cards import Conventions
from synth.support import ONE_ROW_A_DISPLAY, require_trick
from synth.trick import Trick
from synth.words import digits, plural, spell


@dataclass(frozen=True, kw_only=True)
class Count(Result):
    """`count` is None if the trick is out of reach (`refused`) or time ran out."""

    trick: Trick
    scope: str = "all"
    count: int | None = None
    check: str | None = None
    bounds: list[Bound] = field(default_factory=list)
    refused: bool = False
    reason: str | None = None
    seconds: float = 0.0

    @property
    def exit_status(self) -> int:
        return 0 if self.count is not None else 2 if self.refused else 3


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
    """The exact number of strategies, or of those that meet the restrictions of `solve`.

    >>> count(Trick(4, 3)).count, count(Trick(8, 3), symmetry="cyclic").count
    (876, 2400)
    """
    require_trick(trick, ONE_ROW_A_DISPLAY, "count")
    restrictions = Restrictions(symmetry, pin, forbid, conventions or Conventions())
    restrictions.check(trick, "auto")
    cyclic, constraints = bool(symmetry), constraints_in(restrictions, trick)
    question = Question(trick, 0, watch := Watch(time_limit, progress))
    decision = judge("count", question, _on_the_orbits)
    scope = "restricted" if cyclic or constraints else "all"
    result = Count(command="count", trick=trick, engine="loads", scope=scope)
    if decision.verdict == Verdict.IMPOSSIBLE:
        return replace(result, engine="orbits", count=0, check=decision.check)
    known = bounds(question.capacities, decision.hands or 0, decision.hands == decision.displays)
    result, found = replace(result, bounds=known * (scope == "all")), None
    try:
        if (rows := count_rows(trick, cyclic)) > MOST_ROWS or trick.width > MOST_ROWS:
            return _refused(
                result, f"{plural(rows, 'row')} and {plural(trick.width, 'way')} to hide"
            )
        plan = (
            Plan(pools) if all((pools := Pools(trick, cyclic, constraints, watch)).edges) else None
        )
        if plan and not plan.is_in_reach:
            return _refused(result, f"up to {spell(plan.states)} states")
        found = plan.run(watch) if plan else 0
        if found != recount(trick, watch, cyclic, as_checked(constraints)):
            raise CrashError("two methods give different counts, which is a bug")
    except (OutOfTimeError, KeyboardInterrupt) as error:
        unconfirmed = "" if found is None else f"; one method gave {digits(found)}, unconfirmed"
        result = replace(
            result, reason=f"{str(error) or 'interrupted'}{unconfirmed}", seconds=watch.elapsed
        )
        if isinstance(error, KeyboardInterrupt):
            raise Interrupted(result) from None
        return result
    return replace(result, count=found, check="exhaustive", seconds=watch.elapsed)


def _on_the_orbits(question: Question) -> Evidence:
    """A trick that the orbits refute needs no counting. No search is worth it for the others."""
    return by_orbits(question) or Undecided(engine=None, reason="the orbits do not settle it")


def _refused(result: Count, size: str) -> Count:
    return replace(
        result, refused=True, reason=f"too large: an exact count of {result.trick} has {size}"
    )
