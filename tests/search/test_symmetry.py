"""solve --symmetry cyclic."""

import json
from dataclasses import replace

import brute
import numpy as np
import pytest
from hypothesis import given, settings

import synth
from synth import Trick


@settings(max_examples=80)
@given(trick=brute.small_tricks())
def test_matches_brute_force(trick, tmp_path):
    trick = replace(trick, hide=None, jokers=0, deck=max(trick.deck, trick.hand))
    decision = synth.solve(trick, symmetry="cyclic", output=tmp_path / "s.npz")
    if not trick.swaps and trick.guesses == 1:
        assert (decision.verdict == "possible") == brute.has_cyclic_strategy(trick)
    if decision.verdict == "possible":
        synth.convert(tmp_path / "s.npz", tmp_path / "s.json")
        assert brute.works(trick, json.loads((tmp_path / "s.json").read_text())["rows"])


def test_adding_one_to_a_hand_adds_one_to_its_display(tmp_path):
    decision = synth.solve(Trick(13, 6, hidden=3), symmetry="cyclic", output=tmp_path / "s.npz")
    assert decision.rows == len(np.load(tmp_path / "s.npz")["codes"]) == 132
    strategy, hand = synth.load(tmp_path / "s.npz"), np.array([0, 2, 3, 7, 11, 12])
    show = np.array(synth.encode(strategy, hand).show)
    for by in range(13):
        display = synth.encode(strategy, (hand + by) % 13)
        assert list(display.show) == list((show + by) % 13)
        assert {*display.show, *synth.decode(strategy, display).hide} == set((hand + by) % 13)


def test_a_restricted_no_says_nothing_of_the_trick(cli):
    result = cli("solve --deck 6 --hand 3 --symmetry cyclic --json").json
    assert (result["verdict"], result["scope"], result["unrestricted"]) == (
        "impossible",
        "restricted",
        "possible",
    )
    assert cli("solve --deck 9 --hand 3 --symmetry cyclic --json").json["scope"] == "all"


@pytest.mark.parametrize("spoil", ["collision", "missing", "repeated"])
def test_spoiled_orbits_are_rejected(spoil):
    table = synth.solve(Trick(8, 3), symmetry="cyclic").strategy
    if spoil == "repeated":
        table.orbits[-1] = 55
    else:
        table.codes[:] = table.codes[0] if spoil == "collision" else [0, *table.codes[1:]]
    assert synth.verify(table).counterexample["fault"] == spoil


@pytest.mark.parametrize(
    "trick",
    [
        Trick(7, 3),
        Trick(25, 4),
        Trick(11, 4, layout="circle"),
        Trick(25, 3, rotations=2),
        Trick(17, 3, layout="inline"),
        Trick(19, 5, layout="necklace"),
    ],
    ids=str,
)
def test_searching_and_checking_on_orbits_alone(trick, tmp_path, monkeypatch):
    table = synth.solve(
        trick, symmetry="cyclic", engine="native", output=tmp_path / "s.npz"
    ).strategy
    synth.convert(tmp_path / "s.npz", tmp_path / "s.json")
    assert brute.works(trick, json.loads((tmp_path / "s.json").read_text())["rows"])
    random, tables = (
        np.random.default_rng(0),
        [replace(table, codes=table.codes.copy()) for _ in range(12)],
    )
    for spoiled in tables:
        spoiled.codes[random.integers(len(table.codes))] = random.choice(table.codes)
    verdicts = [synth.verify(spoiled).valid for spoiled in tables]
    monkeypatch.setattr("synth.check.fast.cyclic_tables._orbits_stay_apart", lambda *_: False)
    assert verdicts == [synth.verify(spoiled).valid for spoiled in tables] and not all(verdicts)
