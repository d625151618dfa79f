"""Check the evidence about any Game, from its own rules alone.

There are four kinds. A strategy is played in every situation, by `reference.play`. A DRAT proof must
refute the formula that `game_formula` rebuilds. The count of a crowd, and bounds on parts, go to the
referee's `crowds` and `parts`.
This module reads the evidence, refuses work that is too large, and puts the faults into words.
"""

import contextlib
import functools
from collections.abc import Callable, Collection, Mapping
from typing import Any

from synth.check import bare_orders
from synth.check.core.drat.proofs import Clauses, check_drat
from synth.check.core.games import reference
from synth.check.core.games.crowds import check_crowd, crowd_in, needs_of
from synth.check.core.games.formulas import game_formula
from synth.check.core.games.moves import usable_moves
from synth.check.core.games.parts import check_parts, has_parts
from synth.check.findings import Checked, FaultError
from synth.check.hints import hints_for
from synth.reading import InvalidError, only, require
from synth.rules.card_game import DealtGame
from synth.rules.game import Game, Value
from synth.rules.guard import GuardedGame, playing_rules, require_room
from synth.rules.guard.templates import require_listable
from synth.rules.values import text_of
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.words import roughly

BYTES_A_VIEW = 500
"""Roughly what one sight of one move adds to a formula, and to the check of its proof."""


def _raise_fault(outcome: reference.Fault | tuple[int, int]) -> tuple[int, int]:
    """Raise the fault that the reference checker found. If it found none, pass on its counts."""
    if not isinstance(outcome, reference.Fault):
        return outcome
    texts = [f"{text_of(value):.200}" for value in outcome.values]
    details = {} if outcome.kind == "guesses" else {"situation": texts[0]}
    raise FaultError(outcome.kind, outcome.complaint.format(*texts), **details)


def check_moves(
    game: Game,
    moves: Mapping[Value, Value],
    answers: Mapping[Value, Collection[Value]],
    partial: bool,
    watch: Watch,
) -> Checked:
    """Play a strategy in every situation. Only a `partial` one may lack a move for some."""
    if isinstance(game, DealtGame):
        require_listable(game, watch)
    require_room(game, watch, only=moves, one_move=True)
    watch.tick("playing every situation")
    with playing_rules(watch):
        if bare_orders.applies_to(game):
            moves = bare_orders.with_hidden_cards(game, moves, answers)
        outcome = reference.play(game, moves, answers, partial)
    served, situations = _raise_fault(outcome)
    return Checked("exhaustive", served, situations)


def check_refutation(
    game: Game, certificate: Any, read: Callable[[str], bytes], watch: Watch
) -> list[str]:
    """Check any refutation by the game's own rules, and return what had to be left unchecked."""
    if has_parts(certificate):
        require_room(game, watch)
        with playing_rules(watch):
            situations = [moves for _, moves in usable_moves(game, game.situations())]
        check_parts(situations, game.guesses, certificate, watch.tick)
        return []
    if "drat" not in certificate:
        _check_crowd(game, certificate, watch)
        return []
    only(certificate, "trick game claim general cnf drat")
    refutes = certificate["claim"] == "impossible" and certificate.get("general") is True
    require(refutes, "claim", "the claim has no evidence")
    cnf = read(certificate["cnf"]) if "cnf" in certificate else None
    return _check_proof(game, cnf, read(certificate["drat"]), watch)


def _check_crowd(game: Game, certificate: Any, watch: Watch) -> None:
    """Check that the listed situations need more guesses than they can get."""
    crowd = crowd_in(certificate)
    require_room(game, watch, only=set(crowd))
    watch.tick("counting the violator")
    with playing_rules(watch):
        if strangers := set(crowd).difference(game.situations()):
            text = f"{text_of(strangers.pop()):.200}"
            raise FaultError("violator", f"{text} is no situation of the game", situation=text)
        needs = needs_of(game, crowd)
    check_crowd(crowd, needs, game.guesses, certificate["violator"])


def _check_proof(game: Game, cnf: bytes | None, proof: bytes, watch: Watch) -> list[str]:
    """Check that a DRAT proof refutes the game's formula, or that of an easier game."""

    hints = functools.partial(hints_for, watch=watch)

    def against(rules: Game) -> list[str]:
        formula = _formula_of(rules, watch)
        return check_drat(formula, cnf, proof, watch.tick, hints)

    require_room(game, watch)
    if not bare_orders.applies_to(game):
        return against(game)
    easier = bare_orders.EasierTrick(game)
    try:
        unchecked = against(game)
    except InvalidError as error:
        fault, *_ = error.args
        if cnf is not None and fault != "formula":  # The proof is about this game, and is wrong.
            raise
        return against(easier)
    if unchecked:  # A proof about the easier game may look as if it needed more than propagation.
        with contextlib.suppress(InvalidError):
            return against(easier)
    return unchecked


def _formula_of(game: Game, watch: Watch) -> Clauses:
    """Build the formula, with the game's values in sorted order, which fixes its numbering."""
    guarded = GuardedGame(game, watch)
    if guarded.size:
        views = guarded.size.situations * guarded.size.moves * guarded.size.sights
        require_memory(BYTES_A_VIEW * views, f"a formula of {roughly(views)} terms")
    guarded.sorted()
    with playing_rules(watch):
        return game_formula(guarded)
