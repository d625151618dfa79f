"""The tool replaces only what it wrote, never an input, and never evidence by less."""

import json
import shutil
from pathlib import Path

import pytest
from places import CARD_GAMES, ROOT

import synth
from synth.rules.games import coins
from synth.search.general.cover import Cover

RECORDS = ROOT / "experiments" / "records"
MINE = "my own work\n"


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_is_refused(cli, words, cause):
    before = contents()
    outcome = cli(words)
    assert outcome.status == 2 and cause in outcome.err, outcome
    assert contents() == before


@pytest.fixture
def project(cli, monkeypatch):
    monkeypatch.setattr("synth.commands.report_pages.can_plot", lambda: False)
    shutil.copy(coins.__file__, "coins.py")
    Path("s.toml").write_text('command = "prove"\ngame = "coins.py:Coins"\nn = 2\n')


@pytest.mark.parametrize(
    "name", ["report.tex", "report.md", "report.html", "check.py", "CHECKING.md", "games/coins.py"]
)
def test_a_report_spares_the_users_files(name, project, cli):
    cli("sweep s.toml -o out")
    Path("paper/games").mkdir(parents=True)
    Path("paper", name).write_text(MINE)
    assert_is_refused(cli, "report out -o paper", name)


@pytest.mark.parametrize(
    "name", ["results.csv", "results.json", "sweep.json", "games/coins.py", "report.tex"]
)
def test_a_sweep_spares_the_users_files(name, project, cli):
    Path("games").mkdir()
    Path(name).write_text(MINE)
    assert_is_refused(cli, "sweep s.toml -o . --report", name)


@pytest.mark.parametrize("keeps_ledger", [True, False])
def test_the_same_sweep_and_report_run_again(keeps_ledger, project, cli):
    commands = ["sweep s.toml -o out --report", "report out -o paper"]
    assert [cli(words).status for words in commands] == [0, 0]
    if not keeps_ledger:  # As in a folder of release 0.1.0.
        for ledger in Path().glob("*/.synth-written"):
            ledger.unlink()
    Path("s.toml").write_text(Path("s.toml").read_text().replace("n = 2", 'n = "2..3"'))
    Path("coins.py").write_text(Path("coins.py").read_text() + "# Edited.\n")
    assert [cli(words).status for words in commands] == [0, 0]
    assert cli("verify out --games paper/games").status == 0


def test_a_released_folder_is_reported_again(cli):
    shutil.copytree(ROOT / "tests/samples/report", "old")
    assert cli("report old").status == 0 and cli("verify old").status == 0


@pytest.mark.parametrize(
    ("name", "words"),
    [("out/results.csv", "sweep s.toml -o out"), ("out/report.tex", "report out")],
)
def test_a_file_that_the_user_has_edited_is_no_longer_the_tools(name, words, project, cli):
    cli("sweep s.toml -o out --report")
    Path(name).write_text(Path(name).read_text() + MINE)
    assert_is_refused(cli, words, name)


def test_the_report_of_one_sweep_does_not_replace_that_of_another(project, cli):
    cli("sweep s.toml -o one")
    cli("sweep s.toml -o other")
    cli("report one -o paper")
    assert_is_refused(cli, "report other -o paper", "another sweep")
    assert_is_refused(cli, "report other -o one", "another sweep")


def test_alternatives_are_replaced_only_by_as_many_for_the_same_trick(cli):
    cli("alternatives --deck 4 --hand 3 --count 5 -o tables")
    assert_is_refused(cli, "alternatives --deck 5 --hand 3 --count 5 -o tables", "same game")
    assert_is_refused(cli, "alternatives --deck 4 --hand 3 --count 3 -o tables", "only 3")
    cli("alternatives --deck 3 --hand 2 --count 5 -o both")
    Path("pins.txt").write_text("0 1: 0")
    assert_is_refused(
        cli, "alternatives --deck 3 --hand 2 --count 5 --pin pins.txt -o both", "only 1"
    )
    again = cli("alternatives --deck 4 --hand 3 --count 12 -o tables --json").json
    assert sorted(map(str, Path("tables").iterdir())) == again["files"]


