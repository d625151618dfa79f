"""`limit` for a game: every value is tried, since a game need not get harder as it grows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, TypedDict

from synth.commands.saving import certificate_of, certificate_path
from synth.commands.solve import decide
from synth.errors import Interrupted, NoGameError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.files.documents import Json, write_certificate
from synth.files.game_source import game_class, load_game
from synth.game import Game, Verdict
from synth.methods.evidence import GRACE, Question
from synth.model.about import GameName, class_name
from synth.model.certificate import Certificate
from synth.results import NOT_IN_JSON, Decision, Result
from synth.runtime.watch import Progress, Watch
from synth.values import are_values, to_json
from synth.words import LONGEST_RANGE, spell


class Skipped(TypedDict):
    options: dict[str, Any]
    reason: str


@dataclass(frozen=True, kw_only=True)
class GameLimit(Result):
    """The values of the setting that `varies`; if several do, each entry is a dict of them."""

    varies: list[str]
    possible: list[Any]
    impossible: list[Any]
    unknown: list[Any]
    skipped: list[Skipped]
    """Those that are too large, and so unknown, and those that have no situation."""
    results: list[Decision] = field(metadata=NOT_IN_JSON, repr=False)
    seconds: float
    output: Path | None

    @property
    def exit_status(self) -> int:
        return 3 if self.unknown else 0

    def to_json(self) -> Json:
        return {**super().to_json(), "results": [case.to_json() for case in self.results]}


def limit_game(
    source: str | type[Game],
    settings: Mapping[str, Any],
    seed: int,
    time_limit: float | None,
    output: PathLike | None,
    progress: Progress | None,
) -> GameLimit:
    """The time limit is for all the values together. Each in turn may take half of what is left."""
    kind, watch, path = game_class(source), Watch(time_limit, progress), certificate_path(output)
    axes = {name: values for name, values in settings.items() if isinstance(values, range | list)}
    if not axes:
        raise SynthError("limit needs a setting with a range to try, such as --set n=1..9")
    if not 0 < (count := prod(map(len, axes.values()))) <= LONGEST_RANGE:
        raise SynthError(f"the ranges have {spell(count)} cases: give from 1 to {LONGEST_RANGE:,}")
    verdicts: dict[str, list[Any]] = {verdict: [] for verdict in Verdict}
    results, cases, skipped, interrupted = [], [], list[Skipped](), False
    for done, values in enumerate(product(*axes.values())):
        options = dict(zip(axes, values, strict=True))
        key = values[0] if len(axes) == 1 else options
        try:
            if interrupted or watch.left <= 0:
                verdicts["unknown"].append(key)
                continue
            game, seconds = (
                load_game(kind, **{**settings, **options}),
                watch.share(1 / min(count - done, 2)),
            )
            decision = decide(Question(game, seed, Watch(seconds, watch.progress), grace=GRACE))
        except KeyboardInterrupt:
            interrupted = True
            verdicts["unknown"].append(key)
            continue
        except (TooLargeError, NoGameError) as error:
            skipped.append({"options": options, "reason": str(error)})
            verdicts["unknown"] += [key] * isinstance(error, TooLargeError)
            continue
        results.append(replace(decision, strategy=None, attachments={}))  # They may be large.
        verdicts[decision.verdict].append(key)
        if path and decision.verdict != Verdict.UNKNOWN:
            cases.append(certificate_of(decision, path, watch, f"case{done + 1}"))
    if not any(verdicts.values()):
        raise SynthError(skipped[0]["reason"])
    fixed = {k: to_json(v) for k, v in settings.items() if k not in axes and are_values([v])}
    name: GameName = {"name": class_name(kind), "set": fixed}
    if path and cases:
        write_certificate(path, Certificate(game=name, claim="cases", cases=cases))
    result = GameLimit(
        command="limit",
        game=name,
        seed=seed,
        varies=list(axes),
        possible=verdicts["possible"],
        impossible=verdicts["impossible"],
        unknown=verdicts["unknown"],
        skipped=skipped,
        results=results,
        seconds=watch.elapsed,
        output=path if cases else None,
    )
    if interrupted:
        raise Interrupted(result)
    return result
