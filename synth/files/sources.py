"""From what a user names (a file, a construction, their own object) to a Strategy."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from synth.check.findings import FaultError
from synth.errors import SynthError
from synth.files.disk import PathLike
from synth.files.documents import STRATEGY, trick_in
from synth.files.procedures import KnownStrategy, UserStrategy
from synth.files.tables import SUFFIXES, TableFile, read_header, suffix_of
from synth.model.procedure import Procedure
from synth.model.strategy import Strategy
from synth.runtime.watch import Progress, Watch
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import Conventions
from synth.trick import Trick
from synth.words import unknown

Source = Strategy | PathLike
TrickOptions = Trick | Mapping[str, Any] | None
"""A trick, or as many of its options as the user gave."""


def given(trick: TrickOptions) -> dict[str, Any]:
    return dict(vars(trick) if isinstance(trick, Trick) else trick or {})


def trick_for(trick: TrickOptions) -> Trick:
    """The trick for a strategy that brings none: by default Cheney's."""
    return Trick.from_dict({"deck": 52, "hand": 5} | given(trick))


def is_file(source: Source) -> Path | None:
    named = not isinstance(source, Strategy) and Path(source).suffix.lower() in SUFFIXES
    return Path(str(source)) if named else None


def check_agreement(name: object, stated: Trick, trick: TrickOptions) -> None:
    """A file brings its own trick, and options must not contradict it."""
    if Trick.from_dict(vars(stated) | given(trick)) != stated:
        raise SynthError(f"{name} is for {stated}, which is not the trick asked for")


def header_of(path: Path, trick: TrickOptions, partial: bool = False) -> dict[str, Any]:
    if suffix_of(path) != ".csv":
        header = read_header(path)
        if "rule" in header and "deck" in given(trick):  # A rule can be tried on any deck.
            header["trick"] = trick_in(path, header).with_deck(given(trick)["deck"]).to_dict()
        if "trick" in header:
            check_agreement(path, trick_in(path, header), trick)
        return header
    if not {"deck", "hand"} <= given(trick).keys():
        raise SynthError(f"a .csv file does not state its trick: give --deck and --hand for {path}")
    return {"format": STRATEGY, "trick": given(trick), "partial": partial}


def resolve(
    source: Source,
    trick: TrickOptions,
    conventions: Conventions,
    watch: Watch,
    partial: bool = False,
    lenient: bool = False,
) -> Strategy:
    """Raises FaultError for a row that breaks the rules, unless `lenient`."""
    if isinstance(source, Strategy):
        check_agreement("the strategy", source.trick, trick)
        return source
    name = str(source)
    if path := is_file(source):
        return TableFile.open(path, header_of(path, trick, partial), conventions).load(
            watch, lenient
        )
    if name in CONSTRUCTIONS:
        implied = {"face_down": True} if name in FACE_DOWN else {}
        return KnownStrategy(name, trick_for(implied | given(trick)), conventions)
    if ".py:" in name:
        return UserStrategy(name, trick_for(trick))
    if "." in name or Path(name).exists():
        raise SynthError(
            f"{name}: a strategy file is .json, .csv or .npz, and your own is file.py:object"
        )
    raise unknown("strategy", name, CONSTRUCTIONS)


def resolve_for(
    source: Source, trick: Trick, conventions: Conventions, watch: Watch, lenient: bool = False
) -> Strategy:
    """The strategy for this trick or, if it states a trick of its own, for that one."""
    path, options = is_file(source), None if isinstance(source, Strategy) else given(trick)
    if path and suffix_of(path) != ".csv":
        options = {"deck": trick.deck} if "rule" in header_of(path, None) else None
    return resolve(source, options, conventions, watch, lenient=lenient)


def load(
    source: Source,
    trick: TrickOptions = None,
    *,
    conventions: Conventions | None = None,
    progress: Progress | None = None,
) -> Strategy:
    """Open a strategy once, to play it many times. This does not verify it."""
    try:
        strategy = resolve(source, trick, conventions or Conventions(), Watch(None, progress))
    except FaultError as fault:
        raise SynthError(f"{source} is not a valid table: {fault}") from None
    if isinstance(strategy, Procedure):
        strategy.require_reach()
    return strategy
