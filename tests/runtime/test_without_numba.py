"""Numba has no build for some machines. There, a command gives its answer or says what it lacks."""

import os
import subprocess
import sys

import numpy as np
import pytest
from places import ROOT

ORBITS = ROOT / "tests" / "samples" / "v1" / "orbits.npz"


@pytest.fixture
def without_numba(tmp_path):
    """Run a command in a process that cannot import Numba, and whose children cannot either."""
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['numba'] = None")
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}

    def call(words, *more):
        command = [sys.executable, "-m", "synth", *words.split(), *more]
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert "Traceback" not in ran.stderr
        return ran

    return call


def test_a_table_of_orbits_is_checked(without_numba):
    assert without_numba("verify", ORBITS).returncode == 0


def test_an_overdrawn_table_of_orbits_is_rejected_as_with_numba(without_numba, cli):
    """One orbit of pairs is made so cheap that more guesses are bought from it than it has."""
    with np.load(ORBITS) as file:
        arrays = dict(file)
    arrays["prices2"] = np.array([0, 60000, 60000, 60000, 60000], np.uint16)
    np.savez("spoiled.npz", **arrays)
    plain = without_numba("verify spoiled.npz")
    assert plain.returncode == 1 and "guesses" in plain.stdout
    assert plain.stdout == cli("verify spoiled.npz").out


def test_a_large_table_of_orbits_is_refused_with_its_size(without_numba):
    ran = without_numba("verify", ROOT / "experiments" / "records" / "hand6-deck4835.npz")
    assert ran.returncode == 2
    assert "without Numba" in ran.stderr and "173,491,044" in ran.stderr


@pytest.mark.parametrize(
    "command",
    [
        "solve --deck 8 --hand 3 --engine native",
        "solve --deck 52 --hand 4 --face-down",
        "solve --deck 300 --hand 5 --face-down",
        "limit --hand 5 --face-down --time-limit 2",
    ],
)
def test_a_search_that_needs_numba_says_so(command, without_numba):
    ran = without_numba(command)
    assert ran.returncode == 2 and "needs Numba" in ran.stderr


def test_a_matching_is_found_by_another_engine(without_numba):
    ran = without_numba("solve --deck 33 --hand 5")
    assert ran.returncode == 0 and "ortools" in ran.stdout
