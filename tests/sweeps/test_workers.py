"""Cells share their workers, but nothing that a user's code does may reach another cell."""

import subprocess
import sys
import time
from pathlib import Path

import psutil

import synth
from synth.files.sweep_folder import read_records

MEDDLER = """
import builtins, os, pathlib, time
import synth

class Meddler(synth.Game):
    def __init__(self, n=1):
        self.n = n

    def situations(self):
        if getattr(builtins, "seen", self.n) != self.n:
            raise RuntimeError("another cell ran here")
        builtins.seen = self.n
        if self.n == 3:
            os._exit(1)
        if self.n == 99:
            pathlib.Path("pid").write_text(str(os.getpid()))
            time.sleep(600)
        return range(self.n)

    def moves(self, situation):
        return [situation]

    def answers(self, situation, sight):
        return [situation]
"""


def test_a_game_that_meddles_or_dies_harms_no_other_cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("meddler.py").write_text(MEDDLER)
    grids = [{"game": "meddler.py:Meddler", "n": "1..5"}, {"deck": 8, "hand": 3}]
    synth.sweep({"command": "prove", "grid": grids}, "out", jobs=1)
    statuses = [record.run.status for record in read_records(Path("out"))]
    assert statuses == ["done", "done", "crashed", "done", "done", "done"]


def test_a_killed_sweep_leaves_no_game_running(tmp_path):
    (tmp_path / "meddler.py").write_text(MEDDLER)
    (tmp_path / "s.toml").write_text(
        'command = "prove"\n[grid]\ngame = "meddler.py:Meddler"\nn = 99'
    )
    note = tmp_path / "pid"
    command = [sys.executable, "-m", "synth", "sweep", "s.toml", "-o", "out"]
    with subprocess.Popen(command, cwd=tmp_path) as sweep:
        while not (note.exists() and note.read_text()):
            assert sweep.poll() is None
            time.sleep(0.05)
        game = psutil.Process(int(note.read_text()))
        sweep.kill()
    _, alive = psutil.wait_procs([game], timeout=10)
    assert not alive or game.status() == psutil.STATUS_ZOMBIE


def test_a_cells_memory_is_not_that_of_an_earlier_cell(tmp_path):
    grids = [{"deck": 30, "hand": 5, "engine": "ortools"}, {"deck": 4, "hand": 3}]
    synth.sweep({"command": "solve", "grid": grids}, tmp_path, jobs=1)
    large, small = (record.run.peak_mib for record in read_records(tmp_path))
    assert large is None or small < large
