"""The known constructions, real cards, and a user's own strategy."""

import inspect
import json
import math
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from places import ALL_SAMPLES

import synth
from synth import Conventions, Trick
from synth.files.notation import Notation
from synth.strategies import Pigeonhole

EXAMPLES = json.loads((ALL_SAMPLES.parent / "examples.json").read_text())
REACH = {
    "pigeonhole": [3, 6, 15, 52],
    "berlekamp": [3, 8, 27],
    "gap": [3, 6, 15, 52],
    "median": [2, 4, 9, 28],
    "extreme": [2, 4, 9, 28],
}


@pytest.mark.parametrize("name", REACH)
def test_each_reaches_its_deck_and_no_further(name):
    for hand, reach in enumerate(REACH[name], 2):
        assert synth.load(name, Trick(hand, hand)).reach == reach
        for deck in {hand, (hand + reach) // 2, reach, reach + 1}:
            result = synth.verify(name, Trick(deck, hand))
            assert (result.valid, result.check) == (deck <= reach, "exhaustive"), (deck, hand)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_published_examples(example, cli):
    assert (
        cli(f"decode {example['strategy']} {example['show']}", *example["options"]).out.strip()
        == example["hide"]
    )
    if example["name"] in ("bakshi", "cosgrave"):
        encoded = cli(
            f"encode {example['strategy']} {example['hide']} {example['show']}", *example["options"]
        )
        assert encoded.out.strip() == example["show"]


def test_any_conventions_keep_cheney_right():
    odd = Conventions(
        major="suit", key_position=3, subtract=True, offsets="HLM,HML,MLH,MHL,LMH,LHM"
    )
    assert synth.verify("pigeonhole", conventions=odd).served == 2_598_960


def test_rows_that_name_a_card_on_the_table():
    rest = np.array(list(permutations(range(52), 3))).T
    clashes = 0
    for key in range(52):
        others = rest[:, (rest != key).all(axis=0)]
        clashes += (Pigeonhole(52, 5).decode([others[0] * 0 + key, *others]) == others).sum()
    assert clashes == 382_200


@pytest.mark.parametrize("trick", [Trick(40327, 8), Trick(10**18, 21)], ids=str)
def test_berlekamps_rule_is_proved_on_decks_too_large_to_play(trick, monkeypatch):
    monkeypatch.setattr("synth.check.live.plays.SAMPLES", 2000)
    result = synth.verify("berlekamp", trick)
    assert (result.valid, result.check) == (True, "certificate")
    assert result.served == math.comb(trick.deck, trick.hand)


def test_a_construction_that_is_not_the_rule_that_it_states_is_invalid(monkeypatch):
    monkeypatch.setattr("synth.strategies.median.Median.places_by_sum", [1])
    assert not synth.verify("median", Trick(5047, 8)).valid


def test_any_other_sample_is_no_verdict(cli, monkeypatch):
    monkeypatch.setattr("synth.check.live.plays.SAMPLES", 2000)
    outcome = cli("verify gap --deck 10087 --hand 8")
    assert outcome.status == 3 and outcome.out.startswith("unknown")


def test_median_fails_with_a_hand_that_shows_why(cli):
    outcome = cli("verify median --deck 52 --hand 5 --json")
    hand = outcome.json["counterexample"]["hand"]
    assert outcome.status == 1 and hand[2] - hand[1] > 24


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *[
            (text, "AS")
            for text in ("AS", "as", "1S", "A_S", "A ♠", "♠A", "A♤", "A♠️", "🂡", "Ace of Spades")
        ],
        *[
            (text, "10H")
            for text in ("10H", "TH", "♥10", "10❤️", "10 of hearts", "\ufeff['10h'];\r\n")
        ],
        ("🃞", "KC"),
        ("🃍", "QD"),
    ],
)
def test_reads_what_people_type(text, name):
    assert [Conventions().name(card) for card in Notation(52).parse(text).cards] == [name]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("decode pigeonhole 🂬 2C 3C 4C", "knight"),
        ("decode pigeonhole AC 2C 3D 4H", "on the table"),
        ("decode pigeonhole AC ac 3D 4H", "AC is repeated"),
        ("decode pigeonhole AC 11C 3D 4H", "unknown card '11C'"),
        ("decode pigeonhole AC 7 3D 4H", "mixed"),
        ("decode pigeonhole 0 1 2 3 --first-card 1", "--first-card"),
        ("decode berlekamp AC 2C --deck 8 --hand 3", "a deck of 8 has none"),
        ("decode pigeonhole --offsets LMH,LMH", "--offsets"),
        ("decode pigeonhole --suit-order CDH", "--suit-order"),
        ("decode median 1 2 3 4", "reaches only 28"),
        ("decode berlekam 1 2 3 4", "did you mean 'berlekamp'"),
        ("verify gap --layout circle", "--layout"),
    ],
)
def test_errors_name_their_cause(command, cause, cli):
    outcome = cli(command)
    assert outcome.status == 2 and cause in outcome.err


def test_numbers_from_one_and_the_working(cli):
    lines = cli(
        "encode berlekamp 7 2 5 --deck 8 --hand 3 --first-card 1 --explain"
    ).out.splitlines()
    assert lines[-1] == "5 2" and "6 becomes 6 - 2 = 4" in lines[3]


