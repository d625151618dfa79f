"""From what a user names (a file, a construction, their own object) to a Strategy.

Readers that need NumPy are imported only when they are used, since `verify` comes here for a
certificate too, and checks that without it.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synth.check.findings import FaultError
from synth.errors import SynthError
from synth.files import game_table
from synth.files.disk import SUFFIXES, suffix_of
from synth.files.documents import CERTIFICATE, STRATEGY, Json, game_named_in, trick_in
from synth.files.game_source import GameMaker, game_in
from synth.files.headers import read_header
from synth.game import Game
from synth.model.strategy import Strategy
from synth.runtime.watch import Progress, Watch
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import Conventions
from synth.trick import OPTIONS, Trick, as_trick
from synth.words import unknown

if TYPE_CHECKING:
    from synth.model.trick_strategy import TrickStrategy

Source = Any
"""A file or a name; a strategy; an object with `encode` and `decode`; or a dict, or a matching."""
TrickOptions = Game | GameMaker | Mapping[str, Any] | None
"""A trick, or as many of its options as the user gave; or else a game."""


def given(trick: TrickOptions) -> dict[str, Any]:
    """Return the options of a trick that the user gave: all of them, if they gave a Trick."""
    if known := as_trick(trick):
        return {name: known.option(name) for name in OPTIONS}
    if not isinstance(trick, Mapping | None):
        raise SynthError("that is for a trick, and not for this game")
    return dict(trick or {})


def trick_for(trick: TrickOptions, conventions: Conventions) -> Trick:
    """Return the trick for a strategy that brings none: by default Cheney's, with the whole pack."""
    return Trick.from_dict({"deck": len(conventions.pack), "hand": 5} | given(trick))


def is_named(source: Source) -> bool:
    """Whether the source is a name or a path, and no object in memory."""
    return isinstance(source, str | os.PathLike)


def is_file(source: Source) -> Path | None:
    """Return the path of a source that names a .json, .csv or .npz file, and otherwise None."""
    named = is_named(source) and Path(source).suffix.lower() in SUFFIXES
    return Path(str(source)) if named else None


def check_agreement(name: object, stated: Trick, trick: TrickOptions) -> None:
    """Refuse options that contradict the trick which a file or a strategy states."""
    if Trick.from_dict(given(stated) | given(trick)) != stated:
        raise SynthError(f"{name} is for {stated}, which is not the trick asked for")


def header_of(path: Path, trick: TrickOptions, partial: bool = False) -> Json:
    """Return a file's header. A .csv file has none, so one is made from the options."""
    if suffix_of(path) == ".csv":
        if not {"deck", "hand"} <= given(trick).keys():
            raise SynthError(
                f"a .csv file does not state its trick: give --deck and --hand for {path}"
            )
        return {"format": STRATEGY, "trick": given(trick), "partial": partial}
    header = read_header(path)
    if header["format"] not in (STRATEGY, CERTIFICATE) or game_named_in(path, header):
        return header
    if "rule" in header and "deck" in given(trick):  # A rule can be tried on any deck.
        header["trick"] = trick_in(path, header).with_deck(given(trick)["deck"]).to_dict()
    if "trick" in header:
        check_agreement(path, trick_in(path, header), trick)
    return header


def table_of(source: Source) -> Source:
    """Return the strategy that a certificate saved beside it. Any other source is left as it is."""
    path = is_file(source)
    if not path or suffix_of(path) != ".json":
        return source
    header = read_header(path)
    if header["format"] != CERTIFICATE:
        return source
    side = header.get("possible", header)
    name = side.get("table") if isinstance(side, dict) else None
    if not isinstance(name, str) or not name or Path(name).name != name:
        raise SynthError(f"{path} is a certificate that names no strategy in its folder")
    return path.with_name(name)


def open_strategy(
    path: Path,
    header: Json,
    game: Game | None,
    conventions: Conventions,
    watch: Watch,
    lenient: bool = False,
) -> Strategy:
    """Read the strategy in a file whose header is in hand."""
    if header["format"] != STRATEGY:
        raise SynthError(f"{path} is a {header['format']}, not a strategy")
    if "game" in header or "moves" in header:
        return game_table.read(path, header, game if "game" in header else trick_in(path, header))
    from synth.files.tables import TableFile

    return TableFile.open(path, header, conventions).load(watch, lenient)


