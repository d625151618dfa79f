"""`verify`: hand a file, a folder or a strategy to the checker, and report what that returns."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial as bound
from pathlib import Path
from typing import Any, cast

from synth.check.core.claims import Claim
from synth.check.core.proofs import require_share
from synth.check.entry import check
from synth.check.forms import Form
from synth.commands.checking import HELPERS, check_strategy
from synth.commands.results import Counterexample, Verification, naming
from synth.commands.sources.resolve import (
    Source,
    TrickOptions,
    header_of,
    is_file,
    is_named,
    open_strategy,
    own_game_in,
    request_for,
    resolve,
    trick_for,
)
from synth.errors import FaultError, SynthError
from synth.files.disk import PathLike
from synth.files.documents import CERTIFICATE, STRATEGY, game_named_in, has_deck, trick_in
from synth.files.headers import read_header
from synth.files.notation import Notation
from synth.files.sweep_folder import INDEX
from synth.model.strategy import GameStrategy, Strategy
from synth.reading import Json
from synth.rules.about import describe_game
from synth.rules.games import GALLERY
from synth.rules.guard.loading import game_of_file
from synth.rules.trick import as_trick
from synth.runtime.lazy import deferred
from synth.runtime.watch import Progress, Watch
from synth.strategies import CONSTRUCTIONS
from synth.strategies.cards import Conventions
from synth.words import plural, spell

_verify_sweep = deferred("synth.commands.verify_sweep:verify_sweep")
_opening_of = deferred("synth.files.csv_table:opening_of")  # Its module needs NumPy.


def verify(
    source: Source,
    trick: TrickOptions = None,
    *,
    games: PathLike | Sequence[PathLike] = (),
    conventions: Conventions | None = None,
    partial: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Verification:
    """Check a strategy, a certificate or a sweep's folder against the rules.

    A file from a game of your own needs that game, or its class, as `trick`. Or else `games`
    names the code that may be run: each a `FILE.py:Class`, or a folder of such files.
    `partial` says that a .csv file or a dict, which cannot say so itself, is meant to leave hands out.
    """
    run = _Run(conventions or Conventions(), seed, Watch(None, progress))
    path = Path(source) if _names_a_folder(source) else is_file(source)
    if path is None:
        return run.verify_strategy(source, trick, partial)
    request = _request_for(trick, games) | {"partial": partial, "seed": seed}
    helpers = HELPERS._replace(header=read_header, table=run.open_table)
    header = {} if path.is_dir() else header_of(path, trick, partial, request)
    if header.get("format", INDEX) == INDEX or "cell" in header:
        return cast(Verification, _verify_sweep(path, run.watch, helpers, request))
    # The header is read only once, since that can take a whole pass.
    helpers = helpers._replace(
        header=lambda other: dict(header) if other == path else read_header(other)
    )
    return run.verify_file(path, header, bound(check, path, run.watch, None, helpers, **request))


def _request_for(trick: TrickOptions, games: PathLike | Sequence[PathLike]) -> Json:
    """Sort out what the user has given, as the checker takes it."""
    names = [os.fspath(games)] if is_named(games) else list(map(os.fspath, games))  # type: ignore[arg-type]
    sources = [name for name in names if ".py:" in name or name in GALLERY]
    folders = [Path(name) for name in names if name not in sources]
    for folder in folders:
        if not folder.is_dir():
            raise SynthError(f"--games takes a folder, and {folder} is none")
    if len(folders) > 1:
        raise SynthError("give only one folder of games")
    request = request_for(trick)
    return request | {
        "games": [*request["games"], *sources],
        "games_folder": next(iter(folders), None),
    }


def _names_a_folder(source: Source) -> bool:
    """Whether the source is a folder. One that has a construction's name must also hold a sweep."""
    if not is_named(source):
        return False
    if str(source) in CONSTRUCTIONS:
        return (Path(source) / "sweep.json").exists()
    return os.path.isdir(Path(source))  # noqa: PTH112 (Path's raises on long names)


