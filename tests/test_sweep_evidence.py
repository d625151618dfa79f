"""A sweep keeps its evidence, and verify holds every number to it."""

import json
import shutil
from pathlib import Path

import pytest

import synth
from synth.files.sweeps import read_sweep, write_record, write_tables

SPEC = {
    "command": "limit",
    "grid": [
        {"hand": [2, 3], "hidden": 2},
        {"hand": 3, "hide": "ends"},
        {"command": "solve", "deck": range(8, 10), "hand": 3},
        {"command": "count", "deck": 4, "hand": 3},
        {"game": "coins", "n": "2..3"},
    ],
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    result = synth.sweep(SPEC, tmp_path_factory.mktemp("sweep"))
    synth.report(result.output)
    return result


@pytest.fixture
def folder(made, cli):
    return Path(shutil.copytree(made.output, "out"))


def forge(folder, chosen, **changes):
    """As a careful forger would: with new digests, and the tables made again."""
    records = read_sweep(folder).records
    record = next(r for r in records if chosen.items() <= (r | r["cell"]["options"]).items())
    record |= changes
    write_record(folder, record)
    write_tables(folder, records)


def test_the_folder_and_each_cell_verify(folder, made, cli):
    assert cli("verify out --json").json["without_evidence"] == [] and cli("verify out").status == 0
    assert {cli("verify", cell).status for cell in folder.glob("cells/*")} == {0}
    page = (folder / "report.html").read_text()
    assert all(
        f'href="evidence/{f.name}"' in page
        for f in folder.glob("evidence/*.json")
        if f.name.count(".") == 1
    )
    assert "left open" not in page and not (folder / "engines.png").exists()
    assert cli("report out --format csv --rows hidden,hide").out.splitlines()[1:] == [
        "2,none,,4",
        "1,ends,,7",
    ]
    frame = made.to_pandas()
    assert frame[frame.game.isna()][["layout", "hide", "hidden"]].notna().all().all()


@pytest.mark.parametrize(
    ("chosen", "changes"),
    [
        ({"hide": "ends"}, {"lower": 8, "upper": 8, "max_deck": 8}),
        ({"hide": "ends"}, {"max_deck": 8}),
        ({"hide": "ends"}, {"trick": {"hand": 3}}),
        ({"deck": 9}, {"verdict": "possible"}),
        ({"deck": 9}, {"served": 73}),
        ({"deck": 8}, {"hands": 57}),
        ({"deck": 4}, {"count": 877}),
        ({"game": "coins"}, {"possible": [2, 3], "impossible": []}),
    ],
    ids=str,
)
def test_a_forged_number_fails(chosen, changes, folder, cli):
    forge(folder, chosen, **changes)
    assert cli("verify out").status == 1


@pytest.mark.parametrize(
    "pattern",
    ["cells/solve*", "evidence/*.npz", "evidence/limit-hand3*.json", "results.csv", "report.md"],
)
def test_a_changed_or_lost_file_fails(pattern, folder, cli):
    path = min(folder.glob(pattern))
    path.write_bytes(path.read_bytes().replace(b"3", b"4", 1))
    assert cli("verify out").status == 1
    path.unlink()
    assert cli("verify out").status == 1


def test_what_has_no_evidence_is_named(cli):
    grids = [{"command": "limit", "hide": "ends"}, {"command": "solve", "deck": 8}]
    synth.sweep({"hand": 3, "largest_table": 0, "grid": grids}, "out")
    result = cli("verify out --json")
    assert result.status == 3 and [name[:5] for name in result.json["without_evidence"]] == [
        "limit"
    ]
    shutil.copytree(Path(__file__).parent / "samples" / "v1" / "sweep", "old")
    assert cli("report old").status == 0 and "it has no evidence" in cli("verify old").out
    Path("result.json").write_text(json.dumps(synth.limit(3).to_json()))
    assert "no evidence" in cli("verify result.json").err
