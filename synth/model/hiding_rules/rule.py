"""A hiding rule as a strategy: it lays the shown cards in the order that passes its number.

This is the module from which the rest of `synth` takes a hiding rule and its parts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np
from more_itertools import sliced

from synth.check.forms import CodedRows, Rows, Rule
from synth.errors import SynthError
from synth.model.build import kept_places, table_of
from synth.model.capacity import Capacities
from synth.model.hiding_rules import crib as rule_crib
from synth.model.hiding_rules import words as rule_words
from synth.model.hiding_rules.arithmetic import RuleArithmetic, fewest_candidates
from synth.model.hiding_rules.blocks import play_steps, undo_steps
from synth.model.hiding_rules.text import HidingRuleText, HidingStep
from synth.model.matching import code_type, turns_in_queue
from synth.model.orders import capacity_of, number_of, order_at
from synth.model.ranking import Array, hands_of, shown_sets_of
from synth.model.strategy import Spell
from synth.model.table import Table
from synth.model.trick_strategy import TrickStrategy
from synth.rules.hands import DOWN, Answer, Display, Order, Row, Situation, as_order, display_of
from synth.rules.trick import Trick
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.strategies.construction import Crib
from synth.strategies.wording import example_lines, some_hands
from synth.words import spell

__all__ = ["HidingRule", "HidingRuleText", "HidingStep", "fewest_candidates"]

CANDIDATES_AT_ONCE = 1 << 14
"""About how many cards are tried as candidates at a time, over all the hands of a block."""


@dataclass(eq=False, repr=False)
class HidingRule(RuleArithmetic, TrickStrategy):
    """A strategy that needs no table.

    Order k of the shown cards passes the number k. With G guesses, it stands for all the numbers
    from kG to kG + G - 1, and the magician gives the answer for each.
    """

    trick: Trick

    def __post_init__(self) -> None:
        super().__post_init__()
        self._table: Table | None = None

    def move_in(self, situation: Situation) -> Order:
        shown, number = self.number_for(situation)
        if number >= capacity_of(self.trick, len(shown)):
            raise SynthError(f"this rule leaves more candidates than {shown} has orders")
        return order_at(self.trick, shown, number // self.trick.guesses)

    def answers_to(self, sight: Order) -> tuple[Answer, ...]:
        trick = self.trick
        shown = sorted(card for card, _ in sight if card != DOWN)
        first = number_of(trick, sight) * trick.guesses
        # The guesses may be vastly more than all the answers that there are.
        end = min(first + trick.guesses, trick.deck**trick.hidden * trick.secret)
        read = (self.answer_for(shown, number) for number in range(first, end))
        answers = tuple(answer for answer in read if answer)
        if not answers:
            raise SynthError("no hand gives that display under this rule")
        return answers

    def displays_for(self, situation: Situation) -> list[Display]:
        """Return the one order for a situation, read from every side. No other has its answer."""
        readings = self.trick.arrangement.group(self.move_in(situation))
        return [display_of(order, self.trick.rotations) for order in sorted(set(readings))]

    # Many at once. A case that these cannot settle is played alone, which says what is wrong.

    @property
    def _block_size(self) -> int:
        return max(1, CANDIDATES_AT_ONCE // self.trick.deck)

    def rows_for(self, situations: Sequence[Situation]) -> Iterator[Row]:
        if self.text.family == "picked" or self.trick.hide:
            yield from super().rows_for(situations)
            return
        capacity = capacity_of(self.trick, self.trick.shown)
        for block in sliced(situations, self._block_size):
            shown, digits = play_steps(self, np.array([situation.hand for situation in block]).T)
            for situation, cards, own in zip(
                block, shown.T.tolist(), digits.T.tolist(), strict=True
            ):
                number = self._number_with(own, situation.secret)
                if number is None or number >= capacity:
                    yield self.row_for(situation)
                else:
                    yield self._row_passing(number, cards, situation)

    def _number_with(self, digits: list[int], secret: int) -> int | None:
        """Return the number with these digits, or None if one is larger than its step allows."""
        number = digits[0]
        for digit, step in zip(digits[1:], self.text.then, strict=True):
            if digit >= step.candidates:
                return None
            number = number * step.candidates + digit
        return number * self.trick.secret + secret

    def _row_passing(self, number: int, shown: list[int], situation: Situation) -> Row:
        trick = self.trick
        order = order_at(trick, shown, number // trick.guesses)
        show, turns = display_of(order, trick.rotations)
        hide = tuple(card for card in situation.hand if card not in shown)
        return Row(situation.hand, show, hide, turns, situation.secret)

    def guesses_for(self, displays: Sequence[Display]) -> Iterator[tuple[Answer, ...]]:
        trick = self.trick
        if self.text.family == "picked" or trick.guesses > 1:
            yield from super().guesses_for(displays)
            return
        for block in sliced(displays, self._block_size):
            shown = [sorted(card for card in each.show if card is not None) for each in block]
            digits, secrets = zip(*map(self._digits_passed_by, block), strict=True)
            hide, is_found = undo_steps(self, np.array(shown).T, np.array(digits).T)
            read = zip(block, hide.T.tolist(), secrets, is_found.tolist(), strict=True)
            for display, cards, secret, found in read:
                yield (Answer(tuple(cards), secret),) if found else self.guesses(display)

    def _digits_passed_by(self, display: Display) -> tuple[list[int], int]:
        """Undo `_number_with`, for the number of a display."""
        number, secret = divmod(number_of(self.trick, as_order(display)), self.trick.secret)
        later_digits = []
        for step in reversed(self.text.then):
            number, digit = divmod(number, step.candidates)
            later_digits.append(digit)
        return [number, *reversed(later_digits)], secret

    # In words.

    def words(self) -> str:
        return rule_words.in_short(self)

    def working(
        self, given: Situation | Display, spell: Spell, display: Display | None = None
    ) -> list[str]:
        # The right displays of a situation are one order, read from each side, so one working serves.
        if isinstance(given, Situation):
            return list(rule_words.for_assistant(self, given, spell))
        return list(rule_words.for_magician(self, given, self.guesses(given), spell))

    def crib_sections(self, spell: Spell) -> Crib:
        return rule_crib.crib(self, spell, self._example(spell))

    def _example(self, spell: Spell) -> list[str]:
        """Work the first of a few hands that the rule can play. A faulty rule may play none."""
        for hand in some_hands(self.trick.deck, self.trick.hand):
            situation = rule_crib.situation_for_example(self.trick, hand)
            try:
                display = self.encode(situation)
            except SynthError:
                continue
            return example_lines(
                rule_crib.as_dealt(self.trick, hand, situation, spell),
                self.working(situation, spell),
                spell(*display),
                self.working(display, spell),
            )
        return []

    def size(self) -> int:
        return len(msgspec.json.encode(self.text))

    # As a table, and for the checker.

    @property
    def has_table(self) -> bool:
        """Whether `table` can write it out, which it can if the assistant hides just one card."""
        return len(self.steps) == 1

    def table(self, watch: Watch) -> Table:
        """Return the display of every situation. They are worked out once, and kept."""
        if self._table is None:
            # A text may hide any place. Whether `--hide` allows that is left to the checker.
            any_place = replace(self.trick, hide=None)
            codes = self._codes(any_place, watch)
            table = table_of(any_place, codes, Capacities(any_place), watch)
            self._table = replace(table, trick=self.trick)
        return self._table

    def _codes(self, trick: Trick, watch: Watch) -> Array:
        """Return each situation's number and hidden place, in the one code that `table_of` reads.

        In colex order, a shown set meets its candidates lowest first. So a hand's digit is how
        many earlier hands left the same set. A number with no order wraps round, and the checker
        then finds a display that is used twice.
        """
        hands = hands_of(trick)
        sets = shown_sets_of(trick)
        capacity = capacity_of(trick, trick.shown)
        require_memory(4 * hands.count * trick.secret, f"a table of {spell(hands.count)} hands")
        largest_code = min(capacity, trick.deck * trick.secret) * trick.hand
        codes = np.zeros((hands.count, trick.secret), code_type(largest_code))
        kept = np.array(kept_places(trick))
        times_left = np.zeros(sets.count, int)
        for start, cards in hands.blocks(trick.secret):
            watch.tick("tabulating the rule", start, hands.count)
            places = self.hidden_places(cards)
            shown = sets.ranks(np.take_along_axis(cards, kept[places].T, axis=0))
            digits = times_left[shown] + turns_in_queue(shown)
            np.add.at(times_left, shown, 1)
            numbers = digits[:, None] * trick.secret + np.arange(trick.secret)
            codes[start : start + len(shown)] = (
                1 + numbers % capacity * trick.hand + places[:, None]
            )
        return codes.ravel()

    def rows_of(self, start: int, hands: Array) -> Rows:
        if self.has_table:
            return self.table(Watch()).rows_of(start, hands)
        return super().rows_of(start, hands)

    def form(self) -> Rule:
        tabulate = self._coded_rows if self.has_table else None
        return Rule(self.trick, msgspec.to_builtins(self.text), self.encode, self.guesses, tabulate)

    def _coded_rows(self, watch: Watch) -> CodedRows:
        table = self.table(watch)
        return CodedRows(table.trick, table.codes, table.places, table.turns, partial=False)
