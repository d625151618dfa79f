"""Files as people bring them: old, reformatted, saved by a spreadsheet, or broken."""

import contextlib
import errno
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from places import CARD_GAMES, SAMPLES
from schemas import validate

import synth
from synth import Conventions, SynthError, Trick
from synth.files.disk import write_atomically
from synth.files.notation import Notation
from synth.sweeps.spec import read_spec

OPENABLE = sorted(path for path in SAMPLES.iterdir() if path.suffix in (".json", ".npz", ".csv"))
CSV, JSON = ((SAMPLES / name).read_text() for name in ("table.csv", "table.json"))


def test_what_is_written_about_a_card_game_follows_the_schemas():
    samples = list((SAMPLES.parent / "cards").glob("*.json"))
    assert samples
    for path in samples:
        validate(json.loads(path.read_text()))
    rules = f"{CARD_GAMES}:Cheney"
    validate(synth.limit(rules, hand=3).to_json())
    validate(synth.limit(rules, hand=range(2, 4)).to_json())


def verify(path):
    return synth.verify(path, Trick(8, 3) if path.suffix == ".csv" else None)


@pytest.mark.parametrize("path", OPENABLE, ids=lambda path: path.name)
def test_released_formats_still_open(path):
    assert verify(path).valid
    if path.suffix == ".json":
        validate(json.loads(path.read_text()))


def test_a_released_sweep_still_resumes(tmp_path):
    shutil.copytree(SAMPLES / "sweep", tmp_path / "sweep")
    assert synth.sweep(SAMPLES / "sweep.toml", tmp_path / "sweep").ran == 0


def test_a_released_sweep_with_evidence_still_verifies():
    assert synth.verify(SAMPLES / "evidence").valid


@pytest.mark.parametrize(
    "command",
    [
        "solve --deck 8 --hand 3",
        "solve --deck 6 --hand 3 --symmetry cyclic",
        "prove --deck 5047 --hand 7",
        "limit --hand 25",
        "limit --hand 2..3 --hidden 1..2",
        "verify median",
        "encode gap 1 2 3 4 5",
        "decode mulcahy _ 7 _ _",
        "convert gap t.csv --deck 6 --hand 3",
        "compare --deck 7 --hand 3",
        "end-picking --row 15",
        "end-picking --row 4..9",
        "count --deck 27 --hand 4",
        "rules --hand 2",
        "alternatives --deck 3 --hand 2 --count 3 -o a",
    ],
)
def test_results_follow_their_schema(command, cli):
    result = cli(f"{command} --json").json
    validate(result)
    assert result["command"] == command.split()[0]


def reorder(text):
    return "\n".join(",".join([*line.split(",")[::-1], "note"]) for line in text.splitlines())


SPREADSHEETS = {
    "semicolons": CSV.replace(",", ";").encode(),
    "tabs, UTF-16": CSV.replace(",", "\t").encode("utf-16"),
    "UTF-16 with no mark": CSV.encode("utf-16-le"),
    "mark, CRLF": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "header case and order": reorder(CSV).upper().encode(),
    "spaces": CSV.replace(",", " , ").replace("1 ", "1  ").encode(),
    "empty rows": CSV.replace("\n", "\n,,\n\n").encode(),
    "title": f'Mon tableau é,,\n"unclosed\n\n{CSV}'.encode("cp1252"),
    "quotes, unsorted": CSV.replace("0 1 2,", '"[2, 0, 1]",').encode(),
    "decimals": CSV.replace("3\n", "3.0\n").encode(),
}


@pytest.mark.parametrize("saved", SPREADSHEETS)
def test_spreadsheets(saved, tmp_path):
    (tmp_path / "t.csv").write_bytes(SPREADSHEETS[saved])
    synth.convert(tmp_path / "t.csv", tmp_path / "t.npz", Trick(8, 3))
    synth.convert(tmp_path / "t.npz", tmp_path / "t.json")
    assert (tmp_path / "t.json").read_text() == JSON


