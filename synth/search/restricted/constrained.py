"""Solve a trick under pins, forbidden rows, `--near` and `--balanced`, with no symmetry."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from synth.check.fast.rows import RowChecker
from synth.check.forms import PricedConflict, Prices
from synth.errors import CrashError
from synth.files.dimacs import as_dimacs
from synth.files.disk import write_text
from synth.files.tables import tabulate
from synth.model.ranking import Array, hands_of, shown_sets_of
from synth.model.table import Table
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.search.engines import Engine, choose
from synth.search.evidence import Evidence, Found, NoneRestricted
from synth.search.matching.sizing import require_room
from synth.search.question import Question
from synth.search.restricted import balance
from synth.search.restricted.conflict import as_reported, minimal_conflict, say_conflict
from synth.search.restricted.duals import Dual, balance_prices, flow_prices
from synth.search.restricted.nearest import Wishes, keep_every_display, nearest, wishes_of
from synth.search.restricted.pinned import Assignment, PinnedSpace, columns_taken, nodes_taken
from synth.search.restricted.pins import Constraint, as_checked, claim_to_obey, constraints_in
from synth.search.restricted.space import PlainSpace

_balance_by_cpsat = deferred("synth.search.restricted.balance_cpsat:balance_by_cpsat")

FEW_EDGES = 500
"""CP-SAT settles a balance this small sooner than flows give up on it."""


def by_constraints(question: Question) -> Evidence:
    """Find a table that meets the restrictions, or the fewest of them that rule one out."""
    restrictions = question.restrictions
    watch = question.watch
    bytes_for_an_edge = 50 if restrictions.near is None else 200
    engine = require_room(question.trick, question.engine, bytes_for_an_edge)
    engine.get_ready("listed")
    near = _table_to_stay_near(question)
    pinned = _pinned_space(question)
    wishes = None if near is None else wishes_of(near, pinned, watch)

    search = _ConstrainedSearch(question, engine)
    outcome = search.run(pinned, wishes)
    if outcome.assignment is None:
        return _explain_conflict(search, pinned, outcome)
    table = pinned.table(outcome.assignment)

    if wishes is None:
        dual = None
    elif restrictions.balanced:
        dual = in_child(balance_prices, (pinned.graph, balance.hides_of(pinned), wishes), watch)
    else:
        dual = flow_prices(pinned.graph, wishes, outcome.assignment, watch)
    meets = claim_to_obey(table, pinned.constraints)._replace(
        engine=outcome.engine,
        near=None if near is None else near.rows_of,
        prices=_as_prices(pinned, dual),
    )
    return Found(engine=outcome.engine, strategy=table, meets=meets)


def _pinned_space(question: Question) -> PinnedSpace:
    constraints = constraints_in(question.restrictions, question.trick)
    return PinnedSpace(PlainSpace(question.capacities, question.watch), constraints)


def _table_to_stay_near(question: Question) -> Table | None:
    """Keep those rows of the strategy of `--near` that are legal in this trick."""
    trick = question.trick
    near = question.restrictions.near
    if near is None:
        return None
    if type(near) is not Table or near.trick != trick:
        near = tabulate(RowChecker(trick, "row", lenient=True), near.blocks())
    return near if isinstance(near, Table) else None


def _as_prices(pinned: PinnedSpace, dual: Dual | None) -> Prices | None:
    """Restate prices on the nodes of the graph as prices on shown sets and named displays."""
    if dual is None:
        return None
    of_shown_sets = dual.nodes[: pinned.space.nodes]
    of_named_displays = dual.nodes[pinned.constraint_nodes].tolist()
    return Prices(dual.change, of_shown_sets, of_named_displays, dual.wishes, dual.places)


class _Outcome(NamedTuple):
    engine: str
    """The engine that had the last word."""
    assignment: Assignment | None
    crowded: Array | None = None
    """If the constraints alone leave no strategy, a mask of the nodes of a Hall violator."""


@dataclass(frozen=True)
class _ConstrainedSearch:
    """The search that the user asked for, which can be run under any constraints."""

    question: Question
    engine: Engine

    def run(self, pinned: PinnedSpace, wishes: Wishes | None = None) -> _Outcome:
        """See by a flow whether the constraints can hold, and only then do what else is asked."""
        graph = pinned.graph
        seed = self.question.seed
        watch = self.question.watch
        flow = self.engine if self.engine.maximises else choose("auto", graph.ends.size)
        matching, _ = flow.search(graph, seed, watch)
        assert matching is not None
        if matching.crowded is not None:
            return _Outcome(flow.name, None, matching.crowded)
        if self.question.restrictions.balanced:
            return self._balance(pinned, wishes, columns_taken(graph, matching))
        if wishes is not None:
            assignment = keep_every_display(graph, wishes, flow, seed, watch)
            if assignment is not None:
                return _Outcome(flow.name, assignment)
            return _Outcome("ortools", in_child(nearest, (graph, wishes, seed), watch))
        if flow is not self.engine:
            matching, _ = self.engine.search(graph, seed, watch)
            if matching is None:
                raise CrashError(
                    f"{self.engine.name} found no strategy where a flow finds one, which is a bug"
                )
        return _Outcome(self.engine.name, Assignment(nodes_taken(graph, matching)))

    def _balance(self, pinned: PinnedSpace, wishes: Wishes | None, columns: Array) -> _Outcome:
        """Try the quick ways to balance a full matching, and then a solver, which can refute."""
        graph = pinned.graph
        hides = balance.hides_of(pinned)
        seed = self.question.seed
        watch = self.question.watch
        if self.engine.name == "sat":
            return _Outcome("sat", in_child(balance.balance_by_sat, (graph, hides, seed), watch))
        if self.engine.maximises and wishes is None and graph.ends.size > FEW_EDGES:
            nodes = balance.into_spare_room(graph, hides, columns, seed, watch)
            if nodes is None:
                nodes = in_child(balance.level_out, (graph, hides, columns, seed), watch)
            if nodes is not None:
                return _Outcome(self.engine.name, Assignment(nodes))
        return _Outcome("cpsat", in_child(_balance_by_cpsat, (graph, hides, wishes, seed), watch))


def _explain_conflict(
    search: _ConstrainedSearch, pinned: PinnedSpace, failure: _Outcome
) -> Evidence:
    """Cut the constraints down to a conflict, and find prices that prove it."""
    balanced = search.question.restrictions.balanced

    def clash(constraints: list[Constraint]) -> bool:
        return search.run(PinnedSpace(pinned.space, constraints)).assignment is None

    suspects = pinned.constraints
    if failure.crowded is not None:
        touching = _touching(pinned, failure.crowded)
        if len(touching) < len(suspects) and clash(touching):
            suspects = touching
    if balanced and clash([]):
        conflict = []
        notes: tuple[str, ...] = ("No strategy hides each place equally often.",)
    else:
        conflict = minimal_conflict([], suspects, clash)
        notes = say_conflict(conflict, "--balanced" if balanced else None)

    reduced = PinnedSpace(pinned.space, conflict)
    crowded = search.run(reduced).crowded
    dual: Dual | None
    if crowded is not None:
        dual = Dual(change=0, nodes=crowded.astype(np.int64))
    else:
        problem = (reduced.graph, balance.hides_of(reduced), None)
        dual = in_child(balance_prices, problem, search.question.watch)
    return NoneRestricted(
        engine=failure.engine,
        argument=PricedConflict(as_checked(conflict), _as_prices(reduced, dual), failure.engine),
        conflict=as_reported(conflict),
        notes=notes,
    )


def _touching(pinned: PinnedSpace, crowded: Array) -> list[Constraint]:
    """List the constraints whose row or display is in a Hall violator. They nearly always clash."""
    is_no_way_out = np.append(crowded, True)  # NOWHERE reads the last entry.
    row_is_inside = is_no_way_out[pinned.graph.ends[pinned.constraint_rows]].all(axis=1)
    touches = row_is_inside | crowded[pinned.constraint_nodes]
    return [pinned.constraints[number] for number in np.flatnonzero(touches)]


def export_formula(path: Path, question: Question) -> None:
    """Write the problem as clauses. They leave out `--near`, which is only a preference."""
    require_room(question.trick, "sat", listed_bytes=20_000)  # Counters in clauses take room.
    pinned = _pinned_space(question)
    edges = pinned.graph.edges(0)
    hides = balance.hides_of(pinned) if question.restrictions.balanced else None
    formula = in_child(balance.formula_of, (pinned.graph, hides, edges), question.watch)
    rows, _, nodes = edges
    write_text(path, as_dimacs(formula, str(question.trick), _edge_names(pinned, rows, nodes)))


def _edge_names(pinned: PinnedSpace, rows: Array, nodes: Array) -> Iterator[str]:
    """Say what each edge means, as in "hand 0 1 2 shows 0 2"."""
    trick = pinned.space.trick
    hand_ranks, slots = np.divmod(rows.astype(np.int64), trick.slots)
    set_ranks = pinned.space.graph.ends[rows, pinned.columns(rows, nodes)].astype(np.int64)
    hands = hands_of(trick).unrank(hand_ranks).T.tolist()
    sets = shown_sets_of(trick).unrank(set_ranks).T.tolist()
    for hand, slot, shown, node in zip(hands, slots.tolist(), sets, nodes.tolist(), strict=True):
        words = ["hand", *hand]
        if trick.slots > 1:
            words += ["slot", slot]
        words += ["shows", *shown]
        if node in pinned.named:
            _, number = pinned.named[node]
            words += ["order", number]
        yield " ".join(map(str, words))
