"""`limit` for any game: every case is tried, since a game need not get harder as it grows.

A setting that is a range or a list is an *axis*, and each choice of a value on every axis is a *case*.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from math import prod
from typing import Any, cast

from synth.commands.grids import GameLimit, Skipped, over_grid, verdict_of
from synth.commands.judge import judge
from synth.commands.results import Decision
from synth.commands.saving import certificate_of, certificate_path
from synth.commands.sources.given import leads_in_output
from synth.commands.start import earlier_case
from synth.errors import Interrupted, NoGameError, SynthError
from synth.files.disk import PathLike
from synth.files.documents import write_certificate
from synth.model.certificate import CaseList, Certificate
from synth.rules.about import GameName, class_name
from synth.rules.card_game import CardGame, DealtGame
from synth.rules.game import Game, Verdict
from synth.rules.grids import choices_of
from synth.rules.guard.loading import load_game
from synth.rules.values import are_values, to_json
from synth.runtime.watch import Watch
from synth.search.question import GRACE, Question
from synth.words import LONGEST_RANGE, spell


def finds_the_deck(kind: type[Game], settings: Mapping[str, Any]) -> bool:
    """Whether `limit` looks for a largest deck. If not, it decides the cases that it is given."""
    return issubclass(kind, CardGame) and settings.get("deck") is None


def family_name(kind: type[Game], settings: Mapping[str, Any]) -> GameName:
    """Name a game with those of its settings that do not vary, as far as JSON can hold them."""
    stated = {name: to_json(value) for name, value in settings.items() if _is_one_value(value)}
    return {"name": class_name(kind), "set": stated}


def _is_one_value(setting: object) -> bool:
    return not isinstance(setting, range | list) and are_values([setting])


def axes_in(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Pick out the settings that vary, and refuse them if they give no case or too many."""
    axes = {name: values for name, values in settings.items() if isinstance(values, range | list)}
    count = prod(map(len, axes.values()))
    if not 0 < count <= LONGEST_RANGE:
        raise SynthError(f"the ranges have {spell(count)} cases: give from 1 to {LONGEST_RANGE:,}")
    return axes


class _CaseMaker:
    """Makes the game of each case. Those that differ only in the deck share their templates."""

    def __init__(self, kind: type[Game]) -> None:
        self.kind = kind
        self._dealt: dict[tuple[int, ...], DealtGame] = {}

    def game(self, settings: dict[str, Any]) -> Game:
        if not issubclass(self.kind, CardGame):
            return load_game(self.kind, **settings)
        deck = settings["deck"]
        if deck == 0:
            raise NoGameError("a deck with no cards has no situation")
        others = {name: value for name, value in settings.items() if name != "deck"}
        # A setting need not be hashable, but the cases that share a value hold the same object.
        key = tuple(map(id, others.values()))
        if key not in self._dealt:
            self._dealt[key] = cast(CardGame, load_game(self.kind, **others)).with_deck(deck)
        return self._dealt[key].with_deck(deck)


def decide_cases(
    kind: type[Game],
    settings: Mapping[str, Any],
    seed: int,
    watch: Watch,
    output: PathLike | None,
    with_partial_tables: bool,
) -> GameLimit:
    """Decide every case of a game, and save the certificates of all of them in `output`."""
    path = certificate_path(output, kind)
    earlier = leads_in_output(path, "cases") if path else []
    # The values are listed once, so that each stays the same object.
    axes = {name: list(values) for name, values in axes_in(settings).items()}
    if not axes and issubclass(kind, CardGame):
        raise SynthError("limit finds the deck: leave it out, or give a range, as in --deck 5..9")
    if not axes:
        raise SynthError("limit needs a setting with a range to try, such as --set n=1..9")
    maker = _CaseMaker(kind)
    certificates: list[Certificate] = []
    number = 0

    def make(case: dict[str, Any]) -> Game:
        nonlocal number
        number += 1
        return maker.game(case)

    def decide(game: Game, seconds: float | None, stop: str | None) -> Decision | None:
        decision = earlier_case(earlier, Question(game, seed, watch))
        if decision is None and stop:
            return None
        if decision is None:
            decision = judge(
                "prove", Question(game, seed, Watch(seconds, watch.progress), grace=GRACE)
            )
        if path and decision.verdict != Verdict.UNKNOWN:
            certificates.append(
                certificate_of(decision, path, watch, f"case{number}", with_partial_tables)
            )
        return replace(
            decision, strategy=None, partial_table=None, attachments={}
        )  # They may be large.

    cells, interrupted = over_grid(settings, axes, make, decide, watch)
    verdicts: dict[Verdict | None, list[Any]] = defaultdict(list)
    skipped: list[Skipped] = []
    for case, cell in zip(choices_of(axes), cells, strict=True):
        verdicts[verdict_of(cell)].append(case if len(axes) > 1 else next(iter(case.values())))
        if cell.is_skipped:
            skipped.append({"options": case, "reason": str(cell.reason)})
    if list(verdicts) == [None]:
        raise SynthError(skipped[0]["reason"])

    family = family_name(kind, settings)
    if interrupted and len(certificates) < len(earlier):
        certificates.clear()  # Ctrl-C may have cut short the recheck of an earlier case.
    if path and certificates:
        write_certificate(path, CaseList(about={"game": family}, cases=certificates))
    result = GameLimit(
        command="limit",
        game=family,
        seed=seed,
        varies=list(axes),
        possible=verdicts[Verdict.POSSIBLE],
        impossible=verdicts[Verdict.IMPOSSIBLE],
        unknown=verdicts[Verdict.UNKNOWN],
        skipped=skipped,
        cells=cells,
        seconds=watch.elapsed,
        output=path if certificates else None,
    )
    if interrupted:
        raise Interrupted(result)
    return result
