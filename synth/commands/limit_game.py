"""`limit` for a game: every value is tried, since a game need not get harder as it grows.

`synth/files/game_cases.py` defines its axes and its cases.
A card game that is given no deck is passed on instead, to have its largest deck found.
"""

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypedDict, cast, overload

from synth.commands.judge import judge
from synth.commands.results import NOT_IN_JSON, Decision, Limit, Result
from synth.commands.saving import certificate_of, certificate_path
from synth.commands.sources.given import leads_in_output
from synth.commands.sources.resolve import Source, is_file
from synth.commands.start import earlier_case
from synth.errors import Interrupted, NoGameError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.files.documents import Json, write_certificate
from synth.files.game_cases import CaseMaker, axes_in, family_name, finds_the_deck
from synth.files.game_source import game_class, load_game, parameters_of
from synth.model.certificate import CaseList, Certificate
from synth.model.strategy import Strategy
from synth.printing.entries import VerdictEntry
from synth.printing.markup import Section
from synth.printing.pivot import Pivot
from synth.rules.about import GameName
from synth.rules.card_game import CardGame, DealtGame
from synth.rules.game import Game, Verdict
from synth.rules.trick import Trick
from synth.rules.values import are_values, text_of
from synth.runtime.extras import data_frame
from synth.runtime.lazy import deferred
from synth.runtime.watch import Progress, Watch
from synth.search.question import GRACE, Question

_limit_card_game = deferred("synth.commands.limit:limit_card_game")
_card_game_grid = deferred("synth.commands.limit_grid:card_game_grid")

OWN_ARGUMENTS: dict[str, Callable[[object], bool]] = {
    "seed": lambda value: isinstance(value, Integral),
    "time_limit": lambda value: value is None or isinstance(value, Real),
    "output": lambda value: value is None or isinstance(value, str | os.PathLike),
    "progress": lambda value: value is None or callable(value),
    "start": lambda value: value is None or _names_evidence(value),
}
"""The keywords of `limit` itself, each with a test for the values that it can use on a game."""


class Skipped(TypedDict):
    """A case that was passed over, and why."""

    options: dict[str, Any]
    reason: str


class Case(NamedTuple):
    """What became of one case."""

    settings: dict[str, Any]
    """All that were given, as a table shows them."""
    verdict: Verdict | None
    """None if the settings make no game."""
    reason: str | None
    decision: Decision | None = None

    def entry(self) -> VerdictEntry:
        trusted = self.decision is not None and bool(self.decision.trusted)
        return VerdictEntry(self.settings, self.verdict, trusted)

    def row(self) -> Json:
        keys = ("hands", "displays", "served", "check")
        found = {key: getattr(self.decision, key, None) for key in keys}
        answer = {"verdict": str(self.verdict), **found, "reason": self.reason}
        return row_of_game(self.settings, answer)


@dataclass(frozen=True, kw_only=True)
class GameLimit(Result):
    """The cases of a game, sorted by their verdicts.

    A case is given as the value of the setting that `varies`, or as a dict if several do.
    """

    varies: list[str]
    possible: list[Any]
    impossible: list[Any]
    unknown: list[Any]
    skipped: list[Skipped]
    """Those that are too large, and so unknown, and those that have no situation."""
    results: list[Decision] = field(metadata=NOT_IN_JSON, repr=False)
    seconds: float
    output: Path | None
    cases: list[Case] = field(default_factory=list, metadata=NOT_IN_JSON, repr=False)
    """Every case, in the order in which they were tried."""

    @property
    def exit_status(self) -> int:
        return 3 if self.unknown else 0

    def to_json(self) -> Json:
        return {**super().to_json(), "results": [case.to_json() for case in self.results]}

    def table(
        self,
        format: str = "markdown",
        *,
        rows: str | Sequence[str] | None = None,
        columns: str | None = None,
    ) -> str:
        """Write the verdicts as `csv`, `markdown`, `latex` or `bfile`."""
        return pivot_of_verdicts(self, rows, columns).written(format)

    def to_pandas(self) -> Any:
        """Return a DataFrame with a row for each case that is a game."""
        return data_frame(case.row() for case in self.cases if case.verdict is not None)

    def _sections(self) -> list[Section]:
        return pivot_of_verdicts(self).sections()


