"""Sweep files: from TOML to a list of cells, refusing any mistake before a cell runs.

An *axis* is an option with its list of values. A *grid* has a cell for each choice of one value
from every axis. It takes its options from its own table, and from those that all grids share.
"""

import os
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from math import prod
from pathlib import Path
from typing import Any

from more_itertools import collapse

from synth.check.core.sweeps.records import OPTIONS_OF
from synth.commands.cases import finds_the_deck
from synth.errors import SynthError, TooLargeError
from synth.files.disk import digest_of, read_whole
from synth.files.sweep_records import LARGEST_TABLE, Cell
from synth.rules.games import GALLERY
from synth.rules.grids import choices_of
from synth.rules.guard.loading import game_class
from synth.rules.loading import require_settings
from synth.rules.trick import OPTIONS
from synth.search.engines import ENGINES
from synth.sweeps.code import code_in
from synth.sweeps.given import names_in, with_evidence
from synth.sweeps.titles import title_for
from synth.words import as_integer, number_range, read_setting, spell, unknown

Table = dict[str, Any]
Axes = dict[str, list[Any]]

LARGEST_SPEC = 1 << 20
MOST_CELLS = 100_000
MOST_DOTS = 20
COMMANDS = {
    command: (*(name for name in OPTIONS if (command, name) != ("limit", "deck")), *own)
    for command, own in OPTIONS_OF.items()
}
"""The options that each command takes."""

_CHOICES = {
    **{name: option.choices for name, option in OPTIONS.items() if option.choices},
    "engine": ("auto", *ENGINES),
    "symmetry": ("none", "cyclic"),
}
_FLAGS = (
    *(name for name, option in OPTIONS.items() if option.default is False),
    "balanced",
    "partial",
)
_NAMED_PLACES = ("none", "ends", "lowest", "highest", "middle")
_PLURALS = {"seeds": "seed", "engines": "engine"}
_SECTIONS = ("command", "title", "time_limit", "largest_table", "from", "grid", "fixed")
_EVERY_KEY = sorted({*_SECTIONS, *_PLURALS}.union(*COMMANDS.values()))
_NO_SETTINGS = {*_PLURALS, *COMMANDS["solve"]} - OPTIONS.keys()
"""The keys that stay the command's own in a grid that has a game."""
# Python's TOML reader takes quadratic time over a key with many dotted parts.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{MOST_DOTS}}}")


def read_spec(source: Path | Mapping[str, Any]) -> tuple[str, list[Cell]]:
    """Read the title and the cells of a sweep file, or of the same as a dict."""
    path = source if isinstance(source, Path) else Path("sweep")
    try:
        spec = _with_plain_keys(_parse(source) if isinstance(source, Path) else _as_in_toml(source))
        cells = _cells_of(spec, path.parent)
    except RecursionError:
        raise SynthError(f"{path} is nested too deeply") from None
    except ValueError as error:
        kind = TooLargeError if isinstance(error, TooLargeError) else SynthError
        raise kind(str(error) if str(path) in str(error) else f"{path}: {error}") from None
    return str(spec.get("title") or title_for(cells)), cells


def _parse(path: Path) -> Table:
    text = read_whole(path, LARGEST_SPEC)
    if _LONG_KEY.search(text):
        raise TooLargeError(f"too large: a key has over {MOST_DOTS} dotted parts")
    return tomllib.loads(text)


def _as_in_toml(value: Any) -> Any:
    """Turn ranges, tuples, paths, None and NumPy's numbers into what a file would have held."""
    if isinstance(value, Mapping):
        return {str(key): _as_in_toml(item) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_as_in_toml(item) for item in islice(value, MOST_CELLS + 1)]
    if value is None:
        return "none"
    return value.item() if hasattr(value, "item") else value


def _with_plain_keys(table: Any) -> Table:
    """Copy a table, with its keys in lower case and with underscores."""
    if not isinstance(table, dict):
        raise SynthError(f"expected a table of options, not {table!r:.40}")
    copy = {key.strip().lower().replace("-", "_"): value for key, value in table.items()}
    if len({_PLURALS.get(key, key) for key in copy}) < len(table):
        raise SynthError(f"two of the keys {', '.join(table):.200} mean the same")
    return copy


