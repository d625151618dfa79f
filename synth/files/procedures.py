"""Strategies that are code and not tables: the constructions, and a user's own."""

import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from math import factorial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from synth.check.findings import FaultError
from synth.errors import SynthError
from synth.files.game_source import run_file
from synth.hands import DOWN
from synth.model.procedure import Procedure
from synth.model.ranking import Array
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

    def working(self, command: str, cards: Sequence[int], spell: Callable[..., str]) -> list[str]:
        rule = self.construction
        return (rule.explain_encode if command == "encode" else rule.explain_decode)(cards, spell)

    def size(self) -> int:
        parts = (self.construction.encode, self.construction.decode)
        helpers = [
            getattr(self.construction, n, None)
            for n in ("_split", "_steps", "_read", "_rank_and_suit")
        ]
        return sum(len(inspect.getsource(part)) for part in (*parts, *filter(None, helpers)))


class UserStrategy(Procedure):
    """A user's `file.py:object`."""

    kind = "own"

    def __init__(self, name: str, trick: Trick) -> None:
        trick.require_within("face_down" if trick.face_down else "hide", name)
        self.name, self.trick = name, trick
        file, _, self.attribute = name.rpartition(":")
        self.path, self._turn = Path(file), Lock()
        if not self.path.is_file():
            raise SynthError(f"cannot read {file}: there is no such file")
        # Each gets a copy of the module, so that no variable can carry the card across.
        self._encode, self._decode = self._load("encode"), self._load("decode")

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
        answers = []
        with self._turn, redirect_stdout(sys.stderr):
            for given in np.array(cards).T.tolist():
                try:
                    answer = part([None if card == DOWN else card for card in given])
                    answer = list(answer) if hasattr(answer, "__iter__") else [answer]
                    if len(answer) != length:
                        raise ValueError(f"expected {length} of the cards, but got {answer}")
                    answers.append(
                        [
                            c if type(c) is int else DOWN if c is None else as_integer(c, "a card")
                            for c in answer
                        ]
                    )
                except (Exception, SystemExit) as error:
                    message = f"{self.name} fails on {given}: {type(error).__name__}: {error}"
                    raise FaultError("error", message, cards=given) from None
        return np.array(answers).T

    def encode_all(self, hands: Sequence[Array]) -> list[Array]:
        show = self._call(self._encode, hands, self.trick.shown)
        return [*show, *show * 0] if self.trick.face_down else list(show)

    def decode_all(self, shows: Sequence[Array]) -> Array:
        return np.asarray(self._call(self._decode, shows[: self.trick.shown], 1)[0])

    def size(self) -> int:
        return self.path.stat().st_size
