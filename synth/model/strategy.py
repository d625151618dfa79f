"""What every strategy is, and the strategy of any Game that lists its moves.

A strategy says which move the assistant makes in a situation, and which answers the magician gives
to a sight. A subclass supplies those two, and its `form` for the checker. For a trick, `encode`,
`guesses` and the rest follow, in terms of cards. `TrickStrategy` adds playing in blocks.

This module does not load NumPy.
"""

import contextlib
import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import comb
from typing import Any, ClassVar, NamedTuple

from synth import words
from synth.check.forms import Form, ListedMoves
from synth.errors import SynthError
from synth.model.playing import orders_read_rightly, right_answer
from synth.rules.about import About
from synth.rules.card_game import DealtGame
from synth.rules.game import Game, Value
from synth.rules.guard import playing_rules
from synth.rules.guard.templates import templates_of
from synth.rules.hands import Answer, Display, Order, Row, Situation, as_order, display_of
from synth.rules.notation import in_order, text_of
from synth.rules.symmetry import Symmetry, relabelled
from synth.rules.trick import Trick, as_trick
from synth.runtime.extras import data_frame
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.strategies.construction import Crib

NO_WORKING = "This strategy has no working to show: the answer is looked up or computed whole."
BYTES_FOR_A_RECORD = 700
"""Roughly what one row takes while a DataFrame is built."""
Spell = Callable[..., str]
"""Writes cards, and any turns, as the user does."""


class Move(NamedTuple):
    """One row of a strategy for a game that is no trick."""

    situation: Value
    move: Value


class Strategy(ABC):
    """A way to play one game."""

    trick: Trick | None
    """The game, if it is a trick."""
    name = "this strategy"
    reach: int | None = None
    """For a construction, the largest deck on which it never fails."""
    partial: bool = False
    """Whether it is meant to serve only some of the situations."""
    success_rate: float | None = None
    """The share that it serves, if that has been stated."""
    naming: Mapping[str, str] = {}
    """The conventions for the names of cards that its file states."""
    answers_quickly = True
    """Whether each answer takes only a moment, so that those of a block may wait for the last."""

    @abstractmethod
    def move_in(self, situation: Value) -> Value:
        """Play the assistant's part in a legal situation. Raise SynthError if there is no move."""

    @abstractmethod
    def answers_to(self, sight: Value) -> tuple[Value, ...]:
        """Play the magician's part. Raise SynthError if there is no answer."""

    @abstractmethod
    def form(self) -> Form:
        """Return the strategy as plain data, for the checker."""

    @abstractmethod
    def rows(self) -> Iterator[Row | Move]:
        """Yield each situation that it serves, with its move."""

    # For a trick: the same two parts, in terms of cards.

    def encode(self, situation: Situation) -> Display:
        """Return the display for a situation, whose cards are sorted."""
        trick = self._trick()
        return display_of(trick.order_of(self.move_in(situation)), trick.rotations)

    def guesses(self, display: Display) -> tuple[Answer, ...]:
        """Return the magician's answers to a display, from whichever side it is read."""
        return tuple(self._answers(self._trick().as_seen(as_order(display))))

    def decode(self, display: Display) -> Answer:
        """Return the magician's first answer to a display."""
        return self.guesses(display)[0]

    def row_for(self, situation: Situation) -> Row:
        """Return the display for a situation, together with what it hides."""
        trick = self._trick()
        move = self.move_in(situation)
        order = trick.order_of(move)
        show, turns = display_of(order, trick.rotations)
        answer = right_answer(trick, self._answers, situation, move)
        return Row(situation.hand, show, answer.hide, turns, situation.secret)

    def rows_for(self, situations: Sequence[Situation]) -> Iterator[Row]:
        """Yield `row_for` of each of some legal situations. An error is raised in its turn.

        A subclass may play them all at once, and so may it for `guesses_for`.
        """
        return map(self.row_for, situations)

    def guesses_for(self, displays: Sequence[Display]) -> Iterator[tuple[Answer, ...]]:
        """Yield the `guesses` of each of some legal displays. An error is raised in its turn."""
        return map(self.guesses, displays)

    def displays_for(self, situation: Situation) -> list[Display]:
        """Return every display of the situation that the magician would read rightly."""
        trick = self._trick()
        orders = orders_read_rightly(trick, self._answers, situation)
        return [display_of(order, trick.rotations) for order in orders]

    def sights_after(self, situation: Situation, display: Display) -> list[Order]:
        """Return all that the magician may see of a display."""
        return self._trick().sights(situation, as_order(display))

    def _answers(self, sight: Value) -> list[Answer]:
        """Return `answers_to` with their fields named, since a file gives back plain tuples."""
        return [Answer(*answer) for answer in self.answers_to(sight)]

    def _trick(self) -> Trick:
        if self.trick is None:
            raise SynthError("that is for a trick, and not for this game")
        return self.trick

    # What it can tell a person.

    def size(self) -> int:
        """Return the bytes that it takes to describe this strategy, or 0 if that is not known."""
        return 0

    def require_reach(self) -> None:
        """Refuse to play a deck that it is known to fail on."""
        trick = self.trick
        if trick is None or self.reach is None or trick.deck <= self.reach:
            return
        played = trick.describe(deck=False) if trick.variants() else f"a hand of {trick.hand}"
        raise SynthError(f"{self.name} reaches only {words.spell(self.reach)} cards for {played}")

    def working(
        self, given: Situation | Display, spell: Spell, display: Display | None = None
    ) -> list[str]:
        """Return the steps from a situation to its display, or from a display to its answer.

        A situation may have several `displays_for` it. Give one as `display` for the steps to it.
        """
        return [NO_WORKING]

    def working_of_fault(self, hand: list[int], spell: Spell) -> list[str]:
        """Return the steps by which it goes wrong on a hand, if it can show them."""
        return []

    def crib_sections(self, spell: Spell) -> Crib | None:
        """Return all that the performers need, or None if there is no rule to remember."""
        return None

    def crib(self, spell: Spell) -> list[str]:
        """Return `crib_sections` as plain lines, if there is a rule."""
        sections = self.crib_sections(spell)
        return sections.lines() if sections else []

    def to_pandas(self) -> Any:
        """Return `rows` as a DataFrame, with `turns` and `secret` only where the trick has them."""
        if self.trick:
            count = comb(self.trick.faces, self.trick.hand) * self.trick.slots
            work = f"a DataFrame of {words.spell(count)} rows"
            require_memory(BYTES_FOR_A_RECORD * count, work, "Iterate over rows() instead.")
        return data_frame(map(self._record, self.rows()))

    def _record(self, row: Row | Move) -> dict[str, Any]:
        record = row._asdict()
        if self.trick and self.trick.rotations == 1:
            del record["turns"]
        if self.trick and self.trick.secret == 1:
            del record["secret"]
        return record

    def __repr__(self) -> str:
        return f"<strategy for {self.trick or 'a game'}>"