def _cells_of(spec: Table, home: Path) -> list[Cell]:
    """List the cells of all the grids. One that two grids share is listed once."""
    if not spec:
        raise SynthError("the file is empty: a sweep needs a command and a [grid]")
    largest_table = spec.get("largest_table", LARGEST_TABLE)
    if type(largest_table) not in (int, float) or not largest_table >= 0:
        raise SynthError(f"largest_table must be a number of MiB, not {largest_table!r:.40}")
    cells: dict[str, Cell] = {}
    starts: dict[tuple[str, ...], list[Cell]] = defaultdict(list)
    for table in _as_list(spec.get("grid", {})):
        grid = _read_grid(spec, table).fitted_to_its_game(home)
        size = len(cells) + grid.size
        if size > MOST_CELLS:
            raise TooLargeError(
                f"too large: the grid has {spell(size)} cells, and the most is {MOST_CELLS:,}"
            )
        for cell in grid.cells(home):
            cells[cell.name] = replace(cell, largest_table=largest_table)
            starts[grid.start].append(cells[cell.name])
    if not cells:
        raise SynthError("the grid is empty")
    for names, sharing in starts.items():
        if names:
            cells |= {cell.name: cell for cell in with_evidence(sharing, names, home)}
    return list(cells.values())


@dataclass(frozen=True)
class _Grid:
    command: str
    time_limit: float | None
    axes: Axes
    game: str
    """It is empty for a grid of tricks."""
    settings: Axes
    """Those of the game."""
    start: tuple[str, ...]
    """The files and folders under `from`."""

    @property
    def size(self) -> int:
        return prod(len(values) for values in (*self.axes.values(), *self.settings.values()))

    def fitted_to_its_game(self, home: Path) -> "_Grid":
        """Check the names of the settings. Where `limit` finds the deck, give each value a cell."""
        if not self.game:
            return self
        source = self.game if self.game in GALLERY else str(home / self.game)
        kind = game_class(source)
        require_settings(kind, self.settings)
        if not finds_the_deck(kind, self.settings):
            return self
        if self.command != "limit":
            raise SynthError(f"{self.command} needs deck")
        settings = {name: list(collapse(values)) for name, values in self.settings.items()}
        return replace(self, settings=settings)

    def cells(self, home: Path) -> Iterator[Cell]:
        """List the cells. The names of the user's files are relative to `home`."""
        strategies = [name for group in self.axes.get("strategies", []) for name in group]
        of_game = files_named_by([self.game])
        digests = {file: digest_of(home / file) for file in [*of_game, *files_named_by(strategies)]}
        # A strategy's file is run only in its cell, which then notes the modules that it loads.
        code = {file: {Path(file).name: digests[file]} for file in digests if file.endswith(".py")}
        code |= code_in({file: digests[file] for file in of_game}, home)
        for options in choices_of(self.axes):
            files = [*of_game, *files_named_by(options.get("strategies", []))]
            own = {file: digests[file] for file in files}
            own_code = {file: code[file] for file in own if file in code}
            for settings in choices_of(self.settings):
                of_cell = {"game": self.game, "set": settings} if self.game else {}
                yield Cell(self.command, of_cell | options, self.time_limit, own, code=own_code)


def files_named_by(sources: list[str]) -> list[str]:
    """Pick out the files among the names of strategies or games.

    >>> files_named_by(["gap", "mine.npz", "mine.py:Mine"])
    ['mine.npz', 'mine.py']
    """
    files = [source for source in sources if "." in source]
    return [file.rpartition(":")[0] if ".py:" in file else file for file in files]


