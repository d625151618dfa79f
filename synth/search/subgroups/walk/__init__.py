"""A local search for a magician: a walk that mends one unserved situation at a time.

A *way* is a set of guesses that makes some move work. Each step takes an unserved situation and
completes the best of its ways, even if the guesses that must be dropped for room leave others
unserved. Each situation has a weight, which grows while it stays unserved and no step gains, so the
walk does not stay in one valley.

The walk proves nothing when it fails. But it finds strategies that CaDiCaL does not, and how near it
came tells which games deserve more time.
"""

import numpy as np
from scipy import sparse

from synth.model.ranking import Array
from synth.runtime.optional_jit import COMPILED
from synth.search.general.sets import Sets, distinct, renamed, sets_from_pairs, sizes_of
from synth.search.subgroups.skeleton import Skeleton
from synth.search.subgroups.walk import kernels

SAMPLED_WAYS = 8
"""A move whose views each offer a choice has very many ways, of which this many are drawn."""


class Walk:
    """A walk on one skeleton, which can be continued."""

    def __init__(self, skeleton: Skeleton, seed: int) -> None:
        self._luck = np.random.default_rng(seed)
        of_situation, guesses = _ways_of(skeleton, self._luck)
        self._ways = kernels.Ways(
            of_situation=_family(of_situation),
            situations=_family(of_situation.T),
            guesses=_family(guesses),
            of_guess=_family(guesses.T),
            guess_sight=skeleton.guess_sight.astype(np.int32),
            guess_cost=skeleton.guess_cost.astype(np.int32),
            most_answers=skeleton.guesses,
        )
        most_changes = int(sizes_of(guesses).max(initial=0)) * (skeleton.guesses + 1)
        self._state = kernels.State(
            made_at=np.full((skeleton.sights, skeleton.guesses), kernels.NONE, np.int32),
            load=np.zeros(skeleton.sights, np.int32),
            missing=sizes_of(guesses).astype(np.int32),
            complete=np.zeros(of_situation.shape[0], np.int32),
            weight=np.ones(of_situation.shape[0], np.int32),
            changes=np.zeros((most_changes, 3), np.int32),
        )
        self._seconds_for_a_step = _seconds_for_a_step(of_situation, guesses)

    def go_on(self, seconds: float) -> int:
        """Take the steps that fit this time, by estimate. Return the fewest that were unserved."""
        steps = int(seconds / self._seconds_for_a_step) + 1
        return kernels.walk(self._ways, self._state, steps, int(self._luck.integers(2**31)))

    def guesses(self) -> Array:
        """Say which guesses are made at present."""
        return np.isin(np.arange(len(self._ways.guess_sight)), self._state.made_at)


def _ways_of(skeleton: Skeleton, luck: np.random.Generator) -> tuple[Sets, Sets]:
    """Return the ways of each situation, and the guesses of each way."""
    guess_count = len(skeleton.guess_sight)
    has_one_view = sizes_of(skeleton.moves) == 1
    simple = np.flatnonzero(has_one_view)
    others = np.flatnonzero(~has_one_view)
    # Each guess of a move with one view is a way by itself.
    of_situation = [skeleton.situations[:, simple] @ skeleton.moves[simple] @ skeleton.views]
    guesses = [sparse.eye_array(guess_count, dtype=bool, format="csr")]
    choices = sizes_of(skeleton.views)
    offers_choice = (choices[skeleton.moves[others].indices] > 1).any()
    for _ in range(SAMPLED_WAYS if offers_choice else 1):
        chosen = skeleton.views.indices[skeleton.views.indptr[:-1] + luck.integers(choices)]
        of_situation.append(skeleton.situations[:, others])
        guesses.append(renamed(skeleton.moves[others], chosen, guess_count))

    ways, which = distinct(sparse.vstack(guesses, format="csr"))
    owners = renamed(sparse.hstack(of_situation, format="csr"), which, ways.shape[0])
    every_guess = np.arange(guess_count)
    sights = sets_from_pairs(every_guess, skeleton.guess_sight, (guess_count, skeleton.sights))
    loads = ways @ sights.multiply(skeleton.guess_cost[:, None])
    is_affordable = sizes_of(loads > skeleton.guesses) == 0
    is_wanted = np.bincount(owners.indices, minlength=ways.shape[0]) > 0
    kept = np.flatnonzero(is_affordable & is_wanted)
    return owners[:, kept], ways[kept]


def _family(sets: Sets) -> kernels.Family:
    rows = sets.tocsr().sorted_indices()
    return rows.indptr.astype(np.int32), rows.indices.astype(np.int32)


def _seconds_for_a_step(of_situation: Sets, guesses: Sets) -> float:
    situations, ways = of_situation.shape
    compared = min(of_situation.nnz / max(situations, 1), kernels.MOST_COMPARED)
    guesses_of_a_way = guesses.nnz / max(ways, 1)
    ways_of_a_guess = guesses.nnz / max(len(np.unique(guesses.indices)), 1)
    situations_of_a_way = of_situation.nnz / max(ways, 1)
    one_comparison = guesses_of_a_way * (25 + 2 * ways_of_a_guess) + 2 * situations_of_a_way
    seconds_for_an_operation = 3e-9 if COMPILED else 6e-7
    return float(seconds_for_an_operation * (100 + situations / 2 + compared * one_comparison))
