"""A user's own strategy: `file.py:object`, or such an object in memory."""

import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from synth.check.findings import FaultError, listing
from synth.errors import SynthError
from synth.files.game_source import run_file
from synth.hands import DOWN, Answer, Display, Situation
from synth.model.procedure import Procedure
from synth.model.ranking import Array
from synth.model.strategy import Strategy
from synth.runtime.child import in_children
from synth.runtime.machine import cores
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import as_integer


def own_strategy(source: Any, trick: Trick) -> Strategy:
    """The plain tricks are played in blocks, and any other a situation at a time."""
    plain = trick.is_within("face_down" if trick.face_down else "hide")
    return (UserStrategy if plain else VariantStrategy)(source, trick)


class _Own(Strategy):
    def __init__(
        self, source: Any, trick: Trick, parts: Sequence[str] = ("encode", "decode")
    ) -> None:
        self.source, self.trick, self._turn = source, trick, Lock()
        self.path = Path(source.rpartition(":")[0]) if isinstance(source, str) else None
        self.name = source if self.path else getattr(source, "__name__", type(source).__name__)
        if self.path and not self.path.is_file():
            raise SynthError(f"cannot read {self.path}: there is no such file")
        self._parts = {part: self._load(part) for part in parts}

    def _load(self, part: str) -> Callable[..., Any]:
        try:
            with redirect_stdout(sys.stderr):
                player = self.source
                if self.path:
                    player = getattr(
                        run_file(self.path, f"synth_strategy.{part}"), player.rpartition(":")[2]
                    )
                if inspect.isclass(player) or not hasattr(player, part):
                    names = list(inspect.signature(player).parameters)
                    named = {"trick": self.trick} if "trick" in names else {}
                    sizes = (self.trick.deck, self.trick.hand)[
                        : names.index("trick") if named else len(names)
                    ]
                    player = player(*sizes, **named)
            return getattr(player, part)  # type: ignore[no-any-return]
        except (Exception, SystemExit) as error:
            raise SynthError(
                f"cannot load {self.name}, which needs encode(hand) and decode(show): "
                f"{type(error).__name__}: {error}"
            ) from None

    def _failure(self, given: Sequence[int | None], error: BaseException) -> FaultError:
        message = f"{self.name} fails on {listing(given)}: {type(error).__name__}: {error}"
        return FaultError("error", message, cards=list(given))

    def size(self) -> int:
        return self.path.stat().st_size if self.path else 0


def _listed(cards: Any) -> list[Any]:
    return list(cards) if isinstance(cards, Iterable) else [cards]


class VariantStrategy(_Own):
    """What a variant adds is passed by keyword, and returned beside the cards."""

    kind = "script"

    def _call(
        self, part: str, cards: Sequence[int | None], read: Callable[[Any], Any], **more: Any
    ) -> Any:
        with self._turn, redirect_stdout(sys.stderr):
            try:
                return read(self._parts[part](list(cards), **more))
            except (Exception, SystemExit) as error:
                raise self._failure(cards, error) from None

    def encode(self, situation: Situation) -> Display:
        more: dict[str, Any] = {"pick": list(situation.pick)} if situation.pick else {}
        more |= {"secret": situation.secret} if self.trick.secret > 1 else {}
        return self._call("encode", situation.hand, self._display, **more)  # type: ignore[no-any-return]

    def _display(self, given: Any) -> Display:
        show, turns = (
            given if self.trick.rotations > 1 or isinstance(given, Display) else (given, ())
        )
        show = tuple(None if card is None else as_integer(card, "a card") for card in _listed(show))
        if len(show) != self.trick.places or (self.trick.rotations > 1 and len(turns) != len(show)):
            raise ValueError(f"expected {self.trick.places} of the cards, but got {given}")
        return Display(show, tuple(as_integer(turn, "a turn") for turn in turns))

    def decode(self, display: Display) -> Answer:
        return self.guesses(display)[0]

    def guesses(self, display: Display) -> tuple[Answer, ...]:
        def read(given: Any) -> tuple[Answer, ...]:
            return tuple(map(self._answer, given if self.trick.guesses > 1 else [given]))

        more = {"turns": list(display.turns)} if self.trick.rotations > 1 else {}
        return self._call("decode", display.show, read, **more)  # type: ignore[no-any-return]

    def _answer(self, given: Any) -> Answer:
        hide, secret = given if self.trick.secret > 1 or isinstance(given, Answer) else (given, 0)
        return Answer(
            tuple(sorted(as_integer(card, "a card") for card in _listed(hide))),
            as_integer(secret, "a secret"),
        )


class UserStrategy(_Own, Procedure):
    kind = "own"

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
                    answer = answer[0] if isinstance(answer, Display | Answer) else answer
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
                    raise self._failure(given, error) from None
        fits = min(answers) > -(2**62) and max(answers) < 2**62
        return np.array(answers, np.int64 if fits else object).reshape(-1, length).T

    def encode_all(self, hands: Sequence[Array]) -> list[Array]:
        show = self._call(self._parts["encode"], hands, self.trick.shown)
        return [*show, *show * 0] if self.trick.face_down else list(show)

    def decode_all(self, shows: Sequence[Array]) -> Array:
        return np.asarray(self._call(self._parts["decode"], shows[: self.trick.shown], 1)[0])

    def apart(self, part: str, cards: Array, watch: Watch) -> Array:
        """`encode_all` or `decode_all` in new processes, which hold nothing of the other part."""
        if not self.path:  # An object in memory cannot be made again.
            return _play_part(self.source, self.trick, part, cards, watch)
        shares = np.array_split(cards, min(cores(), 1 + cards.shape[1] // 100_000), axis=1)
        jobs = [(self.name, self.trick, part, share) for share in shares]
        return np.hstack(in_children(_play_part, jobs, watch))


def _play_part(source: Any, trick: Trick, part: str, cards: Array, watch: Watch) -> Array:
    player, played = UserStrategy(source, trick, [part]), []
    for start in range(0, cards.shape[1], 1 << 14):
        watch.tick(f"running {part}", start, cards.shape[1])
        block = list(cards[:, start : start + (1 << 14)])
        played.append(
            np.array(player.encode_all(block) if part == "encode" else [player.decode_all(block)])
        )
    answers = np.hstack(played)
    return answers.astype(np.int16) if np.abs(answers).max() < 2**15 else answers
