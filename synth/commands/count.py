"""`count`: the number of strategies, by two methods that must agree."""

from dataclasses import dataclass, field, replace

from synth.check.recount import recount
from synth.commands.judge import judge
from synth.errors import CrashError, Interrupted, OutOfTimeError
from synth.game import Verdict
from synth.methods import require_trick
from synth.methods.evidence import Evidence, Question
from synth.methods.matching.count import Bound, Plan, bounds
from synth.methods.orbits.decide import by_orbits
from synth.results import Result
from synth.runtime.watch import Progress, Watch
from synth.trick import Trick
from synth.words import digits, plural, spell

MOST_ROWS = 2000
MOST_STATES = {False: 5 * 10**7, True: 3 * 10**8}
"""Bounds on the estimate, which is generous. A tight trick reaches far fewer of its states."""


@dataclass(frozen=True, kw_only=True)
class Count(Result):
    """`count` is None if the trick is out of reach (`refused`) or time ran out."""

    trick: Trick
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
    trick: Trick, *, time_limit: float | None = None, progress: Progress | None = None
) -> Count:
    """The exact number of strategies.

    >>> count(Trick(4, 3)).count
    876
    """
    require_trick(trick, "hidden chooser layout rotations secret copies hide jokers", "count")
    question = Question(trick, 0, watch := Watch(time_limit, progress))
    decision = judge("count", question, lambda asked: by_orbits(asked) or Evidence(None))
    if decision.verdict == Verdict.IMPOSSIBLE:
        return Count(command="count", trick=trick, engine="orbits", count=0, check=decision.check)
    rows, tight = decision.hands or 0, decision.hands == decision.displays
    result = Count(
        command="count",
        trick=trick,
        engine="loads",
        bounds=bounds(question.capacities, rows, tight),
    )
    size = f"{plural(rows, 'row')} and {plural(trick.width, 'way')} to hide"
    if rows <= MOST_ROWS and trick.width <= MOST_ROWS:
        plan = Plan(trick, question.capacities, tight)
        size = f"up to {spell(plan.states)} states"
        if plan.bits < 64 and plan.states <= MOST_STATES[tight]:
            found = None
            try:
                if (found := plan.run(watch)) != recount(trick, watch):
                    raise CrashError("two methods give different counts, which is a bug")
            except (OutOfTimeError, KeyboardInterrupt) as error:
                unconfirmed = (
                    "" if found is None else f"; one method gave {digits(found)}, unconfirmed"
                )
                result = replace(
                    result,
                    reason=f"{str(error) or 'interrupted'}{unconfirmed}",
                    seconds=watch.elapsed,
                )
                if isinstance(error, KeyboardInterrupt):
                    raise Interrupted(result) from None
                return result
            return replace(result, count=found, check="exhaustive", seconds=watch.elapsed)
    return replace(result, refused=True, reason=f"too large: an exact count of {trick} has {size}")
