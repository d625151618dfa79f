"""`synth verify` and the referee's check.py give each sample, record and forgery the same status."""

import csv
import json
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from forged_sweeps import forge, redigest
from places import ALL_SAMPLES, ROOT
from schemas import validate

import synth
from synth.commands.checker import source_for

EXPERIMENTS = ROOT / "experiments"
RECORDS = EXPERIMENTS / "records"
TRICK_8_3 = "--deck 8 --hand 3"
ARGUMENTS = {
    "v1/table.csv": TRICK_8_3,
    "v1/orbit-rows.csv": TRICK_8_3,
    "symmetric/added-orbits.csv": "--game added --deck 9 --set k=2",
    "symmetric/coins-orbits.csv": "--game coins --set n=2",
    "symmetric/coins.csv": "--game coins --set n=2",
}
"""A .csv file does not say what it is for."""
SLOW = ("boxes21-opened5.json", "hand6-deck4835.npz")
"""Plain Python takes a minute and half an hour for these. `make records` verifies them."""
NOT_VALID = {
    "bare_orders/two_cards_named.json": 1,
    "false/folder_false_served": 1,
    "false/folder_false_verdict": 1,
    "false/other_table.json": 1,
    "report": 3,  # Its pages are those of an earlier release.
    "v1/sweep": 3,  # Its cells kept no evidence.
    "v2/python-setting.json": 2,  # Only a program can make its game.
}


def evidence_in(folder):
    """Yield each sweep, and each file of evidence that lies outside a sweep."""
    if (folder / "sweep.json").exists():
        yield folder
        return
    for path in sorted(folder.iterdir()):
        if path.is_dir():
            yield from evidence_in(path)
        elif path.suffix in (".json", ".npz", ".csv"):
            yield path


@pytest.fixture(scope="module")
def whole_checker(tmp_path_factory):
    path = tmp_path_factory.mktemp("referee") / "check.py"
    path.write_text(source_for(None), "utf-8")
    return path


def run_alone(script, *arguments):
    command = [sys.executable, "-I", "-S", script, *arguments]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in ran.stderr
    return ran.returncode


@pytest.fixture
def status(cli, whole_checker):
    """Return the one exit status of `verify`, the whole checker and the one that is trimmed."""

    def of(path, *arguments, trimmed_too=True):
        statuses = [cli("verify", path, *arguments).status]
        statuses.append(run_alone(whole_checker, path, *arguments))
        if trimmed_too:
            assert cli("checker -o trimmed.py --for", path).status == 0
            statuses.append(run_alone("trimmed.py", path, *arguments))
        assert len(set(statuses)) == 1, statuses
        return statuses[0]

    return of


@pytest.mark.parametrize(
    "name", [path.relative_to(ALL_SAMPLES).as_posix() for path in evidence_in(ALL_SAMPLES)]
)
def test_each_sample(name, status):
    has_own_game = name.startswith(("v2/", "false/", "cards/"))
    arguments = ["--games", ALL_SAMPLES.parent] if has_own_game else ARGUMENTS.get(name, "").split()
    assert status(ALL_SAMPLES / name, *arguments) == NOT_VALID.get(name, 0)


@pytest.mark.parametrize(
    "path",
    [path for path in evidence_in(RECORDS) if path.name not in SLOW],
    ids=lambda path: path.name,
)
def test_each_record(path, status):
    assert status(path, "--games", EXPERIMENTS, trimmed_too=False) == 0


@pytest.mark.parametrize(
    "path", sorted(ALL_SAMPLES.glob("v2/sweep/cells/*")), ids=lambda path: path.stem
)
def test_the_record_of_each_cell(path, status):
    validate(json.loads(path.read_text()))
    assert status(path, "--games", ALL_SAMPLES / "v2") == 0


def test_the_certificates_of_version_2_open():
    for path in [
        *ALL_SAMPLES.glob("v2/sweep/evidence/*.json"),
        ALL_SAMPLES / "v2/python-setting.json",
    ]:
        validate(json.loads(path.read_text()))
    game = synth.load_game(f"{ALL_SAMPLES}/v2/signals.py:Signals", n=4, share=Fraction(1, 2))
    assert synth.verify(ALL_SAMPLES / "v2/python-setting.json", game).valid


def test_a_certificate_may_name_a_csv_file(status):
    shutil.copy(ALL_SAMPLES / "v1/table.csv", "t.csv")
    header = {"format": "synth-certificate", "version": 1, "claim": "possible", "table": "t.csv"}
    for deck, expected in ((8, 0), (9, 1)):
        Path("c.json").write_text(json.dumps(header | {"trick": {"deck": deck, "hand": 3}}))
        assert status("c.json") == expected


def test_two_entries_of_a_layer_may_share_a_sum(status):
    """With a second guess, each entry is listed again, and takes guesses of its own."""
    arrays = dict(np.load(RECORDS / "hand3-deck16.npz"))
    header = json.loads(arrays["header"].tobytes())
    header["trick"]["guesses"] = 2
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    again = arrays["layer2"].copy()
    for first_guess, expected in ((0, 1), (2, 0)):
        again[-1] = arrays["layer2"][-1] + first_guess
        np.savez("t.npz", **arrays | {"layer2": np.hstack([arrays["layer2"], again])})
        assert status("t.npz") == expected


@pytest.fixture
def folder(cli):
    return synth.sweep({"command": "prove", "deck": [8, 9], "hand": 3}, "out").output


@pytest.mark.parametrize(
    "change",
    [
        {"max_deck": 9},
        {"verdict": "possible"},
        {"served": 84},
        {"displays": 84},
        {"success_rate": 1},
        {"violator": None},
    ],
    ids=str,
)
def test_a_record_states_only_what_its_evidence_gives(change, folder, status):
    assert status(folder) == 0
    forge(folder, {"deck": 9}, **change)
    assert status(folder) == 1


@pytest.mark.parametrize("column", ["max_deck", "verdict"])
def test_a_table_has_no_column_of_its_own_and_none_twice(column, folder, status):
    heads, *rows = csv.reader((folder / "results.csv").read_text().splitlines())
    with (folder / "results.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[column, *heads], *(["9", *row] for row in rows)])
    redigest(folder)
    assert status(folder) == 1
