"""A hiding rule as its file states it, and the tricks that it can play.

A hiding rule sorts the hands into classes, and lists the place to hide in each class. Places count
from 1, in the sorted hand. Its family says what the classes are:

- `sum`: the sum of the hand, modulo the length of the list. To hide several cards, it takes one
  step for each, and each step has a list of its own.
- `gaps`: which gap between neighbouring cards is the widest, and which the narrowest.
- `picked`: there are none, since the audience picks the cards to hide.
"""

from typing import Annotated, Literal

import msgspec

from synth.errors import SynthError, TooLargeError
from synth.rules.support import known
from synth.rules.trick import Trick

LARGEST_DECK = 50_000
LARGEST_HAND = 20
OPTIONS = known("hide", "secret", "hidden", "layout", "rotations", "chooser", "guesses")

Family = Literal["sum", "gaps", "picked"]
Places = Annotated[list[int], msgspec.Meta(max_length=LARGEST_HAND**2)]


class HidingStep(msgspec.Struct, forbid_unknown_fields=True):
    """Hide one more card, by the sum of those left. It then has at most so many candidates."""

    places: Places
    candidates: Annotated[int, msgspec.Meta(ge=1, le=LARGEST_DECK)]


class HidingRuleText(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """`places` hides the first card, and `then` has a step for each further one."""

    family: Family
    places: Places
    then: list[HidingStep] = []

    @property
    def steps(self) -> list[list[int]]:
        """The list of places for each card that the assistant hides."""
        later = [step.places for step in self.then]
        return later if self.family == "picked" else [self.places, *later]


def require_playable(trick: Trick, who: str) -> None:
    """Refuse the variants that no hiding rule plays."""
    trick.require_within(OPTIONS, who)
    if not trick.hidden:
        raise SynthError(f"{who} is not supported with --hidden 0, which leaves nothing to hide")
    if trick.hide and (trick.hidden > 1 or trick.chooser == "audience"):
        raise SynthError(f"{who} takes --hide only where the assistant hides one card")


def require_well_formed(text: HidingRuleText, trick: Trick) -> None:
    """Refuse a text that makes no sense for this trick. Whether it wins is for the checker."""
    require_playable(trick, "a rule")
    if trick.deck > LARGEST_DECK or trick.hand > LARGEST_HAND:
        raise TooLargeError(
            f"too large: a rule takes at most {LARGEST_DECK:,} cards and a hand of {LARGEST_HAND}"
        )
    picked = trick.chooser == "audience"
    if picked != (text.family == "picked") or (picked and (text.places or text.then)):
        raise SynthError("the family picked has no places, and goes with --chooser audience alone")
    if picked:
        return
    if len(text.steps) != trick.hidden or (text.then and text.family != "sum"):
        raise SynthError("a rule has one step for each hidden card, and only sums can take several")
    for already_hidden, places in enumerate(text.steps):
        size = trick.hand - already_hidden
        if not places or not all(1 <= place <= size for place in places):
            raise SynthError(f"a rule's places run from 1 to {size}")
    if text.family == "gaps" and len(text.places) != trick.hand**2:
        raise SynthError(f"a rule on gaps lists {trick.hand**2} places, not {len(text.places)}")
