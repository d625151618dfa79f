"""The referee's checker on any game's evidence: what it says, what it rejects, and its advice."""

import json
import re
import subprocess
import sys
from pathlib import Path

import brute
import pytest
from game_texts import ALPHABET, CHENEY, SIGNALS
from hypothesis import given, settings
from places import SAMPLES
from side_files import side_file

import synth
from synth import Trick
from synth.check.core.main import main
from synth.check.core.tricks.as_games import TrickGame
from synth.check.core.tricks.rules import TrickRules
from synth.rules.game import answers_by_move

COINS = f"{Path(synth.__file__).parent}/rules/games/coins.py:Coins"


def run_alone(*arguments, flags=("-I", "-S")):
    command = [sys.executable, *flags, "check.py", *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in ran.stderr
    return ran.returncode, ran.stdout + ran.stderr


@pytest.fixture
def games(cli):
    for name, text in {"signals": SIGNALS, "alphabet": ALPHABET, "cheney": CHENEY}.items():
        Path(f"{name}.py").write_text(text)


def every_line(game):
    right_answers = answers_by_move(game)
    return {
        (situation, move, sight, frozenset(right_answers(situation, sight, move)))
        for situation in list(game.situations())[::7][:4]
        for move in game.moves(situation)
        for sight in game.sights(situation, move)
    }


@settings(max_examples=25)
@given(trick=brute.small_tricks())
def test_a_trick_as_a_game_has_the_rules_of_the_trick(trick):
    restated = TrickGame(TrickRules(trick.to_dict()))
    assert list(restated.situations()) == list(trick.situations())
    assert every_line(restated) == every_line(trick)


@pytest.mark.parametrize(
    "options",
    [
        {"hand": 1, "layout": "inline", "rotations": 2},
        {"hand": 3, "face_down": True, "swaps": 1, "rotations": 2},
        {"hand": 3, "face_down": True, "layout": "inline", "chooser": "audience", "secret": 2},
        {"hand": 4, "face_down": True, "hidden": 2, "copies": 2, "layout": "pile"},
    ],
)
def test_so_has_a_trick_that_only_the_general_methods_take(options):
    trick = Trick(5, **options)
    assert every_line(TrickGame(TrickRules(trick.to_dict()))) == every_line(trick)


@pytest.mark.parametrize(
    ("command", "arguments", "sentence"),
    [
        ("solve --game coins --set n=2 -o e.json", "", "(n 2; rules from the gallery) is possible"),
        ("solve --game coins --set n=2 -o e.csv", "--game coins --set n=2", "all 8 situations"),
        ("limit --game coins --set n=2..3 -o e.json", "", "(n 3; rules from the gallery) is imp"),
        ("prove --game intruder --set deck=7 --set hand=4 --set given=2 -o e.json", "", "is imp"),
        ("solve --deck 4 --hand 3 --face-down --swaps 1 -o e.json", "", "swaps 1, face down) is"),
        ("solve --deck 3 --hand 1 -o e.json", "", "(deck 3, hand 1) is impossible"),
        (
            "solve --game signals.py:Signals --set n=3 --partial -o e.json",
            "--game signals.py:Signals --set gestures=2",
            "This table serves 2 of the 3 situations (66.66%)",
        ),
        (
            "solve --game cheney.py:Cheney --set hand=3 --deck 7 -o e.csv",
            "--game cheney.py:Cheney --set hand=3 --deck 7",
            "is possible: a strategy serves all 35 situations",
        ),
        (
            "prove --game cheney.py:Cheney --set hand=3 --deck 9 -o e.json",
            "--games .",
            "(deck 9, hand 3; rules from cheney.py) is impossible",
        ),
        ("limit --hand 3 -o e.json", "--hand 3", "trick (hand 3) is 8."),
        ("solve --deck 6 --hand 3 -o e.csv", "--deck 6 --hand 3", "serves all 20 situations"),
    ],
)
def test_a_trimmed_checker_says_what_it_has_checked(command, arguments, sentence, cli, games):
    cli(command)
    file = command.split()[-1]
    assert cli(f"checker --for {file} -o check.py").status == 0
    status, said = run_alone(file, *arguments.split())
    assert status == 0 and sentence in said, said


def test_a_trimmed_checker_says_what_it_lacks_and_the_whole_one_has_it(cli):
    synth.checker("check.py", evidence=SAMPLES / "limit.json")
    for other in (SAMPLES / "squares.json", SAMPLES / "classes.json", SAMPLES):
        status, said = run_alone(other)
        assert status == 2 and "has only these proofs" in said and "NameError" not in said
    cli(re.findall("`synth (.*?)`", said)[0])
    assert run_alone(SAMPLES / "squares.json")[0] == run_alone(SAMPLES / "classes.json")[0] == 0


def test_so_does_one_that_lacks_a_game_of_the_gallery(cli):
    synth.checker("check.py", evidence=SAMPLES / "blocks.json")
    status, said = run_alone(SAMPLES / "classes.json")
    assert status == 3 and "lacks the gallery's game flips" in said
    cli(re.findall("`synth (.*?)`", said)[0])
    assert run_alone(SAMPLES / "classes.json")[0] == 0


def test_only_evidence_can_be_trimmed_for(cli):
    for path in ("missing.json", SAMPLES / "sweep.toml", "."):
        assert cli(f"checker --for {path} -o check.py").status == 2
    assert not Path("check.py").exists()


@pytest.mark.parametrize("file", ["e.json", "e.csv"])
def test_a_table_of_orbits_is_written_out_and_played(file, cli, games):
    cli(f"solve --game cheney.py:Cheney --set hand=3 --deck 7 --symmetry cyclic --orbits -o {file}")
    rules = ["--game", "cheney.py:Cheney", "--set", "hand=3", "--set", "deck=7"]
    assert "integers" in Path(file).read_text() and main([file, *rules]) == 0
    lines = Path(file).read_text().splitlines(keepends=True)
    first_row = 5 if file == "e.json" else 1
    Path(file).write_text("".join(lines[:first_row] + lines[first_row + 1 :]))
    assert main([file, *rules]) == 1


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda table: table["moves"].pop(), "has no move"),
        (lambda table: table["moves"].append(table["moves"][0]), "listed twice"),
        (lambda table: table["answers"].pop(), "no right answer"),
        (lambda table: table["answers"][0].__setitem__(1, [0, 1]), "more answers"),
        (lambda table: table["moves"][0].__setitem__(1, [0, 0]), "does not allow"),
        (lambda table: table.update(success_rate=0.5), "share"),
        (lambda table: table.update(symmetries=[{"integers": [[0, 5]]}]), "keep the rules"),
    ],
)
def test_a_spoiled_strategy_is_invalid(spoil, complaint, cli, capsys):
    cli("solve --game coins --set n=2 -o e.json")
    table = json.loads(Path("e.json").read_text())
    spoil(table)
    Path("e.json").write_text(json.dumps(table))
    assert main(["e.json", "--game", COINS]) == 1 and complaint in capsys.readouterr().out


