"""An assistant and a magician who are code, and play any game: a user's functions, or a construction."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from synth.check.live.isolation import runners_for
from synth.commands.sources.card_lists import as_cards
from synth.commands.sources.loading_code import load_function, name_of, path_of
from synth.errors import FaultError
from synth.model.card_table import laid_out
from synth.model.constructions import KnownStrategy
from synth.model.ranking import Array
from synth.rules.about import about, read_settings
from synth.rules.card_game import DealtGame
from synth.rules.cards.numbered import numbers_to_cards
from synth.rules.cards.tokens import Card, card_numbered
from synth.rules.game import Game, Value
from synth.rules.hands import DOWN
from synth.rules.mistakes import brief
from synth.rules.notation import WHAT_VALUES_ARE
from synth.rules.values import are_values, frozen
from synth.runtime.printing import printing_to_stderr
from synth.runtime.watch import Watch

NO_ANSWER = -1
MOST_PATTERNS = 10**5
"""Past so many different patterns of moves, an encoder's are nonsense, and are not told apart."""

OnCards = tuple[Value, Array]
"""A pattern, and the sets of cards on which it is laid: a row for each place."""


class Performers(ABC):
    """They play lists of values. For a card game they also play patterns, on many sets of cards at once."""

    has_magician = True
    is_isolated = True
    """Whether the magician is kept from all that the assistant remembers."""

    def __init__(self, deck: int = 0) -> None:
        self.number_of_answer: dict[Value, int] = defaultdict(count(deck).__next__)
        self.number_of_answer.update(zip(range(deck), range(deck), strict=True))
        """Each card is its own number."""

    @abstractmethod
    def moves_for(self, situations: list[Value]) -> list[Value]:
        """Return the move in each situation."""

    @abstractmethod
    def answers_for(self, sights: list[Value]) -> list[tuple[Value, ...]]:
        """Return the answers to each sight."""

    def moves_on(self, situations: list[OnCards]) -> tuple[list[Value], list[Array]]:
        """List the patterns of the moves, and give each situation the index of its own."""
        moves = iter(self.moves_for(_values_of(situations)))
        index_of: dict[Value, int] = {}
        indices = []
        for _, cards in situations:
            places = [card_numbered(place, 1) for place in range(len(cards))]
            own = []
            for hand, move in zip(cards.T.tolist(), moves, strict=False):
                pattern = numbers_to_cards(move, dict(zip(hand, places, strict=True)))
                if len(index_of) > MOST_PATTERNS and pattern not in index_of:
                    pattern = None
                own.append(index_of.setdefault(pattern, len(index_of)))
            indices.append(np.array(own, np.int64))
        return list(index_of), indices

    def answers_on(self, sights: list[OnCards]) -> list[Array]:
        """Give the numbers of the answers to each sight, with a row for each guess."""
        answers = self.answers_for(_values_of(sights))
        numbers = np.full((max(map(len, answers), default=1), len(answers)), NO_ANSWER)
        for guess, row in enumerate(numbers):
            row[:] = [
                self.number_of_answer[given[guess]] if guess < len(given) else NO_ANSWER
                for given in answers
            ]
        return np.split(numbers, np.cumsum([cards.shape[1] for _, cards in sights]), axis=1)[:-1]


def _values_of(laid: list[OnCards]) -> list[Value]:
    values: list[Value] = []
    for pattern, cards in laid:
        values += laid_out(pattern, cards.tolist(), cards.shape[1])
    return values


class UsersPerformers(Performers):
    """Every situation is encoded first. Then each sight is decoded once, in a random order, elsewhere."""

    def __init__(self, source: Any, game: Game, watch: Watch) -> None:
        sizes = (game.deck, game.rules.hand) if isinstance(game, DealtGame) else ()
        super().__init__(sizes[0] if sizes else 0)
        settings = read_settings(about(game)["game"]) | dict(
            zip(("deck", "hand"), sizes, strict=False)
        )
        self.load = partial(_load_part, source, sizes, settings, game.guesses)
        self.watch = watch
        self.has_magician = load_function(source, "decode", sizes, settings) is not None
        self.run_encoder, self.run_decoder, self.is_isolated = runners_for(bool(path_of(source)))

    def moves_for(self, situations: list[Value]) -> list[Value]:
        return list(self.run_encoder(self.load, "encode", _as_block(situations), self.watch)[0])

    def answers_for(self, sights: list[Value]) -> list[tuple[Value, ...]]:
        if not sights:
            return []
        order = np.random.default_rng(0).permutation(len(sights))
        shuffled = self.run_decoder(self.load, "decode", _as_block(sights)[:, order], self.watch)
        return list(shuffled[0, order.argsort()])


