"""Cheney's trick as a Game, composed from the files in `variants`.

This file has the classic rules. Each variant that is in force is handed what a rule would give
without it, and returns what the rule gives with it: see `rules/variants/_template.py`.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, chain, combinations, permutations
from math import comb, factorial
from types import ModuleType
from typing import Any, TypeVar, cast

from synth.errors import SynthError, TooLargeError
from synth.rules.game import MOST_VALUES, Game, takes_move
from synth.rules.hands import DOWN, Answer, Cards, Hiding, Order, Situation
from synth.rules.variants import Option, every_variant
from synth.rules.variants.layout import LAYOUTS, Layout
from synth.words import digits, flag, plural, roughly, spell, unknown

LARGEST_HAND = 60
ONE_CARD = "one_card"
"""A hand of one leaves the table empty, so it counts as an option that a method must know."""
MOST_OPTIONS = 1 << 15
"""The most ways to choose the hidden places that `Trick.options` lists."""
SIZES = (
    Option("deck", 0, "Cards in the deck (faces, with --copies).", least=1),
    Option("hand", 0, "Cards that the audience draws.", least=1, most=LARGEST_HAND),
)
_VARIANT_OPTIONS = [option for variant in every_variant() for option in variant.OPTIONS]
T = TypeVar("T")


def _with_every_option(cls: type[T]) -> type[T]:
    """Give the class a field for each option of each variant, so a new one needs no line in it."""
    for option in _VARIANT_OPTIONS:
        cls.__annotations__.setdefault(option.name, Any)
        setattr(cls, option.name, option.default)
    return cls


@dataclass(frozen=True)
@_with_every_option
class Trick(Game):
    """A deck, a hand size, and any departures from the classic rules.

    >>> print(Trick(13, 6, hidden=3))
    deck 13, hand 6, hidden 3
    """

    deck: int
    hand: int
    hidden: int = 1
    chooser: str = "assistant"
    layout: str = "row"
    rotations: int = 1
    secret: int = 1
    copies: int = 1
    hide: str | None = None
    swaps: int = 0
    swap_kind: str = "adjacent"
    face_down: bool = False
    guesses: int = 1
    jokers: int = 0

    def __post_init__(self) -> None:
        """Check each option, and let each variant refuse the trick or respell its own options."""
        for name, option in OPTIONS.items():
            object.__setattr__(self, name, option.read(self.option(name)))
        for variant in _find_variants_in_force(self):
            if hasattr(variant, "settle"):
                respelled = variant.settle(self) or {}
                for name, value in respelled.items():
                    object.__setattr__(self, name, value)
        cards = self._count_cards(self.deck)
        if cards < self.hand:
            raise SynthError(
                f"a hand of {self.hand} cannot be drawn from a deck of {plural(cards, 'card')}"
            )
        if self.moves_say_hidden and not takes_move(self):
            raise SynthError(
                "with cards face down and a heckler, the right answer depends on the move: "
                f"write {type(self).__name__}.answers(self, situation, sight, move)"
            )

    # The rules. Each starts from the classic trick, and passes through the variants in force.

    def _varied(self, rule: str, *given: object, classic: T) -> T:
        """Pass the `classic` result of a rule through each variant that changes this rule."""
        result = classic
        for variant in _variants_in_force(self):
            if hasattr(variant, rule):
                result = getattr(variant, rule)(self, *given, result)
        return result

    @property
    def stock(self) -> list[tuple[int, int]]:
        """The cards, from face 0 up, as runs of so many faces with so many copies of each."""
        return self._varied("stock", classic=[(self.deck, 1)])

    @property
    def hideable(self) -> Cards:
        """The places of the sorted hand, from 0, that may be hidden."""
        return self._varied("hideable", classic=tuple(range(self.hand)))

    def situations(self) -> Iterator[Situation]:
        faces = range(self.faces)
        if self.repeats:
            drawn = _multisets([self.copies_of(face) for face in faces], self.hand)
            hands: Iterator[Cards] = filter(self.can_draw, drawn)
        else:
            hands = combinations(faces, self.hand)
        return self._varied("situations", classic=map(Situation, hands))

    def splits(self, situation: Situation) -> dict[Cards, Cards]:
        """The cards that may be hidden, each with the cards that are then left."""
        hand, pick, _ = situation
        splits = {}
        for places in self.options():
            hidden = tuple(hand[place] for place in places)
            if pick in ((), hidden):
                left = (card for place, card in enumerate(hand) if place not in places)
                splits[hidden] = tuple(left)
        return splits

    @property
    def moves_say_hidden(self) -> bool:
        """Whether each move is a Hiding, and not a bare order.

        With cards face down, an order leaves open which card is hidden. That is harmless while a
        move has one sight. But under a heckler it has several, and all must name the same cards.
        """
        return bool(self.face_down and self.swaps)

    def order_of(self, move: Order | Hiding) -> Order:
        """The way in which a move lays out the cards."""
        return cast(Order, move[0] if self.moves_say_hidden else move)

    def moves(self, situation: Situation) -> Iterable[Order | Hiding]:
        _require_few_moves(self)
        splits = self.splits(situation)
        if not self.moves_say_hidden:
            return self._ways_to_lay_out(situation, splits.values())
        return [
            Hiding(order, hide)
            for hide, left in splits.items()
            for order in self._ways_to_lay_out(situation, [left])
        ]

    def _ways_to_lay_out(
        self, situation: Situation, shown_sets: Iterable[Cards]
    ) -> Iterable[Order]:
        """Each way to lay out one of these sets of cards, once."""
        # In the layout `inline` the hidden cards take up places too.
        blanks = (DOWN,) * (self.places - self.shown)
        unturned = ([(card, 0) for card in shown + blanks] for shown in shown_sets)
        orders = chain.from_iterable(map(permutations, unturned))
        return dict.fromkeys(self._varied("moves", situation, classic=orders))

    def sights(self, situation: Situation | None, move: Order | Hiding) -> list[Order]:
        order = self.order_of(move)
        seen = self._varied("sights", order, classic=[self.as_seen(order)])
        return list(dict.fromkeys(map(self.as_seen, seen)))

    def answers(
        self, situation: Situation, sight: Order, move: Order | Hiding = ()
    ) -> Iterable[Answer]:
        """The cards that the move hides; if it does not say, any that the sight leaves possible."""
        hidden = move[1] if move and self.moves_say_hidden else None
        _, _, secret = situation
        face_up = Counter(card for card, _ in sight if card != DOWN)
        right = [
            Answer(hide, secret)
            for hide, left in self.splits(situation).items()
            if hidden in (None, hide) and face_up <= Counter(left)
        ]
        return self._varied("answers", situation, sight, classic=right)

    def as_seen(self, order: Order) -> Order:
        """One name for all the orders that look alike."""
        if self.arrangement.unordered:
            return tuple(sorted(order))
        return min(self.arrangement.group(order))

    def can_draw(self, cards: Iterable[int]) -> bool:
        """Whether the deck holds all these cards at once."""
        return all(count <= self.copies_of(card) for card, count in Counter(cards).items())

    def copies_of(self, card: int) -> int:
        """How many cards of the deck have this face."""
        for faces, copies in self.stock:
            if 0 <= card < faces:
                return copies
            card -= faces
        return 0

    def options(self) -> list[Cards]:
        """The sets of places that may be hidden, in lexicographic order."""
        if self.width > MOST_OPTIONS:
            raise TooLargeError(
                f"too large: a table for {self} has {spell(self.width)} ways to hide"
            )
        return list(combinations(self.hideable, self.hidden))

    # Sizes that follow from the rules.

    @property
    def arrangement(self) -> Layout:
        return LAYOUTS[self.layout]

    @property
    def faces(self) -> int:
        """How many cards can be told apart."""
        return sum(faces for faces, _ in self.stock)

    @property
    def repeats(self) -> bool:
        """Whether a hand can hold a face twice."""
        return any(copies > 1 for _, copies in self.stock)

    @property
    def shown(self) -> int:
        """How many cards the assistant lays out."""
        return self.hand - self.hidden

    @property
    def places(self) -> int:
        """How many cards lie on the table, face up or not."""
        return self.hand if self.arrangement.inline else self.shown

    def _count_cards(self, deck: int) -> int:
        """Count the cards, with copies and jokers, that there would be with this `deck`."""
        (_, deck_copies), *other_runs = self.stock
        return deck * deck_copies + sum(faces * copies for faces, copies in other_runs)

    @property
    def smallest_deck(self) -> int:
        """The least `deck` from which a hand can be drawn."""
        decks = range(1, self.hand + 1)
        return next(deck for deck in decks if self._count_cards(deck) >= self.hand)

    @property
    def relabelling_preserves(self) -> bool:
        """Whether the rules survive any relabelling. They do unless some place may not be hidden."""
        return len(self.hideable) == self.hand

    @property
    def shrinks(self) -> bool:
        """Whether a strategy for one deck serves every smaller deck."""
        return all(getattr(variant, "SHRINKS", False) for variant in _variants_in_force(self))

    @property
    def width(self) -> int:
        """How many ways there are to choose the hidden places: the length of `options()`."""
        return comb(len(self.hideable), self.hidden)

    @property
    def slots(self) -> int:
        """Rows of a table for each hand: one for each thing that the audience can choose."""
        picks = self.width if self.chooser == "audience" else 1
        return picks * self.secret

    # The options, by name.

    def option(self, name: str) -> Any:
        return getattr(self, name)

    def with_deck(self, deck: int) -> "Trick":
        return replace(self, deck=deck)

    def variants(self) -> dict[str, Any]:
        """The options that differ from the classic trick."""
        own = vars(self)
        return {name: own[name] for name, default in DEFAULTS.items() if own[name] != default}

    def is_within(self, known: Collection[str]) -> bool:
        """Whether it departs from the classic trick only in these options: see `synth.rules.support`."""
        return not self._options_beyond(known)

    def require_within(self, known: Collection[str], who: str) -> None:
        """Refuse a trick that has an option which `who`, a method or a command, does not know."""
        unsupported = self._options_beyond(known)
        if unsupported:
            option = min(unsupported)
            spelled = "--hand 1" if option == ONE_CARD else flag(option)
            raise SynthError(f"{who} is not supported with {spelled}")

    def _options_beyond(self, known: Collection[str]) -> set[str]:
        in_use = set(self.variants())
        if self.hand == 1:
            in_use.add(ONE_CARD)
        return in_use.difference(known)

    def to_dict(self, deck: bool = True) -> dict[str, Any]:
        """The sizes, and the options that differ from the classic trick. A limit has no `deck`."""
        sizes = {"deck": self.deck, "hand": self.hand} if deck else {"hand": self.hand}
        return sizes | self.variants()

    @classmethod
    def from_dict(cls, options: Mapping[str, Any], deck: bool = True) -> "Trick":
        """Read a trick. Without `deck` it gets the smallest deck that holds a hand."""
        for name in options:
            if name not in OPTIONS:
                raise unknown("trick option", name, OPTIONS)
        required = ("deck", "hand") if deck else ("hand",)
        for name in required:
            if name not in options:
                raise SynthError(f"the trick needs --{name}")
        if deck:
            return cls(**options)
        trick = cls(**{**options, "deck": LARGEST_HAND})
        return trick.with_deck(trick.smallest_deck)

    def describe(self, deck: bool = True) -> str:
        """Put `to_dict` into words, such as "deck 9, hand 3, face down"."""
        words = []
        for name, value in self.to_dict(deck).items():
            if value is True:
                words.append(name)
            elif isinstance(value, int):
                words.append(f"{name} {digits(value)}")
            else:
                words.append(f"{name} {value}")
        return ", ".join(words).replace("_", " ")

    def __str__(self) -> str:
        return self.describe()


_BY_NAME = {option.name: option for option in (*SIZES, *_VARIANT_OPTIONS)}
OPTIONS = {name: _BY_NAME[name] for name in Trick.__annotations__}
"""Every option by its name, in the order of Trick's arguments."""
DEFAULTS = {name: option.default for name, option in OPTIONS.items() if option not in SIZES}
"""The value of each option in the classic trick."""


