"""A strategy that needs no table: a hiding rule, with the order picking among what it leaves."""

from bisect import bisect_right, insort
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import comb
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np

from synth.check.forms import CodedRows, Rule
from synth.errors import SynthError, TooLargeError
from synth.hands import DOWN, Answer, Display, Order, Situation, display_of
from synth.model.build import kept_places, table_of
from synth.model.capacity import Capacities
from synth.model.matching import code_type, turns_in_queue
from synth.model.orders import capacity_of, number_of, order_at
from synth.model.ranking import Array, hands_of, shown_sets_of
from synth.model.strategy import Rows, Spell
from synth.model.table import Table
from synth.model.trick_strategy import TrickStrategy
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.strategies.arithmetic import count_below
from synth.trick import Trick
from synth.words import spell

LARGEST_DECK = 50_000
Family = Literal["sum", "gaps", "picked"]
Places = Annotated[list[int], msgspec.Meta(max_length=400)]
KNOWN = "hide secret hidden layout rotations chooser guesses"


class Step(msgspec.Struct, forbid_unknown_fields=True):
    """Hide one more card, by the sum of those left. Undoing this leaves at most so many candidates."""

    places: Places
    candidates: Annotated[int, msgspec.Meta(ge=1, le=LARGEST_DECK)]


class HidingRuleText(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """For each class of hands, the place to hide, from 1. Where the audience picks, there are none."""

    family: Family
    places: Places
    then: list[Step] = []


def require_rules_fit(trick: Trick, who: str) -> None:
    trick.require_within(KNOWN, who)
    if trick.hide and (trick.hidden > 1 or trick.chooser == "audience"):
        raise SynthError(f"{who} takes --hide only where the assistant hides one card")


def classes(family: Family, count: int, deck: int, hands: Array) -> Array:
    """The class of each sorted hand: its sum mod `count`, or where its widest and narrowest gaps are."""
    if family == "sum":
        return np.asarray(hands.sum(axis=0) % count)
    # The place rides in the low bits, since `argmax` is slow across rows.
    gaps = np.diff(hands, axis=0, append=hands[:1] + deck).astype(np.int32) << 5
    places = np.arange(len(hands), dtype=np.int32)[:, None]
    return np.asarray(
        (-(gaps - places).max(axis=0) & 31) * len(hands) + ((gaps + places).min(axis=0) & 31)
    )


def completions(shown: Array, deck: int) -> tuple[Array, Array, Array]:
    """For each shown set in turn and each card not in it: that card, its place and the hand."""
    shown = shown.astype(np.int32)[:, :, None]
    cards = unshown = np.arange(deck - len(shown), dtype=np.int32)
    for card in shown:
        cards = cards + (card <= cards)
    below, above = [cards * 0, *shown], [*shown, cards * 0 + deck]
    hands = np.array([np.clip(cards, low, high) for low, high in zip(below, above, strict=True)])
    return cards.ravel(), (cards - unshown).ravel(), hands.reshape(len(hands), -1)


def fewest_candidates(deck: int, size: int) -> int:
    """A set of k has k faces, so any step leaves some face with this many. The sum mod k leaves no more."""
    return -((size - 1 - deck) // size)


def _choose(size: int, count: int) -> int:
    return comb(count, size)


class Choice(NamedTuple):
    """One step of a rule, as it was played."""

    places: list[int]
    rest: list[int]
    candidates: list[int]
    card: int


@dataclass(eq=False, repr=False)
class HidingRule(TrickStrategy):
    """The order of the shown cards passes a number, which says what was hidden.

    Each step's candidate is one digit of that number, and the secret is the last. With G guesses,
    order k stands for the numbers kG to kG + G - 1.
    """

    trick: Trick
    text: HidingRuleText

    def __post_init__(self) -> None:
        trick, text = self.trick, self.text
        require_rules_fit(trick, "a rule")
        if trick.deck > LARGEST_DECK or trick.hand > 20:
            raise TooLargeError(
                f"too large: a rule takes at most {LARGEST_DECK:,} cards and a hand of 20"
            )
        picked = trick.chooser == "audience"
        if picked != (text.family == "picked") or (picked and (text.places or text.then)):
            raise SynthError(
                "the family picked has no places, and goes with --chooser audience alone"
            )
        if not picked and (len(self.steps) != trick.hidden or (text.then and text.family != "sum")):
            raise SynthError(
                "a rule has one step for each hidden card, and only sums can take several"
            )
        for size, places in zip(range(trick.hand, 0, -1), self.steps, strict=False):
            if not places or not all(1 <= place <= size for place in places):
                raise SynthError(f"a rule's places run from 1 to {size}")
        if text.family == "gaps" and len(text.places) != trick.hand**2:
            raise SynthError(f"a rule on gaps lists {trick.hand**2} places, not {len(text.places)}")
        self._table: Table | None = None

    @property
    def steps(self) -> list[list[int]]:
        first = [] if self.text.family == "picked" else [self.text.places]
        return first + [step.places for step in self.text.then]

    def hidden_places(self, hands: Array) -> Array:
        """For the step that takes hands of this size."""
        places = np.array(self.steps[self.trick.hand - len(hands)]) - 1
        return np.asarray(places[classes(self.text.family, len(places), self.trick.deck, hands)])

    def _candidates(self, rest: list[int]) -> list[int]:
        cards, places, hands = completions(np.array(rest)[:, None], self.trick.deck)
        return list(cards[self.hidden_places(hands) == places].tolist())

    def choices(self, hand: Sequence[int]) -> list[Choice]:
        rest, made = list(hand), []
        for places in self.steps:
            card = rest.pop(int(self.hidden_places(np.array(rest)[:, None])[0]))
            made.append(Choice(places, rest.copy(), self._candidates(rest), card))
        return made

    def number_for(self, situation: Situation) -> tuple[list[int], int]:
        """The cards to show, and the number that their order must give."""
        if situation.pick:
            shown = [card for card in situation.hand if card not in situation.pick]
            unshown = (card - count_below(shown, card) for card in situation.pick)
            number = sum(comb(card, place) for place, card in enumerate(unshown, 1))
            if len(shown) != self.trick.shown:
                raise SynthError("the audience may not pick those cards from that hand")
        else:
            first, *later = made = self.choices(situation.hand)
            shown, number = made[-1].rest, first.candidates.index(first.card)
            for choice, step in zip(later, self.text.then, strict=True):
                if (digit := choice.candidates.index(choice.card)) >= step.candidates:
                    raise SynthError(
                        f"this rule leaves {choice.rest} more candidates than it states"
                    )
                number = number * step.candidates + digit
        return shown, number * self.trick.secret + situation.secret

    def move_in(self, situation: Situation) -> Order:
        shown, number = self.number_for(situation)
        if number >= capacity_of(self.trick, len(shown)):
            raise SynthError(f"this rule leaves more candidates than {shown} has orders")
        return order_at(self.trick, shown, number // self.trick.guesses)

    def _answer(self, shown: list[int], number: int) -> Answer | None:
        (number, secret), hand = divmod(number, self.trick.secret), shown.copy()
        if self.text.family == "picked":
            for place in range(self.trick.hidden, 0, -1):
                card = bisect_right(range(self.trick.deck), number, key=partial(_choose, place)) - 1
                number -= comb(card, place)
                for other in shown:
                    card += other <= card
                hand.append(card)
            return (
                Answer(tuple(sorted(hand[len(shown) :])), secret)
                if max(hand) < self.trick.deck
                else None
            )
        for radix in [step.candidates for step in reversed(self.text.then)] + [number + 1]:
            (number, digit), candidates = divmod(number, radix), self._candidates(hand)
            if digit >= len(candidates):
                return None
            insort(hand, candidates[digit])
        return Answer(tuple(card for card in hand if card not in shown), secret)

    def answers_to(self, sight: Order) -> tuple[Answer, ...]:
        trick = self.trick
        shown = sorted(card for card, _ in sight if card != DOWN)
        first = number_of(trick, sight) * trick.guesses
        end = min(first + trick.guesses, trick.deck**trick.hidden * trick.secret)
        read = (self._answer(shown, number) for number in range(first, end))
        answers = tuple(answer for answer in read if answer)
        if not answers:
            raise SynthError("no hand gives that display under this rule")
        return answers

    def displays_for(self, situation: Situation) -> list[Display]:
        """No two numbers give one answer, so these are the readings of its own."""
        readings = self.trick.arrangement.group(self.move_in(situation))
        return [display_of(order, self.trick.rotations) for order in sorted(set(readings))]

    def working(self, given: Situation | Display, spell: Spell) -> list[str]:
        from synth.learning import rule_words

        if isinstance(given, Situation):
            return rule_words.for_assistant(self, given, spell)
        return rule_words.for_magician(self, given, spell)

    def crib(self, spell: Spell) -> list[str]:
        from synth.learning import rule_words

        return rule_words.crib(self, spell)

    @property
    def has_table(self) -> bool:
        """Whether whole blocks of hands can be played at once."""
        return len(self.steps) == 1

    def table(self, watch: Watch) -> Table:
        """Colex order brings each shown set its candidates lowest first, so they can be dealt."""
        if self._table is None:
            trick = replace(self.trick, hide=None)
            hands, sets, orders = (
                hands_of(trick),
                shown_sets_of(trick),
                capacity_of(trick, trick.shown),
            )
            require_memory(4 * hands.count * trick.secret, f"a table of {spell(hands.count)} hands")
            largest = min(orders, trick.deck * trick.secret) * trick.hand
            codes, dealt = (
                np.zeros((hands.count, trick.secret), code_type(largest)),
                np.zeros(sets.count, int),
            )
            for start, cards in hands.blocks(trick.secret):
                watch.tick("tabulating the rule", start, hands.count)
                places = self.hidden_places(cards)
                shown = sets.ranks(
                    np.take_along_axis(cards, np.array(kept_places(trick))[places].T, axis=0)
                )
                numbers = (dealt[shown] + turns_in_queue(shown))[
                    :, None
                ] * trick.secret + np.arange(trick.secret)
                np.add.at(dealt, shown, 1)
                codes[start : start + len(shown)] = (
                    1 + numbers % orders * trick.hand + places[:, None]
                )
            self._table = replace(
                table_of(trick, codes.ravel(), Capacities(trick, watch), watch), trick=self.trick
            )
        return self._table

    def rows_of(self, start: int, hands: Array) -> Rows:
        if self.has_table:
            return self.table(Watch()).rows_of(start, hands)
        return super().rows_of(start, hands)

    def form(self) -> Rule:
        text = self.text
        then = [(step.places, step.candidates) for step in text.then]
        tabulate = self._coded_rows if self.has_table else None
        return Rule(self.trick, text.family, text.places, then, self.encode, self.guesses, tabulate)

    def _coded_rows(self, watch: Watch) -> CodedRows:
        table = self.table(watch)
        return CodedRows(table.trick, table.codes, table.places, table.turns, partial=False)

    def size(self) -> int:
        return len(msgspec.json.encode(self.text))

    def words(self) -> str:
        from synth.learning import rule_words

        return rule_words.in_short(self)
