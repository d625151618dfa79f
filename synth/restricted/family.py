"""Where `alternatives` gets its tables: the best source that the size of the family allows."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from synth.check.constraints import check_rows
from synth.errors import CrashError
from synth.methods.matching.sizing import require_room
from synth.methods.question import Question
from synth.model.build import table_of, usable_graph
from synth.model.graph import NOWHERE, ListedGraph
from synth.model.matching import turns_in_queue
from synth.model.ranking import Array
from synth.model.table import Table
from synth.restricted.counting import MOST_ROWS, Plan
from synth.restricted.drawing import every_choice, walk
from synth.restricted.enumeration import every_strategy
from synth.restricted.pins import Constrained, Constraint, Space, as_checked
from synth.restricted.pools import MOST_ORDERS, Pools, count_rows
from synth.support import ONE_ROW_A_DISPLAY

MOST_WALKED, MOST_LISTED = 60_000, 20_000_000


class Family(NamedTuple):
    draws: Iterator[Table]
    """Without end, and with repeats."""
    everything: Callable[[], Iterator[Table]]
    uniform: bool


def family_of(
    question: Question, cyclic: bool, constraints: list[Constraint], uniform: bool, wanted: int
) -> Family:
    """The family must not be empty."""
    trick, watch, random = question.trick, question.watch, np.random.default_rng(question.seed)

    def everything() -> Iterator[Table]:
        if not trick.is_within(ONE_ROW_A_DISPLAY):
            return every_strategy(trick, watch)
        pools = Pools(trick, cyclic, constraints, watch)
        return map(pools.table, every_choice(pools, watch))

    rows, orders = count_rows(trick, cyclic), question.capacities.at_least((1,) * trick.shown)
    if not cyclic and (
        rows > MOST_WALKED or orders > MOST_ORDERS or not trick.is_within(ONE_ROW_A_DISPLAY)
    ):
        return Family(_searches(question, constraints, random), everything, False)
    pools = Pools(trick, cyclic, constraints, watch)
    if uniform and rows <= MOST_ROWS and (plan := Plan(pools)).is_in_reach:
        return Family(
            map(pools.table, plan.draws(random, min(2 * wanted + 20, 10_000), watch)),
            everything,
            True,
        )
    if not (start := pools.match(question)[0]):
        raise CrashError("an engine found no strategy for a possible trick, which is a bug")
    return Family(map(pools.table, walk(pools, start, random, watch)), everything, False)


def _searches(
    question: Question, constraints: list[Constraint], random: np.random.Generator
) -> Iterator[Table]:
    """Each from a new seed."""
    trick, capacities, watch = question.trick, question.capacities, question.watch
    engine, free = (
        require_room(trick, "auto", listed_bytes=50 if constraints else 2),
        usable_graph(capacities),
    )
    problem = Constrained(Space(capacities), constraints) if constraints else None
    graph = problem.graph if problem else free
    listed = free.listed() if free.rows <= MOST_LISTED or problem else None
    while True:
        matching = engine.search(graph, int(random.integers(2**31)), watch)[0]
        if matching is None or matching.crowded is not None:
            raise CrashError("an engine found no strategy for a possible trick, which is a bug")
        codes, fixed = matching.codes, np.zeros(0, int)
        if problem:
            nodes = problem.graph.ends[np.arange(graph.rows), (codes.astype(int) - 1) % graph.width]
            codes, fixed = problem.codes(np.where(codes, nodes, NOWHERE)), problem.named[:, 0]
        table = table_of(
            trick, _shuffled(codes, listed, fixed, random) if listed else codes, capacities, watch
        )
        check_rows(trick, as_checked(constraints), table.encode)
        yield table


def _shuffled(codes: Array, graph: ListedGraph, fixed: Array, random: np.random.Generator) -> Array:
    """Engines deal out the first orders in turn. Deal them at random, but not in the fixed sets."""
    codes, rows = codes.astype(np.int64), random.permutation(np.flatnonzero(codes))
    option = (codes[rows] - 1) % graph.width
    sets = graph.ends[rows, option]
    turn = turns_in_queue(sets)
    orders = np.clip(graph.capacity, 1, max(720, int(turn.max()) + 1))
    dealt = 1 + (turn + random.integers(orders)[sets]) % orders[sets] * graph.width + option
    codes[rows] = np.where(np.isin(sets, fixed), codes[rows], dealt)
    return codes
