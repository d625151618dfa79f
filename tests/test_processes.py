"""What only a real process shows: signals, pipes and what gets imported."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

SYNTH = [sys.executable, "-m", "synth"]


def wait_for(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("it never happened")


def interrupt(process):
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 130 and b"Traceback" not in errors


@pytest.mark.parametrize("search", ["--deck 124 --hand 5", "--deck 27 --hand 4 --engine sat"])
def test_ctrl_c_leaves_no_child(search, tmp_path):
    command = [*SYNTH, "solve", *search.split(), "-o", "s.npz"]
    process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE)
    children = wait_for(psutil.Process(process.pid).children)
    time.sleep(0.5)
    interrupt(process)
    assert not any(child.is_running() for child in children) and not list(tmp_path.iterdir())


def test_ctrl_c_while_writing_keeps_the_old_file(tmp_path):
    (tmp_path / "s.json").write_text("old")
    command = [*SYNTH, "solve", "--deck", "52", "--hand", "5", "-o", "s.json"]
    process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE)
    wait_for(lambda: list(tmp_path.glob(".*.part")))
    interrupt(process)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("s.json", "old")]


@pytest.mark.parametrize("command", ["--help", "prove --deck 9 --hand 3", "limit --hand 5"])
def test_proofs_load_nothing_heavy(command):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", *SYNTH[1:], *command.split()],
        capture_output=True,
        text=True,
    )
    loaded = {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}
    assert "click" in loaded and not loaded & {"numpy", "numba", "ortools", "pysat"}