def test_card_names_and_cards_from_one(cli):
    cli("solve --deck 52 --hand 2 --rotations 30 -o t.csv --first-card 1")
    options = "--deck 52 --hand 2 --rotations 30"
    assert cli(f"verify t.csv {options} --first-card 1").status == 0
    assert (
        cli(f"verify t.csv {options}").status == 2
        and "--first-card 1" in cli(f"verify t.csv {options}").err
    )
    header, *rows = Path("t.csv").read_text().splitlines()

    def named(word):
        card, slash, turn = word.strip("[]").partition("/")
        return Conventions().name(int(card) - 1) + slash + turn

    lines = (
        ",".join(" ".join(map(named, cell.split())) for cell in row.split(",")) for row in rows
    )
    Path("t.csv").write_text("\n".join([header, *lines]))
    assert cli(f"verify t.csv {options}").status == 0


@pytest.mark.parametrize("chunk", [150, 1 << 20])
@pytest.mark.parametrize(
    "style", [{"indent": 4}, {"sort_keys": True, "separators": (",", ":")}], ids=str
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reformatted_json(style, encoding, chunk, tmp_path, monkeypatch):
    monkeypatch.setattr("synth.files.headers.CHUNK", chunk + 100 * ("indent" in style))
    (tmp_path / "t.json").write_text(json.dumps(json.loads(JSON), **style), encoding)
    assert synth.verify(tmp_path / "t.json").served == 56


BROKEN = {
    "truncated": ("t.json", JSON[:-40]),
    "nested too deeply": ("t.json", "[" * 100_000),
    "row 1 hand": ("t.json", JSON.replace("[0, 1, 2]", '"abc"')),
    "format version 3": ("t.json", JSON.replace('"version": 1', '"version": 3')),
    "too large": ("t.json", JSON.replace('"deck": 8', '"deck": 1000000000')),
    "did you mean 'layout'": ("t.json", JSON.replace('"deck": 8', '"deck": 8, "layuot": "circle"')),
    "'rows' is given twice": ("t.json", JSON.replace("\n]}", '], "rows": []}')),
    "not valid JSON": ("t.json", JSON.replace("},\n", "}\n", 1)),
    "no header": ("t.csv", CSV.partition("\n")[2]),
    "line 2: 5 cells": ("t.csv", CSV.replace("0 1 2,", "0,1,2,")),
    "line 2, hand: unknown card": ("t.csv", CSV.replace("0 1 2,", "1/2/2000,")),
    "none named show": ("t.csv", CSV.replace("show", "order")),
    "two columns": ("t.csv", CSV.replace("hide", "hide,hand")),
    "no .npz file": ("t.npz", JSON),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_broken_files_are_refused(cause, tmp_path):
    name, text = BROKEN[cause]
    (tmp_path / name).write_text(text)
    with pytest.raises(SynthError, match=cause):
        verify(tmp_path / name)


def test_a_pickle_is_not_loaded(tmp_path):
    np.savez(tmp_path / "t.npz", **{**np.load(SAMPLES / "table.npz"), "codes": np.array([{}] * 56)})
    with pytest.raises(SynthError, match="is not an array of integers"):
        synth.verify(tmp_path / "t.npz")


def mangle(data, random):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data) + 1)
        noise = random.choice(
            [
                b"",
                b"-",
                b"0",
                b"9" * 25,
                b"null",
                b'"',
                b"[",
                b"}",
                b",",
                b"\0",
                random.randbytes(1),
            ]
        )
        data = data[:at] + noise + data[at + random.randrange(3) :]
    return data


@settings(max_examples=600)
@given(
    sample=st.sampled_from([p for p in OPENABLE if "face-down.json" not in p.name]),
    random=st.randoms(use_true_random=False),
)
def test_fuzzed_files_get_a_verdict_or_a_refusal(sample, random, tmp_path):
    path = tmp_path / sample.name
    if sample.suffix == ".npz" and random.random() < 0.8:
        with zipfile.ZipFile(sample) as old, zipfile.ZipFile(path, "w") as new:
            target = random.choice(old.namelist())
            for name in old.namelist():
                data = bytearray(old.read(name))
                data[random.randrange(len(data))] ^= (name == target) << random.randrange(8)
                new.writestr(name, data)
    else:
        path.write_bytes(mangle(sample.read_bytes(), random))
    with contextlib.suppress(SynthError):
        result = verify(path)
        assert result.valid == (result.counterexample is None)


