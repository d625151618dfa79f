"""The key `from` of a sweep file: hand each cell of `limit` the files that are about its game."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from synth.commands.cases import finds_the_deck
from synth.commands.sources.given import read_given
from synth.errors import SynthError
from synth.files.disk import digest_of
from synth.files.sweep_records import Cell
from synth.rules.game import Game
from synth.rules.games import GALLERY
from synth.rules.guard.loading import game_class, load_game


def names_in(value: Any) -> tuple[str, ...]:
    """Read the value of `from`."""
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) and name for name in names):
        raise SynthError(f"from must be a file or a folder, or a list of them, not {value!r:.40}")
    return tuple(names)


def with_evidence(cells: Sequence[Cell], names: Iterable[str], home: Path) -> list[Cell]:
    """Give each cell its share of these files and folders, whose names are relative to `home`."""
    given = read_given([home.absolute() / name for name in names])
    games = {cell.name: game for cell in cells if (game := _game_to_limit(cell, home))}
    if not games:
        raise SynthError("from is for limit, on a trick or on a card game that is given no deck")
    given.require_use(list(games.values()))

    def with_share(cell: Cell) -> Cell:
        if cell.name not in games:
            return cell
        leads = given.about(games[cell.name]).leads
        files = sorted({file for lead in leads for file in lead.files})
        return replace(cell, given={_name_from(home, file): digest_of(file) for file in files})

    return [with_share(cell) for cell in cells]


def _game_to_limit(cell: Cell, home: Path) -> Game | None:
    """Make the trick or the card game whose largest deck a cell finds, if it finds one."""
    if cell.command != "limit" or cell.states_no_trick:
        return None
    if not cell.is_of_a_game:
        return cell.trick()
    source = cell.options["game"]
    kind = game_class(source if source in GALLERY else str(home / source))
    if not finds_the_deck(kind, cell.options["set"]):
        return None
    try:
        return load_game(kind, **cell.options["set"])
    except SynthError:  # The cell will say so itself when it runs.
        return None


def _name_from(home: Path, file: Path) -> str:
    home = home.absolute()
    return str(file.relative_to(home) if file.is_relative_to(home) else file)


def require_apart(cells: Iterable[Cell], home: Path, output: Path) -> None:
    """Refuse to start from a sweep's own evidence, since a cell that runs again replaces its files."""
    own = (output / "evidence").resolve()
    for cell in cells:
        if any((home / name).resolve().parent == own for name in cell.given):
            raise SynthError(f"from names the evidence in {output} itself: write to another folder")
