"""The constructions of `strategies`, as strategies for a trick."""

import inspect
from bisect import bisect_right
from collections.abc import Sequence
from math import factorial, prod
from typing import Any

import numpy as np

from synth.errors import SynthError
from synth.hands import Display, Situation, as_order
from synth.model.orders import capacity_of
from synth.model.procedure import Procedure
from synth.model.ranking import Array
from synth.model.rule import HidingRule, HidingRuleText, Step, fewest_candidates
from synth.model.strategy import Spell
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import Conventions
from synth.trick import Trick


class KnownStrategy(Procedure):
    """One of the constructions in `strategies`."""

    kind = "construction"

    def __init__(self, name: str, trick: Trick, conventions: Conventions) -> None:
        self.name, self.trick, face_down = name, trick, name in FACE_DOWN
        if face_down and not trick.face_down:
            raise SynthError(f"{name} needs --face-down")
        trick.require_within("face_down rotations" if face_down else "hide", name)
        turns = {"rotations": trick.rotations} if face_down else {}
        try:
            self.construction = CONSTRUCTIONS[name](trick.deck, trick.hand, conventions, **turns)
        except ValueError as error:
            raise SynthError(str(error)) from None
        self.reach = self.construction.reach
        # The narrowest integers that hold every sum and every order's number.
        largest = trick.hand * max(trick.deck, self.reach) + 2 * factorial(trick.hand)
        fitting = (kind for kind in (np.int16, np.int32, np.int64) if largest <= np.iinfo(kind).max)
        self.integers: Any = next(fitting, object)
        self.most_played = (
            10**5 if self.integers is object else 25 * 10**9 // trick.hand ** (2 + 2 * face_down)
        )

    def _fit(self, cards: Sequence[Array]) -> list[Array]:
        return [card.astype(self.integers, copy=False) for card in cards]

    def encode_all(self, hands: Sequence[Array]) -> list[Array]:
        return self.construction.encode(self._fit(hands))

    def decode_all(self, shows: Sequence[Array]) -> Array:
        return np.asarray(self.construction.decode(self._fit(shows)))

    def hardest_hands(self) -> list[list[int]]:
        return (
            self.construction.hardest_hands() if self.trick.deck > self.construction.reach else []
        )

    def working(self, given: Situation | Display, spell: Spell) -> list[str]:
        if isinstance(given, Situation):
            return self.construction.explain_encode(given.hand, spell)
        show, turns = zip(*as_order(given), strict=True)
        return self.construction.explain_decode(show + turns * self.trick.face_down, spell)

    def crib(self, spell: Spell) -> list[str]:
        return self.construction.crib(spell)

    def size(self) -> int:
        parts = (self.construction.encode, self.construction.decode)
        helpers = [
            getattr(self.construction, n, None)
            for n in ("_split", "_steps", "_read", "_rank_and_suit")
        ]
        return sum(len(inspect.getsource(part)) for part in (*parts, *filter(None, helpers)))


class RepeatedBerlekamp(HidingRule):
    """Under a variant, `berlekamp` is the rule that makes his choice once for each hidden card."""

    name = "berlekamp"

    @classmethod
    def of(cls, trick: Trick) -> "RepeatedBerlekamp":
        trick.require_within("hidden secret layout rotations guesses", cls.name)
        sizes = range(trick.hand, trick.shown, -1)
        first, *then = (
            Step(list(range(1, k + 1)), fewest_candidates(trick.deck, k)) for k in sizes
        )
        return cls(trick, HidingRuleText("sum", first.places, then))

    def __post_init__(self) -> None:
        super().__post_init__()
        trick, sizes = self.trick, range(self.trick.hand, self.trick.shown, -1)
        room = capacity_of(trick, trick.shown) // trick.secret
        decks = range(trick.hand, min(trick.hand * (room + 1), 2**62))
        self.reach = (
            trick.hand
            - 1
            + bisect_right(
                decks, room, key=lambda deck: prod(fewest_candidates(deck, k) for k in sizes)
            )
        )
