"""The deals of the practice page: random situations, each with its right answers and its working."""

from dataclasses import dataclass
from itertools import islice
from random import Random

from synth.errors import SynthError, TooLargeError
from synth.files.documents import Json
from synth.files.notation import Notation
from synth.learning.table_crib import Lookup
from synth.model.strategy import NO_WORKING, Strategy
from synth.rules.hands import DOWN, Answer, Cards, Display, Order, Situation, as_order, display_of
from synth.rules.trick import Trick
from synth.runtime.watch import Watch

MOST_DISPLAYS = 10**6
MOST_COPIES = 10**6
"""Drawing counts every card of the deck. Beyond so many copies, the odds hardly change."""
MOST_READINGS = 5040
"""A pile can be read in every order. The drill takes its sights from so many of them."""


@dataclass
class Dealer:
    """Deals situations of a trick, and plays both parts on them."""

    player: Strategy
    trick: Trick
    notation: Notation
    random: Random

    def deals(self, count: int, watch: Watch) -> list[Json]:
        deals = []
        displays = 0
        for done in range(count):
            watch.tick("dealing", done, count)
            deal = self._deal()
            deals.append(deal)
            displays += len(deal["right"])
            if displays > MOST_DISPLAYS:
                raise TooLargeError(
                    f"too large: {done + 1} hands have {displays:,} right displays; "
                    "give fewer --hands"
                )
        return deals

    def draw(self) -> tuple[list[int], Situation]:
        """Return a hand in the order in which it was drawn, and a situation with that hand."""
        trick = self.trick
        counts = [min(trick.copies_of(card), MOST_COPIES) for card in range(trick.faces)]
        drawn = self.random.sample(range(trick.faces), trick.hand, counts=counts)
        hand = tuple(sorted(drawn))
        pick: Cards = ()
        if trick.chooser == "audience":
            pick = self.random.choice(list(trick.splits(Situation(hand))))
        return drawn, Situation(hand, pick, self.random.randrange(trick.secret))

    def _deal(self) -> Json:
        drawn, situation = self.draw()
        row = self.player.row_for(situation)
        display = Display(row.show, row.turns)
        answer = Answer(row.hide, row.secret)
        sight = self._sight_of(situation, display)
        seen = display_of(sight, self.trick.rotations)
        answers = self.player.guesses(seen)
        if answer not in answers:
            hand = self.notation.cards(situation.hand)
            raise SynthError(f"this strategy fails on the hand {hand}: see `synth verify`")
        right = self.player.displays_for(situation)
        corrections = [
            {"display": as_order(choice), "working": self._assistant_working(situation, choice)}
            for choice in self._choices([display, *right])
        ]
        return {
            "hand": drawn,
            "pick": situation.pick,
            "secret": situation.secret,
            "right": list(map(as_order, right)),
            "corrections": corrections,  # The strategy's own first.
            "sight": sight,
            "answers": sorted(answers, key=lambda each: each != answer),  # The right one first.
            "magician": self._magician_working(seen),
        }

    def _sight_of(self, situation: Situation, display: Display) -> Order:
        """Return the display as the magician may meet it: after any heckler, and from any side."""
        sight = self.random.choice(self.player.sights_after(situation, display))
        readings = islice(self.trick.arrangement.group(sight), MOST_READINGS)
        return self.random.choice(list(readings))

    def _choices(self, displays: list[Display]) -> list[Display]:
        """Keep the first display for each choice of the face-up cards, and of the first of them.

        Those are what the page compares with a wrong attempt. Readings of one circle are one choice.
        """
        choices: dict[tuple[Cards, Cards], Display] = {}
        for display in displays:
            cards = [card for card, _ in self.trick.as_seen(as_order(display))]
            face_up = [card for card in cards if card != DOWN]
            choices.setdefault((tuple(sorted(face_up)), tuple(face_up[:1])), display)
        return list(choices.values())

    def _assistant_working(self, situation: Situation, display: Display) -> list[str]:
        steps = self.player.working(situation, self.notation.cards, display)
        if steps == [NO_WORKING]:
            return [self._lookup.assistants_working(situation, display)]
        return steps

    def _magician_working(self, seen: Display) -> list[str]:
        steps = self.player.working(seen, self.notation.cards)
        if steps == [NO_WORKING]:
            return [self._lookup.magicians_working(seen)]
        return steps

    @property
    def _lookup(self) -> Lookup:
        return Lookup(self.player, self.trick, self.notation)