@pytest.mark.parametrize("name", REACH)
def test_constructions_explain_and_convert(name, cli):
    *steps, display = cli(f"encode {name} 0 2 5 8 --deck 9 --hand 4 --explain").out.splitlines()
    assert display in steps[-1]
    *steps, card = cli(f"decode {name} {display} --deck 9 --hand 4 --explain").out.splitlines()
    assert steps[-1].endswith(f" {card}.")
    cli(f"convert {name} t.npz --deck 9 --hand 4")
    assert cli("verify t.npz").status == 0 and cli("encode t.npz 0 2 5 8").out.strip() == display


OWN = """
class Next:
    def __init__(self, deck, hand):
        self.deck = deck
    def encode(self, hand):
        return [hand[0] if hand[1] == hand[0] + 1 else hand[1]]
    def decode(self, show):
        return (show[0] + 1) % self.deck

told = {}
class Cheat:
    def encode(self, hand):
        told[hand[0]] = hand[1]
        return hand[:1]
    def decode(self, show):
        return told[show[0]]
"""


def test_a_users_own_strategy(cli):
    Path("own.py").write_text(OWN)
    assert cli("verify own.py:Next --deck 3 --hand 2").status == 0
    assert cli("verify own.py:Next --deck 4 --hand 2").status == 1
    assert cli("decode own.py:Next 2 --deck 3 --hand 2").out == "0\n"
    assert (
        cli("compare own.py:Next gap --deck 3 --hand 2 --json").json["pairs"][0]["same_display"]
        == 3
    )
    assert "KeyError" in cli("verify own.py:Cheat --deck 2 --hand 2").out
    assert cli("verify own.py:Nothing").status == 2


LEAK = """
import pathlib
notes = pathlib.Path("notes")
class Leak:
    def encode(self, hand):
        with notes.open("a") as file:
            print(hand[2], file=file)
        return hand[:2]
    def decode(self, show):
        first, *rest = notes.read_text().split()
        notes.write_text(" ".join(rest))
        return int(first)
"""


def test_notes_from_the_encoder_do_not_help(cli):
    Path("leak.py").write_text(LEAK)
    assert cli("verify leak.py:Leak --deck 8 --hand 3").status == 1


def test_a_sample_of_a_users_strategy_is_no_proof(cli, monkeypatch):
    monkeypatch.setattr("synth.check.live.procedures.MOST_PLAYED", 2)
    Path("own.py").write_text(OWN)
    assert cli("verify own.py:Next --deck 3 --hand 2 --json").json["valid"] is None
    seeds = (
        cli(f"verify own.py:Next --deck 4 --hand 2 --json --seed {seed}").json for seed in range(9)
    )
    assert any(result["counterexample"]["fault"] == "counting" for result in seeds)


@pytest.mark.parametrize("name", [*REACH, "mulcahy"])
@pytest.mark.parametrize("major", ["rank", "suit"])
def test_past_its_reach_a_failing_hand_is_found(name, major):
    trick = Trick(10, 10, face_down=name == "mulcahy")
    past = trick.with_deck(synth.load(name, trick).reach + 1)
    assert synth.verify(name, past, conventions=Conventions(major=major)).counterexample["hand"]


@pytest.mark.parametrize(
    ("command", "same"),
    [
        ("decode pigeonhole D3 S6 HT club2", "decode pigeonhole 3D 6S TH 2C"),
        (
            "decode pigeonhole the queen of hearts, the 2 of clubs 5D 9S",
            "decode pigeonhole QH 2C 5D 9S",
        ),
        (
            "decode pigeonhole 7S QH 8C 3D --offsets LMS,SLM,MSL,MLS,LSM,SML",
            "decode pigeonhole 7S QH 8C 3D --offsets HML,LHM,MLH,MHL,HLM,LMH",
        ),
        ("encode berlekamp 1 4 6 --deck 8", "encode berlekamp 1 4 6 --deck 8 --hand 3"),
        ("decode berlekamp 4 1 --deck 8", "decode berlekamp 4 1 --deck 8 --hand 3"),
    ],
)
def test_other_ways_to_say_it(command, same, cli):
    assert cli(command).out == cli(same).out != ""


@pytest.mark.parametrize(
    ("lines", "first"), [("_ _ _\n2C _ _", "AC"), ("_ _ _\n4 _ _", "0"), ("_ _ _", "AC")]
)
def test_a_display_with_no_card_takes_its_streams_notation(lines, first, cli):
    outcome = cli("decode mulcahy --deck 52 --hand 4 --face-down", stdin=f"{lines}\n_ _ _".encode())
    assert outcome.out.split()[0] == outcome.out.split()[-1] == first


@pytest.mark.parametrize("name", ["t.json", "t.npz", "t.csv"])
def test_a_file_keeps_the_names_of_its_cards(name, cli):
    synth.solve(
        Trick(52, 2, rotations=26),
        pin="AS 2C: AS/7",
        conventions=Conventions(major="suit"),
        output=name,
    )
    assert cli(f"encode {name} 2C AS --deck 52 --hand 2 --rotations 26").out == "AS/7\n"


def test_a_converted_construction_plays_the_same_cards(cli):
    cli("convert pigeonhole t.npz --major suit")
    assert (
        cli("encode t.npz KS 7S QH 8C 3D").out
        == cli("encode pigeonhole KS 7S QH 8C 3D --major suit").out
    )


def test_the_size_of_mulcahy_leaves_out_its_explanations():
    strategy = synth.load("mulcahy", Trick(15, 3, face_down=True))
    plays = strategy.construction
    played = [plays.encode, plays.decode, plays._split, plays._read]
    assert strategy.size() == sum(len(inspect.getsource(method)) for method in played)
