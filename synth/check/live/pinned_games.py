"""Check what is claimed about the strategies of any game under pins, a symmetry or `--near`.

Under `--near`, a move *costs* 1 unless it is the given strategy's. Let each sight have a price that is
not negative, and let each situation *pay* the least, over its usable moves, of the cost and the
prices of the move's sights.

Theorem (weak duality). Take some situations, no two of which are helped by one guess. Every strategy
costs at least what those pay, less the price of each sight once for each of its guesses.

Proof. The move of each of them comes to at least what it pays, and it uses up a guess at each sight.
"""

import copy
from dataclasses import replace
from typing import Any

from synth.check import forms
from synth.check.core.claims import Claim
from synth.check.core.games.moves import helping_guesses, usable_moves
from synth.check.core.games.narrowing import NarrowedSubject
from synth.check.core.games.subjects import CardSubject
from synth.check.core.proofs import check_evidence
from synth.check.core.subjects import Subject
from synth.reading import require
from synth.rules.card_game import SomeSituations
from synth.rules.mistakes import brief
from synth.rules.narrowed import NarrowedGame
from synth.rules.symmetry import relabelled
from synth.rules.values import integers_in


def check_obeying(claim: Claim, subject: Subject, table: forms.ObeyingMoves, context: Any) -> Claim:
    """See that a strategy, which has this claim, obeys its demands. Count the rows that it changes."""
    rules = subject.as_game(context)
    with context.running_code():
        for demand in table.demands:
            is_obeyed = demand.allows(rules, table.moves[demand.situation])
            complaint = f"the strategy ignores a constraint on {brief(demand.situation)}"
            require(is_obeyed, "constraint", complaint)
        if table.is_cyclic:
            rows = set(table.moves.items())
            shift = {each: rules.symmetry(each) for each in integers_in(rows)}
            commutes = all(relabelled(row, shift) in rows for row in rows)
            require(commutes, "symmetry", "the table does not commute with the game's symmetry")
    if table.near is None:
        return claim
    kept = set(table.near.items())
    changed = sum(row not in kept for row in table.moves.items())
    require(min(table.prices.values(), default=0) >= 0, "prices", "a price is negative")
    require(all(each in table.moves for each in table.payers), "prices", "a payer is no situation")
    paid = 0
    helping: set[Any] = set()
    with context.playing(rules, only=table.payers) as whole:
        game = NarrowedGame(whole, demands=table.demands)
        for situation, moves in usable_moves(game, table.payers):
            own = helping_guesses(moves)
            require(helping.isdisjoint(own), "prices", "a guess helps two situations")
            helping |= own
            paid += min(
                ((situation, move) not in kept) + sum(table.prices.get(each, 0) for each in sights)
                for move, sights in moves.items()
            )
    least = paid - game.guesses * sum(table.prices.values())
    require(least >= changed, "prices", "the prices do not show that no fewer changes will do")
    return claim._replace(changed=changed)


def check_refuted_pins(subject: Subject, argument: forms.RefutedPins, context: Any) -> Claim:
    """Check a certificate that the game is impossible once the demands have struck out some moves."""
    refuted = _named_situations(subject, argument) if argument.is_local else subject
    narrowed = NarrowedSubject(refuted, demands=argument.demands)
    context = replace(context, unsaved=argument.attachments, asked=None)
    claim = check_evidence(narrowed, argument.certificate, context)
    require(claim.verdict == "impossible", "claim", "the certificate refutes nothing")
    hands = claim.hands
    if isinstance(subject, CardSubject):  # The certificate may have counted only the named ones.
        hands = subject.templates.count_situations(subject.deck)
    return subject.claim("impossible", hands=hands, unchecked=claim.unchecked)


def _named_situations(subject: Subject, argument: forms.RefutedPins) -> Subject:
    """Cut a card game down to the situations of the demands. A strategy for it would serve those too."""
    assert isinstance(subject, CardSubject)
    part = copy.copy(subject)
    part.game = SomeSituations(subject.game, [demand.situation for demand in argument.demands])
    return part
