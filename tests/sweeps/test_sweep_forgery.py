"""A forger changes each part of a sweep in turn, and recomputes every digest."""

import copy
import csv
import json
import shutil
from pathlib import Path

import card_games
import pytest
from forged_sweeps import record_of, redigest, reseal
from hypothesis import given
from hypothesis import strategies as st
from networkx import DiGraph, maximum_flow_value

import synth
from synth.check.core.main import main
from synth.check.core.sweeps.records import seal_of
from synth.check.core.upgrade import size_of_matching
from synth.errors import SynthError
from synth.files.disk import digest_of
from synth.files.sweep_folder import read_records, record_path
from synth.files.sweep_records import Cell
from synth.rules.guard.loading import game_class

KINDS = {
    "limit": {"command": "limit", "hand": 3},
    "limit by a table": {"command": "limit", "hand": 3, "hide": "ends"},
    "limit of a game": {
        "command": "limit",
        "game": "intruder",
        "deck": "3..4",
        "hand": 4,
        "given": 2,
    },
    "flow": {"command": "prove", "deck": 8, "hand": 3},
    "violator": {"command": "prove", "deck": 9, "hand": 3},
    "violator of sets": {"command": "solve", "deck": 9, "hand": 3, "hide": "ends"},
    "face down": {"command": "prove", "deck": 5, "hand": 2, "face_down": True},
    "heckled": {"command": "solve", "deck": 4, "hand": 3, "swaps": 1},
    "cyclic": {"command": "solve", "deck": 5, "hand": 3, "symmetry": "cyclic"},
    "balanced": {"command": "solve", "deck": 5, "hand": 3, "balanced": True},
    "game": {"command": "prove", "game": "coins", "n": 2},
    "refuted game": {"command": "solve", "game": "coins", "n": 3},
    "classes": {"command": "prove", "game": "flips", "n": 5, "secrets": 5, "most": 1},
    "blocks": {"command": "prove", "game": "liar", "n": 6, "m": 9},
    "flow of cards": {"command": "prove", "game": "added", "deck": 900, "k": 2},
    "violator of cards": {"command": "prove", "game": "added", "deck": 3, "k": 2},
    "count": {"command": "count", "deck": 3, "hand": 2},
    "count of none": {"command": "count", "deck": 4, "hand": 2},
    "no trick": {"command": "prove", "deck": 2, "hand": 3},
}
AMOUNTS = {"seconds", "wall_seconds", "peak_mib", "time_limit"}
LABELS = {"versions", "engine"}
PROSE = {"explanation", "reason"}
"""Nothing vouches for these, and no report prints them. They must only stay text."""
NOTES = {*PROSE, *AMOUNTS, "versions", "trusted"} - {"time_limit"}
SWAPS = {"possible": "impossible", "impossible": "possible"}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return synth.sweep({"grid": list(KINDS.values())}, tmp_path_factory.mktemp("kinds")).output


@pytest.fixture
def folder(made, tmp_path):
    return Path(shutil.copytree(made, tmp_path / "out"))


def passes(path, game=None):
    """Both commands must give the same answer."""
    try:
        status = synth.verify(path, game).exit_status
    except SynthError:
        status = 2
    rules = ["--game", f"{card_games.__file__}:{game.__name__}"] if game else []
    assert main([str(path), *rules]) == status
    return status == 0


def lies_for(value, path):
    """Yield false values to put in the place of this one."""
    if PROSE.intersection(path):
        yield {"max_deck": 999}
    elif isinstance(value, dict):
        yield value | {"largest_deck": 999}
        for key in value:
            # To omit a note, an empty list of files, or all that a proof is printed from, is no lie.
            if not NOTES.intersection([*path, key]) and value[key] != {} and key != "argument":
                yield {other: item for other, item in value.items() if other != key}
    elif isinstance(value, list):
        yield [*value, "999 cards"]
        if value:
            yield value[1:]
    elif AMOUNTS.intersection(path) or LABELS.intersection(path):
        yield from ("999 cards", "impossible")
    elif isinstance(value, bool):
        yield from (not value, int(value), None)
    elif path[-2:] == ("provenance", "seed") or (path[-1] == "version" and "results" in path):
        yield 999
    elif isinstance(value, int | float):
        yield from (value + 1, None)
    elif value is None:
        yield 999
    else:
        yield from (SWAPS.get(value, value + "9"), None)


def forgeries(value, path=()):
    """Yield the path of each change, with the whole value after it."""
    for lie in lies_for(value, path):
        yield path, lie
    keys = range(len(value)) if isinstance(value, list) else ()
    for key in value if isinstance(value, dict) else keys:
        for place, forged in forgeries(value[key], (*path, key)):
            whole = copy.deepcopy(value)
            whole[key] = forged
            yield place, whole


def test_every_kind_of_cell_verifies(folder):
    result = synth.verify(folder)
    assert result.valid, (result.counterexample, result.trusted)


@pytest.mark.parametrize("kind", KINDS)
def test_no_change_to_a_record_passes(kind, folder):
    record = read_records(folder)[list(KINDS).index(kind)]
    assert changes_that_pass(record, folder) == []


