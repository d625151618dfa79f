"""The cards that the rules of a card game get, and how the rules are asked about a few of them.

A rule can compare two cards or their ranks, and read their suits. The cards note which of those it does.
Whatever else it tries is an error that says what to write. Each asking has cards of its own, so nothing
that a rule remembers from one can be mistaken for a card of the next.
"""

import copy
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from numbers import Integral
from typing import Any, NoReturn

from synth.errors import SynthError, TooLargeError
from synth.rules.cards.tokens import Card, like, number_of, renamed
from synth.rules.game import Value, answers_by_move
from synth.rules.mistakes import NO_WEIGHTS, Line, about_line, brief, has_weights
from synth.rules.notation import WHAT_VALUES_ARE

Plays = dict[Value, dict[Value, tuple[Value, ...]]]
"""The moves of one situation. Each has its sights, and each sight its right answers."""

MOST_IN_A_CALL = 250_000
"""The most values that one call of a rule may give."""
HASHES_OF_AN_ASKING = 1024
"""This is a power of two, and more than the cards that the rules are ever asked about at once."""
USE_A_PLAIN_GAME = "If the rules need that, state them as a plain synth.Game"

RANK_NAME = "[1-9AJKQT]|10|ACE|DEUCE|TWO|THREE|FOUR|FIVE|SIX|SEVEN|EIGHT|NINE|TEN|JACK|QUEEN|KING"
SUIT_NAME = "[CDHS]|[♣♦♥♠♧♢♡♤❤][\ufe0e\ufe0f]?|(CLUB|DIAMOND|HEART|SPADE)S?"
CARD_NAME = re.compile(
    rf"(THE[ _-]*)?({RANK_NAME})[ _-]*(OF[ _-]*)?({SUIT_NAME})"
    rf"|({SUIT_NAME})[ _-]*({RANK_NAME})"
    r"|[\U0001f0a1-\U0001f0de][\ufe0e\ufe0f]?",
    re.IGNORECASE,
)


class StandIn:
    """A card or a rank. It can be compared with another of its kind, and is no number."""

    __slots__ = ("_asking", "_hash", "_position")
    _asking: "Asking"
    _hash: int
    _position: int
    NO_NUMBER: str

    def __init__(self, position: int, asking: "Asking", hashed_as: int) -> None:
        """A small set gives its members in the order of their hashes."""
        object.__setattr__(self, "_position", position)
        object.__setattr__(self, "_asking", asking)
        object.__setattr__(self, "_hash", hashed_as)

    def __hash__(self) -> int:
        """Return the hash that the asking chose."""
        return self._hash

    def _above(self, other: Any) -> int:
        """Return a number whose sign says whether this is the higher of the two."""
        if type(other) is not type(self):
            raise TypeError(f"{self.NO_NUMBER}. It cannot be compared with {brief(other)}")
        self._asking.noticed.add("order")
        return self._position - other._position

    def __lt__(self, other: object) -> bool:
        return self._above(other) < 0

    def __le__(self, other: object) -> bool:
        return self._above(other) <= 0

    def __gt__(self, other: object) -> bool:
        return self._above(other) > 0

    def __ge__(self, other: object) -> bool:
        return self._above(other) >= 0

    def __deepcopy__(self, copied: object = None) -> "StandIn":
        """A copy is the thing itself."""
        return self

    def __setattr__(self, name: str, value: object) -> NoReturn:
        """Explain how to mark a card."""
        raise AttributeError(
            'a card cannot be changed. To mark one, put it in a tuple, as in (card, "turned")'
        )

    def _is_no_number(self, *others: object) -> NoReturn:
        """Explain what to write in place of arithmetic."""
        raise TypeError(self.NO_NUMBER)

    __copy__ = __deepcopy__
    __int__ = __add__ = __sub__ = __mul__ = __mod__ = __and__ = __xor__ = _is_no_number
    __radd__ = __rsub__ = __rmul__ = __floordiv__ = __truediv__ = __divmod__ = _is_no_number
    __index__ = __neg__ = __abs__ = __pow__ = __rpow__ = __rmod__ = __rxor__ = _is_no_number
    __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = __rand__ = _is_no_number


class Rank(StandIn):
    """What a rule gets as `card.rank`."""

    __slots__ = ()
    NO_NUMBER = (
        "a rank is no number and has no name: compare it only with another card's rank. "
        "For arithmetic on ranks, or to single one out, state the rules as a plain synth.Game"
    )

    def __eq__(self, other: object) -> bool:
        """Refuse a number or a name."""
        if isinstance(other, int | str):
            self._is_no_number()
        return self is other

    def __repr__(self) -> str:
        """It has nothing to show."""
        return "<a rank>"

    __hash__ = StandIn.__hash__
    __bool__ = StandIn._is_no_number


