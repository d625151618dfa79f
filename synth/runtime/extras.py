"""Libraries that come with an extra."""

import io
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

from synth.errors import SynthError
from synth.words import as_integer


def extra(module: str, name: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise SynthError(
            f"this needs {module.partition('.')[0]}: install the extra `{name}`"
        ) from None


def new_figure(width: float, height: float) -> Any:
    """It needs no window, and shows in a notebook even where pyplot has not been set up."""
    figure = extra("matplotlib.figure", "plot").Figure((width, height), layout="constrained")

    def as_png() -> bytes:
        figure.savefig(file := io.BytesIO(), format="png")
        return file.getvalue()

    figure._repr_png_ = as_png
    return figure


def data_frame(rows: Iterable[Mapping[str, Any]]) -> Any:
    """Whole numbers stay whole: beside a gap, or past 64 bits, pandas would round them."""
    pandas, rows = extra("pandas", "pandas"), list(rows)
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [_restored(row.get(name)) for row in rows]
        whole = [value for value in values if type(value) is int]
        kind = None
        if whole and max(map(abs, whole)) >= 2**63:
            kind = "object"
        elif whole and len(whole) + values.count(None) == len(values) > len(whole):
            kind = "Int64"
        columns[name] = pandas.Series(values, dtype=kind)
    return pandas.DataFrame(columns)


def _restored(value: Any) -> Any:
    """Files keep an integer past 2**53 as its digits."""
    return (
        as_integer(value)
        if isinstance(value, str) and len(value) > 15 and value.isdecimal()
        else value
    )
