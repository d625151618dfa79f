"""`limit --from`, and the key `from` of a sweep: given evidence moves a bound only once rechecked."""

import json
import shutil
from pathlib import Path

import pytest
from card_games import Cheney
from places import CARD_GAMES, ROOT
from side_files import side_file

import synth
from synth import SynthError, Trick

RECORDS = ROOT / "experiments" / "records"
THREE = "limit --hand 3 --face-down --time-limit 1e-9"
"""With no time to search, each bound must come from the files."""
CARD_GAME = f"--game {CARD_GAMES}:Cheney"


@pytest.fixture
def given(cli):
    """A folder with both sides of the face-down trick for a hand of three, and much else."""
    folder = Path("given")
    folder.mkdir()
    for name in ("hand3-deck16.npz", "hand3-not17.json", "hand3-rotations2-deck61.npz"):
        shutil.copy(RECORDS / name, folder)
    cli("prove --deck 15 --hand 3 --face-down -o given/floor.json")
    cli("prove --deck 20 --hand 3 --face-down -o given/weak.json")
    (folder / "result.json").write_text(cli("limit --hand 3 --json").out)
    (folder / "foreign.json").write_text("[1, 2]")
    (folder / "notes.txt").write_text("notes")
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def forge(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def test_a_folder_gives_its_best_on_each_side(cli, given):
    before = contents(given)
    result = cli(f"{THREE} --from given -o limit.json --json").json
    assert (result["lower"], result["upper"], result["max_deck"]) == (16, 16, 16)
    assert result["given"] == {"lower": "given/hand3-deck16.npz", "upper": "given/hand3-not17.json"}
    assert (
        "The upper bound, 16, is from given/hand3-not17.json." in cli(f"{THREE} --from given").out
    )
    assert contents(given) == before
    shutil.rmtree(given)
    assert cli("verify limit.json").status == 0
    again = cli(f"{THREE} --from limit.json -o limit.json --json").json
    assert again["given"] == {"lower": "limit.json", "upper": "limit.json"}
    assert sorted(map(str, contents("."))) == [str(side_file("limit.deck16.npz")), "limit.json"]


def test_a_bound_that_the_search_betters_is_not_credited(cli, given):
    result = cli("limit --hand 3 --face-down --json --from given/weak.json --from given/floor.json")
    assert result.json["max_deck"] == 16
    assert "given" not in result.json


def test_python_takes_one_source_or_several(given):
    refutation = synth.prove(Trick(17, 3, face_down=True)).certificate
    table = synth.load(given / "hand3-deck16.npz")
    for start in (given, "given", [table, refutation], given.glob("hand3-[dn]*")):
        assert synth.limit(3, face_down=True, time_limit=1e-9, start=start).max_deck == 16
    pairs = [((0, 1), (0,)), ((1, 2), (1,)), ((0, 2), (2,))]
    for start in (pairs, set(pairs), dict(pairs)):
        assert synth.limit(2, start=start).given == {"lower": "the evidence given"}


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("hand3-not17.json", '"deck": 17', '"deck": 16'),
        ("floor.json", '"deck": 15', '"deck": 17'),
        ("hand3-not17.json", '"counting"', '"squares"'),
        ("hand3-not17.json", '"impossible"', '"possible"'),
        ("hand3-not17.json", '"impossible"', '"limit", "upper": 3'),
        ("hand3-not17.json", '"impossible"', '"possible", "table": "hand3-deck16.npz"'),
        ("hand3-not17.json", '"impossible"', '"possible", "table": "../other.npz"'),
        ("hand3-not17.json", '"hand": 3', '"hand": "many"'),
        ("hand3-not17.json", '"claim"', '"claim'),
    ],
)
def test_a_spoiled_file_is_named_and_nothing_is_saved(cli, given, file, old, new):
    forge(given / file, old, new)
    for command in (f"{THREE} -o limit.json", f"{THREE} --rotations 1,2"):
        outcome = cli(f"{command} --from given")
        assert outcome.status == 2 and file in outcome.err
    assert not contents(".")


def test_only_the_best_about_this_trick_is_checked(cli, given):
    cli("prove --deck 9 --hand 3 -o given/other.json")
    forge("given/other.json", '"deck": 9', '"deck": 8')
    forge("given/weak.json", '"counting"', '"squares"')
    assert cli(f"{THREE} --from given").status == 0
    assert "other.json is not valid" in cli("limit --hand 3 --from given").err


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--from given/hand3-rotations2-deck61.npz", "not a whole strategy for hand 3, face down"),
        ("--from given/result.json", "not a whole strategy"),
        ("--rotations 1,3 --from given/hand3-rotations2-deck61.npz", "any cell of the grid"),
        ("--from given/foreign.json", "not a file of this tool"),
        ("--from nowhere", "is no folder"),
        ("--from nowhere.json", "cannot read"),
        ("--from given -o given/weak.json", "would replace a file given"),
        ("--from given -o given/foreign.json", "would replace a file given"),
    ],
)
def test_mistakes_are_named(cli, given, arguments, complaint):
    outcome = cli(f"{THREE} {arguments}")
    assert outcome.status == 2 and complaint in outcome.err