def _find_variants_in_force(trick: Trick) -> list[ModuleType]:
    """List the variants of which some option differs from its default."""
    changed = trick.variants()
    return [
        variant
        for variant in every_variant()
        if any(option.name in changed for option in variant.OPTIONS)
    ]


# The cache hashes the trick, which can be done only once its options are settled.
_variants_in_force = lru_cache(maxsize=64)(_find_variants_in_force)


def _multisets(copies: list[int], size: int) -> Iterator[Cards]:
    """Every sorted hand with at most `copies[face]` of each face, in lexicographic order."""
    # cards_from[face] counts the cards with this face or a higher one.
    cards_from = list(accumulate(reversed(copies)))[::-1]

    def completions(hand: Cards, lowest: int) -> Iterator[Cards]:
        missing = size - len(hand)
        if not missing:
            yield hand
            return
        for face in range(lowest, len(copies)):
            if cards_from[face] < missing:
                return
            for count in range(min(copies[face], missing), 0, -1):
                yield from completions(hand + (face,) * count, face + 1)

    return completions((), 0)


def ways_to_hide(trick: Trick) -> int:
    """How many choices of hidden places the assistant has in one situation."""
    return 1 if trick.chooser == "audience" else trick.width


def most_moves(trick: Trick) -> int:
    """How many moves a situation has, if those that look alike are counted apart."""
    sides = 2 if trick.face_down else 1
    ways_to_lie = sides * trick.rotations
    return int(ways_to_hide(trick) * factorial(trick.places) * ways_to_lie**trick.places)


@lru_cache(maxsize=64)
def _require_few_moves(trick: Trick) -> None:
    count = most_moves(trick)
    if count > MOST_VALUES:
        raise TooLargeError(
            f"too large: a hand of {trick} has {roughly(count)} moves, "
            f"and the most is {MOST_VALUES:,}"
        )


def as_trick(game: object) -> Trick | None:
    """Return the game if it is a trick with Trick's own rules, and otherwise None.

    A subclass that overrides any public member, other than an option's default, is a game of its
    own, which no fast method knows.
    """
    if not isinstance(game, Trick):
        return None
    added_classes = [kind for kind in type(game).__mro__ if kind not in Trick.__mro__]
    for kind in added_classes:
        for name in vars(kind):
            if not name.startswith("_") and name not in OPTIONS and hasattr(Trick, name):
                return None
    return game
