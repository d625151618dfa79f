"""`end-picking`: prove a force, refute it, or find a row that makes one.

`strategies/end_picking.py` states the game.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import comb
from typing import TypedDict

from synth.check.live.end_picking import MOST_SEQUENCES, Play, can_force, find_force
from synth.commands.results import Result
from synth.errors import CrashError, OutOfTimeError, SynthError, TooLargeError
from synth.rules.game import Verdict
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.watch import Progress, Watch
from synth.strategies.end_picking import forced_card, outcomes
from synth.words import spell

search_for_row = deferred("synth.search.end_picking:search_for_row")

LONGEST_ROW = 5000
LONGEST_SEARCHED_ROW = 500
MOST_SCANNED = 10**8
"""The most outcomes that a scan may play."""


class CountedOutcome(TypedDict):
    """What follows from so many picks from the right, and how many sequences of picks have so many."""

    from_right: int
    total: int
    place: int | None
    card: int | None
    sequences: int


@dataclass(frozen=True, kw_only=True)
class EndPicking(Result):
    """The result of `end_picking`. It is possible if the row `order` forces the card `forced`."""

    row: int
    picks: int
    verdict: Verdict = Verdict.UNKNOWN
    order: list[int] | None = None
    divisor: int | None = None
    forced: int | None = None
    counterexample: Play | None = None
    outcomes: list[CountedOutcome] = field(default_factory=list)
    check: str | None = None
    reason: str | None = None
    explanation: list[str] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        return self.verdict.exit_status


@dataclass(frozen=True, kw_only=True)
class EndPickingScan(Result):
    """The sizes at which the row in counting order forces a card."""

    works: list[dict[str, int]]


def end_picking(
    row: int,
    picks: int,
    *,
    divisor: int | None = None,
    order: Sequence[int] | None = None,
    force: int | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> EndPicking:
    """Play the cards 1..row, by default in counting order with the divisor `row - picks`.

    With `force`, search instead for an order and a divisor that force that card.

    >>> end_picking(9, 3).forced
    4
    """
    _check_sizes(row, picks, divisor, LONGEST_ROW if force is None else LONGEST_SEARCHED_ROW)
    cards = list(range(1, row + 1))
    if order is not None and (force is not None or sorted(order) != cards):
        raise SynthError(f"--order must list the cards 1 to {row} once each, and excludes --force")
    undecided = EndPicking(command="end-picking", row=row, picks=picks, divisor=divisor)
    if force is None:
        return _play(undecided, list(order or cards), divisor or row - picks)
    if not 1 <= force <= row:
        raise SynthError(f"--force must be a card from 1 to {row}, not {force}")
    return _force(undecided, force, Watch(time_limit, progress))


def scan_end_picking(
    rows: Iterable[int], picks: Iterable[int], *, divisor: int | None = None
) -> EndPickingScan:
    """Find every row length and number of picks, among these, at which counting order forces a card."""
    rows = list(rows)
    picks = list(picks)
    _check_sizes(max(rows, default=0), min(picks, default=0), divisor, LONGEST_ROW)
    steps = len(rows) * sum(picks)
    if steps > MOST_SCANNED:
        raise TooLargeError(f"too large: this scan has about {spell(steps)} outcomes")
    works = []
    for row, taken in product(rows, picks):
        its_divisor = divisor or row - taken
        if taken < row and forced_card(range(1, row + 1), taken, its_divisor):
            checked = end_picking(row, taken, divisor=its_divisor)
            forced = checked.forced or 0
            works.append({"row": row, "picks": taken, "divisor": its_divisor, "forced": forced})
    return EndPickingScan(command="end-picking", works=works)


def _check_sizes(row: int, picks: int, divisor: int | None, longest: int) -> None:
    if not 1 <= picks < row:
        raise SynthError(f"--picks must be at least 1 and less than --row, not {picks} of {row}")
    if divisor is not None and divisor < 1:
        raise SynthError(f"--divisor must be at least 1, not {divisor}")
    if row > longest:
        raise TooLargeError(
            f"too large: the row has {spell(row)} cards, and the most is {longest:,}"
        )


def _force(result: EndPicking, card: int, watch: Watch) -> EndPicking:
    """Let the checker decide whether any row forces the card. If one does, search for it."""
    row = result.row
    picks = result.picks
    divisor = result.divisor
    try:
        if not can_force(row, picks, divisor, card, watch):
            if row > 2 * picks:
                why = "Went through every divisor, and every sum that the picks could then have."
            else:
                why = "Wherever the card lies, the audience can take it."
            return replace(
                result, verdict=Verdict.IMPOSSIBLE, check="exhaustive", explanation=[why]
            )
        result = replace(result, engine="cpsat")
        found = in_child(search_for_row, (row, picks, divisor, card), watch)
    except OutOfTimeError as error:
        return replace(result, reason=str(error))
    if found is None:
        raise CrashError("CP-SAT found no row where the checker finds one, which is a bug")
    order, found_divisor = found
    result = _play(result, order, found_divisor)
    if sorted(order) != list(range(1, row + 1)) or result.forced != card:
        raise CrashError("the checker rejected CP-SAT's row, which is a bug")
    return result


def _play(result: EndPicking, order: list[int], divisor: int) -> EndPicking:
    """Have the checker play this row, and fill in the result."""
    picks = result.picks
    forced, counterexample = find_force(order, picks, divisor)
    if forced != forced_card(order, picks, divisor):
        raise CrashError("the checker disagrees with the model of end-picking, which is a bug")
    counted = [
        CountedOutcome(
            from_right=right, total=total, place=place, card=card, sequences=comb(picks, right)
        )
        for right, total, place, card in outcomes(order, picks, divisor)
    ]
    explanation = []
    if forced:
        how = "Played" if 2**picks <= MOST_SEQUENCES else f"Played the {picks + 1} outcomes of"
        explanation = [f"{how} all {spell(2**picks)} sequences of picks: each leads to {forced}."]
    return replace(
        result,
        verdict=Verdict.POSSIBLE if forced else Verdict.IMPOSSIBLE,
        order=order,
        divisor=divisor,
        forced=forced,
        counterexample=counterexample,
        outcomes=counted,
        check="exhaustive",
        explanation=explanation,
    )