def pivot_of_verdicts(
    result: GameLimit, rows: str | Sequence[str] | None = None, columns: str | None = None
) -> Pivot:
    game = cast(GameName, result.game)["name"].rpartition(":")[2]
    return Pivot([case.entry() for case in result.cases], rows, columns, game)


def row_of_game(settings: dict[str, Any], answer: Json) -> Json:
    """Make a row of a DataFrame. A setting that is named like a key gets the prefix `set.`."""
    row = {f"set.{name}" if name in answer else name: value for name, value in settings.items()}
    return row | answer


def as_label(value: Any) -> Any:
    """Give a value as a table and JSON can hold it. In Python a setting may be any object."""
    if isinstance(value, bool | str | float | None):
        return value
    if isinstance(value, Integral):
        return int(value)
    return text_of(value) if are_values([value]) else getattr(value, "__name__", repr(value))


class LimitFunction(Protocol):
    """The ways to call `limit`."""

    @overload
    def __call__(self, hand: int | CardGame, **options: Any) -> Limit: ...
    @overload
    def __call__(self, game: str | type[Game], /, **options: Any) -> Any:
        """It is a Limit or a LimitGrid for a card game with no deck, and otherwise a GameLimit."""


def also_for_games(limit_trick: Callable[..., Limit]) -> LimitFunction:
    """Let `limit` take a game in place of the hand.

    The game is taken out before Python binds the arguments, or no setting could be called `hand`.
    """

    @functools.wraps(limit_trick)
    def limit(*positional: Any, **keywords: Any) -> Result:
        if len(positional) == 1 and _is_a_game(positional[0]):
            return _limit_by_keywords(positional[0], keywords)
        if not positional and _is_a_game(keywords.get("hand")):
            game = keywords.pop("hand")
            return _limit_by_keywords(game, keywords)
        return limit_trick(*positional, **keywords)

    return cast(LimitFunction, limit)


def _is_a_game(value: object) -> bool:
    """Whether this is a game that is no trick, or the class or the name of one."""
    if isinstance(value, str):
        return not value.isdigit()
    return isinstance(value, type | Game) and not isinstance(value, Trick)


def _limit_by_keywords(source: str | type[Game] | Game, keywords: dict[str, Any]) -> Result:
    """Tell the settings of the game from the arguments of `limit`, and run that."""
    if isinstance(source, Game):
        return _limit_of_object(source, keywords)
    kind = game_class(source)
    own = {name: value for name, value in keywords.items() if _is_for_limit(kind, name, value)}
    settings = {name: value for name, value in keywords.items() if name not in own}
    return limit_game(kind, settings, **own)


def _limit_of_object(game: Game, keywords: dict[str, Any]) -> Limit:
    """Find the largest deck of a card game that has been made, and so has all its settings."""
    if isinstance(game, DealtGame):
        raise SynthError("limit finds the deck: leave out with_deck(), or the setting deck")
    name = type(game).__name__
    if not isinstance(game, CardGame):
        raise SynthError(
            f"{name} is no CardGame, so limit needs its class, and a range for one of its "
            f"settings, as in limit({name}, n=range(1, 9))"
        )
    for keyword in keywords:
        if keyword not in OWN_ARGUMENTS:
            raise SynthError(
                f"limit takes no {keyword!r} with a game that has been made. "
                f"Settings and decks go with its class, as in limit({name}, hand=5)"
            )
    return cast(Limit, _limit_card_game(game, **keywords))


def _names_evidence(value: object) -> bool:
    """Whether this is evidence for `start`, and no plain value or range for a setting of that name."""
    if isinstance(value, list):
        return bool(value) and all(map(_names_evidence, value))
    if isinstance(value, str):
        return is_file(value) is not None
    return isinstance(value, os.PathLike | Strategy | Certificate)


def _is_for_limit(kind: type[Game], name: str, value: object) -> bool:
    """Say whether a keyword is meant for `limit`, though the game may have a setting of that name."""
    if name not in OWN_ARGUMENTS:
        return False
    setting = parameters_of(kind).get(name)
    if setting is None:
        return True
    game_needs_it = setting.default is setting.empty
    return not game_needs_it and OWN_ARGUMENTS[name](value)


