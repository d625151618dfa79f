"""A user's own strategy, under any variant: `file.py:object`, or such an object in memory.

The object has `encode(hand)` and `decode(show)`. What a variant adds is passed by keyword, and is
returned beside the cards, as docs/constructions.md lists. This module translates between those
calls and the columns of the blocks that `check/live/plays.py` describes.
"""

from abc import ABC, abstractmethod
from collections import Counter
from functools import partial
from threading import Lock
from typing import Any

import numpy as np
from more_itertools import chunked

from synth.check.forms import Block, Performer, Rows, UsersCode
from synth.check.live.plays import block_of, has_turns
from synth.commands.sources.loading_code import load_function, name_of, path_of
from synth.errors import FaultError
from synth.model.procedure import no_display, no_hand, rows_of_procedure
from synth.model.ranking import Array
from synth.model.trick_strategy import TrickStrategy
from synth.rules.hands import DOWN, Answer, Display, Order, Situation
from synth.rules.support import known
from synth.rules.trick import Trick
from synth.runtime.printing import printing_to_stderr
from synth.words import as_integer, listing


class UserStrategy(TrickStrategy):
    """Plays a user's code in this process. The checker loads each part afresh for itself."""

    answers_quickly = False

    def __init__(self, source: Any, trick: Trick) -> None:
        self.trick = trick
        self.name = name_of(source)
        self.path = path_of(source)
        self.source = source
        self.encoder = Encoder(source, trick)
        self._decoder = Decoder(source, trick)
        self.has_decoder = self._decoder.function is not None

    def move_in(self, situation: Situation) -> Order:
        trick = self.trick
        column = [*situation.hand, *situation.pick]
        if trick.secret > 1:
            column.append(situation.secret)
        [laid] = self.encoder.play([column])
        show = laid[: trick.places]
        turns = laid[trick.places :] or [0] * trick.places

        face_up = Counter(card for card in show if card != DOWN)
        from_hand = any(face_up <= Counter(left) for left in trick.splits(situation).values())
        enough_face_up = trick.face_down or face_up.total() == trick.shown
        well_turned = all(0 <= turn < trick.rotations for turn in turns)
        if not (from_hand and enough_face_up and well_turned):
            raise no_display(self.name)
        return tuple(zip(show, turns, strict=True))

    def answers_to(self, sight: Order) -> tuple[Answer, ...]:
        trick = self.trick
        column = [card for card, _ in sight]
        face_up = [card for card in column if card != DOWN]
        if has_turns(trick):
            column += [turn for _, turn in sight]
        [named] = self._decoder.play([column])

        answers = []
        guess_width = trick.hidden + 1 if trick.secret > 1 else trick.hidden
        for guess in chunked(named, guess_width):
            answer = Answer(tuple(guess[: trick.hidden]), *guess[trick.hidden :])
            if trick.can_draw([*face_up, *answer.hide]):
                answers.append(answer)
        if not answers:
            raise no_hand(named[0], face_up)
        return tuple(answers)

    def rows_of(self, start: int, hands: Array) -> Rows:
        if self.trick.is_within(known("face_down")) or self.trick.is_within(known("hide")):
            return rows_of_procedure(self.trick, self.encoder, self._decoder, hands)
        return super().rows_of(start, hands)

    def form(self) -> UsersCode:
        load = partial(load_part, self.source, self.trick)
        return UsersCode(self.trick, load, in_file=self.path is not None)

    @property
    def largest_deck(self) -> None:
        return None

    def size(self) -> int:
        return self.path.stat().st_size if self.path else 0


def load_part(source: Any, trick: Trick, name: str) -> Performer:
    """Load the user's code afresh, and return its part "encode" or "decode", which plays blocks."""
    return Encoder(source, trick) if name == "encode" else Decoder(source, trick)


