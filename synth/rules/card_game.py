"""A game of cards, whose rules never see the deck.

They are asked only about templates, which define the game at every deck size.
`synth/rules/cards/definition.py` has that definition.
"""

import copy
from collections.abc import Iterable
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

from synth.errors import SynthError
from synth.reading import Tick
from synth.rules.cards.definition import TemplateGame, ask_rules
from synth.rules.cards.drawn import USE_A_PLAIN_GAME
from synth.rules.cards.numbered import NumberedGame
from synth.rules.cards.patterns import PatternGame
from synth.rules.game import Game, Value


class CardGame(Game):
    """Subclass this for a trick with cards: state `hand`, and write `moves` and `answers`.

    Cards can be compared, and each has a `suit` and a `rank` that can be compared, but they have no
    arithmetic. In return, the rules define the game at every deck size at once.

    >>> from itertools import permutations
    >>> class Cheney(CardGame):
    ...     hand = 4
    ...     def moves(self, hand):
    ...         return permutations(hand, 3)
    ...     def answers(self, hand, row):
    ...         return hand - set(row)
    >>> import synth
    >>> synth.limit(Cheney()).max_deck
    27
    >>> synth.solve(Cheney().with_deck(10)).served
    210
    """

    hand: int
    """How many cards the audience draws, or the most if that varies."""
    extra: int = 0
    """The most cards that one play brings in from the rest of the deck."""
    suits: int = 1
    """Card k of the deck has the suit k mod `suits`, and the rank k div `suits`."""
    cards: Iterable[Any]
    """In `situations`, the cards that were drawn. In another rule, and only if `extra` is set, the
    cards of the situation and so many others."""

    def situations(self) -> Iterable[Value]:
        """All that the audience may decide, once it has drawn `self.cards`. By default, that hand."""
        return [frozenset(self.cards)]

    def with_deck(self, deck: int) -> "DealtGame":
        """Return the game with a deck of so many cards, each written as its number."""
        return DealtGame(copy.copy(self), deck, {})

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name == "cards":
                raise AttributeError(
                    "self.cards is there only while the tool asks a rule: read it in "
                    "situations. To call the rules yourself, use with_deck(n)"
                )
            if name == "deck":
                raise AttributeError(
                    "a CardGame is never told its deck size: it gets the cards that were drawn. "
                    + USE_A_PLAIN_GAME
                )
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")


class DealtGame(Game):
    """A CardGame with a deck. It is a Game like any other, in which a card is its number."""

    rules: CardGame
    deck: int
    findings: dict[str, Any]
    """What has been worked out from the templates. It holds at every deck, so all share it."""

    def __init__(self, rules: CardGame, deck: int, findings: dict[str, Any]) -> None:
        if isinstance(deck, bool) or not isinstance(deck, Integral) or deck < 1:
            raise SynthError(f"the deck must be a whole number from 1, not {deck!r:.40}")
        self.rules = rules
        self.deck = int(deck)
        self.guesses = rules.guesses
        self.findings = findings

    def templates(self, tick: Tick) -> TemplateGame:
        """Ask the rules about the templates, once for all the decks."""
        if "templates" not in self.findings:
            self.findings["templates"] = ask_rules(self.rules, tick)
        templates: TemplateGame = self.findings["templates"]
        return templates

    def patterns(self, templates: TemplateGame) -> PatternGame:
        """Split the values of the templates from their cards, once for all the decks."""
        if "patterns" not in self.findings:
            self.findings["patterns"] = PatternGame(templates)
        patterns: PatternGame = self.findings["patterns"]
        return patterns

    @cached_property
    def _numbered(self) -> NumberedGame:
        # A command has asked the rules by now, under guard. This is for a caller of these methods.
        return NumberedGame(self.templates(tick=lambda *_: None), self.deck)

    def situations(self) -> Iterable[Value]:
        return self._numbered.situations()

    def __contains__(self, value: Value) -> bool:
        """Whether a value is one of the situations."""
        return value in self._numbered

    def moves(self, situation: Value) -> Iterable[Value]:
        return self._numbered.moves(situation)

    def sights(self, situation: Value, move: Value) -> Iterable[Value]:
        return self._numbered.sights(situation, move)

    def answers(self, situation: Value, sight: Value, move: Value = None) -> Iterable[Value]:
        """Without a move, give the answers that are right after any move with this sight."""
        moves = [move] if move is not None else self.moves(situation)
        answers = self._numbered.answers
        return [answer for made in moves for answer in answers(situation, sight, made)]

    def with_deck(self, deck: int) -> "DealtGame":
        return DealtGame(self.rules, deck, self.findings)

    def symmetry(self, card: int) -> int:
        """Take each card to the next of its suit, and the last to the first."""
        following = card + self.rules.suits
        return following if following < self.deck else card % self.rules.suits

    def __reduce__(self) -> Any:
        return DealtGame, (self.rules, self.deck, {})

    def __repr__(self) -> str:
        return f"<{type(self.rules).__name__} with {self.deck} cards>"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """The settings of the rules can be read here too."""
            return getattr(vars(self).get("rules"), name)


class SomeSituations(DealtGame):
    """A card game cut down to those of its situations that are among some values."""

    def __init__(self, whole: DealtGame, among: Iterable[Value]) -> None:
        super().__init__(whole.rules, whole.deck, whole.findings)
        self.kept = [value for value in dict.fromkeys(among) if value in whole]

    def situations(self) -> Iterable[Value]:
        return self.kept


def rules_of(game: Game) -> Game:
    """Return the object whose methods the user wrote."""
    return game.rules if isinstance(game, DealtGame) else game
