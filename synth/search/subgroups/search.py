"""Try subgroups until the game on the orbits of one has a strategy.

Each game of orbits is a *candidate*. It gets a short trial: a walk, and then CaDiCaL, which may
refute it. Time is then shared evenly between three kinds of work.

- Draw another subgroup of the whole game's symmetries.
- Give a candidate a trial twice as long as its last.
- Draw a subgroup of a candidate's own symmetries. That builds a larger group step by step.

The last two go to the candidates whose walks came nearest to serving every situation. All times
here are estimates from sizes, so the search does the same on any machine.
"""

import random
from collections.abc import Generator
from functools import cached_property

import numpy as np

from synth.model.ranking import Array
from synth.runtime.turns import Steps
from synth.search.general.cover import Cover
from synth.search.general.sets import DROPPED
from synth.search.general.solvers import Cadical, seconds_to_load
from synth.search.subgroups.decide import SEARCHES, Magician
from synth.search.subgroups.drawing import Symmetries, seconds_to_find_symmetries
from synth.search.subgroups.skeleton import Reduction, skeleton_of
from synth.search.subgroups.walk import Walk

SHORTEST_TRIAL = 0.008
LONGEST_TRIAL = 2.0
"""In seconds. A search reports only between trials, so none may be very long."""
DRAWS_AT_A_TIME = 10
MOST_CANDIDATES = 300
MOST_ENTRIES = 2 * 10**7
"""Past either of these, the least promising candidates are forgotten, to bound the memory."""
SOLVERS_SHARE = 0.4
"""CaDiCaL gets this much of the time that the walk gets."""


class Candidate:
    """A game of orbits, and how the search has fared on it."""

    def __init__(self, reduction: Reduction, parent: "Candidate | None", seed: int) -> None:
        """`reduction` was made from the parent's game, or else from the listed one."""
        self.reduction = reduction
        self.parent = parent
        self.skeleton = reduction.skeleton
        self.seed = seed
        self.fingerprints: set[int] = parent.fingerprints if parent else set()
        """Those of all the games that the search has met, by whichever chain of subgroups."""
        self.unserved = int(self.skeleton.situations.shape[0])
        """The fewest situations that its walk has left unserved."""
        self.is_refuted = False
        self.trial_seconds = SHORTEST_TRIAL + seconds_to_load(self.skeleton.size)
        self.seconds_tried = 0.0
        self.seconds_drawing = seconds_to_find_symmetries(self.skeleton)

    @cached_property
    def symmetries(self) -> Symmetries:
        return Symmetries(self.skeleton, random.Random(self.seed), self.fingerprints)

    @cached_property
    def _walk(self) -> Walk:
        return Walk(self.skeleton, self.seed)

    def trial(self) -> Steps[Array]:
        """Search for a while. Return the guesses of a strategy for the whole game's skeleton."""
        seconds = self.trial_seconds
        size = self.skeleton.size
        self.trial_seconds = min(2 * seconds, max(seconds, LONGEST_TRIAL))
        self.seconds_tried += seconds
        yield seconds
        self.unserved = min(self.unserved, self._walk.go_on(seconds))
        if self.unserved == 0:
            return self._in_the_whole_game(self._walk.guesses())
        solver_seconds = seconds * SOLVERS_SHARE
        if solver_seconds < seconds_to_load(size):
            return None
        yield solver_seconds + seconds_to_load(size)
        with Cadical(self.skeleton.formula()) as solver:
            found = solver.run(conflicts=int(solver_seconds / solver.seconds_for_a_conflict()) + 1)
            self.is_refuted = found is False
            return self._in_the_whole_game(solver.guesses()) if found else None

    def _in_the_whole_game(self, given: Array) -> Array:
        candidate = self
        while candidate.parent is not None:
            given = candidate.reduction.guesses_behind(given)
            candidate = candidate.parent
        return given

    def claim(self, seconds_spent: float) -> float:
        """Rank it for more time, the lowest first.

        Half as many unserved situations earn four times the time. In a smaller game each stands for
        a larger orbit, and there is less to try, so the time also goes by the number of guesses.
        """
        return (self.unserved + 1) ** 2 * seconds_spent / (len(self.skeleton.guess_sight) + 1)