def resolve(
    source: Source,
    trick: TrickOptions,
    conventions: Conventions,
    watch: Watch,
    partial: bool = False,
    lenient: bool = False,
) -> Strategy:
    """Return the strategy that a source stands for.

    A row that breaks the rules raises FaultError, unless `lenient`.
    """
    if isinstance(source, Strategy):
        if source.trick:
            check_agreement("the strategy", source.trick, trick)
        return source
    if not is_named(source):
        return _from_memory(source, trick, conventions, partial, lenient)
    path = is_file(source)
    if not path:
        return _from_name(str(source), trick, conventions)
    header = header_of(path, trick, partial)
    stated = game_named_in(path, header) if trick else None
    game = game_in(path, stated, trick) if stated else None
    return open_strategy(path, header, game, conventions, watch, lenient)


def _from_name(name: str, trick: TrickOptions, conventions: Conventions) -> Strategy:
    """Return the construction of this name, or the user's own `file.py:object`."""
    from synth.model.constructions import KnownStrategy, RepeatedBerlekamp

    if name == "berlekamp" and not trick_for(trick, conventions).is_within("hide one_card"):
        return RepeatedBerlekamp.of(trick_for(trick, conventions))
    if name in CONSTRUCTIONS:
        implied = {"face_down": True} if name in FACE_DOWN else {}
        return KnownStrategy(name, trick_for(implied | given(trick), conventions), conventions)
    if ".py:" in name:
        from synth.files.user_strategy import UserStrategy

        return UserStrategy(name, trick_for(trick, conventions))
    if "." in name or Path(name).exists():
        raise SynthError(
            f"{name}: a strategy file is .json, .csv or .npz, and your own is file.py:object"
        )
    raise unknown("strategy", name, CONSTRUCTIONS)


def _from_memory(
    source: Any, trick: TrickOptions, conventions: Conventions, partial: bool, lenient: bool
) -> Strategy:
    """Return the strategy of a user's object with `encode` and `decode`, or of a dict or matching."""
    from synth.files import mappings
    from synth.files.user_strategy import UserStrategy

    if hasattr(source, "encode") or callable(source):
        return UserStrategy(source, trick_for(trick, conventions))
    pairs = mappings.pairs_in(source)
    if isinstance(trick, Game) and not as_trick(trick):
        return mappings.for_game(pairs, trick, partial)
    played = trick_for(mappings.sizes_in(pairs) | given(trick), conventions)
    return mappings.for_trick(pairs, played, conventions, partial, lenient)


def resolve_for(
    source: Source, trick: Trick, conventions: Conventions, watch: Watch, lenient: bool = False
) -> "TrickStrategy":
    """Return a strategy that plays blocks: for this trick, or for the one that the source states."""
    from synth.model.trick_strategy import TrickStrategy

    path = is_file(source)
    options: TrickOptions
    if isinstance(source, Strategy):
        options = None
    elif path and suffix_of(path) != ".csv":
        options = {"deck": trick.deck} if "rule" in header_of(path, None) else None
    else:
        options = given(trick)
    strategy = resolve(source, options, conventions, watch, lenient=lenient)
    if not isinstance(strategy, TrickStrategy):
        raise SynthError("a strategy from the general methods has no rows to set beside others")
    return strategy


def load(
    source: Source,
    trick: TrickOptions = None,
    *,
    conventions: Conventions | None = None,
    partial: bool = False,
    progress: Progress | None = None,
) -> Strategy:
    """Open a strategy once, to play it many times. This does not verify it."""
    watch = Watch(None, progress)
    try:
        strategy = resolve(source, trick, conventions or Conventions(), watch, partial)
    except FaultError as fault:
        raise SynthError(f"{source!s:.200} is not a valid table: {fault}") from None
    strategy.require_reach()
    return strategy
