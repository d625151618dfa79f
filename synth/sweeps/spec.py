"""Sweep files: from TOML to a list of cells, refusing any mistake before a cell runs."""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, product
from math import prod
from pathlib import Path
from typing import Any

from synth.engines import ENGINES
from synth.errors import SynthError, TooLargeError
from synth.files.disk import read_whole
from synth.files.documents import plain
from synth.files.game_source import game_class, require_settings
from synth.files.sweeps import digest_of
from synth.games import GALLERY
from synth.trick import OPTIONS
from synth.words import as_integer, number_range, read_setting, spell, unknown

LARGEST_SPEC, MOST_CELLS = 1 << 20, 100_000
MOST_DOTS, LARGEST_TABLE = 20, 8
# Python's TOML reader takes quadratic time over such a key.
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MOST_DOTS}}}"""
)
COMMANDS = {
    "solve": (*OPTIONS, "seed", "engine", "symmetry", "balanced", "partial"),
    "prove": (*OPTIONS, "seed"),
    "limit": (*(name for name in OPTIONS if name != "deck"), "seed"),
    "count": (*OPTIONS, "symmetry"),
    "compare": (*OPTIONS, "seed", "strategies"),
}
_WORDS = {
    **{name: o.choices for name, o in OPTIONS.items() if o.choices},
    "engine": ("auto", *ENGINES),
    "symmetry": ("none", "cyclic"),
}
_FLAGS = (*(name for name, o in OPTIONS.items() if o.default is False), "balanced", "partial")
_PLURALS = {"seeds": "seed", "engines": "engine"}
_SECTIONS = ("command", "title", "time_limit", "largest_table", "grid", "fixed", "options")


@dataclass(frozen=True)
class Cell:
    """One command on one trick. `files` holds a digest of each strategy file that it reads."""

    command: str
    options: dict[str, Any]
    time_limit: float | None
    files: dict[str, str] = field(default_factory=dict)
    largest_table: float = LARGEST_TABLE
    """In MiB. A larger one is not kept as evidence."""

    @property
    def name(self) -> str:
        """The same whatever the time limit, and whatever else the sweep holds."""
        identity = json.dumps(plain([self.command, self.options, self.files]), sort_keys=True)
        sizes = (
            f"{key}{plain(self.options[key])}" for key in ("deck", "hand") if key in self.options
        )
        return f"{'-'.join([self.command, *sizes])[:60]}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"


def read_spec(source: Path | Mapping[str, Any]) -> tuple[str, list[Cell]]:
    """The title and the cells, of a file or of the same as a dict."""
    path = source if isinstance(source, Path) else Path("sweep")
    try:
        if not (
            spec := _spelled(_parsed(source) if isinstance(source, Path) else _as_in_toml(source))
        ):
            raise SynthError("the file is empty: a sweep needs a command and a [grid]")
        if (
            type(largest := spec.get("largest_table", LARGEST_TABLE)) not in (int, float)
            or not largest >= 0
        ):
            raise SynthError(f"largest_table must be a number of MiB, not {largest!r:.40}")
        grids = spec.get("grid", {})
        cells: dict[str, Cell] = {}
        for grid in grids if isinstance(grids, list) else [grids]:
            cells |= {
                cell.name: replace(cell, largest_table=largest)
                for cell in _cells(spec, grid, path.parent, len(cells))
            }
        if not cells:
            raise SynthError("the grid is empty")
    except RecursionError:
        raise SynthError(f"{path} is nested too deeply") from None
    except ValueError as error:
        kind = TooLargeError if isinstance(error, TooLargeError) else SynthError
        raise kind(str(error) if str(path) in str(error) else f"{path}: {error}") from None
    return str(spec.get("title", path.stem)), list(cells.values())


def _parsed(path: Path) -> dict[str, Any]:
    if _LONG_KEY.search(text := read_whole(path, LARGEST_SPEC)):
        raise TooLargeError(f"too large: a key has over {MOST_DOTS} dotted parts")
    return tomllib.loads(text)


def _as_in_toml(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _as_in_toml(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(_as_in_toml, islice(value, MOST_CELLS + 1)))
    return "none" if value is None else value.item() if hasattr(value, "item") else value


def _spelled(table: Any) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise SynthError(f"expected a table of options, not {table!r:.40}")
    spelled = {key.strip().lower().replace("-", "_"): value for key, value in table.items()}
    if len({_PLURALS.get(key, key) for key in spelled}) < len(table):
        raise SynthError(f"two of the keys {', '.join(table):.200} mean the same")
    return spelled


def _cells(spec: dict[str, Any], grid: Any, folder: Path, before: int) -> Iterator[Cell]:
    loose = {key: value for key, value in spec.items() if key not in _SECTIONS}
    tables = [
        loose,
        _spelled(spec.get("fixed", {})),
        _spelled(spec.get("options", {})),
        _spelled(grid),
    ]
    command, time_limit = spec.get("command"), spec.get("time_limit")
    for table in tables:
        command, time_limit = table.pop("command", command), table.pop("time_limit", time_limit)
    game, settings = _game_and_settings(tables, command)
    every_key = {*_SECTIONS, *_PLURALS, *(name for names in COMMANDS.values() for name in names)}
    for key in (key for table in tables for key in table if key not in every_key):
        raise unknown("key", key, sorted(every_key))
    if not isinstance(command, str) or command not in COMMANDS:
        raise unknown("command", command, COMMANDS)
    if time_limit is not None and (
        type(time_limit) not in (int, float) or not 0 < time_limit < 1e9
    ):
        raise SynthError(f"time_limit must be a number of seconds above 0, not {time_limit!r:.40}")
    axes: dict[str, list[Any]] = {}
    if game and command not in ("solve", "prove", "limit"):
        raise SynthError(f"{command} does not take a game")
    for key, value in (item for table in tables for item in table.items()):
        name = _PLURALS.get(key, key)
        if name not in COMMANDS[command]:
            raise SynthError(f"{command} does not take {key}")
        if name in axes:
            raise SynthError(f"{name} is given twice")
        axes[name] = _values(name, value)
    for name in ("deck", "hand"):
        if name in COMMANDS[command] and name not in axes and not game:
            raise SynthError(f"{command} needs {name}")
    if (size := before + prod(map(len, [*axes.values(), *settings.values()]))) > MOST_CELLS:
        raise TooLargeError(
            f"too large: the grid has {spell(size)} cells, and the most is {MOST_CELLS:,}"
        )
    digests = {
        name: digest_of(folder / name)
        for names in axes.get("strategies", [])
        for name in _files(names)
    }
    if game:
        files = {name: digest_of(folder / name) for name in _files([game])}
        require_settings(game_class(game if game in GALLERY else str(folder / game)), settings)
        for values, chosen in product(product(*axes.values()), product(*settings.values())):
            named = {"game": game, "set": dict(zip(settings, chosen, strict=True))}
            yield Cell(command, named | dict(zip(axes, values, strict=True)), time_limit, files)
        return
    for values in product(*axes.values()):
        options = dict(zip(axes, values, strict=True))
        yield Cell(
            command,
            options,
            time_limit,
            {n: digests[n] for n in _files(options.get("strategies", []))},
        )


def _game_and_settings(
    tables: list[dict[str, Any]], command: Any
) -> tuple[str, dict[str, list[Any]]]:
    """Take them out of the tables. With a game, any key that is not the command's is a setting."""
    game, settings = "", {}
    for table in tables:
        game = table.pop("game", game)
    if not isinstance(game, str):
        raise SynthError(f"game must be a name or file.py:Class, not {game!r:.40}")
    own = {*_PLURALS, *COMMANDS["solve"]} - OPTIONS.keys()
    for table in tables if game else ():
        given = table.pop("set", {})
        if not isinstance(given, dict):
            raise SynthError(f"set must be a table of settings, not {given!r:.40}")
        for name, value in (
            given | {key: table.pop(key) for key in list(table) if key not in own}
        ).items():
            if name in settings:
                raise SynthError(f"{name} is given twice")
            items = value if isinstance(value, list) else [value]
            if not items or not all(isinstance(item, int | str) for item in items):
                raise SynthError(f"{name} must be a whole number, a text, or a list of them")
            runs = [read_setting(item) if isinstance(item, str) else item for item in items]
            # `limit` tries a range within one cell.
            spread = (
                run if isinstance(run, list) and command != "limit" else [run] for run in runs
            )
            settings[name] = [item for run in spread for item in run]
    return game, settings