class SubgroupSearch:
    """One of the searches. Those that run side by side each take their own share of the subgroups."""

    def __init__(self, whole: Reduction, seed: int, share: int) -> None:
        self.luck = random.Random(f"{seed} {share}")
        self.share = share
        self.whole = Candidate(whole, None, self.luck.getrandbits(32))
        self.candidates = [self.whole]

    def run(self) -> Steps[Array]:
        """Return the guesses of a strategy, or give up if CaDiCaL refutes the whole game."""
        kinds_of_work = (self._draw_from_the_whole, self._try_longer, self._draw_from_a_candidate)
        seconds_spent = [0.0] * len(kinds_of_work)
        while not self.whole.is_refuted:
            kind = seconds_spent.index(min(seconds_spent))
            # Work that finds nothing to do must not get every turn.
            seconds_spent[kind] += SHORTEST_TRIAL
            given, seconds = yield from _timed(kinds_of_work[kind]())
            if given is not None:
                return given
            seconds_spent[kind] += seconds
            self._forget_the_worst()
        return None

    def _draw_from_the_whole(self) -> Steps[Array]:
        return (yield from self._draw_from(self.whole))

    def _try_longer(self) -> Steps[Array]:
        best = min(
            self.candidates, key=lambda each: each.claim(each.seconds_tried + each.trial_seconds)
        )
        return (yield from best.trial())

    def _draw_from_a_candidate(self) -> Steps[Array]:
        best = min(self.candidates, key=lambda each: each.claim(each.seconds_drawing))
        if "symmetries" not in vars(best):
            yield seconds_to_find_symmetries(best.skeleton)
        return (yield from self._draw_from(best))

    def _draw_from(self, parent: Candidate) -> Steps[Array]:
        """Draw symmetries of a candidate until one gives a new game, and give that its first trial."""
        symmetries = parent.symmetries
        if not symmetries.generators:
            parent.seconds_drawing = float("inf")
            return None
        for _ in range(DRAWS_AT_A_TIME):
            parent.seconds_drawing += symmetries.seconds_for_a_draw
            yield symmetries.seconds_for_a_draw
            drawn = symmetries.draw()
            if drawn is None:
                continue
            reduction, fingerprint = drawn
            if parent is self.whole and fingerprint % SEARCHES != self.share:
                continue
            child = Candidate(reduction, parent, self.luck.getrandbits(32))
            self.candidates.append(child)
            parent.seconds_drawing += child.trial_seconds
            return (yield from child.trial())
        parent.seconds_drawing *= 2  # Its subgroups seem to be used up.
        return None

    def _forget_the_worst(self) -> None:
        others = [each for each in self.candidates[1:] if not each.is_refuted]
        others.sort(key=lambda each: each.claim(each.seconds_tried))
        entries = np.cumsum([each.skeleton.size for each in others])
        fitting = int(np.count_nonzero(entries <= MOST_ENTRIES))
        self.candidates = [self.whole, *others[: min(fitting, MOST_CANDIDATES)]]


def _timed(steps: Steps[Array]) -> Generator[float, None, tuple[Array | None, float]]:
    """Pass on some steps, and return their outcome with the sum of their seconds."""
    total = 0.0
    while True:
        try:
            seconds = next(steps)
        except StopIteration as ending:
            return ending.value, total
        total += seconds
        yield seconds


def search_subgroups(cover: Cover, seed: int, share: int) -> Steps[Magician]:
    """Find a strategy for a listed game, with all the symmetries that keep its guesses."""
    yield seconds_to_load(len(cover.right_view))
    whole = skeleton_of(cover)
    yield seconds_to_find_symmetries(whole.skeleton)
    search = SubgroupSearch(whole, seed, share)
    given = yield from search.run()
    if given is None:
        return None
    kept_by = search.whole.symmetries.keeping(given)
    permutations = [_on_listed_guesses(each, whole.number_of_guess) for each in kept_by]
    return Magician(whole.guesses_behind(given), permutations)


def _on_listed_guesses(symmetry: Array, number_of_guess: Array) -> Array:
    """Extend a permutation of the skeleton's guesses to the listing's, by fixing all the others."""
    in_skeleton = np.flatnonzero(number_of_guess != DROPPED)
    permutation = np.arange(len(number_of_guess))
    permutation[in_skeleton] = in_skeleton[symmetry]
    return permutation
