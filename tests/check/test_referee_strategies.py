"""The referee reads every kind of strategy for a trick, and judges it as `verify` does."""

import json
import random
import shlex
import subprocess
import sys
import zipfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import brute
import numpy as np
import pytest
from forgeries import mutations
from hypothesis import given, settings
from places import ROOT, SAMPLES

import synth
from synth import SynthError, Trick
from synth.check.core import pacing
from synth.check.core.context import Context
from synth.check.core.evidence import check_file
from synth.errors import FaultError, TooLargeError
from synth.reading import plain_errors

RECORDS = ROOT / "experiments" / "records"
SAMPLE_OF_KIND = {
    "rows": "table.json",
    "cyclic-rows": "orbit-rows.json",
    "csv": "table.csv",
    "rule": "steps.json",
    "table": "variant.npz",
    "cyclic": "cyclic.npz",
    "face-down": "layers.npz",
    "face-down-orbits": "orbits.npz",
}


def played(path, options=None, partial=False):
    with plain_errors(Path(path)):
        return check_file(Context(Path(path), options=options or {}, partial=partial))


def referee_accepts(path):
    try:
        played(path)
    except SynthError:
        return False
    return True


def verify_accepts(path):
    try:
        return bool(synth.verify(path).valid)
    except SynthError:
        return False


def as_header(header):
    return np.frombuffer(json.dumps(header).encode(), np.uint8)


def test_each_kind_has_a_sample_that_passes():
    for kind, name in SAMPLE_OF_KIND.items():
        result = played(SAMPLES / name, {"deck": 8, "hand": 3} if kind == "csv" else None)
        assert result.served == result.hands > 0


@pytest.mark.parametrize("name", ["hand3-rotations2-deck61", "hand4-rotations2-deck694"])
def test_records(name):
    result = played(RECORDS / f"{name}.npz")
    assert result.served == result.hands and f"deck{result.about['trick']['deck']}" in name


@settings(max_examples=15)
@given(trick=brute.small_tricks())
def test_the_best_table_has_its_share_in_every_format(trick, tmp_path):
    for name in ("t.npz", "t.json", "t.csv"):
        best = synth.solve(trick, partial=True, output=tmp_path / name)
        result = played(tmp_path / name, trick.to_dict(), partial=True)
        assert (result.served, result.hands) == (best.served, best.hands)


@pytest.mark.parametrize(
    "options",
    [
        "--deck 7 --hand 3 --layout reversible --guesses 2",
        "--deck 3 --hand 4 --copies 2 --hidden 2 --chooser audience --rotations 2 --guesses 2",
        "--deck 7 --hand 4 --swaps 1 --layout inline --secret 2",
        "--deck 8 --hand 3 --layout pile --guesses 3",
        "--deck 6 --hand 3 --chooser audience --guesses 2",
    ],
)
def test_cyclic_tables_in_every_format(options, cli):
    assert cli(f"solve {options} --symmetry cyclic -o t.npz").status == 0
    whole = played("t.npz")
    for name in ("t.json", "t.csv"):
        cli(f"convert t.npz --orbits {name}")
        assert played(name, whole.about["trick"]).served == whole.served == whole.hands


@pytest.mark.parametrize(
    "trick",
    [
        Trick(6, 3),
        Trick(6, 3, layout="pile"),
        Trick(4, 4, copies=2, layout="circle"),
        Trick(6, 4, hidden=2, layout="reversible"),
        Trick(6, 3, swaps=1),
    ],
)
def test_counting_by_orbits_agrees_with_playing_every_shift(trick, tmp_path):
    """The moves are random, and shifts fix some hands and some sights."""
    rng = random.Random(1)
    hands = {
        min(
            (tuple(sorted((card + shift) % trick.deck for card in hand)) for shift in range(9)),
            key=lambda cards: cards[::-1],
        )
        for hand, _, _ in trick.situations()
    }
    path = tmp_path / "t.json"

    def write(rows, guesses):
        options = replace(trick, guesses=guesses).to_dict()
        header = {"format": "synth-strategy", "version": 1, "trick": options, "symmetry": "cyclic"}
        path.write_text(json.dumps(header | {"rows": rows}))
        return path

    for _ in range(6):
        rows = []
        for hand in sorted(hands):
            laid = rng.sample(hand, len(hand))
            rows.append({"hand": hand, "show": laid[: trick.shown], "hide": laid[trick.shown :]})
        fewest = next(guesses for guesses in range(1, 20) if referee_accepts(write(rows, guesses)))
        assert verify_accepts(write(rows, fewest))
        assert fewest == 1 or not verify_accepts(write(rows, fewest - 1))
        assert not referee_accepts(write(rows[1:], 20))
        assert not referee_accepts(write([rows[1], *rows[1:]], 20))


