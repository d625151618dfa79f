"""`verify` for a strategy: open it, hand it to the checker, and report what was played."""

import math
from dataclasses import replace
from pathlib import Path

from synth.check.findings import Checked, FaultError
from synth.check.strategies import check_strategy
from synth.commands.results import Verification
from synth.commands.sources.resolve import Source, TrickOptions, open_strategy, resolve
from synth.files.documents import Json, game_named_in, trick_in
from synth.files.game_source import game_in
from synth.files.notation import Notation
from synth.model.strategy import GameStrategy, Strategy
from synth.rules.about import GameName, hand_of
from synth.rules.card_game import DealtGame
from synth.rules.guard import GuardedGame
from synth.rules.trick import Trick, as_trick
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.strategies.cards import Conventions
from synth.words import plural, spell

has_names = deferred("synth.files.csv_table:has_names")  # Its module needs NumPy.


def verify_strategy_file(
    path: Path, header: Json, given: TrickOptions, conventions: Conventions, seed: int, watch: Watch
) -> Verification:
    """Check the strategy in a file. Its header is passed in, as reading one can take a whole pass."""
    name = game_named_in(path, header)
    trick = None if name else trick_in(path, header)
    game = game_in(path, name, given) if name else None
    strategy = None
    try:
        strategy = open_strategy(path, header, game, conventions, watch)
        checked = check_as_stated(strategy, watch, seed)
    except FaultError as fault:  # Opening finds the rows that are wrong in themselves.
        notation = Notation(0, conventions)
        if trick and path.suffix.lower() == ".csv" and "moves" not in header:
            notation = Notation.of(trick, conventions, has_names(path))
        return _rejected(fault, strategy, trick, name, notation, seed, watch)
    return _accepted(checked, strategy, name, seed, watch)


def verify_strategy(
    source: Source,
    given: TrickOptions,
    conventions: Conventions,
    partial: bool,
    seed: int,
    watch: Watch,
) -> Verification:
    """Check a construction, a user's code, or a strategy that is in memory."""
    strategy = None
    name = None
    try:
        strategy = resolve(source, given, conventions, watch, partial)
        if isinstance(strategy, GameStrategy):
            name = strategy.about.get("game")
            if name and (given or not strategy.game):
                strategy = replace(strategy, game=game_in(Path("the strategy"), name, given))
        checked = check_as_stated(strategy, watch, seed)
    except FaultError as fault:
        trick = strategy.trick if strategy and strategy.trick else as_trick(given)
        return _rejected(fault, strategy, trick, name, Notation(0, conventions), seed, watch)
    return _accepted(checked, strategy, name, seed, watch)


def check_as_stated(strategy: Strategy, watch: Watch, seed: int = 0) -> Checked:
    """Check a strategy, and that it serves the share of the situations that it claims."""
    # A card game is played from its templates, which spares a guard on every call.
    if isinstance(strategy, GameStrategy) and not isinstance(strategy.game, DealtGame | None):
        strategy = replace(strategy, game=GuardedGame(strategy.game, watch))
    checked = check_strategy(strategy, watch, seed)
    share = checked.served / checked.hands
    claimed = strategy.success_rate
    if claimed is not None and not math.isclose(claimed, share):
        raise FaultError("claim", f"the table serves a share of {share}, not {claimed}")
    return checked


def _accepted(
    checked: Checked, strategy: Strategy, name: GameName | None, seed: int, watch: Watch
) -> Verification:
    """Report a check that found no fault. It is no verdict if a step was left unchecked."""
    sampled = checked.method == "sampled"
    noun = "hand" if strategy.trick else "situation"
    explanation = [] if checked.trusted else [_what_was_played(checked, noun)]
    if isinstance(strategy, GameStrategy) and strategy.symmetries:
        permutations = plural(len(strategy.symmetries), "stated permutation")
        explanation.append(f"The rules and the magician are the same after its {permutations}.")
    return Verification(
        command="verify",
        subject="strategy",
        seed=seed,
        trick=strategy.trick,
        game=name,
        cards_drawn=hand_of(strategy.game) if isinstance(strategy, GameStrategy) else None,
        valid=None if checked.trusted else True,
        check=checked.method,
        hands=None if sampled else checked.hands,
        served=None if sampled else checked.served,
        sampled=checked.hands if sampled else None,
        partial=bool(strategy.partial),
        seconds=watch.elapsed,
        explanation=explanation,
        trusted=list(checked.trusted),
    )


def _what_was_played(checked: Checked, noun: str) -> str:
    if checked.method == "certificate":
        return f"Proved for all {plural(checked.hands, noun)}, without playing each."
    if checked.served < checked.hands:
        share = checked.served / checked.hands
        served = f"{spell(checked.served)} of {spell(checked.hands)} ({share:.2%})"
        return f"This partial table serves {served} of the {noun}s, so it shows no whole strategy."
    return f"Played all {plural(checked.hands, noun)}."


def _rejected(
    fault: FaultError,
    strategy: Strategy | None,
    trick: Trick | None,
    name: GameName | None,
    notation: Notation,
    seed: int,
    watch: Watch,
) -> Verification:
    """Report a fault, in the user's notation. There is no strategy if it could not be opened."""
    counterexample = fault.counterexample
    if trick and not isinstance(strategy, GameStrategy):
        counterexample["message"] = notation.respell(counterexample["message"])
    hand = counterexample.get("hand")
    working = strategy.working_of_fault(hand, notation.cards) if hand and strategy else []
    return Verification(
        command="verify",
        subject="strategy",
        seed=seed,
        trick=trick,
        game=name,
        valid=False,
        check="exhaustive",
        counterexample=counterexample,
        partial=bool(strategy and strategy.partial),
        seconds=watch.elapsed,
        explanation=working,
    )
