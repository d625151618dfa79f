"""The libraries that a user installs as extras: Matplotlib and Dask."""

import io
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

from synth.errors import SynthError
from synth.reading import restored


def extra(module: str, name: str) -> Any:
    """Import a module, or tell the user to install the extra with this `name`."""
    try:
        return import_module(module)
    except ImportError:
        library, _, _ = module.partition(".")
        raise SynthError(f"this needs {library}: install the extra `{name}`") from None


def new_figure(width: float, height: float) -> Any:
    """Make a figure that needs no window, and shows in a notebook without pyplot."""
    figure = extra("matplotlib.figure", "plot").Figure((width, height), layout="constrained")

    def as_png() -> bytes:
        file = io.BytesIO()
        figure.savefig(file, format="png")
        return file.getvalue()

    figure._repr_png_ = as_png
    return figure


def data_frame(rows: Iterable[Mapping[str, Any]]) -> Any:
    """Make a pandas DataFrame in which whole numbers stay exact."""
    pandas = import_module("pandas")  # It is slow to load.
    rows = list(rows)
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {}
    for name in names:
        values = [restored(row.get(name)) for row in rows]
        columns[name] = pandas.Series(values, dtype=_exact_type(values))
    return pandas.DataFrame(columns)


def _exact_type(values: list[Any]) -> str | None:
    """Choose a column's type where pandas would round: past 64 bits, or beside a gap."""
    integers = [value for value in values if type(value) is int]
    if not integers:
        return None
    if max(map(abs, integers)) >= 2**63:
        return "object"
    gaps = values.count(None)
    if gaps and len(integers) + gaps == len(values):
        return "Int64"
    return None
