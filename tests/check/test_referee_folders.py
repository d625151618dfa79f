"""A sweep's folder, copied elsewhere, is rechecked by one command, and no forgery of it passes."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from game_texts import ALPHABET, CHENEY, SIGNALS

import synth
from synth.check.core.main import main
from synth.check.core.sweeps.records import seal_of
from synth.files.disk import digest_of
from synth.files.sweep_folder import read_index, read_records, write_index
from synth.files.sweep_records import Record
from synth.reading import parse_json
from synth.sweeps.tables import write_tables

SWEEP = """
[[grid]]
command = "limit"
hand = 4

[[grid]]
command = "limit"
hand = 2
face_down = true

[[grid]]
command = "prove"
hand = 3
deck = [2, 9]

[[grid]]
command = "limit"
game = "signals.py:Signals"
n = "2..3"

[[grid]]
command = "limit"
game = "cards/cheney.py:Cheney"
hand = 3
"""
TABLE = [
    ["limit", "hand 4", "27", "checked"],
    ["limit", "hand 2, face down", "4", "checked"],
    ["prove", "deck 2, hand 3", "no claim"],
    ["prove", "deck 9, hand 3", "impossible: at best 72 of the 84 situations (85.71%)", "checked"],
    ["limit", "signals.py:Signals, n 2", "possible", "checked"],
    [
        "limit",
        "signals.py:Signals, n 3",
        "impossible: at best 2 of the 3 situations (66.66%)",
        "checked",
    ],
    ["limit", "cards/cheney.py:Cheney, hand 3", "8", "checked"],
]
PLAIN, FACE_DOWN, REFUSED, REFUTED, CASES, CARDS = range(6)


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    """A reported sweep, whose sweep file and games are then deleted."""
    home = tmp_path_factory.mktemp("authors")
    (home / "cards").mkdir()
    texts = {"signals.py": SIGNALS, "alphabet.py": ALPHABET, "cards/cheney.py": CHENEY}
    for name, text in (texts | {"sweep.toml": SWEEP}).items():
        (home / name).write_text(text)
    folder = tmp_path_factory.mktemp("results") / "paper"
    synth.sweep(home / "sweep.toml", folder, jobs=1)
    shutil.rmtree(home)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("synth.commands.report_pages.can_plot", lambda: False)
        synth.report(folder)
        synth.report(folder, folder.with_name("report"))
    return folder


@pytest.fixture
def folder(paper, tmp_path):
    return Path(shutil.copytree(paper, tmp_path / "elsewhere"))


def run_alone(folder, *arguments):
    command = [sys.executable, "-I", "-S", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def command_on_the_page(folder):
    (line,) = re.findall(r"python3 -I -S (.*)", (folder / "CHECKING.md").read_text())
    return shlex.split(line)


def table_in(output):
    lines = output.split("\n\n")[1].splitlines()[1:]
    return [re.split(r" {2,}", line.strip()) for line in lines]


def test_one_command_rechecks_the_whole_folder(folder):
    ran = run_alone(folder, *command_on_the_page(folder))
    assert (ran.returncode, ran.stdout.split()[0]) == (0, "valid"), ran.stdout + ran.stderr
    assert table_in(ran.stdout) == TABLE
    assert "assumes" not in ran.stdout
    assert "class Squares" not in (folder / "check.py").read_text("utf-8")


def test_a_report_that_lies_elsewhere_leads_to_its_sweep(paper):
    report = paper.with_name("report")
    ran = run_alone(report, *command_on_the_page(report))
    assert ran.returncode == 0 and table_in(ran.stdout) == TABLE


def test_a_game_runs_only_when_it_is_named(folder):
    ran = run_alone(folder, "check.py", ".")
    assert (ran.returncode, ran.stdout.split()[0]) == (3, "unknown")
    assert "may print" not in ran.stdout + ran.stderr
    assert [row[-1] for row in table_in(ran.stdout)[-2:]] == ["NOT CHECKED"] * 2
    assert "--game signals.py:Signals" in ran.stdout
    games = ["--game", "games/signals.py:Signals", "--game", "games/cards/cheney.py:Cheney"]
    assert run_alone(folder, "check.py", ".", *games).returncode == 0


def check(folder, capsys):
    status = main([str(folder), "--games", str(folder / "games")])
    return status, capsys.readouterr().out


def forge(folder, cell, change):
    """Change a record and its certificate, and redo every name, digest and table, as a forger would."""
    index = read_index(folder)
    old_name = index.cells[cell]
    record = parse_json((folder / f"cells/{old_name}.json").read_bytes())
    path = folder / f"evidence/{old_name}.json"
    certificate = json.loads(path.read_text()) if path.exists() else None
    change(record, certificate)

    asked = Record(record).cell
    file = asked.options.get("game", "").rpartition(":")[0]
    name = replace(asked, files={file: digest_of(folder / "games" / file)} if file else {}).name
    run = record["cell"]
    if run["evidence"]:
        (folder / f"evidence/{name}.json").write_text(json.dumps(certificate))
        files = [f"evidence/{name}.json", *list(run["evidence"])[1:]]
        run["evidence"] = {each: digest_of(folder / each) for each in files}
    run["name"] = index.cells[cell] = name
    run["digest"] = seal_of(record)
    (folder / f"cells/{name}.json").write_text(json.dumps(record))
    write_index(folder, index)
    write_tables(folder, read_records(folder))


def in_record(**values):
    return lambda record, certificate: record.update(values)


def in_options(**values):
    return lambda record, certificate: record["cell"]["options"].update(values)


def a_larger_limit(record, certificate):
    record.update(lower=28, upper=28, max_deck=28)
    certificate.update(lower=28, upper=28)
    certificate["possible"]["trick"]["deck"] = 28
    certificate["impossible"]["trick"]["deck"] = 29


def a_case_turned_round(record, certificate):
    record["results"][1]["verdict"] = "possible"


@pytest.mark.parametrize("cell", [PLAIN, CASES])
def test_a_forger_who_changes_nothing_is_not_caught(cell, folder, capsys):
    forge(folder, cell, in_record())
    assert check(folder, capsys)[0] == 0


@pytest.mark.parametrize(
    ("cell", "change", "complaint"),
    [
        (PLAIN, in_record(max_deck=28), "max_deck is 28"),
        (PLAIN, in_record(lower=None), "lower is None"),
        (PLAIN, in_record(unbounded=True), "unbounded"),
        (PLAIN, in_record(trick={"hand": 5}), "trick is"),
        (PLAIN, in_options(hand=5), "about something else"),
        (PLAIN, a_larger_limit, "flow"),
        (FACE_DOWN, in_options(face_down=False), "about something else"),
        (REFUSED, in_record(verdict="possible"), "verdict has no meaning"),
        (REFUTED, in_record(max_deck=9), "max_deck has no meaning"),
        (REFUTED, in_record(verdict="possible"), "verdict"),
        (REFUTED, in_record(served=83), "served is 83"),
        (REFUTED, in_record(success_rate=0.99), "success_rate"),
        (CASES, in_record(possible=[2, 3], impossible=[]), "possible"),
        (CASES, a_case_turned_round, "verdict"),
        (CASES, in_options(set={"n": [2, 3], "gestures": 3}), "did not ask for"),
        (CARDS, in_options(set={"hand": 4}), "about something else"),
        (CARDS, in_record(upper=9), "upper is 9"),
    ],
)
def test_a_forged_cell_is_invalid(cell, change, complaint, folder, capsys):
    forge(folder, cell, change)
    status, said = check(folder, capsys)
    assert status == 1 and complaint in said.splitlines()[0], said
    assert [row[-1] for row in table_in(said)].count("INVALID") == 1


@pytest.mark.parametrize(
    ("cell", "change"),
    [
        (PLAIN, lambda record, certificate: record["cell"].update(evidence={})),
        (PLAIN, lambda record, certificate: record["cell"].update(evidence={}, status="unknown")),
    ],
)
def test_a_claim_without_evidence_is_named_and_gets_no_value(cell, change, folder, capsys):
    forge(folder, cell, change)
    status, said = check(folder, capsys)
    assert status == 3 and f"{read_index(folder).cells[cell]}: it has no evidence" in said
    assert table_in(said)[cell] == [*TABLE[cell][:2], "NOT CHECKED"]


def test_a_missing_cell_is_named(folder, capsys):
    name = read_index(folder).cells[PLAIN]
    (folder / f"cells/{name}.json").unlink()
    status, said = check(folder, capsys)
    assert status == 3 and table_in(said)[PLAIN] == [name, "NOT CHECKED"]


def test_missing_evidence_is_a_fault(folder, capsys):
    (folder / f"evidence/{read_index(folder).cells[PLAIN]}.json").unlink()
    status, said = check(folder, capsys)
    assert status == 1 and "is missing" in said


@pytest.mark.parametrize(
    ("table", "true", "false"),
    [("results.csv", "limit,4,", "limit,5,"), ("results.json", '"max_deck": 27', '"max_deck": 28')],
)
def test_a_forged_table_of_results_is_invalid(table, true, false, folder, capsys):
    text = (folder / table).read_text()
    assert true in text
    (folder / table).write_text(text.replace(true, false))
    index = read_index(folder)
    index.files[table] = digest_of(folder / table)
    write_index(folder, index)
    status, said = check(folder, capsys)
    assert status == 1 and said.startswith(f"invalid: {table}")


def test_rules_that_have_changed_are_named(folder, capsys):
    (folder / "games/signals.py").write_text(SIGNALS + "# A comment.\n")
    status, said = check(folder, capsys)
    assert status == 3 and "not in the very file" in said
    (folder / "games/signals.py").write_text(SIGNALS.replace("gestures)\n", "gestures + 1)\n"))
    assert check(folder, capsys)[0] == 1


def test_a_report_says_how_to_supply_a_game_that_it_cannot_find(folder, monkeypatch):
    monkeypatch.setattr("synth.commands.report_pages.can_plot", lambda: False)
    (folder / "games/signals.py").unlink()
    (place,) = re.findall(r"Copy it to (.*), and run", " ".join(synth.report(folder).explanation))
    Path(place).write_text(SIGNALS)
    assert "Copy it" not in " ".join(synth.report(folder).explanation)
    assert run_alone(folder, *command_on_the_page(folder)).returncode == 0
