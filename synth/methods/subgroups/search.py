"""Try one subgroup after another, until the game on its orbits has a strategy.

Each game of orbits gets a short run of CaDiCaL. One that stalls is still too large, and is itself
a game with symmetries, so the search goes on within it. That builds a larger subgroup step by step.
When the draws bring nothing new, the search starts again with longer runs.
"""

import random
from collections.abc import Generator

import numpy as np

from synth.methods.general.cover import Cover
from synth.methods.general.sets import DROPPED
from synth.methods.general.solvers import Cadical, seconds_to_load, seconds_to_search
from synth.methods.subgroups.decide import Magician
from synth.methods.subgroups.drawing import Symmetries
from synth.methods.subgroups.skeleton import Skeleton, skeleton_of
from synth.model.ranking import Array
from synth.runtime.turns import Steps

FIRST_CONFLICTS = 1000
PATIENCE = 60
"""After so many draws in a row that bring nothing new, a game's subgroups count as used up."""
TRIES_WITHIN = 4
"""How many subgroups are tried within a game of orbits that has stalled."""
EVERY = 4
SECONDS_FOR_SYMMETRIES = 6e-6
SECONDS_FOR_A_DRAW = 2e-8


def search_subgroups(cover: Cover, seed: int, share: int) -> Steps[Magician]:
    """Search until a strategy is found. Give up only if the game has no symmetry."""
    yield SECONDS_FOR_SYMMETRIES * len(cover.right_view)
    whole = skeleton_of(cover)
    symmetries = Symmetries(whole.skeleton)
    if not symmetries.generators:
        return None
    luck = random.Random(f"{seed} {share}")
    conflicts = FIRST_CONFLICTS
    while True:
        given = yield from _search_within(symmetries, luck, conflicts, tries=None)
        if given is not None:
            break
        symmetries.forget()
        conflicts *= 2
    kept_by = [
        _on_listed_guesses(each, whole.number_of_guess) for each in symmetries.keeping(given)
    ]
    return Magician(whole.guesses_behind(given), kept_by)


def _search_within(
    symmetries: Symmetries, luck: random.Random, conflicts: int, tries: int | None
) -> Steps[Array]:
    """Try so many subgroups, or all that can be drawn, and return the guesses of a strategy."""
    if not symmetries.generators:
        return None
    fruitless_draws = 0
    tried = 0
    for element in symmetries.random_elements(luck):
        if fruitless_draws == PATIENCE or tried == tries:
            break
        yield 0.001 + SECONDS_FOR_A_DRAW * symmetries.skeleton.size
        game = symmetries.new_orbit_game(element, luck)
        if game is None:
            fruitless_draws += 1
            continue
        fruitless_draws = 0
        tried += 1
        given, has_stalled = yield from _short_run(game.skeleton, conflicts)
        if has_stalled and luck.randrange(EVERY) == 0:
            yield SECONDS_FOR_SYMMETRIES * game.skeleton.size
            inner = Symmetries(game.skeleton)
            given = yield from _search_within(inner, luck, conflicts, TRIES_WITHIN)
        if given is not None:
            return game.guesses_behind(given)
    return None


def _short_run(
    skeleton: Skeleton, conflicts: int
) -> Generator[float, None, tuple[Array | None, bool]]:
    """Return the guesses of a strategy if CaDiCaL finds one, and whether it ran out of conflicts."""
    yield seconds_to_load(skeleton.size) + seconds_to_search(skeleton.size, conflicts) / 2
    with Cadical(skeleton.formula()) as solver:
        found = solver.run(conflicts)
        return (solver.guesses() if found else None), found is None


def _on_listed_guesses(symmetry: Array, number_of_guess: Array) -> Array:
    """Extend a permutation of the skeleton's guesses to the listing's, by fixing all the others."""
    in_skeleton = np.flatnonzero(number_of_guess != DROPPED)
    permutation = np.arange(len(number_of_guess))
    permutation[in_skeleton] = in_skeleton[symmetry]
    return permutation
