"""Choose the bounds on the parts that would refute a game, and try to prove them.

For each kind of part we know a bound that is plain from counting, and perhaps a solution, which no
bound can pass. Every bound is tightened by the same number of steps, as far as its solution allows,
and by as few as refute the game. A tree then proves each of those bounds or finds a new solution.
When even the best bounds that the solutions leave do not refute the game, the method gives up.
"""

import numpy as np

from synth.model.boundary import last_that_works
from synth.model.ranking import Array
from synth.runtime.turns import Steps
from synth.search.general.cover import Cover
from synth.search.parts.certificates import RefutationByParts, Tree
from synth.search.parts.splitting import Blocks, Classes, Splitting
from synth.search.parts.tree import Solution, prove

SECONDS_TO_SPLIT_AN_ENTRY = 1e-6


def refute_by_classes(cover: Cover) -> Steps[RefutationByParts]:
    yield SECONDS_TO_SPLIT_AN_ENTRY * len(cover.right_view)
    return (yield from _refute(Classes(cover)))


def refute_by_blocks(cover: Cover) -> Steps[RefutationByParts]:
    yield SECONDS_TO_SPLIT_AN_ENTRY * len(cover.right_view)
    return (yield from _refute(Blocks(cover)))


def _refute(splitting: Splitting) -> Steps[RefutationByParts]:
    """Prove bounds that refute the game, or give up once solutions show that none would."""
    if not splitting.parts:
        return None
    plain = np.array([problem.plain_bound() for problem in splitting.kinds])
    solved = np.array([problem.plain_solution() for problem in splitting.kinds])
    proved: dict[int, Tree] = {}
    while True:
        bounds = _mildest_refuting_bounds(splitting, plain, solved)
        if bounds is None:
            return None
        overload = splitting.overload(bounds)
        assert overload is not None
        parts = [splitting.parts[number] for number in overload.parts.tolist()]
        kinds = sorted({part.kind for part in parts})
        for kind in kinds:
            if kind in proved and proved[kind].bound == bounds[kind]:
                continue
            outcome = yield from prove(splitting.kinds[kind], int(bounds[kind]))
            if isinstance(outcome, Solution):
                solved[kind] = outcome.size
                break
            proved[kind] = outcome
        else:
            return RefutationByParts(
                by_classes=isinstance(splitting, Classes),
                situations=overload.situations,
                needs=overload.needs,
                room=overload.room,
                kinds=[proved[kind] for kind in kinds],
                parts=[(kinds.index(part.kind), part.points.tolist()) for part in parts],
            )


def _mildest_refuting_bounds(splitting: Splitting, plain: Array, solved: Array) -> Array | None:
    """Move each bound from `plain` towards `solved`, by the fewest steps that refute the game."""
    gaps = solved - plain

    def bounds_after(steps: int) -> Array:
        return np.asarray(plain + np.clip(gaps, -steps, steps))

    def game_survives(steps: int) -> bool:
        return splitting.overload(bounds_after(steps)) is None

    most_steps = int(np.abs(gaps).max())
    if game_survives(most_steps):
        return None
    return bounds_after(last_that_works(game_survives, low=-1, high=most_steps, guess=0) + 1)
