"""Strategies that are code and not tables: the constructions, and a user's own."""

import inspect
import sys
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from math import factorial, prod
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from synth.check.findings import FaultError, listing
from synth.errors import SynthError
from synth.files.game_source import run_file
from synth.hands import DOWN, Display, Situation, as_order
from synth.model.orders import capacity_of
from synth.model.procedure import Procedure
from synth.model.ranking import Array
from synth.model.rule import HidingRule, HidingRuleText, Step
from synth.model.strategy import Spell
from synth.runtime.child import in_children
from synth.runtime.machine import cores
from synth.runtime.watch import Watch
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import Conventions
from synth.trick import Trick
from synth.words import as_integer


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
        first, *then = (Step(list(range(1, k + 1)), _candidates(trick.deck, k)) for k in sizes)
        return cls(trick, HidingRuleText("sum", first.places, then))

    def __post_init__(self) -> None:
        super().__post_init__()
        trick, sizes = self.trick, range(self.trick.hand, self.trick.shown, -1)
        room = capacity_of(trick, trick.shown) // trick.secret
        decks = range(trick.hand, min(trick.hand * (room + 1), 2**62))
        self.reach = (
            trick.hand
            - 1
            + bisect_right(decks, room, key=lambda deck: prod(_candidates(deck, k) for k in sizes))
        )


def _candidates(deck: int, size: int) -> int:
    return -((size - 1 - deck) // size)


class UserStrategy(Procedure):
    """A user's `file.py:object`."""

    kind = "own"

    def __init__(
        self, name: str, trick: Trick, parts: Sequence[str] = ("encode", "decode")
    ) -> None:
        trick.require_within("face_down" if trick.face_down else "hide", name)
        self.name, self.trick = name, trick
        file, _, self.attribute = name.rpartition(":")
        self.path, self._turn = Path(file), Lock()
        if not self.path.is_file():
            raise SynthError(f"cannot read {file}: there is no such file")
        self._parts = {part: self._load(part) for part in parts}

    def _load(self, part: str) -> Callable[[list[Any]], Any]:
        try:
            with redirect_stdout(sys.stderr):
                player = getattr(run_file(self.path, f"synth_strategy.{part}"), self.attribute)
                if inspect.isclass(player) or not hasattr(player, part):
                    sizes = (self.trick.deck, self.trick.hand)
                    player = player(*sizes[: len(inspect.signature(player).parameters)])
            return getattr(player, part)  # type: ignore[no-any-return]
        except (Exception, SystemExit) as error:
            raise SynthError(
                f"cannot load {self.name}, which needs encode(hand) and decode(show): "
                f"{type(error).__name__}: {error}"
            ) from None

    def _call(self, part: Callable[[list[Any]], Any], cards: Sequence[Array], length: int) -> Array:
        answers, rows = [], np.array(cards).T.tolist()
        with self._turn, redirect_stdout(sys.stderr):
            for given in rows:
                try:
                    answer = part(
                        [None if card == DOWN else card for card in given]
                        if DOWN in given
                        else given.copy()
                    )
                    answer = list(answer) if hasattr(answer, "__iter__") else [answer]
                    if len(answer) != length:
                        raise ValueError(f"expected {length} of the cards, but got {answer}")
                    for card in answer:
                        answers.append(
                            card
                            if type(card) is int
                            else DOWN
                            if card is None
                            else as_integer(card, "a card")
                        )
                except (Exception, SystemExit) as error:
                    message = (
                        f"{self.name} fails on {listing(given)}: {type(error).__name__}: {error}"
                    )
                    raise FaultError("error", message, cards=given) from None
        fits = min(answers) > -(2**62) and max(answers) < 2**62
        return np.array(answers, np.int64 if fits else object).reshape(-1, length).T

    def encode_all(self, hands: Sequence[Array]) -> list[Array]:
        show = self._call(self._parts["encode"], hands, self.trick.shown)
        return [*show, *show * 0] if self.trick.face_down else list(show)

    def decode_all(self, shows: Sequence[Array]) -> Array:
        return np.asarray(self._call(self._parts["decode"], shows[: self.trick.shown], 1)[0])

    def apart(self, part: str, cards: Array, watch: Watch) -> Array:
        """`encode_all` or `decode_all` in new processes, which hold nothing of the other part."""
        shares = np.array_split(cards, min(cores(), 1 + cards.shape[1] // 100_000), axis=1)
        jobs = [(self.name, self.trick, part, share) for share in shares]
        return np.hstack(in_children(_play_part, jobs, watch))

    def size(self) -> int:
        return self.path.stat().st_size


def _play_part(name: str, trick: Trick, part: str, cards: Array, watch: Watch) -> Array:
    player, played = UserStrategy(name, trick, [part]), []
    for start in range(0, cards.shape[1], 1 << 14):
        watch.tick(f"running {part}", start, cards.shape[1])
        block = list(cards[:, start : start + (1 << 14)])
        played.append(
            np.array(player.encode_all(block) if part == "encode" else [player.decode_all(block)])
        )
    answers = np.hstack(played)
    return answers.astype(np.int16) if np.abs(answers).max() < 2**15 else answers
