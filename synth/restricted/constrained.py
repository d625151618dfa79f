"""Solve a trick under pins, forbidden rows, `--near` and `--balanced`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from synth.check.prices import Prices
from synth.check.restricted import MeetsRestrictions, PricedConflict, TableToCheck
from synth.check.rows import RowChecker
from synth.engines import Engine, choose
from synth.errors import CrashError, SynthError
from synth.files.dimacs import as_dimacs
from synth.files.disk import write_text
from synth.files.sources import resolve_for
from synth.files.tables import tabulate
from synth.methods.evidence import Evidence, Found, NoneRestricted
from synth.methods.matching.sizing import require_room
from synth.methods.question import Question
from synth.model.build import table_of
from synth.model.formula import Formula
from synth.model.graph import NOWHERE, ListedGraph
from synth.model.ranking import Array, hands_of, shown_sets_of
from synth.model.table import Table
from synth.restricted import balance
from synth.restricted.duals import Dual, balance_prices, flow_prices
from synth.restricted.nearest import Wishes, keep_every_display, nearest, wishes_of
from synth.restricted.pins import (
    Constrained,
    Constraint,
    Space,
    as_checked,
    constraints_in,
)
from synth.runtime.child import in_child
from synth.runtime.watch import Watch

FEW_EDGES = 500
"""CP-SAT settles a balance this small sooner than flows give up on it."""
Assignment = tuple[Array, Array | None]


@dataclass
class Demands:
    """What the user asks of the strategy."""

    constraints: list[Constraint]
    near: Table | None
    balanced: bool


def _demands_of(question: Question) -> Demands:
    """Read the pins and the strategy of `--near`."""
    restrictions = question.restrictions
    near = None if restrictions.near is None else _table_to_stay_near(question)
    return Demands(constraints_in(restrictions, question.trick), near, restrictions.balanced)


def _table_to_stay_near(question: Question) -> Table | None:
    """The rows of the given strategy that are legal in this trick."""
    trick = question.trick
    source = question.restrictions.near
    near = resolve_for(
        source, trick, question.restrictions.conventions, question.watch, lenient=True
    )
    # Rows are matched up by their hands, so the deck and the places may differ.
    if replace(near.trick, deck=trick.deck, hide=trick.hide) != trick:
        raise SynthError(f"--near {source} is for another trick: {near.trick}")
    if type(near) is not Table or near.trick != trick:
        near = tabulate(RowChecker(trick, "row", lenient=True), near.blocks())
    return near if isinstance(near, Table) else None


def by_constraints(question: Question) -> Evidence:
    """Find a table that meets the restrictions, or the fewest of them that rule one out."""
    bytes_for_an_edge = 50 if question.restrictions.near is None else 200
    engine = require_room(question.trick, question.engine, bytes_for_an_edge)
    engine.get_ready("listed")
    demands = _demands_of(question)
    trick, capacities, watch = question.trick, question.capacities, question.watch
    search = _Search(Space(capacities), demands, engine, question.seed, watch)
    found = search.run(problem := Constrained(search.space, demands.constraints), demands.near)
    if found is None:
        return _conflict(search, problem)
    table = table_of(trick, problem.codes(*found), capacities, watch)
    dual = None
    if found[1] is not None and search.wishes is not None:
        if demands.balanced:
            dual = in_child(balance_prices, (problem.graph, _hides(problem), search.wishes), watch)
        else:
            dual = flow_prices(problem.graph, search.wishes, found[0], found[1], watch)
    meets = MeetsRestrictions(
        TableToCheck(table.encode, table.rows_of, table.codes, table.places),
        as_checked(demands.constraints),
        demands.balanced,
        near=demands.near.rows_of if demands.near else None,
        prices=_as_prices(problem, dual),
    )
    return Found(engine=search.engine_used, strategy=table, meets=meets)


def _as_prices(problem: Constrained, dual: Dual | None) -> Prices | None:
    """Restate prices on the nodes of the graph as prices on shown sets and named displays."""
    if dual is None:
        return None
    of_shown_sets = dual.nodes[: len(problem.space.graph.capacity)]
    of_named_displays = dual.nodes[problem.nodes].tolist()
    return Prices(dual.change, of_shown_sets, of_named_displays, dual.wishes, dual.places)


def _hides(problem: Constrained) -> Array:
    trick, graph = problem.space.trick, problem.graph
    by_option = np.array(
        [[place in option for place in trick.hideable] for option in trick.options()]
    )
    rows = np.arange(graph.rows)
    return np.stack([by_option[problem.options(rows, nodes)] for nodes in graph.ends.T], axis=1)


class _Search:
    def __init__(
        self, space: Space, demands: Demands, engine: Engine, seed: int, watch: Watch
    ) -> None:
        self.space, self.demands, self.engine, self.seed, self.watch = (
            space,
            demands,
            engine,
            seed,
            watch,
        )
        self.engine_used = engine.name
        self.crowded: Array | None = None
        self.wishes: Wishes | None = None

    def run(self, problem: Constrained, near: Table | None = None) -> Assignment | None:
        graph, seed, watch = problem.graph, self.seed, self.watch
        flow = self.engine if self.engine.maximises else choose("auto", graph.ends.size)
        matching = flow.search(graph, seed, watch)[0]
        assert matching is not None
        self.engine_used, self.crowded = flow.name, matching.crowded
        if matching.crowded is not None:
            return None
        self.wishes = wishes = None if near is None else wishes_of(near, problem, watch)
        columns = (matching.codes.astype(int) - 1) % graph.width
        if self.demands.balanced:
            hides = _hides(problem)
            if self.engine.name == "sat":
                self.engine_used = "sat"
                return in_child(balance.balance_by_sat, (graph, hides, seed), watch)
            if self.engine.maximises and not wishes and graph.ends.size > FEW_EDGES:
                nodes = balance.into_spare_room(graph, hides, columns, seed, watch)
                if nodes is None:
                    nodes = in_child(balance.level_out, (graph, hides, columns, seed), watch)
                if nodes is not None:
                    return nodes, None
            self.engine_used = "cpsat"
            return in_child(balance.balance_exactly, (graph, hides, wishes, seed), watch)
        if wishes:
            if found := keep_every_display(graph, wishes, flow, seed, watch):
                return found
            self.engine_used = "ortools"
            return in_child(nearest, (graph, wishes, seed), watch)
        if flow is not self.engine:
            self.engine_used, matching = self.engine.name, self.engine.search(graph, seed, watch)[0]
            if matching is None:
                raise CrashError(
                    f"{self.engine.name} found no strategy where a flow finds one, which is a bug"
                )
            columns = (matching.codes.astype(int) - 1) % graph.width
        return np.where(matching.codes, graph.ends[np.arange(graph.rows), columns], NOWHERE), None


def _conflict(search: _Search, problem: Constrained) -> Evidence:
    def clash(constraints: Sequence[Constraint]) -> bool:
        return search.run(Constrained(search.space, constraints)) is None

    suspects = list(problem.constraints)
    engine = search.engine_used
    if (crowded := search.crowded) is not None:
        # Those that touch the Hall violator are nearly always enough.
        trapped = np.append(crowded, True)[problem.graph.ends[problem.rows]].all(axis=1)
        touching = [
            c
            for c, inside in zip(suspects, trapped | crowded[problem.nodes], strict=True)
            if inside
        ]
        suspects = touching if len(touching) < len(suspects) and clash(touching) else suspects
    conflict = (
        [] if search.demands.balanced and clash([]) else minimal_conflict([], suspects, clash)
    )
    balanced, watch = search.demands.balanced, search.watch
    search.run(problem := Constrained(search.space, conflict))
    dual = None if search.crowded is None else Dual(0, search.crowded.astype(np.int64))
    dual = dual or in_child(balance_prices, (problem.graph, _hides(problem), None), watch)
    return NoneRestricted(
        engine=engine,
        argument=PricedConflict(as_checked(conflict), _as_prices(problem, dual), engine),
        conflict=[{"kind": c.kind, "text": c.text} for c in conflict],
        notes=say_conflict(conflict, "--balanced" * balanced)
        if conflict
        else ("No strategy hides each place equally often.",),
    )


def say_conflict(conflict: list[Constraint], beside: str) -> tuple[str, ...]:
    return (
        f"These{f', with {beside},' * bool(beside)} cannot all hold, though any fewer can:",
        *(f'  --{c.kind} "{c.text}"' for c in conflict),
    )


def minimal_conflict(
    given: list[Constraint],
    suspects: list[Constraint],
    clash: Callable[[Sequence[Constraint]], bool],
) -> list[Constraint]:
    """Junker's QuickXplain. `given` alone is consistent, and with all the suspects it is not."""
    if len(suspects) <= 1:
        return suspects
    first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
    later = [] if clash(given + first) else minimal_conflict(given + first, second, clash)
    earlier = (
        [] if later and clash(given + later) else minimal_conflict(given + later, first, clash)
    )
    return earlier + later


