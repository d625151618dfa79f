"""`end-picking`: prove a force, refute it, or find a row that makes one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import comb
from typing import TypedDict

from synth.check.end_picking import MOST_SEQUENCES, Play, can_force, find_force
from synth.errors import CrashError, OutOfTimeError, SynthError, TooLargeError
from synth.game import Verdict
from synth.results import Result
from synth.runtime.child import in_child
from synth.runtime.watch import Progress, Watch
from synth.strategies.end_picking import forced_card, outcomes
from synth.words import spell

LONGEST_ROW, LONGEST_SEARCHED_ROW, MOST_SCANNED = 5000, 500, 10**8


class Outcome(TypedDict):
    from_right: int
    total: int
    place: int | None
    card: int | None
    sequences: int


@dataclass(frozen=True, kw_only=True)
class EndPicking(Result):
    """`possible` means that the row `order` forces the card `forced`."""

    row: int
    picks: int
    verdict: Verdict = Verdict.UNKNOWN
    order: list[int] | None = None
    divisor: int | None = None
    forced: int | None = None
    counterexample: Play | None = None
    outcomes: list[Outcome] = field(default_factory=list)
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
    if order is not None and (force is not None or sorted(order) != list(range(1, row + 1))):
        raise SynthError(f"--order must list the cards 1 to {row} once each, and excludes --force")
    result = EndPicking(command="end-picking", row=row, picks=picks, divisor=divisor)
    if force is None:
        return _play(result, list(order or range(1, row + 1)), divisor or row - picks)
    if not 1 <= force <= row:
        raise SynthError(f"--force must be a card from 1 to {row}, not {force}")
    watch = Watch(time_limit, progress)
    try:
        if not can_force(row, picks, divisor, force, watch):
            why = "Wherever the card lies, the audience can take it."
            if row > 2 * picks:
                why = "Went through every divisor, and every sum that the picks could then have."
            return replace(
                result, verdict=Verdict.IMPOSSIBLE, check="exhaustive", explanation=[why]
            )
        result = replace(result, engine="cpsat")
        found = in_child(_synthesise, (row, picks, divisor, force), watch)
    except OutOfTimeError as error:
        return replace(result, reason=str(error))
    if found is None:
        raise CrashError("CP-SAT found no row where the checker finds one, which is a bug")
    result = _play(result, *found)
    if sorted(found[0]) != list(range(1, row + 1)) or result.forced != force:
        raise CrashError("the checker rejected CP-SAT's row, which is a bug")
    return result


def scan_end_picking(
    rows: Iterable[int], picks: Iterable[int], *, divisor: int | None = None
) -> EndPickingScan:
    """Every (row, picks) in these ranges that forces a card."""
    rows, picks = list(rows), list(picks)
    _check_sizes(max(rows, default=0), min(picks, default=0), divisor, LONGEST_ROW)
    if (steps := len(rows) * sum(picks)) > MOST_SCANNED:
        raise TooLargeError(f"too large: this scan has about {spell(steps)} outcomes")
    sizes = ((n, k, divisor or n - k) for n in rows for k in picks if k < n)
    works = [
        {"row": n, "picks": k, "divisor": d, "forced": end_picking(n, k, divisor=d).forced or 0}
        for n, k, d in sizes
        if forced_card(range(1, n + 1), k, d)
    ]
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


def _play(result: EndPicking, order: list[int], divisor: int) -> EndPicking:
    picks = result.picks
    forced, counterexample = find_force(order, picks, divisor)
    if forced != forced_card(order, picks, divisor):
        raise CrashError("the checker disagrees with the model of end-picking, which is a bug")
    how = "Played" if 2**picks <= MOST_SEQUENCES else f"Played the {picks + 1} outcomes of"
    said = f"{how} all {spell(2**picks)} sequences of picks: each leads to {forced}."
    return replace(
        result,
        verdict=Verdict.POSSIBLE if forced else Verdict.IMPOSSIBLE,
        order=order,
        divisor=divisor,
        forced=forced,
        counterexample=counterexample,
        outcomes=[
            {
                "from_right": right,
                "total": total,
                "place": place,
                "card": card,
                "sequences": comb(picks, right),
            }
            for right, total, place, card in outcomes(order, picks, divisor)
        ],
        check="exhaustive",
        explanation=[said] * bool(forced),
    )


def _synthesise(
    row: int, picks: int, divisor: int | None, card: int, watch: Watch
) -> tuple[list[int], int] | None:
    from ortools.sat.python import cp_model

    from synth.runtime.cpsat import new_solver, satisfy

    watch.tick("searching for a row")
    # One more pick from the right moves the card one place up, so it must add the divisor.
    for divisors in [(divisor, divisor)] if divisor else [(2, row), (1, 1)]:
        if divisors[0] >= row:
            continue
        model = cp_model.CpModel()
        order = [model.new_int_var(1, row, "") for _ in range(row)]
        step, first_place = (
            model.new_int_var(*divisors, ""),
            model.new_int_var(1, row - 2 * picks, ""),
        )
        model.add_all_different(order)
        model.add_element(first_place + picks - 1, order, card)
        model.add_multiplication_equality(sum(order[:picks]), [step, first_place])
        for taken in range(picks):
            model.add(order[row - 1 - taken] == order[picks - 1 - taken] + step)
        solver = satisfy(model)
        if solver is None:
            continue
        in_place = [model.new_bool_var("") for _ in order]
        for place, variable in enumerate(order):
            model.add(variable == place + 1).only_enforce_if(in_place[place])
            model.add_hint(variable, solver.value(variable))
        model.maximize(sum(in_place))
        tidier = new_solver()
        tidier.parameters.max_deterministic_time = 3.0  # Tidiness is only a preference.
        if tidier.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            solver = tidier
        return [solver.value(variable) for variable in order], solver.value(step)
    return None
