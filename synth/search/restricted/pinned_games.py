"""Solve any game under pins and forbidden rows, and one that is a matching under `--near`.

A pinned game is just a game with fewer moves, so the general methods decide it. A card game
may be too large to list, so `search/cards/pinned.py` is tried first.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from synth.check.forms import ObeyingMoves, RefutedPins
from synth.errors import SynthError
from synth.model.ranking import Array
from synth.model.strategy import GameStrategy
from synth.rules.card_game import DealtGame
from synth.rules.game import Value
from synth.rules.narrowed import MoveDemand
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.search.cards.pinned import by_obeying_table
from synth.search.cards.sizes import refuse_a_giant
from synth.search.evidence import Certified, Evidence, Found, NoneRestricted, refutation_in
from synth.search.general.listing import Listing
from synth.search.question import Question
from synth.search.restricted.cheapest import cheapest, least_prices
from synth.search.restricted.conflict import as_reported, minimal_conflict, say_conflict
from synth.search.restricted.game_pins import (
    GameConstraint,
    allowed_moves,
    game_constraints_in,
    listing_among,
)

_find_evidence = deferred("synth.search.table:find_evidence")


def by_fewer_moves(question: Question) -> Evidence:
    """Find a table that obeys the constraints, or the fewest of them that rule one out."""
    constraints = game_constraints_in(question)
    pinned = _PinnedGame(question)
    near = question.restrictions.near
    if near is not None and not pinned.whole.cover.is_matching:
        raise SynthError(
            "--near needs a game that is a matching, in which each move has one sight, "
            "and no answer to a sight is right in two situations"
        )

    demands = _demands_of(constraints)
    evidence = pinned.decide(demands)
    if isinstance(evidence, Found):
        table = evidence.strategy
        assert isinstance(table, GameStrategy)
        if near is None:
            meets = ObeyingMoves(table.form(), table.moves, demands)
            return Found(engine=evidence.engine, strategy=table, meets=meets)
        return _nearest(_narrowed(pinned.whole, demands), demands, near.moves, question.watch)

    unpinned = pinned.decide([]) if constraints else evidence
    if isinstance(unpinned, Certified):
        return unpinned
    conflict = minimal_conflict(
        [], constraints, lambda some: isinstance(pinned.decide(_demands_of(some)), Certified)
    )
    demands = _demands_of(conflict)
    local = pinned.refute_locally(demands)
    refuted = local or pinned.decide(demands)
    assert isinstance(refuted, Certified)
    certificate = refuted.certificate.to_json()
    return NoneRestricted(
        engine=refuted.engine,
        argument=RefutedPins(demands, certificate, refuted.attachments, is_local=bool(local)),
        conflict=as_reported(conflict),
        notes=say_conflict(conflict, None),
    )


def _demands_of(constraints: Sequence[GameConstraint]) -> list[MoveDemand]:
    return [constraint.demand for constraint in constraints]


def _narrowed(listing: Listing, demands: Sequence[MoveDemand]) -> Listing:
    return listing.part(np.arange(listing.cover.situations), allowed_moves(listing, demands))[0]


class _PinnedGame:
    """Decides one game under any demands. A card game is listed only if nothing else settles it."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.has_templates = isinstance(question.game, DealtGame)

    @cached_property
    def whole(self) -> Listing:
        if self.has_templates:
            refuse_a_giant(self.question)
        return self.question.listing.in_order

    def decide(self, demands: Sequence[MoveDemand]) -> Evidence:
        if self.has_templates:
            unlisted = self.refute_locally(demands) or by_obeying_table(self.question, demands)
            if unlisted:
                return unlisted
        evidence = self._decide_listed(self.whole, demands)
        if isinstance(evidence, Found):
            assert isinstance(evidence.strategy, GameStrategy)
            # The symmetries of the pinned game need not be the game's own.
            return replace(evidence, strategy=replace(evidence.strategy, symmetries=()))
        return evidence

    def refute_locally(self, demands: Sequence[MoveDemand]) -> Certified | None:
        """See whether the situations of a card game that the demands name clash among themselves."""
        if not (self.has_templates and demands):
            return None
        named = listing_among(self.question, [demand.situation for demand in demands])
        return refutation_in(self._decide_listed(named.in_order, demands))

    def _decide_listed(self, listing: Listing, demands: Sequence[MoveDemand]) -> Evidence:
        evidence: Evidence = _find_evidence(self.question.on_part(_narrowed(listing, demands)))
        return evidence


def _nearest(
    listing: Listing, demands: Sequence[MoveDemand], given: Mapping[Value, Value], watch: Watch
) -> Found:
    """Change the fewest rows, by a cheapest flow. Also give the prices of the sights that prove it."""
    cover = listing.cover
    views = np.flatnonzero(cover.usable[cover.view_move])
    moves = cover.view_move[views]
    rows = cover.move_situation[moves]
    sights = cover.view_sight[views]
    costs = listing.move_value[moves] != _given_moves(listing, given)[rows]
    room = np.full(cover.sights, cover.guesses)
    taken = in_child(_cheapest, (rows, sights, costs, room), watch)

    # No row may gain by moving to another sight. There is one edge taken for each row, in order.
    own = np.flatnonzero(taken)[rows]
    gains = costs[own].astype(int) - costs
    prices = least_prices(cover.sights, sights[own], sights, gains, watch)
    guesses = np.zeros(len(cover.guess_sight), bool)
    guesses[cover.right_guess[cover.right_view.searchsorted(views[taken])]] = True
    price_of = {listing.sights[sight]: int(prices[sight]) for sight in np.flatnonzero(prices)}
    paying = np.flatnonzero(costs[taken] + prices[sights[taken]])
    payers = [listing.situations[row] for row in paying.tolist()]
    table = listing.strategy(guesses, moves[taken])
    meets = ObeyingMoves(
        table.form(), table.moves, demands, near=given, prices=price_of, payers=payers
    )
    return Found(engine="ortools", strategy=table, meets=meets)


def _given_moves(listing: Listing, given: Mapping[Value, Value]) -> Array:
    """For each situation, find its given move in `listing.moves`, or else give -1."""
    number_of = {move: number for number, move in enumerate(listing.moves)}
    number_in = {situation: number_of.get(move, -1) for situation, move in given.items()}
    return np.array([number_in.get(situation, -1) for situation in listing.situations])


def _cheapest(rows: Array, sights: Array, costs: Array, room: Array, watch: Watch) -> Array:
    watch.tick("changing the fewest rows")
    taken = cheapest(rows, sights, costs, room)
    assert taken is not None
    return taken
