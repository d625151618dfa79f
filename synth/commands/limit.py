"""`limit`: the largest deck of a trick or a card game, a grid of those, or the cases of any game."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, cast

from synth.commands.cases import axes_in, decide_cases, family_name, finds_the_deck
from synth.commands.grids import MOST_CELLS, LimitGrid, Skipped, as_label, entry_of, over_grid
from synth.commands.largest_deck import largest_deck, not_tried
from synth.commands.results import Limit, Result
from synth.commands.sources.given import read_given
from synth.commands.sources.resolve import Source
from synth.errors import Interrupted, NoGameError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.printing.entries import LimitEntry
from synth.reading import Json
from synth.rules.about import GameName
from synth.rules.card_game import CardGame, DealtGame
from synth.rules.game import Game
from synth.rules.grids import choices_of
from synth.rules.guard.loading import game_class, load_game
from synth.rules.loading import parameters_of
from synth.rules.trick import Trick
from synth.runtime.watch import Progress, Watch

FURTHER_SECONDS = 1.0
MOST_FURTHER = 20


def limit(
    game: int | str | type[Game] | CardGame | None = None,
    /,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    start: Source | None = None,
    progress: Progress | None = None,
    set: Mapping[str, Any] | None = None,
    **options: Any,
) -> Any:
    """Find the largest deck for which a strategy exists. Give the hand, and any options of Trick.

    `start` is evidence to improve on: a strategy, a certificate, a folder of them, or a list of those.
    The best on each side is rechecked first. `output` gets each improvement.

    A CardGame, or its class with settings, may stand in place of the hand. Settings that are ranges
    then give a LimitGrid. Given a `deck` too, or any other game, decide each case of the ranges.
    A setting that has the name of one of these keywords goes in `set`, as in set={"seed": 3}.

    >>> limit(5).max_deck, limit(5, copies=2).max_deck
    (124, 110)
    >>> limit("coins", n=range(1, 6)).possible
    [1, 2, 4]
    """
    if game is None and _is_a_game(options.get("hand")):
        game = options.pop("hand")
    if not isinstance(set, Mapping | None):
        raise SynthError(f"set takes a dict of settings, not {set!r:.40}")
    for name in options.keys() & (set or {}):
        raise SynthError(f"{name} is given twice")
    options |= set or {}
    own: Json = {
        "seed": seed,
        "time_limit": time_limit,
        "output": output,
        "start": start,
        "progress": progress,
    }
    if not _is_a_game(game):
        if "deck" in options:
            raise SynthError("limit finds the deck: leave out --deck")
        if game is not None and "hand" in options:
            raise SynthError("hand is given twice")
        hand = {} if game is None else {"hand": game}
        return largest_deck(Trick.from_dict(hand | options, deck=False), **own)
    if isinstance(game, Game):
        return largest_deck(_with_open_deck(game, options), **own)
    kind = game_class(cast(str, game))
    for name, value in own.items():
        # Such a value was once taken for the game's, so it must not now change the game in silence.
        is_given = value != 0 if name == "seed" else value is not None
        if is_given and name in parameters_of(kind) and name not in options:
            raise SynthError(
                f"{name} is limit's own keyword, and {kind.__name__} has a setting of that name too. "
                f"Give the game's as set={{{name!r}: ...}}"
            )
    return limit_game(kind, options, **own)


def _is_a_game(value: object) -> bool:
    """Whether this is a game that is no trick, or the class or the name of one."""
    if isinstance(value, str):
        return not value.isdigit()
    return isinstance(value, type | Game) and not isinstance(value, Trick)


def _with_open_deck(game: Game, options: Mapping[str, Any]) -> DealtGame:
    """Take a card game that has been made, and so has all its settings."""
    if isinstance(game, DealtGame):
        raise SynthError("limit finds the deck: leave out with_deck(), or the setting deck")
    name = type(game).__name__
    if not isinstance(game, CardGame):
        raise SynthError(
            f"{name} is no CardGame, so limit needs its class, and a range for one of its "
            f"settings, as in limit({name}, n=range(1, 9))"
        )
    for keyword in options:
        raise SynthError(
            f"limit takes no {keyword!r} with a game that has been made. "
            f"Settings and decks go with its class, as in limit({name}, hand=5)"
        )
    return game.with_deck(1)


def limit_game(
    source: str | type[Game],
    settings: Mapping[str, Any],
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    progress: Progress | None = None,
    start: Source | None = None,
    *,
    with_partial_tables: bool = False,
    as_grid: bool = False,
) -> Result:
    """Find a card game's largest deck, or a grid of them, or else decide every case of a game.

    `as_grid` asks for a grid even if no setting varies.
    """
    kind = game_class(source)
    if not finds_the_deck(kind, settings):
        if start is not None:
            raise SynthError("--from is for a trick, or for a card game that is given no deck")
        return decide_cases(
            kind, settings, seed, Watch(time_limit, progress), output, with_partial_tables
        )
    settings = {name: value for name, value in settings.items() if name != "deck"}

    def make(cell: Mapping[str, Any]) -> DealtGame:
        return cast(CardGame, load_game(kind, **cell)).with_deck(1)

    axes = axes_in(settings)
    if not (axes or as_grid):
        return largest_deck(
            make(settings),
            seed=seed,
            time_limit=time_limit,
            output=output,
            start=start,
            progress=progress,
        )
    if output is not None:
        raise SynthError(
            "-o saves the certificate of one limit: leave out the ranges, or use a sweep"
        )
    return _grid_of_limits(
        family_name(kind, settings), settings, axes, make, seed, Watch(time_limit, progress), start
    )


def limit_grid(
    *,
    seed: int = 0,
    time_limit: float | None = None,
    start: Source | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> LimitGrid:
    """Run `limit` for each combination of the options that are ranges or lists.

    The time limit is for all the cells together. Each in turn may take half of what is left.
    Each starts from the evidence in `start` that is about it, even when no time is left.

    >>> [cell.max_deck for cell in limit_grid(hand=range(3, 6), hidden=2).results]
    [4, 7, 14]
    """

    def make(cell: Mapping[str, Any]) -> Trick:
        return Trick.from_dict(cell, deck=False)

    def is_axis(values: object) -> bool:
        return isinstance(values, Iterable) and not isinstance(values, str)

    axes = {name: list(values) for name, values in options.items() if is_axis(values)}
    return _grid_of_limits(None, options, axes, make, seed, Watch(time_limit, progress), start)


class FurtherLimits:
    """Finds a card game's limits past the end of a row, for as long as a second allows."""

    def __init__(
        self, make: Callable[[Mapping[str, Any]], Any], options: Mapping[str, Any], seed: int
    ) -> None:
        self.make = make
        self.options = options
        self.seed = seed
        self.found: dict[str, list[tuple[int, LimitEntry]]] = {}

    def __call__(
        self, row: dict[str, Any], across: str, last: int
    ) -> Iterator[tuple[int, LimitEntry]]:
        key = repr((row, across, last))
        if key not in self.found:
            self.found[key] = list(self._limits(row, across, last))
        return iter(self.found[key])

    def _limits(
        self, row: dict[str, Any], across: str, last: int
    ) -> Iterator[tuple[int, LimitEntry]]:
        # A row's options are labels, which stand for the settings as they were given.
        settings = dict(self.options)
        for name, values in axes_in(self.options).items():
            settings[name] = next(
                (each for each in values if as_label(each) == row.get(name)), None
            )
        watch = Watch(FURTHER_SECONDS)
        with contextlib.suppress(SynthError):
            for value in range(last + 1, last + MOST_FURTHER):
                game = self.make(settings | {across: value})
                found = largest_deck(game, seed=self.seed, time_limit=watch.share(1))
                yield value, entry_of(row, found)
                if found.max_deck is None:
                    return


