"""How options and values are written in the rows of a table of results."""

import json
import re
from typing import Any

from synth.files.documents import Json
from synth.rules.trick import OPTIONS, SIZES

_FORMULA = re.compile(r"[=+\-@\t\r]")
_DATE_OR_TIME = re.compile(r"[0-9]+[/,:-][0-9/,:-]+$")
_TOO_MANY_DIGITS = re.compile(r"[0-9]{16,}")


def as_csv_cell(value: Any) -> Any:
    """Write a value so that a spreadsheet does not run it, round it or take it for a date."""
    if isinstance(value, list):
        return json.dumps(value)
    if isinstance(value, str) and (_FORMULA.match(value) or _DATE_OR_TIME.match(value)):
        return f"'{value}"
    if isinstance(value, str | int) and _TOO_MANY_DIGITS.fullmatch(str(value)):
        return f"'{value}"
    return value


def every_option(given: Json) -> Json:
    """Add the defaults to the options of a trick, so that no row of a table has a gap there."""
    sizes = {name: given[name] for name in ("deck", "hand") if name in given}
    defaults = {name: option.default for name, option in OPTIONS.items() if option not in SIZES}
    stated = sizes | defaults | given
    return {name: "none" if value is None else value for name, value in stated.items()}
