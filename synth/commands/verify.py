"""`verify`: see whether it is given a sweep, a certificate or a strategy, and have that checked."""

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from synth.check.core.claims import Request
from synth.check.core.games.loading import sources_for
from synth.commands.results import Verification
from synth.commands.sources.resolve import Source, TrickOptions, header_of, is_file, is_named
from synth.commands.verify_certificate import verify_certificate
from synth.commands.verify_strategy import verify_strategy, verify_strategy_file
from synth.errors import SynthError
from synth.files.disk import PathLike
from synth.files.documents import CERTIFICATE, RESULT, game_named_in
from synth.files.game_source import game_class
from synth.files.headers import read_header
from synth.rules.games import GALLERY
from synth.runtime.lazy import deferred
from synth.runtime.watch import Progress, Watch
from synth.strategies import CONSTRUCTIONS
from synth.strategies.cards import Conventions

verify_sweep: Callable[..., Verification] = deferred("synth.sweeps.verify:verify_sweep")

FORMATS_OF_A_SWEEP = (RESULT, "synth-sweep")


def verify(
    source: Source,
    trick: TrickOptions = None,
    *,
    games: PathLike | Sequence[PathLike] = (),
    conventions: Conventions | None = None,
    partial: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Verification:
    """Check a strategy, a certificate or a sweep's folder against the rules.

    A file from a game of your own needs that game, or its class, as `trick`. Or else `games`
    names the code that may be run: each a `FILE.py:Class`, or a folder of such files.
    `partial` says that a .csv file or a dict, which cannot say so itself, is meant to leave hands out.
    """
    watch = Watch(None, progress)
    conventions = conventions or Conventions()
    path = is_file(source)
    allowed = _allowed_by(games)
    if allowed and path and not _names_a_folder(source):
        trick = _game_of_file(path, allowed, trick)
    header = header_of(path, trick, partial) if path else {}

    if header.get("format") in FORMATS_OF_A_SWEEP or _names_a_folder(source):
        return verify_sweep(Path(source), allowed or trick, verify, watch)
    if path is None:
        return verify_strategy(source, trick, conventions, partial, seed, watch)
    if header["format"] == CERTIFICATE:
        return verify_certificate(path, header, trick, seed, watch)
    return verify_strategy_file(path, header, trick, conventions, seed, watch)


def _allowed_by(games: PathLike | Sequence[PathLike]) -> Request | None:
    names = [os.fspath(games)] if is_named(games) else list(map(os.fspath, games))  # type: ignore[arg-type]
    if not names:
        return None
    sources = [name for name in names if ".py:" in name or name in GALLERY]
    folders = [Path(name) for name in names if name not in sources]
    for folder in folders:
        if not folder.is_dir():
            raise SynthError(f"--games takes a folder, and {folder} is none")
    if len(folders) > 1:
        raise SynthError("give only one folder of games")
    return Request(sources, folders[0] if folders else None)


def _game_of_file(path: Path, allowed: Request, settings: TrickOptions) -> TrickOptions:
    """Choose the class that a file is about. `settings` are those that the user asks of it."""
    if path.suffix.lower() == ".csv":
        raise SynthError(f"a .csv file does not state its game: give just one --game for {path}")
    stated = game_named_in(path, read_header(path))
    sources = sources_for(allowed, stated["name"]) if stated else []
    if not sources or not isinstance(settings, Mapping | None):
        return settings
    return functools.partial(game_class(sources[0]), **(settings or {}))


def _names_a_folder(source: Source) -> bool:
    """Whether the source is a folder. One that has a construction's name must also hold a sweep."""
    if not is_named(source):
        return False
    if str(source) in CONSTRUCTIONS:
        return (Path(source) / "sweep.json").exists()
    return os.path.isdir(Path(source))  # noqa: PTH112 (Path's raises on long names)
