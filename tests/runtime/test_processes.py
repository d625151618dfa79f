"""What only a real process shows: signals, pipes and what gets imported."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from subprocesses import SYNTH, interrupt, wait_for

from synth.runtime import machine


@pytest.mark.parametrize("search", ["--deck 124 --hand 5", "--deck 40 --hand 5 --engine cpsat"])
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


def test_a_solver_does_not_outlive_a_killed_parent():
    process = subprocess.Popen([*SYNTH, "solve", "--deck", "124", "--hand", "5"])
    children = wait_for(
        lambda: (
            psutil.Process(process.pid).children()[1:] and psutil.Process(process.pid).children()
        )
    )
    process.kill()
    process.wait()
    assert wait_for(lambda: all(map(has_ended, children)))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_closed_standard_output_leaves_the_verdict():
    ran = subprocess.run(
        ["sh", "-c", '"$@" >&-', "sh", *SYNTH, "prove", "--deck=8", "--hand=3"],
        stderr=subprocess.PIPE,
    )
    assert (ran.returncode, ran.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("own", "files"),
    [
        (
            "0::/a/b",
            {
                "a/cpu.max": "50000 100000",
                "a/b/cpu.max": "max 100000",
                "a/memory.max": "1000",
                "a/memory.stat": "anon 100",
            },
        ),
        (
            "4:memory:/a\n3:cpu,cpuacct:/a",
            {
                "cpu,cpuacct/cpu.cfs_quota_us": "100",
                "cpu,cpuacct/cpu.cfs_period_us": "100",
                "memory/a/memory.limit_in_bytes": "900",
            },
        ),
    ],
)
def test_limits_of_control_groups(own, files, tmp_path, monkeypatch):
    for name, text in {"own": own, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(machine, "GROUPS", tmp_path)
    assert (machine.cores(), machine.free_memory()) == (1, 900)


def test_a_kernel_is_compiled_again_when_its_callee_changes(tmp_path):
    shutil.copy(Path(machine.__file__).with_name("jit.py"), tmp_path)
    (tmp_path / "caller.py").write_text(
        "from jit import kernel\nfrom callee import f\n@kernel\ndef g(): return f()"
    )
    for value in ("1", "22"):
        (tmp_path / "callee.py").write_text(
            f"from jit import inner\n@inner\ndef f(): return {value}"
        )
        printed = subprocess.check_output(
            [sys.executable, "-c", "import caller; print(caller.g())"], cwd=tmp_path
        )
        assert printed.split() == [value.encode()]
