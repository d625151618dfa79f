"""Published and derived limits, and the orbit network against brute force."""

from dataclasses import replace
from math import comb, factorial

import brute
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import synth
from synth import Trick

FIGURES = [
    ({}, {1: 1, 2: 3, 3: 8, 4: 27, 5: 124, 6: 725, 7: 5046}),
    ({"hidden": 2}, {3: 4, 4: 7, 5: 14, 6: 31, 7: 76}),
    ({"hidden": 3}, {6: 13}),
    ({"chooser": "audience"}, {4: 9, 5: 28}),
    ({"chooser": "audience", "hidden": 2}, {3: 3, 4: 4, 5: 7, 6: 11, 7: 21}),
    ({"layout": "circle"}, {3: 5, 4: 11, 5: 34, 6: 149}),
    ({"layout": "inline"}, {4: 99}),
    ({"rotations": 3}, {n: 3 ** (n - 1) * factorial(n) + n - 1 for n in (2, 3, 6)}),
    ({"rotations": 2, "chooser": "audience"}, {4: 51}),
    ({"secret": 2}, {5: 64}),
    ({"copies": 2}, {3: 4, 4: 18, 5: 110}),
    ({"copies": 2, "chooser": "audience"}, {3: 2, 4: 4, 5: 8, 6: 32, 7: 93}),
    ({"hide": "ends"}, {2: 3, 3: 7, 4: 23}),
    ({"hide": "middle"}, {5: 28}),
    ({"hide": "lowest"}, {5: 28}),
    ({"guesses": 2}, {3: 14, 5: 244, 20: 2 * factorial(20) + 19}),
    ({"jokers": 1}, {n: factorial(n) + n - 2 for n in (2, 3, 4, 5, 12)}),
    ({"jokers": 2}, {3: 6, 4: 25, 5: 122}),
    ({"layout": "necklace"}, {5: 19}),
    ({"layout": "reversible"}, {3: 5, 4: 15}),
    ({"layout": "pile"}, {n: 2 * n - 1 for n in (2, 3, 5, 60)}),
    ({"swaps": 1}, {5: 29}),
    ({"swaps": 11}, {8: 15}),
    ({"swaps": 14}, {9: 17}),
    ({"swaps": 6}, {8: 39}),
    ({"swaps": 1, "swap_kind": "any"}, {5: 14}),
]


@pytest.mark.parametrize(("variant", "limits"), FIGURES, ids=str)
def test_known_limits(variant, limits, tmp_path):
    for hand, expected in limits.items():
        assert synth.limit(hand, output=tmp_path / "l.json", **variant).max_deck == expected
        assert synth.verify(tmp_path / "l.json").valid


def test_classic_limit_is_klebers_formula():
    for hand in range(2, 31):
        result = synth.limit(hand)
        assert (result.max_deck, result.tight) == (factorial(hand) + hand - 1, True)


def test_counts_past_pythons_limit_on_digits(cli):
    assert cli("prove --hand 30 -o c.json --json --deck", 10**200).json["verdict"] == "impossible"
    assert cli("verify c.json").status == 0
    assert cli("prove --deck 5046 --hand 7 --json").json["hands"] == str(comb(5046, 7))


def test_no_deck_at_all(cli):
    outcome = cli("limit --hand 3 --secret 7 -o l.json")
    assert outcome.status == 1 and "no deck at all" in outcome.out
    assert cli("verify l.json").status == 0


@settings(max_examples=120)
@given(brute.small_tricks())
def test_prove_matches_brute_force(trick):
    served, hands = brute.most_served(trick)
    decision = synth.prove(trick)
    assert (decision.hands, decision.verdict) == (
        hands,
        "possible" if served == hands else "impossible",
    )
    assert decision.served == served or (decision.served is None and trick.hide)
    assert synth.solve(trick).served == served


@settings(max_examples=30)
@given(brute.small_tricks())
def test_brute_force_agrees_on_both_sides_of_the_limit(trick):
    assume(
        synth.prove(Trick(13, trick.hand, **{**trick.variants(), "hide": None})).verdict
        == "impossible"
    )
    largest = synth.limit(trick.hand, **trick.variants()).max_deck
    if largest:
        served, hands = brute.most_served(trick.with_deck(largest))
        assert served == hands
    served, hands = brute.most_served(trick.with_deck(max(largest + 1, trick.smallest_deck)))
    assert served < hands


