"""List a card game for the general methods, by laying each look on all its sets of cards at once."""

from collections import defaultdict
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from synth.model.card_sets import UNLISTED, CardSets
from synth.model.card_table import laid_out
from synth.model.matching import groups
from synth.model.ranking import Array
from synth.rules.card_game import DealtGame
from synth.rules.cards.definition import TemplateGame, relabelled_plays
from synth.rules.cards.drawn import Plays
from synth.rules.cards.numbered import require_listable
from synth.rules.cards.patterns import Hand, PatternGame, part_of
from synth.rules.cards.tokens import cards_in, on_places
from synth.rules.game import Value
from synth.rules.guard.templates import templates_of
from synth.rules.notation import in_order
from synth.runtime.watch import Watch
from synth.search.general.listing import (
    Level,
    Listing,
    list_game,
    listing_of,
    no_collection,
    without_repeats,
)

MOST_SETS = 2**38
"""A value is numbered by its pattern and the rank of its cards, which must fit in 63 bits together."""
MOST_DEALT_SETS = 10**8
"""The deals of a game with `extra` are picked out from all the sets of their size."""


class Alike(NamedTuple):
    """Situations, or deals, with one pattern and one look."""

    pattern: Value
    look: Plays
    positions: Array
    """A column for each, with the positions of its cards."""


@no_collection()
def list_card_game(game: DealtGame, watch: Watch) -> Listing:
    """A game whose sets of cards cannot be numbered is carried to the deck one situation at a time."""
    templates = templates_of(game, watch)
    require_listable(templates, game.deck)
    cards = templates.hand + templates.extra
    most_sets = MOST_DEALT_SETS if templates.extra else MOST_SETS
    may_borrow = templates.extra and game.deck < cards
    if may_borrow or comb(game.deck, min(cards, game.deck // 2)) > most_sets:
        return list_game(game, watch)
    if not templates.extra:
        patterns = game.patterns(templates)
        sets = CardSets(game.deck, patterns.carrying.by_suit)
        return _listing(game, sets, _alike_situations(patterns, sets), watch)
    sets = CardSets(game.deck, templates.carrying.by_suit)
    return _listing(game, sets, _alike_deals(templates, sets), watch)


def _alike_situations(patterns: PatternGame, sets: CardSets) -> list[Alike]:
    hands_with: dict[tuple[Value, int], list[Hand]] = defaultdict(list)
    for hand in patterns.hands_in(sets.deck):
        hands_with[hand.pattern, hand.look].append(hand)
    found = []
    for (pattern, look), hands in hands_with.items():
        numbers = [
            [raising[card].number for card in hand.cards]
            for hand in hands
            for raising in patterns.carrying.raisings(hand.cards, sets.deck)
        ]
        positions = sets.position_of[np.array(numbers, np.int64).T]
        found.append(Alike(pattern, patterns.looks[look], positions))
    return found


def _alike_deals(templates: TemplateGame, sets: CardSets) -> list[Alike]:
    carrying = templates.carrying
    cards_of = {deal: carrying.rising(cards_in(deal)) for deal in templates.plays}
    positions_like = {}
    for size in set(map(len, cards_of.values())):
        listed = [cards for cards in dict.fromkeys(cards_of.values()) if len(cards) == size]
        for number, ranks in groups(sets.templates(size, listed, carrying)):
            if number != UNLISTED:
                positions_like[listed[number]] = sets.unranked(size, ranks)
    found = []
    for (situation, brought), plays in templates.plays.items():
        cards = cards_of[situation, brought]
        if cards in positions_like:
            look = relabelled_plays(plays, {card: on_places(card, cards) for card in cards})
            found.append(Alike(on_places(situation, cards), look, positions_like[cards]))
    return found


def _listing(game: DealtGame, sets: CardSets, kinds: list[Alike], watch: Watch) -> Listing:
    """Lay each look on its cards."""
    levels = [_LevelOfPatterns(sets) for _ in range(4)]
    for done, (pattern, plays, positions) in enumerate(kinds):
        watch.tick("listing the moves", done, len(kinds))
        moves = [(0, move) for move in in_order(plays)]
        sights = [
            (at, sight) for at, (_, move) in enumerate(moves) for sight in in_order(plays[move])
        ]
        answers = [
            (at, answer)
            for at, (move_at, sight) in enumerate(sights)
            for answer in in_order(plays[moves[move_at][1]][sight])
        ]
        first_owners = np.zeros(positions.shape[1], np.int64)
        for each, entries in zip(levels, ([(0, pattern)], moves, sights, answers), strict=True):
            first_owners = each.add(entries, positions, first_owners)

    finished: list[Level] = []
    merged_into = np.zeros(1, np.int64)
    for each in levels:
        watch.tick("numbering the moves", len(finished), len(levels))
        level = each.finish()
        if game.rules.extra:  # A situation then has several deals, whose plays must be merged.
            level, merged_into = without_repeats(level, merged_into)
        finished.append(level)
    first, *others = finished
    return listing_of(game, [first.values[number] for number in first.value.tolist()], *others)


class _LevelOfPatterns:
    """Collects the situations, the moves, the sights or the answers, as patterns on sets of cards."""

    def __init__(self, sets: CardSets) -> None:
        self.sets = sets
        self.part_of = cache(part_of)
        self.number_of: dict[Value, int] = {}
        self.owners: list[Array] = []
        self.keys: list[Array] = []

    def add(self, entries: list[tuple[int, Value]], hands: Array, first_owners: Array) -> Array:
        """Give each hand these values of its look, each after its owner's place in the level above.

        Return the number of each hand's first entry.
        """
        first_entries = sum(map(len, self.keys)) + len(entries) * np.arange(hands.shape[1])
        parts = [self.part_of(value) for _, value in entries]
        ranks = {
            places: self.sets.ranks(hands[list(places)])
            for places in {part.places for part in parts}
        }
        keys = np.empty((len(entries), hands.shape[1]), np.int64)
        for row, (pattern, places) in enumerate(parts):
            keys[row] = (
                self.number_of.setdefault(pattern, len(self.number_of)) * MOST_SETS + ranks[places]
            )
        self.keys.append(keys.T.ravel())
        owners = np.array([owner for owner, _ in entries], np.int64)
        self.owners.append(np.add.outer(first_owners, owners).ravel().astype(np.int32))
        return np.asarray(first_entries)

    def finish(self) -> Level:
        """Write out each different value once."""
        distinct, numbers = np.unique(np.concatenate(self.keys), return_inverse=True)
        patterns = list(self.number_of)
        values: list[Value] = []
        for number, members in groups(distinct // MOST_SETS):
            size = len(cards_in(patterns[number]))
            positions = self.sets.unranked(size, distinct[members] % MOST_SETS)
            values += laid_out(
                patterns[number], self.sets.numbers[positions].tolist(), len(members)
            )
        return Level(np.concatenate(self.owners), numbers.astype(np.int32), values)
