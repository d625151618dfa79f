"""Starting from a plain copy of the sources, and with libraries that are missing or broken."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from places import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
MODULE = ["-m", "synth"]
SCRIPT = ["-c", "from {} import {} as main; main()".format(*PROJECT["scripts"]["synth"].split(":"))]
"""What the installed `synth` script does."""


def start(launcher, command, folder, libraries):
    """Run a command in `folder`. Modules in `libraries` come first, in child processes too."""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(libraries), str(ROOT)])}
    arguments = [sys.executable, *launcher, *command.split()]
    return subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_clone_needs_no_symbolic_link(tmp_path):
    for folder in ("synth", "strategies"):
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True, ignore=caches)
    assert not [path for path in tmp_path.rglob("*") if path.is_symlink()]
    where = start(["-c", "import synth.strategies.gap as m; print(m.__file__)"], "", tmp_path, "")
    assert Path(where.stdout.strip()).samefile(tmp_path / "strategies" / "gap.py")
    in_a_child = "solve --deck 8 --hand 3 --engine networkx"
    assert start(MODULE, in_a_child, tmp_path, "").returncode == 0


def test_a_users_own_strategies_module_hides_nothing(tmp_path):
    (tmp_path / "strategies.py").write_text("raise RuntimeError('the wrong module')")
    assert start(MODULE, "encode gap 1 2 3 4 5", tmp_path, tmp_path).returncode == 0


@pytest.mark.parametrize("launcher", [MODULE, SCRIPT], ids=["module", "script"])
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import a_lost_library", "a_lost_library"),
        ("raise ValueError('dtype size changed')", "dtype size changed"),
        ("def", "click.py"),
        ("raise SystemExit('unsupported system')", "unsupported system"),
    ],
)
def test_a_failure_to_start_is_no_verdict(launcher, source, cause, tmp_path):
    (tmp_path / "click.py").write_text(source)
    ran = start(launcher, "prove --deck 9 --hand 3", tmp_path, tmp_path)
    assert ran.returncode == 3
    assert cause in ran.stderr and "Traceback" not in ran.stderr


@pytest.mark.parametrize(("library", "engine"), [("numpy", "auto"), ("pysat", "sat")])
def test_a_library_that_is_loaded_late_is_named(library, engine, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules[{library!r}] = None")
    ran = start(MODULE, f"solve --deck 8 --hand 3 --engine {engine}", tmp_path, tmp_path)
    assert ran.returncode == 3
    assert library in ran.stderr and "Traceback" not in ran.stderr
