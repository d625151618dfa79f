"""Search for a strategy with cyclic symmetry, as a matching in the quotient of the trick's graph."""

import time
from math import comb, gcd

import numpy as np

from synth.check.forms import SolversWord
from synth.errors import TooLargeError
from synth.model.build import AMPLE, Moves, kept_places
from synth.model.capacity import Capacities
from synth.model.cyclic import CyclicTable
from synth.model.graph import CyclicGraph
from synth.model.matching import Matching, code_type
from synth.rules.hands import DOWN
from synth.rules.support import HECKLER, known
from synth.runtime.machine import require_memory
from synth.search.engines import Engine, choose
from synth.search.evidence import Evidence, Found, NoneRestricted, Undecided
from synth.search.matching.sizing import require_room
from synth.search.question import Question
from synth.search.restricted.conflict import as_reported, minimal_conflict, say_conflict
from synth.search.restricted.pinned import Assignment, PinnedSpace, nodes_taken
from synth.search.restricted.pins import Constraint, claim_to_obey, constraints_in
from synth.search.restricted.quotient import Quotient
from synth.words import listing, plural

ONE_HIDDEN_CARD = HECKLER | known("layout", "rotations", "guesses")
"""The variants that change only the capacities, which the native engine can search on orbits."""
NO_MATCHING = "the quotient graph has no full matching"


def by_cyclic_matching(question: Question) -> Evidence:
    """Find a cyclic strategy, or say why there is none."""
    trick = question.trick
    capacities = question.capacities
    started = time.perf_counter()
    if _suits_the_implicit_quotient(question):
        return _by_implicit_quotient(question)

    engine = _ready_engine(question)
    quotient = Quotient(capacities, question.watch)
    fixed = quotient.fixed_hand()
    # Only the shift by 0 fixes a display whose places can all be told apart.
    if fixed is not None and trick.layout in ("row", "inline"):
        hand = listing(fixed.hand)
        why = f"Adding {fixed.shift} fixes the hand {hand}, but moves each of its displays."
        return NoneRestricted(engine=engine.name, argument=fixed, notes=[why])
    graph = quotient.graph
    building = time.perf_counter() - started

    matching, searching = engine.search(graph, question.seed, question.watch)
    if matching is None or matching.crowded is not None:
        chose_greedily = bool(quotient.symmetric_nodes) and (trick.swaps > 0 or trick.guesses > 1)
        return _none_found(engine, tried_every_order=capacities.exact and not chose_greedily)
    started = time.perf_counter()
    table = quotient.table(matching.codes, shifts={})
    seconds = building + searching + time.perf_counter() - started
    return Found(engine=engine.name, seconds=seconds, strategy=table)


def by_pinned_cyclic_matching(question: Question) -> Evidence:
    """Find a cyclic strategy that obeys the constraints, or the fewest that rule one out."""
    constraints = constraints_in(question.restrictions, question.trick)
    engine = _ready_engine(question)
    quotient = Quotient(question.capacities, question.watch)

    def match(pinned: PinnedSpace) -> Assignment | None:
        matching, _ = engine.search(pinned.graph, question.seed, question.watch)
        if matching is None or matching.crowded is not None:
            return None
        return Assignment(nodes_taken(pinned.graph, matching))

    def clash(some: list[Constraint]) -> bool:
        return match(PinnedSpace(quotient, some)) is None

    pinned = PinnedSpace(quotient, constraints)
    assignment = match(pinned)
    if assignment is not None:
        table = pinned.table(assignment)
        meets = claim_to_obey(table, constraints)
        return Found(engine=engine.name, strategy=table, meets=meets)
    conflict = [] if clash([]) else minimal_conflict([], constraints, clash)
    return NoneRestricted(
        engine=engine.name,
        argument=SolversWord(engine.name, NO_MATCHING),
        conflict=as_reported(conflict),
        notes=say_conflict(conflict, "--symmetry cyclic") if conflict else (),
    )


def _ready_engine(question: Question) -> Engine:
    """Choose the engine for the written-out quotient, and let it load while that is built."""
    trick = question.trick
    engine = require_room(trick, question.engine, listed_bytes=60, shrink=trick.deck)
    engine.get_ready("listed")
    return engine


def _none_found(engine: Engine, tried_every_order: bool) -> Evidence:
    """Report a quotient with no full matching. That refutes only if its nodes lack no order."""
    if tried_every_order:
        return NoneRestricted(engine=engine.name, argument=SolversWord(engine.name, NO_MATCHING))
    reason = "no symmetric strategy was found, but other choices of orders might give one"
    return Undecided(engine=engine.name, reason=reason)


def _suits_the_implicit_quotient(question: Question) -> bool:
    """Whether the native engine can walk the quotient with no need to write it out.

    No shift may fix a hand or a shown set, which holds if their sizes are prime to the deck's.
    """
    trick = question.trick
    orbits_are_full = gcd(trick.deck, trick.hand * trick.shown) == 1 and trick.hand > 2
    edges = comb(trick.deck, trick.hand) * trick.hand // trick.deck
    is_native = choose(question.engine, edges).name == "native"
    return orbits_are_full and is_native and trick.is_within(ONE_HIDDEN_CARD)


def _by_implicit_quotient(question: Question) -> Evidence:
    trick = question.trick
    capacities = question.capacities
    started = time.perf_counter()
    rows = comb(trick.deck, trick.hand) // trick.deck
    nodes = comb(trick.deck, trick.shown) // trick.deck
    require_memory((trick.hand + 24) * rows + 200 * nodes, f"a table of {plural(rows, 'orbit')}")
    if nodes * trick.hand >= 2**31:
        raise TooLargeError(f"too large: {trick} has {plural(nodes, 'orbit')} of shown sets")
    engine = choose("native", 0)
    engine.get_ready("cyclic")
    capacity = min(capacities.at_least((1,) * trick.shown), AMPLE)
    graph = CyclicGraph.of(trick.deck, trick.hand, capacity)
    building = time.perf_counter() - started

    matching, searching = engine.search(graph, question.seed, question.watch)
    if matching is None or matching.crowded is not None:
        return _none_found(engine, tried_every_order=capacities.exact)
    started = time.perf_counter()
    table = _table_from_implicit_codes(capacities, matching)
    seconds = building + searching + time.perf_counter() - started
    return Found(engine=engine.name, seconds=seconds, strategy=table)


def _table_from_implicit_codes(capacities: Capacities, matching: Matching) -> CyclicTable:
    """Turn the codes of a CyclicGraph into moves. Every hand reads a code alike."""
    trick = capacities.trick
    moves = Moves(trick, capacities)
    kept = kept_places(trick)
    move_of_code = [0]
    for code in range(int(matching.codes.max())):
        number_and_start, option = divmod(code, trick.hand)
        number, start = divmod(number_and_start, trick.hand)
        places = kept[option][start:] + kept[option][:start]
        order = moves.order(tuple(range(trick.shown)), number)
        move = tuple((DOWN if card == DOWN else places[card], turn) for card, turn in order)
        move_of_code.append(moves.number(move))
    codes = np.array(move_of_code, code_type(len(moves.numbers)))[matching.codes]
    assert matching.ranks is not None
    return CyclicTable(trick, codes, *moves.arrays(), orbits=matching.ranks)
