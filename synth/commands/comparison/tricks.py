"""The arena of Cheney's trick, whose strategies play whole blocks of hands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import comb, log2
from typing import Any, cast

import numpy as np

from synth.check.forms import Rows
from synth.commands.checking import check_strategy
from synth.commands.comparison.arena import Arena, Bounds, Contestant, Measures, Played
from synth.commands.comparison.likeness import MOST_ROWS, Likeness, find_likenesses
from synth.commands.limit import limit
from synth.commands.sources.mappings import pairs_in, sizes_in
from synth.commands.sources.resolve import (
    Source,
    TrickOptions,
    given,
    header_of,
    is_file,
    resolve_for,
    trick_for,
)
from synth.commands.sources.user_strategy import UserStrategy
from synth.errors import FaultError, SynthError
from synth.files.documents import trick_in
from synth.model.procedure import Procedure
from synth.model.ranking import Array, hands_of
from synth.model.trick_strategy import TrickStrategy
from synth.rules.hands import DOWN
from synth.rules.support import has_fast_methods
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.sizes import count_situations
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import Conventions
from synth.words import spell


class TrickArena(Arena):
    game: Trick

    def __init__(self, game: Trick, conventions: Conventions, seed: int, watch: Watch) -> None:
        if not has_fast_methods(game):
            raise SynthError(
                f"compare is not supported with {game}: it has only the general methods"
            )
        super().__init__(game, conventions, seed, watch)
        self.hands = count_situations(game)

    def limit(self, seconds: float) -> Bounds:
        found = limit(self.game.hand, time_limit=seconds, **self.game.variants())
        return Bounds(lower=found.lower, upper=found.upper, max_deck=found.max_deck)

    def defaults(self) -> list[str]:
        trick = self.game
        can_hide_ends = (
            trick.hide is None and trick.chooser == "assistant" and 1 <= trick.hidden <= 2
        )
        searches = ["found", "ends"] if can_hide_ends and not trick.face_down else ["found"]
        return [*searches, *CONSTRUCTIONS, "end-picking"]

    def game_to_search(self, name: str) -> Trick | None:
        if name == "ends":
            return replace(self.game, hide="ends")
        return self.game if name == "found" else None

    def enter(self, row: Measures, source: Source) -> Contestant | None:
        strategy = _read(row, source, self.game, self.conventions, self.watch)
        if strategy is None:
            return None
        return _enter_by_check(row, strategy, self.game, self.seed, self.watch)

    def blocks(self, contestants: list[Contestant]) -> Iterator[tuple[int, Array]]:
        hands = hands_of(self.game)
        for start, cards in hands.blocks(self.game.slots):
            self.watch.tick("comparing", start, hands.count)
            yield start, cards

    def play(self, contestant: Contestant, block: tuple[int, Array]) -> Played:
        rows = cast(TrickStrategy, contestant.strategy).rows_of(*block)
        served = rows if rows.served.all() else rows.select(rows.served)
        counts = np.zeros(self.game.hand, np.int64)
        for earlier, card in enumerate(served.hide):
            # Of equal cards, the hidden ones count as the lowest.
            places = (served.hand < card).sum(axis=0) + (served.hide[:earlier] == card).sum(axis=0)
            counts += np.bincount(places, minlength=len(counts))[: len(counts)]
        return Played(rows.served, _display_numbers(self.game, rows), rows.hide, counts, rows)

    def describe(self, played: Played, row: int) -> tuple[Any, Any]:
        rows = played.source
        shown = [None if card == DOWN else card for card in rows.show[:, row].tolist()]
        return rows.hand[:, row].tolist(), shown

    def shares_displays(self, contestant: Contestant) -> bool:
        return not contestant.row["valid"] or self.game.face_down or self.game.guesses > 1

    def fill_in(self, contestant: Contestant, displays: Array) -> None:
        trick = self.game
        row = contestant.row
        row["displays_used"] = len(displays) if self.shares_displays(contestant) else row["served"]
        # The checker counts nothing for an invalid table. But it may be right once for each display.
        once_a_display = not (trick.swaps or trick.face_down or trick.guesses > 1)
        if row["served"] is None and row["check"] == "exhaustive" and once_a_display:
            row["served"] = row["displays_used"]
        row["bits_passed"] = round(_bits_passed(trick), 2)

    def likenesses(
        self, valid: list[Contestant], identical: list[Likeness]
    ) -> list[Likeness] | None:
        if self.hands * len(valid) > MOST_ROWS:
            return None
        named = [(row["name"], cast(TrickStrategy, strategy)) for row, strategy in valid]
        return find_likenesses(self.game, named, self.watch)


def common_trick(sources: Sequence[Source], trick: TrickOptions, conventions: Conventions) -> Trick:
    """Return the trick given. If that lacks a size, the first strategy that has one supplies it."""
    options = given(trick)
    if "deck" not in options or "hand" not in options:
        for source in sources:
            if isinstance(source, TrickStrategy):
                return Trick.from_dict(given(source.trick) | options)
            if isinstance(source, Mapping):
                return trick_for(sizes_in(pairs_in(source)) | options, conventions)
            if path := is_file(source):
                stated = trick_in(path, header_of(path, trick))
                return Trick.from_dict(given(stated) | options)
    return trick_for(trick, conventions)


def _read(
    row: Measures, source: Source, trick: Trick, conventions: Conventions, watch: Watch
) -> TrickStrategy | None:
    """Read a strategy, leniently if it has a fault. Note in its row what is wrong with it."""
    try:
        try:
            return resolve_for(source, trick, conventions, watch)
        except FaultError as fault:
            row["note"] = str(fault)
            return resolve_for(source, trick, conventions, watch, lenient=True)
    except FaultError:
        return None
    except SynthError as error:
        # A construction may well be for another variant. Anything else is the user's mistake.
        name = row["name"]
        if name in CONSTRUCTIONS and (trick.variants() or name in FACE_DOWN):
            row["note"] = str(error)
            return None
        raise


def _enter_by_check(
    row: Measures, strategy: TrickStrategy, trick: Trick, seed: int, watch: Watch
) -> Contestant | None:
    """Check a strategy that was given. Even an invalid one is entered, if it can be played."""
    row["size_bytes"] = strategy.size() or None
    row["max_deck"] = strategy.largest_deck
    if not _is_for(strategy, trick):
        row["note"] = f"cannot do this trick: it is for {strategy.trick}"
        return None
    try:
        checked = check_strategy(strategy, watch, seed=seed, tally=True)
    except FaultError as fault:
        row |= {"check": "exhaustive", "note": row["note"] or str(fault)}
        runs_code = isinstance(strategy, Procedure | UserStrategy)
        return None if runs_code else Contestant(row, strategy)
    row["valid"] = checked.served == checked.hands and not row["note"]
    row["check"] = checked.check
    row["served"] = None if checked.check == "sampled" else checked.served
    if checked.unchecked and row["valid"]:
        row |= {"valid": None, "note": checked.unchecked[0]}
    reach = row["max_deck"]
    if reach is not None and reach < trick.deck:
        row |= {"valid": False, "note": f"cannot do this deck: it reaches {spell(reach)} cards"}
    return Contestant(row, strategy)


def _is_for(strategy: TrickStrategy, trick: Trick) -> bool:
    """One that hides only some places is still a strategy where the assistant may hide any."""
    if trick.hide is None and trick.chooser == "assistant":
        return replace(strategy.trick, hide=None) == trick
    return strategy.trick == trick


def _bits_passed(trick: Trick) -> float:
    """Measure what the magician learns: one of the answers that distinct shown cards leave open."""
    ways_to_complete = max(comb(trick.faces - trick.shown, trick.hidden), 1)
    return log2(ways_to_complete * trick.secret)


def _display_numbers(trick: Trick, rows: Rows) -> Array:
    """Read each display as the digits of a number, modulo 2**64, in the way that gives the least."""
    # The base is odd, since the powers of an even one would soon be 0.
    base = ((trick.faces + 1) * trick.rotations) | 1
    readings = _readings(trick, rows)
    numbers = np.zeros((len(readings), len(rows)), np.int64)
    for number, reading in zip(numbers, readings, strict=True):
        for digit in reading:
            number *= base
            number += digit
    return np.asarray(numbers.min(axis=0))


def _readings(trick: Trick, rows: Rows) -> list[Array]:
    """Return every way to read the displays, with a card and its turn as one number."""
    laid = rows.show
    if trick.rotations > 1:
        laid = laid + (trick.faces + 1) * rows.turns.astype(np.int64)
    if trick.arrangement.unordered:
        return [np.sort(laid, axis=0)]
    _identity, *other_ways = trick.arrangement.group(tuple(range(trick.places)))
    return [laid, *(laid[list(way)] for way in other_ways)]
