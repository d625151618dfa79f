"""Formulas for every hand are held against the certificates, and fitted ones against further hands."""

import re
from fractions import Fraction
from itertools import product
from math import comb, factorial, floor

import pytest
from ordered_games import NotRising

import synth
from synth.printing.theorems import theorem_for

LAYOUTS = ["row", "circle", "reversible", "necklace", "pile", "inline"]
MIXES = [
    {},
    {"rotations": 2},
    {"guesses": 3, "secret": 7},
    {"chooser": "audience", "rotations": 3, "secret": 2},
    {"hide": "1..-2", "guesses": 2},
    {"hide": "lowest", "secret": 5},
    {"hide": "2..3", "rotations": 2},
    {"hidden": 2},
    {"hidden": 3, "rotations": 2, "secret": 3},
    {"hidden": 2, "chooser": "audience", "guesses": 2},
    {"hidden": 2, "hide": "2..-1"},
]


def value_of(formula, **variables):
    """Read a formula as it is printed, with none of the code that wrote it."""
    text = re.sub(r"(\([^()]*\)|n)!", r"factorial(\1)", formula).replace("^", "**")
    text = re.sub(r"(?<=[\dn)]) (?=[\w(])|(?<=\d)(?=n)", "*", text)
    text = re.sub(r"/(\d+)", r"/Fraction(\1)", text)
    names = {"factorial": factorial, "floor": floor, "C": comb, "Fraction": Fraction}
    return eval(text, names | variables)


@pytest.mark.parametrize(("layout", "mix"), list(product(LAYOUTS, MIXES)), ids=str)
def test_a_printed_theorem_agrees_with_the_certificates_up_to_a_hand_of_20(layout, mix):
    options = {"layout": layout, **mix}
    theorem = theorem_for(options)
    if theorem is None:
        assert synth.limit(20, **options).max_deck == 0
        return
    hands = range(theorem.first, 21)
    assert len(hands) > 5
    for n in hands:
        largest = synth.limit(n, **options).max_deck
        if theorem.is_an_inequality:
            assert largest == 0 or value_of(theorem.formula, n=n, d=largest)
            assert not value_of(theorem.formula, n=n, d=max(largest + 1, n))
        else:
            assert value_of(theorem.formula, n=n) == largest


@pytest.mark.parametrize(
    "options", [{"copies": 2}, {"jokers": 1}, {"swaps": 1}, {"face_down": True}, {"hide": "ends"}]
)
def test_other_variants_have_no_theorem(options):
    assert theorem_for(options) is None


def test_four_theorems_and_no_conjecture(cli):
    text = cli("limit --hand 3..8 --layout row,circle --rotations 1,2").out
    assert re.findall(r"Theorem.*: (.*), for every hand", text) == [
        "n! + n - 1",
        "n (n-2)! + n - 1",
        "2^(n-1) n! + n - 1",
        "2^(n-1) n (n-2)! + n - 1",
    ]
    assert "Conjecture" not in text and text.count("Kleber") == 1


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ("--hand 3..5 --hidden 2 --layout reversible", "C(d - n + 2, 2) <= C(n, 2) (n-2)!/2"),
        ("--hand 3..5 --copies 3 --layout pile", "fails at hand 6, where the largest deck is 3."),
        ("--hand 4..7 --copies 2", "fails at hand 8, where the largest deck is 40,291."),
    ],
)
def test_a_false_formula_is_not_offered(cli, options, note):
    text = cli(f"limit {options}").out
    assert note in text and "Conjecture" not in text
    assert cli(f"limit {options} --json").json["conjectures"] == []


def test_a_conjecture_says_how_far_it_was_tested():
    [found] = synth.limit_grid(hand=range(3, 7), copies=3).conjectures
    assert (found["formula"], found["hands"]) == ("n! - n(n-1)/2 - 1", [3, 12])
    assert not found["proved"]


def test_a_card_game_says_what_is_proved_and_what_is_fitted():
    text = synth.limit(NotRising, hand=range(3, 7)).table("markdown")
    assert "the largest deck is n c + n - 1, where the rules give c = 1, 5, 23, 119" in text
    assert "Conjecture: c = (n-1)! - 1" in text
