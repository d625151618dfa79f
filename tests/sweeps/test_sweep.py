"""sweep and report."""

import csv
import json
import subprocess
import sys
from math import comb
from pathlib import Path

import distributed
import pandas
import psutil
import pytest
from games_with_modules import SWEEP, limits, write_games
from schemas import validate
from subprocesses import SYNTH, interrupt, wait_for

import synth

LIMITS = 'command = "limit"\n[grid]\nhand = "3..5"\ncopies = [1, 2]\n'


def finished(folder):
    return {path.name: path.stat().st_mtime_ns for path in Path(folder).glob("cells/*.json")}


def test_results_read_as_they_are_and_report(cli):
    Path("s.toml").write_text(f'title = "<script>_1 & $x"\n{LIMITS}', "utf-16")
    assert cli("sweep s.toml -o out --report").status == 0
    for frame in (pandas.read_json("out/results.json"), pandas.read_csv("out/results.csv")):
        assert frame[frame.copies == 2].max_deck.tolist() == [4, 18, 110]
    page, markdown, latex = (
        Path(f"out/report.{kind}").read_text() for kind in ("html", "md", "tex")
    )
    assert "larger than the construction in OEIS A372264" in page and 'src="data:' in page
    assert "<script>" not in page + markdown and r"\_1 \& \$x" in latex
    assert [path.name for path in Path("out").glob("*.png")] == ["limits.png"]


@pytest.mark.parametrize("stop", [interrupt, subprocess.Popen.kill], ids=["ctrl-c", "kill"])
def test_resumes_without_repeating_a_cell(stop, cli):
    Path("s.toml").write_text(LIMITS)
    process = subprocess.Popen(
        [*SYNTH, "sweep", "s.toml", "-o", "out", "--jobs", "1"], stderr=subprocess.PIPE
    )
    wait_for(lambda: finished("out"))
    stop(process)
    process.wait()
    before = finished("out")
    assert cli("sweep s.toml -o out --json").json["ran"] == 6 - len(before) > 0
    assert finished("out").items() > before.items()


def test_a_larger_time_limit_retries_only_the_unknown(cli):
    spec = (
        'command = "solve"\ntime_limit = {}\nengine = "networkx"\nhand = 3\n[grid]\ndeck = [2, 8]\n'
    )
    outcomes = []
    for seconds in (0.001, 0.001, 60):
        Path("s.toml").write_text(spec.format(seconds))
        result = cli("sweep s.toml -o out --json").json
        outcomes.append(
            (result["ran"], [status for status, count in result["statuses"].items() if count])
        )
    assert outcomes == [
        (2, ["unknown", "refused"]),
        (0, ["unknown", "refused"]),
        (1, ["done", "refused"]),
    ]


