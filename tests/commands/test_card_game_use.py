"""A card game as a user meets it: its files, its messages, and a class that has no source file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from card_games import Heckled, Kept
from places import CARD_GAMES

import synth

GAMES = CARD_GAMES
HECKLED = ("--game", f"{GAMES}:Heckled", "--set", "hand=4")


@pytest.mark.parametrize("name", ["table.json", "table.csv", "table.npz"])
def test_a_saved_table_is_verified_converted_and_played(name, cli):
    assert cli(f"solve --deck 7 -o {name}", *HECKLED).status == 0
    assert cli(f"verify {name} --deck 7 --json", *HECKLED).json["valid"]
    assert cli(f"convert {name} copy.json --deck 7", *HECKLED).status == 0
    row = cli("encode copy.json", "{0, 2, 3, 6}").out
    hidden = cli("decode copy.json", row).out
    assert {*row.strip("()\n").split(", "), hidden.strip()} == set("0236")


def test_a_csv_file_needs_its_deck(cli):
    cli("solve --deck 6 -o table.csv", *HECKLED)
    outcome = cli("verify table.csv", *HECKLED)
    assert outcome.status == 2 and "does not state its deck: give --deck" in outcome.err


def test_npz_is_refused_for_a_game_that_brings_in_cards(cli):
    outcome = cli("solve --deck 8 -o table.npz --game added --set k=2")
    assert outcome.status == 2 and ".json or .csv" in outcome.err
    assert not Path("table.npz").exists()


def test_a_shift_that_would_move_a_suit_is_explained(cli):
    words = "solve --deck 6 --set hand=3 --set suits=2 --symmetry cyclic --game"
    outcome = cli(words, f"{GAMES}:Announced")
    assert outcome.status == 2 and "moves the other integers too" in outcome.err
    assert "game.py" not in outcome.err


def test_a_fallback_and_a_refusal_both_say_why_there_is_no_flow(cli):
    why = (
        "There is no flow between orbits, since the sights of the move (0, 1) show different cards"
    )
    assert why in cli("prove --deck 5 --game", f"{GAMES}:Kept").out
    refusal = cli("solve --partial --deck 5000 --game", f"{GAMES}:Kept").err
    assert why in refusal and "20,820,835,000 situations" in refusal


WITHOUT_A_FILE = """
import sys
from itertools import combinations, permutations
import synth

class Marked(synth.CardGame):
    hand = 3
    suits = 2
    def moves(self, hand):
        return {(*row, mark) for row in permutations(hand, 2) for mark in ("up", "down")}
    def sights(self, hand, row):
        return {row, (row[1], row[0], row[2])}
    def answers(self, hand, row):
        return hand - set(row)

folder = sys.argv[1]
assert synth.limit(Marked(), output=f"{folder}/limit.json").max_deck == 8
for engine in ("auto", "sat"):
    synth.solve(Marked().with_deck(7), engine=engine, seed=3, output=f"{folder}/{engine}.json")
    assert synth.verify(f"{folder}/{engine}.json", Marked().with_deck(7)).valid
assert synth.verify(f"{folder}/limit.json", Marked()).valid
"""


def test_a_class_with_no_file_gives_the_same_bytes_under_any_hash_seed(tmp_path):
    written = []
    for hash_seed in ("1", "2"):
        folder = tmp_path / hash_seed
        folder.mkdir()
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        subprocess.run([sys.executable, "-c", WITHOUT_A_FILE, folder], env=environment, check=True)
        written.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert len(written[0]) == 3 and written[0] == written[1]


def test_a_partial_table_serves_as_many_as_the_flow(tmp_path):
    game = Heckled(4).with_deck(8)
    result = synth.solve(game, partial=True, output=tmp_path / "partial.json")
    assert (result.verdict, result.served, result.hands, result.trusted) == (
        "impossible",
        56,
        70,
        [],
    )
    verified = synth.verify(tmp_path / "partial.json", game)
    assert verified.valid and verified.partial and verified.served == 56


def test_each_printed_claim_states_the_hand(cli):
    kept = ("--game", f"{GAMES}:Kept")
    synth.checker("check.py")
    for words in ("limit -o l.json", "prove --deck 5 -o p.json", "solve --deck 4 -o t.json"):
        assert "hand 3" in cli(words, *kept).out.splitlines()[0]
        saved = words.split()[-1]
        assert "hand 3" in cli("verify", saved, *kept).out
        command = [sys.executable, "-I", "-S", "check.py", saved, *kept]
        assert "hand 3" in subprocess.run(command, capture_output=True, text=True).stdout


def test_a_game_with_a_deck_can_be_asked_like_any_other():
    game = Kept().with_deck(4)
    assert len(list(game.situations())) == 4
    hand = frozenset({0, 2, 3})
    assert (3, 0) in game.moves(hand)
    assert game.sights(hand, (3, 0)) == [(None, 0), (3, None)]
    assert game.answers(hand, (None, 0), (3, 0)) == [2]
    assert sorted(game.answers(hand, (None, 0))) == [2, 3]
