"""A game's strategy in files: with its symmetries, by its orbits, and as CSV."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest
from forged_sweeps import record_of, redigest, reseal
from hypothesis import given
from hypothesis import strategies as st
from places import ALL_SAMPLES
from schemas import validate

import synth
from synth.check.core.games import strategies as core_strategies
from synth.errors import CrashError, SynthError, TooLargeError
from synth.files.disk import digest_of
from synth.model.certificate import Certificate
from synth.model.strategy import GameStrategy
from synth.rules.about import about
from synth.rules.games.coins import Coins
from synth.rules.symmetry import Symmetry
from synth.search.evidence import Found
from synth.search.general import symmetries_in_words as printing

SAMPLES = ALL_SAMPLES / "symmetric"
GAMES = {"added": synth.load_game("added", deck=9, k=2), "coins": Coins(2)}
ADDED = "--game added --set deck=9 --set k=2"
COINS = "--game coins --set n=2"
COINS_CSV = (SAMPLES / "coins.csv").read_text()


def sample(name):
    return synth.load(SAMPLES / name, GAMES[name[:5]])


def forge(name, **changes):
    document = json.loads((SAMPLES / name).read_text()) | changes
    Path("forged.json").write_text(json.dumps(document))


@pytest.fixture
def finds(monkeypatch):
    """Make the search of `solve` come back with a given strategy."""

    def set_strategy(strategy):
        found = Found(engine="sat", strategy=strategy)
        monkeypatch.setattr("synth.commands.solve.find_evidence", lambda question: found)

    return set_strategy


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_the_samples_open_whole(path):
    game = GAMES[path.name[:5]]
    checked = synth.verify(path, game)
    assert checked.valid
    assert checked.served == len(list(game.situations()))
    assert bool(sample(path.name).symmetries) == (path.name != "coins.csv")
    if path.suffix == ".json":
        validate(json.loads(path.read_text()))


def test_solve_saves_every_row_unless_orbits_are_asked_for(cli, finds):
    finds(sample("added.json"))
    assert cli(f"solve {ADDED} -o all.json").status == 0
    assert cli(f"solve {ADDED} -o few.json --orbits").status == 0
    assert cli(f"solve {ADDED} -o few.csv --orbits").status == 0
    every, few = (json.loads(Path(name).read_text()) for name in ("all.json", "few.json"))
    assert (len(every["moves"]), len(few["moves"]), len(few["answers"])) == (72, 8, 8)
    assert every["symmetries"] == few["symmetries"] == [{"integers": [list(range(9))]}]
    assert synth.load("few.json").answers == synth.load("all.json").answers
    assert cli(f"convert few.csv back.json --orbits {ADDED}").status == 0
    assert Path("back.json").read_text() == Path("few.json").read_text()


def test_a_file_of_orbits_plays_without_its_game(cli):
    forge("added-orbits.json", game={"name": "mine:Unknown", "set": {}})
    sight = cli("encode forged.json", "(7, 3)").out
    assert cli("decode forged.json", sight).out == "(7, 3)\n"
    assert cli("convert forged.json whole.csv").status == 0
    assert cli(f"verify whole.csv {ADDED}").status == 0


@pytest.mark.parametrize(
    ("symmetry", "complaint"),
    [
        ({"integers": [[0, 1]]}, "does not commute with the magician"),
        ({"integers": [[0, 9]]}, "(9, 1) is no situation"),
        ({"situations": [[[0, 1], [0, 2]]]}, "is no move there"),
        ({"situations": [[[0, 1], [1, 0]]]}, "is no right answer there"),
        ({"sights": [[{"set": [0, 1, 2]}, {"set": [0, 1, 3]}]]}, "is no sight of that move"),
        ({"moves": [["a", "b"]]}, "none of the game's moves"),
    ],
)
def test_a_forged_symmetry_is_a_fault(cli, symmetry, complaint):
    forge("added.json", symmetries=[{"integers": [list(range(9))]}, symmetry])
    outcome = cli("verify forged.json --json")
    assert outcome.status == 1
    assert outcome.json["counterexample"]["fault"] == "symmetry"
    assert outcome.json["counterexample"]["message"].startswith("permutation 2 ")
    assert complaint in outcome.json["counterexample"]["message"]


def test_orbits_are_not_saved_if_they_would_give_another_magician(cli):
    forge("added.json", symmetries=[{"integers": [[0, 1]]}])
    assert "would change this strategy" in cli("convert forged.json few.json --orbits").err
    assert not Path("few.json").exists()


@pytest.mark.parametrize(
    ("symmetry", "complaint"),
    [
        ({"integers": [[0, 1], [1, 2]]}, "moves 1 twice"),
        ({"integers": [["a", "b"]]}, "no integer"),
        ({"integers": [[0, 1]], "moves": []}, "nothing besides"),
        ({"sight": []}, "did you mean 'sights'"),
        ({"sights": [0, 1]}, "expected a list"),
        ({"sights": [[0.5]]}, "no value"),
    ],
)
def test_a_malformed_symmetry_is_refused(cli, symmetry, complaint):
    forge("added-orbits.json", symmetries=[symmetry])
    outcome = cli("verify forged.json")
    assert outcome.status == 2
    assert complaint in outcome.err


def test_a_value_that_is_nested_too_deeply_is_refused(cli):
    forge("added-orbits.json", moves=[[json.loads("[" * 600 + "]" * 600), 0]])
    assert "nested too deeply" in cli("verify forged.json").err


def test_forged_rows_of_orbits_are_faults(cli):
    moves = json.loads((SAMPLES / "added-orbits.json").read_text())["moves"]
    forgeries = {
        "missing": moves[1:],
        "repeated": [*moves, [[1, 2], {"set": [1, 2, 6]}]],
        "wrong": [[[0, 1], {"set": [0, 1, 2]}], *moves[1:]],
    }
    for fault, forged in forgeries.items():
        forge("added-orbits.json", moves=forged)
        assert cli("verify forged.json --json").json["counterexample"]["fault"] == fault


def test_solve_reports_no_symmetry_that_is_false(finds):
    swap = Symmetry({"integers": {0: 1, 1: 0}})
    finds(replace(sample("added.json"), symmetries=(swap,)))
    with pytest.raises((CrashError, SynthError), match="checker"):
        synth.solve(GAMES["added"])


@pytest.mark.parametrize("limit", ["MOST_PARTS", "MOST_STEPS"])
def test_an_orbit_cannot_expand_without_bound(cli, monkeypatch, limit):
    monkeypatch.setattr(core_strategies, limit, 10**4)
    every_permutation = [{"integers": [[0, 1]]}, {"integers": [list(range(30))]}]
    forge("added-orbits.json", symmetries=every_permutation, moves=[[list(range(30)), 0]])
    with pytest.raises(TooLargeError, match="values in the orbits of the"):
        synth.load("forged.json")


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (f"solve {COINS} --orbits", "needs -o"),
        ("solve --deck 8 --hand 3 --orbits -o s.json", "needs --symmetry cyclic"),
        (f"solve {COINS} -o s.npz", ".json or .csv"),
        (f"convert s.csv s.json --orbits {COINS}", "states its symmetries"),
        ("verify s.csv", "give --game"),
        ("verify s.csv --game coins", "needs --set n"),
    ],
)
def test_options_that_cannot_work_are_explained(cli, command, complaint):
    Path("s.csv").write_text(COINS_CSV)
    outcome = cli(command)
    assert outcome.status == 2
    assert complaint in outcome.err


def test_a_cyclic_trick_is_saved_by_its_orbits(cli):
    assert cli("solve --deck 8 --hand 3 --symmetry cyclic --orbits -o s.json").status == 0
    assert len(json.loads(Path("s.json").read_text())["rows"]) == 7
    assert cli("verify s.json").status == 0


def test_csv_holds_a_partial_strategy_and_a_trick_of_the_general_methods(cli):
    assert cli("solve --game added --set deck=4 --set k=2 --partial -o part.csv").status == 1
    assert cli("verify part.csv --game added --set deck=4 --set k=2").status == 1
    assert cli("verify part.csv --game added --set deck=4 --set k=2 --partial").status == 0
    trick = "--deck 3 --hand 3 --face-down --swaps 1"
    assert cli(f"solve {trick} -o trick.csv").status == 0
    assert cli(f"verify trick.csv {trick}").status == 0
    assert cli(f"convert trick.csv trick.json {trick}").status == 0
    assert cli("verify trick.json").status == 0


hostile = st.sampled_from(["=1+1", "@SUM(A1)", "-3", "'-3", "1/2", "None", "a;b\n", "\ufffd\ud800"])
atoms = st.none() | st.integers() | st.text(max_size=4) | hostile
values = st.recursive(
    atoms, lambda inner: st.lists(inner).map(tuple) | st.frozensets(inner), max_leaves=4
)


@given(st.dictionaries(values, values, max_size=3))
def test_any_value_comes_back_from_csv_and_none_is_a_formula(tmp_path, moves):
    answers = {sight: (answer, (answer,)) for sight, answer in moves.items()}
    game = GAMES["coins"]
    synth.convert(GameStrategy(moves, answers, about(game), game), tmp_path / "s.csv")
    read = synth.load(tmp_path / "s.csv", game)
    assert (read.moves, read.answers) == (moves, answers)
    with (tmp_path / "s.csv").open(newline="", encoding="utf-8") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r"))]


def with_semicolons(text):
    return "".join(";".join(row) + "\r\n" for row in csv.reader(text.splitlines()))


@pytest.mark.parametrize(
    "text",
    [
        with_semicolons(COINS_CSV),
        "\ufeffTwo coins,,,\n\n" + COINS_CSV.upper().replace("\n", "\n,,,\n"),
        COINS_CSV.replace(",,\n", "\n").replace("(", "[").replace(")", "]"),
        COINS_CSV + ',,"0 0",0\n',
        COINS_CSV.replace(",0\n", ",0.0\n"),
    ],
)
def test_csv_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "s.csv").write_bytes(text.encode())
    read = synth.load(tmp_path / "s.csv", GAMES["coins"])
    assert (read.moves, read.answers) == (sample("coins.csv").moves, sample("coins.csv").answers)


@pytest.mark.parametrize(
    ("line", "status", "complaint"),
    [
        (b",,(0, 0),0", 2, "line 14: 5 cells under 4 headings"),
        (b",,0,", 2, "line 14: the cell under sight needs one under answer"),
        (b",,0,1.5", 2, "line 14: cannot read '1.5'"),
        (b',,0,"1,234"', 2, "may be a number or a tuple"),
        (b",,0,'caf\xe9'", 2, "save the file as UTF-8"),
        (b'"((0, 0), 0)","(0, 1)"', 1, "line 14: the situation ((0, 0), 0) is listed twice"),
    ],
)
def test_a_bad_line_of_csv_is_named(cli, line, status, complaint):
    Path("s.csv").write_bytes(COINS_CSV.encode() + line)
    outcome = cli(f"verify s.csv {COINS}")
    assert outcome.status == status
    assert complaint in outcome.out + outcome.err


def test_explain_prints_a_row_for_each_orbit(finds, monkeypatch):
    finds(sample("added.json"))
    lines = synth.solve(GAMES["added"], explain=True).explanation
    assert "Permutation 1 relabels the integers as (0 1 2 3 4 5 6 7 8)." in lines
    assert "  (0, 1) -> {0, 1, 5}" in lines
    assert sum("->" in line for line in lines) == 8 + 8
    monkeypatch.setattr(printing, "MOST_ROWS", 15)
    lines = synth.solve(GAMES["added"], explain=True).explanation
    assert "16 rows are too many to print" in lines[-1]


def test_explain_prints_what_a_certificate_has_to_add(cli, monkeypatch):
    monkeypatch.setattr(Certificate, "explain_in_full", lambda self, game: ["Case 1."])
    assert "Case 1." in cli("prove --deck 9 --hand 3 --explain").out
    assert "Case 1." not in cli("prove --deck 9 --hand 3").out
    assert "->" in cli(f"prove {COINS} --explain").out


def test_a_sweep_checks_the_symmetry_of_a_strategy(tmp_path):
    cell = {"command": "solve", "game": "added", "deck": 9, "k": 2, "symmetry": "cyclic"}
    folder = synth.sweep({"grid": [cell]}, tmp_path / "out").output
    document = record_of(folder, {"command": "solve"}).document
    [table] = [name for name in document["cell"]["evidence"] if ".game." in name]
    [record] = folder.glob("cells/*")

    def verified(strategy, rows=8):
        synth.convert(strategy, folder / table)
        document["cell"]["evidence"][table] = digest_of(folder / table)
        reseal(folder, document | {"rows": rows})
        redigest(folder)
        return synth.verify(record).valid

    strategy = sample("added.json")
    assert verified(strategy) is True
    assert verified(strategy, rows=9) is False
    by_three = Symmetry({"integers": {card: (card + 3) % 9 for card in range(9)}})
    assert verified(replace(strategy, symmetries=(by_three,)), rows=24) is False
