"""Read and write the strategy of any Game, in the format that the file's extension names."""

from collections.abc import Callable
from pathlib import Path

from synth.errors import SynthError
from synth.files.disk import suffix_of, write_atomically
from synth.files.documents import Json
from synth.model.strategy import GameStrategy
from synth.rules.game import Game
from synth.runtime.lazy import deferred

_WRITERS = {
    ".json": deferred("synth.files.game_json:write"),
    ".csv": deferred("synth.files.game_csv:write"),
}
_read_json: Callable[..., GameStrategy] = deferred("synth.files.game_json:read")
_read_csv: Callable[..., GameStrategy] = deferred("synth.files.game_csv:read")
_by_orbits = deferred("synth.files.game_orbits:by_orbits")


def require_text_format(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise SynthError(f"{path}: this kind of strategy can be saved only as .json or .csv")


def write(path: Path, strategy: GameStrategy, orbits: bool = False) -> None:
    """Write every row or, with `orbits`, one for each orbit under the strategy's symmetries, if any."""
    require_text_format(path)
    lists_orbits = orbits and bool(strategy.symmetries)
    if lists_orbits:
        strategy = _by_orbits(strategy)
    with write_atomically(path) as file:
        _WRITERS[suffix_of(path)](file, strategy, lists_orbits)


def read(path: Path, header: Json, game: Game | None) -> GameStrategy:
    """Read a file whose header is in hand. Only a .json file can do without its game."""
    if suffix_of(path) != ".csv":
        return _read_json(path, header, game)
    assert game is not None
    return _read_csv(path, game, header["partial"])