def _values(name: str, value: Any) -> list[Any]:
    listed = value if isinstance(value, list) else [value]
    if name == "strategies":
        groups = listed if listed and all(isinstance(group, list) for group in listed) else [listed]
        if not all(isinstance(strategy, str) for group in groups for strategy in group):
            raise SynthError("strategies must be a list of names")
        return groups
    if not listed:
        raise SynthError(f"{name} has no values")
    values: list[Any] = []
    for item in listed:
        values += _expand(name, item)
        if len(values) > MOST_CELLS:
            raise TooLargeError(f"too large: {name} has over {MOST_CELLS:,} values")
    return values


def _expand(name: str, item: Any) -> list[Any]:
    if name in _WORDS:
        if item not in _WORDS[name]:
            raise unknown(name, item, _WORDS[name])
    elif name in _FLAGS:
        if not isinstance(item, bool):
            raise SynthError(f"{name} must be true or false, not {item!r:.40}")
    elif name == "hide":
        item = ",".join(map(str, item)) if isinstance(item, list) else str(item)
        if item not in (
            named := ("none", "ends", "lowest", "highest", "middle")
        ) and not re.fullmatch(r"[0-9, ]+", item):
            raise unknown(name, item, named)
    else:
        return number_range(item, name) if isinstance(item, str) else [as_integer(item, name)]
    return [None if item == "none" else item]


def _files(strategies: list[str]) -> list[str]:
    return [
        name.rpartition(":")[0] if ".py:" in name else name for name in strategies if "." in name
    ]
