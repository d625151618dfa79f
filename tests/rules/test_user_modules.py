"""A user's code is a file together with the modules beside it, and each is kept apart."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from games_with_modules import PILE, ROW, SWEEP, WAYS, limits, write_games

import synth


def check(*arguments):
    command = [sys.executable, "-I", "-S", "check.py", ".", *arguments]
    return subprocess.run(command, cwd="out", capture_output=True, text=True)


@pytest.mark.parametrize("way", WAYS)
def test_two_games_with_modules_of_one_name_stay_apart(way, cli, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write_games(way)
    games = [synth.load_game(f"{folder}/game.py:G") for folder in "ab"]
    assert [synth.limit(game).max_deck for game in games] == [27, 7]
    assert "rules" not in sys.modules


def test_a_package_may_import_its_own_parts(cli):
    write_games("package")
    Path("a/lib/__init__.py").write_text("from . import rules")
    Path("a/lib/rules.py").write_text("from .deep.inner import *")
    Path("a/lib/deep").mkdir()
    Path("a/lib/deep/inner.py").write_text(PILE)
    assert synth.limit("a/game.py:G").max_deck == 7


@pytest.mark.parametrize("way", ["import", "within a rule", "package"])
def test_a_sweep_records_copies_and_rechecks_the_modules(way, cli):
    module = write_games(way)
    synth.sweep(SWEEP, "out")
    synth.report("out")
    assert limits() == [27, 7]
    copies = {path.relative_to("out/games").as_posix() for path in Path("out/games").rglob("*.py")}
    assert copies == {f"{folder}/{name}" for folder in "ab" for name in ("game.py", module)}
    assert check("--games", "games").returncode == 0
    assert cli("verify out --games out/games").status == 0
    assert cli("verify out --game a/game.py:G --game b/game.py:G").status == 0

    Path("a", module).write_text(PILE + "  # Edited.")
    assert synth.sweep(SWEEP, "out").ran == 1
    synth.report("out")
    assert limits() == [7, 7]
    assert ROW in [path.read_text() for path in Path("out/games").rglob("*.py")]
    assert check("--games", "games").returncode == 0
    assert cli("verify out --games out/games").status == 0
    assert synth.sweep(SWEEP, "out").ran == 0


def test_a_module_that_differs_from_the_one_that_ran_is_named(cli):
    write_games()
    synth.sweep(SWEEP | {"grid": {"game": "a/game.py:G"}}, "out")
    synth.report("out")
    Path("out/games/a/rules.py").write_text(ROW + "  # Edited.")
    outcome = check("--games", "games")
    assert outcome.returncode == 3 and "very files" in outcome.stdout
    assert cli("verify out --games out/games").status == 3


STRATEGY = """
import rules
class S:
    def encode(self, hand): return [hand[0] if hand[1] == hand[0] + 1 else hand[1]]
    def decode(self, show): return (show[0] + rules.STEP) % 3
"""


def test_two_strategies_with_modules_of_one_name_stay_apart(cli):
    for folder, step in (("a", 1), ("b", 2)):
        Path(folder).mkdir()
        Path(folder, "s.py").write_text(STRATEGY)
        Path(folder, "rules.py").write_text(f"STEP = {step}")
    rows = cli("compare a/s.py:S b/s.py:S --deck 3 --hand 2 --json").json["strategies"]
    assert [row["valid"] for row in rows] == [True, False]

    spec = {"command": "compare", "deck": 3, "hand": 2, "strategies": ["a/s.py:S"]}
    synth.sweep(spec, "out")
    Path("a/rules.py").write_text("STEP = 2")
    assert synth.sweep(spec, "out").ran == 1
    assert json.loads(Path("out/results.json").read_text())[0]["strategies"][0]["valid"] is False


def test_a_single_file_is_verified_from_a_folder_of_games(cli):
    write_games()
    cli("limit --game a/game.py:G -o limit.json")
    assert cli("verify limit.json --games a").status == 0
    assert cli("verify limit.json --games b").status == 1
    assert "given twice" in cli("limit --game a/game.py:G --game b/game.py:G").err