@pytest.mark.parametrize(
    "path",
    [
        SAMPLES / "variant.npz",
        SAMPLES / "jokers.npz",
        SAMPLES / "ends.deck7.npz",
        SAMPLES / "cyclic.npz",
        SAMPLES / "face-down.deck4.npz",
        SAMPLES / "orbits.npz",
        RECORDS / "hand3-deck16.npz",
    ],
    ids=lambda path: path.name,
)
def test_spoiled_arrays_get_the_verdict_of_verify(path, tmp_path):
    rng = random.Random(2)
    arrays = dict(np.load(path))
    header = json.loads(arrays["header"].tobytes())
    changes = [{"extra": arrays["header"]}]
    for key in header.keys() & {"spares", "group", "modulus", "multiplier"}:
        changes += [{"header": as_header(header | {key: header[key] + by})} for by in (-1, 1, 2)]
    for key in ("deck", "hand"):
        larger = header["trick"] | {key: header["trick"][key] + 1}
        changes.append({"header": as_header(header | {"trick": larger})})
    for key, array in arrays.items():
        if key == "header" or not array.size:
            continue
        changes.append({key: array[..., :-1]})
        for by in (-1, -1, 1, 1, 2, 9000, 2**32):
            spoiled = array.astype(np.int64)
            spoiled.flat[rng.randrange(array.size)] += by
            changes.append({key: spoiled})
    for change in changes:
        np.savez(tmp_path / "s.npz", **(arrays | change))
        assert referee_accepts(tmp_path / "s.npz") == verify_accepts(tmp_path / "s.npz"), change


def test_a_missing_orbit_of_free_sets_overloads_the_others(tmp_path):
    arrays = dict(np.load(SAMPLES / "orbits.npz"))
    for size, complaint in ((2, "not free"), (3, "guesses, and have")):
        fewer = {name: arrays[name][..., 1:] for name in (f"free{size}", f"prices{size}")}
        np.savez(tmp_path / "s.npz", **(arrays | fewer))
        with pytest.raises(FaultError, match=complaint):
            played(tmp_path / "s.npz")


@pytest.mark.parametrize("name", ["rule.json", "steps.json", "picked.json", "orbit-rows.json"])
def test_every_field_is_checked_or_refused(name, tmp_path):
    for place, spoiled in mutations(json.loads((SAMPLES / name).read_text())):
        (tmp_path / name).write_text(json.dumps(spoiled))
        with pytest.raises(SynthError):
            print(place, played(tmp_path / name))


def test_random_rules_get_the_verdict_of_verify(tmp_path):
    rng = random.Random(3)
    verdicts = set()
    for _ in range(60):
        family = rng.choice(["sum", "gaps"])
        trick = {"deck": rng.randint(4, 8), "hand": 3, "guesses": rng.randint(1, 3)}
        trick |= rng.choice([{}, {"secret": 2}, {"hide": "ends"}, {"layout": "inline"}])
        classes = 9 if family == "gaps" else rng.randint(1, 6)
        rule = {"family": family, "places": rng.choices([1, 1, 2, 3, 3], k=classes)}
        if family == "sum" and "hide" not in trick and rng.random() < 0.4:
            trick |= {"hidden": 2, "rotations": 6}
            rule["then"] = [{"places": rng.choices([1, 2], k=2), "candidates": rng.randint(2, 5)}]
        document = {"format": "synth-strategy", "version": 1, "trick": trick, "rule": rule}
        (tmp_path / "r.json").write_text(json.dumps(document))
        verdict = verify_accepts(tmp_path / "r.json")
        assert referee_accepts(tmp_path / "r.json") == verdict, document
        verdicts.add((family, verdict))
    assert len(verdicts) == 4


def test_the_share_of_a_partial_table_in_layers(tmp_path):
    """Three groups of five have 125 hands, and the entry that is left out serves two sums of five."""
    arrays = dict(np.load(RECORDS / "hand3-deck16.npz"))
    header = json.loads(arrays["header"].tobytes()) | {"partial": True}
    assert arrays["layer2"][4, 0] == 2
    arrays |= {"header": as_header(header), "layer2": arrays["layer2"][:, 1:]}
    np.savez(tmp_path / "s.npz", **arrays)
    result = played(tmp_path / "s.npz")
    assert (result.served, result.hands, result.verdict) == (510, 560, "partial")


def test_face_down_rows_with_turns(cli):
    cli("solve --deck 7 --hand 2 --rotations 2 --face-down -o t.npz")
    for name in ("t.csv", "t.json"):
        cli(f"convert t.npz {name}")
        assert played(name, played("t.npz").about["trick"]).served == 21


