"""Honest rules that no test on small packs could judge, and rules that are too large to ask."""

from collections import Counter
from itertools import combinations, permutations, product

import pytest
from card_games import Announced, Cheney

import synth


class FlatOrFlush(synth.CardGame):
    """Two cards of each suit, or eight of one. With 64 cards, a suit has more flushes than piles."""

    hand = 8
    suits = 4

    def situations(self):
        by_suit = [[card for card in self.cards if card.suit == suit] for suit in range(4)]
        for pairs in product(*(combinations(cards, 2) for cards in by_suit)):
            yield frozenset(card for pair in pairs for card in pair)
        for cards in by_suit:
            yield from map(frozenset, combinations(cards, 8))

    def moves(self, hand):
        return [hand - {card} for card in hand]

    def answers(self, hand, pile):
        [hidden] = hand - pile
        is_a_flush = len({card.suit for card in hand}) == 1
        return [hidden if is_a_flush else "CDHS"[hidden.suit]]


def test_flushes_count_though_they_need_a_far_larger_pack_than_the_other_hands():
    limit = synth.limit(FlatOrFlush(), time_limit=1)
    assert not limit.unbounded and limit.lower < 64
    refuted = synth.prove(FlatOrFlush().with_deck(64))
    assert (refuted.violator["hands"], refuted.violator["displays"]) == (12_870, 11_440)


class ThreeOrTwelve(Cheney):
    """Two cards are shown. With 13 cards, 13 hands of twelve join 286 of three, on 156 displays."""

    def situations(self):
        for size in (3, 12):
            yield from map(frozenset, combinations(self.cards, size))

    def moves(self, hand):
        return permutations(hand, 2)

    def answers(self, hand, row):
        return [hand]


def test_hands_of_very_different_sizes_all_count_if_the_hand_allows_them():
    assert synth.prove(ThreeOrTwelve(12).with_deck(13)).hands == 286 + 13
    few = synth.prove(ThreeOrTwelve(3).with_deck(13))
    assert few.hands == 286 and "hand 3" in few.title


class SuitByNumber(Cheney):
    def moves(self, hand):
        suit = {card: number // 13 for number, card in enumerate(self.cards)}
        rows = permutations(hand, 3)
        return [row for row in rows if {suit[card] for card in hand - set(row)} == {suit[row[0]]}]


def test_a_rule_cannot_number_the_deck():
    with pytest.raises(synth.SynthError, match="only situations may read self"):
        synth.limit(SuitByNumber(4))


class Commonest(Cheney):
    """Ties between suits go by the order of a set."""

    suits = 3

    def moves(self, hand):
        [(suit, _)] = Counter(card.suit for card in hand).most_common(1)
        return [
            row for row in super().moves(hand) if all(card.suit == suit for card in hand - set(row))
        ]


@pytest.mark.parametrize("hand", [2, 3, 4, 5, 6])
def test_a_tie_that_goes_by_the_order_of_a_set_is_refused(hand):
    with pytest.raises(synth.SynthError, match="in the opposite order"):
        synth.prove(Commonest(hand).with_deck(58))


@pytest.mark.parametrize(
    ("game", "size"),
    [
        (Announced(5, suits=20), "15,301,440 moves, sights and answers"),
        (Announced(5, suits=200), "2,802,350,040 ways to share 5 cards"),
        (Cheney(9), "gives 362,880 values"),
        (Cheney(70), "gives over 1,000,000 values"),
    ],
    ids=["20 suits", "200 suits", "hand 9", "hand 70"],
)
def test_a_giant_is_refused_with_its_size(game, size):
    with pytest.raises(synth.TooLargeError, match=size):
        synth.limit(game)
