"""Check what is claimed about strategies under restrictions, such as pins or a symmetry."""

from synth.check import forms
from synth.check.core.claims import Claim
from synth.check.core.subjects import Subject
from synth.check.core.tricks.recount import obeys
from synth.check.core.tricks.rules import TrickRules
from synth.check.live.prices import count_changes, least_cost
from synth.errors import FaultError
from synth.reading import require
from synth.rules.hands import as_order
from synth.rules.support import ONE_ROW_A_DISPLAY
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.words import listing, on_the_word_of


def check_restrictions(claim: Claim, table: forms.Restricted, watch: Watch) -> Claim:
    """See that a strategy, which has this claim, obeys its constraints. Count the rows that it changes."""
    trick = table.table.trick
    rules = TrickRules(trick.to_dict())
    for row in table.demands:
        is_obeyed = obeys(rules, row, as_order(table.encode(row.situation)))
        require(
            is_obeyed,
            "constraint",
            f"the strategy ignores a constraint on {listing(row.situation.hand)}",
        )
    if table.near is None:
        return claim
    trick.require_within(ONE_ROW_A_DISPLAY, "--near")
    claim = claim._replace(changed=count_changes(trick, table.near, table.rows_of))
    if table.prices is not None:
        cost_of_one_change_fewer = ((claim.changed or 0) - 1) * table.prices.change
        if (
            least_cost(trick, table.demands, table.near, table.prices, watch)
            > cost_of_one_change_fewer
        ):
            return claim
    return claim._replace(unchecked=[on_the_word_of(table.engine, "no fewer will do")])


def check_none_restricted(
    subject: Subject, argument: forms.NoRestrictedStrategy, watch: Watch
) -> Claim:
    """Go over an argument that no strategy meets the restrictions."""
    match argument:
        case forms.FixedHand(hand, pick, shift):
            check_fixed_hand(Trick(**subject.rules.given), hand, pick, shift)
        case forms.PricedConflict(rows, prices, engine):
            trick = Trick(**subject.rules.given)
            trick.require_within(ONE_ROW_A_DISPLAY, "this kind of check")
            if prices is None or least_cost(trick, rows, None, prices, watch) <= 0:
                return subject.claim(
                    "impossible", unchecked=[on_the_word_of(engine, "none exists")]
                )
        case forms.SolversWord(engine, claim):
            return subject.claim("impossible", unchecked=[on_the_word_of(engine, claim)])
    return subject.claim("impossible")


def check_fixed_hand(trick: Trick, hand: list[int], pick: list[int], shift: int) -> None:
    """Check that a shift fixes this situation, which then can have no move in a cyclic strategy.

    Its display would have to be fixed too. But in a row, the shift changes the first card shown.
    """

    def is_fixed(cards: list[int]) -> bool:
        return sorted((card + shift) % trick.deck for card in cards) == cards

    can_be_drawn = len(hand) == trick.hand and max(map(hand.count, hand)) <= trick.copies
    cards_picked = trick.hidden if trick.chooser == "audience" else 0
    is_situation = can_be_drawn and len(pick) == cards_picked
    moves_displays = (
        not (trick.hide or trick.jokers or trick.face_down)
        and trick.layout in ("row", "inline")
        and 0 < shift < trick.deck
    )
    if not (is_situation and is_fixed(hand) and is_fixed(pick) and moves_displays):
        message = f"adding {shift} proves nothing about the hand {listing(hand)}"
        raise FaultError("violator", message)
