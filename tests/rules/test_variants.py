"""A Trick is a Game: its fast methods and checkers, held against its rules and the reference checker."""

import json
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import brute
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from places import ROOT

import synth
from synth import Game, SynthError, Trick
from synth.check.core.games import reference
from synth.check.entry import check
from synth.errors import FaultError
from synth.rules.hands import as_order
from synth.runtime.watch import Watch


class ByItsRules(Game):
    """Hides from the fast methods that this is a Trick."""

    def __init__(self, trick):
        self.situations, self.moves, self.guesses = trick.situations, trick.moves, trick.guesses
        self.sights, self.answers = trick.sights, trick.answers


def is_small(trick, moves=3000):
    return sum(len(list(trick.moves(s))) for s in trick.situations()) < moves


def by_reference(trick, strategy):
    """The magician names all that any row means, so too many guesses show a collision."""
    moves, answers = {}, defaultdict(set)
    for situation in trick.situations():
        moves[situation] = move = as_order(strategy.encode(situation))
        for sight in trick.sights(situation, move):
            answers[sight].update(trick.answers(situation, sight))
    try:
        reference.play(trick, moves, answers, False)
    except FaultError:
        return False
    return True


@settings(max_examples=70)
@given(brute.small_tricks())
def test_the_fast_methods_agree_with_the_general_ones(trick):
    assume(len(brute.hands(trick)) < (8 if trick.swaps else 60) and is_small(trick))
    fast, general = synth.prove(trick), synth.solve(ByItsRules(trick), time_limit=2)
    assert general.hands == fast.hands and general.verdict in (fast.verdict, "unknown")
    if not trick.swaps:
        assert (general.verdict, general.served) == (fast.verdict, brute.most_served(trick)[0])


@settings(max_examples=70)
@given(trick=brute.small_tricks(), random=st.randoms(use_true_random=False))
def test_the_fast_checker_agrees_with_the_reference(trick, random):
    table = synth.solve(trick).strategy
    assume(table is not None and len(table.codes) < 300)
    assert by_reference(trick, table)
    served = table.codes.nonzero()[0].tolist()
    table.codes[random.choice(served)] = table.codes[random.choice(served)]
    assert synth.verify(table).valid == by_reference(trick, table)


@pytest.mark.parametrize(
    "variant",
    [{"guesses": 2}, {"jokers": 1}, {"layout": "inline"}, {"secret": 2}, {"rotations": 1}],
    ids=str,
)
def test_face_down_mixes(variant, cli):
    options = "--hand 2 --face-down " + " ".join(f"--{k} {v}" for k, v in variant.items())
    trick = Trick(2, 2, face_down=True, **variant)
    largest = cli(f"limit {options} -o l.json --json").json["max_deck"]
    assert cli("verify l.json").status == 0
    for deck in (largest, largest + 1):
        assert (synth.solve(ByItsRules(trick.with_deck(deck))).verdict == "possible") == (
            deck == largest
        )
    cli(f"solve --deck {largest} {options} -o s.json")
    display = cli("encode s.json 0 1", *["secret=1"] * ("secret" in variant)).out
    assert {"0", "1"} - set(display.split()) & set(cli(f"decode s.json {display}").out.split())


def test_jokers_and_guesses_in_play(cli):
    cli("solve --deck 52 --hand 3 --jokers 2 --guesses 9 -o s.npz")
    display = cli("encode s.npz JOKER joker AS").out.split()
    named = cli("decode s.npz", *display).out.split()[::2]
    assert len(named) <= 9 and any(
        sorted([*display, card]) == ["AS", "JOKER", "JOKER"] for card in named
    )


def test_a_checker_refuses_what_it_does_not_know():
    table = synth.solve(Trick(4, 2, guesses=2)).strategy
    face_down = replace(table.trick, face_down=True)
    with pytest.raises(SynthError, match="face"):
        check(table.form()._replace(trick=face_down), Watch(), face_down)
    object.__setattr__(table.trick, "layout", "spiral")
    with pytest.raises(SynthError, match="spiral"):
        check(table.form(), Watch(), table.trick)


def test_a_subclass_with_rules_of_its_own_is_not_taken_for_a_trick():
    class Sorted(Trick):
        def moves(self, situation):
            return [move for move in super().moves(situation) if list(move) == sorted(move)]

    assert [synth.solve(Sorted(deck, 3)).verdict for deck in (5, 6)] == ["possible", "impossible"]


def test_a_variant_is_one_file(tmp_path):
    package = shutil.copytree(Path(synth.__file__).parent, tmp_path / "synth")
    shutil.copytree(ROOT / "strategies", tmp_path / "strategies")
    shutil.copy(
        package / "rules/variants" / "_template.py", package / "rules/variants" / "rising.py"
    )

    def run(words):
        command = [sys.executable, "-m", "synth", *words.split(), "--json"]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return json.loads(ran.stdout) if ran.stdout else ran.stderr

    assert run("solve --deck 5 --hand 3 --rising 2 -o s.json")["served"] == 10
    assert run("limit --hand 3 --rising 2 --guesses 2 -o l.json")["max_deck"] == 8
    assert run("verify s.json")["valid"] and run("verify l.json")["valid"]
    assert "not supported with --rising" in run("count --deck 5 --hand 3 --rising 2")
    synth.prove(Trick(8, 3), output=tmp_path / "row.json")
    row = json.loads((tmp_path / "row.json").read_text())
    (tmp_path / "row.json").write_text(json.dumps(row | {"trick": row["trick"] | {"rising": 2}}))
    assert "not supported with --rising" in run("verify row.json")