def test_a_partial_table_proves_no_certificate(cli):
    game = {"name": "coins", "set": {"n": 3}}
    table = {"format": "synth-strategy", "partial": True, "moves": [], "answers": []}
    claim = {"format": "synth-certificate", "claim": "possible", "table": "t.json"}
    for name, body in {"t.json": table, "c.json": claim}.items():
        Path(name).write_text(json.dumps(body | {"version": 1, "game": game}))
    assert main(["t.json", "--game", COINS]) == 0 and main(["c.json", "--game", COINS]) == 1


def test_a_drat_proof_must_refute_the_game_itself(cli):
    cli("prove --game intruder --set deck=7 --set hand=4 --set given=2 -o c.json")
    rules = ["--game", COINS.replace("coins.py:Coins", "intruder.py:Intruder")]
    assert main(["c.json", *rules]) == 0
    assert main(["c.json", *rules, "--set", "deck=8"]) == 2
    side_file("c.game.drat").write_text("0\n")
    assert main(["c.json", *rules]) == 1


def test_following_the_advice_on_games_works(cli, games):
    cli("checker -o check.py")
    cli("solve --game signals.py:Signals --set n=2 -o e.json")
    status, said = run_alone("e.json")
    assert status == 3 and "Not proved" in said
    assert run_alone("e.json", *re.findall(r"(--game) (\S+)", said)[0])[0] == 0

    cli("solve --game cheney.py:Cheney --set hand=3 --deck 5 -o e.csv")
    assert "give --game" in run_alone("e.csv")[1]
    arguments = ["e.csv", "--game", "cheney.py:Cheney"]
    for setting, value in (("hand", 3), ("deck", 5)):
        assert re.search(f"--(set )?{setting}", run_alone(*arguments)[1])
        arguments += ["--set", f"{setting}={value}"]
    assert run_alone(*arguments)[0] == 0

    cli("solve --deck 5 --hand 3 -o t.csv")
    assert "give --deck and --hand" in run_alone("t.csv")[1]
    assert run_alone("t.csv", "--deck", 5, "--hand", 3)[0] == 0


def test_following_the_advice_on_imports_works(cli, games):
    cli("checker -o check.py")
    cli("solve --game signals.py:Signals --set n=2 -o e.json")
    arguments = ["e.json", "--game", "signals.py:Signals"]
    Path("alphabet.py").unlink()
    assert "Put it beside the game's file" in run_alone(*arguments)[1]
    Path("alphabet.py").write_text(ALPHABET)
    assert run_alone(*arguments)[0] == 0
    Path("signals.py").write_text("import more_itertools\n" + SIGNALS)
    assert "leave out -I -S" in run_alone(*arguments)[1]
    assert run_alone(*arguments, flags=())[0] == 0
    for line in ("from synth import Trick", "import synth; synth.Trick"):
        Path("signals.py").write_text(line + SIGNALS)
        assert "`synth verify` has Trick" in run_alone(*arguments)[1]
        assert cli(f"verify {' '.join(arguments)}").status == 0
    Path("signals.py").write_text("raise SystemExit(0)")
    assert run_alone(*arguments)[0] == 2
