"""Libraries that come with an extra."""

from importlib import import_module
from typing import Any

from synth.errors import SynthError


def extra(module: str, name: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise SynthError(
            f"this needs {module.partition('.')[0]}: install the extra `{name}`"
        ) from None


def new_figure(width: float, height: float) -> Any:
    return extra("matplotlib.figure", "plot").Figure((width, height), layout="constrained")
