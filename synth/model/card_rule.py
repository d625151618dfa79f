"""A hiding rule for a card game in which every shown set can be laid out in the same ways.

Each of those ways is an **order** here: a move with its sights, written on the places of the shown cards.
Order k passes the number k, as it does in a trick. The rule itself is that of a trick whose magician
sees a pile, and has a guess for each order.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import msgspec

from synth.check.forms import CardRuleText
from synth.errors import SynthError
from synth.model.card_sets import CardSets
from synth.model.card_table import Patterns
from synth.model.hiding_rules import crib, words
from synth.model.hiding_rules.arithmetic import RuleArithmetic
from synth.model.hiding_rules.text import HidingRuleText
from synth.model.strategy import GameStrategy, Spell
from synth.rules.about import About
from synth.rules.cards.patterns import laid_on
from synth.rules.game import MOST_VALUES, Game, Value
from synth.rules.hands import Display, Situation
from synth.rules.notation import text_of
from synth.rules.symmetry import relabelled
from synth.rules.trick import Trick
from synth.rules.values import from_json, to_json
from synth.strategies import wording
from synth.strategies.construction import Crib, CribTable


class GameOrder(NamedTuple):
    move: Value
    sights: Sequence[Value]


class CardRule(GameStrategy):
    """`moves` and `answers` work their values out when they are asked."""

    def __init__(
        self,
        text: HidingRuleText,
        hand: int,
        orders: Sequence[GameOrder],
        suits: int,
        about: About,
        game: Game | None,
    ) -> None:
        deck = from_json(about["game"]["set"]["deck"])
        self.rule = RuleArithmetic(Trick(deck, hand, layout="pile", guesses=len(orders)), text)
        self.orders = orders
        self.suits = suits
        self.about = about
        self.game = game
        self.trick = None
        self.numbers_for: dict[Value, list[int]] = defaultdict(list)
        for number, order in enumerate(orders):
            for sight in order.sights:
                self.numbers_for[sight].append(number)
        self._sights = Patterns(self.numbers_for, CardSets(deck, 1))
        self.moves = _Computed(lambda hand: self.move_with_cards(hand, None), self._hands)
        self.answers = _Computed(lambda sight: self.answers_with_cards(sight, None), self._seen)

    def _hands(self) -> Iterator[Value]:
        trick = self.rule.trick
        if CardSets(trick.deck, 1).of_size(trick.hand).count > MOST_VALUES:
            raise SynthError(f"too large: this rule has over {MOST_VALUES:,} rows to write out")
        return map(frozenset, combinations(range(trick.deck), trick.hand))

    def _seen(self) -> Iterator[Value]:
        sights: dict[Value, None] = {}
        for hand in self._hands():
            shown, order = self._order_for(hand)
            sights.update(dict.fromkeys(laid_on(sight, shown) for sight in order.sights))
        return iter(sights)

    def _order_for(self, hand: Value) -> tuple[list[int], GameOrder]:
        trick = self.rule.trick
        is_a_hand = isinstance(hand, frozenset) and len(hand) == trick.hand
        if not (is_a_hand and all(card in range(trick.deck) for card in hand)):
            raise KeyError(hand)
        shown, number = self.rule.number_for(Situation(tuple(sorted(hand))))
        if number >= len(self.orders):
            raise KeyError(hand)
        return shown, self.orders[number]

    def move_with_cards(self, situation: Value, cards: Sequence[int] | None) -> Value:
        shown, order = self._order_for(situation)
        return laid_on(order.move, [cards[card] for card in shown] if cards else shown)

    def answers_with_cards(self, sight: Value, cards: Sequence[int] | None) -> tuple[Value, ...]:
        named = tuple(
            answer.hide[0]
            for pattern, shown in self._sights.splits_of(sight)
            for number in self.numbers_for[pattern]
            if (answer := self.rule.answer_for(list(shown), number))
        )
        if not named:
            raise KeyError(sight)
        return tuple(relabelled(named, dict(enumerate(cards or ()))))

    def suits_of_cards(self) -> int | None:
        return self.suits

    def size(self) -> int:
        return len(msgspec.json.encode(self.rule.text))

    def words(self) -> str:
        return words.in_short(self.rule)

    def stated(self) -> dict[str, Any]:
        """Return the keys of its file."""
        return {
            **self.about,
            "suits": self.suits,
            "hand": self.rule.trick.hand,
            "rule": msgspec.to_builtins(self.rule.text),
            "words": self.words(),
            "orders": [[to_json(move), list(map(to_json, sights))] for move, sights in self.orders],
        }

    def form(self) -> CardRuleText:  # type: ignore[override]
        if self.game is None:
            raise SynthError("this strategy cannot be checked without its game")
        return CardRuleText(self.stated())

    # In words, where its moves and sights are rows.

    def _as_heights(self, pattern: Value) -> str:
        heights = laid_on(pattern, range(1, self.rule.trick.hand))
        return wording.join(" ", heights) if isinstance(heights, tuple) else text_of(heights)

    def working(
        self, given: Situation | Display, spell: Spell, display: Display | None = None
    ) -> list[str]:
        if isinstance(given, Situation):
            [choice] = self.rule.choices(given.hand)
            move = self.orders[choice.digit].move
            return [
                wording.explain_sorting(given.hand, spell),
                words.why_hidden(self.rule, choice, spell),
                f"{words.find_candidates(self.rule, choice, spell)} Counting from 0, "
                f"{spell([choice.card])} is candidate {choice.digit}.",
                f"In the table, order {choice.digit} is {self._as_heights(move)}: "
                f"{spell(laid_on(move, choice.rest))}.",
            ]
        shown = sorted(card for card in given.show if card is not None)
        lines = [f"Sorted, the shown cards are {wording.with_values(shown, spell)}."]
        for card in self.answers_to(given.show):
            [choice] = self.rule.choices(sorted([*shown, card]))
            lines += [
                f"With 1 for the lowest, they lie as {words.as_heights(given.show)}, "  # type: ignore[arg-type]
                f"which the table gives as order {choice.digit}.",
                f"{words.find_candidates(self.rule, choice, spell)} Counting from 0, "
                f"candidate {choice.digit} is {spell([card])}. Name it.",
            ]
        return lines

    def crib_sections(self, spell: Spell) -> Crib:
        rule = self.rule
        deck, hand = rule.trick.deck, rule.trick.hand
        entries = []
        for number, (move, sights) in enumerate(self.orders):
            heckled = " or ".join(self._as_heights(sight) for sight in sights if sight != move)
            seen = f", which may be seen as {heckled}" if heckled else ""
            entries.append(f"{number} = {self._as_heights(move)}{seen}")
        drawn = next(iter(wording.some_hands(deck, hand)))
        row = self.move_in(frozenset(drawn))
        return Crib(
            trick=[
                wording.classic_trick(deck, hand),
                "Only the orders in the table may be laid out.",
            ],
            words=[
                wording.value_words(deck, spell),
                wording.DIVIDING,
                *crib.words_for_hiding(rule),
            ],
            assistant=[
                wording.SORT,
                crib.how_to_hide(rule, rule.text.places, hand),
                "List the candidates of the cards left. The hidden card is one of them: count it, from 0.",
                "Lay out the shown cards in the order that the table gives for that count.",
            ],
            magician=[
                "Find the order of the shown cards in the table, which gives a count.",
                "List the candidates of the shown cards, and name the one with that count, from 0.",
            ],
            tables=[
                *crib.gap_tables(rule),
                CribTable("Orders, with 1 for the lowest shown card, 2 for the next", entries),
                *wording.value_tables(deck, spell),
            ],
            example=wording.example_lines(
                spell(drawn),
                self.working(Situation(tuple(sorted(drawn))), spell),
                spell(row),
                self.working(Display(row), spell),
            ),
        )


class _Computed(Mapping[Value, Value]):
    def __init__(
        self, value_at: Callable[[Value], Value], keys: Callable[[], Iterator[Value]]
    ) -> None:
        self.value_at = value_at
        self.every_key = keys

    def __getitem__(self, key: Value) -> Value:
        return self.value_at(key)

    def __iter__(self) -> Iterator[Value]:
        return self.every_key()

    def __len__(self) -> int:
        return sum(1 for _ in self)
