"""Merge the sights of a card game that can serve the same situations.

The *reach* of a move is the set of its sights. Only the moves whose sights all show the same cards are
used here. Each reach gets some *slots*, one for each situation that it may serve: as many as the magician
has guesses, or those of a packing where reaches overlap. On one set of cards, the reaches for which the
same situations have moves are a *class*. A situation's *options* are the classes that it can use.

The checker works the classes out again for itself.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from synth.check.forms import Play
from synth.rules.cards.patterns import CardSet, PatternGame, Places
from synth.rules.game import Value
from synth.rules.notation import in_order
from synth.runtime.watch import Watch
from synth.search.cards.packings import Packer

Reach = frozenset[Value]
"""The pattern of a reach."""


@dataclass(eq=False)
class SlotClass:
    """One class, on each set of cards with this template."""

    cards: CardSet
    slots: tuple[tuple[Reach, int], ...]
    pool: int
    """Its number among the classes on those cards."""

    @cached_property
    def capacity(self) -> int:
        return sum(count for _, count in self.slots)


class Option(NamedTuple):
    """A situation can show its cards at these places, in a slot of this class."""

    places: Places
    to: SlotClass


class MergedGame:
    """The classes of a card game, and the options of each template of a situation."""

    def __init__(self, game: PatternGame, packer: Packer, watch: Watch) -> None:
        self.game = game
        self.has_every_move = True
        """Whether each usable move has a reach here."""
        self.has_overlaps = False
        self.plays = [self._plays_by_reach(look, watch) for look in range(len(game.looks))]
        """By look, places and reach: the first play that has it."""
        offers = [
            {places: frozenset(plays) for places, plays in each.items()} for each in self.plays
        ]
        offers_on: dict[CardSet, set[frozenset[Reach]]] = defaultdict(set)
        for hand in game.hands:
            for places, offer in offers[hand.look].items():
                offers_on[game.cards_at(hand.cards, places)].add(offer)

        self.classes: dict[CardSet, list[SlotClass]] = {}
        slots_for: dict[frozenset[frozenset[Reach]], list[tuple[tuple[Reach, int], ...]]] = {}
        for cards, offered in offers_on.items():
            alike = frozenset(offered)
            if alike not in slots_for:
                slots_for[alike] = self._slots_by_class(alike, packer, watch)
            self.classes[cards] = [
                SlotClass(cards, slots, pool) for pool, slots in enumerate(slots_for[alike])
            ]
        self.options = [
            [
                Option(places, each)
                for places, offer in sorted(offers[hand.look].items(), reverse=True)
                for each in self.classes[game.cards_at(hand.cards, places)]
                if each.slots[0][0] in offer
            ]
            for hand in game.hands
        ]

    def _plays_by_reach(self, look: int, watch: Watch) -> dict[Places, dict[Reach, Play]]:
        watch.tick("merging the sights", look, len(self.game.looks))
        usable = self.game.usable[look]
        plays: dict[Places, dict[Reach, Play]] = defaultdict(dict)
        for move in in_order(usable):
            views = usable[move]
            if len({self.game.part_of(sight).places for sight in views}) != 1:
                self.has_every_move = False
                continue
            reach, places = self.game.part_of(frozenset(views))
            if reach not in plays[places]:
                plays[places][reach] = play_of(move, views)
        return plays

    def _slots_by_class(
        self, offers: frozenset[frozenset[Reach]], packer: Packer, watch: Watch
    ) -> list[tuple[tuple[Reach, int], ...]]:
        """Give the reaches on one set of cards their slots, and sort them by the offers that hold them."""
        reaches = in_order(frozenset().union(*offers))
        slots = dict.fromkeys(reaches, self.game.guesses)
        if sum(map(len, reaches)) > len(frozenset().union(*reaches)):
            self.has_overlaps = True
            slots = packer.slots_of(reaches, watch)
        by_users = defaultdict(list)
        for reach in filter(slots.get, reaches):
            by_users[frozenset([offer for offer in offers if reach in offer])].append(
                (reach, slots[reach])
            )
        return list(map(tuple, by_users.values()))

    @cached_property
    def is_matching(self) -> bool:
        """Whether every strategy gives each situation a slot of its own."""
        if self.has_overlaps or not self.has_every_move:
            return False
        looks_on = defaultdict(list)
        for hand in self.game.hands:
            looks_on[hand.cards].append(hand.look)
        for size, *looks in {(len(cards), *looks) for cards, looks in looks_on.items()}:
            guesses = [guess for look in looks for guess in guesses_of(self.game, look)]
            if len(set(guesses)) < len(guesses):
                return False
            if any(len(self.game.part_of(guess).places) < size for guess in guesses):
                return False
        return True


def play_of(move: Value, views: Mapping[Value, Sequence[Value]]) -> Play:
    """The magician gives each sight of the move its first right answer."""
    return Play(move, {sight: in_order(views[sight])[0] for sight in in_order(views)})


def guesses_of(game: PatternGame, look: int) -> set[tuple[Value, Value]]:
    """Gather the pairs of a sight and an answer that help the situations with this look."""
    moves = game.usable[look].values()
    return {(sight, answer) for views in moves for sight in views for answer in views[sight]}
