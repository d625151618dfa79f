"""The general methods that are flows: a matching, and the count of guesses that extends Hall's.

Both send situations to the sights that can help them, and each sight has room for `guesses`. What
does not get through leaves a **crowd**: situations that need more than their sights allow.
"""

from typing import NamedTuple

import numpy as np

from synth.errors import CrashError
from synth.model.graph import NOWHERE, ListedGraph
from synth.model.matching import lowest_linked
from synth.model.ranking import Array
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.search.engines import choose
from synth.search.general.cover import Cover, distinct_pairs
from synth.search.question import Question
from synth.words import spell

QUICK_EDGES = 10**5
"""A flow on fewer edges is over too soon to need interrupting, so it needs no child process."""

_largest_flow = deferred("synth.runtime.flow:largest_flow")


class Crowd(NamedTuple):
    """Situations that need more guesses than their sights allow. See `check/core/games/crowds.py`."""

    situations: Array
    needs: int
    sights: int


class _Edges(NamedTuple):
    """Edge e says that `guess[e]`, an answer to `sight[e]`, helps `situation[e]`."""

    situation: Array
    sight: Array
    guess: Array


def match(cover: Cover, question: Question) -> tuple[Array, Crowd | None, str]:
    """Match as many situations as possible to sights.

    Return a mask of the guesses that are made, a Hall violator if some situations are left over,
    and the name of the engine.
    """
    edges = _one_edge_for_each_sight(cover)
    degree = np.bincount(edges.situation, minlength=cover.situations)
    # An engine takes a rectangle, in which every situation is padded to the largest degree.
    rectangle = int(degree.max()) * cover.situations
    if 0 < rectangle <= 8 * len(edges.guess) + 10**6:
        matched, crowded, engine = _match_by_engine(cover, edges, degree, question)
    else:
        matched, crowded = _flow(
            cover, cover.situations, 1, edges.situation, edges.sight, question.watch
        )
        engine = "ortools"
    given = np.zeros(len(cover.guess_sight), bool)
    given[edges.guess[matched]] = True
    return given, _crowd(crowded, len(crowded), edges), engine


def _all_edges(cover: Cover) -> _Edges:
    situation, guess = cover.helps
    return _Edges(situation, cover.guess_sight[guess], guess)


def _one_edge_for_each_sight(cover: Cover) -> _Edges:
    """Where several answers to one sight would help a situation, keep only the first."""
    edges = _all_edges(cover)
    # Guesses are numbered sight by sight, so those for one sight stand together.
    is_new_situation = np.diff(edges.situation, prepend=-1) != 0
    is_new_sight = np.diff(edges.sight, prepend=-1) != 0
    kept = np.flatnonzero(is_new_situation | is_new_sight)
    return _Edges(edges.situation[kept], edges.sight[kept], edges.guess[kept])


def _match_by_engine(
    cover: Cover, edges: _Edges, degree: Array, question: Question
) -> tuple[Array, Array, str]:
    """Return the edges of a largest matching, the crowded situations, and the engine's name."""
    count = len(edges.guess)
    width = int(degree.max())
    first_edge = np.cumsum(degree) - degree
    ends = np.full((cover.situations, width), NOWHERE, np.int32)
    ends[edges.situation, np.arange(count) - first_edge[edges.situation]] = edges.sight
    graph = ListedGraph(ends, np.full(cover.sights, cover.guesses))

    asked_for = choose(question.engine, ends.size)
    require_memory(asked_for.bytes_per_edge * count, f"{spell(count)} moves on {asked_for.name}")
    # A SAT solver drowns in pigeonholes, so it is run only once a flow has served every situation.
    engine = asked_for if asked_for.maximises else choose("auto", ends.size)
    matching, _ = engine.search(graph, question.seed, question.watch)
    if engine is not asked_for and matching and matching.crowded is None and degree.all():
        engine = asked_for
        matching, _ = engine.search(graph, question.seed, question.watch)
    if matching is None:
        raise CrashError(f"{engine.name} found no strategy where a flow finds one, which is a bug")

    served = np.flatnonzero(matching.codes)
    column = (matching.codes[served].astype(int) - 1) % width
    is_full = np.zeros(cover.sights, bool) if matching.crowded is None else matching.crowded
    # NOWHERE indexes the extra last entry, so a situation with no edge is crowded too.
    has_no_way_out = np.append(is_full, True)[ends].all(axis=1)
    return first_edge[served] + column, np.flatnonzero(has_no_way_out), engine.name


def count_guesses(cover: Cover, watch: Watch) -> Crowd | None:
    """Look for a crowd, by a flow from the classes of situations to the sights.

    Situations that a chain of shared guesses links form a class. It needs the sights that they must
    get right, divided by the most of them that one guess helps, and rounded up.
    """
    edges = _all_edges(cover)
    one_helped_by = np.zeros(len(cover.guess_sight), int)
    one_helped_by[edges.guess] = edges.situation
    lowest_in_class = lowest_linked(cover.situations, edges.situation, one_helped_by[edges.guess])
    classes, class_of = np.unique(lowest_in_class, return_inverse=True)

    sights_to_get_right = np.bincount(class_of, cover.fewest_sights).astype(int)
    helped_by_guess = np.bincount(edges.guess)
    most_helped = np.ones(len(classes), int)
    np.maximum.at(most_helped, class_of[edges.situation], helped_by_guess[edges.guess])
    needs = (sights_to_get_right + most_helped - 1) // most_helped

    tails, heads = distinct_pairs(class_of[edges.situation], edges.sight)
    _, crowded = _flow(cover, len(classes), needs, tails, heads, watch)
    members = np.flatnonzero(np.isin(class_of, crowded))
    return _crowd(members, int(needs[crowded].sum()), edges)


def _crowd(members: Array, needs: int, edges: _Edges) -> Crowd | None:
    """Count the sights that can help these situations, if there are any such situations."""
    if len(members) == 0:
        return None
    uses_of_sight = np.bincount(edges.sight[np.isin(edges.situation, members)])
    return Crowd(members, needs, int(np.count_nonzero(uses_of_sight)))


def _flow(
    cover: Cover, rows: int, demand: int | Array, tails: Array, heads: Array, watch: Watch
) -> tuple[Array, Array]:
    """Send each row's demand to the sights. Return the edges that are used, and the crowded rows."""
    network = (rows, demand, tails, heads, np.full(cover.sights, cover.guesses))
    if len(tails) < QUICK_EDGES:
        return _run_flow(network, watch)
    return in_child(_run_flow, (network,), watch)


def _run_flow(network: tuple[int | Array, ...], watch: Watch) -> tuple[Array, Array]:
    watch.tick("running a flow")
    carried, crowded = _largest_flow(*network)
    return np.flatnonzero(carried), crowded