@settings(max_examples=300)
@given(st.randoms(use_true_random=False))
def test_fuzzed_sweep_files(tmp_path, random):
    text = b'command = "solve"\nseeds = [0, 1]\ntime_limit = 2\n[grid]\nhand = "2..3"\ndeck = [4]'
    (tmp_path / "s.toml").write_bytes(mangle(text, random))
    with contextlib.suppress(SynthError):
        assert all(cell.command == "solve" for cell in read_spec(tmp_path / "s.toml")[1])


@settings(max_examples=500)
@given(st.text("AaKT019 _/=,;[♠♤\ufe0f🂡🂬🃟ofß²-.") | st.text())
def test_fuzzed_cards(line):
    with contextlib.suppress(SynthError):
        typed = Notation(52).parse(line)
        again = Notation(52, named=typed.named).cards(typed.cards, typed.turns)
        assert Notation(52).parse(again).cards == typed.cards


def test_a_full_disk_spoils_nothing(cli, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("s.json").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in cli("solve --deck 8 --hand 3 -o s.json").err
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_a_closed_pipe_is_no_verdict():
    command = [sys.executable, "-m", "synth", "decode", "gap"]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert process.communicate(b"1 2 3 4\n")[1] == b"" and process.returncode == 141


def test_a_table_of_hidden_cards_alone(cli):
    rows = [line.split(",") for line in CSV.splitlines()]
    Path("t.csv").write_text("\n".join(f"{hand},{hide}" for hand, _, hide in rows))
    assert cli("convert t.csv t.json --deck 8 --hand 3").status == cli("verify t.json").status == 0
    Path("t.csv").write_text(
        "hand,hide\n" + "\n".join(f"{hand},{hand[-1]}" for hand, *_ in rows[1:])
    )
    assert cli("verify t.csv --deck 8 --hand 3").status == 1


def test_a_counterexample_has_the_users_cards(cli):
    Path("t.csv").write_text("hand,show,hide\n1 2,1,2\n")
    assert "the hand [1 3] is missing" in cli("verify t.csv --deck 3 --hand 2 --first-card 1").out
    Path("t.csv").write_text("hand,show,hide\nAC AD,AC,AD\n")
    assert "the hand [AC AH] is missing" in cli("verify t.csv --deck 52 --hand 2").out


@pytest.mark.parametrize(
    "row",
    [
        '[0.0, 1e0], "hide": [2]',
        '[0, 1], "hide": [2], "n": {}',
        '[0, 1], "hide": [2], "turns": null',
    ],
)
def test_the_reader_and_the_schema_agree(row, cli):
    Path("t.json").write_text(text := JSON.replace('[0, 1], "hide": [2]', row))
    with (
        contextlib.nullcontext()
        if cli("verify t.json").status == 0
        else pytest.raises(jsonschema.ValidationError)
    ):
        validate(json.loads(text))


def test_empty_files_are_called_so(cli):
    Path("nothing").write_text("# to do\n")
    assert "is empty" in cli("solve --deck 8 --hand 3 --pin nothing").err
    assert "is empty" in cli("sweep nothing -o out").err


def test_drafts_of_killed_runs_are_removed_and_live_ones_kept(tmp_path, monkeypatch):
    (tmp_path / ".s.json.0123abcd.part").write_text("half")
    with write_atomically(tmp_path / "live.json") as file:
        file.write(b"x")
        file.flush()
        monkeypatch.setattr("synth.files.disk._searched", {})
        synth.prove(Trick(8, 3), output=tmp_path / "c.json")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.json", "live.json"]
