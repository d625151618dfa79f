"""A sweep keeps its evidence, and verify holds every number to it."""

import json
import shutil
from pathlib import Path

import pytest
from forged_sweeps import forge, redigest
from places import ALL_SAMPLES

import synth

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
        ({"hide": "ends"}, {"lower": None}),
        ({"hide": "ends"}, {"tight": True}),
        ({"deck": 9}, {"displays": 73}),
        ({"deck": 9}, {"success_rate": 0.9}),
        ({"deck": 9}, {"largest_deck": 9}),
        ({"deck": 4}, {"bounds": []}),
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
    assert cli("verify out").status == (3 if pattern.startswith("cells") else 1)


def test_what_has_no_evidence_is_named(cli):
    grids = [{"command": "limit", "hide": "ends"}, {"command": "solve", "deck": 8}]
    synth.sweep({"hand": 3, "largest_table": 0, "grid": grids}, "out")
    result = cli("verify out --json")
    assert result.status == 3 and [name[:5] for name in result.json["without_evidence"]] == [
        "limit"
    ]
    shutil.copytree(ALL_SAMPLES / "v1" / "sweep", "old")
    assert cli("report old").status == 0 and "it has no evidence" in cli("verify old").out
    Path("result.json").write_text(json.dumps(synth.limit(3).to_json()))
    assert "no evidence" in cli("verify result.json").err


def test_an_honest_rewrite_passes(folder, cli):
    """So the forgeries fail for what they say, and not for how they were made."""
    reworded = ["By Hall's theorem deck 9 is impossible, as its 84 hands share 72 displays."]
    forge(folder, {"deck": 9}, explanation=reworded)
    assert cli("verify out").status == 0


@pytest.mark.parametrize("name", ["report.md", "report.tex", "report.html", "served.svg"])
def test_a_forged_report_is_named(name, folder, cli):
    path = folder / name
    path.write_bytes(path.read_bytes().replace(b"8", b"9", 1))
    redigest(folder)
    outcome = cli("verify out")
    assert outcome.status == 3 and f"{name}: it is not what the records give" in outcome.out


def test_a_report_in_another_layout_verifies(folder, cli):
    assert cli("report out --rows hand --columns hidden").status == 0
    assert cli("verify out").status == 0


def test_files_that_the_index_leaves_out_are_checked_too(folder, cli):
    (folder / "evidence" / "limit.json").write_text("{}")
    assert "evidence/limit.json: no cell names it" in cli("verify out").out
    (folder / "evidence" / "limit.json").unlink()
    forge(folder, {"deck": 9}, served=73)
    synth.sweep({"command": "count", "deck": 4, "hand": 3}, folder)
    assert cli("verify out").status == 1


def test_a_game_that_raises_is_not_rechecked(cli):
    Path("bad.py").write_text(
        "from synth.rules.games.coins import Coins\n"
        "class Bad(Coins):\n"
        "    def moves(self, situation):\n"
        "        return super().moves(situation) if self.n == 2 else 1 / 0\n"
    )
    Path("s.toml").write_text('command = "prove"\ngame = "bad.py:Bad"\nn = [2, 4]')
    assert cli("sweep s.toml -o out").status == 3
    outcome = cli("verify out --game bad.py:Bad")
    assert outcome.status == 3 and "Rechecked 1 of 2" in outcome.out
    assert "it crashed" in outcome.out and "ZeroDivisionError" in outcome.out