def _read_grid(spec: Table, own_table: Any) -> _Grid:
    tables = [
        {key: value for key, value in spec.items() if key not in _SECTIONS},
        _with_plain_keys(spec.get("fixed", {})),
        _with_plain_keys(own_table),
    ]
    command = _take_last(tables, "command", spec.get("command"))
    time_limit = _take_last(tables, "time_limit", spec.get("time_limit"))
    start = names_in(_take_last(tables, "from", spec.get("from", [])))
    game = _take_last(tables, "game", "")
    if not isinstance(game, str):
        raise SynthError(f"game must be a name or file.py:Class, not {game!r:.40}")
    settings = _take_settings(tables, command) if game else {}

    given = [item for table in tables for item in table.items()]
    for key, _ in given:
        if key not in _EVERY_KEY:
            raise unknown("key", key, _EVERY_KEY)
    if not isinstance(command, str) or command not in COMMANDS:
        raise unknown("command", command, COMMANDS)
    is_seconds = type(time_limit) in (int, float) and 0 < time_limit < 1e9
    if time_limit is not None and not is_seconds:
        raise SynthError(f"time_limit must be a number of seconds above 0, not {time_limit!r:.40}")

    axes = _read_axes(given, command)
    for name in ("deck", "hand"):
        if name in COMMANDS[command] and name not in axes and not game:
            raise SynthError(f"{command} needs {name}")
    return _Grid(command, time_limit, axes, game, settings, start)


def _take_last(tables: list[Table], key: str, default: Any) -> Any:
    """Remove a key from all the tables, and return the value that the last of them gives it."""
    value = default
    for table in tables:
        value = table.pop(key, value)
    return value


def _take_settings(tables: list[Table], command: Any) -> Axes:
    """Remove a game's settings from the tables: those under `set`, and any key not the command's."""
    settings: Axes = {}
    for table in tables:
        named = table.pop("set", {})
        if not isinstance(named, dict):
            raise SynthError(f"set must be a table of settings, not {named!r:.40}")
        own = _NO_SETTINGS | ({"strategies"} if command == "compare" else set())
        loose = {key: table.pop(key) for key in list(table) if key not in own}
        for name, value in [*named.items(), *loose.items()]:
            if name in settings:
                raise SynthError(f"{name} is given twice")
            settings[name] = _values_of_setting(name, value, command)
    return settings


def _values_of_setting(name: str, given: Any, command: Any) -> list[Any]:
    items = _as_list(given)
    if not items or not all(isinstance(item, int | str) for item in items):
        raise SynthError(f"{name} must be a whole number, a text, or a list of them")
    values: list[Any] = []
    for item in items:
        value = read_setting(item) if isinstance(item, str) else item
        if isinstance(value, list) and command != "limit":
            values.extend(value)
        else:  # `limit` tries a range within one cell.
            values.append(value)
    return values


def _read_axes(given: list[tuple[str, Any]], command: str) -> Axes:
    axes: Axes = {}
    for key, value in given:
        name = _PLURALS.get(key, key)
        if name not in COMMANDS[command]:
            raise SynthError(f"{command} does not take {key}")
        if name in axes:
            raise SynthError(f"{name} is given twice")
        if name == "strategies":
            axes[name] = _groups_of_strategies(_as_list(value))
        else:
            axes[name] = _values_of_option(name, _as_list(value))
    return axes


def _groups_of_strategies(items: list[Any]) -> list[list[str]]:
    """Read a list of names as one group to compare, and a list of lists as several."""
    is_nested = items and all(isinstance(item, list) for item in items)
    groups = items if is_nested else [items]
    if not all(isinstance(name, str) for group in groups for name in group):
        raise SynthError("strategies must be a list of names")
    return groups


def _values_of_option(name: str, items: list[Any]) -> list[Any]:
    if not items:
        raise SynthError(f"{name} has no values")
    values: list[Any] = []
    for item in items:
        values += _read_item(name, item)
        if len(values) > MOST_CELLS:
            raise TooLargeError(f"too large: {name} has over {MOST_CELLS:,} values")
    return values


def _read_item(name: str, item: Any) -> list[Any]:
    """Read one item of an option's list. It gives several values only if it is a range."""
    if name in _CHOICES:
        if item not in _CHOICES[name]:
            raise unknown(name, item, _CHOICES[name])
    elif name in _FLAGS:
        if not isinstance(item, bool):
            raise SynthError(f"{name} must be true or false, not {item!r:.40}")
    elif name == "hide":
        item = ",".join(map(str, _as_list(item)))
        if item not in _NAMED_PLACES and not re.fullmatch(r"[0-9, .-]+", item):
            raise unknown(name, item, _NAMED_PLACES)
    elif isinstance(item, str):
        return number_range(item, name)
    else:
        return [as_integer(item, name)]
    return [None if item == "none" else item]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