class DrawnCard(StandIn):
    """What a rule gets for a card."""

    __slots__ = ("_card", "rank", "suit")
    _card: Card
    rank: Rank
    suit: int
    NO_NUMBER = (
        "a card is no number. For its suit or its colour, set `suits` in the class and write "
        "card.suit. For any other arithmetic on cards, state the rules as a plain synth.Game"
    )

    def __init__(self, card: Card, asking: "Asking", hashed_as: int) -> None:
        """Its suit and its rank are filled in when a rule first reads them."""
        super().__init__(card.number, asking, hashed_as)
        object.__setattr__(self, "_card", card)

    def __eq__(self, other: object) -> bool:
        """Refuse a number or a card's name, unless the rules may have to tell such from cards."""
        if type(other) is DrawnCard:
            return self is other
        asking = self._asking
        if type(other) is int and other >= 0 and not asking.has_integers:
            raise TypeError(
                f"a card is no number, so it never equals {other}. Write card.suit for its suit, "
                "and a string for a special card such as a joker"
            )
        if type(other) is str and other not in asking.strings and CARD_NAME.fullmatch(other):
            raise TypeError(
                f'a card has no name, so it never equals "{other}". Write card.suit for its suit. '
                'To single out a card, deal a string such as "special" in situations, '
                "or state the rules as a plain synth.Game"
            )
        return False

    def __repr__(self) -> str:
        """Show the number, for messages. That gives the suit and the rank away."""
        self._asking.noticed.add("number")
        return repr(self._card)

    def __getattr__(self, name: str) -> Any:
        """Note the first reading of the suit or the rank."""
        if name not in ("suit", "rank"):
            raise AttributeError(f"a card has a suit and a rank, but no {name}. {USE_A_PLAIN_GAME}")
        self._asking.noticed.add(name)
        found = self._card.suit if name == "suit" else self._asking.rank_of(self._card)
        object.__setattr__(self, name, found)
        return found

    def _has_no_parts(self, *others: object) -> NoReturn:
        """Explain that a card is no pair of a rank and a suit."""
        raise TypeError(
            "a card is a single thing. Write card.suit and card.rank, and [card] for a list of one"
        )

    __hash__ = StandIn.__hash__
    __getitem__ = _has_no_parts


class Pack:
    """What a rule gets as `self.cards`. It can go through them, but not count them or index them."""

    def __init__(self, cards: list[DrawnCard] | None) -> None:
        """None is for a rule that may not read `self.cards` at all."""
        self._cards = cards

    def __iter__(self) -> Iterator[DrawnCard]:
        """Give each card once."""
        if self._cards is None:
            raise TypeError(
                "only situations may read self.cards. If a play brings in a card from the rest of "
                "the deck, add the line `extra = 1` to the class, or a larger number for more "
                "cards. Even then self.cards is never the whole deck, so it cannot number the "
                "cards: for suits, set `suits` and write card.suit"
            )
        return iter(self._cards)

    def __len__(self) -> NoReturn:
        """Refuse with a TypeError, which `list` and `combinations` take to mean no known length."""
        raise TypeError(
            "a CardGame is never told its deck size. Write self.hand for the number of cards that "
            "were drawn. If the rules need the deck size, state them as a plain synth.Game"
        )

    def __sub__(self, others: object) -> NoReturn:
        """Explain how to get the cards that are not in a hand."""
        raise TypeError("self.cards is no set. Write set(self.cards) - hand")

    def __getitem__(self, place: object) -> NoReturn:
        """Refuse, since no card may be singled out."""
        raise TypeError(
            "self.cards has no order, so it cannot be indexed. Write sorted(self.cards) or "
            "combinations(self.cards, n), and a string for a special card such as a joker"
        )


class UnfitValueError(Exception):
    """A rule gave something that is no value of this asking. The argument says what is wrong."""