def test_a_crash_is_recorded_and_text_stays_text(cli):
    Path("dies.py").write_text("import os\nos._exit(9)\n")
    Path("s.toml").write_text(
        'command = "compare"\ndeck = 6\nhand = 3\nstrategies = [["dies.py:x"], ["gap"], ["=1"]]'
    )
    assert cli("sweep s.toml -o out --report").status == 3
    assert "it crashed" in cli("verify out").out
    with Path("out/results.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["status"] for row in rows] == ["crashed", "done", "refused"]
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (LIMITS.replace("copies", "copeis"), "did you mean 'copies'"),
        (LIMITS.replace("grid", "gird"), "did you mean 'grid'"),
        (LIMITS + 'layout = "circel"', "did you mean 'circle'"),
        (LIMITS + "deck = 9", "limit does not take deck"),
        (LIMITS + "hidden = 1.5", "whole number"),
        (LIMITS + 'secret = "1..9999"\nrotations = "1..9999"', "too large"),
        (LIMITS + "hidden = [", "s.toml"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(spec, cause, cli):
    Path("s.toml").write_text(spec)
    outcome = cli("sweep s.toml -o out")
    assert outcome.status == 2 and cause in outcome.err and not Path("out").exists()


@pytest.fixture
def cluster(tmp_path_factory):
    """A real scheduler and two workers on loopback, in a folder that the sweep does not share."""
    folder, processes = tmp_path_factory.mktemp("cluster"), []

    def start(words):
        command = [
            sys.executable,
            "-m",
            "dask",
            *words.split(),
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start("scheduler --port 0")
        for _ in range(2):
            start("worker --nthreads 1 --no-nanny")
        wait_for(
            lambda: (
                (folder / "scheduler.json").exists()
                and (folder / "scheduler.json").read_text().endswith("}")
            )
        )
        address = json.loads((folder / "scheduler.json").read_text())["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize("way", ["import", "within a rule", "package"])
def test_dask_workers_are_sent_the_modules_that_a_game_loads(way, cluster, cli):
    address, _ = cluster
    write_games(way)
    synth.sweep(SWEEP, "out", scheduler=address)
    assert limits() == [27, 7]
    assert cli("verify out --games out/games").status == 0


def test_a_cluster_with_no_worker_is_named(cli):
    class HeardError(Exception):
        pass

    def progress(doing, *_):
        raise HeardError(doing)

    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as empty:
        address = empty.scheduler_address
        with pytest.raises(HeardError, match=f"waiting for a worker .* at {address}"):
            synth.sweep(
                {"command": "limit", "hand": 3}, "out", scheduler=address, progress=progress
            )


def test_dask_survives_losing_a_worker(cluster, cli):
    address, workers = cluster
    cli("solve --deck 8 --hand 3 -o mine.npz")
    Path("s.toml").write_text(
        'command = "compare"\nstrategies = ["mine.npz", "berlekamp"]\ndeck = 8\nhand = 3\nseeds = "0..7"'
    )
    killed = []

    def kill_a_busy_worker(doing, done, total):
        if done and not killed and psutil.Process(workers[0].pid).children():
            workers[0].kill()
            killed.append(done)

    result = synth.sweep("s.toml", "out", scheduler=address, progress=kill_a_busy_worker)
    assert killed[0] < 8 and result.statuses["done"] == 8
    rows = json.loads(Path("out/results.json").read_text())
    assert all(strategy["valid"] for row in rows for strategy in row["strategies"])


def test_ctrl_c_ends_the_cells_on_the_workers(cluster, cli):
    address, workers = cluster
    Path("s.toml").write_text(
        'command = "solve"\ndeck = 99\nhand = 4\nface_down = true\ntime_limit = 600'
    )

    def busy():
        return [child for worker in workers for child in psutil.Process(worker.pid).children()]

    def interrupt_once_busy(*_):
        if busy():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        synth.sweep("s.toml", "out", scheduler=address, progress=interrupt_once_busy)
    assert wait_for(lambda: not busy())


def test_refused_cells_big_numbers_and_any_script(cli):
    Path("s.toml").write_text('title = "手品"\ncommand = "prove"\nhand = 7\ndeck = [3, 5046]')
    cli("sweep s.toml -o out --report")
    for cell in Path("out/cells").iterdir():
        validate(json.loads(cell.read_text()))
    assert f",{comb(5046, 7)}," in Path("out/results.csv").read_text()
    assert r"\synthchar{624B}{手}" in Path("out/report.tex").read_text()


NAMESAKES = """
from synth.rules.games.coins import Coins

class Namesakes(Coins):
    def __init__(this, hand, output, game, self, seed=0, start=0, progress=0):
        super().__init__(hand + output + game + self + seed + start + progress)
"""


def test_a_setting_may_have_any_name(cli):
    printed = cli("limit --game intruder --set deck=5..7 --set hand=4 --set given=2 --json").json
    called = synth.limit("intruder", deck=range(5, 8), hand=4, given=2)
    assert called.possible == printed["possible"] and called.impossible == printed["impossible"]
    assert synth.limit(hand=3).max_deck == 8
    assert synth.limit(hand="coins", n=[2, 3], seed=5).seed == 5

    Path("names.py").write_text(NAMESAKES)
    ones = dict.fromkeys(["hand", "output", "game", "self", "start", "progress"], 1)
    assert synth.limit("names.py:Namesakes", set=ones | {"seed": [-3, -2]}).possible == [-2]
    with pytest.raises(synth.SynthError, match=r"Give the game's as set=\{'seed'"):
        synth.limit("names.py:Namesakes", seed=[-3, -2], set=ones)
    grid = {"game": "names.py:Namesakes", "set": {"seed": 1, **ones, "hand": [-3, -2]}}
    rows = synth.sweep({"command": "prove", "grid": grid}, "out").to_pandas()
    assert rows.verdict.tolist() == ["impossible", "possible"]
    grid["set"] |= {"seed": -2, "hand": "0..1"}
    rows = synth.sweep({"command": "limit", "grid": grid}, "out").to_pandas()
    assert rows.possible.tolist() == [[1]]