def test_running_out_of_time_leaves_a_bracket():
    result = synth.limit(5, hide="ends", time_limit=0.3)
    assert (
        result.max_deck is None and result.lower < result.upper == 124 and result.exit_status == 3
    )


def test_the_grid_marks_tight_cases(cli):
    lines = cli("limit --hand 2..6 --hidden 1..3").out.splitlines()
    assert [line.split() for line in lines[1:5]] == [
        ["hidden", "/", "hand", "2", "3", "4", "5", "6"],
        ["1", "3*", "8*", "27*", "124*", "725*"],
        ["2", "4*", "7", "14", "31"],
        ["3", "5*", "8*", "13*"],
    ]


@pytest.mark.parametrize(("deck", "hand", "engine"), [(130, 5, "auto"), (8, 3, "sat")])
def test_hide_is_refuted_by_the_cheapest_means(deck, hand, engine):
    decision = synth.solve(Trick(deck, hand, hide="ends"), engine=engine)
    assert (decision.verdict, decision.engine) == (
        "impossible",
        "orbits" if deck == 130 else "ortools",
    )


def test_two_jokers_with_one_card_too_many():
    decision = synth.solve(Trick(7, 3, jokers=2))
    assert (decision.served, decision.hands) == (57, 63)


def test_a_symmetric_packing_for_a_hand_of_seven():
    result = synth.limit(7, swaps=1)
    assert result.lower >= 734 and result.upper <= 832 and not result.trusted


def test_a_limit_claims_a_certificate_only_if_there_is_one(tmp_path):
    assert synth.limit(3, hide="ends").check == "exhaustive"
    assert synth.limit(3, hide="ends", output=tmp_path / "l.json").check == "certificate"


def test_a_grid_shares_one_time_limit():
    grid = synth.limit_grid(hand=range(3, 30), time_limit=1e-6)
    assert len(grid.results) == 27 and grid.results[-1].max_deck is None and grid.exit_status == 3


def stop_at(word):
    def progress(doing, done, total):
        if word in doing:
            raise KeyboardInterrupt

    return progress


def test_ctrl_c_keeps_what_was_reached(tmp_path):
    with pytest.raises(KeyboardInterrupt) as stop:
        synth.limit(4, hide="ends", output=tmp_path / "l.json", progress=stop_at("ortools"))
    assert stop.value.result.upper == 27 and synth.verify(tmp_path / "l.json").valid
    with pytest.raises(KeyboardInterrupt) as stop:
        synth.count(Trick(4, 3), progress=stop_at("again"))
    assert stop.value.result.count is None and "876" in stop.value.result.reason
    with pytest.raises(KeyboardInterrupt) as stop:
        synth.rules(3, output=tmp_path / "r.json", progress=stop_at("gaps"))
    assert stop.value.result.rules[0]["max_deck"] == 8 and synth.verify(tmp_path / "r.json").valid


@pytest.mark.parametrize(
    ("hide", "limits"), [("lowest", [4, 9, 28, 125]), ("1..-2", [6, 21, 100, 605])]
)
def test_a_run_of_places_is_decided_by_its_theorem(hide, limits):
    assert [synth.limit(hand, hide=hide).max_deck for hand in range(3, 7)] == limits


def test_a_joker_counts_as_a_card_in_the_theorem_on_places():
    assert synth.limit(4, hide="lowest", jokers=1).max_deck == 8


@settings(max_examples=60)
@given(brute.small_tricks(), st.data())
def test_the_theorem_on_places_agrees_with_brute_force(trick, data):
    places = st.lists(st.integers(1, trick.hand), min_size=trick.hidden, unique=True)
    jokers = data.draw(st.integers(0, 1))
    trick = replace(
        trick,
        deck=data.draw(st.integers(trick.hand - jokers, 8)),
        copies=1,
        jokers=jokers,
        hide=data.draw(places),
    )
    served, hands = brute.most_served(trick)
    assert synth.prove(trick).verdict == ("possible" if served == hands else "impossible")