class _Run:
    """One check, with what is needed to put its outcome into the user's words."""

    def __init__(self, conventions: Conventions, seed: int, watch: Watch) -> None:
        self.conventions = conventions
        self.notation = Notation(0, conventions)
        self.seed = seed
        self.watch = watch
        self.strategy: Strategy | None = None

    def open_table(self, path: Path, header: Json) -> Form:
        if path.suffix.lower() == ".csv":
            has_names = _opening_of(path).has_names
            self.notation = Notation.of(trick_in(path, header), self.conventions, has_names)
        self.strategy = open_strategy(path, header, None, self.conventions, self.watch)
        return self.strategy.form()

    def verify_file(self, path: Path, header: Json, check_it: Callable[[], Claim]) -> Verification:
        name = game_named_in(path, header)
        is_evidence = header["format"] in (STRATEGY, CERTIFICATE)
        result = self._result(
            subject=header["format"].removeprefix("synth-"),
            trick=trick_in(path, header) if is_evidence and not name else None,
            game=name,
            has_deck=has_deck(header),
            partial=header.get("partial") is True,
        )
        try:
            return self._accepted(check_it(), result)
        except FaultError as fault:
            return self._rejected(fault, result, is_in_cards="moves" not in header)

    def verify_strategy(self, source: Source, given: TrickOptions, partial: bool) -> Verification:
        """Check a construction, a user's code, or a strategy that is in memory."""
        result = self._result(subject="strategy", trick=as_trick(given))
        if not isinstance(source, Strategy) and (game := own_game_in(given)):
            given = game
            result = replace(result, **naming(game))
        elif is_named(source) and ".py" in str(source):  # It may fail before it is a strategy.
            result = replace(result, trick=trick_for(given, self.conventions))
        try:
            self.strategy = strategy = resolve(source, given, self.conventions, self.watch, partial)
            name = strategy.about.get("game") if isinstance(strategy, GameStrategy) else None
            result = replace(
                result, trick=strategy.trick, game=name, partial=bool(strategy.partial)
            )
            if isinstance(strategy, GameStrategy) and name and (given or not strategy.game):
                strategy = strategy.with_game(game_of_file(Path("the strategy"), name, given))
            claim = check_strategy(strategy, self.watch, seed=self.seed)
            require_share(claim, strategy.success_rate)
        except FaultError as fault:
            return self._rejected(
                fault, result, is_in_cards=not isinstance(self.strategy, GameStrategy)
            )
        return self._accepted(claim, result)

    def _result(self, **about_it: Any) -> Verification:
        is_certificate = about_it["subject"] == "certificate"
        how = "certificate" if is_certificate else "exhaustive"
        return Verification(
            command="verify", seed=self.seed, valid=False, check=how, seconds=0, **about_it
        )

    def _accepted(self, claim: Claim, result: Verification) -> Verification:
        """Report a check that found no fault. It is no verdict if a step was left unchecked."""
        result = replace(result, cards_drawn=claim.cards_drawn)
        is_sampled = claim.check == "sampled"
        if result.subject == "certificate":
            how = "unchecked" if claim.unchecked else "certificate"
            said = [
                f"Rechecked from the rules: {_claim_in_words(case)}." for case in _cases_of(claim)
            ]
        else:
            how = claim.check
            said = [_what_was_played(claim, "hand" if result.trick else "situation")]
        return replace(
            result,
            valid=None if claim.unchecked else True,
            check=how,
            hands=None if is_sampled else claim.hands,
            served=None if is_sampled else claim.served,
            sampled=claim.hands if is_sampled else None,
            seconds=self.watch.elapsed,
            explanation=[] if claim.unchecked else [*said, *claim.remarks],
            trusted=list(claim.unchecked),
        )

    def _rejected(self, fault: FaultError, result: Verification, is_in_cards: bool) -> Verification:
        """Report a fault. That of a trick's table is put into the user's notation."""
        counterexample = cast(Counterexample, fault.counterexample)
        working = []
        if result.trick and is_in_cards and result.subject == "strategy":
            counterexample["message"] = self.notation.respell(counterexample["message"])
            if self.strategy and (hand := counterexample.get("hand")):
                working = self.strategy.working_of_fault(hand, self.notation.cards)
        return replace(
            result, counterexample=counterexample, explanation=working, seconds=self.watch.elapsed
        )


def _cases_of(claim: Claim) -> Sequence[Claim]:
    return claim.parts if claim.verdict == "cases" else [claim]


def _claim_in_words(claim: Claim) -> str:
    game = describe_game(claim.about["game"], claim.cards_drawn) if "game" in claim.about else ""
    if claim.verdict != "limit":
        return f"{game or 'the trick'} is {claim.verdict}"
    for_the_game = f" for {game}" if game else ""
    if claim.unbounded:
        return f"every deck works{for_the_game}"
    bounds = [f"at least {spell(claim.lower)}"] if claim.lower else []
    if claim.upper is not None:
        bounds.append(f"at most {spell(claim.upper)}")
    return f"the largest deck is {' and '.join(bounds)}{for_the_game}"


def _what_was_played(claim: Claim, noun: str) -> str:
    served, hands = claim.served or 0, claim.hands or 1
    if served < hands:
        share = f"{spell(served)} of {spell(hands)} ({served / hands:.2%})"
        return f"This partial table serves {share} of the {noun}s, so it shows no whole strategy."
    if claim.check == "certificate":
        return f"Proved for all {plural(hands, noun)}, without playing each."
    return f"Played all {plural(hands, noun)}."