def test_arrays_stored_by_columns_or_big_endian(tmp_path):
    for name in ("variant.npz", "layers.npz"):
        arrays = dict(np.load(SAMPLES / name))
        for key in arrays.keys() - {"header"}:
            arrays[key] = np.asfortranarray(arrays[key].astype(">i4"))
        np.savez(tmp_path / name, **arrays)
        assert played(tmp_path / name) == played(SAMPLES / name)


def test_pickles_bombs_and_giants_are_refused(tmp_path):
    path = tmp_path / "s.npz"
    arrays = dict(np.load(SAMPLES / "table.npz"))
    np.savez(path, **(arrays | {"codes": arrays["codes"].astype(object)}))
    with pytest.raises(SynthError, match="not an array of integers"):
        played(path)
    np.savez_compressed(path, **(arrays | {"places": np.zeros((1 << 22, 2), np.int8)}))
    with pytest.raises(TooLargeError, match="8,388,608 entries"):
        played(path)
    header = json.loads(arrays["header"].tobytes()) | {"trick": {"deck": 725, "hand": 6}}
    np.savez(path, **(arrays | {"header": as_header(header)}))
    with pytest.raises(SynthError, match="does not fit"):
        played(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("header.npy", b"")
    with pytest.raises(SynthError, match="compressed"):
        played(path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(",", ";", "headings"), ("hand,", "My table\nhand,", "headings"), (" ", "  ", "not numbers")],
)
def test_the_advice_on_a_csv_in_another_style_works(old, new, cause, cli):
    Path("t.csv").write_text((SAMPLES / "table.csv").read_text().replace(old, new))
    follow_advice(cli, {"deck": 8, "hand": 3}, cause, "")


@pytest.mark.parametrize(
    ("style", "cause"),
    [("--first-card 1", "run from 1"), ("--suits CD --ranks A..4", "cards are named")],
)
def test_the_advice_on_other_names_for_the_cards_works(style, cause, cli):
    cli(f"convert {shlex.quote(str(SAMPLES / 'table.npz'))} t.csv {style}")
    follow_advice(cli, {"deck": 8, "hand": 3}, cause, style)


def follow_advice(cli, options, cause, style):
    with pytest.raises(SynthError, match=cause) as refusal:
        played("t.csv", options)
    command = str(refusal.value).split("`")[1].removeprefix("synth ")
    assert cli(f"{command} --deck 8 --hand 3 {style}").status == 0
    assert played("table.json").served == 56


def test_the_record_of_a_game_is_checked_with_nothing_installed(cli):
    record = RECORDS / "pocket-hand5-not9.json"
    synth.checker("check.py", evidence=record)
    game = f"{RECORDS.parent / 'hard_games.py'}:Pocket"
    command = [sys.executable, "-I", "-S", "check.py", record, "--game", game]
    assert subprocess.run(command, capture_output=True, text=True).stdout.startswith("valid")


@pytest.mark.parametrize("name", SAMPLE_OF_KIND.values())
def test_each_kind_needs_only_its_own_modules(name, cli):
    synth.checker("check.py", evidence=SAMPLES / name)
    trick = ["--deck", "8", "--hand", "3"] if name.endswith(".csv") else []
    command = [sys.executable, "-I", "-S", "check.py", SAMPLES / name, *trick]
    assert subprocess.run(command, capture_output=True, text=True).stdout.startswith("valid")


def test_a_csv_needs_the_options_of_its_trick(cli):
    cli("solve --deck 4 --hand 2 --rotations 3 --secret 2 -o t.csv")
    for options, advice in (
        (None, "--deck"),
        ({"deck": 4, "hand": 2}, "--secret"),
        ({"deck": 4, "hand": 2, "secret": 2}, "--rotations"),
    ):
        with pytest.raises(SynthError, match=advice):
            played("t.csv", options)
    with pytest.raises(FaultError, match="missing"):
        played("t.csv", {"deck": 5, "hand": 2, "secret": 2, "rotations": 3})


@pytest.mark.parametrize("name", sorted(set(SAMPLE_OF_KIND.values())))
def test_long_work_is_announced_before_its_progress(name, monkeypatch, capsys):
    options = {"deck": 8, "hand": 3} if name.endswith(".csv") else {}
    # Berlekamp's steps are proved at once, so have them walked like any others.
    monkeypatch.setattr(
        "synth.check.core.tables.hiding_rules.candidates_at_most", lambda deck, *_: deck
    )
    played(SAMPLES / name, options)
    assert capsys.readouterr().err == ""
    slow_clock = count(step=60)
    monkeypatch.setattr(pacing, "monotonic", lambda: next(slow_clock))
    monkeypatch.setattr(Context, "tick", lambda *_: print("tick", file=sys.stderr))
    played(SAMPLES / name, options)
    lines = capsys.readouterr().err.splitlines()
    assert "should take about" in lines[0] and lines[-1] == "tick"