def limit_game(
    source: str | type[Game],
    settings: Mapping[str, Any],
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    progress: Progress | None = None,
    start: Source | None = None,
) -> Result:
    """Find a card game's largest deck, or a grid of them, or else decide every case of a game."""
    kind = game_class(source)
    if not finds_the_deck(kind, settings):
        if start is not None:
            raise SynthError("--from is for a trick, or for a card game that is given no deck")
        return _decide_cases(kind, settings, seed, Watch(time_limit, progress), output)
    settings = {name: value for name, value in settings.items() if name != "deck"}
    arguments = {"seed": seed, "time_limit": time_limit, "progress": progress, "start": start}
    if not axes_in(settings):
        return cast(
            Limit, _limit_card_game(load_game(kind, **settings), output=output, **arguments)
        )
    if output is not None:
        raise SynthError(
            "-o saves the certificate of one limit: leave out the ranges, or use a sweep"
        )
    return cast(Result, _card_game_grid(kind, settings, **arguments))


def _decide_cases(
    kind: type[Game], settings: Mapping[str, Any], seed: int, watch: Watch, output: PathLike | None
) -> GameLimit:
    """Decide every case of a game, and save the certificates of all of them in `output`.

    The time limit is for all the cases together. Each in turn may take half of what is left.
    """
    path = certificate_path(output, kind)
    earlier = leads_in_output(path, "cases") if path else []
    axes = axes_in(settings)
    if not axes and issubclass(kind, CardGame):
        raise SynthError("limit finds the deck: leave it out, or give a range, as in --deck 5..9")
    if not axes:
        raise SynthError("limit needs a setting with a range to try, such as --set n=1..9")
    maker = CaseMaker(kind, settings)
    cases = maker.cases

    results: list[Decision] = []
    certificates: list[Certificate] = []
    skipped: list[Skipped] = []
    outcomes: list[Case] = []
    interrupted = False
    for number, case in enumerate(cases, start=1):
        shown = {name: as_label(value) for name, value in {**settings, **case}.items()}
        try:
            decision = None
            if earlier:
                decision = earlier_case(earlier, Question(maker.game(case), seed, watch))
            if decision is None and (interrupted or watch.left <= 0):
                reason = "interrupted" if interrupted else "the time limit ran out"
                outcomes.append(Case(shown, Verdict.UNKNOWN, reason))
                continue
            if decision is None:
                seconds = watch.share(1 if number == len(cases) else 1 / 2)
                own_watch = Watch(seconds, watch.progress)
                decision = judge("prove", Question(maker.game(case), seed, own_watch, grace=GRACE))
        except KeyboardInterrupt:
            interrupted = True
            outcomes.append(Case(shown, Verdict.UNKNOWN, "interrupted"))
            continue
        except (TooLargeError, NoGameError) as error:
            skipped.append({"options": case, "reason": str(error)})
            verdict = Verdict.UNKNOWN if isinstance(error, TooLargeError) else None
            outcomes.append(Case(shown, verdict, str(error)))
            continue
        results.append(replace(decision, strategy=None, attachments={}))  # They may be large.
        outcomes.append(Case(shown, decision.verdict, decision.reason, results[-1]))
        if path and decision.verdict != Verdict.UNKNOWN:
            certificates.append(certificate_of(decision, path, watch, f"case{number}"))

    verdicts: dict[str, list[Any]] = {verdict: [] for verdict in Verdict}
    for case, outcome in zip(cases, outcomes, strict=True):
        if outcome.verdict is not None:
            verdicts[outcome.verdict].append(case if len(axes) > 1 else next(iter(case.values())))
    if not any(verdicts.values()):
        raise SynthError(skipped[0]["reason"])

    family = family_name(kind, settings)
    if interrupted and len(certificates) < len(earlier):
        certificates = []  # Ctrl-C may have cut short the recheck of an earlier case.
    if path and certificates:
        write_certificate(path, CaseList(about={"game": family}, cases=certificates))
    result = GameLimit(
        command="limit",
        game=family,
        seed=seed,
        varies=list(axes),
        possible=verdicts["possible"],
        impossible=verdicts["impossible"],
        unknown=verdicts["unknown"],
        skipped=skipped,
        results=results,
        seconds=watch.elapsed,
        output=path if certificates else None,
        cases=outcomes,
    )
    if interrupted:
        raise Interrupted(result)
    return result
