"""Known answers about card games. experiments/benchmark_cards.py has the limits that take longer."""

from itertools import combinations

import pytest
from card_formulas import limit_with_suit_announced
from card_games import Announced, Cheney, Ends, Heckled, InTheRow, Kept, MissingSuit

import synth

ANNOUNCED = {2: {3: 13, 4: 50, 5: 243, 6: 1444}, 4: {3: 24, 4: 96, 5: 481}}


@pytest.mark.parametrize(
    ("kind", "limits"),
    [
        (Cheney, {3: 8, 4: 27, 5: 124}),
        (Heckled, {4: 7, 5: 14}),
        (Ends, {4: 15, 5: 64}),
        (InTheRow, {3: 20, 4: 99}),
    ],
)
def test_the_largest_decks(kind, limits):
    assert {hand: synth.limit(kind(hand)).max_deck for hand in limits} == limits


@pytest.mark.parametrize(("suits", "hand"), [(2, 3), (2, 4), (4, 3)])
def test_the_largest_decks_with_the_suit_announced(suits, hand):
    assert synth.limit(Announced(hand, suits)).max_deck == ANNOUNCED[suits][hand]


@pytest.mark.parametrize("suits", ANNOUNCED)
def test_the_formula_gives_the_decks_with_the_suit_announced(suits):
    limits = ANNOUNCED[suits]
    assert {hand: limit_with_suit_announced(hand, suits) for hand in limits} == limits


def test_four_spectators_and_an_added_card_need_124_cards():
    game = synth.load_game("added", k=4)
    verdicts = [synth.prove(game.with_deck(deck)).verdict for deck in (100, 123, 124)]
    assert verdicts == ["impossible", "impossible", "possible"]


def test_a_missing_suit_is_named_on_52_cards():
    decision = synth.prove(MissingSuit(4).with_deck(52))
    assert (decision.verdict, decision.hands) == ("possible", 52 * 51 * 50 * 49)


def test_the_kept_card_survives_a_heckler_on_four_cards_at_most():
    game = Kept().with_deck(3)
    verdicts = [synth.prove(game.with_deck(deck)).verdict for deck in range(3, 8)]
    assert verdicts == ["possible"] * 2 + ["impossible"] * 3


def test_a_deck_too_large_for_a_json_number_is_decided_and_verified(tmp_path):
    path = tmp_path / "giant.json"
    assert synth.prove(Cheney(3).with_deck(10**30), output=path).verdict == "impossible"
    assert synth.verify(path, Cheney).valid


class EvenHands(synth.CardGame):
    """The audience draws any even number of cards, and the assistant can hold no more than 14."""

    hand = 6

    def situations(self):
        return (
            frozenset(hand) for size in range(2, 40, 2) for hand in combinations(self.cards, size)
        )

    def moves(self, hand):
        return ["nod"] if len(hand) <= 14 else []

    def answers(self, hand, sight):
        return ["even"]


def test_hands_of_any_even_size_are_larger_than_the_stated_hand():
    with pytest.raises(synth.SynthError, match="`hand` = 6 is too small"):
        synth.prove(EvenHands().with_deck(52))
