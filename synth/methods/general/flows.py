"""The general methods that are flows: a matching, and the count of guesses that extends Hall's."""

from typing import NamedTuple

import numpy as np

from synth.engines import choose
from synth.errors import CrashError
from synth.methods.general.cover import Cover, distinct_pairs
from synth.methods.question import Question
from synth.model.graph import NOWHERE, ListedGraph
from synth.model.matching import lowest_linked
from synth.model.ranking import Array
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.words import spell


_largest_flow = deferred("synth.runtime.flow:largest_flow")


class Crowd(NamedTuple):
    """Situations that need more guesses than their sights allow. See `check.reference.weigh`."""

    situations: Array
    needs: int
    sights: int


def match(cover: Cover, question: Question) -> tuple[Array, Crowd | None, str]:
    """The guesses of a largest matching, a Hall violator if it falls short, and the engine."""
    situation, guess = cover.helps
    sight = cover.guess_sight[guess]
    # Guesses are numbered sight by sight, so several for one sight stand together: keep the first.
    edge = np.flatnonzero((np.diff(situation, prepend=-1) != 0) | (np.diff(sight, prepend=-1) != 0))
    situation, guess, sight = situation[edge], guess[edge], sight[edge]
    degree = np.bincount(situation, minlength=cover.situations)
    first, width = np.cumsum(degree) - degree, int(degree.max())
    given, capacity = np.zeros(len(cover.guess_sight), bool), np.full(cover.sights, cover.guesses)
    if (
        not 0 < width * cover.situations <= 8 * len(edge) + 10**6
    ):  # Too ragged for the engines' graph.
        carried, crowded = _flow((cover.situations, 1, situation, sight, capacity), question.watch)
        given[guess[carried > 0]] = True
        return given, _crowd(crowded, len(crowded), situation, sight), "ortools"
    ends = np.full((cover.situations, width), NOWHERE, np.int32)
    ends[situation, np.arange(len(edge)) - first[situation]] = sight
    graph, engine = ListedGraph(ends, capacity), choose(question.engine, ends.size)
    require_memory(engine.bytes_per_edge * len(edge), f"{spell(len(edge))} moves on {engine.name}")
    flow = engine if engine.maximises else choose("auto", ends.size)
    matching = flow.search(graph, question.seed, question.watch)[0]
    if matching and matching.crowded is None and degree.all() and flow is not engine:
        flow, matching = engine, engine.search(graph, question.seed, question.watch)[0]
    if matching is None:
        raise CrashError(f"{engine.name} found no strategy where a flow finds one, which is a bug")
    served = np.flatnonzero(matching.codes)
    given[guess[first[served] + (matching.codes[served].astype(int) - 1) % width]] = True
    inside = np.append(capacity < 0 if matching.crowded is None else matching.crowded, True)
    crowded = np.flatnonzero(inside[ends].all(axis=1))
    return given, _crowd(crowded, len(crowded), situation, sight), flow.name


def count_guesses(cover: Cover, watch: Watch) -> Crowd | None:
    """A flow from the classes of situations, each with the guesses that it needs, to the sights."""
    situation, guess = cover.helps
    sharer = np.zeros(len(cover.guess_sight), int)
    sharer[guess] = situation
    classes, class_of = np.unique(
        lowest_linked(cover.situations, situation, sharer[guess]), return_inverse=True
    )
    least = cover.fewest_sights
    most = np.ones(len(classes), int)
    np.maximum.at(most, class_of[situation], np.bincount(guess)[guess])
    needs = -(-np.bincount(class_of, least).astype(int) // most)
    tails, heads = distinct_pairs(class_of[situation], cover.guess_sight[guess])
    crowded = _flow(
        (len(classes), needs, tails, heads, np.full(cover.sights, cover.guesses)), watch
    )[1]
    members = np.flatnonzero(np.isin(class_of, crowded))
    return _crowd(members, int(needs[crowded].sum()), situation, cover.guess_sight[guess])


def _crowd(members: Array, needs: int, situation: Array, sight: Array) -> Crowd | None:
    if not len(members):
        return None
    return Crowd(
        members, needs, int(np.count_nonzero(np.bincount(sight[np.isin(situation, members)])))
    )


def _flow(
    network: tuple[int, int | Array, Array, Array, Array], watch: Watch
) -> tuple[Array, Array]:
    small = len(network[2]) < 10**5
    return _run_flow(network, watch) if small else in_child(_run_flow, (network,), watch)


def _run_flow(
    network: tuple[int, int | Array, Array, Array, Array], watch: Watch
) -> tuple[Array, Array]:
    watch.tick("running a flow")
    return _largest_flow(*network)