@dataclass(eq=False, repr=False)
class GameStrategy(Strategy):
    """A move for each situation and the answers to each sight, as the general methods find them."""

    moves: Mapping[Value, Value]
    answers: Mapping[Value, tuple[Value, ...]]
    about: About
    game: Game | None
    """None if it was read from a file without the user's code."""
    partial: bool = False
    success_rate: float | None = None
    symmetries: tuple[Symmetry, ...] = ()
    """Permutations that keep the game's rules, and that the magician commutes with."""
    suits: int | None = None
    """A file states them if all its integers are cards, which may then be given by name."""
    is_coded: ClassVar[bool] = False
    """Whether it is a CardTable."""

    def __post_init__(self) -> None:
        self.trick = as_trick(self.game)

    def with_game(self, game: Game, about: About | None = None) -> "GameStrategy":
        """Return the same strategy, to be checked by these rules."""
        other = copy.copy(self)
        other.game = game
        other.about = about or self.about
        other.trick = as_trick(game)
        return other

    def has_a_deck(self) -> bool:
        return "game" in self.about and "deck" in self.about["game"]["set"]

    def suits_of_cards(self) -> int | None:
        """Return the number of suits, if this is for a card game and can tell its cards from integers."""
        if isinstance(self.game, DealtGame) and self.has_only_cards():
            return self.game.rules.suits
        return self.suits

    def has_only_cards(self) -> bool:
        """Whether no value holds an integer that could be taken for a card."""
        if isinstance(self.game, DealtGame):
            return not templates_of(self.game, Watch()).has_integers
        return self.suits is not None

    def move_in(self, situation: Value, cards: Sequence[int] | None = None) -> Value:
        """With `cards`, card k is given as `cards[k]`."""
        try:
            return self.move_with_cards(situation, cards)
        except KeyError:
            raise SynthError(
                f"this strategy has no move for the situation {text_of(situation):.200}"
            ) from None

    def answers_to(self, sight: Value, cards: Sequence[int] | None = None) -> tuple[Value, ...]:
        with contextlib.suppress(KeyError):
            if answers := self.answers_with_cards(sight, cards):
                return answers
        raise SynthError(f"this strategy has no answer to the sight {text_of(sight):.200}")

    def move_with_cards(self, situation: Value, cards: Sequence[int] | None) -> Value:
        return _with_cards(self.moves[situation], cards)

    def answers_with_cards(self, sight: Value, cards: Sequence[int] | None) -> tuple[Value, ...]:
        return tuple(_with_cards(self.answers[sight], cards))

    def form(self) -> ListedMoves:
        if self.game is None:
            raise SynthError("this strategy cannot be checked without its game")
        return ListedMoves(self.moves, self.answers, self.partial, self.symmetries)

    def rows(self) -> Iterator[Row | Move]:
        for situation, move in self.moves.items():
            if self.trick:
                yield self.row_for(Situation(*situation))
            else:
                yield Move(situation, move)

    def count_distinct_moves(self) -> int:
        return len(set(self.moves.values()))

    def to_pandas(self) -> Any:
        """Return a row for each situation, with its `move`, the `sights` of that, and their `answers`."""
        if self.trick:
            return super().to_pandas()
        answers = dict(self.answers.items())
        sights = self._sights_by_situation()
        records = []
        for situation, move in self.moves.items():
            seen = sights.get(situation)
            named = seen and tuple(dict.fromkeys(chain(*(answers.get(each, ()) for each in seen))))
            records.append({"situation": situation, "move": move, "sights": seen, "answers": named})
        return data_frame(records)

    def _sights_by_situation(self) -> Mapping[Value, tuple[Value, ...]]:
        """Without the game's rules, the one sight that is known is a move that has answers itself."""
        if self.game is None:
            return {each: (move,) for each, move in self.moves.items() if move in self.answers}
        with playing_rules(Watch()):
            return {
                each: tuple(in_order(self.game.sights(each, self.moves[each])))
                for each in self.game.situations()
                if each in self.moves
            }


def _with_cards(value: Value, cards: Sequence[int] | None) -> Value:
    return relabelled(value, dict(enumerate(cards))) if cards else value
