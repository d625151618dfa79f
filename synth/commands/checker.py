"""`checker`: write out the referee's checker."""

from importlib.resources import files
from pathlib import Path

from synth.files.disk import PathLike, write_text
from synth.results import Conversion


def checker(output: PathLike) -> Conversion:
    """Write one file that checks tables and certificates with only Python's standard library."""
    write_text(Path(output), files("synth.referee").joinpath("check.py").read_text("utf-8"))
    return Conversion(command="checker", output=Path(output))
