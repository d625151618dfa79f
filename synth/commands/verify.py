"""`verify`: hand a strategy or a certificate to the checker."""

import math
import re
from pathlib import Path
from typing import Any

from synth.check.certificates import Beside, check_certificate
from synth.check.findings import Checked, FaultError
from synth.check.layers import check_layers
from synth.check.orbits import check_cyclic
from synth.check.plays import check_plays
from synth.check.sum_rules import check_sum_rule, play_sample
from synth.check.tables import check_table
from synth.commands.perform import working
from synth.errors import SynthError
from synth.files.disk import read_whole
from synth.files.documents import CERTIFICATE, as_shape, has_deck, trick_in
from synth.files.notation import Notation
from synth.files.procedures import KnownStrategy
from synth.files.sources import Source, TrickOptions, header_of, is_file, resolve
from synth.files.tables import TableFile
from synth.model.certificate import Certificate
from synth.model.cyclic import CyclicTable
from synth.model.magician import MagicianTable
from synth.model.procedure import Procedure
from synth.model.ranking import hands_of
from synth.model.rule import HidingRule
from synth.model.strategy import Display, Situation, Strategy
from synth.model.table import Table
from synth.results import Verification
from synth.runtime.watch import Progress, Watch
from synth.strategies.cards import Conventions
from synth.trick import Trick
from synth.words import as_integer, plural, spell

MOST_TABULATED = 30_000_000


def check_strategy(strategy: Strategy, watch: Watch, seed: int = 0, tally: bool = False) -> Checked:
    """Raises the first fault. With `tally`, a procedure's wrong answers are counted instead."""
    if isinstance(strategy, Procedure):
        parts = (strategy.encode_all, strategy.decode_all)
        played = check_plays(strategy.trick, *parts, strategy.most_played, seed, watch, tally)
        if isinstance(strategy, MagicianTable) and played.method == "sampled":
            proved = check_layers(
                strategy.trick, strategy.spares, strategy.group, strategy.layers, watch
            )
            return proved if played.served == played.hands else played
        return played
    if isinstance(strategy, HidingRule):
        return _check_rule(strategy, watch, seed)
    if not isinstance(strategy, Table):
        raise SynthError(f"there is no check for a strategy of the kind {strategy.kind}")
    arrays = (strategy.codes, strategy.places, strategy.turns)
    if isinstance(strategy, CyclicTable):
        return check_cyclic(strategy.trick, strategy.orbits, *arrays, watch)
    return check_table(strategy.trick, *arrays, strategy.partial, watch)


def _check_rule(rule: HidingRule, watch: Watch, seed: int) -> Checked:
    """The rule's own encoder and decoder play a sample, whatever else proves it."""
    trick, text = rule.trick, rule.text
    proved = check_sum_rule(trick, text.places, watch) if text.family == "sum" else None
    if hands_of(trick).count * trick.secret <= (MOST_TABULATED // 20 if proved else MOST_TABULATED):
        proved = check_strategy(rule.table(watch), watch)
    sampled = play_sample(
        trick,
        lambda hand, secret: rule.encode(Situation(hand, (), secret)).show,
        lambda show: rule.decode(Display(show)),
        seed,
        watch,
    )
    return proved or sampled


def verify(
    source: Source,
    trick: TrickOptions = None,
    *,
    conventions: Conventions | None = None,
    partial: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Verification:
    """Check a strategy or a certificate against the rules of its trick.

    `partial` says that a .csv file, which cannot say so itself, is meant to leave hands out.
    """
    watch = Watch(None, progress)
    result = Verification(
        command="verify", subject="strategy", valid=True, check="exhaustive", seed=seed
    )
    conventions = conventions or Conventions()
    strategy = None
    try:
        if path := is_file(source):
            header = header_of(path, trick, partial)
            result.has_deck = has_deck(header)  # type: ignore[misc]
            result.trick = trick_in(path, header)
        if path and header["format"] == CERTIFICATE:
            result.subject = result.check = "certificate"
            _verify_certificate(path, header, result, watch)
        else:
            if path:  # Reading a .json header takes a pass over the file, so use the one in hand.
                strategy = TableFile.open(path, header, conventions).load(watch)
            else:
                strategy = resolve(source, trick, conventions, watch)
            result.trick, result.partial = strategy.trick, strategy.partial
            checked = check_strategy(strategy, watch, seed)
            stated, rate = strategy.success_rate, checked.served / checked.hands
            if stated is not None and not math.isclose(stated, rate):
                raise FaultError("claim", f"the table serves a share of {rate}, not {stated}")
            _report(checked, result)
    except FaultError as fault:
        result.valid, result.counterexample = False, fault.counterexample
        if isinstance(strategy, KnownStrategy) and "hand" in fault.counterexample:
            result.explanation = working(
                strategy, "encode", fault.counterexample["hand"], Notation(0)
            )
    result.seconds = watch.elapsed
    return result


def _report(checked: Checked, result: Verification) -> None:
    result.check, result.hands, result.served = checked.method, checked.hands, checked.served
    if checked.method == "sampled":
        result.hands = result.served = None
        result.sampled = checked.hands
        result.explanation = [
            f"Too many hands to play. A sample of {spell(checked.hands)} had no fault, which is not a proof."
        ]
    elif checked.method == "certificate":
        result.explanation = [
            f"Proved for all {plural(checked.hands, 'hand')}, without playing each."
        ]
    elif checked.served < checked.hands:
        share = f"{spell(checked.served)} of {spell(checked.hands)} ({checked.served / checked.hands:.2%})"
        result.explanation = [f"This is a partial table. It serves {share} of the hands."]
    else:
        result.explanation = [f"Played all {plural(checked.hands, 'hand')}."]


def _verify_certificate(
    path: Path, header: dict[str, Any], result: Verification, watch: Watch
) -> None:
    def beside(name: str) -> Path:
        if not re.fullmatch(r"[^/\\\0]{1,250}\.(npz|json|cnf|drat)", name):
            raise SynthError(
                f"{path}: {name!r:.60} is not the name of a file in the certificate's own folder"
            )
        return path.with_name(name)

    def check_beside(name: str, trick: Trick) -> Checked:
        strategy = resolve(beside(name), None, Conventions(), watch)
        if strategy.trick != trick or strategy.partial:
            raise FaultError("claim", f"{name} is not a whole strategy for {trick}")
        checked = check_strategy(strategy, watch)
        if checked.method == "sampled":
            raise FaultError("claim", f"{name} can only be sampled, which proves nothing")
        return checked

    certificate = as_shape(path, header, Certificate)
    checked = check_certificate(
        certificate, Beside(check_beside, lambda name: read_whole(beside(name), 1 << 30)), watch
    )
    result.trusted, result.check = checked.trusted, checked.method
    if checked.hands:
        result.hands, result.served = checked.hands, checked.served
    claim = f"the trick is {certificate.claim}"
    if certificate.claim == "limit":
        bounds = (("at least", certificate.lower), ("at most", certificate.upper))
        stated = (
            f"{side} {spell(as_integer(bound))}" for side, bound in bounds if bound is not None
        )
        claim = f"the largest deck is {' and '.join(stated)}"
    if checked.method == "unchecked":
        result.valid = None
    else:
        result.explanation = [f"Rechecked from the rules: {claim}."]