@pytest.mark.parametrize(
    ("name", "cell", "keys"),
    [
        ("Ends", {"command": "limit", "hand": 3}, {"lower", "upper"}),
        ("MissingSuit", {"command": "limit", "seats": 2}, {"unbounded"}),
        ("MissingSuit", {"command": "prove", "seats": 2, "deck": 50}, {"commuting"}),
        ("Ends", {"command": "solve", "hand": 3, "deck": 4}, {"table"}),
        ("Ends", {"command": "solve", "hand": 3, "deck": 4, "largest_table": 0}, {"orbits"}),
        ("Kept", {"command": "prove", "deck": 4}, {"claim"}),
    ],
)
def test_no_change_to_the_record_of_a_card_game_passes(name, cell, keys, tmp_path):
    spec = {"game": f"{card_games.__file__}:{name}", **cell}
    (record,) = read_records(synth.sweep(spec, tmp_path).output)
    assert keys <= json.loads((tmp_path / record.certificate).read_text()).keys()
    assert changes_that_pass(record, tmp_path, game_class(spec["game"])) == []


def changes_that_pass(record, folder, game=None):
    path = record_path(folder, record.run.name)
    assert passes(path, game), synth.verify(path, game)
    passed = []
    for place, lie in forgeries(record.document):
        forged = copy.deepcopy(lie)
        if "digest" in forged.get("cell", {}) and place != ("cell", "digest"):
            forged["cell"]["digest"] = seal_of(forged)
        path.write_text(json.dumps(forged))
        if passes(path, game):
            passed.append(place)
    return passed


def under_other_options(folder, chosen, **options):
    """Give a record other options, with the name and the files that go with them."""
    record = record_of(folder, chosen)
    options = record.cell.options | options
    old = record.run.name
    new = Cell(record.cell.command, options, None).name
    for path in folder.glob(f"evidence/{old}*"):
        content = path.read_bytes().replace(old.encode(), new.encode())
        path.with_name(path.name.replace(old, new)).write_bytes(content)
    names = [name.replace(old, new) for name in record.run.evidence]
    evidence = {name: digest_of(folder / name) for name in names}
    record.document["cell"] |= {"name": new, "options": options, "evidence": evidence}
    return record.document, record_path(folder, new)


@pytest.mark.parametrize(
    ("chosen", "options", "changes", "fault"),
    [
        ({"verdict": "possible", "set": {"n": 2}}, {"set": {"n": 3}}, {}, "something else"),
        (
            {"verdict": "possible", "set": {"n": 2}},
            {"set": {"n": 3}},
            {"game": {"name": "coins", "set": {"n": 3}}},
            "something else",
        ),
        ({"deck": 8}, {"deck": 9}, {"trick": {"deck": 9, "hand": 3}}, "something else"),
        (
            {"max_deck": 8},
            {"hide": "ends"},
            {"trick": {"hand": 3, "hide": "ends"}},
            "something else",
        ),
        ({"balanced": True}, {"symmetry": "cyclic"}, {"rows": 2}, "not symmetric"),
        ({"swaps": 1}, {"engine": "999 cards"}, {}, "no such value"),
    ],
)
def test_evidence_does_not_serve_other_options(chosen, options, changes, fault, folder):
    document, path = under_other_options(folder, chosen, **options)
    reseal(folder, document | changes)
    assert fault in synth.verify(path).counterexample["message"]


def forged_tables(heads, rows):
    """Yield each table in which one entry, one row or one column is wrong."""
    for down, row in enumerate(rows):
        for across, value in enumerate(row):
            lie = value + 1 if type(value) in (int, float) else f"{value or ''}9"
            yield heads, [*rows[:down], [*row[:across], lie, *row[across + 1 :]], *rows[down + 1 :]]
    yield heads, rows[1:]
    yield heads, [*rows, rows[0]]
    yield heads[1:], [row[1:] for row in rows]
    yield [*heads, "largest"], [[*row, 9] for row in rows]
    yield [heads[1], heads[0], *heads[2:]], rows


def test_no_change_to_a_table_passes(tmp_path):
    synth.sweep({"grid": [KINDS["limit"], KINDS["violator"]]}, tmp_path)

    def passes_with_json(heads, rows):
        named = [dict(zip(heads, row, strict=True)) for row in rows]
        (tmp_path / "results.json").write_text(json.dumps(named))
        redigest(tmp_path)
        return passes(tmp_path)

    def passes_with_csv(heads, rows):
        with (tmp_path / "results.csv").open("w", newline="") as file:
            csv.writer(file).writerows([heads, *rows])
        redigest(tmp_path)
        return passes(tmp_path)

    named = json.loads((tmp_path / "results.json").read_text())
    heads, *texts = csv.reader((tmp_path / "results.csv").read_text().splitlines())
    values = [list(row.values()) for row in named]
    for passes_with, rows in ((passes_with_json, values), (passes_with_csv, texts)):
        assert [table for table in forged_tables(heads, rows) if passes_with(*table)] == []
        assert passes_with(heads, rows)


@given(
    st.lists(st.sets(st.integers(0, 4)), min_size=1, max_size=12),
    st.lists(st.integers(0, 3), min_size=5, max_size=5),
)
def test_the_checkers_matching_is_the_largest(reach, room):
    graph = DiGraph()
    for source, sinks in enumerate(reach):
        graph.add_edge("start", ("source", source), capacity=1)
        graph.add_edges_from((("source", source), sink) for sink in sinks)
    for sink, amount in enumerate(room):
        graph.add_edge(sink, "end", capacity=amount)
    found = size_of_matching(dict(enumerate(reach)), dict(enumerate(room)), lambda *_: None)
    assert found == maximum_flow_value(graph, "start", "end")