def export_formula(path: Path, question: Question) -> None:
    """The problem in clauses. It leaves out `--near`, which is a preference."""
    require_room(question.trick, "sat", listed_bytes=20_000)  # Counters in clauses take room.
    demands = _demands_of(question)
    capacities = question.capacities
    watch = question.watch
    problem = Constrained(Space(capacities), demands.constraints)
    trick, graph = capacities.trick, problem.graph
    rows, _, nodes = edges = graph.edges(0)
    formula = in_child(
        _formula, (problem.graph, _hides(problem) if demands.balanced else None, edges), watch
    )
    sets = problem.space.graph.ends[rows, problem.options(rows, nodes)]
    hands = hands_of(trick).unrank(rows.astype(np.int64) // trick.slots).T.tolist()
    shown = shown_sets_of(trick).unrank(sets.astype(np.int64)).T.tolist()
    orders = {node: f" order {number}" for (_, number), node in problem.node_of.items()}
    names = (
        f"hand {' '.join(map(str, hand))}{f' slot {row % trick.slots}' if trick.slots > 1 else ''} "
        f"shows {' '.join(map(str, cards))}{orders.get(node, '')}"
        for hand, cards, row, node in zip(hands, shown, rows.tolist(), nodes.tolist(), strict=True)
    )
    write_text(path, as_dimacs(formula, str(trick), names))


def _formula(
    graph: ListedGraph, hides: Array | None, edges: tuple[Array, Array, Array], watch: Watch
) -> Formula:
    watch.tick("writing the formula")
    return balance.balanced_formula(graph, hides, edges)