class _UsersPart(ABC):
    """One of the user's two functions. Called with a block, it plays each column."""

    def __init__(self, source: Any, trick: Trick, name: str, cards: int) -> None:
        self.trick = trick
        self.function: Any = load_function(source, name, (trick.deck, trick.hand), {"trick": trick})
        self.strategy_name = name_of(source)
        self.cards = cards
        """How many cards a column starts with."""
        self.has_turns = has_turns(trick)
        self._lock = Lock()  # The user's code need not be safe in threads.

    def __call__(self, block: Block) -> Array:
        return block_of(self.play(np.asarray(block).T.tolist()))

    def play(self, columns: list[list[int]]) -> list[list[int]]:
        """Play each column. Whatever the user's code raises becomes a fault of the strategy."""
        results = []
        with self._lock, printing_to_stderr():
            for column in columns:
                try:
                    results.append(self.play_column(column))
                except (Exception, SystemExit) as error:
                    raise self._failure(column, error) from None
        return results

    @abstractmethod
    def play_column(self, column: list[int]) -> list[int]:
        """Call the user's function with one column, and return the column that it gives."""

    def _failure(self, column: list[int], error: BaseException) -> FaultError:
        cards = _with_none_for_down(column[: self.cards])
        message = f"{self.strategy_name} fails on {listing(cards)}: {type(error).__name__}: {error}"
        return FaultError("error", message, cards=cards)


class Encoder(_UsersPart):
    """The user's `encode`, from situations to displays."""

    def __init__(self, source: Any, trick: Trick) -> None:
        super().__init__(source, trick, "encode", trick.hand)
        self.places = trick.places

    def play_column(self, column: list[int]) -> list[int]:
        if len(column) == self.cards:
            laid = self.function(column.copy())
        else:
            laid = self.function(column[: self.cards], **self._keywords(column))

        if self.trick.rotations > 1:
            show, turns = laid
            return _integers(show, self.places, "card") + _integers(turns, self.places, "turn")
        show = _integers(laid.show if type(laid) is Display else laid, self.places, "card")
        return show + [0] * self.places if self.has_turns else show

    def _keywords(self, column: list[int]) -> dict[str, Any]:
        """Return what the audience chose besides the hand."""
        keywords: dict[str, Any] = {}
        if self.trick.chooser == "audience":
            keywords["pick"] = column[self.cards : self.cards + self.trick.hidden]
        if self.trick.secret > 1:
            keywords["secret"] = column[-1]
        return keywords


class Decoder(_UsersPart):
    """The user's `decode`, from sights to guesses."""

    def __init__(self, source: Any, trick: Trick) -> None:
        super().__init__(source, trick, "decode", trick.places)
        self.names_one_card = trick.hidden == trick.secret == trick.guesses == 1

    def play_column(self, column: list[int]) -> list[int]:
        trick = self.trick
        show: list[Any] = column[: self.cards]
        if DOWN in show:
            show = _with_none_for_down(show)
        if trick.rotations > 1:
            turns = column[self.cards :]
            given = self.function(show, turns=turns)
        else:
            given = self.function(show)

        if type(given) is int and self.names_one_card:  # The usual case, which must be quick.
            return [given]
        if trick.guesses == 1:
            return self._guess(given)
        guesses = dict.fromkeys(tuple(self._guess(answer)) for answer in given)
        if not 1 <= len(guesses) <= trick.guesses:
            raise ValueError(f"expected 1 to {trick.guesses} answers, but got {len(guesses)}")
        return [number for guess in guesses for number in guess]

    def _guess(self, answer: Any) -> list[int]:
        """Read one answer: its sorted cards, and then any secret."""
        trick = self.trick
        if trick.secret > 1:
            # With nothing hidden, the secret may come alone.
            hide, secret = answer if trick.hidden or hasattr(answer, "__iter__") else ((), answer)
            return [*sorted(_integers(hide, trick.hidden, "card")), as_integer(secret, "a secret")]
        hide = answer.hide if isinstance(answer, Answer) else answer
        return sorted(_integers(hide, trick.hidden, "card"))


def _integers(given: Any, length: int, noun: str) -> list[int]:
    """Read so many cards or turns. One may stand alone, and None is a face-down card."""
    values = list(given) if hasattr(given, "__iter__") else [given]
    if len(values) != length:
        raise ValueError(f"expected {length} of the {noun}s, but got {values}")
    for value in values:
        if type(value) is not int:
            return [DOWN if each is None else as_integer(each, f"a {noun}") for each in values]
    return values


def _with_none_for_down(cards: list[int]) -> list[int | None]:
    return [None if card == DOWN else card for card in cards]
