"""compare, and end-picking."""

from itertools import combinations, permutations

import pytest

import synth
from synth import Trick
from synth.strategies.end_picking import forced_card


def test_figures_match_playing_each_hand():
    trick, names = Trick(15, 4), ["pigeonhole", "berlekamp", "gap"]
    hands = list(combinations(range(15), 4))
    shows = {name: [synth.encode(name, hand, trick).show for hand in hands] for name in names}
    result = synth.compare(names, trick)
    for row in result.strategies:
        hidden = [
            [card in show for card in hand].index(False)
            for hand, show in zip(hands, shows[row["name"]], strict=True)
        ]
        assert row["hidden_places"] == [hidden.count(place) for place in range(4)]
        assert (row["valid"], row["served"], row["displays_used"]) == (True, 1365, 1365)
    for pair in result.pairs:
        both = list(zip(shows[pair["a"]], shows[pair["b"]], strict=True))
        assert pair["same_display"] == sum(a == b for a, b in both)
        assert pair["same_hidden"] == sum(set(a) == set(b) for a, b in both)


def test_the_default_comparison(cli):
    rows = {row["name"]: row for row in cli("compare --deck 20 --hand 4 --json").json["strategies"]}
    assert {name for name, row in rows.items() if row["valid"]} == {
        "found",
        "ends",
        "berlekamp",
    }
    assert rows["ends"]["hidden_places"][1:3] == [0, 0]
    assert rows["median"]["max_deck"] == 9 and "cannot do this deck" in rows["median"]["note"]
    assert rows["end-picking"]["served"] is None and rows["end-picking"]["audience_choices"] == 8
    assert len(cli("compare --deck 15 --hand 4").out.splitlines()) < 35


def test_tables_of_variants_and_of_other_decks(cli):
    cli("solve --deck 7 --hand 4 --layout circle --copies 2 --rotations 2 -o a.json")
    cli("solve --deck 8 --hand 3 -o b.npz")
    result = cli("compare a.json a.json b.npz gap --json").json
    assert [row["valid"] for row in result["strategies"]] == [True, True, False, False]
    assert result["pairs"] == [
        {
            "a": "a.json",
            "b": "a.json",
            "same_hidden": 161,
            "same_display": 161,
            "first_difference": None,
        }
    ]


def test_end_picking_sizes():
    works = {
        (game["row"], game["picks"]): game["forced"]
        for game in synth.scan_end_picking(range(2, 30), range(1, 9)).works
    }
    assert works.items() >= {(5, 2): 3, (9, 3): 4, (14, 4): 5, (21, 7): 9}.items()
    refuted = synth.end_picking(15, 3)
    assert (
        refuted.verdict == "impossible" and "no multiple of 12" in refuted.counterexample["message"]
    )


@pytest.mark.parametrize(
    ("row", "picks", "card"), [(5, 2, 1), (5, 2, 2), (6, 2, 5), (7, 3, 4), (7, 3, 2), (4, 2, 1)]
)
def test_forcing_matches_brute_force(row, picks, card):
    divisors = {
        d
        for order in permutations(range(1, row + 1))
        for d in range(1, row + 3)
        if forced_card(order, picks, d) == card
    }
    result = synth.end_picking(row, picks, force=card)
    assert result.verdict == ("possible" if divisors else "impossible")
    if divisors:
        assert result.forced == card and (result.divisor > 1) == (max(divisors) > 1)
