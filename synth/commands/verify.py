"""`verify`: hand a strategy or a certificate to the checker."""

import functools
import math
import os
import re
from dataclasses import replace
from pathlib import Path

from synth.check.cases import of_every_case
from synth.check.certificates import NamedFiles, check_certificate
from synth.check.findings import Checked, FaultError
from synth.check.strategies import check_strategy
from synth.errors import SynthError
from synth.files.disk import read_all_bytes
from synth.files.documents import (
    CERTIFICATE,
    RESULT,
    Json,
    as_shape,
    game_named_in,
    has_deck,
    trick_in,
)
from synth.files.game_source import game_in, is_game_source, kind_and_settings
from synth.files.notation import Notation
from synth.files.sources import (
    Source,
    TrickOptions,
    header_of,
    is_file,
    is_named,
    open_strategy,
    resolve,
)
from synth.game import Game
from synth.guard import GuardedGame
from synth.model.about import describe_game
from synth.model.strategy import GameStrategy, Strategy
from synth.results import Verification
from synth.runtime.watch import Progress, Watch
from synth.strategies import CONSTRUCTIONS
from synth.strategies.cards import Conventions
from synth.trick import Trick, as_trick
from synth.words import as_integer, plural, spell

LARGEST_PROOF = 1 << 30


def verify(
    source: Source,
    trick: TrickOptions = None,
    *,
    conventions: Conventions | None = None,
    partial: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Verification:
    """Check a strategy, a certificate or a sweep's folder against the rules.

    A file from a game of your own needs that game, or its class, as `trick`.
    `partial` says that a .csv file or a dict, which cannot say so itself, is meant to leave hands out.
    """
    watch, conventions = Watch(None, progress), conventions or Conventions()
    path, strategy = is_file(source), None
    header = header_of(path, trick, partial) if path else {}
    if header.get("format") in (RESULT, "synth-sweep") or (is_named(source) and _is_folder(source)):
        from synth.sweeps.verify import verify_sweep

        return verify_sweep(Path(source), trick, verify, watch)
    name = game_named_in(path, header) if path else None
    stated = trick_in(path, header) if path and not name else None
    certified = header.get("format") == CERTIFICATE
    report = functools.partial(
        Verification,
        command="verify",
        subject="certificate" if certified else "strategy",
        seed=seed,
        has_deck=not path or has_deck(header),
    )
    try:
        if path and certified:
            checked, said = _check_certificate(path, header, trick, watch)
        else:
            if path:  # Reading a .json header takes a pass over the file, so use the one in hand.
                game = game_in(path, name, trick) if name else None
                strategy = open_strategy(path, header, game, conventions, watch)
            else:
                strategy = _with_its_game(
                    resolve(source, trick, conventions, watch, partial), trick
                )
                name = strategy.about.get("game") if isinstance(strategy, GameStrategy) else None
            stated = strategy.trick
            checked = _check_strategy(strategy, watch, seed)
            said = _say_what_was_played(checked, "hand" if stated else "situation")
    except FaultError as fault:
        hand, notation = fault.counterexample.get("hand"), _notation(stated, path, conventions)
        stated = stated or (as_trick(trick) if not path else None)
        if stated and not certified and not isinstance(strategy, GameStrategy):
            fault.counterexample["message"] = notation.respell(fault.counterexample["message"])
        return report(
            trick=stated,
            game=name,
            valid=False,
            check="certificate" if certified else "exhaustive",
            counterexample=fault.counterexample,
            partial=bool(strategy and strategy.partial),
            seconds=watch.elapsed,
            explanation=strategy.working_of_fault(hand, notation.cards)
            if hand and strategy
            else [],
        )
    counted = checked.hands and checked.method != "sampled"
    return report(
        trick=stated,
        game=name,
        valid=None if checked.trusted else True,
        check=checked.method,
        hands=checked.hands if counted else None,
        served=checked.served if counted else None,
        sampled=checked.hands if checked.method == "sampled" else None,
        partial=bool(strategy and strategy.partial),
        seconds=watch.elapsed,
        explanation=[] if checked.trusted else said,
        trusted=list(checked.trusted),
    )


def _is_folder(source: Source) -> bool:
    """A construction's name stays that, unless a sweep has it."""
    path = Path(source)
    named = str(source) in CONSTRUCTIONS and not (path / "sweep.json").exists()
    return not named and os.path.isdir(path)  # noqa: PTH112 (Path's raises on long names)


def _notation(trick: Trick | None, path: Path | None, conventions: Conventions) -> Notation:
    """The way in which the user wrote the cards."""
    if trick and path and path.suffix.lower() == ".csv":
        from synth.files.csv_table import has_names

        return Notation.of(trick, conventions, has_names(path))
    return Notation(0, conventions)


def _with_its_game(strategy: Strategy, given: TrickOptions) -> Strategy:
    if not isinstance(strategy, GameStrategy) or "game" not in strategy.about:
        return strategy
    if strategy.game and not given:
        return strategy
    return replace(strategy, game=game_in(Path("the strategy"), strategy.about["game"], given))


def _check_strategy(strategy: Strategy, watch: Watch, seed: int = 0) -> Checked:
    if isinstance(strategy, GameStrategy) and strategy.game:
        strategy = replace(strategy, game=GuardedGame(strategy.game, watch))
    checked = check_strategy(strategy, watch, seed)
    stated, rate = strategy.success_rate, checked.served / checked.hands
    if stated is not None and not math.isclose(stated, rate):
        raise FaultError("claim", f"the table serves a share of {rate}, not {stated}")
    return checked


def _say_what_was_played(checked: Checked, noun: str) -> list[str]:
    if checked.method == "sampled":
        return [
            f"Too many hands to play. A sample of {spell(checked.hands)} had no fault, which is not a proof."
        ]
    if checked.method == "certificate":
        return [f"Proved for all {plural(checked.hands, noun)}, without playing each."]
    if checked.served < checked.hands:
        share = f"{spell(checked.served)} of {spell(checked.hands)} ({checked.served / checked.hands:.2%})"
        return [f"This is a partial table. It serves {share} of the {noun}s."]
    return [f"Played all {plural(checked.hands, noun)}."]


def _check_certificate(
    path: Path, header: Json, given: TrickOptions, watch: Watch
) -> tuple[Checked, list[str]]:
    body = {key: value for key, value in header.items() if key not in ("format", "version")}
    files = _files_beside(path, watch)
    if body.get("claim") == "cases":
        return _check_cases(path, body, given, watch)
    name = game_named_in(path, body)
    game = GuardedGame(game_in(path, name, given), watch) if name else None
    checked = check_certificate(body, game, files, watch)
    claim = f"{describe_game(name) if name else 'the trick'} is {body['claim']}"
    if body["claim"] == "limit":
        bounds = (("at least", body.get("lower")), ("at most", body.get("upper")))
        stated = (
            f"{side} {spell(as_integer(bound))}" for side, bound in bounds if bound is not None
        )
        claim = f"the largest deck is {' and '.join(stated)}"
    return checked, [f"Rechecked from the rules: {claim}.", *checked.cited]


def _check_cases(
    path: Path, body: Json, given: TrickOptions, watch: Watch
) -> tuple[Checked, list[str]]:
    """What `limit` saves for a game: a certificate for each value that it settled."""
    family = game_named_in(path, body)
    as_shape(path, body.get("cases", []), list[Json])
    if not family or body.keys() != {"game", "claim", "cases"} or not body["cases"]:
        raise FaultError("claim", "the certificate lists no cases of a game")
    if is_game_source(given):
        kind, settings = kind_and_settings(given)
        given = functools.partial(kind, **settings)
    said = []
    checks = []
    for case in body["cases"]:
        name = game_named_in(path, case)
        if not name or name["name"] != family["name"] or name["set"] | family["set"] != name["set"]:
            raise FaultError("claim", "one of the cases is about another game")
        checked, lines = _check_certificate(path, case, given, watch)
        checks.append(checked)
        said += lines
    return of_every_case(checks), said


def _files_beside(path: Path, watch: Watch) -> NamedFiles:
    def beside(name: str) -> Path:
        if not re.fullmatch(r"[^/\\\0]{1,250}\.(npz|json|cnf|drat)", name):
            raise SynthError(
                f"{path}: {name!r:.60} is not the name of a file in the certificate's own folder"
            )
        return path.with_name(name)

    def check_table(name: str, game: Game) -> Checked:
        game = game.game if isinstance(game, GuardedGame) else game
        header = header_of(beside(name), None)
        if stated := game_named_in(beside(name), header):
            game = game_in(beside(name), stated, game)
        strategy = open_strategy(beside(name), header, game, Conventions(), watch)
        if strategy.trick != as_trick(game) or strategy.partial:
            raise FaultError("claim", f"{name} is not a whole strategy for this game")
        checked = _check_strategy(strategy, watch)
        if checked.method == "sampled":
            raise FaultError("claim", f"{name} can only be sampled, which proves nothing")
        return checked

    return NamedFiles(check_table, lambda name: read_all_bytes(beside(name), LARGEST_PROOF))