class Asking:
    """A copy of the rules, with stand-ins for a few cards."""

    def __init__(self, rules: Any, cards: Collection[Card], serial: int, backwards: bool) -> None:
        """`serial` keeps the hashes apart from those of other askings, for the sake of caches."""
        self.rules = rules
        self.has_integers = False  # Whether a value has held an integer from 0 so far.
        self.strings: set[str] = set()  # The strings that the values have held so far.
        self.moves_given = 0
        self.noticed: set[str] = set()
        """Which of these the rules have looked at: order, suit, rank, and a card's number."""
        self.ranks: dict[int, Rank] = {}
        self.first_hash = serial * HASHES_OF_AN_ASKING
        in_order = sorted(cards, key=number_of, reverse=backwards)
        self.drawn = {
            card: DrawnCard(card, self, self.first_hash + place)
            for place, card in enumerate(in_order)
        }

    def rank_of(self, card: Card) -> Rank:
        """Return the stand-in for a card's rank. The ranks are hashed in the order of the cards."""
        if not self.ranks:
            ranks = dict.fromkeys(each.number // each.suits for each in self.drawn)
            for place, rank in enumerate(ranks):
                self.ranks[rank] = Rank(rank, self, self.first_hash + place)
        return self.ranks[card.number // card.suits]

    def rules_with_cards(self, may_read_them: bool) -> Any:
        """Return a copy of the rules that has `self.cards`."""
        game = copy.copy(self.rules)
        vars(game)["cards"] = Pack(list(self.drawn.values()) if may_read_them else None)
        return game

    def situations(self) -> list[Value]:
        """List the situations that the rules give if these cards are drawn."""
        return self.read(self.listed(self.rules_with_cards(True).situations(), ()), ())

    def plays(self, situation: Value, most: int | None = None) -> Iterator[tuple[Value, Any]]:
        """Give each move of a situation with its sights and their answers, or only the first few."""
        game = self.rules_with_cards(self.rules.extra > 0)
        right_answers = answers_by_move(game)
        held = renamed(situation, self.drawn)
        self.value_of(held)  # This notes its integers and strings.
        moves = self.listed(game.moves(held), (situation,))
        self.moves_given = len(moves)
        moves = moves[:most]
        for made, move in zip(moves, self.read(moves, (situation,)), strict=True):
            views = {}
            for seen in self.listed(game.sights(held, made), (situation, move)):
                sight = move if seen is made else self.read([seen], (situation, move))[0]
                line = (situation, move, sight)
                right = right_answers(held, seen, made)
                views[sight] = tuple(self.read(self.listed(right, line), line))
            yield move, views

    def listed(self, given: Any, line: Line) -> list[Any]:
        """List what a rule gave after this start of a line, unless it is too much."""
        if isinstance(given, str) or not hasattr(given, "__iter__"):
            raise self.mistake(line, f"must give a list, not {brief(given)}")
        if has_weights(given):
            raise self.mistake(line, NO_WEIGHTS)
        values = list(islice(given, MOST_IN_A_CALL + 1))
        if len(values) > MOST_IN_A_CALL:
            raise TooLargeError(
                f"too large: {about_line(self.rules, (*line, None))} gives "
                f"{size_of_the_rest(given, len(values))}. The most is {MOST_IN_A_CALL:,}"
            )
        return values

    def read(self, values: list[Any], line: Line) -> list[Value]:
        """Put the cards themselves in place of their stand-ins."""
        try:
            return list(map(self.value_of, values))
        except UnfitValueError as error:
            raise self.mistake(line, str(error)) from None

    def value_of(self, given: Any) -> Value:
        """Do that for one value, and see that it is one."""
        if isinstance(given, (tuple, frozenset)):
            # Most parts are cards, and are spared the call.
            parts = [
                part._card
                if type(part) is DrawnCard and part._asking is self
                else self.value_of(part)
                for part in given
            ]
            return like(given, parts)
        if type(given) is DrawnCard:
            if given._asking is self:
                return given._card
            raise UnfitValueError(
                "gives a card that it has kept from an earlier call. "
                "A cache must be keyed by the cards that it holds"
            )
        if type(given) is Rank:
            raise UnfitValueError(
                "gives a rank, which can only be compared. Give the card, or a word such as "
                '"higher". To name ranks, state the rules as a plain synth.Game'
            )
        if isinstance(given, str):
            self.strings.add(given)
        elif isinstance(given, Integral):
            self.has_integers |= int(given) >= 0
        elif given is not None:
            raise UnfitValueError(f"gives {brief(given)}, but {WHAT_VALUES_ARE}")
        return given

    def mistake(self, line: Line, complaint: str) -> SynthError:
        """Blame the rule that is asked after this start of a line."""
        return SynthError(f"{about_line(self.rules, (*line, None))} {complaint}")


def size_of_the_rest(given: Iterable[Any], counted: int) -> str:
    """Count on for a moment, to say how many values there are in all."""
    most = 4 * MOST_IN_A_CALL
    already = counted if isinstance(given, Iterator) else 0
    count = already + sum(1 for _ in islice(given, most + 1 - already))
    return f"{count:,} values" if count <= most else f"over {most:,} values, or never ends"
