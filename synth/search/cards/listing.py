"""List a card game for the general methods, by laying each look on all its sets of cards at once."""

from collections import defaultdict
from math import comb

import numpy as np

from synth.model.card_sets import CardSets
from synth.model.card_table import laid_out
from synth.model.matching import groups
from synth.model.ranking import Array
from synth.rules.card_game import DealtGame
from synth.rules.cards.numbered import require_listable
from synth.rules.cards.patterns import Hand, PatternGame
from synth.rules.cards.tokens import cards_in
from synth.rules.game import Value
from synth.rules.guard.templates import templates_of
from synth.rules.notation import in_order
from synth.runtime.watch import Watch
from synth.search.general.listing import Level, Listing, list_game, listing_of, no_collection

MOST_SETS = 2**38
"""A value is numbered by its pattern and the rank of its cards, which must fit in 63 bits together."""


@no_collection()
def list_card_game(game: DealtGame, watch: Watch) -> Listing:
    """A game whose plays bring in cards is carried to the deck one situation at a time."""
    templates = templates_of(game, watch)
    require_listable(templates, game.deck)
    if templates.extra or comb(game.deck, min(templates.hand, game.deck // 2)) > MOST_SETS:
        return list_game(game, watch)
    patterns = game.patterns(templates)
    sets = CardSets(game.deck, patterns.carrying.by_suit)
    alike: dict[tuple[Value, int], list[Hand]] = defaultdict(list)
    for hand in patterns.hands_in(game.deck):
        alike[hand.pattern, hand.look].append(hand)

    situations: list[Value] = []
    levels = [_LevelOfPatterns(patterns, sets) for _ in range(3)]
    for done, ((pattern, look), hands) in enumerate(alike.items()):
        watch.tick("listing the moves", done, len(alike))
        numbers = np.array(
            [
                [raising[card].number for card in hand.cards]
                for hand in hands
                for raising in patterns.carrying.raisings(hand.cards, game.deck)
            ],
            np.int64,
        )
        plays = patterns.looks[look]
        moves = [(0, move) for move in in_order(plays)]
        sights = [
            (at, sight) for at, (_, move) in enumerate(moves) for sight in in_order(plays[move])
        ]
        answers = [
            (at, answer)
            for at, (move_at, sight) in enumerate(sights)
            for answer in in_order(plays[moves[move_at][1]][sight])
        ]
        first_owners = len(situations) + np.arange(len(numbers))
        for level, entries in zip(levels, (moves, sights, answers), strict=True):
            first_owners = level.add(entries, sets.position_of[numbers.T], first_owners)
        situations += laid_out(pattern, numbers.T.tolist(), len(numbers))
    return listing_of(game, situations, *(level.finish() for level in levels))


class _LevelOfPatterns:
    """Collects the moves, the sights or the answers, as patterns on sets of cards."""

    def __init__(self, game: PatternGame, sets: CardSets) -> None:
        self.game = game
        self.sets = sets
        self.number_of: dict[Value, int] = {}
        self.owners: list[Array] = []
        self.keys: list[Array] = []

    def add(self, entries: list[tuple[int, Value]], hands: Array, first_owners: Array) -> Array:
        """Give each hand these values of its look, each after its owner's place in the level above.

        Return the number of each hand's first entry.
        """
        first_entries = sum(map(len, self.keys)) + len(entries) * np.arange(hands.shape[1])
        parts = [self.game.part_of(value) for _, value in entries]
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
            positions = self.sets.of_size(size).unrank(distinct[members] % MOST_SETS)
            values += laid_out(
                patterns[number], self.sets.numbers[positions].tolist(), len(members)
            )
        return Level(np.concatenate(self.owners), numbers.astype(np.int32), values)