def _grid_of_limits(
    name: GameName | None,
    options: Mapping[str, Any],
    axes: Mapping[str, Any],
    make: Callable[[Mapping[str, Any]], Trick | DealtGame],
    seed: int,
    watch: Watch,
    start: Source | None,
) -> LimitGrid:
    # A grid of tricks has corners where the options clash. A game that fails has a mistake in it.
    skips = (TooLargeError, NoGameError) if name else (SynthError,)
    given = read_given(start)
    games = []
    for choice in islice(choices_of(axes), MOST_CELLS if given.named else 0):
        with contextlib.suppress(*skips):
            games.append(make({**options, **choice}))
    given.require_use(games)

    def find_limit(game: Trick | DealtGame, seconds: float | None, stop: str | None) -> Limit:
        share = given.about(game)
        if stop == "interrupted" or (stop and not share.leads):
            return not_tried(game, seed, stop)
        progress = watch.progress if name else None  # A trick's limit is soon found.
        return largest_deck(game, seed=seed, time_limit=seconds, start=share, progress=progress)

    cells, interrupted = over_grid(options, axes, make, find_limit, watch, skips)
    grid = LimitGrid(
        command="limit",
        game=name,
        axes={axis: list(map(as_label, values)) for axis, values in axes.items()},
        seed=seed,
        skipped=[
            Skipped(options=cell.options, reason=str(cell.reason))
            for cell in cells
            if cell.is_skipped
        ],
        cells=cells,
        further=None if name is None or interrupted else FurtherLimits(make, options, seed),
    )
    if interrupted:
        raise Interrupted(grid)
    if not grid.results:
        raise SynthError(grid.skipped[0]["reason"] if grid.skipped else "the grid is empty")
    return grid
