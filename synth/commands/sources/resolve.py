"""From a *source*, which is whatever a user offers as a strategy, to a Strategy.

`KINDS_OF_SOURCE` lists what a source can be, and how each is opened. The readers that need NumPy
are deferred, since `verify` comes here for a certificate too, and checks that without it.
"""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from synth.check.core.documents import csv_document, subject_asked_for
from synth.errors import FaultError, SynthError
from synth.files.disk import SUFFIXES, suffix_of
from synth.files.documents import CERTIFICATE, STRATEGY, Json, game_named_in, trick_in
from synth.files.game_strategies import read_game_strategy
from synth.files.headers import read_header
from synth.model.strategy import GameStrategy, Strategy
from synth.rules.card_game import CardGame
from synth.rules.game import Game
from synth.rules.guard.calls import MOST_BYTES, users_code
from synth.rules.guard.loading import game_of_file, load_game
from synth.rules.loading import GameMaker, is_game_source, kind_and_settings
from synth.rules.support import known
from synth.rules.trick import ONE_CARD, OPTIONS, Trick, as_trick
from synth.runtime.lazy import deferred
from synth.runtime.watch import Progress, Watch
from synth.search.capacities import searched_capacities
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import Conventions
from synth.words import unknown

if TYPE_CHECKING:  # It loads NumPy.
    from synth.files.tables import TableFile
    from synth.model.trick_strategy import TrickStrategy

Source = Any
"""A file or a name; a strategy; an object with `encode` and `decode`; or a dict, or a matching."""
TrickOptions = Game | GameMaker | Mapping[str, Any] | None
"""A trick, or as many of its options as the user gave; or else a game."""

USUAL_CONVENTIONS = Conventions()

Reader = Callable[..., Strategy]
_table_file = deferred("synth.files.tables:TableFile.open")
_known_strategy: Reader = deferred("synth.model.constructions:KnownStrategy")
_repeated_berlekamp: Reader = deferred("synth.model.constructions:RepeatedBerlekamp.of")
_user_strategy: Reader = deferred("synth.commands.sources.encoder_only:strategy_of_code")
_table_of_code: Reader = deferred("synth.commands.sources.code_in_games:table_of_code")
_table_of_known: Reader = deferred("synth.commands.sources.code_in_games:table_of_construction")
_pairs_for_game: Reader = deferred("synth.commands.sources.mappings:for_game")
_pairs_for_trick: Reader = deferred("synth.commands.sources.mappings:for_trick")
_read_card_rule: Reader = deferred("synth.files.card_rules:read_card_rule")
_pairs_in = deferred("synth.commands.sources.mappings:pairs_in")
_sizes_in = deferred("synth.commands.sources.mappings:sizes_in")
_require_rows: Callable[[Strategy], "TrickStrategy"] = deferred("synth.files.tables:require_rows")


# The kinds of source.


class _Request(NamedTuple):
    """All that the user gave besides the source."""

    trick: TrickOptions
    conventions: Conventions
    watch: Watch
    partial: bool
    lenient: bool


def is_named(source: Source) -> bool:
    """Whether the source is a name or a path, and no object in memory."""
    return isinstance(source, str | os.PathLike)


def is_file(source: Source) -> Path | None:
    """Return the path of a source that names a .json, .csv or .npz file, and otherwise None."""
    if is_named(source) and Path(source).suffix.lower() in SUFFIXES:
        return Path(str(source))
    return None


def _is_strategy(source: Source) -> bool:
    return isinstance(source, Strategy)


def _is_construction(source: Source) -> bool:
    return is_named(source) and str(source) in CONSTRUCTIONS


def _is_users_code(source: Source) -> bool:
    """Whether this is `file.py` or `file.py:object`, or in memory a player or something that makes one."""
    if is_named(source):
        return ".py:" in str(source) or str(source).endswith(".py")
    return hasattr(source, "encode") or callable(source)


def _is_in_memory(source: Source) -> bool:
    return not is_named(source)


def _from_strategy(strategy: Strategy, request: _Request) -> Strategy:
    if strategy.trick and request.trick is not None:
        check_agreement("the strategy", strategy.trick, request.trick)
    return strategy


def _from_file(source: Source, request: _Request) -> Strategy:
    path = Path(str(source))
    header = header_of(path, request.trick, request.partial)
    stated = game_named_in(path, header) if request.trick else None
    game = game_of_file(path, stated, request.trick) if stated else None
    return open_strategy(path, header, game, request.conventions, request.watch, request.lenient)


def _from_construction(source: Source, request: _Request) -> Strategy:
    name = str(source)
    if game := own_game_in(request.trick):
        return _table_of_known(name, game, request.conventions, request.watch, request.lenient)
    implied = {"face_down": True} if name in FACE_DOWN else {}
    trick = trick_for(implied | given(request.trick), request.conventions)
    if name == "berlekamp" and not trick.is_within(known("hide", ONE_CARD)):
        return _repeated_berlekamp(trick)
    return _known_strategy(name, trick, request.conventions)


def _from_users_code(source: Source, request: _Request) -> Strategy:
    code = str(source) if is_named(source) else source
    if game := own_game_in(request.trick):
        return _table_of_code(code, game, request.watch, request.lenient)
    trick = trick_for(request.trick, request.conventions)
    return _user_strategy(code, trick, request.watch, request.lenient)


def _from_pairs(source: Source, request: _Request) -> Strategy:
    """Read a dict of situations and moves, or a matching of a game's graph."""
    pairs = _pairs_in(source)
    if game := own_game_in(request.trick):
        return _pairs_for_game(pairs, game, request.partial, request.lenient)
    trick = trick_for(_sizes_in(pairs) | given(request.trick), request.conventions)
    return _pairs_for_trick(pairs, trick, request.conventions, request.partial, request.lenient)


