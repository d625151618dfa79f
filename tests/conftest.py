import io
import json
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from synth.cli.main import run
from synth.runtime.watch import Watch

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
# Hypothesis also draws the constants of whichever modules are loaded. Its examples would then change
# with any edit of the source, and with the tests that happened to run before.
providers._get_local_constants = lambda: providers._local_constants


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(words, *more, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        status = run([*words.split(), *map(str, more)])
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture
def in_process(monkeypatch):
    """Run the solvers of the general methods in this process."""
    for module in ("general.by_solver", "general.race"):
        monkeypatch.setattr(
            f"synth.search.{module}.in_child", lambda work, given, _: work(*given, Watch())
        )
