"""A strategy that needs no table: a hiding rule, with the order picking among what it leaves."""

from dataclasses import dataclass, replace
from math import factorial
from typing import Annotated, ClassVar, Literal

import msgspec
import numpy as np

from synth.errors import SynthError, TooLargeError
from synth.hands import Answer, Display, Situation
from synth.model.build import kept_places, table_of
from synth.model.capacity import Capacities
from synth.model.matching import code_type, turns_in_queue
from synth.model.ranking import Array, hands_of, shown_sets_of
from synth.model.strategy import Rows, Strategy
from synth.model.table import Table
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.strategies.arithmetic import arrange, order_number
from synth.trick import Trick
from synth.words import spell

LARGEST_DECK = 50_000
Family = Literal["sum", "gaps"]


class HidingRuleText(msgspec.Struct, forbid_unknown_fields=True):
    """For each class of hands, the place to hide, from 1."""

    family: Family
    places: Annotated[list[int], msgspec.Meta(min_length=1, max_length=400)]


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


@dataclass(eq=False)
class HidingRule(Strategy):
    trick: Trick
    text: HidingRuleText
    kind: ClassVar[str] = "rule"

    def __post_init__(self) -> None:
        trick, places = self.trick, self.text.places
        trick.require_within("hide secret", "a rule")
        if trick.deck > LARGEST_DECK or trick.hand > 20:
            raise TooLargeError(
                f"too large: a rule takes at most {LARGEST_DECK:,} cards and a hand of 20"
            )
        if not all(1 <= place <= trick.hand for place in places):
            raise SynthError(f"a rule's places run from 1 to {trick.hand}")
        if self.text.family == "gaps" and len(places) != trick.hand**2:
            raise SynthError(f"a rule on gaps lists {trick.hand**2} places, not {len(places)}")
        self._table: Table | None = None

    def hidden_places(self, hands: Array) -> Array:
        places = np.array(self.text.places) - 1
        return np.asarray(places[classes(self.text.family, len(places), self.trick.deck, hands)])

    def _candidates(self, shown: list[int]) -> list[int]:
        cards, places, hands = completions(np.array(shown)[:, None], self.trick.deck)
        return list(cards[self.hidden_places(hands) == places].tolist())

    def encode(self, situation: Situation) -> Display:
        shown = list(situation.hand)
        hidden = shown.pop(int(self.hidden_places(np.array(shown)[:, None])[0]))
        number = self._candidates(shown).index(hidden) * self.trick.secret + situation.secret
        if number >= factorial(len(shown)):
            raise SynthError(f"this rule leaves more candidates than {shown} has orders")
        return Display(tuple(arrange(shown, number)))

    def decode(self, display: Display) -> Answer:
        number, secret = divmod(order_number(display.show), self.trick.secret)
        candidates = self._candidates(sorted(card for card in display.show if card is not None))
        if number >= len(candidates):
            raise SynthError("no hand gives that display under this rule")
        return Answer((candidates[number],), secret)

    def table(self, watch: Watch) -> Table:
        """Colex order brings each shown set its candidates lowest first, so they can be dealt."""
        if self._table is None:
            trick = replace(self.trick, hide=None)
            hands, sets, orders = hands_of(trick), shown_sets_of(trick), factorial(trick.shown)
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
        return self.table(Watch()).rows_of(start, hands)

    def size(self) -> int:
        return len(msgspec.json.encode(self.text))

    def words(self) -> str:
        places, hand = self.text.places, self.trick.hand
        if len(set(places)) == 1:
            return f"Always hide place {places[0]} of the sorted hand."
        if self.text.family == "sum":
            listed = ", ".join(map(str, places))
            sums = f"0 to {len(places) - 1} mod {len(places)}"
            return f"For a sum of {sums}, hide place {listed} of the sorted hand."
        grid = " / ".join(
            " ".join(map(str, places[i : i + hand])) for i in range(0, len(places), hand)
        )
        return (
            "Round the deck, find the places after which the widest and the narrowest gap come (the "
            f"first, in a tie). They give the group and the entry, which is the place to hide, in: {grid}."
        )