def _as_block(values: Sequence[Value]) -> Array:
    """Return an array with one row, which holds the values as they are."""
    return np.fromiter(values, object, len(values))[None]


def _load_part(
    source: Any, sizes: tuple[int, ...], settings: dict[str, Any], guesses: int, name: str
) -> Callable[[Array], Array]:
    """Load the user's code afresh, and return its part "encode" or "decode", which plays blocks."""
    function = load_function(source, name, sizes, settings)
    assert function is not None

    def play(value: Value) -> Value:
        try:
            reply = frozen(function(as_cards(value) if sizes else value))
            if name == "encode":
                return reply
            return (reply,) if guesses == 1 else tuple(dict.fromkeys(reply))
        except (Exception, SystemExit) as error:
            said = f"{name_of(source)} fails on {brief(value)}: {type(error).__name__}: {error}"
            raise FaultError("error", said) from None

    def play_block(block: Array) -> Array:
        with printing_to_stderr():
            replies = list(map(play, block[0]))
        for reply in () if are_values(replies) else replies:
            if not are_values([reply]):
                said = f"{name} of {name_of(source)} gives {reply!r:.60}, but {WHAT_VALUES_ARE}"
                raise FaultError("error", said)
        return _as_block(replies)

    return play_block


class KnownPerformers(Performers):
    """A construction. Its magician reads the first row of cards in a sight, and names a card."""

    def __init__(self, construction: KnownStrategy) -> None:
        super().__init__(construction.trick.deck)
        self.construction = construction
        self.trick = construction.trick

    def _shown(self, hands: Array) -> Array:
        return np.array(self.construction.encode_all(list(np.sort(hands, axis=0))))[
            : self.trick.places
        ]

    def _named(self, rows: Array) -> Array:
        turns = list(np.zeros_like(rows)) if self.trick.face_down else []
        named = np.atleast_2d(self.construction.decode_all([*rows, *turns]))[:1].astype(np.int64)
        return np.where((named >= 0) & (named < self.trick.deck), named, NO_ANSWER)

    def _row_in(self, sight: Value, kind: type) -> Value:
        """Return the row, with DOWN for a face-down card, or None if the sight holds none."""
        if not isinstance(sight, tuple):
            return None
        blank = type(None) if self.trick.face_down else kind
        if len(sight) == self.trick.places and all(
            isinstance(each, (kind, blank)) for each in sight
        ):
            return [DOWN if each is None else each for each in sight]
        return next(filter(None, (self._row_in(part, kind) for part in sight)), None)

    def moves_for(self, situations: list[Value]) -> list[Value]:
        rows = self._shown(np.array(list(map(list, situations))).T).T.tolist()
        return [tuple(None if card == DOWN else card for card in row) for row in rows]

    def answers_for(self, sights: list[Value]) -> list[tuple[Value, ...]]:
        row_in = {sight: row for sight in sights if (row := self._row_in(sight, int))}
        named = self._named(np.array(list(row_in.values())).T)[0].tolist() if row_in else []
        card_for = dict(zip(row_in, named, strict=True))
        return [(card_for[sight],) if sight in card_for else () for sight in sights]

    def moves_on(self, situations: list[OnCards]) -> tuple[list[Value], list[Array]]:
        [(_, cards)] = situations
        digits = self.trick.hand + 1
        keys = np.zeros(cards.shape[1], np.int64)
        for shown in self._shown(cards):
            keys *= digits
            for place, card in enumerate(cards, 1):
                keys += place * (card == shown)
        distinct, indices = np.unique(keys, return_inverse=True)
        places = np.array(np.unravel_index(distinct, [digits] * self.trick.places)).T.tolist()
        rows = [
            tuple(card_numbered(each - 1, 1) if each else None for each in row) for row in places
        ]
        return list(rows), [indices]

    def answers_on(self, sights: list[OnCards]) -> list[Array]:
        answers = []
        for pattern, cards in sights:
            nothing = np.full(cards.shape[1], DOWN)
            row = self._row_in(pattern, Card)
            laid = [cards[each.number] if isinstance(each, Card) else nothing for each in row or ()]
            answers.append(self._named(np.array(laid)) if row else nothing[None])
        return answers