def test_no_given_file_is_written_over(cli, given):
    (given / "hand3-rotations2-deck61.npz").rename(given / "limit.deck16.npz")
    before = contents(given)
    assert cli(f"{THREE} --from given -o given/limit.json").status == 0
    assert before.items() < contents(given).items()
    assert cli("verify given/limit.json").status == 0


def test_a_solvers_proof_is_copied_with_its_files(cli):
    Path("given").mkdir()
    cli("solve --deck 5 --hand 2 --face-down --engine sat -o given/no.json")
    start = "limit --hand 2 --face-down --time-limit 1e-9 --from given"
    assert cli(f"{start} -o limit.json --json").json["given"] == {"upper": "given/no.json"}
    assert cli("verify limit.json").status == 0
    (proof,) = Path("given").glob("*.drat")
    proof.write_text("")
    assert "no.json is not valid" in cli(start).err


def test_each_cell_of_a_grid_takes_its_own(cli, given):
    grid = cli(f"{THREE} --rotations 1..3 --from given --json").json["results"]
    assert [cell["lower"] for cell in grid] == [16, 61, 0]


def test_a_card_game_takes_tables_and_certificates(cli):
    Path("given").mkdir()
    cli(f"solve {CARD_GAME} --set hand=3 --deck 8 -o given/yes.json")
    cli(f"limit {CARD_GAME} --set hand=3 --deck 9..10 -o given/no.json")
    expected = {"lower": "given/yes.json", "upper": "given/no.json"}
    assert synth.limit(Cheney(3), start="given", output="limit.json").given == expected
    assert cli(f"verify limit.json {CARD_GAME}").status == 0
    grid = cli(f"limit {CARD_GAME} --set hand=2,3 --from limit.json --json").json["results"]
    assert [(cell["max_deck"], "given" in cell) for cell in grid] == [(3, False), (8, True)]
    forge("given/no.json", '"deck": 9', '"deck": 7')
    with pytest.raises(SynthError, match=r"no\.json is not valid"):
        synth.limit(Cheney, hand=3, start="given")


@pytest.mark.parametrize(
    "game", ["--hand 3", "--hand 4 --swaps 1", "--hand 3 --hide ends", f"{CARD_GAME} --set hand=3"]
)
def test_a_limit_comes_out_the_same_from_its_own_certificate(cli, game):
    found = cli(f"limit {game} -o first.json --json").json
    again = cli(f"limit {game} --from first.json -o second.json --json").json
    assert again["given"] == {"lower": "first.json", "upper": "first.json"}
    for key in ("max_deck", "tight", "check", "trusted"):
        assert again[key] == found[key]
    second = Path("second.json").read_text()
    assert second.replace("second.", "first.") == Path("first.json").read_text()


def test_a_sweep_keeps_copies_and_notices_a_change(cli, given):
    Path("specs").mkdir()
    Path("specs/sweep.toml").write_text(
        'command = "limit"\nfrom = "../given"\ntime_limit = 1e-9\nface_down = true\n'
        "[grid]\nhand = 3\nrotations = [1, 2]\n"
    )

    def run():
        outcome = cli("sweep specs/sweep.toml -o out --json").json
        rows = json.loads(Path("out/results.json").read_text())
        return outcome["ran"], [(row["status"], row.get("upper")) for row in rows]

    assert run() == (2, [("done", 16), ("unknown", None)])
    assert run()[0] == 0
    shutil.copy(RECORDS / "hand3-rotations2-not62.json", given)
    assert run() == (1, [("done", 16), ("done", 61)])
    shutil.copytree("out", "moved")
    forge(given / "hand3-not17.json", '"deck": 17', '"deck": 16')
    assert run() == (1, [("done", 16), ("done", 61)])
    again = cli("sweep specs/sweep.toml -o out")
    assert again.status == 3 and "keeps its earlier record: --from" in again.out

    shutil.rmtree(given)
    assert cli("verify moved").status == 0
    assert cli(f"{THREE} --from moved --json").json["max_deck"] == 16
    spec = {"command": "limit", "hand": 3, "face_down": True, "from": Path("moved")}
    with pytest.raises(SynthError, match="write to another folder"):
        synth.sweep(spec, "moved")


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"from": 3}, "from must be a file or a folder"),
        ({"from": "given/hand3-deck16.npz"}, "not a whole strategy for hand 3,"),
        ({"from": "given", "command": "prove", "deck": 8}, "from is for limit"),
    ],
)
def test_a_sweep_refuses_mistakes_before_it_runs(given, keys, complaint):
    with pytest.raises(SynthError, match=complaint):
        synth.sweep({"command": "limit", "hand": 3} | keys, "out")
    assert not Path("out").exists()
