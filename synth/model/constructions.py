"""The constructions of `strategies`, as strategies for a trick."""

import inspect
from bisect import bisect_right
from collections.abc import Sequence
from math import factorial, prod
from typing import Any

import numpy as np

from synth.check import forms
from synth.errors import SynthError
from synth.model.hiding_rules.rule import HidingRule, HidingRuleText, HidingStep, fewest_candidates
from synth.model.hiding_rules.text import require_playable
from synth.model.orders import capacity_of
from synth.model.procedure import Procedure
from synth.model.ranking import Array
from synth.model.strategy import Spell
from synth.rules.hands import Answer, Cards, Display, Situation, as_order
from synth.rules.support import known
from synth.rules.trick import Trick
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import Conventions
from synth.strategies.construction import Construction, Crib


class KnownStrategy(Procedure):
    """One of the constructions in `strategies`, by its name."""

    def __init__(self, name: str, trick: Trick, conventions: Conventions) -> None:
        self.name = name
        self.trick = trick
        self.construction = _construction(name, trick, conventions)
        self.reach = self.construction.reach
        # The integers must hold every sum of cards, and every order's number.
        largest = trick.hand * max(trick.deck, self.reach) + 2 * factorial(trick.hand)
        self._integers = _narrowest_integers(largest)

    def _fit(self, cards: Sequence[Array]) -> list[Array]:
        return [card.astype(self._integers, copy=False) for card in cards]

    def encode_all(self, hands: Sequence[Array]) -> list[Array]:
        return self.construction.encode(self._fit(hands))

    def decode_all(self, shows: Sequence[Array]) -> Array:
        return np.asarray(self.construction.decode(self._fit(shows)))

    # A construction plays plain integers too, and much faster than a block of one.

    def _encode_one(self, hand: Cards) -> list[int]:
        return [int(card) for card in self.construction.encode(list(hand))]

    def _cards_named(self, laid: Sequence[int]) -> list[int]:
        return list(np.ravel(self.construction.decode(list(laid))).tolist())

    def _answers_among(self, named: list[int], show: Sequence[int]) -> tuple[Answer, ...]:
        if objection := self.construction.objection_to(show):
            raise SynthError(f"no hand gives that display: {objection}")
        return super()._answers_among(named, show)

    def form(self) -> forms.Construction:
        reach = self.construction.reach
        hardest = self.construction.hardest_hands() if self.trick.deck > reach else []
        places = self.construction.places_by_sum
        return forms.Construction(
            self.trick, self.name, reach, hardest, places, self.encode_all, self.decode_all
        )

    def working(
        self, given: Situation | Display, spell: Spell, display: Display | None = None
    ) -> list[str]:
        if isinstance(given, Situation):
            laid = self._laid(display) if display else None
            return self.construction.explain_encode(given.hand, spell, laid)
        self.guesses(given)  # Refuse a display that no hand gives.
        return self.construction.explain_decode(self._laid(given), spell)

    def _laid(self, display: Display) -> Sequence[int]:
        """Return a display as the construction takes it."""
        show, turns = zip(*as_order(display), strict=True)
        return show + turns if self.trick.face_down else show

    def working_of_fault(self, hand: list[int], spell: Spell) -> list[str]:
        return self.working(Situation(tuple(hand)), spell)

    def crib_sections(self, spell: Spell) -> Crib:
        return self.construction.crib_sections(spell)

    def size(self) -> int:
        """Return the length of the source of its encoder and decoder, with their helpers."""
        names = ("encode", "decode", "_split", "_steps", "_read", "_rank_and_suit")
        construction = self.construction
        methods = [getattr(construction, name) for name in names if hasattr(construction, name)]
        return sum(len(inspect.getsource(method)) for method in methods)


def _construction(name: str, trick: Trick, conventions: Conventions) -> Construction:
    """Set up the named construction for a trick, or say why it cannot play that one."""
    options = {}
    if name in FACE_DOWN:
        if not trick.face_down:
            raise SynthError(f"{name} needs --face-down")
        trick.require_within(known("face_down", "rotations"), name)
        options["rotations"] = trick.rotations
    else:
        trick.require_within(known("hide"), name)
    try:
        return CONSTRUCTIONS[name](trick.deck, trick.hand, conventions, **options)
    except ValueError as error:
        raise SynthError(str(error)) from None


def _narrowest_integers(largest: int) -> Any:
    """Return the narrowest of NumPy's types that holds this number. Narrower ones play faster."""
    for integers in (np.int16, np.int32, np.int64):
        if largest <= np.iinfo(integers).max:
            return integers
    return object


class RepeatedBerlekamp(HidingRule):
    """Under a variant, `berlekamp` is the hiding rule that makes his choice once for each hidden card."""

    name = "berlekamp"

    @classmethod
    def of(cls, trick: Trick) -> "RepeatedBerlekamp":
        """Return the hiding rule for this trick: from k cards, hide the place (their sum) mod k."""
        trick.require_within(known("hidden", "secret", "layout", "rotations", "guesses"), cls.name)
        require_playable(trick, cls.name)
        steps = []
        for size in range(trick.hand, trick.shown, -1):
            steps.append(HidingStep(list(range(1, size + 1)), fewest_candidates(trick.deck, size)))
        return cls(trick, HidingRuleText("sum", steps[0].places, steps[1:]))

    def __post_init__(self) -> None:
        super().__post_init__()
        self.reach = _reach_of_berlekamp(self.trick)


def _reach_of_berlekamp(trick: Trick) -> int:
    """Return the largest deck on which the shown cards have an order for every candidate."""
    room = capacity_of(trick, trick.shown) // trick.secret

    def candidates(deck: int) -> int:
        sizes = range(trick.hand, trick.shown, -1)
        return prod(fewest_candidates(deck, size) for size in sizes)

    decks = range(trick.hand, min(trick.hand * (room + 1), 2**62))
    return trick.hand - 1 + bisect_right(decks, room, key=candidates)
