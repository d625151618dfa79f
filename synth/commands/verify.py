"""`verify`: see whether it is given a sweep, a certificate or a strategy, and have that checked."""

import os
from collections.abc import Callable
from pathlib import Path

from synth.commands.verify_certificate import verify_certificate
from synth.commands.verify_strategy import verify_strategy, verify_strategy_file
from synth.files.documents import CERTIFICATE, RESULT
from synth.files.sources import Source, TrickOptions, header_of, is_file, is_named
from synth.results import Verification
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
    conventions: Conventions | None = None,
    partial: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Verification:
    """Check a strategy, a certificate or a sweep's folder against the rules.

    A file from a game of your own needs that game, or its class, as `trick`.
    `partial` says that a .csv file or a dict, which cannot say so itself, is meant to leave hands out.
    """
    watch = Watch(None, progress)
    conventions = conventions or Conventions()
    path = is_file(source)
    header = header_of(path, trick, partial) if path else {}

    if header.get("format") in FORMATS_OF_A_SWEEP or _names_a_folder(source):
        return verify_sweep(Path(source), trick, verify, watch)
    if path is None:
        return verify_strategy(source, trick, conventions, partial, seed, watch)
    if header["format"] == CERTIFICATE:
        return verify_certificate(path, header, trick, seed, watch)
    return verify_strategy_file(path, header, trick, conventions, seed, watch)


def _names_a_folder(source: Source) -> bool:
    """Whether the source is a folder. One that has a construction's name must also hold a sweep."""
    if not is_named(source):
        return False
    if str(source) in CONSTRUCTIONS:
        return (Path(source) / "sweep.json").exists()
    return os.path.isdir(Path(source))  # noqa: PTH112 (Path's raises on long names)