KINDS_OF_SOURCE = (
    (_is_strategy, _from_strategy),
    (is_file, _from_file),
    (_is_construction, _from_construction),
    (_is_users_code, _from_users_code),
    (_is_in_memory, _from_pairs),
)
"""How to recognise each kind, and how to open it. The first that fits is taken."""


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
    for fits, open_source in KINDS_OF_SOURCE:
        if fits(source):
            return open_source(source, _Request(trick, conventions, watch, partial, lenient))
    name = str(source)
    if "." in name or Path(name).exists():
        raise SynthError(
            f"{name}: a strategy file is .json, .csv or .npz, and your own is file.py or file.py:object"
        )
    raise unknown("strategy", name, CONSTRUCTIONS)


def resolve_for(
    source: Source, trick: Trick, conventions: Conventions, watch: Watch, lenient: bool = False
) -> "TrickStrategy":
    """Return a strategy that plays blocks: for this trick, or for the one that the source states."""
    path = is_file(source)
    options: TrickOptions
    if isinstance(source, Strategy):
        options = None
    elif path and suffix_of(path) != ".csv":
        options = {"deck": trick.deck} if "rule" in header_of(path, None) else None
    else:
        options = given(trick)
    return _require_rows(resolve(source, options, conventions, watch, lenient=lenient))


def resolve_for_game(
    source: Source, game: Game, conventions: Conventions, watch: Watch, lenient: bool = True
) -> GameStrategy:
    """Return a table for a game that is no trick, though perhaps an invalid one."""
    strategy = resolve(source, game, conventions, watch, lenient=lenient)
    if not (isinstance(strategy, GameStrategy) and "game" in strategy.about):
        raise SynthError(f"{source!s:.200} is for Cheney's trick, and not for this game")
    return strategy.with_game(game_of_file(Path("the strategy"), strategy.about["game"], game))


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
        strategy = resolve(source, trick, conventions or USUAL_CONVENTIONS, watch, partial)
    except FaultError as fault:
        raise SynthError(f"{source!s:.200} is not a valid table: {fault}") from None
    strategy.require_reach()
    return strategy


# The trick that the user asks for.


def given(trick: TrickOptions) -> dict[str, Any]:
    """Return the options of a trick that the user gave: all of them, if they gave a Trick."""
    whole_trick = as_trick(trick)
    if whole_trick:
        return {name: whole_trick.option(name) for name in OPTIONS}
    if not isinstance(trick, Mapping | None):
        raise SynthError("that is for a trick, and not for this game")
    return dict(trick or {})


def own_game_in(trick: TrickOptions) -> Game | None:
    """Return the game that the user gave, unless it is Cheney's trick. A class is made with its settings."""
    if not is_game_source(trick) or as_trick(trick):
        return None
    game = trick
    if not isinstance(trick, Game):
        kind, settings = kind_and_settings(trick)
        game = load_game(kind, **settings)
    if isinstance(game, CardGame):
        raise SynthError(
            f"{type(game).__name__} needs a deck: give --deck N, or in Python use with_deck(N)"
        )
    return cast(Game, game)


def trick_for(trick: TrickOptions, conventions: Conventions) -> Trick:
    """Return the trick for a strategy that brings none: by default Cheney's, with the whole pack."""
    return Trick.from_dict({"deck": len(conventions.pack), "hand": 5} | given(trick))


def check_agreement(name: object, stated: Trick, trick: TrickOptions) -> None:
    """Refuse options that contradict the trick which a file or a strategy states."""
    if Trick.from_dict(given(stated) | given(trick)) != stated:
        raise SynthError(f"{name} is for {stated}, which is not the trick asked for")


# Files.


def request_for(trick: TrickOptions) -> Json:
    """Say what the user has given as the checker takes it: a game, or else some options."""
    if is_game_source(trick) and not as_trick(trick):
        return {"games": [trick], "options": {}}
    return {"games": [], "options": given(trick)}


def header_of(
    path: Path, trick: TrickOptions, partial: bool = False, request: Json | None = None
) -> Json:
    """Return a file's header. A .csv file has none, so one is made from what the user has given."""
    if suffix_of(path) == ".csv":
        request = request or request_for(trick)
        with users_code(Watch(), MOST_BYTES):
            subject = subject_asked_for(path, request["games"], request["options"])
        if "trick" in subject:
            subject = {"trick": Trick.from_dict(subject["trick"]).to_dict()}
        return cast(Json, csv_document(path, subject, partial))
    header = read_header(path)
    if header["format"] not in (STRATEGY, CERTIFICATE) or game_named_in(path, header):
        return header
    if "rule" in header and "deck" in given(trick):  # A hiding rule fits any deck.
        header["trick"] = trick_in(path, header).with_deck(given(trick)["deck"]).to_dict()
    if "trick" in header:
        check_agreement(path, trick_in(path, header), trick)
    return header


def table_file(path: Path, header: Json, conventions: Conventions, watch: Watch) -> "TableFile":
    """Open the table of a trick, whose header is in hand."""
    file: TableFile = _table_file(
        path, header, conventions, searched_capacities(trick_in(path, header), watch)
    )
    return file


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
    if "game" in header and "rule" in header:
        return _read_card_rule(path, header, game)
    if "game" in header or "moves" in header:
        return read_game_strategy(
            path, header, game if "game" in header else trick_in(path, header)
        )
    return table_file(path, header, conventions, watch).load(watch, lenient)
