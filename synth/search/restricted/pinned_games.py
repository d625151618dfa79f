"""Solve any listed game under pins and forbidden rows, and one that is a matching under `--near`.

A pinned game is just a game with fewer moves, so the general methods decide it.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from synth.check.forms import ObeyingMoves, RefutedPins
from synth.errors import SynthError
from synth.model.ranking import Array
from synth.model.strategy import GameStrategy
from synth.rules.game import Value
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.search.evidence import Certified, Evidence, Found, NoneRestricted
from synth.search.general.listing import Listing
from synth.search.question import Question
from synth.search.restricted.cheapest import cheapest, least_prices
from synth.search.restricted.conflict import as_reported, minimal_conflict, say_conflict
from synth.search.restricted.game_pins import GameConstraint, allowed_moves, game_constraints_in

_find_evidence = deferred("synth.search.table:find_evidence")


def by_fewer_moves(question: Question) -> Evidence:
    """Find a table that obeys the constraints, or the fewest of them that rule one out."""
    whole = question.listing.in_order
    constraints = game_constraints_in(question)
    near = question.restrictions.near
    if near is not None and not whole.cover.is_matching:
        raise SynthError(
            "--near needs a game that is a matching, in which each move has one sight, "
            "and no answer to a sight is right in two situations"
        )

    def narrowed(some: list[GameConstraint]) -> Listing:
        allowed = allowed_moves(whole, [each.demand for each in some])
        return whole.part(np.arange(whole.cover.situations), allowed)[0]

    def decide(some: list[GameConstraint]) -> Evidence:
        evidence: Evidence = _find_evidence(question.on_part(narrowed(some)))
        return evidence

    demands = [each.demand for each in constraints]
    evidence = decide(constraints)
    if isinstance(evidence, Found):
        assert isinstance(evidence.strategy, GameStrategy)
        # The symmetries of the pinned game need not be the game's own.
        table = replace(evidence.strategy, symmetries=())
        if near is None:
            meets = ObeyingMoves(table.form(), table.moves, demands)
            return Found(engine=evidence.engine, strategy=table, meets=meets)
        table, prices = _nearest(narrowed(constraints), near.moves, question.watch)
        meets = ObeyingMoves(table.form(), table.moves, demands, near=near.moves, prices=prices)
        return Found(engine="ortools", strategy=table, meets=meets)

    unpinned = decide([]) if constraints else evidence
    if isinstance(unpinned, Certified):
        return unpinned
    conflict = minimal_conflict([], constraints, lambda some: isinstance(decide(some), Certified))
    refuted = decide(conflict)
    assert isinstance(refuted, Certified)
    argument = RefutedPins(
        [each.demand for each in conflict], refuted.certificate.to_json(), refuted.attachments
    )
    return NoneRestricted(
        engine=refuted.engine,
        argument=argument,
        conflict=as_reported(conflict),
        notes=say_conflict(conflict, None),
    )


def _nearest(
    listing: Listing, given: Mapping[Value, Value], watch: Watch
) -> tuple[GameStrategy, dict[Value, int]]:
    """Change the fewest rows, by a cheapest flow. Also give the prices of the sights that prove it."""
    cover = listing.cover
    views = np.flatnonzero(cover.usable[cover.view_move])
    moves = cover.view_move[views]
    rows = cover.move_situation[moves]
    sights = cover.view_sight[views]
    old = dict(given.items())
    costs = np.array(
        [(each not in old or old[each] != move) for each, move in listing.pairs(moves)]
    )
    room = np.full(cover.sights, cover.guesses)
    taken = in_child(_cheapest, (rows, sights, costs, room), watch)

    # No row may gain by moving to another sight. There is one edge taken for each row, in order.
    own = np.flatnonzero(taken)[rows]
    gains = costs[own].astype(int) - costs
    prices = least_prices(cover.sights, sights[own], sights, gains, watch)
    guesses = np.zeros(len(cover.guess_sight), bool)
    guesses[cover.right_guess[cover.right_view.searchsorted(views[taken])]] = True
    price_of = {listing.sights[sight]: int(prices[sight]) for sight in np.flatnonzero(prices)}
    return listing.strategy(guesses, moves[taken]), price_of


def _cheapest(rows: Array, sights: Array, costs: Array, room: Array, watch: Watch) -> Array:
    watch.tick("changing the fewest rows")
    taken = cheapest(rows, sights, costs, room)
    assert taken is not None
    return taken