@pytest.mark.parametrize(
    "words",
    [
        "prove --game coins.py:Coins --set n=2 -o coins.py",
        "limit --game coins.py:Coins --set n=1..2 -o link.json",
        "convert t.json t.json",
        "solve --deck 4 --hand 3 --near t.json -o t.json",
        "solve --deck 4 --hand 3 --pin pins.csv -o pins.csv",
        "solve --deck 4 --hand 3 --pin pins.csv --dimacs pins.csv",
        "compare t.csv berlekamp --deck 4 --hand 3 -o t.csv",
        "checker --for t.json -o t.json",
        "report out --format csv -o out/results.csv",
    ],
)
def test_an_input_is_never_an_output(words, project, cli):
    cli("solve --deck 4 --hand 3 -o t.json")
    cli("convert t.json t.csv")
    Path("link.json").symlink_to("coins.py")
    Path("pins.csv").write_text("0 1 2: 1 0")
    if "report" in words:
        cli("sweep s.toml -o out")
    assert_is_refused(cli, words, "is an input")


def test_a_read_only_file_is_not_replaced(cli):
    Path("p.json").write_text(MINE)
    Path("p.json").chmod(0o444)
    assert_is_refused(cli, "prove --deck 4 --hand 3 -o p.json", "read-only")


def test_a_certificate_in_place_of_a_table_spares_the_users_file(cli):
    Path("s.certificate.json").write_text(MINE)
    assert_is_refused(cli, "solve --deck 9 --hand 3 -o s.npz", "s.certificate.json")


def test_a_certificate_that_was_moved_keeps_its_side_file(cli):
    cli("prove --game coins --set n=2 -o p.json")
    Path("p.json").rename("n2.json")
    cli("prove --game coins --set n=4 -o p.json")
    assert [cli("verify", name).status for name in ("n2.json", "p.json")] == [0, 0]


def test_a_limit_starts_from_what_its_output_proves(cli):
    words = "limit --hand 3 --rotations 2 --face-down --time-limit 1e-9 -o best.json --json"
    assert cli(words, "--from", RECORDS).json["max_deck"] == 61
    assert cli(words).json["max_deck"] == 61
    assert cli("verify best.json").status == 0


def test_a_limit_for_every_deck_is_kept_too(cli):
    words = f"limit --game {CARD_GAMES}:MissingSuit --set seats=2 -o all.json"
    cli(words)
    before = contents()
    assert cli(words, "--time-limit", 1).status == 0 and contents() == before


def test_an_output_that_has_become_false_is_replaced(cli):
    cli("limit --hand 3 -o best.json")
    text = Path("best.json").read_text()
    Path("best.json").write_text(text.replace('"deck": 9', '"deck": 10').replace(": 8", ": 9"))
    assert cli("limit --hand 3 -o best.json --json").json["max_deck"] == 8


def test_settled_cases_outlast_a_shorter_run(cli):
    cli("limit --game coins --set n=1..4 -o cases.json")
    again = cli("limit --game coins --set n=1..4 --time-limit 1e-9 -o cases.json --json").json
    assert (again["possible"], again["impossible"]) == ([1, 2, 4], [3])
    assert cli("verify cases.json").status == 0


def test_a_better_rule_outlasts_a_shorter_search(cli, monkeypatch):
    cli("rules --hand 3 -o r.json")
    before = contents()
    monkeypatch.setattr("synth.search.hiding_rules.search._moduli_for", lambda size: [1])
    assert "left as it is" in cli("rules --hand 3 -o r.json").out and contents() == before


def test_a_better_partial_table_outlasts_a_shorter_search(cli, monkeypatch):
    words = "solve --game coins --set n=3 --partial -o best.json --json"
    best = cli(words).json["success_rate"]
    before = contents()
    monkeypatch.setattr("synth.search.general.race.in_child", lambda *_: (None, False))
    greedy = cli("solve --game coins --set n=3 --partial --json").json
    assert 0 < greedy["success_rate"] <= best and greedy["served"] is None
    monkeypatch.setattr(Cover, "greedy_guesses", lambda cover: cover.guess_sight < 0)
    assert cli(words).json["success_rate"] == 0 and contents() == before


def test_a_sweep_keeps_its_evidence_when_from_is_gone(cli):
    Path("given").mkdir()
    for name in ("hand3-rotations2-deck61.npz", "hand3-rotations2-not62.json"):
        shutil.copy(RECORDS / name, "given")
    spec = {"command": "limit", "hand": 3, "rotations": 2, "face_down": True, "time_limit": 1e-9}
    synth.sweep(spec | {"from": "given"}, "out")
    Path("given/hand3-rotations2-deck61.npz").unlink()
    for again in (spec | {"from": "given"}, spec):
        synth.sweep(again, "out")
        [row] = json.loads(Path("out/results.json").read_text())
        assert (row["status"], row["max_deck"]) == ("done", 61)
        assert cli("verify out").status == 0
